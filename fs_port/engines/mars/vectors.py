"""Vector arithmetic that allocates nothing, shared by the least squares fits."""

import math

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step

_bulk_step = lean_step(fastmath={"reassoc", "contract"})

# Below this share of its sum of squares, a vector has lost enough digits to need a second pass.
_MOSTLY_CANCELLED = 1e-3


@_bulk_step
def dot(a: Floats, b: Floats) -> float:
    """The inner product, summed in any order."""
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@_bulk_step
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
