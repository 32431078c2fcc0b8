"""The data of a fit, sorted and standardised once and shared by every degree."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Bools, Floats, Ints
from .vectors import dot, lean_kernel, multiply

Order: TypeAlias = NDArray[np.int32]

_CACHE_LINE = 64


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


def prepare(
    columns: Floats,
    responses: Floats,
    order: Order | None = None,
    workspace: Workspace | None = None,
) -> Problem:
    """Sort and standardise. ``order`` is a hint, mended where it is wrong or not stable."""
    order = sort_order(columns) if order is None else order.copy()
    ascending = np.empty_like(columns)
    scratch = np.empty((2, columns.shape[1]), np.uint32)
    unsorted = np.empty(len(columns), np.bool_)
    if _settle_ties(columns, order, ascending, unsorted, scratch):
        order[unsorted] = sort_order(columns[unsorted])
        _settle_ties(columns, order, ascending, unsorted, scratch)
    standardised, means = np.empty_like(responses), np.empty(len(responses))
    scale, null_rss = _standardise(responses, standardised, means)
    workspace = workspace or Workspace()
    return Problem(
        columns, responses, order, ascending, standardised, means, scale, null_rss, workspace
    )


def sort_order(columns: Floats) -> Order:
    """Each column's ascending order. Mending ties later is faster than NumPy's stable sort."""
    order = np.empty(columns.shape, np.int32)
    for column, rows in zip(columns, order, strict=True):
        rows[:] = column.argsort()
    return order


def subset_order(order: Order, rows: Ints) -> Order:
    """An ascending order of ``columns[:, rows]``, from that of ``columns``. Rows may repeat."""
    subset = np.empty(len(order) * len(rows) + 1, np.int32)
    first_copy, next_copy = np.full((2, max(order.shape[1], len(rows) + 1)), -1, np.int32)
    _filter_order(order, rows, first_copy, next_copy, subset)
    return subset[:-1].reshape(len(order), len(rows))


@lean_kernel
def _filter_order(
    order: Order, rows: Ints, first_copy: Order, next_copy: Order, subset: Order
) -> None:
    for copy in range(rows.size - 1, -1, -1):
        next_copy[copy + 1] = first_copy[rows[copy]]  # one place up, so that -1 leads to -1
        first_copy[rows[copy]] = copy
    count = 0
    for j in range(len(order)):
        for row in order[j]:
            copy = subset[np.uint64(count)] = first_copy[np.uint32(row)]
            count += copy >= 0
            while (copy := next_copy[np.uint32(copy + 1)]) >= 0:
                subset[np.uint64(count)] = copy
                count += 1


@lean_kernel
def _settle_ties(
    columns: Floats, order: Order, ascending: Floats, unsorted: Bools, scratch: Ints
) -> bool:
    """Put equal values in row order and fill ``ascending``. True if some order is no sort."""
    run_of_row, next_place = scratch[0], scratch[1]
    any_unsorted = False
    for j in range(len(columns)):
        rows, values = order[j], ascending[j]
        for i in range(rows.size):
            values[i] = columns[j, np.uint32(rows[i])]
        falls = swapped = False
        for i in range(rows.size - 1):
            falls |= values[i + 1] < values[i]
            swapped |= (values[i + 1] == values[i]) & (rows[i + 1] < rows[i])
        unsorted[j] = falls
        any_unsorted |= falls
        if swapped and not falls:
            run = 0
            for i in range(rows.size):
                run = run if values[i] == values[run] else i
                run_of_row[rows[i]] = run
                next_place[i] = i
            for row in range(rows.size):
                rows[next_place[run_of_row[row]]] = row
                next_place[run_of_row[row]] += 1
    return any_unsorted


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
