"""The six scores, each as featR defines it."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.quantiles import interpolate
from .distinct import count_distinct
from .extended import extended_variances
from .extent import extents
from .order import neighbours
from .tiles import Numbers, whole_columns
from .variance import variances

Method: TypeAlias = Literal["variance", "mad", "iqr", "range", "missing_prop", "n_unique"]

#: Tables up to this size get R's variance bit for bit, which is too slow for large ones.
EXTENDED_CELLS = 50_000
_MAD_TO_SIGMA = 1.4826  # R's constant, which is rounded.


def score_columns(matrix: Numbers, method: Method, na_rm: bool, table_width: int) -> Floats:
    """Score ``matrix``, which holds some of a table's ``table_width`` columns. NaN is undefined."""
    n_rows, n_columns = matrix.shape
    if n_rows == 0:
        return np.full(n_columns, 0.0 if method == "n_unique" else np.nan)
    if method == "missing_prop":
        return np.asarray(_count_missing(matrix) / n_rows)
    if method == "n_unique":
        return count_distinct(matrix)
    with np.errstate(all="ignore"):  # Inf and NaN are answers here.
        scores = _spreads(matrix, method, n_rows * table_width) + 0.0  # Turns -0 into 0.
    if not na_rm:
        scores[_count_missing(matrix) > 0] = np.nan
    return scores


def _spreads(matrix: Numbers, method: Method, table_cells: int) -> Floats:
    if method == "range":
        return _ranges(matrix)
    if method == "variance":
        small = table_cells <= EXTENDED_CELLS
        return _by_whole_columns(extended_variances, matrix) if small else variances(matrix)
    return _by_whole_columns(_mads if method == "mad" else _iqrs, matrix)


def _count_missing(matrix: Numbers) -> Floats:
    if matrix.dtype.kind != "f":
        return np.zeros(matrix.shape[1])
    return (len(matrix) - extents(matrix).present).astype(np.float64)


def _ranges(matrix: Numbers) -> Floats:
    if matrix.dtype != np.float64:  # Two passes in its own dtype cost less than converting it.
        ends = np.array([np.fmin.reduce(matrix), np.fmax.reduce(matrix)], np.float64)
        return np.asarray(ends[1] - ends[0])
    least, greatest, present = extents(matrix)
    return np.where(present > 0, greatest - least, np.nan)


def _by_whole_columns(score: Callable[[Floats], Floats], matrix: Numbers) -> Floats:
    return np.concatenate([score(columns) for _, columns in whole_columns(matrix)])


def _iqrs(columns: Floats) -> Floats:
    first, third = interpolate(*neighbours(columns, (0.25, 0.75)))
    return np.asarray(third - first)


def _mads(columns: Floats) -> Floats:
    centres = _medians(columns)
    return np.where(np.isfinite(centres), _MAD_TO_SIGMA * _medians(columns, centres), np.nan)


def _medians(columns: Floats, centres: Floats | None = None) -> Floats:
    (lower,), (upper,), _ = neighbours(columns, (0.5,), centres)
    total = lower + upper
    return np.asarray(np.where(np.isinf(total), lower / 2 + upper / 2, total / 2))
