"""R's default quantiles (type 7), with R's order of operations."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints


def quantile_ranks(n: ArrayLike, probabilities: ArrayLike) -> tuple[Ints, Ints, Floats]:
    """The two 0-based ranks around each quantile of ``n`` values, and the upper one's weight."""
    position = 1 + np.maximum(np.asarray(n) - 1, 0) * np.asarray(probabilities, np.float64)
    below = np.floor(position)
    return below.astype(np.int64) - 1, np.ceil(position).astype(np.int64) - 1, position - below


def interpolate(lower: Floats, upper: Floats, weight: Floats) -> Floats:
    """The quantile between two order statistics. Equal ones give that value, unrounded."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(
            (weight == 0) | (lower == upper), lower, (1 - weight) * lower + weight * upper
        )


def quantiles(x: Floats, probabilities: ArrayLike) -> Floats:
    """Quantiles along the last axis of ``x``, which is not empty and has no missing values."""
    ordered = np.sort(x)
    below, above, weight = quantile_ranks(x.shape[-1], probabilities)
    return interpolate(ordered[..., below], ordered[..., above], weight)
