"""How well numbers were predicted (caret::postResample)."""

import math

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_kernel

REGRESSION_MEASURES = ("RMSE", "Rsquared", "MAE")


def regression_measures(predicted: Floats, observed: Floats) -> Floats:
    """A row of `REGRESSION_MEASURES` for each row of `predicted` (models, n).

    Rsquared is the squared correlation, and NaN if either side is constant.
    """
    measures = np.empty((len(predicted), len(REGRESSION_MEASURES)))
    _measure(predicted, observed, measures)
    return measures


@lean_kernel
def _measure(predicted: Floats, y: Floats, out: Floats) -> None:
    n = len(y)
    for m in range(len(predicted)):
        x = predicted[m]
        # Counting from the first value leaves a constant with a spread of exactly 0.
        x_mean = y_mean = squared = absolute = 0.0
        for i in range(n):
            x_mean += x[i] - x[0]
            y_mean += y[i] - y[0]
            squared += (x[i] - y[i]) * (x[i] - y[i])
            absolute += abs(x[i] - y[i])
        x_mean, y_mean = x_mean / n, y_mean / n
        xx = yy = xy = 0.0
        for i in range(n):
            dx, dy = x[i] - x[0] - x_mean, y[i] - y[0] - y_mean
            xx, yy, xy = xx + dx * dx, yy + dy * dy, xy + dx * dy
        explained = (xy / xx) * (xy / yy)
        out[m, 0] = math.sqrt(squared / n)
        out[m, 1] = 1.0 if explained > 1.0 else explained
        out[m, 2] = absolute / n
