"""One resample's work: fit every candidate on the other folds and score it on the held one."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.compiled import lean_kernel
from ...rbase.random import Stream
from ..mars.fit import Fit, fit_mars
from ..mars.logistic import Logistic, logistic_refit, probabilities
from ..mars.terms import basis_matrix
from . import class_measures as classes
from .candidates import Candidates
from .folds import Resample
from .regression_measures import REGRESSION_MEASURES, regression_measures
from .samples import Training, scaled_sample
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

    def include_logistic(self, refit: Logistic) -> None:
        """Add that of one logistic refit."""
        self.not_converged |= not all(refit.converged.tolist())
        self.saturated |= any(refit.saturated.tolist())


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
    for (degree, nprunes), seed in zip(candidates.items(), seeds, strict=False):
        if degree > HIGHEST_DEGREE or len(fold.rows) < 2:
            fold.trouble.failed_fits += 1
            places += [-1] * len(nprunes)
        else:
            fold.fit(degree, seed)
            places += fold.prune(nprunes)
    return fold.measures()[places], fold.trouble


class _Fold:
    """The fits of one resample. Whatever two candidates have in common is computed once."""

    def __init__(self, training: Training, resample: Resample) -> None:
        self.training, self.rows = training, resample.fitted_rows()
        self.trouble = Trouble(np.zeros(len(training.columns), bool))
        self._held_rows = resample.held_rows()
        target = training.target.take(self.rows)
        self._classes = [self.rows[members] for members in target.classes()]
        self._is_balanced = len(set(map(len, self._classes))) <= 1
        self._predictions: list[Floats] = []  # (models, responses, held rows) from each fit
        self._n_models = 0

    def fit(self, degree: int, seed: int) -> None:
        """Run the forward pass. Degrees that have the same rows also share earth's search."""
        if not (self._predictions and self._is_balanced):
            self._use_rows(upsample(self._classes, Stream(seed)) if self._classes else self.rows)
        self._fit: Fit = fit_mars(self._problem, degree)
        self._held_basis = basis_matrix(self._fit.dirs, self._fit.cuts, self._held_columns)
        self._place_of_size: dict[int, int] = {}

    def prune(self, nprunes: list[int]) -> list[int]:
        """Predict from the last fit at each `nprune`. Returns the rows of `measures` to read."""
        sizes = [self._fit.best_size(nprune) for nprune in nprunes]
        if new := [size for size in dict.fromkeys(sizes) if size not in self._place_of_size]:
            self._place_of_size.update(zip(new, count(self._n_models)))
            self._n_models += len(new)
            predict = self._probabilities if self._classes else self._least_squares
            self._predictions.append(predict(new))
        return [self._place_of_size[size] for size in sizes]

    def measures(self) -> Floats:
        """A row for each model that `prune` met, then one of NaN."""
        held = self.training.target.take(self._held_rows)
        table = np.full((self._n_models + 1, len(measure_names(held))), np.nan)
        if self._predictions:
            table[:-1] = _measures(np.concatenate(self._predictions), held)
        return table

    def _use_rows(self, rows: Ints) -> None:
        _, self._problem, scaling = scaled_sample(self.training, rows)
        self._held_columns = scaling.apply(self.training.columns.take(self._held_rows, axis=1))
        self.trouble.constant_columns |= scaling.constant
        if not self._classes:
            self.trouble.constant_target = not self._problem.standardised.any()

    def _least_squares(self, sizes: list[int]) -> Floats:
        fit, predicted = self._fit, np.zeros((len(sizes), 1, len(self._held_rows)))
        _add_terms(np.array(sizes), fit.subsets, fit.slopes, self._held_basis, predicted)
        return predicted

    def _probabilities(self, sizes: list[int]) -> Floats:
        predicted = []
        for terms in map(self._fit.selected, sizes):
            glm = logistic_refit(self._fit.basis[terms], self._problem.responses, GLM_ITERATIONS)
            self.trouble.include_logistic(glm)
            predicted.append(probabilities(glm.coefficients, self._held_basis[terms]))
        return np.array(predicted)


@lean_kernel
def _add_terms(sizes: Ints, subsets: Bools, slopes: Floats, basis: Floats, out: Floats) -> None:
    """Unlike a matrix product, this gives equal rows equal bits, which `Rsquared` relies on."""
    for model in range(len(sizes)):
        k, place = sizes[model] - 1, 0
        for term in range(len(basis)):
            if subsets[k, term]:
                for i in range(basis.shape[1]):
                    out[model, 0, i] += slopes[k, 0, place] * basis[term, i]
                place += 1


def _measures(predictions: Floats, held: Target) -> Floats:
    if not held.levels:
        return regression_measures(predictions[:, 0], held.values)
    if len(held.levels) == 2:
        return classes.two_class_measures(predictions, held.codes())
    return classes.multi_class_measures(predictions, held.codes())
