"""The near-zero-variance filter (caret::nearZeroVar with its default cuts)."""

import numpy as np

from ...rbase.arrays import Bools, Floats

FREQUENCY_RATIO = 19
PERCENT_DISTINCT = 10


def near_zero_variance(columns: Floats) -> Bools:
    """Mark each row of `columns` (p, n) that is constant, or has few values and one dominant."""
    ascending = np.sort(columns, axis=1)
    changes = ascending[:, 1:] != ascending[:, :-1]
    n_distinct = 1 + changes.sum(axis=1)
    flagged: Bools = n_distinct == 1
    few_values = 100 * n_distinct <= PERCENT_DISTINCT * columns.shape[1]
    for j in np.flatnonzero(few_values & ~flagged):
        flagged[j] = _is_dominated(ascending[j], changes[j])
    return flagged


def _is_dominated(ascending: Floats, changes: Bools) -> bool:
    """Whether the commonest value outnumbers the next commonest by more than the ratio."""
    ends = np.flatnonzero(changes)
    below, above = ascending[ends], ascending[ends + 1]
    # R's table() counts values together when they print alike at 15 digits.
    apart = above - below > 1e-14 * np.abs(above)
    for k in np.flatnonzero(~apart):
        apart[k] = f"{below[k]:.15g}" != f"{above[k]:.15g}"
    edges = np.concatenate(([-1], ends[apart], [len(changes)]))
    counts = np.sort(edges[1:] - edges[:-1])
    return len(counts) > 1 and bool(counts[-1] > FREQUENCY_RATIO * counts[-2])
