"""The least value, the greatest and the count of each column, in one pass."""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import kernel, lean_step, step
from ..lanes import largest, loader, spreader, total, where_above
from .tiles import Numbers, strips, whole_rows

_LANES = 8
_load, _spread = loader(_LANES), spreader(_LANES)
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
    """In lanes, since the compiler will not vectorise a floating-point minimum."""
    lows, highs = _spread(np.inf, np.float64), _spread(-np.inf, np.float64)
    counts, in_lanes = _spread(0, np.float64), len(values) // _LANES * _LANES
    for first in range(0, in_lanes, _LANES):
        lanes = _load(values, first)
        lows = where_above(lows, lanes, lanes, lows)
        highs = where_above(lanes, highs, lanes, highs)
        counts = counts + where_above(lanes, -1.0, 1.0, where_above(1.0, lanes, 1.0, 0.0))  # or NaN
    least, greatest, count = -largest(0.0 - lows), largest(highs), int(total(counts))
    for value in values[in_lanes:]:
        least, greatest = min(least, value), max(greatest, value)
        count += value == value
    return least, greatest, count


@step
def leading_bit(value: float) -> float:
    """The greatest power of two that is not above the value's size."""
    return float(np.int64(np.float64(value).view(np.int64) & _INFINITY_BITS).view(np.float64))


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
