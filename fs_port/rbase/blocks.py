"""A frame that must be all numbers, read many columns at a time and copied as little as can be."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from importlib import import_module
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints
from .conditions import listed, quoted
from .dtypes import kind_of_dtype
from .frames import PandasSource, Source, open_source
from .misreading import layout_hint, text_diagnosis
from .table import Kind, label_index

#: Columns that do not lie together are copied into blocks of this size, or taken one by one.
BLOCK_CELLS = 2**18
#: A lazy frame is loaded this much at a time, or one column if that is more.
LOADED_CELLS = 2**23
#: From this length, sharing each column with the caller's pandas frame beats copying them.
_SHARED_ROWS = 2_000
_NAMED_IN_ERRORS = 5


class Block(NamedTuple):
    """Some columns and where they stand. ``values`` has a real dtype; never write to it."""

    positions: Ints
    values: NDArray[Any]


class NumericFrame(ABC):
    """The caller's columns, known to hold numbers. They are addressed by position."""

    labels: list[Hashable]
    n_rows: int

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Every column once, in no fixed order."""

    @abstractmethod
    def frame(self, mask: Bools) -> Any:
        """These columns in the caller's own library. An edit to either never shows in the other."""

    def index(self) -> pd.Index:
        """The labels as the index of a result."""
        return label_index(self.labels)

    def matrix(self, mask: Bools) -> Floats:
        """These columns as a new array."""
        out = np.empty((self.n_rows, np.count_nonzero(mask)), order="F")
        places = np.cumsum(mask) - 1
        for positions, values in self.blocks():
            for part in _parts(np.flatnonzero(mask[positions]), self.n_rows, BLOCK_CELLS):
                out[:, places[positions[part]]] = values[:, part]
        return out


def open_numeric(data: Any) -> NumericFrame:
    """Wrap a frame, a matrix or a lazy frame, refusing columns that do not hold numbers."""
    library = type(data).__module__
    if library.startswith("dask") and type(data).__name__ == "DataFrame":
        return _DaskFrame(data)
    if library.startswith("polars.lazyframe.frame"):
        return _PolarsLazyFrame(data)
    source = open_source(data)
    if isinstance(data, np.ndarray):
        return _ArrayFrame(source)
    return _PandasFrame(source) if isinstance(source, PandasSource) else _NarwhalsFrame(source)


class _LoadedFrame(NumericFrame):
    """``others`` are the columns that their library cannot hand over as a matrix."""

    def __init__(self, source: Source, others: list[int]) -> None:
        self.source, self.others = source, np.array(others, np.int64)
        self.labels, self.n_rows = source.labels, len(source.row_labels)

    def converted(self, positions: Ints) -> Iterator[Block]:
        """These columns, converted one by one."""
        for part in _parts(positions, self.n_rows, BLOCK_CELLS):
            columns = [column.values[None] for column in self.source.columns(part.tolist())]
            yield Block(part, _joined(columns).T)


class _PandasFrame(_LoadedFrame):
    def __init__(self, source: Source) -> None:
        # No public call gives pandas' arrays without a copy, or a cost for every column.
        stored = source.frame._mgr.blocks
        dtypes = {block.dtype for block in stored}
        numeric = {dtype for dtype in dtypes if _is_numeric(dtype)}
        plain = {dtype for dtype in numeric if isinstance(dtype, np.dtype) and dtype.itemsize <= 8}
        self.arrays = [block for block in stored if block.dtype in plain]

        def outside(allowed: set[Any]) -> list[int]:
            return sorted(j for b in stored if b.dtype not in allowed for j in b.mgr_locs)

        _refuse_other_kinds(source, outside(numeric))
        super().__init__(source, outside(plain))

    def blocks(self) -> Iterator[Block]:
        waiting, cells = [], 0
        for block in self.arrays:
            if block.values.size >= BLOCK_CELLS // 8:
                yield _gathered([block])
                continue
            waiting.append(block)
            cells += block.values.size
            if cells >= BLOCK_CELLS:
                yield _gathered(waiting)
                waiting, cells = [], 0
        if waiting:
            yield _gathered(waiting)
        yield from self.converted(self.others)

    def index(self) -> pd.Index:
        columns = self.source.frame.columns
        return super().index() if columns.nlevels > 1 else columns.rename(None)

    def frame(self, mask: Bools) -> pd.DataFrame:
        frame = self.source.frame
        if not all(block.dtype.isnative for block in self.arrays):
            return self.source.take(None, np.flatnonzero(mask).tolist())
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
        if len(self.arrays) != 1 or self.others.size:
            return super().frame(mask).copy()
        whole = self.source.frame.to_numpy()
        values = whole.copy(order="K") if mask.all() else whole[:, mask]
        return pd.DataFrame(values, columns=self.source.frame.columns[mask], copy=False)


class _NarwhalsFrame(_LoadedFrame):
    def __init__(self, source: Source) -> None:
        self.by_dtype, others = _group_by_dtype(source.frame)
        _refuse_other_kinds(source, others)
        super().__init__(source, others)

    def blocks(self) -> Iterator[Block]:
        for positions in self.by_dtype:
            for part in _parts(positions, self.n_rows, BLOCK_CELLS):
                yield Block(part, self.source.frame[:, [self.labels[j] for j in part]].to_numpy())
        yield from self.converted(self.others)

    def frame(self, mask: Bools) -> Any:
        return self.source.take(None, np.flatnonzero(mask).tolist())


class _LazyFrame(NumericFrame):
    """``unsure`` are the columns whose dtype does not show that they hold numbers."""

    def __init__(self, lazy: Any, labels: list[Hashable], unsure: Iterable[int]) -> None:
        self.lazy, self.labels = lazy, labels
        for position in unsure:
            open_numeric(self.load([position]))

    @abstractmethod
    def load(self, positions: list[int]) -> Any:
        """These columns in memory."""

    def blocks(self) -> Iterator[Block]:
        for part in _parts(np.arange(len(self.labels)), self.n_rows, LOADED_CELLS):
            loaded = open_numeric(self.load(part.tolist())).blocks()
            yield from (Block(part[positions], values) for positions, values in loaded)


class _DaskFrame(_LazyFrame):
    def __init__(self, lazy: Any) -> None:
        if lazy.columns.has_duplicates:
            repeated = listed(lazy.columns[lazy.columns.duplicated()].unique())
            raise ValueError(
                f"Dask cannot tell apart the columns {repeated} of 'data'. Rename them."
            )
        unsure = (j for j, dtype in enumerate(lazy.dtypes) if not _is_numeric(dtype))
        super().__init__(lazy, lazy.columns.tolist(), unsure)
        self.n_rows = len(lazy)

    def load(self, positions: list[int]) -> Any:
        return self.lazy.iloc[:, positions].compute()

    def frame(self, mask: Bools) -> Any:
        return self.lazy.iloc[:, np.flatnonzero(mask).tolist()]


class _PolarsLazyFrame(_LazyFrame):
    def __init__(self, lazy: Any) -> None:
        self.polars, schema = import_module("polars"), lazy.collect_schema()
        unsure = (j for j, dtype in enumerate(schema.dtypes()) if not dtype.is_numeric())
        super().__init__(lazy, schema.names(), unsure)
        self.n_rows = lazy.select(self.polars.len()).collect().item()

    def load(self, positions: list[int]) -> Any:
        return self.lazy.select(self.polars.nth(positions)).collect()

    def frame(self, mask: Bools) -> Any:
        return self.lazy.select(map(self.polars.nth, np.flatnonzero(mask).tolist()))


def _parts(positions: Ints, n_rows: int, cells: int) -> Iterator[Ints]:
    width = max(1, cells // max(n_rows, 1))
    return (positions[left : left + width] for left in range(0, len(positions), width))


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _gathered(stored: list[Any]) -> Block:
    positions = _joined([block.mgr_locs.as_array for block in stored])
    return Block(positions, np.asarray(_joined([block.values for block in stored])).T)


def _is_numeric(dtype: Any) -> bool:
    kind = kind_of_dtype(dtype)
    return kind is not None and kind.is_numeric


def _group_by_dtype(frame: Any) -> tuple[list[Ints], list[int]]:
    """The positions of each dtype that NumPy has too, and those of all other columns."""
    # Polars' dtypes answer the same questions, and translating them is slow on a wide frame.
    is_polars = frame.implementation.is_polars()
    groups = defaultdict(list)
    for position, dtype in enumerate(
        frame.to_native().dtypes if is_polars else frame.collect_schema().dtypes()
    ):
        groups[type(dtype)].append(position)
    plain = [d for d in groups if (d.is_float() or d.is_integer()) and "128" not in d.__name__]
    by_dtype = [np.array(groups.pop(dtype)) for dtype in plain]
    return by_dtype, sorted(chain(*groups.values()))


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
