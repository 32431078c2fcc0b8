"""Every cut of a node scored at once, in 32-bit integers, to within a known error.

The rows are standardised and rounded, then added up by the gap between cuts that they fall in.
That shows which cuts can win. When there is more than one, ``settling`` decides as R would.
"""

import math

import numpy as np

from ...rbase.arrays import Floats, Ints
from .compiling import step
from .cuts import last_not_above
from .lanes import LANES, load, spread, sqrt, store, to_float32, to_int32, total, where_above
from .structures import LEAST_VARIANCE, MARGIN, Positions, Rounded, Singles
from .workspace import Candidates, Sums

RULED_OUT = -1.0

# Standardised values of m rows sum to at most m in size, so this over m is a scale that fits.
_INTEGER_RANGE = 2.0e9
_SINGLE_FLOAT_ERROR = 1e-6  # relative, on the root of a score: about four times the worst case
_FEW_CUTS = 48


@step
def score_roughly(
    blocks: Floats, rows: Positions, count: int, found: Candidates, sums: Sums
) -> None:
    """Fill in the candidates' sizes and approximate scores, and the responses' exact moments."""
    for k in range(count):
        cuts = found.cuts[k, : found.n_cuts[k]]
        if cuts.size <= _FEW_CUTS:
            _bin_by_comparing(cuts, rows.size, found.bins[k], found.left_sizes[k], sums.rows_above)
        else:
            _bin_by_searching(cuts, found.bins[k, : rows.size], found.left_sizes[k])
        found.bins[k, rows.size] = 0  # rows are added in pairs
        found.n_live[k] = 0
        for c in range(cuts.size):
            found.scores[k, c] = 0
    for block in range(len(blocks)):
        _score_block(blocks[block], block * LANES, rows, count, found, sums)


@step
def _bin_by_comparing(
    cuts: Positions, size: int, bins: Positions, left_sizes: Ints, rows_above: Positions
) -> None:
    none, one = spread(0, np.uint32), spread(1, np.uint32)
    store(bins, size, none)
    for c in range(cuts.size):
        store(rows_above, c * LANES, none)
    for first in range(0, size, LANES):
        ranks, cuts_below = load(bins, first), none
        for c in range(cuts.size):
            above = where_above(ranks, spread(cuts[c], np.uint32), one, none)
            cuts_below = cuts_below + above
            store(rows_above, c * LANES, load(rows_above, c * LANES) + above)
        store(bins, first, cuts_below)
    for c in range(cuts.size):
        left_sizes[c] = size - total(load(rows_above, c * LANES))


@step
def _bin_by_searching(cuts: Positions, bins: Positions, left_sizes: Ints) -> None:
    for c in range(cuts.size):
        left_sizes[c] = 0
    for i in range(bins.size):
        place = last_not_above(cuts, bins[i])
        bins[i] = place + (cuts[place] < bins[i])
        if bins[i] < cuts.size:
            left_sizes[bins[i]] += 1
    for c in range(1, cuts.size):
        left_sizes[c] += left_sizes[c - 1]


@step
def _score_block(
    block: Floats, first: int, rows: Positions, count: int, found: Candidates, sums: Sums
) -> None:
    is_rounded = False
    for k in range(count):
        counts = found.response_counts[min(k, len(found.responses) - 1), first : first + LANES]
        if total(load(counts, 0)) == 0:
            continue
        if not is_rounded:
            _take_moments(block, first, rows, sums)
            _round_rows(first, rows.size, sums)
            is_rounded = True
        found.n_live[k] += total(load(counts, 0) * load(sums.is_live, 0))
        _add_by_bin(found.bins[k], sums.rounded[: rows.size + 1], sums.by_bin[0], sums.by_bin[1])
        left_sizes = found.left_sizes[k, : found.n_cuts[k]]
        _add_scores(counts, rows.size, left_sizes, found.scores[k], sums.by_bin)


@step
def _take_moments(block: Floats, first: int, rows: Positions, sums: Sums) -> None:
    """R's two plain passes in the node's row order, so these are R's values to the last bit."""
    size = spread(rows.size, np.float64)
    column_sums = squares = spread(0, np.float64)
    for i in range(rows.size):
        row = load(block, rows[i] * LANES)
        store(sums.gathered, i * LANES, row)
        column_sums = column_sums + row
    means = column_sums / size
    for i in range(rows.size):
        centred = load(sums.gathered, i * LANES) - means
        squares = squares + centred * centred
    store(sums.means, first, means)
    store(sums.variances, first, squares / size)


@step
def _round_rows(first: int, size: int, sums: Sums) -> None:
    """A column that is not live becomes zeros."""
    means, variances = load(sums.means, first), load(sums.variances, first)
    least = spread(LEAST_VARIANCE, np.float64)
    scales = spread(_INTEGER_RANGE / size, np.float64) / sqrt(variances)
    scales = where_above(variances, least, scales, spread(0, np.float64))
    store(
        sums.is_live, 0, where_above(variances, least, spread(1, np.float32), spread(0, np.float32))
    )
    for i in range(size):
        store(sums.rounded, i * LANES, to_int32((load(sums.gathered, i * LANES) - means) * scales))
    store(sums.rounded, size * LANES, spread(0, np.int32))


@step
def _add_by_bin(bins: Positions, rounded: Rounded, even: Rounded, odd: Rounded) -> None:
    """Two tables, so that neighbouring rows of one bin do not wait for each other."""
    for pair in range(len(rounded) >> 1):
        i = 2 * pair
        place = bins[i] * LANES
        store(even, place, load(even, place) + load(rounded, i * LANES))
        place = bins[i + 1] * LANES
        store(odd, place, load(odd, place) + load(rounded, (i + 1) * LANES))


@step
def _add_scores(
    counts: Singles, size: int, left_sizes: Ints, scores: Floats, by_bin: Rounded
) -> None:
    even, odd, none = by_bin[0], by_bin[1], spread(0, np.int32)
    whole = none
    for place in range(0, (left_sizes.size + 1) * LANES, LANES):
        whole = whole + load(even, place) + load(odd, place)
        store(even, place, whole)
        store(odd, place, none)
    weights = load(counts, 0)
    for c in range(left_sizes.size):
        left_sums = load(even, c * LANES)
        left, right = to_float32(left_sums), to_float32(whole - left_sums)
        n_left = spread(left_sizes[c], np.float32)
        n_right = spread(size - left_sizes[c], np.float32)
        scores[c] += total((left * left * n_right + right * right * n_left) * weights)
        store(even, c * LANES, none)
    store(even, left_sizes.size * LANES, none)


@step
def shortlist(split_weights: Floats, size: int, count: int, found: Candidates) -> int:
    """Mark the score of every cut that cannot win as ruled out. Return how many are left."""
    scale = _INTEGER_RANGE / size
    rounding = 0.5 * math.sqrt(size) / scale  # the most it can move the root of a score
    floor, slack = 0.0, 0.0
    for k in range(count):
        weight, best = split_weights[found.variables[k]], 0.0
        for c in range(found.n_cuts[k]):
            n_left = found.left_sizes[k, c]
            found.scores[k, c] /= found.n_live[k] * n_left * (size - n_left) * scale * scale
            best = found.scores[k, c] if found.scores[k, c] > best else best
        lowest = math.sqrt(best) * (1 - _SINGLE_FLOAT_ERROR) - rounding
        if lowest > 0 and weight * lowest * lowest > floor:
            floor = weight * lowest * lowest
        slack += MARGIN * (1 + weight * found.n_cuts[k])  # near-ties can form a chain
    left_in = 0
    for k in range(count):
        needed = 0.0
        if floor > slack:
            needed = math.sqrt((floor - slack) / split_weights[found.variables[k]])
        needed = needed * (1 - _SINGLE_FLOAT_ERROR) - rounding
        for c in range(found.n_cuts[k]):
            can_win = found.n_live[k] > 0 and found.scores[k, c] >= needed * abs(needed)
            found.scores[k, c] = found.scores[k, c] if can_win else RULED_OUT
            left_in += can_win
    return left_in
