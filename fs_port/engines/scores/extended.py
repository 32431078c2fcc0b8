"""R's variance to the last bit, by rounding each step as its 80-bit floats do.

An extended number is a pair of doubles whose exact sum has 64 significant bits.
"""

from typing import TypeAlias

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import fma, kernel, lean_step, step
from ...rbase.sums import two_sum
from .extent import leading_bit
from .tiles import kernel_input

Extended: TypeAlias = tuple[float, float]

# Beside this multiple of a number's leading bit, a double's last place is the number's 64th.
_LAST_PLACE = 1.5 * 2.0**-11


def extended_variances(columns: Floats) -> Floats:
    """The variance of each row of ``columns``, without its missing values."""
    # Scaling by a power of two is exact, and stands in for the wider range of 80 bits.
    _, exponents = np.frexp(np.fmax.reduce(np.abs(columns), axis=1))
    scaled = np.empty(len(columns))
    with np.errstate(all="ignore"):
        _variances(kernel_input(np.ldexp(columns, -exponents[:, None])), scaled)
        return np.asarray(np.ldexp(scaled, 2 * exponents))


@kernel
def _variances(columns: Floats, out: Floats) -> None:
    for j in range(len(columns)):
        # R finds the mean, corrects it by the mean deviation, and stores it as a double.
        mean = _average(columns[j], (0.0, 0.0), 1.0)
        mean = _add(mean, _average(columns[j], mean, 1.0))
        high, low = _average(columns[j], (mean[0] + mean[1], 0.0), 2.0)
        out[j] = high + low


@lean_step
def _average(values: Floats, centre: Extended, power: float) -> Extended:
    """Deviations over n, or their squares over n - 1."""
    total, divisor = (0.0, 0.0), 1.0 - power
    for i in range(len(values)):
        if values[i] == values[i]:
            term = _add((values[i], 0.0), (-centre[0], -centre[1]))
            if power == 2:
                square = term[0] * term[0]
                rest = fma(term[0], term[0], -square) + (2.0 * term[0] + term[1]) * term[1]
                term = _round(square, rest)
            total = _add(total, term)
            divisor += 1.0
    quotient = total[0] / divisor if divisor > 0 else np.nan
    return _round(quotient, (fma(-quotient, divisor, total[0]) + total[1]) / divisor)


@step
def _add(a: Extended, b: Extended) -> Extended:
    high, error = two_sum(a[0], b[0])
    return _round(high, error + (a[1] + b[1]))


@step
def _round(high: float, low: float) -> Extended:
    """To 64 bits, halves to even."""
    high, low = two_sum(high, low)
    leading = leading_bit(high)
    if abs(high) == leading and high * low < 0:
        leading /= 2
    return high, (low + leading * _LAST_PLACE) - leading * _LAST_PLACE
