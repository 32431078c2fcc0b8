"""The groups of rows within which the split and the folds are drawn."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.quantiles import quantiles

MOST_BREAKS = 5


def quantile_intervals(y: Floats, n_breaks: int) -> tuple[Ints, list[float]]:
    """Each value's interval, closed on the right, and the distinct quantiles that bound them."""
    n_breaks = min(max(n_breaks, 2), MOST_BREAKS)
    breaks = sorted(set(quantiles(y, np.arange(n_breaks) / (n_breaks - 1)).tolist()))
    return np.array(breaks[1:-1]).searchsorted(y), breaks


def interval_labels(breaks: list[float]) -> list[str]:
    """The names that R's `cut` gives the intervals."""
    for digits in range(3, 13):
        ends = [f"{value + 0.0:.{digits}g}" for value in breaks]
        if len(set(ends)) == len(ends):
            return [f"{'(' if i else '['}{a},{b}]" for i, (a, b) in enumerate(pairwise(ends))]
    return [f"Range_{i}" for i in range(1, len(breaks))]


def rows_by_group(codes: Ints, groups: Iterable[int]) -> list[Ints]:
    """The ascending rows of each of these groups, leaving out the empty ones."""
    members = ((codes == group).nonzero()[0] for group in groups)
    return [rows for rows in members if len(rows)]
