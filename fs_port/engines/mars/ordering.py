"""Each column's stable ascending order, by whichever way is fastest for its values."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Bools, Floats
from ...rbase.compiled import lean_kernel, lean_step

Order: TypeAlias = NDArray[np.int32]

_CELLS_IN_CACHE = 16_000
_FEW_VALUES = 8  # a pass for each of more would cost as much as sorting
_ROWS_GLANCED_AT = 64


def stable_order(columns: Floats, hint: Order | None = None) -> tuple[Order, Floats]:
    """The order, and the values in it. A ``hint`` is mended where it is wrong or not stable."""
    return _mended(columns, _rough_order(columns) if hint is None else hint.copy())


def _rough_order(columns: Floats) -> Order:
    """Sort the values with the row number in their last bits: far faster than ``argsort``."""
    order, is_listed = np.empty(columns.shape, np.int32), np.empty(len(columns), np.bool_)
    _list_few_valued(columns, order, is_listed, np.empty(columns.shape[1] + 1, np.int32))
    rows, row_bits = np.arange(columns.shape[1]), (1 << columns.shape[1].bit_length()) - 1
    others, batch = np.flatnonzero(~is_listed), 1 + _CELLS_IN_CACHE // columns.shape[1]
    for first in range(0, others.size, batch):
        keys = columns[others[first : first + batch]].view(np.int64)
        keys &= ~row_bits
        keys |= rows
        keys.view(np.float64).sort()
        keys &= row_bits
        order[others[first : first + batch]] = keys
    return order


@lean_kernel
def _list_few_valued(columns: Floats, order: Order, is_listed: Bools, spare: Order) -> None:
    """Order the columns that have few values, such as dummies, and mark them."""
    for j in range(len(columns)):
        values = columns[j]
        looks_few = _list_by_value(values[:_ROWS_GLANCED_AT], spare)
        is_listed[j] = looks_few and _list_by_value(values, spare)
        for i in range(values.size if is_listed[j] else 0):
            order[j, i] = spare[i]


@lean_step
def _list_by_value(values: Floats, rows: Order) -> bool:
    """List the rows of the lowest value, then of the next. False if there are too many values."""
    count, listing = np.uint64(0), -np.inf
    for _ in range(_FEW_VALUES + 1):
        following = np.inf
        for i in range(values.size):
            rows[count] = i
            count += np.uint64(values[i] == listing)
            following = min(following, values[i] if values[i] > listing else np.inf)
        if count == values.size:
            return True
        listing = following
    return False


def _mended(columns: Floats, order: Order) -> tuple[Order, Floats]:
    """The stable order, made in place from a rough one, and the values in that order."""
    ascending, scratch = np.empty_like(columns), np.empty((2, columns.shape[1]), np.uint32)
    j = 0
    while (j := _settle_ties(columns, order, ascending, j, scratch)) < len(columns):
        order[j] = order[j][ascending[j].argsort(kind="stable")]  # quick on a nearly sorted column
    return order, ascending


@lean_kernel
def _settle_ties(
    columns: Floats, order: Order, ascending: Floats, first: int, scratch: NDArray[np.uint32]
) -> int:
    """Fill ``ascending`` and put equal values in row order. Stops at an unsorted column."""
    run_of_row, next_place = scratch[0], scratch[1]
    for j in range(first, len(columns)):
        rows, values = order[j], ascending[j]
        for i in range(rows.size):
            values[i] = columns[j, np.uint32(rows[i])]
        falls = swapped = False
        for i in range(rows.size - 1):
            falls |= values[i + 1] < values[i]
            swapped |= (values[i + 1] == values[i]) & (rows[i + 1] < rows[i])
        if falls:
            return j
        if swapped:
            run = 0
            for i in range(rows.size):
                run = run if values[i] == values[run] else i
                run_of_row[rows[i]] = run
                next_place[i] = i
            for row in range(rows.size):
                rows[next_place[run_of_row[row]]] = row
                next_place[run_of_row[row]] += 1
    return len(columns)
