"""Vector arithmetic that allocates nothing, shared by the least squares fits."""

import math

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import fma, lean_step
from ..lanes import loader, spreader, total

_LONG, _SHORT = 32, 8
_load_long, _load_short = loader(_LONG, fused=True), loader(_SHORT, fused=True)
_spread_long, _spread_short = spreader(_LONG, fused=True), spreader(_SHORT, fused=True)

# Below this share of its sum of squares, a vector has lost enough digits to need a second pass.
_MOSTLY_CANCELLED = 1e-3


@lean_step
def dot(a: Floats, b: Floats) -> float:
    """The inner product, in one order on every processor: separable fits magnify its rounding."""
    long_end, short_end = a.size & -_LONG, a.size & -_SHORT
    long, short, rest = _spread_long(0, np.float64), _spread_short(0, np.float64), 0.0
    for i in range(0, long_end, _LONG):
        long = long + _load_long(a, i) * _load_long(b, i)
    for i in range(long_end, short_end, _SHORT):
        short = short + _load_short(a, i) * _load_short(b, i)
    for i in range(np.uint64(short_end), np.uint64(a.size)):
        rest = fma(a[i], b[i], rest)
    return float(total(long) + (total(short) + rest))


@lean_step(fastmath={"contract"})
def subtract_multiple(target: Floats, factor: float, source: Floats) -> None:
    """``target -= factor * source``."""
    for i in range(target.size):
        target[i] -= factor * source[i]


@lean_step
def multiply(target: Floats, factor: float, source: Floats) -> None:
    """``target = factor * source``."""
    for i in range(target.size):
        target[i] = factor * source[i]


@lean_step
def orthonormalise(units: Floats, k: int, coordinates: Floats, tolerance: float) -> float:
    """Make row ``k`` a unit vector at right angles to the rows before it (Gram-Schmidt).

    Fills ``coordinates[:k + 1]`` with the old row's, and returns the share of its length that was
    new. With a share of ``tolerance`` or less the row becomes zero.
    """
    vector = units[k]
    whole = left = dot(vector, vector)
    for j in range(k):
        coordinates[j] = 0.0
    for _ in range(2):
        for j in range(k):
            overlap = dot(units[j], vector)
            subtract_multiple(vector, overlap, units[j])
            coordinates[j] += overlap
        left = dot(vector, vector)
        if left > _MOSTLY_CANCELLED * whole:
            break
    share = math.sqrt(left / whole) if left > 0.0 else 0.0
    coordinates[k] = math.sqrt(left) if share > tolerance else 0.0
    multiply(vector, 1.0 / coordinates[k] if share > tolerance else 0.0, vector)
    return share
