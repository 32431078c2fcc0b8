"""From the caller's ``x`` and ``y`` to the matrices that earth fits."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..rbase.arguments import within_limit
from ..rbase.arrays import Floats
from ..rbase.conditions import listed, quoted
from ..rbase.design import Design
from ..rbase.frames import as_series, is_vector, read_table, read_vector
from ..rbase.names import make_unique
from ..rbase.newdata import align, refuse_unseen_levels
from ..rbase.screening import refuse_empty, refuse_infinite, refuse_missing, screen_misreading
from ..rbase.table import Column, Kind, Table, label_index

MAX_ENCODED_COLUMNS = 20_000
MAX_CELLS = 100_000_000
MAX_NEW_CELLS = 500_000_000
MAX_RESPONSES = 200
MAX_CELLS_TIMES_RESPONSES = 500_000_000
MAX_ROWS_TIMES_TERMS = 250_000_000

# Powers of ten. The search squares the product of a term and a response, which must stay in range.
_WIDEST_TERM, _WIDEST_RESPONSE = 90, 50
_TOO_LARGE = "are so large that the fit would overflow. Divide them"
_TOO_SMALL = "differ so little that the fit would underflow. Multiply them"


class Encoder(NamedTuple):
    """Reads raw rows for a design. ``layouts`` name the columns of a plain array."""

    design: Design
    layouts: Sequence[Sequence[Hashable]] = ()

    def read(self, newdata: Any) -> Table:
        """The predictors in ``newdata``. A fit on one predictor also takes a vector."""
        schema = self.design.schema
        if len(schema) == 1 and is_vector(newdata):
            newdata = as_series(newdata, "newdata").to_frame()
            newdata.columns = label_index([schema[0].label])
        table = align(newdata, schema, self.layouts)
        cells = table.n_rows * len(self.design.names)
        within_limit("encoded cells", cells, MAX_NEW_CELLS, "Predict a part of the rows at a time.")
        refuse_unseen_levels(table, schema)
        refuse_infinite(table)
        return table


class Responses(NamedTuple):
    """The coded ``y``, a row per response, and its classes if it has any."""

    values: Floats
    names: list[Hashable]
    levels: list[Any] | None


def read_complete(data: Any, argument: str) -> Table:
    """A frame, matrix or vector without gaps, infinities or misread text."""
    if is_vector(data):
        column = read_vector(data, argument)
        index = data.index if isinstance(data, pd.Series) else pd.RangeIndex(len(column.values))
        table = Table((column,), index)
    else:
        table = read_table(data, argument, prefix=argument)
    refuse_empty(table, argument)
    screen_misreading(table)
    refuse_missing(table)
    refuse_infinite(table)
    return table


def count_responses(y: Table) -> int:
    """How many responses `code_responses` will give."""
    return sum(len(column.levels) if len(column.levels) > 2 else 1 for column in y.columns)


def code_responses(y: Table) -> Responses:
    """Two classes give one 0/1 response, for the second; more give one each."""
    rows: list[Floats] = []
    names: list[Hashable] = []
    for column in y.columns:
        if not column.kind.has_levels:
            rows.append(column.values)
            names.append(column.label)
            continue
        prefix = f"{column.label}" if len(y.columns) > 1 else ""
        for code in range(1 if len(column.levels) == 2 else 0, len(column.levels)):
            rows.append((column.values == code).astype(float))
            names.append(prefix + column.levels[code])
    levels = _classes(y.columns[0]) if len(y.columns) == 1 else None
    return Responses(np.array(rows), make_unique(names), levels)


def _classes(y: Column) -> list[Any] | None:
    if y.kind.has_levels:
        return list(y.levels)
    if y.kind is Kind.LOGICAL:
        return [False, True]
    return [0, 1] if ((y.values == 0) | (y.values == 1)).all() else None


def refuse_unfit_shapes(n_rows: int, n_response_rows: int) -> None:
    """Refuse ``x`` and ``y`` of different lengths, or of one row."""
    if n_rows != n_response_rows:
        raise ValueError(
            f"'x' has {n_rows:,} rows but 'y' has {n_response_rows:,}. Give one response per row."
        )
    if n_rows < 2:
        raise ValueError("'x' has only one row. A fit needs at least two.")


def refuse_oversized(n_rows: int, n_columns: int, n_responses: int, nk: int) -> None:
    """Refuse a fit past the documented limits."""
    fewer = "Use fewer rows or columns, or merge rare levels."
    within_limit("encoded columns", n_columns, MAX_ENCODED_COLUMNS, fewer)
    within_limit("responses or classes", n_responses, MAX_RESPONSES, "Merge rare classes.")
    cells = n_rows * n_columns
    within_limit("encoded cells", cells, MAX_CELLS, fewer)
    within_limit("cells times responses", cells * n_responses, MAX_CELLS_TIMES_RESPONSES, fewer)
    within_limit("rows times 'nk'", n_rows * nk, MAX_ROWS_TIMES_TERMS, "Lower 'nk'.")


def refuse_extreme_scales(
    columns: Floats, names: Sequence[Hashable], degree: int, responses: Responses
) -> None:
    """Refuse values whose sums of squares would overflow, or underflow to 0."""
    for rows, labels, n_factors, limit in (
        (columns, names, min(degree, len(columns)), _WIDEST_TERM),
        (responses.values, responses.names, 1, _WIDEST_RESPONSE),
    ):
        low, high = (ends.clip(-1e300, 1e300) for ends in (rows.min(axis=1), rows.max(axis=1)))
        size = np.log10(np.maximum(np.maximum(high, -low), 1.0))
        spread = np.log10(np.where(low < high, np.minimum(high - low, 1.0), 1.0))
        for powers, fault in (size, _TOO_LARGE), (-spread, _TOO_SMALL):
            if np.sort(powers)[-n_factors:].sum() > limit:
                culprits = (labels[j] for j in np.flatnonzero(powers * n_factors > limit).tolist())
                raise ValueError(f"The values of {listed(culprits)} {fault} by a power of ten.")


def refuse_non_binary(responses: Responses) -> None:
    """Refuse what a logistic fit cannot take."""
    for name, values in zip(responses.names, responses.values, strict=True):
        if ((values != 0) & (values != 1)).any():
            raise ValueError(
                f"'glm' needs classes, booleans or 0 and 1, but response {quoted(name)} has other "
                "numbers. Make it a factor with fs.factor(), or leave 'glm' out."
            )
    if len(responses.values) == 2 and (responses.values.sum(axis=0) > 1).any():
        raise ValueError(
            "With 'glm', R reads these two columns of 'y' as counts of successes and failures, "
            "which is not ported. Fit each column on its own."
        )
