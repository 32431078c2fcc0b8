"""varPro's hot-encoding, which turns every column into numbers."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..rbase.arrays import Floats, Ints
from ..rbase.design import unique_names
from ..rbase.table import Column, Table, label_index


@dataclass(frozen=True, eq=False)
class Encoding:
    """How the caller's columns map to encoded ones: numbers first, then those with levels."""

    schema: tuple[Column, ...]
    labels: list[Hashable]
    sources: Ints  # for each encoded column, the position of the one it comes from

    @property
    def has_levels(self) -> bool:
        """Whether any column needed encoding."""
        return any(column.kind.has_levels for column in self.schema)

    def apply(self, table: Table) -> Floats:
        """The (column, row) matrix of a complete table. Levels beyond the schema's are unseen."""
        encoded = np.zeros((len(self.labels), table.n_rows))
        first = 0
        for position in _encoding_order(self.schema):
            values, n_levels = table.columns[position].values, len(self.schema[position].levels)
            if n_levels > 2:
                rows = np.flatnonzero(values < n_levels)
                encoded[first + values[rows].astype(np.int64), rows] = 1
            elif n_levels != 1:
                encoded[first] = values
            first += _width(self.schema[position])
        return encoded

    def frame(self, matrix: Floats, row_labels: pd.Index) -> pd.DataFrame:
        """A labelled copy of a (row, encoded column) matrix."""
        return pd.DataFrame(matrix, row_labels, label_index(self.labels), copy=True)


def encoded_width(table: Table) -> int:
    """How many columns the table has once encoded."""
    return sum(map(_width, table.columns))


def encoding_of(table: Table) -> Encoding:
    """The encoding of a table that has no unused levels."""
    labels: list[Hashable] = []
    sources: list[int] = []
    for position in _encoding_order(table.columns):
        column = table.columns[position]
        dummies = [f"{column.label}{level}" for level in column.levels]
        labels += dummies if _width(column) > 1 else [column.label]
        sources += [position] * _width(column)
    is_dummy = [_width(table.columns[position]) > 1 for position in sources]
    return Encoding(table.schema(), unique_names(labels, is_dummy), np.array(sources))


def _encoding_order(columns: tuple[Column, ...]) -> list[int]:
    return sorted(range(len(columns)), key=lambda position: columns[position].kind.has_levels)


def _width(column: Column) -> int:
    return len(column.levels) if len(column.levels) > 2 else 1
