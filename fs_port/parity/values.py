"""The values of a case, read from the JSON that record.R writes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..rbase.arrays import Floats
from ..rbase.conditions import quoted
from ..rbase.table import SECONDS_PER_DAY

_NOT_FINITE = {"NA": np.nan, "NaN": np.nan, "Inf": np.inf, "-Inf": -np.inf}


@dataclass(frozen=True)
class Refusal:
    """An error in place of a value. Two refusals agree, whatever their wording."""

    message: str


def entry(holder: Any, key: str, *types: type) -> Any:
    """``holder[key]``, checked to be of one of these types. ``NoneType`` makes it optional."""
    if not isinstance(holder, dict):
        raise ValueError(f"{quoted(holder)} stands where an object with '{key}' should")
    value = holder.get(key)
    if type(value) not in types:
        raise ValueError(f"'{key}' is " + (quoted(value) if key in holder else "missing"))
    return value


def read_value(value: Any) -> Any:
    """One field of a result: an array, series, frame, list of text or of row sets, or None."""
    if value is None:
        return None
    kind = entry(value, "type", str)
    if kind == "refusal":
        return Refusal(entry(value, "message", str))
    cells = entry(value, "values", list)
    if kind == "text":
        return _texts(cells)
    if kind == "sets":
        return [_numbers(rows) for rows in cells]
    if kind == "numbers":
        return _vector(_numbers(cells), labels(value, "names"))
    if kind == "table":
        return _table(cells, labels(value, "index"), labels(value, "columns"))
    raise ValueError(f"{quoted(kind)} is not a type of value")


def read_frame(data: Any) -> pd.DataFrame:
    """A data frame, with the pandas dtypes that stand for R's column types."""
    n_rows, columns = entry(data, "n_rows", int), entry(data, "columns", list)
    names = [entry(column, "name", str) for column in columns]
    for name, column in zip(names, columns, strict=True):
        if len(entry(column, "values", list)) != n_rows:
            raise ValueError(f"column {quoted(name)} does not have {n_rows} values")
    frame = pd.DataFrame(dict(enumerate(map(_column, columns))), index=pd.RangeIndex(n_rows))
    return frame.set_axis(names, axis=1).set_axis(labels(data, "row_names") or frame.index)


def labels(holder: Any, key: str) -> list[str] | None:
    """An optional list of names."""
    found: list[str] | None = entry(holder, key, list, type(None))
    if found is not None and None in _texts(found):
        raise ValueError(f"'{key}' has a missing name")
    return found


def _texts(cells: list[Any]) -> list[Any]:
    for cell in cells:
        if not isinstance(cell, str | None):
            raise ValueError(f"{quoted(cell)} stands where text should")
    return cells


def _numbers(cells: Any) -> Floats:
    if not isinstance(cells, list):
        raise ValueError(f"{quoted(cells)} stands where a list of numbers should")
    if not set(map(type, cells)) <= {int, float}:
        cells = [_number(cell) for cell in cells]
    return np.array(cells, dtype=float)


def _number(cell: Any) -> float:
    if type(cell) in (int, float):
        return float(cell)
    if isinstance(cell, str) and cell in _NOT_FINITE:
        return _NOT_FINITE[cell]
    raise ValueError(f"{quoted(cell)} stands where a number should")


def _vector(numbers: Floats, names: Any) -> Any:
    if names is not None and len(names) != len(numbers):
        raise ValueError(f"there are {len(names)} names for {len(numbers)} values")
    return numbers if names is None else pd.Series(numbers, names)


def _table(rows: list[Any], index: Any, columns: Any) -> Any:
    numbers = [_numbers(row) for row in rows]
    if len({len(row) for row in numbers}) > 1:
        raise ValueError("a table has rows of unequal length")
    cells = np.array(numbers) if rows else np.empty((0, len(columns or ())))
    return cells if columns is None else pd.DataFrame(cells, index, columns)


def _column(column: dict[str, Any]) -> Any:
    kind = entry(column, "type", str)
    if kind == "character":
        return pd.Series(_texts(column["values"]), dtype=object)
    numbers = pd.Series(_numbers(column["values"]))
    if kind == "double":
        return numbers
    if kind in ("date", "datetime"):
        return pd.to_datetime(numbers * (SECONDS_PER_DAY if kind == "date" else 1), unit="s")
    if (numbers.dropna() % 1 != 0).any():
        raise ValueError(f"column {quoted(column['name'])} should hold whole numbers")
    if kind == "integer":
        return numbers.astype("Int64" if numbers.hasnans else np.int64)
    if kind == "logical":
        _check_codes(column["name"], numbers, 0, 1)
        return numbers.astype("boolean").astype("boolean" if numbers.hasnans else bool)
    if kind in ("factor", "ordered"):
        levels = _texts(entry(column, "levels", list))
        _check_codes(column["name"], numbers, 1, len(levels))
        codes = numbers.fillna(0).astype(np.int64) - 1
        return pd.Series(pd.Categorical.from_codes(codes, levels, ordered=kind == "ordered"))
    raise ValueError(f"{quoted(kind)} is not a type of column")


def _check_codes(name: str, codes: pd.Series, lowest: int, highest: int) -> None:
    if not codes.dropna().between(lowest, highest).all():
        raise ValueError(f"column {quoted(name)} has a code outside {lowest} to {highest}")
