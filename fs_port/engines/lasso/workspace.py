"""What the lasso's kernels read and write.

The kernels allocate nothing and keep their whole position in these arrays. So a long fit can
return to Python, where Ctrl-C is noticed, and go on from where it was.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.compiled import lean_step
from ..lanes import aligned_zeros, loader, spreader

WIDTH = 8
load, spread = loader(WIDTH, fused=True), spreader(WIDTH, fused=True)

# A call that passes these tuples of arrays would cost more than the arithmetic on a small sample.
inner = lean_step(forceinline=True)

Record: TypeAlias = NDArray[Any]  # one element with named fields: scalars that kernels can change

# The role of a column only ever rises along a path.
CONSTANT, WAITING, STRONG, ACTIVE = range(4)
# How the fit of a sample ended.
FITTED, SMALL_CLASS, ALL_CONSTANT = range(3)
NO_FOLD = -1  # held out of the fit to all rows
MIN_MEAN_FOLD_SIZE = 3  # below it, the error's spread is taken over rows instead of folds


class Samples(NamedTuple):
    """Two-class problems with the same columns; sample i is the rows from start[i] to stop[i]."""

    x: Floats
    is_event: Bools
    fold: Ints  # within a sample, every number from 0 to the largest occurs
    start: Ints
    stop: Ints


class Settings(NamedTuple):
    thresh: float
    maxit: int
    n_lambdas: int = 100
    tall_ratio: float = 1e-4  # last lambda over first
    wide_ratio: float = 1e-2  # the same, with fewer rows than columns


class Design(NamedTuple):
    """Standardised training rows, each negated if it is not an event.

    Columns lie one after another in `z`, padded with zeros to whole lanes; the intercept is last.
    """

    z: Floats
    center: Floats
    inverse_scale: Floats
    rows: Ints


class Descent(NamedTuple):
    """The coordinate descent along one path. Sums over rows are not divided by their number."""

    state: Record
    margin: Floats  # log-odds of each row's own class
    miss: Floats  # probability of its other class, at the last reweighting
    weight: Floats
    target: Floats  # the residual is target - weight * margin
    beta: Floats
    beta_at_reweighting: Floats
    curvature: Floats
    gradient: Floats  # in size; kept up to date for waiting columns only
    role: Ints
    waiting: Ints
    strong: Ints  # in column order, then the intercept
    active: Ints  # in order of entry, then the intercept


class Path(NamedTuple):
    lambdas: Floats
    coefficients: Floats  # a row per lambda, on the scale of x; the intercept is last
    dev_ratio: Floats
    size: Record


class Curve(NamedTuple):
    """Held-out deviance at the lambdas of the fit to all rows."""

    blended: Floats  # a fold's coefficients at those lambdas, one column after another
    likelihood: Floats
    group_loss: Floats  # summed over each fold, or for each row
    group_size: Ints
    cvm: Floats
    cvsd: Floats


class Outcomes(NamedTuple):
    """One entry per sample."""

    status: Ints
    last_fold: Ints  # for a refused sample, the fold whose training rows were at fault
    best: Ints  # position of lambda.min
    sparsest: Ints  # position of lambda.1se
    coefficients: Floats  # at lambda.1se
    cut_short: Ints  # paths that ran into maxit


class Workspace(NamedTuple):
    cursor: Record
    design: Design
    descent: Descent
    full_path: Path
    fold_path: Path
    curve: Curve


def _record(whole: str, real: str = "") -> Record:
    fields = [(name, "i8") for name in whole.split()] + [(name, "f8") for name in real.split()]
    return np.zeros(1, dtype=(np.record, fields))


_STATE = _record(
    "n_rows stride n_waiting n_strong n_active on_active cut_short effort",
    "penalty shrinkage tolerance null_loss unapplied_shift",
)
_CURSOR = _record("sample fold n_folds n_groups descending")
_SIZE = _record("length passes")


def _path(n_lambdas: int, n_terms: int) -> Path:
    coefficients = np.empty((n_lambdas, n_terms))
    return Path(np.empty(n_lambdas), coefficients, np.empty(n_lambdas), _SIZE.copy())


def new_workspace(samples: Samples, settings: Settings) -> Workspace:
    """Room for the largest of the samples."""
    n_rows = int((samples.stop - samples.start).max(initial=0))
    n_terms = samples.x.shape[1] + 1
    n_groups = min(n_rows, MIN_MEAN_FOLD_SIZE * (int(samples.fold.max(initial=0)) + 1))
    stride, n_slots = (-(-size // WIDTH) * WIDTH for size in (n_rows, settings.n_lambdas))
    center, inverse_scale = np.empty((2, n_terms))
    design = Design(
        aligned_zeros((n_terms * stride,)), center, inverse_scale, np.empty(n_rows, np.int64)
    )
    descent = Descent(
        _STATE.copy(),
        *aligned_zeros((4, stride)),
        *np.empty((4, n_terms)),
        *np.empty((4, n_terms), np.int64),
    )
    curve = Curve(
        np.zeros(n_terms * n_slots),
        np.empty(n_slots),
        np.empty((n_groups, settings.n_lambdas)),
        np.empty(n_groups, np.int64),
        *np.empty((2, settings.n_lambdas)),
    )
    paths = _path(settings.n_lambdas, n_terms), _path(settings.n_lambdas, n_terms)
    cursor = _CURSOR.copy()
    cursor["fold"] = NO_FOLD
    return Workspace(cursor, design, descent, *paths, curve)


def new_outcomes(samples: Samples) -> Outcomes:
    n_samples = len(samples.start)
    status, last_fold, best, sparsest, cut_short = np.zeros((5, n_samples), np.int64)
    coefficients = np.zeros((n_samples, samples.x.shape[1] + 1))
    return Outcomes(status, last_fold, best, sparsest, coefficients, cut_short)


@inner
def padded(size: int) -> int:
    return (size + WIDTH - 1) // WIDTH * WIDTH
