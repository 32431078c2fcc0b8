"""One resample's work: fit every candidate on the other folds and score it on the held one."""

from dataclasses import dataclass

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.random import Stream
from ..mars.fit import Fit, fit_mars
from ..mars.logistic import logistic_refit, probabilities
from ..mars.terms import basis_matrix
from . import class_measures as classes
from .candidates import Candidates
from .folds import Resample
from .regression_measures import REGRESSION_MEASURES, regression_measures
from .samples import Sample, Training, scaled_sample
from .target import Target
from .upsampling import upsample

HIGHEST_DEGREE = 10  # earth's; a fit above it fails, as does a fit on one row
GLM_ITERATIONS = 100


@dataclass
class Trouble:
    """What went amiss in some fit, for the caller to warn of."""

    constant_columns: Bools
    constant_target: bool = False
    not_converged: bool = False
    saturated: bool = False
    failed_fits: int = 0

    def include(self, other: "Trouble") -> None:
        """Add another resample's."""
        self.constant_columns |= other.constant_columns
        self.constant_target |= other.constant_target
        self.not_converged |= other.not_converged
        self.saturated |= other.saturated
        self.failed_fits += other.failed_fits


def measure_names(target: Target) -> tuple[str, ...]:
    """What `score_resample` measures for this target."""
    if not target.levels:
        return REGRESSION_MEASURES
    return classes.TWO_CLASS_MEASURES if len(target.levels) == 2 else classes.MULTI_CLASS_MEASURES


def score_resample(
    training: Training, candidates: Candidates, resample: Resample, seeds: list[int]
) -> tuple[Floats, Trouble]:
    """A row of measures for each candidate, NaN if its fit failed. Each degree has a seed."""
    fold = _Fold(training, resample)
    places = []
    for position, (degree, nprunes) in enumerate(candidates.items()):
        if degree > HIGHEST_DEGREE or len(fold.rows) < 2:
            fold.trouble.failed_fits += 1
            places += [-1] * len(nprunes)
            continue
        fold.fit(degree, fold.upsampled(seeds[position]) if training.target.levels else fold.rows)
        places += [fold.prune(nprune) for nprune in nprunes]
    return fold.measures()[places], fold.trouble


class _Fold:
    """The fits of one resample. Whatever two candidates have in common is computed once."""

    def __init__(self, training: Training, resample: Resample) -> None:
        self.training, self.rows = training, resample.fitted_rows()
        self.held_rows = resample.held_rows()
        self.trouble = Trouble(np.zeros(len(training.columns), bool))
        self.predictions: list[Floats] = []
        self._sample: Sample | None = None

    def upsampled(self, seed: int) -> Ints:
        return self.rows[upsample(self.training.target.take(self.rows), Stream(seed))]

    def fit(self, degree: int, rows: Ints) -> None:
        """Run the forward pass on `rows`, unless the last one stands for it."""
        sample = self._sample
        if sample is None or not (rows is sample.rows or np.array_equal(rows, sample.rows)):
            sample = self._use_rows(rows)
        elif self._fit.same_at_higher_degree and degree > self._degree:
            return
        self._problem = sample.problem
        self._fit: Fit = fit_mars(sample.problem, degree)
        self._degree: int = degree
        self._held_basis = basis_matrix(self._fit.dirs, self._fit.cuts, self._held_columns)
        self._place_of_size: dict[int, int] = {}

    def prune(self, nprune: int) -> int:
        """Where in `predictions` those of the last fit, pruned to `nprune`, stand."""
        size = self._fit.best_size(nprune)
        if size not in self._place_of_size:
            self._place_of_size[size] = len(self.predictions)
            self.predictions.append(self._predict(size))
        return self._place_of_size[size]

    def measures(self) -> Floats:
        """A row for each of `predictions`, then one of NaN."""
        held = self.training.target.take(self.held_rows)
        table = np.full((len(self.predictions) + 1, len(measure_names(held))), np.nan)
        if self.predictions:
            table[:-1] = _measures(np.array(self.predictions), held)
        return table

    def _use_rows(self, rows: Ints) -> Sample:
        sample = self._sample = scaled_sample(self.training, rows)
        held_columns = self.training.columns.take(self.held_rows, axis=1)
        self._held_columns = sample.scaling.apply(held_columns)
        first_response = sample.problem.responses[0]
        self.trouble.constant_target |= not (first_response != first_response[0]).any()
        self.trouble.constant_columns |= sample.scaling.constant
        return sample

    def _predict(self, size: int) -> Floats:
        terms = self._fit.selected(size)
        if not self.training.target.levels:
            return self._fit.coefficients(size) @ self._held_basis[terms]
        glm = logistic_refit(self._fit.basis[terms], self._problem.responses, GLM_ITERATIONS)
        self.trouble.not_converged |= not glm.converged.all()
        self.trouble.saturated |= bool(glm.saturated.any())
        return probabilities(glm.coefficients, self._held_basis[terms])


def _measures(predictions: Floats, held: Target) -> Floats:
    if not held.levels:
        return regression_measures(predictions[:, 0], held.values)
    if len(held.levels) == 2:
        return classes.two_class_measures(predictions, held.codes())
    return classes.multi_class_measures(predictions, held.codes())
