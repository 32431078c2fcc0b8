"""Each rule as a two-class sample: the rows that its release lets in against its own rows."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from ..engines.lasso.validation import MIN_COLUMNS, cross_validate, draw_folds
from ..engines.lasso.workspace import FITTED, Samples, Settings
from ..engines.mars.logistic import USUAL_ITERATIONS, logistic_refit
from ..rbase.arguments import within_limit
from ..rbase.arrays import Floats, Ints
from ..rbase.random import Stream
from ..rbase.workers import run_jobs
from .fit import UVarProFit
from .importance import z_by_column

Result = TypeVar("Result")

MAX_CELLS = 100_000_000_000  # over all fits: about eight hours on one core
FEWER_RULES = "Lower 'max_tree' or 'max_rules_tree'."

# A job takes some hundredths of a second. The split never depends on the number of workers.
_CELLS_PER_JOB = 200_000
_CELLS_PER_RULE = 1_000  # what a fit costs apart from its cells


class RuleBatch(NamedTuple):
    """Some rules of one released column. Each has its comp rows above its oob rows."""

    released: int
    x: Floats  # the kept columns, unscaled
    n_comp: Ints
    n_oob: Ints
    fold: Ints  # all zero where no folds are drawn

    @property
    def starts(self) -> Ints:
        sizes = self.n_comp + self.n_oob
        starts: Ints = np.cumsum(sizes) - sizes
        return starts


class Tally(NamedTuple):
    """What became of the rules."""

    n_fitted: int
    n_skipped: int
    n_empty: int  # of the fitted

    def __str__(self) -> str:
        return (
            f"Rules: {self.n_fitted:,} fitted ({self.n_empty:,} selected nothing), "
            f"{self.n_skipped:,} skipped."
        )


class Rules:
    """The rules of the columns of positive importance, which varPro keeps for its fits."""

    def __init__(self, fit: UVarProFit) -> None:
        z = z_by_column(fit)
        self._columns = np.flatnonzero(z > 0)
        self._matrix = fit.matrix
        self._memberships = [fit.memberships(column) for column in self._columns.tolist()]
        self.labels = [fit.xvar_names[column] for column in self._columns]
        self.importance = z[self._columns]
        self.count = sum(map(len, self._memberships))
        cells = sum(int(rules.sizes.sum()) for rules in self._memberships) * len(self.labels)
        within_limit("cells in the samples of its rules", cells, MAX_CELLS, FEWER_RULES)

    def run(
        self,
        job: Callable[..., Result],
        arguments: tuple[object, ...],
        folding: tuple[Stream, int] | None,
        n_cores: int,
        verbose: bool,
    ) -> Iterator[tuple[int, Result]]:
        """Yield the released column and ``job(batch, *arguments)`` for each batch, in R's order.

        ``folding`` is the stream and the number of folds to draw from it for every rule.
        """
        if len(self.labels) < 2:  # nothing to regress on, and R draws no folds
            return iter(())
        plan = [self._batch_lengths(rules.sizes) for rules in self._memberships]
        released = [column for column, lengths in enumerate(plan) for _ in lengths]
        jobs = ((batch, *arguments) for batch in self._batches(plan, folding))
        progress = f"Fitting {self.count:,} rules" if verbose else None
        results = run_jobs(job, jobs, n_cores, progress, total=len(released))
        return zip(released, results, strict=True)

    def tally(self, n_fitted: int, n_empty: int) -> Tally:
        return Tally(n_fitted, self.count - n_fitted, n_empty)

    def why_no_fit(self, tally: Tally) -> str:
        """The likely cause when no rule gave anything, and the way out."""
        if len(self.labels) <= MIN_COLUMNS:
            return (
                f"The fits need {MIN_COLUMNS + 1} variables of positive importance, and there are "
                f"{len(self.labels)}. Add variables, or lower 'nodesize'."
            )
        return (
            f"{tally} A rule is skipped if it has too few rows, or if some variable is zero in all "
            "of them. Raise 'nodesize', or drop rare levels and mostly zero columns."
        )

    def _batch_lengths(self, sizes: Ints) -> list[int]:
        cells = np.cumsum(sizes * len(self.labels) + _CELLS_PER_RULE)
        return list(np.unique(cells // _CELLS_PER_JOB, return_counts=True)[1].tolist())

    def _batches(
        self, plan: list[list[int]], folding: tuple[Stream, int] | None
    ) -> Iterator[RuleBatch]:
        kept = np.ascontiguousarray(self._matrix[:, self._columns])
        for released, lengths in enumerate(plan):
            rules = iter(self._memberships[released])
            for length in lengths:
                row_sets = [rows for rule in islice(rules, length) for rows in rule]
                n_comp, n_oob = np.array([len(rows) for rows in row_sets]).reshape(-1, 2).T
                x = kept.take(np.concatenate(row_sets), axis=0)
                yield RuleBatch(released, x, n_comp, n_oob, _folds(n_comp + n_oob, folding))


def _folds(sizes: Ints, folding: tuple[Stream, int] | None) -> Ints:
    if folding is None:
        return np.zeros(sizes.sum(), np.int64)
    stream, n_folds = folding
    return np.concatenate([draw_folds(stream, size, n_folds) for size in sizes.tolist()])


def scaled_samples(batch: RuleBatch) -> tuple[Samples, Ints]:
    """The rules as R's ``scale(center = FALSE)`` leaves them, and which of them it leaves usable.

    A column of zeros becomes 0/0 there and loses varPro the rule. R's numbers depend on that.
    """
    sizes, starts = batch.n_comp + batch.n_oob, batch.starts
    x = np.ascontiguousarray(np.delete(batch.x, batch.released, axis=1))
    with np.errstate(all="ignore"):
        scales = np.sqrt(np.add.reduceat(x * x, starts) / (sizes - 1)[:, None])
        x /= scales.repeat(sizes, axis=0)
    usable = np.flatnonzero((scales > 0).all(axis=1))
    class_sizes = np.column_stack([batch.n_comp, batch.n_oob]).ravel()
    is_oob = np.tile([False, True], len(sizes)).repeat(class_sizes)
    fold = batch.fold.copy()  # a worker may get it read-only, which would compile a second time
    return Samples(x, is_oob, fold, starts[usable], (starts + sizes)[usable]), usable


def lasso_slopes(batch: RuleBatch, settings: Settings) -> tuple[Floats, Ints]:
    """The sizes of the slopes at lambda.1se, a row per fitted rule, and which rules those are."""
    if batch.x.shape[1] - 1 < MIN_COLUMNS:
        return np.empty((0, batch.x.shape[1])), np.empty(0, np.int64)
    samples, usable = scaled_samples(batch)
    outcomes, _ = cross_validate(samples, settings)
    fitted = outcomes.status == FITTED
    slopes = np.abs(outcomes.coefficients[fitted, :-1])
    return np.insert(slopes, batch.released, 0.0, axis=1), usable[fitted]


def wald_values(batch: RuleBatch, largest_slope: float) -> Floats:
    """The sizes of the Wald z values, a row per accepted fit; NaN where a column has none."""
    samples, _ = scaled_samples(batch)
    rows = []
    for start, stop in zip(samples.start, samples.stop, strict=True):
        basis = np.ones((batch.x.shape[1], stop - start))
        basis[1:] = samples.x[start:stop].T
        fit = logistic_refit(
            basis, samples.is_event[None, start:stop].astype(float), USUAL_ITERATIONS
        )
        slopes = np.abs(fit.coefficients[0, 1:])
        if slopes.max() < largest_slope:
            z = slopes / fit.standard_errors()[0, 1:]
            # R's subsetting drops the name of a lone slope, and get.beta.entropy then its value.
            rows.append(z if np.count_nonzero(~np.isnan(z)) > 1 else np.full_like(z, np.nan))
    return np.insert(np.reshape(rows, (-1, samples.x.shape[1])), batch.released, np.nan, axis=1)
