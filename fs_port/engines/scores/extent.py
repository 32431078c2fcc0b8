"""The least value, the greatest and the count of each column, in one pass."""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import kernel, lean_step, step
from .tiles import Numbers, strips, whole_rows

_MAGNITUDE_BITS = 2**63 - 1
_INFINITY_BITS = 0x7FF << 52  # Every bit of the exponent.
_ROWS_AT_ONCE = 8  # Spares seven in eight updates of the running values.


class Extents(NamedTuple):
    """Of the values that are not missing. With none, `least` is Inf and `greatest` -Inf."""

    least: Floats
    greatest: Floats
    present: Ints


def extents(matrix: Numbers) -> Extents:
    """Scan each column of `matrix` in the order in which it lies in memory."""
    n_columns = matrix.shape[1]
    found = Extents(
        np.full(n_columns, np.inf), np.full(n_columns, -np.inf), np.zeros(n_columns, np.int64)
    )
    if matrix.flags.c_contiguous and n_columns > 1:
        for rows in whole_rows(matrix):
            _widen_by_rows(rows, *found)
    else:
        for where, columns in strips(matrix):
            _widen_by_columns(
                columns, found.least[where], found.greatest[where], found.present[where]
            )
    return found


@lean_step
def extent(values: Floats) -> tuple[float, float, int]:
    """Compares integer keys, since the compiler will not vectorise a floating-point minimum."""
    top, bottom = _INFINITY_BITS, ~_INFINITY_BITS
    least, greatest, count = top, bottom, 0
    for i in range(len(values)):
        key = _flip_if_negative(int(np.float64(values[i]).view(np.int64)))
        present = values[i] == values[i]
        count += present
        least = min(least, key if present else top)
        greatest = max(greatest, key if present else bottom)
    return (
        np.int64(_flip_if_negative(least)).view(np.float64),
        np.int64(_flip_if_negative(greatest)).view(np.float64),
        count,
    )


@step
def leading_bit(value: float) -> float:
    """The greatest power of two that is not above the value's size."""
    return float(np.int64(np.float64(value).view(np.int64) & _INFINITY_BITS).view(np.float64))


@step
def _flip_if_negative(bits: int) -> int:
    """Turn a double's bits into an integer that sorts as the double does, or back."""
    return bits ^ (bits >> 63 & _MAGNITUDE_BITS)


@kernel
def _widen_by_columns(columns: Floats, least: Floats, greatest: Floats, count: Ints) -> None:
    for j in range(len(columns)):
        low, high, present = extent(columns[j])
        least[j], greatest[j] = min(least[j], low), max(greatest[j], high)
        count[j] += present


@kernel
def _widen_by_rows(rows: Floats, least: Floats, greatest: Floats, count: Ints) -> None:
    last = len(rows) - 1
    for top in range(0, len(rows), _ROWS_AT_ONCE):
        for j in range(len(count)):
            low, high, present = least[j], greatest[j], count[j]
            for k in range(_ROWS_AT_ONCE):
                value = rows[np.uint64(min(top + k, last)), j]
                low, high = min(low, value), max(high, value)
                present += (value == value) & (top + k <= last)
            least[j], greatest[j], count[j] = low, high, present
