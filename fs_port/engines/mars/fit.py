"""A whole MARS fit: the forward pass and the one pruning path that serves every ``nprune``."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Bools, Floats, Ints
from .forward import forward_pass
from .problem import Problem
from .pruning import prune
from .rules import NEGLIGIBLE
from .spans import closest_knots
from .state import RULES, Model

# A term with a smaller share of new length is dependent, as R's pivoting QR judges it.
_DEPENDENT = 1e-8


class Options(NamedTuple):
    """earth's options. None, or 0 for the spans, means earth's automatic choice."""

    nk: int | None = None
    penalty: float | None = None
    thresh: float = 0.001
    minspan: int = 0
    endspan: int = 0
    fast_k: int = 20

    def max_terms(self, n_predictors: int) -> int:
        """``nk``, with its default filled in."""
        return min(200, max(20, 2 * n_predictors)) + 1 if self.nk is None else self.nk

    def knot_penalty(self, degree: int) -> float:
        """``penalty``, with its default filled in."""
        return (2.0 if degree == 1 else 3.0) if self.penalty is None else self.penalty


DEFAULTS = Options()


class Fit(NamedTuple):
    """All terms of the forward pass, and the best subset of each size (entry k - 1 for size k)."""

    dirs: NDArray[np.int8]
    cuts: Floats
    basis: Floats
    termcond: int
    subsets: Bools
    slopes: Floats
    raw_rss: Floats
    raw_gcv: Floats

    @property
    def rss(self) -> Floats:
        """By size, as earth reports it: tiny values are 0."""
        return np.where(self.raw_rss < NEGLIGIBLE, 0.0, self.raw_rss)

    @property
    def gcv(self) -> Floats:
        """By size, as earth reports it: tiny values are 0."""
        return np.where(self.raw_gcv < NEGLIGIBLE, 0.0, self.raw_gcv)

    def best_size(self, nprune: int | None = None) -> int:
        """The smallest size with the lowest GCV, up to ``nprune``."""
        return int(self.raw_gcv[:nprune].argmin()) + 1

    def selected(self, size: int) -> Ints:
        """The terms of the model of that size, ascending."""
        terms: Ints = self.subsets[size - 1].nonzero()[0]
        return terms

    def coefficients(self, size: int) -> Floats:
        """The least squares coefficients of those terms, a row per response."""
        return self.slopes[size - 1, :, :size].copy()

    def leading_coefficients(self, size: int, responses: Floats) -> Floats:
        """The same for the first ``size`` terms of the forward pass, unpruned."""
        units, triangle = np.linalg.qr(self.basis[:size].T)
        coefficients: Floats = np.linalg.solve(triangle, units.T @ responses.T).T
        return coefficients


def fit_mars(problem: Problem, degree: int, options: Options = DEFAULTS) -> Fit:
    """Run the forward and backward passes."""
    (p, n), r = problem.columns.shape, len(problem.responses)
    nk, penalty = options.max_terms(p), options.knot_penalty(degree)
    closest = closest_knots(p, n, options.minspan)
    fast_k = max(3, options.fast_k) if options.fast_k > 0 else nk
    limits = (degree, nk, options.minspan, options.endspan, fast_k, closest)
    rules = np.array([(penalty, options.thresh, problem.null_rss, *limits)], RULES)
    model, progress = forward_pass(problem, rules)
    kept, coordinates, loadings, rss = _independent_terms(model, int(progress["n_terms"]), r)
    loadings *= problem.scale
    loadings[0] = problem.means * coordinates[0, 0]
    path = prune(coordinates, loadings, rss * problem.scale**2, n, penalty)
    termcond = int(progress["termcond"])
    return Fit(model.dirs[kept], model.cuts[kept], model.basis[kept], termcond, *path)


def _independent_terms(
    model: Model, n_terms: int, n_responses: int
) -> tuple[slice | Ints, Floats, Floats, float]:
    """The terms to keep; their coordinates and the responses' in one basis; the RSS left."""
    residuals = model.directions[:n_responses]
    rss = float(np.einsum("ij,ij", residuals, residuals))
    loadings = model.loadings[:n_terms]
    if model.novelty[:n_terms].min() >= _DEPENDENT:
        return slice(n_terms), model.coordinates, loadings, rss
    kept = np.flatnonzero(model.novelty[:n_terms] >= _DEPENDENT)
    rotation, triangle = np.linalg.qr(model.coordinates[kept, :n_terms].T, mode="complete")
    loadings = rotation.T @ loadings
    rss += float(np.square(loadings[kept.size :]).sum())
    return kept, triangle[: kept.size].T.copy(), loadings[: kept.size], rss
