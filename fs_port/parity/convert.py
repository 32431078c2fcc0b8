"""Explicit conversion between Python values and R's, inside the process that embeds R.

rpy2's automatic converters turn an integer NA into a number and drop names.
"""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..rbase.frames import read_table, read_vector
from ..rbase.table import Column, Kind, Table

# embedded.py has imported it. Importing it here would load R into any tool that reads this module.
ri: Any = sys.modules.get("rpy2.rinterface")

_ATTRIBUTES = {
    Kind.FACTOR: {"class": ["factor"]},
    Kind.ORDERED: {"class": ["ordered", "factor"]},
    Kind.DATE: {"class": ["Date"]},
    Kind.DATETIME: {"class": ["POSIXct", "POSIXt"], "tzone": ["UTC"]},
    Kind.DURATION: {"class": ["difftime"], "units": ["secs"]},
}
_INTEGER_NA = -(2**31)
_DOUBLE_NA = np.array(0x7FF00000000007A2, dtype=np.uint64).view(np.float64)


def to_r(value: Any) -> Any:
    """Build the R value: a vector, factor, matrix, data frame, list or NULL."""
    if value is None:
        return ri.NULL
    if isinstance(value, pd.DataFrame | Table):
        return _data_frame(value if isinstance(value, Table) else read_table(value))
    if isinstance(value, Mapping):
        return _with(_list(value.values()), names=_strings(value))
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return _with(to_r(value.ravel(order="F")), dim=to_r(value.shape))
    if isinstance(value, list | tuple) and any(map(pd.api.types.is_list_like, value)):
        return _list(value)
    return _vector(read_vector(value if pd.api.types.is_list_like(value) else [value], "value"))


def from_r(value: Any) -> Any:
    """Build the Python value. A vector stays an array or list even if it has one element."""
    if value is ri.NULL:
        return None
    attributes = {name: value.do_slot(name) for name in value.list_attrs()}
    names = _text(attributes["names"]) if "names" in attributes else None
    if value.typeof == ri.RTYPES.VECSXP:
        items = [from_r(item) for item in value]
        if "data.frame" in value.rclass:
            frame = pd.DataFrame(dict(enumerate(items)), index=_row_names(value))
            return frame.set_axis(names, axis=1)
        return items if names is None else dict(zip(names, items, strict=True))
    cells = _cells(value)
    if "factor" in value.rclass:
        codes = np.nan_to_num(cells).astype(int) - 1
        levels = _text(attributes["levels"])
        return pd.Categorical.from_codes(codes, levels, ordered="ordered" in value.rclass)
    if "dim" in attributes:
        return _array(cells, tuple(attributes["dim"]), attributes.get("dimnames"))
    return cells if names is None else pd.Series(cells, index=names)


def _with(vector: Any, **attributes: Any) -> Any:
    for name, attribute in attributes.items():
        vector = ri.baseenv["attr<-"](vector, name, attribute)
    return vector


def _list(items: Iterable[Any]) -> Any:
    return ri.ListSexpVector([to_r(item) for item in items])


def _data_frame(table: Table) -> Any:
    named_rows = table.row_labels.inferred_type == "string" and table.row_labels.is_unique
    numbers = _integers(np.arange(1, table.n_rows + 1), ri.IntSexpVector)
    return _with(
        ri.ListSexpVector([_vector(column) for column in table.columns]),
        names=_strings(table.labels),
        **{
            "class": "data.frame",
            "row.names": _strings(table.row_labels) if named_rows else numbers,
        },
    )


def _vector(column: Column) -> Any:
    values, missing = column.values, np.isnan(column.values)
    if column.kind is Kind.TEXT:
        return _strings(np.array([*column.levels, None], dtype=object)[column.codes()])
    if column.kind.has_levels:
        codes = _integers(np.where(missing, _INTEGER_NA, values + 1), ri.IntSexpVector)
        vector = _with(codes, levels=_strings(column.levels))
    elif column.kind is Kind.LOGICAL:
        vector = _integers(np.where(missing, _INTEGER_NA, values), ri.BoolSexpVector)
    elif column.kind is Kind.INTEGER and not (np.abs(values) >= -_INTEGER_NA).any():
        vector = _integers(np.where(missing, _INTEGER_NA, values), ri.IntSexpVector)
    else:
        vector = ri.FloatSexpVector.from_memoryview(np.where(missing, _DOUBLE_NA, values).data)
    attributes = _ATTRIBUTES.get(column.kind, {})
    return _with(vector, **{name: _strings(text) for name, text in attributes.items()})


def _integers(values: Any, vector_type: Any) -> Any:
    return vector_type.from_memoryview(values.astype(np.int32).data)


def _strings(values: Iterable[Any]) -> Any:
    texts = [None if value is None else str(value) for value in values]
    if any("\0" in text for text in texts if text):
        raise ValueError("R's text cannot hold a NUL character; remove it from names and values.")
    return ri.StrSexpVector([ri.NA_Character if text is None else text for text in texts])


def _text(vector: Any) -> list[str | None]:
    return [None if item is ri.NA_Character else item for item in vector]


def _cells(vector: Any) -> Any:
    if vector.typeof == ri.RTYPES.STRSXP:
        return _text(vector)
    if vector.typeof == ri.RTYPES.REALSXP:
        return np.array(ri.baseenv["as.double"](vector).memoryview())
    if vector.typeof not in (ri.RTYPES.INTSXP, ri.RTYPES.LGLSXP):
        raise TypeError(f"An R {vector.rclass[0]} has no Python value; return vectors and lists.")
    cells = np.array(ri.baseenv["as.integer"](vector).memoryview())
    if (cells == _INTEGER_NA).any():
        return np.where(cells == _INTEGER_NA, np.nan, cells)
    return cells.astype(bool if vector.typeof == ri.RTYPES.LGLSXP else np.int64)


def _row_names(frame: Any) -> Any:
    names = ri.baseenv["attr"](frame, _strings(["row.names"]))
    return _text(names) if names.typeof == ri.RTYPES.STRSXP else pd.RangeIndex(len(names))


def _array(cells: Any, shape: tuple[int, ...], dimnames: Any) -> Any:
    array = np.reshape(cells, shape, order="F")
    labels = [None] if dimnames is None else [from_r(names) for names in dimnames]
    if labels[-1] is None or array.ndim > 2:
        return array
    return pd.Series(array, *labels) if array.ndim == 1 else pd.DataFrame(array, *labels)
