"""The one way in for the caller's data: pandas, NumPy, or any frame that narwhals wraps."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from .arguments import refuse_vast_range
from .arrays import Ints
from .conditions import quoted
from .dtypes import read_values, refuse_undecoded
from .misreading import holds_whole_lines
from .storage import workable_arrow_table, workable_dtype, workable_frame, workable_series
from .table import Column, Table, label_index


class Source(ABC):
    """The caller's frame, unconverted. Columns are addressed by position."""

    frame: Any
    labels: list[Hashable]
    row_labels: pd.Index

    @abstractmethod
    def values(self, position: int) -> Any:
        """One column as the NumPy or pandas array that pandas would hold. Never write to it."""

    @abstractmethod
    def take(self, rows: Ints | None, positions: Sequence[int]) -> Any:
        """Some rows (None for all) and columns as a new frame of the caller's own library."""

    def columns(self, positions: Iterable[int]) -> Iterator[Column]:
        """Convert these columns, one at a time."""
        return (read_values(self.labels[j], self.values(j)) for j in positions)

    def table(self) -> Table:
        """Convert every column."""
        return Table(tuple(self.columns(range(len(self.labels)))), self.row_labels)


class PandasSource(Source):
    """A pandas frame, or a NumPy array wrapped in one."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.labels, self.row_labels = frame, frame.columns.tolist(), frame.index

    def values(self, position: int) -> Any:
        # The public ways build a Series for each column, which costs more than a small fit.
        return self.frame._get_column_array(position)

    def take(self, rows: Ints | None, positions: Sequence[int]) -> pd.DataFrame:
        chosen = workable_frame(self.frame).take(positions, axis=1)
        return chosen if rows is None else chosen.take(rows)


class NarwhalsSource(Source):
    """A Polars frame, an Arrow table or the like, as a ``narwhals.DataFrame``."""

    def __init__(self, frame: Any) -> None:
        self.frame, self.labels, self.row_labels = frame, frame.columns, pd.RangeIndex(len(frame))

    def values(self, position: int) -> Any:
        return _from_narwhals(self.frame.get_column(self.labels[position]))

    def take(self, rows: Ints | None, positions: Sequence[int]) -> Any:
        # By label, which is unique here, and in Polars far faster than by position.
        chosen = self.frame[:, [self.labels[j] for j in positions]]
        if rows is None:
            return chosen.to_native()
        if chosen.implementation.is_pyarrow():
            return workable_arrow_table(chosen.to_native()).take(rows)
        return chosen[rows].to_native()


def open_source(data: Any, argument: str = "data", prefix: str = "V") -> Source:
    """Wrap a frame or a matrix. A matrix's columns are named ``prefix`` plus 1, 2, ..."""
    if isinstance(data, pd.DataFrame):
        _refuse_split_at_decimal_commas(data, argument)
        if data.columns.dtype == object:
            refuse_undecoded(map(str, data.columns.tolist()), f"A column label of '{argument}'")
        return PandasSource(data)
    if isinstance(data, np.ndarray):
        return PandasSource(_frame_of_array(data, argument, prefix))
    import narwhals as nw

    is_dask = type(data).__module__.startswith("dask")  # narwhals warns of it
    try:
        frame = data if is_dask else nw.from_native(data, pass_through=True)
    except nw.exceptions.DuplicateError:
        return PandasSource(data.to_pandas())
    if isinstance(frame, nw.DataFrame):
        return NarwhalsSource(frame)
    if is_dask or isinstance(frame, nw.LazyFrame):
        way_out = "Load this lazy frame first, with .collect() or .compute()."
    elif hasattr(data, "toarray"):
        way_out = "Make this sparse matrix dense with .toarray()."
    else:
        way_out = "pandas.DataFrame(...) or pandas.read_csv(...) makes one."
    raise TypeError(
        f"'{argument}' must be a data frame or a 2-D NumPy array, not {type(data).__name__}. "
        + way_out
    )


def read_table(data: Any, argument: str = "data", prefix: str = "V") -> Table:
    """Convert a frame or a matrix."""
    return open_source(data, argument, prefix).table()


def is_vector(x: Any) -> bool:
    """Whether ``x`` is one column on its own: a list, a 1-D array, or any library's series."""
    if isinstance(x, list | tuple | range):
        return not any(isinstance(value, list | tuple | np.ndarray) for value in x[:1])
    if hasattr(x, "shape"):
        return len(x.shape) == 1
    return type(x).__module__.startswith("pyarrow") and hasattr(x, "null_count")  # has no shape


def as_series(x: Any, argument: str) -> pd.Series:
    """One column on its own as a pandas series."""
    if not is_vector(x):
        raise TypeError(f"'{argument}' must be a list, a 1-D array or a series, not {quoted(x)}.")
    if isinstance(x, pd.Series):
        return workable_series(x)
    if isinstance(x, np.ndarray):
        return _frame_of_array(x.reshape(-1, 1), argument, "").iloc[:, 0].rename(None)
    if isinstance(x, list | tuple | range):
        refuse_vast_range(argument, x)
        return pd.Series(list(x), dtype=object)
    if isinstance(x, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(x)
    import narwhals as nw

    if type(x).__module__.startswith("pyarrow"):
        x = import_module("pyarrow").chunked_array(x)  # narwhals takes only the chunked kind
    wrapped = nw.from_native(x, series_only=True, pass_through=True)
    if not isinstance(wrapped, nw.Series):
        return as_series(np.asarray(x), argument)
    values = _from_narwhals(wrapped)
    dtype = object if values.dtype == object else None
    return pd.Series(values, dtype=dtype, name=wrapped.name or None, copy=False)


def read_vector(x: Any, argument: str) -> Column:
    """Convert one column on its own. Without a name of its own it is called ``argument``."""
    series = as_series(x, argument)
    return read_values(argument if series.name is None else series.name, series)


def _refuse_split_at_decimal_commas(frame: pd.DataFrame, argument: str) -> None:
    """pandas reads ``a;b`` over ``1,5;2,5`` as one column of 5s, with the rest in the index."""
    if len(frame.columns) != 1 or frame.empty:
        return
    label, row = frame.columns[0], frame.index[0]
    pieces = "".join(map(str, row if isinstance(row, tuple) else [row]))
    if holds_whole_lines(label, [pieces]):
        raise ValueError(
            f"'{argument}' has the one column {quoted(label)}, and pieces of its rows for row "
            "labels. Read the file again with the right sep= and decimal=."
        )


def _frame_of_array(array: Any, argument: str, prefix: str) -> pd.DataFrame:
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame(array)
    if array.ndim != 2 or array.dtype.kind == "V":
        raise ValueError(
            f"'{argument}' must be a plain array with rows and columns, but its shape is "
            f"{array.shape} and its dtype {array.dtype}. For one column, use .reshape(-1, 1)."
        )
    dtype = object if array.dtype.kind in "STU" else workable_dtype(array.dtype)
    array = array.astype(dtype, copy=False)
    labels = _numbered_labels(prefix, array.shape[1]).view()
    return pd.DataFrame(
        array, columns=labels, dtype=object if array.dtype == object else None, copy=False
    )


@lru_cache(maxsize=2)
def _numbered_labels(prefix: str, n: int) -> pd.Index:
    return label_index(f"{prefix}{j + 1}" for j in range(n))


def _from_narwhals(series: Any) -> Any:
    import narwhals as nw

    dtype = series.dtype
    if dtype == nw.Enum:
        return pd.Categorical(series.cast(nw.String).to_numpy(), dtype.categories)
    if dtype == nw.Categorical:
        try:
            series = series.cast(nw.String)
        except NotImplementedError:  # Arrow can code records too; they are refused when read
            return np.fromiter(series.to_list(), object)
    elif dtype == nw.Datetime and dtype.time_zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    elif dtype in (nw.Int128, nw.UInt128):
        series = series.cast(nw.Float64)
    elif dtype.is_integer() and series.null_count():
        gaps = series.is_null().to_numpy()
        return pd.arrays.IntegerArray(series.fill_null(0).to_numpy(), gaps)
    elif dtype.is_nested() or dtype == nw.Unknown:
        return np.fromiter(series.to_list(), object)
    return series.to_numpy()
