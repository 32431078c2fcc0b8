"""The backward pass: the best subset of terms found for every size.

It needs only the triangular factor R of the basis, not the rows. It works on the inverse of R:
a row's squares sum to that term's diagonal entry of the inverse Gram matrix.
"""

import math
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.compiled import lean_kernel, lean_step
from .rules import generalised_cross_validation

# Sums of squares within this share of each other are equal on paper: the earlier choice stands.
_CLEARLY_LESS = 1.0 - 1e-11
# A residual sum of squares under this share of the total is an exact fit.
_EXACT_FIT = 1e-26


class Path(NamedTuple):
    """Entry k - 1 describes the model of k terms."""

    subsets: Bools  # (size, term)
    slopes: Floats  # (size, response, place among the subset's terms)
    rss: Floats
    gcv: Floats


class _Remaining(NamedTuple):
    """The terms not yet removed, in forward order, in the leading part of each array."""

    terms: Ints
    inverse: Floats
    loadings: Floats  # (term, response)
    slopes: Floats  # (response, term)


def prune(coordinates: Floats, loadings: Floats, rss: float, n_rows: int, penalty: float) -> Path:
    """Prune terms whose rows of ``coordinates`` lie in an orthonormal basis.

    ``loadings`` are the responses' coordinates (used up here) and ``rss`` is what they leave.
    """
    size, r = loadings.shape
    path = Path(
        np.zeros((size, size), np.bool_), np.empty((size, r, size)), np.empty(size), np.empty(size)
    )
    left = _Remaining(np.arange(size), np.zeros((size, size)), loadings, np.empty((r, size)))
    _eliminate(coordinates, left, rss, n_rows, penalty, path)
    return path


@lean_kernel
def _eliminate(
    coordinates: Floats, left: _Remaining, rss: float, n_rows: int, penalty: float, path: Path
) -> None:
    n_terms = left.terms.size
    _invert(coordinates, left.inverse)
    for k in range(n_terms):
        path.rss[k] = math.inf
    for size in range(n_terms, 0, -1):
        _record_leading_runs(left, size, rss, path)
        if size > 1:
            _remove(left, size, _cheapest(left, size))
            rss += _squared_loading(left, size - 1)
    for k in range(n_terms - 1, -1, -1):
        if path.rss[k] < _EXACT_FIT * path.rss[0]:
            path.rss[k] = 0.0
        path.gcv[k] = generalised_cross_validation(path.rss[k], k + 1.0, n_rows, penalty)


@lean_step
def _invert(coordinates: Floats, inverse: Floats) -> None:
    for i in range(len(inverse)):
        for k in range(i, len(inverse)):
            total = 1.0 if k == i else 0.0
            for j in range(i, k):
                total -= inverse[i, j] * coordinates[k, j]
            inverse[i, k] = total / coordinates[k, k]


@lean_step
def _squared_loading(left: _Remaining, k: int) -> float:
    total = 0.0
    for r in range(len(left.slopes)):
        total += left.loadings[k, r] * left.loadings[k, r]
    return total


@lean_step
def _solve(left: _Remaining, size: int, slopes: Floats) -> None:
    """The least squares coefficients of the first ``size`` terms."""
    for r in range(len(slopes)):
        for i in range(size):
            total = 0.0
            for k in range(np.uint64(i), np.uint64(size)):
                total += left.inverse[i, k] * left.loadings[k, r]
            slopes[r, i] = total


@lean_step
def _record_leading_runs(left: _Remaining, size: int, rss: float, path: Path) -> None:
    """With one response, as in R's leaps, every leading run competes for its size's record."""
    shortest = 1 if len(left.slopes) == 1 else size
    for k in range(size - 1, shortest - 2, -1):
        if rss < _CLEARLY_LESS * path.rss[k]:
            path.rss[k] = rss
            for term in range(left.terms.size):
                path.subsets[k, term] = False
            for i in range(k + 1):
                path.subsets[k, left.terms[i]] = True
            _solve(left, k + 1, path.slopes[k])
        rss += _squared_loading(left, k)


@lean_step
def _cheapest(left: _Remaining, size: int) -> int:
    """The place of the term, other than the intercept, whose removal raises the RSS least."""
    _solve(left, size, left.slopes)
    cheapest, lowest = size - 1, math.inf
    for i in range(1, size):
        variance = cost = 0.0
        for k in range(np.uint64(i), np.uint64(size)):
            variance += left.inverse[i, k] * left.inverse[i, k]
        for r in range(len(left.slopes)):
            cost += left.slopes[r, i] * left.slopes[r, i] / variance
        if cost < _CLEARLY_LESS * lowest:
            cheapest, lowest = i, cost
    return cheapest


@lean_step
def _remove(left: _Remaining, size: int, place: int) -> None:
    """Move a term to the end, by Givens rotations that keep the inverse triangular."""
    inverse, loadings = left.inverse, left.loadings
    carried = inverse[place, place]
    for k in range(place, size - 1):
        following = inverse[place, k + 1]
        length = math.sqrt(carried * carried + following * following)
        cosine, sine = following / length, carried / length
        for i in range(k + 2):
            a, b = inverse[i, k], inverse[i, k + 1]
            inverse[i, k], inverse[i, k + 1] = cosine * a - sine * b, sine * a + cosine * b
        for r in range(loadings.shape[1]):
            a, b = loadings[k, r], loadings[k + 1, r]
            loadings[k, r], loadings[k + 1, r] = cosine * a - sine * b, sine * a + cosine * b
        carried = length
    for i in range(place, size - 1):
        left.terms[i] = left.terms[i + 1]
        for k in range(i, size - 1):
            inverse[i, k] = inverse[i + 1, k]
        inverse[i, i - 1] = 0.0
