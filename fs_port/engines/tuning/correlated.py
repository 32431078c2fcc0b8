"""The correlation filter (caret::findCorrelation), with its two rules."""

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.sums import mean
from .correlation import absolute_correlations

ALL_PAIRS_FROM = 100


def correlated_columns(columns: Floats, cutoff: float) -> list[int]:
    """Which rows of `columns` (p, n) to drop, in the order R names them. None is constant."""
    if len(columns) < 2:
        return []
    matrix = absolute_correlations(columns, cutoff)
    if np.count_nonzero(matrix > cutoff) <= len(matrix):
        return []
    rule = _drop_one_at_a_time if len(matrix) < ALL_PAIRS_FROM else _drop_from_every_pair
    return rule(matrix, cutoff)


def _drop_one_at_a_time(matrix: Floats, cutoff: float) -> list[int]:
    live = ~np.eye(len(matrix), dtype=bool)
    averages = np.array([mean(row[others]) for row, others in zip(matrix, live, strict=True)])
    ranked = np.argsort(-averages, kind="stable")
    matrix = matrix[np.ix_(ranked, ranked)]
    dropped = np.zeros(len(matrix), bool)
    for i, j in np.argwhere(np.triu(matrix > cutoff, 1)).tolist():
        if not live[i, j]:
            continue
        # findCorrelation sets row i against all rows but j, where row j was surely meant.
        not_in_row_j = live.copy()
        not_in_row_j[j] = False
        loser = i if mean(matrix[i, live[i]]) > mean(matrix[not_in_row_j]) else j
        dropped[loser] = True
        live[loser] = live[:, loser] = False
    return list(ranked[dropped].tolist())


def _drop_from_every_pair(matrix: Floats, cutoff: float) -> list[int]:
    # R ranks the averages as text, at 15 digits.
    averages = np.array([float(f"{mean(row):.15g}") for row in matrix])
    pairs = np.tril(matrix > cutoff, -1)  # a row for the later member, a column for the earlier
    later_goes = np.greater.outer(averages, averages)
    later = np.flatnonzero((pairs & later_goes).any(axis=1))
    pairs &= ~later_goes
    earlier = np.flatnonzero(pairs.any(axis=0))
    earlier = earlier[np.argsort(pairs.argmax(axis=0)[earlier], kind="stable")]
    return list(dict.fromkeys([*later.tolist(), *earlier.tolist()]))
