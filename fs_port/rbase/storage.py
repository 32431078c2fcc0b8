"""Ways of storing a column that pandas and Arrow can hold, but cannot fully work with."""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd


def is_dictionary(dtype: Any) -> bool:
    """Whether a pandas dtype is an Arrow dictionary of single values."""
    arrow_type: Any = getattr(dtype, "pyarrow_dtype", None)
    return hasattr(arrow_type, "index_type") and arrow_type.value_type.num_fields == 0


def workable_dtype(dtype: Any) -> Any:
    """The dtype, unless it is a FITS file's big-endian one or the text views that Polars writes."""
    if isinstance(dtype, np.dtype):
        return dtype if dtype.isnative else dtype.newbyteorder("=")
    if isinstance(dtype, pd.ArrowDtype):
        return pd.ArrowDtype(_without_views(dtype.pyarrow_dtype))
    return dtype


def workable_series(series: pd.Series) -> pd.Series:
    """The same values in a workable dtype."""
    dtype = workable_dtype(series.dtype)
    if dtype == series.dtype:
        return series
    if isinstance(dtype, pd.ArrowDtype):
        cast = import_module("pyarrow").array(series).cast(dtype.pyarrow_dtype)
        return pd.Series(pd.arrays.ArrowExtensionArray(cast), series.index, name=series.name)
    return pd.Series(series.to_numpy().astype(dtype), series.index, name=series.name)


def workable_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame itself, or a shallow copy with workable dtypes."""
    dtypes = frame.dtypes.tolist()
    awkward = {dtype for dtype in set(dtypes) if workable_dtype(dtype) != dtype}
    if not awkward:
        return frame
    workable = frame.copy(deep=False)
    for position, dtype in enumerate(dtypes):
        if dtype in awkward:
            workable.isetitem(position, workable_series(frame.iloc[:, position]).array)
    return workable


def workable_arrow_table(table: Any) -> Any:
    """An Arrow table with plain text in place of views."""
    fields = [field.with_type(_without_views(field.type)) for field in table.schema]
    schema = import_module("pyarrow").schema(fields, table.schema.metadata)
    return table if schema == table.schema else table.cast(schema)


def _without_views(arrow_type: Any) -> Any:
    arrow = import_module("pyarrow")
    if arrow.types.is_dictionary(arrow_type):
        values = _without_views(arrow_type.value_type)
        return arrow.dictionary(arrow_type.index_type, values, arrow_type.ordered)
    return arrow.large_string() if str(arrow_type) == "string_view" else arrow_type
