"""Rebuilding rows from a forest that was grown as an autoencoder."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..rbase.arguments import within_limit
from ..rbase.arrays import Floats
from ..rbase.collation import sort_key
from ..rbase.conditions import listed, quoted, warn
from ..rbase.newdata import align
from ..rbase.random import drawing
from ..rbase.screening import complete_rows, refuse_empty
from ..rbase.sums import variance
from ..rbase.table import Column, Table, label_index
from .encoding import Encoding
from .forest import RandomForest
from .refusals import MAX_CELLS, refuse_huge_values
from .tree_scores import by_row


class _ColumnErrors(pd.Series):  # type: ignore[misc]
    """A series for ``attrs``, which pandas tests with ``==`` whenever it joins or prints frames."""

    @property
    def _constructor(self) -> type:
        return _ColumnErrors

    def __bool__(self) -> bool:
        return bool(self.all())


def reconstruction(
    rf: RandomForest, encoding: Encoding, row_labels: pd.Index, newdata: Any
) -> pd.DataFrame:
    """The rebuilt rows of ``newdata``, or with None those of the fit, which has ``row_labels``."""
    columns, rows = rf.columns, np.arange(len(row_labels))
    if newdata is not None:
        table = align(newdata, encoding.schema)
        refuse_empty(table, "newdata")
        cells = table.n_rows * len(encoding.labels)
        within_limit("encoded cells", cells, MAX_CELLS, "Predict a part of the rows at a time.")
        row_labels, rows = table.row_labels, complete_rows(table)
        table = _with_unseen_levels_sorted(table, encoding).take(rows)
        columns = encoding.apply(table)
        refuse_huge_values(table, encoding, columns)
        if gaps := len(row_labels) - rows.size:
            warn(f"Missing values leave {gaps:,} of {len(row_labels):,} rows without a prediction.")
    with drawing(None) as stream:
        stream.runif(1)  # rfsrc draws a seed, and then has no use for it
    rebuilt = np.full((len(row_labels), len(columns)), np.nan)
    rebuilt[rows] = complete = rf.reconstruct(columns.T)
    errors = _ColumnErrors(_relative_errors(complete, columns), label_index(encoding.labels))
    frame = encoding.frame(rebuilt, row_labels)
    frame.attrs = {"mse": float(errors.mean()), "mse_all": errors}
    return frame


def _with_unseen_levels_sorted(table: Table, encoding: Encoding) -> Table:
    """In a column of two levels, R codes unseen ones as 2, 3, ... in text order."""
    return replace(table, columns=tuple(map(_sort_unseen, table.columns, encoding.schema)))


def _sort_unseen(new: Column, fitted: Column) -> Column:
    unseen = sorted(new.levels[len(fitted.levels) :], key=sort_key)
    if not unseen:
        return new
    treatment = f"like {quoted(fitted.levels[1])}" if len(fitted.levels) == 2 else "as none of them"
    warn(
        f"Column {quoted(new.label)} of 'newdata' has {listed(unseen)}, not among the fit's levels "
        f"({listed(fitted.levels)}). The trees treat such rows {treatment}."
    )
    return new.with_levels([*fitted.levels, *unseen])


def _relative_errors(rebuilt: Floats, columns: Floats) -> Floats:
    with np.errstate(all="ignore"):
        errors = np.mean((rebuilt.T - columns) ** 2, axis=1) / by_row(variance, columns)
    return np.where(np.isinf(errors), np.nan, errors)
