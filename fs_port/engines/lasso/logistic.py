"""The logistic function on lanes, in place of one call to `exp` per row."""

import math

from ..lanes import Lanes, as_exponent, where_above
from .workspace import inner

SMALLEST_PROBABILITY = 1e-9
_CERTAIN_MARGIN = math.log(1 / SMALLEST_PROBABILITY - 1)

# Adding this rounds to a whole number n, and leaves the exponent field of 2**n in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_INVERSE_LN2 = 1 / math.log(2)
# ln 2 in two parts, the first with so few bits that its multiples are exact.
_LN2_HEAD = 0.6931471803691238
_LN2_TAIL = 1.9082149292705877e-10


@inner
def clipped(lanes: Lanes, low: float, high: float) -> Lanes:
    raised = where_above(low, lanes, low, lanes)
    return where_above(raised, high, high, raised)


@inner
def _exp_as_fraction(x: Lanes) -> tuple[Lanes, Lanes]:
    """Numerator and denominator of exp(x): a power of two times the [6/6] Padé approximant."""
    rounded = x * _INVERSE_LN2 + _ROUNDER
    twos = rounded - _ROUNDER
    rest = x - twos * _LN2_HEAD - twos * _LN2_TAIL
    square = rest * rest
    even = ((square + 840.0) * square + 75600.0) * square + 665280.0
    odd = ((42.0 * square + 10080.0) * square + 332640.0) * rest
    return (even + odd) * as_exponent(rounded), even - odd


@inner
def miss_probability(margin: Lanes) -> Lanes:
    """1 / (1 + exp(margin)); exactly 0 or 1 within 1e-9 of either, as in glmnet."""
    above, below = _exp_as_fraction(margin)
    miss = below / (above + below)
    miss = where_above(margin, _CERTAIN_MARGIN, 0.0, miss)
    return where_above(-_CERTAIN_MARGIN, margin, 1.0, miss)
