"""The caller's data after conversion: typed columns of doubles, whatever library held them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Bools, Floats, Ints
from .conditions import listed, quoted, suggestion

SECONDS_PER_DAY = 86_400


class Kind(Enum):
    """A column's type in R. The value is how messages name it."""

    DOUBLE = "numbers"
    INTEGER = "whole numbers"
    LOGICAL = "booleans"
    DATE = "dates"  # days since 1970
    DATETIME = "dates with times"  # seconds since 1970, UTC
    DURATION = "durations"  # seconds
    FACTOR = "categories"
    ORDERED = "ordered categories"
    TEXT = "text"

    @property
    def is_numeric(self) -> bool:
        """R's ``is.numeric``: false for booleans and dates."""
        return self in (Kind.DOUBLE, Kind.INTEGER)

    @property
    def has_levels(self) -> bool:
        """Whether the values are positions in ``levels``."""
        return self in (Kind.FACTOR, Kind.ORDERED, Kind.TEXT)


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    """One column. NaN marks a missing value of any kind.

    ``values`` may be a strided or read-only view of the caller's memory: never write to it.
    """

    label: Hashable
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()

    def take(self, rows: Ints | Bools) -> "Column":
        """These rows, as a copy."""
        return Column(self.label, self.kind, self.values[rows], self.levels)

    def codes(self) -> Ints:
        """Positions in ``levels``, with -1 for missing."""
        return np.where(np.isnan(self.values), -1, self.values).astype(np.int64)

    def with_levels(self, levels: Sequence[str]) -> "Column":
        """The same values coded against other levels. One that is not among them is missing."""
        if tuple(levels) == self.levels:
            return self
        position = {level: i for i, level in enumerate(levels)}
        recoded = np.array([*(position.get(level, np.nan) for level in self.levels), np.nan])
        return Column(self.label, self.kind, recoded[self.codes()], tuple(levels))

    def used_levels(self) -> list[str]:
        """The levels that occur, in order."""
        occurs = np.bincount(self.codes() + 1, minlength=len(self.levels) + 1)[1:]
        return [self.levels[i] for i in np.flatnonzero(occurs)]

    def without_unused_levels(self) -> "Column":
        """R's ``droplevels``."""
        return self.with_levels(self.used_levels()) if self.kind.has_levels else self

    def categorical(self) -> Any:
        """A column with levels as a ``pandas.Categorical``."""
        ordered = self.kind is Kind.ORDERED
        return pd.Categorical.from_codes(self.codes(), list(self.levels), ordered, validate=False)


@dataclass(frozen=True, eq=False, slots=True)
class Table:
    """Columns of equal length, and the caller's row labels. Column labels may repeat."""

    columns: tuple[Column, ...]
    row_labels: pd.Index

    @property
    def n_rows(self) -> int:
        """The number of rows."""
        return len(self.row_labels)

    @property
    def labels(self) -> list[Hashable]:
        """The caller's column labels."""
        return [column.label for column in self.columns]

    def take(self, rows: Ints) -> "Table":
        """These rows, as a copy."""
        return Table(tuple(column.take(rows) for column in self.columns), self.row_labels[rows])

    def select(self, positions: Iterable[int]) -> "Table":
        """These columns."""
        return Table(tuple(self.columns[j] for j in positions), self.row_labels)

    def schema(self) -> tuple[Column, ...]:
        """The columns without their rows: what a fit keeps in order to read new data."""
        return tuple(column.take(np.empty(0, np.int64)) for column in self.columns)

    def is_complete(self) -> Bools:
        """R's ``complete.cases``."""
        missing = np.zeros(self.n_rows, bool)
        for column in self.columns:
            missing |= np.isnan(column.values)
        return ~missing

    def position(self, label: Any, argument: str) -> int:
        """Where the column that ``argument`` names stands."""
        try:
            return {known: j for j, known in enumerate(self.labels)}[label]
        except TypeError:
            raise TypeError(f"'{argument}' must be a column label, not {quoted(label)}.") from None
        except KeyError:
            raise ValueError(
                f"'{argument}' is {quoted(label)}, which is not among the columns "
                f"({listed(self.labels)}).{suggestion(label, self.labels)}"
            ) from None


def label_index(labels: Iterable[Hashable]) -> pd.Index:
    """Labels as an index for a result, each left as the caller wrote it."""
    every = list(labels)
    same_type = len(set(map(type, every))) == 1
    return pd.Index(every, dtype=None if same_type else object, tupleize_cols=False)
