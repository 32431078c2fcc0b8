"""The number of distinct values in each column, through a hash table."""

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats
from ...rbase.compiled import kernel, lean_step
from .tiles import CACHED_CELLS, CALL_CELLS, Numbers, whole_columns

Table = NDArray[np.uint64]

_EMPTY = np.uint64(0)  # Keys are inverted bits, so only a NaN could have this one.
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def count_distinct(matrix: Numbers) -> Floats:
    """Count with exact equality; NaN is left out and -0 is 0."""
    n_rows, n_columns = matrix.shape
    # At most half full, and emptier still, for fewer collisions, while it fits in the cache.
    slots = max(2 * n_rows, min(8 * n_rows, CACHED_CELLS))
    table = np.empty(1 << (slots - 1).bit_length(), np.uint64)
    shift = 65 - len(table).bit_length()
    counts = np.zeros(n_columns)
    for where, columns in whole_columns(matrix):
        for top in range(0, n_rows, CALL_CELLS):
            _count_new(columns[:, top : top + CALL_CELLS], table, shift, top == 0, counts[where])
    return counts


@kernel
def _count_new(columns: Floats, table: Table, shift: int, afresh: bool, counts: Floats) -> None:
    for j in range(len(columns)):
        for slot in range(len(table) if afresh else 0):
            table[slot] = _EMPTY
        added = 0
        for i in range(columns.shape[1]):
            if columns[j, i] == columns[j, i]:
                added += _insert(columns[j, i], table, shift)
        counts[j] += added


@lean_step
def _insert(value: float, table: Table, shift: int) -> bool:
    """Whether the value is new."""
    key = ~np.float64(value + 0.0).view(np.uint64)
    slot = ((key ^ (key >> np.uint64(32))) * _GOLDEN_RATIO) >> np.uint64(shift)
    while table[slot] != key:
        if table[slot] == _EMPTY:
            table[slot] = key
            return True
        slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
    return False
