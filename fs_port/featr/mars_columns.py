"""The predictors that `fs_mars` trains on: filtered on the training rows, then coded."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ..engines.tuning.correlated import correlated_columns
from ..engines.tuning.near_zero import near_zero_variance
from ..rbase.arguments import within_limit
from ..rbase.arrays import Floats
from ..rbase.conditions import inform, listed, quoted, warn
from ..rbase.design import Design
from ..rbase.named_list import NamedList
from ..rbase.table import Table
from .mars_rows import Rows
from .mars_settings import (
    MAX_CELLS,
    MAX_CELLS_TIMES_CLASSES,
    MAX_ENCODED_COLUMNS,
    MAX_ROWS,
    Settings,
)

# Beyond these, squares leave the range of doubles.
_LARGEST_VALUE, _SMALLEST_SPREAD = 1e150, 1e-150


class Predictors(NamedTuple):
    """The candidates' coding, their design matrix (p, n) in all rows, and what was filtered out."""

    design: Design
    columns: Floats
    removed: NamedList


def choose_predictors(rows: Rows, settings: Settings) -> Predictors:
    """Filter and code the predictors."""
    table, labels = rows.predictors, rows.predictors.labels
    _check_size(len(labels), rows, "predictors")
    nzv, corr = filter_predictors(table.take(rows.train), settings.remove_nzv, settings.corr_cut)
    removed = NamedList(nzv=[labels[j] for j in nzv], corr=[labels[j] for j in corr])
    kept = sorted(set(range(len(labels))).difference(nzv, corr))
    if not kept:
        raise ValueError(
            f"No predictor is left, as all have near-zero variance: {listed(removed['nzv'])}. "
            "Supply others, or set remove_nzv=False."
        )
    if settings.verbose:
        inform(
            f"Keeping {len(kept):,} of {len(labels):,} predictors: {len(nzv):,} have near-zero "
            f"variance and {len(corr):,} are highly correlated."
        )
    # Coding all rows at once gives a level to text that only the test rows hold; R stops on it.
    candidates = table.select(kept)
    design = Design.of(candidates)
    _check_size(len(design.names), rows, "encoded columns")
    columns = design.matrix(candidates).T
    _refuse_extreme_scales(columns, design.names)
    _refuse_extreme_scales(rows.response.values[np.newaxis], [rows.response.label])
    return Predictors(design, columns, removed)


def filter_predictors(
    table: Table, remove_nzv: bool, corr_cut: float
) -> tuple[list[int], list[int]]:
    """The positions that the near-zero-variance filter drops, and then the correlation filter."""
    values = np.array([column.values for column in table.columns])
    flagged = near_zero_variance(values) if remove_nzv else np.zeros(len(values), bool)
    nzv = flagged.nonzero()[0].tolist()
    numeric = (~flagged & [column.kind.is_numeric for column in table.columns]).nonzero()[0]
    if corr_cut == 0 or len(numeric) < 2:
        return nzv, []
    constant = (values.min(axis=1) == values.max(axis=1))[numeric]
    if constant.any():
        warn(
            "The standard deviation is zero, so the correlation filter skips "
            f"{listed(table.columns[j].label for j in numeric[constant])}."
        )
    varying = numeric[~constant]
    return nzv, varying[correlated_columns(values[varying], corr_cut)].tolist()


def _check_size(n_columns: int, rows: Rows, what: str) -> None:
    way_out = "Drop columns, or merge the levels of the largest factors."
    within_limit(what, n_columns, MAX_ENCODED_COLUMNS, way_out)
    n_rows, n_classes = len(rows.used), len(rows.response.levels)
    if n_classes:
        n_rows = n_classes * int(np.bincount(rows.response.codes()).max())
    counted, cells = "up-sampled rows" if n_classes else "rows", n_rows * n_columns
    way_out = "Lower 'sample_size'."
    within_limit(counted, n_rows, MAX_ROWS, way_out)
    within_limit(f"cells ({counted} times {what})", cells, MAX_CELLS, way_out)
    within_limit("cells times classes", cells * n_classes, MAX_CELLS_TIMES_CLASSES, way_out)


def _refuse_extreme_scales(columns: Floats, names: list[Hashable]) -> None:
    low, high = columns.min(axis=1), columns.max(axis=1)
    too_large = np.maximum(high, -low) > _LARGEST_VALUE
    too_small = (low < high) & (high < low + _SMALLEST_SPREAD)
    for j in (too_large | too_small).nonzero()[0]:
        raise ValueError(
            f"Column {quoted(names[j])} runs from {low[j]:g} to {high[j]:g}, too "
            f"{'large' if too_large[j] else 'small'} a scale for sums of squares. Rescale it."
        )
