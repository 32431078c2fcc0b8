"""Evaluate terms. A term is a row of ``dirs`` and ``cuts``, with one factor per nonzero entry."""

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_kernel, lean_step

#: In ``dirs``: max(0, x - cut), max(0, cut - x), and x itself.
ABOVE, LINEAR = 1, 2  # and -1 for a hinge below its knot


@lean_step
def hinge(x: float, direction: int, cut: float) -> float:
    """One factor of a term. A missing value stays missing."""
    if direction == LINEAR:
        return x
    height = x - cut if direction == ABOVE else cut - x
    return 0.0 if height <= 0.0 else height


def basis_matrix(dirs: NDArray[np.int8], cuts: Floats, columns: Floats) -> Floats:
    """The terms' values, (terms, n), on predictors (p, n)."""
    basis = np.empty((len(dirs), columns.shape[1]))
    _fill_basis(dirs, cuts, columns, basis)
    return basis


@lean_kernel
def _fill_basis(dirs: NDArray[np.int8], cuts: Floats, columns: Floats, basis: Floats) -> None:
    for term in range(len(dirs)):
        values = basis[term]
        for i in range(values.size):
            values[i] = 1.0
        for j in range(len(columns)):
            direction, cut, column = dirs[term, j], cuts[term, j], columns[j]
            for i in range(values.size if direction != 0 else 0):
                values[i] *= hinge(column[i], direction, cut)
