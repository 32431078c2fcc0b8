"""A frame that must be all numbers, read many columns at a time and copied as little as can be."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .arrays import Bools, Floats
from .conditions import listed, quoted
from .dtypes import kind_of_dtype
from .frames import PandasSource, Source, open_source
from .screening import layout_hint, text_diagnosis
from .table import Kind, label_index

#: Columns that do not lie together are copied into blocks of this size, or taken one by one.
BLOCK_CELLS = 2**18
#: A lazy frame is loaded this much at a time, or one column if that is more.
LOADED_CELLS = 2**23
#: From this length, sharing each column with the caller's pandas frame beats copying them.
_SHARED_ROWS = 2_000
_NAMED_IN_ERRORS = 5

Block = NDArray[Any]


class NumericFrame(ABC):
    """The caller's columns, known to hold numbers. They are addressed by position."""

    labels: list[Hashable]
    n_rows: int

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Every column in order, as matrices of a real dtype that must not be written to."""

    @abstractmethod
    def frame(self, mask: Bools) -> Any:
        """These columns in the caller's own library. An edit to either never shows in the other."""

    def index(self) -> pd.Index:
        """The labels as the index of a result."""
        return label_index(self.labels)

    def matrix(self, mask: Bools) -> Floats:
        """These columns as a new array."""
        out = np.empty((self.n_rows, np.count_nonzero(mask)), order="F")
        read = filled = 0
        for block in self.blocks():
            for part in _column_ranges(*block.shape, BLOCK_CELLS):
                chosen = block[:, part][:, mask[read:][part]]
                out[:, filled : filled + chosen.shape[1]] = chosen
                filled += chosen.shape[1]
            read += block.shape[1]
        return out


def open_numeric(data: Any) -> NumericFrame:
    """Wrap a frame, a matrix or a lazy frame, refusing columns that do not hold numbers."""
    if not isinstance(data, pd.DataFrame | np.ndarray):
        import narwhals as nw

        if hasattr(data, "collect") or hasattr(data, "compute"):
            lazy = nw.from_native(data, pass_through=True)
            if isinstance(lazy, nw.LazyFrame):
                return _LazyFrame(lazy)
    source = open_source(data)
    if isinstance(data, np.ndarray):
        return _ArrayFrame(source)
    return _PandasFrame(source) if isinstance(source, PandasSource) else _NarwhalsFrame(source)


class _LoadedFrame(NumericFrame):
    """``plain`` marks the columns that their library can turn into a matrix all at once."""

    def __init__(self, source: Source, plain: Bools, unsure: Iterable[int]) -> None:
        self.source, self.plain = source, plain
        self.labels, self.n_rows = source.labels, len(source.row_labels)
        _refuse_other_kinds(source, unsure)

    @abstractmethod
    def plain_block(self, part: slice) -> Block:
        """Some neighbouring plain columns."""

    def blocks(self) -> Iterator[Block]:
        for part in _column_ranges(self.n_rows, len(self.labels), BLOCK_CELLS):
            yield self.plain_block(part) if self.plain[part].all() else self.converted_block(part)

    def converted_block(self, part: slice) -> Block:
        """Some neighbouring columns, converted one by one."""
        columns = [column.values for column in self.source.columns(range(part.start, part.stop))]
        return columns[0][:, None] if len(columns) == 1 else np.array(columns).T


class _PandasFrame(_LoadedFrame):
    def __init__(self, source: Source) -> None:
        self.whole = _as_one_array(source.frame)
        dtypes = source.frame.dtypes.tolist() if self.whole is None else []
        numeric = {dtype for dtype in set(dtypes) if _is_numeric(dtype)}
        plain = np.array([dtype in numeric and isinstance(dtype, np.dtype) for dtype in dtypes])
        super().__init__(source, plain, (j for j, d in enumerate(dtypes) if d not in numeric))

    def blocks(self) -> Iterator[Block]:
        return super().blocks() if self.whole is None else iter([self.whole])

    def plain_block(self, part: slice) -> Block:
        return np.asarray(self.source.frame.iloc[:, part].to_numpy())

    def index(self) -> pd.Index:
        columns = self.source.frame.columns
        return super().index() if columns.nlevels > 1 else columns.rename(None)

    def frame(self, mask: Bools) -> pd.DataFrame:
        frame = self.source.frame
        if self.n_rows < _SHARED_ROWS or mask.all():
            return frame.take(np.flatnonzero(mask), axis=1)
        # Unlike take, drop shares the memory where pandas copies on write, and copies elsewhere.
        numbered = frame.copy(deep=False)
        numbered.columns = range(len(mask))
        kept = numbered.drop(columns=np.flatnonzero(~mask))
        kept.columns = frame.columns[mask]
        return kept


class _ArrayFrame(_PandasFrame):
    def frame(self, mask: Bools) -> pd.DataFrame:
        """Always a copy, since nothing would tell pandas of a later edit to the array."""
        if self.whole is None:
            return super().frame(mask).copy()
        values = self.whole.copy(order="K") if mask.all() else self.whole[:, mask]
        return pd.DataFrame(values, columns=self.source.frame.columns[mask], copy=False)


class _NarwhalsFrame(_LoadedFrame):
    def __init__(self, source: Source) -> None:
        plain = _plain_in_narwhals(source.frame)
        super().__init__(source, plain, np.flatnonzero(~plain).tolist())

    def plain_block(self, part: slice) -> Block:
        import narwhals as nw

        if part.stop - part.start == 1:
            return self.converted_block(part)
        return np.asarray(self.source.frame[:, part].select(nw.all().cast(nw.Float64)).to_numpy())

    def frame(self, mask: Bools) -> Any:
        return self.source.take(None, np.flatnonzero(mask).tolist())


class _LazyFrame(NumericFrame):
    """A Polars ``LazyFrame``, a Dask frame or the like, as a ``narwhals.LazyFrame``."""

    def __init__(self, lazy: Any) -> None:
        import narwhals as nw

        self.lazy, self.labels = lazy, lazy.collect_schema().names()
        for position in np.flatnonzero(~_plain_in_narwhals(lazy)).tolist():
            self._load([position])
        self.n_rows = int(lazy.select(nw.len()).collect().item()) if self.labels else 0

    def blocks(self) -> Iterator[Block]:
        for part in _column_ranges(self.n_rows, len(self.labels), LOADED_CELLS):
            yield from self._load(range(part.start, part.stop)).blocks()

    def frame(self, mask: Bools) -> Any:
        return self._select(np.flatnonzero(mask).tolist()).to_native()

    def _select(self, positions: Iterable[int]) -> Any:
        import narwhals as nw

        return self.lazy.select(*map(nw.nth, positions))

    def _load(self, positions: Iterable[int]) -> NumericFrame:
        return open_numeric(self._select(positions).collect().to_native())


def _column_ranges(n_rows: int, n_columns: int, cells: int) -> Iterator[slice]:
    width = max(1, cells // max(n_rows, 1))
    return (slice(left, min(left + width, n_columns)) for left in range(0, n_columns, width))


def _as_one_array(frame: pd.DataFrame) -> Block | None:
    """The array behind a frame, if it has just one: only then is a row the same memory twice."""
    first_row = frame.iloc[:1]
    values = first_row.to_numpy()
    shared = _is_numeric(values.dtype) and np.may_share_memory(values, first_row.to_numpy())
    return frame.to_numpy() if shared and isinstance(frame.dtypes.iloc[0], np.dtype) else None


def _is_numeric(dtype: Any) -> bool:
    kind = kind_of_dtype(dtype)
    return kind is not None and kind.is_numeric


def _plain_in_narwhals(frame: Any) -> Bools:
    dtypes = frame.collect_schema().dtypes()
    return np.array([dtype.is_float() or dtype.is_integer() for dtype in dtypes], bool)


def _refuse_other_kinds(source: Source, unsure: Iterable[int]) -> None:
    others = (column for column in source.columns(unsure) if not column.kind.is_numeric)
    first = next(others, None)
    if first is None:
        return
    more = [column.label for column in islice(others, _NAMED_IN_ERRORS)]
    advice = text_diagnosis(first) if first.kind is Kind.TEXT else ""
    raise TypeError(
        f"All columns of 'data' must be numeric, but {quoted(first.label)} holds {first.kind.value}"
        + (f", and the other kinds include {listed(more)}. " if more else ". ")
        + (advice or "Convert such columns to numbers, or leave them out.")
        + layout_hint(source.labels)
    )
