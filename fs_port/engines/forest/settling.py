"""The choice among cuts that score almost alike, in R's own order of operations.

In a node of some 100,000 rows R's rounding alone exceeds the margin by which a cut has to win.
"""

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_step
from ..lanes import store, total
from .instructions import LANES, load, spread
from .screening import RULED_OUT
from .sorting import sort
from .structures import LEAST_VARIANCE, MARGIN, Positions, Predictors, Singles
from .workspace import Candidates, Scratch, Sums

_PLACE_BITS = 32


@lean_step
def score_exactly(
    data: Predictors, rows: Positions, k: int, found: Candidates, sums: Sums, scratch: Scratch
) -> None:
    """Replace the scores of one candidate's shortlisted cuts by R's."""
    own = min(k, len(found.responses) - 1)
    counts, moved = found.response_counts[own], -1
    for c in range(found.n_cuts[k]):
        if found.scores[k, c] == RULED_OUT:
            continue
        if moved < 0:
            _sort_rows(data.ranks[found.variables[k]], rows, scratch.keys, scratch.spare_keys)
            _put_all_right(data.blocks, counts, rows, sums)
            moved = 0
        n_left = found.left_sizes[k, c]
        _move_left(data.blocks, counts, scratch.keys[moved:n_left], sums)
        found.scores[k, c] = _score(found.responses[own], n_left, rows.size - n_left, sums)
        moved = n_left


@lean_step
def best_cut(split_weights: Floats, count: int, found: Candidates) -> tuple[int, int]:
    """The variable and rank that win: first within each variable, then among the variables."""
    variable, cut, best = -1, -1, -np.inf
    for k in range(count):
        own_cut, own_best = -1, -np.inf
        for c in range(found.n_cuts[k]):
            if found.scores[k, c] != RULED_OUT and found.scores[k, c] - own_best > MARGIN:
                own_cut, own_best = found.cuts[k, c], found.scores[k, c]
        weighted = own_best * split_weights[found.variables[k]]
        if own_cut >= 0 and weighted - best > MARGIN:
            variable, cut, best = found.variables[k], own_cut, weighted
    return variable, cut


@lean_step
def _sort_rows(ranks: Positions, rows: Positions, ordered: Ints, spare: Ints) -> None:
    for i in range(rows.size):
        ordered[i] = (np.int64(ranks[rows[i]]) << _PLACE_BITS) + i
    sort(ordered, rows.size, spare)
    for i in range(rows.size):
        ordered[i] = rows[ordered[i] & ((1 << _PLACE_BITS) - 1)]


@lean_step
def _put_all_right(blocks: Floats, counts: Singles, rows: Positions, sums: Sums) -> None:
    for first in range(0, counts.size, LANES):
        if total(load(counts, first)) > 0:
            block, means = blocks[first // LANES], load(sums.means, first)
            right = spread(0, np.float64)
            store(sums.left, first, right)
            for i in range(rows.size):
                right = right + (load(block, rows[i] * LANES) - means)
            store(sums.right, first, right)


@lean_step
def _move_left(blocks: Floats, counts: Singles, rows: Ints, sums: Sums) -> None:
    for first in range(0, counts.size, LANES):
        if total(load(counts, first)) > 0:
            block, means = blocks[first // LANES], load(sums.means, first)
            left, right = load(sums.left, first), load(sums.right, first)
            for i in range(rows.size):
                centred = load(block, rows[i] * LANES) - means
                left, right = left + centred, right - centred
            store(sums.left, first, left)
            store(sums.right, first, right)


@lean_step
def _score(responses: Positions, n_left: int, n_right: int, sums: Sums) -> float:
    score, n_live = 0.0, 0
    for column in responses:
        variance, left, right = sums.variances[column], sums.left[column], sums.right[column]
        if variance > LEAST_VARIANCE:
            score += left * left / (n_left * variance) + right * right / (n_right * variance)
            n_live += 1
    return score / n_live
