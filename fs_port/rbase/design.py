"""R's model matrix: a table's columns coded as numbers, without the intercept."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .conditions import quoted
from .contrasts import MAX_ORDERED_LEVELS, contrast_suffixes, polynomial_contrasts
from .names import make_unique
from .table import Column, Kind, Table


@dataclass(frozen=True, eq=False)
class Design:
    """The coding that the training rows fix. Making one allocates no matrix."""

    schema: tuple[Column, ...]
    names: list[Hashable]  # of the coded columns, unique
    owners: Ints  # for each coded column, the position of the column that it codes

    @classmethod
    def of(cls, table: Table) -> "Design":
        """Text has the levels that occur in ``table``; a factor keeps its unused ones too."""
        columns = (c.without_unused_levels() if c.kind is Kind.TEXT else c for c in table.columns)
        schema = Table(tuple(columns), table.row_labels).schema()
        names = [_coded_names(column) for column in schema]
        owners = np.repeat(np.arange(len(schema)), [len(group) for group in names])
        flat = [name for group in names for name in group]
        is_coded = [_is_coded(schema[owner]) for owner in owners]
        return cls(schema, unique_names(flat, is_coded), owners)

    def matrix(self, table: Table) -> Floats:
        """Code ``table``, whose columns match the schema's, into a column-major matrix.

        A level that the schema lacks is coded as zeros, and a missing value as NaN.
        """
        matrix = np.empty((table.n_rows, len(self.names)), order="F")
        starts = np.searchsorted(self.owners, np.arange(len(self.schema) + 1)).tolist()
        for j, (column, fitted) in enumerate(zip(table.columns, self.schema, strict=True)):
            if fitted.kind.has_levels:
                _code_levels(column, fitted, matrix[:, starts[j] : starts[j + 1]])
            else:
                matrix[:, starts[j]] = column.values
        return matrix


def unique_names(names: list[Hashable], is_derived: list[bool]) -> list[Hashable]:
    """Settle clashes with ``.1``, ``.2``, ...: a derived name yields to the caller's own label."""
    order = sorted(range(len(names)), key=is_derived.__getitem__)
    by_position = dict(zip(order, make_unique(names[i] for i in order), strict=True))
    return [by_position[i] for i in range(len(names))]


def _is_coded(column: Column) -> bool:
    return column.kind.has_levels or column.kind is Kind.LOGICAL


def _coded_names(column: Column) -> list[Hashable]:
    if not _is_coded(column):
        return [column.label]
    return [f"{column.label}{suffix}" for suffix in _suffixes(column)]


def _suffixes(column: Column) -> list[str]:
    if column.kind is Kind.LOGICAL:
        return ["TRUE"]
    n_levels = len(column.levels)
    if n_levels < 2:
        raise ValueError(
            f"Column {quoted(column.label)} has a single level, so it cannot be coded. Drop it."
        )
    if column.kind is not Kind.ORDERED:
        return list(column.levels[1:])
    if n_levels > MAX_ORDERED_LEVELS:
        raise ValueError(
            f"Ordered column {quoted(column.label)} has {n_levels} levels; the limit is "
            f"{MAX_ORDERED_LEVELS}. Pass it as numbers, or as an unordered factor."
        )
    return contrast_suffixes(n_levels)


def _code_levels(column: Column, fitted: Column, out: Floats) -> None:
    recoded = column.with_levels(fitted.levels)
    if fitted.kind is Kind.ORDERED:
        contrasts = polynomial_contrasts(len(fitted.levels))
        with_zeros_last = np.vstack([contrasts, np.zeros(out.shape[1])])  # where the code -1 lands
        with_zeros_last.T.take(recoded.codes(), axis=1, out=out.T, mode="wrap")
    else:
        np.equal(recoded.values, np.arange(1.0, len(fitted.levels))[:, None], out=out.T)
    out[np.isnan(column.values)] = np.nan
