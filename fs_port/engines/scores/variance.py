"""The variance of each column in one pass, summed almost exactly and rounded once.

Each deviation from a nearby centre is split into a multiple of a coarse grid, whose squares add up
without any rounding, and a rest so small that its rounding does not show. The sums may therefore
be taken in any order, several at a time. Between chunks they are carried as pairs of doubles.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats
from ...rbase.compiled import fma, kernel, lean_step, step
from ...rbase.sums import add, divide, two_sum
from .extended import extended_variances
from .extent import extent, leading_bit
from .tiles import STRIP_ROWS, Numbers, kernel_input, strips

#: What is known of a column so far. `sum` and `squares` are of the deviations from `centre`.
_RUNNING = np.dtype(
    [
        (name, np.float64)
        for name in ("n", "centre", "grid", "sum", "sum_low", "squares", "squares_low")
    ]
)
_ROUNDER = 1.5 * 2.0**52  # Adding this many grid steps leaves a double no finer place.
_EXACT_SUM = 2.0**53
_FINEST_GRID = 2.0**-500  # Its square is still a normal double.
_NEAR_UNDERFLOW = 2.0**-800
_OFF_CENTRE = 63 / 64


def variances(matrix: Numbers) -> Floats:
    """Missing values are left out. NaN under two values or with an infinite one."""
    running = np.zeros(matrix.shape[1], _RUNNING)
    found = np.empty(len(running))
    for where, columns in strips(matrix):
        _accumulate(columns, running[where], found[where])
    tiny = (running["squares"] != 0) & (found < _NEAR_UNDERFLOW)
    for j in np.flatnonzero((tiny | ~np.isfinite(found)) & (running["n"] > 1)):
        if not np.isinf(matrix[:, j]).any():
            found[j] = extended_variances(kernel_input(matrix[None, :, j]))[0]
    return found


@kernel
def _accumulate(columns: Floats, running: NDArray[Any], found: Floats) -> None:
    for j in range(len(columns)):
        column = running[j]
        for start in range(0, columns.shape[1], STRIP_ROWS):
            chunk = columns[j][start : start + STRIP_ROWS]
            if column.grid == 0 or not _add_chunk(column, chunk, np.bool_(False)):
                _fit_grid(column, chunk)
                _add_chunk(column, chunk, np.bool_(True))
        mean = column.centre + (column.sum + column.sum_low) / column.n
        _, _, squares, squares_low = _sums_about(column, mean)
        found[j] = divide(squares, squares_low, column.n - 1) if column.n > 1 else np.nan


@lean_step
def _add_chunk(column: Any, chunk: Floats, grid_is_new: np.bool_) -> bool:
    """Add the chunk, unless the grid and centre left by earlier chunks do not suit it."""
    centre, rounder = column.centre, _ROUNDER * column.grid
    offset = rounder - centre
    n, coarse_sum, fine_sum, coarse_squares, other_squares = 0, 0.0, 0.0, 0.0, 0.0
    for i in range(len(chunk)):
        present = chunk[i] == chunk[i]
        value = chunk[i] if present else centre
        rounded = value + offset
        coarse, fine = rounded - rounder, value - (rounded - offset)
        n += present
        coarse_sum = _tally(coarse_sum, coarse, 1.0)
        fine_sum = _tally(fine_sum, fine, 1.0)
        coarse_squares = _tally(coarse_squares, coarse, coarse)
        other_squares = _tally(other_squares, fine, fma(2.0, coarse, fine))
    exact = coarse_squares < _EXACT_SUM * column.grid * column.grid
    central = coarse_sum * coarse_sum <= _OFF_CENTRE * n * coarse_squares
    if not (grid_is_new or (exact and central)):
        return False
    column.n += n
    high, low = add(column.sum, column.sum_low, coarse_sum)
    column.sum, column.sum_low = add(high, low, fine_sum)
    high, low = add(column.squares, column.squares_low, coarse_squares)
    column.squares, column.squares_low = add(high, low, other_squares)
    return True


@step(fastmath={"reassoc", "contract"})
def _tally(total: float, a: float, b: float) -> float:
    """The only sum that the compiler may reorder."""
    return total + a * b


@lean_step
def _fit_grid(column: Any, chunk: Floats) -> None:
    """At most 2^20 steps span the chunk, so 2^11 squares need no more than 53 bits."""
    least, greatest, present = extent(chunk)
    if present == 0:
        least = greatest = column.centre
    needed = max((greatest - least) * 2.0**-20, abs(least) * 2.0**-49, _FINEST_GRID)
    column.grid = 2 * leading_bit(needed)
    centre = (least + _ROUNDER * column.grid) - _ROUNDER * column.grid
    if column.n > 0:
        column.sum, column.sum_low, column.squares, column.squares_low = _sums_about(column, centre)
    column.centre = centre


@step
def _sums_about(column: Any, centre: float) -> tuple[float, float, float, float]:
    """Moving every deviation by e adds n e to the sum, and e (old + new sum) to the squares."""
    shift = two_sum(column.centre, -centre)
    old_sum = (column.sum, column.sum_low)
    new_sum = _add_product(old_sum, shift, (column.n, 0.0))
    squares = _add_product((column.squares, column.squares_low), shift, old_sum)
    return new_sum + _add_product(squares, shift, new_sum)


@step
def _add_product(
    total: tuple[float, float], a: tuple[float, float], b: tuple[float, float]
) -> tuple[float, float]:
    product = a[0] * b[0]
    high, low = add(total[0], total[1], product)
    return two_sum(high, low + fma(a[0], b[0], -product) + a[0] * b[1] + a[1] * (b[0] + b[1]))
