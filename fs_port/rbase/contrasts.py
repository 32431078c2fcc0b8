"""R's ``contr.poly`` to the last bit: earth's knots depend on its rounding noise."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from .arrays import Floats

MAX_ORDERED_LEVELS = 95  # R's own limit: higher powers lose all accuracy
_DEPENDENT_BELOW = 1e-7

Vector = list[float]


@cache
def polynomial_contrasts(n_levels: int) -> Floats:
    """Orthonormal polynomials of degree 1 and up: a row per level, a column per degree."""
    scores = [level - (n_levels - 1) / 2 for level in range(n_levels)]
    powers = [[float(Fraction(s) ** degree) for s in scores] for degree in range(n_levels)]
    reflectors, diagonal = _householder(powers)
    contrasts = np.empty((n_levels, n_levels - 1))
    for degree in range(1, n_levels):
        column = [0.0] * n_levels
        column[degree] = diagonal[degree]
        for reflector in reversed(reflectors):
            _reflect(column, reflector)
        contrasts[:, degree - 1] = column
        contrasts[:, degree - 1] /= math.sqrt(math.fsum(value * value for value in column))
    contrasts.flags.writeable = False
    return contrasts


def contrast_suffixes(n_levels: int) -> list[str]:
    """What R appends to the column's name for each contrast."""
    return [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, n_levels))][: n_levels - 1]


def _householder(columns: list[Vector]) -> tuple[list[Vector], Vector]:
    """The reflectors and the diagonal of R's ``qr``, which overwrites ``columns``.

    From 23 levels on, R takes some high powers for dependent and moves them to the end.
    """
    reflectors, diagonal, rank = [], [], len(columns)
    floors = [_DEPENDENT_BELOW * math.hypot(*column) for column in columns]
    for j in range(len(columns)):
        while j < rank and math.hypot(*columns[j][j:]) < floors[j]:
            columns.append(columns.pop(j))
            floors.append(floors.pop(j))
            rank -= 1
        column = columns[j]
        if j == len(columns) - 1:
            break
        norm = math.copysign(math.hypot(*column[j:]), column[j] or 1.0)
        reflector = [value * (1 / norm) for value in column[j:]]
        reflector[0] += 1
        for later in columns[j + 1 :]:
            _reflect(later, reflector)
        reflectors.append(reflector)
        diagonal.append(-norm)
    return reflectors[:rank], [*diagonal, columns[-1][-1]]


def _reflect(column: Vector, reflector: Vector) -> None:
    start = len(column) - len(reflector)
    product = 0.0
    for i, entry in enumerate(reflector):  # not sum(), which compensates from Python 3.12 on
        product += entry * column[start + i]
    factor = -product / reflector[0]
    for i, entry in enumerate(reflector):
        column[start + i] += factor * entry
