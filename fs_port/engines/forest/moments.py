"""varPro's default score: the spread within a rule's two row sets against that of their union."""

import math

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from ..lanes import Lanes, sqrt, store, total, where_above
from .instructions import LANES, load, spread
from .structures import Positions

#: The rows of a table of moments. A mean is the origin plus the offset, kept apart for precision.
_ORIGIN, _OFFSET, _SQUARES = range(3)
MOMENTS = 3


@lean_step
def take_moments(blocks: Floats, rows: Positions, moments: Floats) -> None:
    """Each column's mean and sum of squared deviations, in one pass."""
    size = spread(rows.size, np.float64)
    for b in range(len(blocks)):
        block = blocks[b]
        origin = _typical_row(block, rows)
        sums = squares = spread(0, np.float64)
        for i in range(rows.size):
            deviation = load(block, rows[i] * LANES) - origin
            sums, squares = sums + deviation, squares + deviation * deviation
        store(moments[_ORIGIN], b * LANES, origin)
        store(moments[_OFFSET], b * LANES, sums / size)
        store(moments[_SQUARES], b * LANES, squares - sums * (sums / size))


@lean_step
def _typical_row(block: Floats, rows: Positions) -> Lanes:
    """A median of three: no outlier to lose digits to, and a constant's sd comes out as 0."""
    first, last = load(block, rows[0] * LANES), load(block, rows[-1] * LANES)
    low, high = where_above(first, last, last, first), where_above(first, last, first, last)
    middle = load(block, rows[rows.size // 2] * LANES)
    return where_above(middle, high, high, where_above(low, middle, low, middle))


@lean_step
def spread_ratio(comp: Floats, n_comp: int, oob: Floats, n_oob: int) -> float:
    """The two sets' average sd over that of their union, each taken as a mean over columns."""
    in_comp = in_oob = in_both = spread(0, np.float64)
    n_both = n_comp + n_oob
    for first in range(0, comp.shape[1], LANES):
        comp_origin, comp_offset, comp_squares = _read(comp, first)
        oob_origin, oob_offset, oob_squares = _read(oob, first)
        gap = (comp_origin - oob_origin) + (comp_offset - oob_offset)
        shift = gap * spread(n_comp / n_both, np.float64)
        squares = comp_squares + oob_squares + gap * shift * spread(n_oob, np.float64)
        in_comp = in_comp + _root_squares(comp_origin, comp_offset, comp_squares, n_comp)
        in_oob = in_oob + _root_squares(oob_origin, oob_offset, oob_squares, n_oob)
        in_both = in_both + _root_squares(oob_origin, oob_offset + shift, squares, n_both)
    within = total(in_comp) / math.sqrt(n_comp - 1) + total(in_oob) / math.sqrt(n_oob - 1)
    return float(0.5 * within / (total(in_both) / math.sqrt(n_both - 1)))


@lean_step
def _read(moments: Floats, first: int) -> tuple[Lanes, Lanes, Lanes]:
    origin, offset = load(moments[_ORIGIN], first), load(moments[_OFFSET], first)
    return origin, offset, load(moments[_SQUARES], first)


@lean_step
def _root_squares(origin: Lanes, offset: Lanes, squares: Lanes, size: int) -> Lanes:
    """R's sd measures from the mean as a double, which shows in data far from zero."""
    rounding = ((origin + offset) - origin) - offset
    return sqrt(squares + rounding * rounding * spread(size, np.float64))
