"""Checks of the lasso's arguments and data."""

from typing import Any

import numpy as np

from ..engines.lasso.validation import MIN_COLUMNS, MIN_FOLDS
from ..engines.lasso.workspace import Settings
from ..rbase.arguments import count, number, within_limit
from ..rbase.arrays import Bools, Floats, Ints
from ..rbase.conditions import listed, quoted
from ..rbase.factors import as_factor
from ..rbase.frames import read_vector
from ..rbase.screening import (
    refuse_empty,
    refuse_infinite,
    refuse_missing,
    screen_misreading,
)
from ..rbase.table import Column, Kind, Table

MAX_CELLS = 100_000_000
MAX_COEFFICIENTS = 30_000_000
MAX_FOLDS = 10_000
MAX_LAMBDAS = 1_000
_MIN_LAMBDAS = 3
_EXTREME_RANGE = 1e140  # sums of squares of more would overflow, and of its inverse underflow


def check_family(family: object) -> None:
    if not isinstance(family, str) or family != "binomial":
        raise ValueError(
            f"'family' is {quoted(family)}, but only the two-class lasso is ported: pass "
            "family='binomial'. For other responses, see scikit-learn's LassoCV."
        )


def fold_count(nfolds: object) -> int:
    return count("nfolds", nfolds, MIN_FOLDS, MAX_FOLDS)


def lasso_settings(
    thresh: object, maxit: object, nlambda: object = 100, lambda_min_ratio: object = None
) -> Settings:
    settings = Settings(
        number("thresh", thresh, 0, exclusive=True),
        count("maxit", maxit),
        count("nlambda", nlambda, _MIN_LAMBDAS, MAX_LAMBDAS),
    )
    if lambda_min_ratio is None:
        return settings
    ratio = number("lambda_min_ratio", lambda_min_ratio, 0, 1, exclusive=True)
    return settings._replace(tall_ratio=ratio, wide_ratio=ratio)


def predictor_matrix(table: Table, settings: Settings) -> Floats:
    """The table as a matrix, if the lasso can use it."""
    refuse_empty(table, "x")
    n_columns = len(table.columns)
    within_limit("cells in 'x'", table.n_rows * n_columns, MAX_CELLS, "Use a sample of the rows.")
    within_limit(
        "coefficients (columns times 'nlambda')",
        n_columns * settings.n_lambdas,
        MAX_COEFFICIENTS,
        "Lower 'nlambda' or filter the columns.",
    )
    screen_misreading(table)
    others = [c.label for c in table.columns if not (c.kind.is_numeric or c.kind is Kind.LOGICAL)]
    if others:
        raise TypeError(
            f"'x' must hold numbers or booleans, unlike {listed(others)}. Convert those columns, "
            "or encode categories with pandas.get_dummies."
        )
    if n_columns < MIN_COLUMNS:
        raise ValueError(f"'x' has one column, and the lasso needs {MIN_COLUMNS}. Add another.")
    matrix = as_matrix(table)
    if not np.isfinite(matrix).all():
        refuse_missing(table)
        refuse_infinite(table)
    _refuse_extreme_ranges(table, matrix)
    return matrix


def as_matrix(table: Table) -> Floats:
    matrix = np.empty((table.n_rows, len(table.columns)))
    for position, column in enumerate(table.columns):
        matrix[:, position] = column.values
    return matrix


def _refuse_extreme_ranges(table: Table, matrix: Floats) -> None:
    with np.errstate(over="ignore"):
        ranges = np.ptp(matrix, axis=0)
    extreme = (ranges > _EXTREME_RANGE) | ((ranges > 0) & (ranges < 1 / _EXTREME_RANGE))
    if extreme.any():
        labels = [table.columns[position].label for position in np.flatnonzero(extreme)]
        raise ValueError(
            f"The values of {listed(labels)} are too large or too small to be squared. "
            "Rescale those columns."
        )


def _read_labels(values: Any, argument: str, n_rows: int) -> Column:
    column = read_vector(values, argument)
    if len(column.values) != n_rows:
        raise ValueError(
            f"'{argument}' has {len(column.values):,} values but 'x' has {n_rows:,} rows. "
            "Give one for each row."
        )
    if not np.isfinite(column.values).all():
        raise ValueError(f"'{argument}' has missing or infinite values. Drop those rows.")
    return as_factor(column).without_unused_levels()


def read_classes(y: Any, n_rows: int) -> tuple[list[str], Bools]:
    """The names of the two classes, and which rows are of the second."""
    column = _read_labels(y, "y", n_rows)
    if len(column.levels) != 2:
        raise ValueError(
            f"'y' must have two classes, but has {len(column.levels):,}: {listed(column.levels)}. "
            "Recode it, for example as y == value."
        )
    return list(column.levels), column.values == 1


def read_folds(foldid: Any, n_rows: int) -> Ints:
    column = _read_labels(foldid, "foldid", n_rows)
    within_limit("folds in 'foldid'", len(column.levels), MAX_FOLDS, "Merge some of them.")
    if len(column.levels) < MIN_FOLDS:
        raise ValueError(
            f"'foldid' has only {listed(column.levels)}. Use {MIN_FOLDS} folds or more."
        )
    return column.codes()
