"""Adding up a large node's rows for two variables at once, in a table with a side for each."""

import numpy as np

from ...rbase.compiled import lean_step
from ..lanes import store
from .instructions import LANES, load, spread
from .structures import Positions, Rounded

#: A table with longer sides would not stay in the fastest cache.
MOST_PAIRED_BINS = 16
_ROWS_PER_CELL = 3  # with fewer, reading the table out costs more than it saves


@lean_step
def join_bins(size: int, count: int, bins: Positions, table: Rounded) -> int:
    """Turn the bins of each pair's first candidate into cells. Return how many are in pairs."""
    side = np.uint32(len(table))
    if side == 0 or size < _ROWS_PER_CELL * side * side:
        return 0
    for k in range(0, count - 1, 2):
        for first in range(0, size, LANES):
            store(bins[k], first, load(bins[k], first) * side + load(bins[k + 1], first))
    return count // 2 * 2


@lean_step
def add_by_pair(cells: Positions, rounded: Rounded, table: Rounded) -> None:
    """Fill the table with the sums of the rows in each cell."""
    for place in range(0, table.size, LANES):
        store(table, place, spread(0, np.int32))
    for i in range(len(rounded) - 1):
        place = cells[i] * LANES
        store(table, place, load(table, place) + load(rounded, i * LANES))


@lean_step
def take_margin(table: Rounded, member: int, by_bin: Rounded) -> None:
    """The sums by the bins of the pair's first member (0) or second (1)."""
    side = len(table)
    own, other = (1, side) if member else (side, 1)
    for b in range(side):
        sums = spread(0, np.int32)
        for c in range(side):
            sums = sums + load(table, (b * own + c * other) * LANES)
        store(by_bin, b * LANES, sums)
