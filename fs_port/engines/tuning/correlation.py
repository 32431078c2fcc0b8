"""Absolute Pearson correlations, to R's last bit where the correlation filter can tell."""

import math

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import fma, lean_kernel, lean_step
from ...rbase.sums import add, divide, mean, two_sum

_WITHIN_ROUNDING = 1e-11
_PRODUCTS_BETWEEN_PAUSES = 20_000_000_000  # back to Python now and then, to notice Ctrl-C


def absolute_correlations(columns: Floats, cutoff: float) -> Floats:
    """The (p, p) matrix for the rows of `columns` (p, n), none of which is constant.

    A column and its copy in other units tie on paper, as does a correlation equal to `cutoff`.
    Rounding then decides which column goes, so those columns get correctly rounded values.
    """
    # A power of two changes no digit, and keeps the products of squares in range.
    columns = np.ldexp(columns, -np.frexp(np.abs(columns).max(axis=1, keepdims=True))[1])
    centred = columns - columns.mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, np.newaxis]
    matrix = _gram_matrix(centred)
    np.abs(matrix, out=matrix)
    np.fill_diagonal(matrix, -1.0)
    at_cutoff = (matrix > cutoff - _WITHIN_ROUNDING) & (matrix < cutoff + _WITHIN_ROUNDING)
    delicate = np.flatnonzero((at_cutoff | (matrix > 1 - _WITHIN_ROUNDING)).any(axis=1))
    if len(delicate):
        centres = np.array([mean(column) for column in columns])
        for j in delicate.tolist():
            _rounded_once(columns, centres, j, matrix[j])
            matrix[:, j] = matrix[j]
    np.fill_diagonal(matrix, 1.0)
    return matrix


def _gram_matrix(columns: Floats) -> Floats:
    p, n = columns.shape
    matrix, stride = np.zeros((p, p)), 1 + _PRODUCTS_BETWEEN_PAUSES // p**2
    for start in range(0, n, stride):
        block = columns[:, start : start + stride]
        matrix += block @ block.T
    return matrix


@lean_step
def _cross_product(x: Floats, x_centre: float, y: Floats, y_centre: float) -> tuple[float, float]:
    high = low = 0.0
    for i in range(len(x)):
        a, a_rest = two_sum(x[i], -x_centre)
        b, b_rest = two_sum(y[i], -y_centre)
        product = a * b
        high, low = add(high, low, product)
        low += fma(a, b, -product) + (a * b_rest + b * a_rest)
    return two_sum(high, low)


@lean_kernel
def _rounded_once(columns: Floats, centres: Floats, j: int, out: Floats) -> None:
    """Column j's absolute correlation with every column, carried in pairs of doubles."""
    x = columns[j]
    xx, xx_rest = _cross_product(x, centres[j], x, centres[j])
    for k in range(len(columns)):
        y = columns[k]
        yy, yy_rest = _cross_product(y, centres[k], y, centres[k])
        xy, xy_rest = _cross_product(x, centres[j], y, centres[k])
        square = xx * yy
        square_rest = fma(xx, yy, -square) + (xx * yy_rest + yy * xx_rest)
        root = math.sqrt(square)
        root_rest = (fma(-root, root, square) + square_rest) / (2.0 * root)
        out[k] = min(abs(divide(xy, xy_rest - xy / root * root_rest, root)), 1.0)
