"""Centring and scaling (caret::preProcess) to R's last bit, on which earth's knots depend."""

import math
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Bools, Floats
from ...rbase.compiled import lean_kernel
from ...rbase.sums import mean, variance


class Scaling(NamedTuple):
    """What was subtracted from each column and what it was divided by: 1 if it was `constant`."""

    center: Floats
    scale: Floats
    constant: Bools

    def apply(self, columns: Floats) -> Floats:
        """Other rows, (p, n), on the same scale."""
        return (columns - self.center[:, np.newaxis]) / self.scale[:, np.newaxis]


def standardise(columns: Floats) -> Scaling:
    """Centre and scale each row of `columns` (p, n) in place."""
    p = len(columns)
    scaling = Scaling(np.empty(p), np.empty(p), np.empty(p, bool))
    _standardise(columns, *scaling)
    return scaling


@lean_kernel
def _standardise(columns: Floats, center: Floats, scale: Floats, constant: Bools) -> None:
    for j in range(len(columns)):
        x = columns[j]
        middle = mean(x)
        for i in range(len(x)):
            x[i] -= middle
        deviation = math.sqrt(variance(x))
        divisor = deviation if deviation > 0.0 else 1.0
        for i in range(len(x)):
            x[i] /= divisor
        center[j], scale[j], constant[j] = middle, divisor, deviation == 0.0
