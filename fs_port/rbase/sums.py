"""R's mean and variance. R sums in 80-bit floats; here a pair of doubles carries the extra bits.

A pair is ``(high, low)`` and stands for their exact sum. It is rounded once, at the end.
"""

import math

from .arrays import Floats
from .compiled import fma, kernel, step

# 80-bit floats also have a wider range. Scaling by a power of two stands in for it, exactly.
_SHRINK = 2.0**-600
_UNDERFLOW_NEAR = 2.0**-900


@step
def two_sum(a: float, b: float) -> tuple[float, float]:
    """``a + b`` as a pair."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


@step
def add(high: float, low: float, value: float) -> tuple[float, float]:
    """A pair plus a double."""
    high, error = two_sum(high, value)
    return high, low + error


@step
def add_squared_difference(high: float, low: float, a: float, b: float) -> tuple[float, float]:
    """A pair plus ``(a - b) ** 2``, with neither the difference nor the square rounded."""
    difference, rest = two_sum(a, -b)
    square = difference * difference
    high, low = add(high, low, square)
    return high, low + fma(2.0 * difference, rest, fma(difference, difference, -square))


@step
def divide(high: float, low: float, divisor: float) -> float:
    """A pair over a double, rounded once."""
    quotient = high / divisor
    if not math.isfinite(quotient):
        return quotient
    return quotient + (fma(-quotient, divisor, high) + low) / divisor


@step
def _scaled_mean(x: Floats, scale: float) -> float:
    high = low = 0.0
    for i in range(x.size):
        high, low = add(high, low, x[i] * scale)
    return divide(high, low, float(x.size)) / scale


@step
def _scaled_variance(x: Floats, centre: float, scale: float) -> float:
    high = low = 0.0
    for i in range(x.size):
        high, low = add_squared_difference(high, low, x[i] * scale, centre * scale)
    return divide(high, low, x.size - 1.0) / scale / scale


@kernel
def mean(x: Floats) -> float:
    """R's ``mean``."""
    result = _scaled_mean(x, 1.0)
    return result if math.isfinite(result) else _scaled_mean(x, _SHRINK)


@kernel
def variance(x: Floats) -> float:
    """R's ``var``: NaN under two values or with an infinite one, exactly 0 for a constant."""
    if x.size < 2:
        return math.nan
    centre = mean(x)
    result = _scaled_variance(x, centre, 1.0)
    if not math.isfinite(result):
        return _scaled_variance(x, centre, _SHRINK)
    if 0.0 < result < _UNDERFLOW_NEAR:
        return _scaled_variance(x, centre, 1.0 / _SHRINK)
    return result
