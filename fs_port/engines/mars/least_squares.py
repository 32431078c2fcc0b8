"""Least squares of one target on a few long rows, for each step of the logistic fit."""

import math

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from .vectors import bulk_step, dot, orthonormalise, subtract_multiple

# With this share of its length new, a row is aliased: the tolerance of R's glm.fit.
_ALIASED = 1e-11
# The normal equations lose as many digits as the share of a row's sum of squares that is new.
_WELL_CONDITIONED = 1e-5


@lean_step
def solve(rows: Floats, coordinates: Floats, coefficients: Floats) -> None:
    """Regress a target on all rows but the last, which holds what ``coefficients`` leave of it.

    Solving for the change keeps the error as small as that change. The rows may be overwritten.
    ``coordinates`` receives their transposed R factor; an aliased row has 0 on its diagonal, and
    as its coefficient.
    """
    k = len(rows) - 1
    if not _cholesky(rows, coordinates):
        for j in range(k):  # afresh, since a row may have become aliased
            subtract_multiple(rows[k], -coefficients[j], rows[j])
            coefficients[j] = 0.0
        for j in range(k):
            orthonormalise(rows, j, coordinates[j], _ALIASED)
            coordinates[k, j] = dot(rows[j], rows[k])
            subtract_multiple(rows[k], coordinates[k, j], rows[j])
    for j in range(k - 1, -1, -1):
        change = coordinates[k, j] / coordinates[j, j] if coordinates[j, j] > 0.0 else 0.0
        coefficients[j] += change
        for earlier in range(j):
            coordinates[k, earlier] -= change * coordinates[j, earlier]


@lean_step
def _cholesky(rows: Floats, coordinates: Floats) -> bool:
    """Several times faster than Gram-Schmidt. Gives up, with False, where it is less accurate."""
    for i in range(len(rows)):
        for first in range(0, i + 1, 4):
            products = _four_products(rows, i, first)
            for j in range(first, min(first + 4, i + 1)):
                left = whole = products[j - first]
                for earlier in range(j):
                    left -= coordinates[i, earlier] * coordinates[j, earlier]
                if j < i:
                    coordinates[i, j] = left / coordinates[j, j]
                elif left > _WELL_CONDITIONED * whole:
                    coordinates[i, i] = math.sqrt(left)
                else:
                    return i == len(rows) - 1
    return True


@bulk_step
def _four_products(rows: Floats, i: int, first: int) -> tuple[float, float, float, float]:
    """Row ``i`` times four rows from ``first`` on; in place of those after it, times itself."""
    a = b = c = d = 0.0
    second, third, fourth = min(first + 1, i), min(first + 2, i), min(first + 3, i)
    for column in range(rows.shape[1]):
        value = rows[i, column]
        a += value * rows[first, column]
        b += value * rows[second, column]
        c += value * rows[third, column]
        d += value * rows[fourth, column]
    return a, b, c, d
