"""Every cut of a node scored at once, in 32-bit integers, to within a known error.

The rows are standardised and rounded, then added up by the gap between cuts that they fall in.
That shows which cuts can win. When there is more than one, ``settling`` decides as R would.
"""

import math

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_step
from ..lanes import Lanes, sqrt, store, to_float32, to_int32, total, where_above
from .batches import JOB_CYCLES
from .cuts import last_not_above
from .instructions import LANES, check_interrupt, load, spread
from .pairing import add_by_pair, is_paired, take_margin
from .structures import LEAST_VARIANCE, MARGIN, Positions, Rounded
from .workspace import Candidates, Sums

RULED_OUT = -1.0

# Standardised values of m rows sum to at most m in size, so this over m is a scale that fits.
_INTEGER_RANGE = 2.0e9
_SINGLE_FLOAT_ERROR = 1e-6  # relative, on the root of a score: about four times the worst case
_FEW_CUTS = 48


@lean_step
def bin_rows(size: int, count: int, found: Candidates, rows_above: Positions) -> None:
    """Turn the candidates' ranks into bins, and count the rows left of each cut."""
    for k in range(count):
        cuts = found.cuts[k, : found.n_cuts[k]]
        if cuts.size <= _FEW_CUTS:
            _bin_by_comparing(cuts, size, found.bins[k], found.left_sizes[k], rows_above)
        else:
            _bin_by_searching(cuts, found.bins[k, :size], found.left_sizes[k])
        found.bins[k, size] = 0  # rows are added in pairs
        found.n_live[k] = 0
        for c in range(cuts.size):
            found.scores[k, c] = 0


@lean_step
def score_roughly(
    blocks: Floats, rows: Positions, count: int, found: Candidates, sums: Sums
) -> None:
    """Fill in the binned candidates' approximate scores, and their responses' exact moments."""
    even, odd, rounded = sums.by_bin[0], sums.by_bin[1], sums.rounded[: rows.size + 1]
    for first in range(0, sums.means.size, LANES):
        if count * rows.size * len(blocks) > JOB_CYCLES:
            check_interrupt()
        is_rounded, tabled = False, -1
        for k in range(count):
            counts = load(found.response_counts[min(k, len(found.responses) - 1)], first)
            if total(counts) == 0:
                continue
            if not is_rounded:
                means, variances = take_node_moments(blocks[first // LANES], rows, sums.gathered)
                store(sums.means, first, means)
                store(sums.variances, first, variances)
                _round_rows(sums.gathered[: rows.size], means, variances, rounded)
                is_rounded = True
            weights = where_above(
                load(sums.variances, first), LEAST_VARIANCE, counts, np.float32(0)
            )
            found.n_live[k] += total(weights)
            if is_paired(k, rows.size, found.n_cuts[:count], sums.by_pair):
                if tabled != k // 2:
                    tabled = k // 2
                    add_by_pair(found.bins[k & ~1], found.bins[k | 1], rounded, sums.by_pair)
                take_margin(sums.by_pair, k % 2, even)
            elif found.n_cuts[k] == 1:
                _add_by_side(found.bins[k], rounded, even)
            else:
                _add_by_bin(found.bins[k], rounded, even, odd)
            left_sizes = found.left_sizes[k, : found.n_cuts[k]]
            _add_scores(weights, rows.size, left_sizes, even, odd, found.scores[k])


@lean_step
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


@lean_step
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


@lean_step
def take_node_moments(block: Floats, rows: Positions, gathered: Floats) -> tuple[Lanes, Lanes]:
    """R's two plain passes in the node's row order, so these are R's values to the last bit."""
    column_sums = squares = spread(0, np.float64)
    for i in range(rows.size):
        row = load(block, rows[i] * LANES)
        store(gathered, i * LANES, row)
        column_sums = column_sums + row
    means = column_sums / float(rows.size)
    for i in range(rows.size):
        centred = load(gathered, i * LANES) - means
        squares = squares + centred * centred
    return means, squares / float(rows.size)


@lean_step
def _round_rows(gathered: Floats, means: Lanes, variances: Lanes, rounded: Rounded) -> None:
    """A column that is not live becomes zeros, as does one more row."""
    size = len(gathered)
    scales = where_above(variances, LEAST_VARIANCE, _INTEGER_RANGE / size / sqrt(variances), 0.0)
    for i in range(size):
        store(rounded, i * LANES, to_int32((load(gathered, i * LANES) - means) * scales))
    store(rounded, size * LANES, spread(0, np.int32))


@lean_step
def _add_by_bin(bins: Positions, rounded: Rounded, even: Rounded, odd: Rounded) -> None:
    """Two tables, so that neighbouring rows of one bin do not wait for each other."""
    for pair in range(len(rounded) >> 1):
        i = 2 * pair
        place = bins[i] * LANES
        store(even, place, load(even, place) + load(rounded, i * LANES))
        place = bins[i + 1] * LANES
        store(odd, place, load(odd, place) + load(rounded, (i + 1) * LANES))


@lean_step
def _add_by_side(bins: Positions, rounded: Rounded, by_bin: Rounded) -> None:
    """With a single cut, as in a dummy, both sums can stay in registers."""
    whole = right = spread(0, np.int32)
    for i in range(len(rounded) - 1):
        row = load(rounded, i * LANES)
        whole, right = whole + row, right + row * spread(bins[i], np.int32)
    store(by_bin, 0, whole - right)
    store(by_bin, LANES, right)


@lean_step
def _add_scores(
    weights: Lanes, size: int, left_sizes: Ints, even: Rounded, odd: Rounded, scores: Floats
) -> None:
    """Add each cut's score times the sizes of its sides, in rounded units. Clear the tables."""
    whole = none = spread(0, np.int32)
    for place in range(0, (left_sizes.size + 1) * LANES, LANES):
        whole = whole + load(even, place) + load(odd, place)
        store(even, place, whole)
        store(odd, place, none)
    for c in range(left_sizes.size):
        left_sums = load(even, c * LANES)
        left, right = to_float32(left_sums), to_float32(whole - left_sums)
        n_left, n_right = np.float32(left_sizes[c]), np.float32(size - left_sizes[c])
        scores[c] += total((left * left * n_right + right * right * n_left) * weights)
        store(even, c * LANES, none)
    store(even, left_sizes.size * LANES, none)


@lean_step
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
