"""The data of a fit, sorted and standardised once and shared by every degree."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_kernel
from .ordering import Order, stable_order
from .vectors import dot, multiply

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
    histories: dict[Hashable, Any]  # what earlier passes found, for passes with like options


def prepare(
    columns: Floats,
    responses: Floats,
    order: Order | None = None,
    workspace: Workspace | None = None,
) -> Problem:
    """Sort and standardise. ``order`` is a hint, mended where it is wrong or not stable."""
    order, ascending = stable_order(columns, order)
    standardised, means = np.empty_like(responses), np.empty(len(responses))
    scale, null_rss = _standardise(responses, standardised, means)
    workspace = workspace or Workspace()
    return Problem(
        columns, responses, order, ascending, standardised, means, scale, null_rss, workspace, {}
    )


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
