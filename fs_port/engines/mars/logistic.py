"""Logistic regression by the iteration of R's ``glm.fit``, also on separable data."""

import math
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.compiled import lean_kernel, lean_step
from .vectors import dot, multiply, orthonormalise, subtract_multiple

USUAL_ITERATIONS = 25  # the default of R's glm

_EPSILON = 2.0**-52
_CLAMP = 30.0  # beyond this linear predictor R holds the odds at epsilon or its inverse
_CONVERGED = 1e-8
_ALIASED = 1e-11  # a term with no larger share of new length
_PRODUCTS_BETWEEN_PAUSES = 200_000_000  # back to Python now and then, so that Ctrl-C is noticed


class Logistic(NamedTuple):
    """One fit per response, a row each."""

    coefficients: Floats  # 0 for an aliased term
    converged: Bools
    saturated: Bools  # some fitted probability is numerically 0 or 1
    iterations: Ints
    deviance: Floats
    coordinates: Floats  # the transposed R factor of the last weighted step

    @property
    def aliased(self) -> Bools:
        """Terms that depend on earlier ones: R's missing coefficients."""
        aliased: Bools = self.coordinates.diagonal(axis1=1, axis2=2) == 0.0
        return aliased

    def standard_errors(self) -> Floats:
        """As R's ``summary.glm`` gives them; NaN for aliased terms."""
        errors = np.full(self.coefficients.shape, np.nan)
        for row, factor, kept in zip(errors, self.coordinates, ~self.aliased, strict=True):
            row[kept] = np.linalg.norm(np.linalg.inv(factor[np.ix_(kept, kept)].T), axis=1)
        return errors


def logistic_refit(basis: Floats, responses: Floats, max_iterations: int = 100) -> Logistic:
    """Regress each 0/1 response (r, n) on the rows of ``basis`` (k, n), intercept included."""
    (k, n), r = basis.shape, len(responses)
    fits = Logistic(
        np.zeros((r, k)),
        np.zeros(r, np.bool_),
        np.zeros(r, np.bool_),
        np.zeros(r, np.int64),
        np.zeros(r),
        np.zeros((r, k, k)),
    )
    work = np.empty((k + 3, n))
    while not _iterate(basis, responses, max_iterations, fits, work):
        pass
    return fits


def probabilities(coefficients: Floats, basis: Floats) -> Floats:
    """The fitted probabilities, (r, n). Equal rows of data give equal bits."""
    result = np.empty((len(coefficients), basis.shape[1]))
    _fill_probabilities(coefficients, basis, result)
    return result


@lean_step
def _odds(link: float) -> float:
    if abs(link) > _CLAMP:
        return _EPSILON if link < 0.0 else 1.0 / _EPSILON
    return math.exp(link)


@lean_step
def _combine(coefficients: Floats, basis: Floats, link: Floats) -> None:
    multiply(link, coefficients[0], basis[0])
    for j in range(1, len(basis)):
        subtract_multiple(link, -coefficients[j], basis[j])


@lean_kernel
def _fill_probabilities(coefficients: Floats, basis: Floats, result: Floats) -> None:
    for r in range(len(result)):
        _combine(coefficients[r], basis, result[r])
        for i in range(result.shape[1]):
            odds = _odds(result[r, i])
            result[r, i] = odds / (1.0 + odds)


@lean_step
def _linearise(y: Floats, link: Floats, work: Floats) -> tuple[float, bool]:
    """Turn ``link`` into the weighted working response, and ``work[0]`` into the root weights.

    Returns the deviance and whether the fit is saturated. The loop without calls vectorises.
    """
    root_weights, likelihoods = work[0], work[1]
    for i in range(y.size):
        likelihoods[i] = _odds(link[i])
    saturated = False
    for i in range(y.size):
        odds = likelihoods[i]
        mean = odds / (1.0 + odds)
        slope = _EPSILON if abs(link[i]) > _CLAMP else odds / ((1.0 + odds) * (1.0 + odds))
        root_weights[i] = math.sqrt(slope * slope / (mean * (1.0 - mean)))
        link[i] = (link[i] + (y[i] - mean) / slope) * root_weights[i]
        saturated |= (mean < 10.0 * _EPSILON) | (mean > 1.0 - 10.0 * _EPSILON)
        likelihoods[i] = abs(1.0 - y[i] - mean)
    log_likelihood, likelihood = 0.0, 1.0
    for i in range(y.size):
        likelihood *= likelihoods[i]
        if likelihood < 1e-280:  # one logarithm serves many rows
            log_likelihood, likelihood = log_likelihood + math.log(likelihood), 1.0
    return -2.0 * (log_likelihood + math.log(likelihood)), saturated


@lean_step
def _weighted_step(basis: Floats, work: Floats, coordinates: Floats, coefficients: Floats) -> None:
    """Weighted least squares by QR: the faster normal equations stray from R on separable data.

    After a row per term, ``work`` holds the working response and the root weights.
    """
    k = len(basis)
    target, root_weights = work[k], work[k + 1]
    for j in range(k):
        for i in range(target.size):
            work[j, i] = basis[j, i] * root_weights[i]
        orthonormalise(work, j, coordinates[j], _ALIASED)
        coefficients[j] = dot(work[j], target)
        subtract_multiple(target, coefficients[j], work[j])
    for j in range(k - 1, -1, -1):
        coefficients[j] = coefficients[j] / coordinates[j, j] if coordinates[j, j] > 0.0 else 0.0
        for earlier in range(j):
            coefficients[earlier] -= coefficients[j] * coordinates[j, earlier]


@lean_kernel
def _iterate(
    basis: Floats, responses: Floats, max_iterations: int, fits: Logistic, work: Floats
) -> bool:
    """Carry on with the unfinished fits for a while. True once all have ended."""
    k = len(basis)
    link = work[k]
    steps_left = 1 + _PRODUCTS_BETWEEN_PAUSES // (basis.size * (k + 30))
    for r in range(len(responses)):
        y = responses[r]
        if fits.iterations[r] == 0:
            for i in range(y.size):
                link[i] = math.log(3.0) if y[i] > 0.5 else -math.log(3.0)
            fits.deviance[r] = _linearise(y, link, work[k + 1 :])[0]
        while fits.iterations[r] < max_iterations and not fits.converged[r]:
            if steps_left == 0:
                return False
            _weighted_step(basis, work, fits.coordinates[r], fits.coefficients[r])
            _combine(fits.coefficients[r], basis, link)
            deviance, fits.saturated[r] = _linearise(y, link, work[k + 1 :])
            fits.converged[r] = abs(deviance - fits.deviance[r]) / (deviance + 0.1) < _CONVERGED
            fits.deviance[r] = deviance
            fits.iterations[r] += 1
            steps_left -= 1
    return True
