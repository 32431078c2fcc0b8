"""The data of a fit, sorted and standardised once and shared by every degree."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_kernel
from .vectors import dot, multiply

Order: TypeAlias = NDArray[np.int32]

_CACHE_LINE = 64
_CELLS_IN_CACHE = 16_000


class Workspace:
    """Memory that one fit after another reuses, since fresh pages cost as much as the search."""

    def __init__(self) -> None:
        self._memory: Floats = np.empty(0)

    def take(self, size: int) -> Floats:
        """At least ``size`` doubles, starting on a cache line and holding anything."""
        if size > self._memory.size:
            memory = np.empty(size + _CACHE_LINE)
            self._memory = memory[-memory.ctypes.data % _CACHE_LINE // memory.itemsize :]
        return self._memory


class Problem(NamedTuple):
    """Predictors (p, n) and responses (r, n), a row per variable, and what is derived from them."""

    columns: Floats
    responses: Floats
    order: Order  # each column's stable ascending order
    ascending: Floats  # each column in that order
    standardised: Floats  # responses less their means, over `scale`
    means: Floats
    scale: float
    null_rss: float  # of the standardised responses, with earth's floor
    workspace: Workspace
    histories: dict[Hashable, Any]  # what earlier passes found, for passes with like options


def prepare(
    columns: Floats,
    responses: Floats,
    order: Order | None = None,
    workspace: Workspace | None = None,
) -> Problem:
    """Sort and standardise. ``order`` is a hint, mended where it is wrong or not stable."""
    order, ascending = _mended(columns, _rough_order(columns) if order is None else order.copy())
    standardised, means = np.empty_like(responses), np.empty(len(responses))
    scale, null_rss = _standardise(responses, standardised, means)
    workspace = workspace or Workspace()
    return Problem(
        columns, responses, order, ascending, standardised, means, scale, null_rss, workspace, {}
    )


def sort_order(columns: Floats) -> Order:
    """Each column's stable ascending order."""
    return _mended(columns, _rough_order(columns))[0]


def _rough_order(columns: Floats) -> Order:
    """Sort the values with the row number in their last bits: far faster than ``argsort``."""
    order = np.empty(columns.shape, np.int32)
    rows, row_bits = np.arange(columns.shape[1]), (1 << columns.shape[1].bit_length()) - 1
    batch = 1 + _CELLS_IN_CACHE // columns.shape[1]
    for first in range(0, len(columns), batch):
        keys = columns[first : first + batch].view(np.int64) & ~row_bits
        keys |= rows
        keys.view(np.float64).sort()
        np.bitwise_and(keys, row_bits, out=order[first : first + batch], casting="unsafe")
    return order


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


@lean_kernel
def _standardise(responses: Floats, standardised: Floats, means: Floats) -> tuple[float, float]:
    """Centre each response; only a single one is scaled. Returns the scale and the null RSS."""
    n = responses.shape[1]
    scale, null_rss = 1.0, 0.0
    for r in range(len(responses)):
        y, centred = responses[r], standardised[r]
        total = 0.0
        for i in range(n):
            total += y[i] - y[0]  # exactly 0 for a constant
        means[r] = y[0] + total / n
        for i in range(n):
            centred[i] = (y[i] - y[0]) - total / n
        squares = dot(centred, centred)
        if len(responses) == 1 and squares > 0.0:
            scale = math.sqrt(squares / (n - 1))
            multiply(centred, 1.0 / scale, centred)
        null_rss = max(null_rss + squares / (scale * scale), 1e-8 * n)
    return scale, null_rss
