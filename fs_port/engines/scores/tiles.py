"""Any numeric matrix in the one layout that the kernels take, a small piece at a time."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats

Numbers: TypeAlias = NDArray[Any]  # Rows by columns, of any real dtype and layout.

CACHED_CELLS = 2**15  # A copy of this size is still in the processor's cache when it is read.
CALL_CELLS = 2**22  # Few enough for one kernel call, during which Ctrl-C waits.
STRIP_ROWS = 2**11  # Columns are cut at multiples of this, so the layout never changes a sum.


def strips(matrix: Numbers) -> Iterator[tuple[slice, Floats]]:
    """Yield column positions and some of their rows, transposed; rows come in order."""
    if matrix.dtype == np.float64 and matrix.flags.f_contiguous:
        return _tiles(matrix, CALL_CELLS, CALL_CELLS)
    by_column = abs(matrix.strides[0]) <= abs(matrix.strides[1])
    return _tiles(matrix, CACHED_CELLS if by_column else STRIP_ROWS, CACHED_CELLS)


def whole_columns(matrix: Numbers) -> Iterator[tuple[slice, Floats]]:
    """Yield column positions and all of their rows, transposed."""
    return _tiles(matrix, len(matrix), CACHED_CELLS)


def whole_rows(matrix: Numbers) -> Iterator[Floats]:
    """Yield a row-major matrix as it lies, some rows at a time."""
    cells = CALL_CELLS if matrix.dtype == np.float64 else CACHED_CELLS
    return (rows for _, rows in _tiles(matrix.T, matrix.shape[1], cells))


def kernel_input(values: Numbers) -> Floats:
    """Contiguous doubles, marked read-only so that every source compiles to one signature."""
    view: Floats = np.require(values, np.float64, ["C", "A"]).view()
    view.flags.writeable = False
    return view


def _tiles(matrix: Numbers, most_rows: int, cells: int) -> Iterator[tuple[slice, Floats]]:
    n_rows, n_columns = matrix.shape
    height = min(n_rows, most_rows)
    width = max(1, cells // height)
    for top in range(0, n_rows, height):
        for left in range(0, n_columns, width):
            where = slice(left, left + width)
            yield where, kernel_input(matrix[top : top + height, where].T)
