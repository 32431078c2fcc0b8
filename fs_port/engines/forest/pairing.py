"""Adding up a large node's rows for two variables at once, in a table with a side for each."""

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_step
from ..lanes import store
from .instructions import LANES, load, spread
from .structures import Positions, Rounded

#: A table with longer sides would not stay in the fastest cache.
MOST_PAIRED_BINS = 16
_ROWS_PER_CELL = 3  # with fewer, reading the table out costs more than it saves


@lean_step
def is_paired(k: int, size: int, n_cuts: Ints, table: Rounded) -> bool:
    """Whether candidate ``k`` shares a table with its neighbour. Two dummies are faster apart."""
    is_large = 0 < _ROWS_PER_CELL * len(table) * len(table) <= size
    return bool(is_large and k | 1 < n_cuts.size and n_cuts[k] + n_cuts[k ^ 1] > 2)


@lean_step
def add_by_pair(bins: Positions, other_bins: Positions, rounded: Rounded, table: Rounded) -> None:
    """Fill the table with the sums of the rows in each cell."""
    for place in range(0, table.size, LANES):
        store(table, place, spread(0, np.int32))
    for i in range(len(rounded) - 1):
        place = (bins[i] * len(table) + other_bins[i]) * LANES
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
