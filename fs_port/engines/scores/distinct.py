"""The number of distinct values in each column: by a hash table, or by sorting if they are many."""

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats
from ...rbase.compiled import kernel, lean_step
from .tiles import CACHED_CELLS, Numbers, whole_columns

Table = NDArray[np.uint64]

_EMPTY = np.uint64(0)  # Keys are inverted bits, so only a NaN could have this one.
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_VALUE = 8  # In a fuller table, collisions cost more than sorting does.
_TOO_MANY = -1


def count_distinct(matrix: Numbers) -> Floats:
    """Count with exact equality; NaN is left out and -0 is 0."""
    slots = _SLOTS_PER_VALUE * min(len(matrix), CACHED_CELLS // 2)
    table = np.empty(1 << (slots - 1).bit_length(), np.uint64)
    shift = 65 - len(table).bit_length()
    counts = np.empty(matrix.shape[1])
    for where, columns in whole_columns(matrix):
        own = counts[where]
        _count_by_hashing(columns, table, shift, own)
        for j in np.flatnonzero(own == _TOO_MANY):
            own[j] = _count_in_order(np.sort(columns[j]))
    return counts


@kernel
def _count_in_order(ascending: Floats) -> int:
    """NaN sorts last, and is above nothing."""
    count = 1
    for i in range(len(ascending) - 1):
        count += ascending[i + 1] > ascending[i]
    return count


@kernel
def _count_by_hashing(columns: Floats, table: Table, shift: int, counts: Floats) -> None:
    for j in range(len(columns)):
        for slot in range(len(table)):
            table[slot] = _EMPTY
        counts[j] = _count_new(columns[j], table, shift)


@lean_step
def _count_new(values: Floats, table: Table, shift: int) -> int:
    count = 0
    for value in values:
        if value == value:
            count += _insert(value, table, shift)
            if count * _SLOTS_PER_VALUE > len(table):
                return _TOO_MANY
    return count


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
