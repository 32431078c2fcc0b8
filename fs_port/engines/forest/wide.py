"""Scoring the cuts of a node with far fewer rows than responses, through the rows' products.

A score is a sum over responses of squared sums over rows. So it is also a sum, over pairs of rows
on one side, of their inner products, and these are the same for every cut. In doubles, on so few
rows, that is much closer to R's score than the margin, so nothing is left to settle.
"""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_step
from ..lanes import Lanes, aligned_zeros, sqrt, store, total, where_above
from .instructions import LANES, check_interrupt, load, spread
from .layout import blocks_for
from .screening import take_node_moments
from .structures import AUTO, LEAST_VARIANCE, Positions, Settings, Singles
from .workspace import Candidates

_LEAST_RESPONSES = 128
_MOST_ROWS = 2048
_LARGEST_WEIGHT = 10  # a greater one lifts R's rounding toward the margin

# A node of many rows checks for Ctrl-C after every so many columns.
_MANY_ROWS = 256
_CHECK_EVERY = 256


class Products(NamedTuple):
    """Room for the nodes that are scored this way, which have at most ``most_rows`` rows."""

    most_rows: int
    table: Floats  # for each block of LANES rows in turn, its products with every row
    by_bin: Floats  # all zero between uses


def new_products(settings: Settings, split_weights: Floats) -> Products | None:
    """None if no node of this forest would gain."""
    is_wide = settings.method == AUTO and settings.ytry >= _LEAST_RESPONSES
    if not is_wide or split_weights.max() > _LARGEST_WEIGHT:
        return None
    rows = min(settings.sampsize, settings.ytry // 4, settings.mtry // 2, _MOST_ROWS)
    padded = blocks_for(rows) * LANES
    return Products(rows, aligned_zeros((padded * padded,)), aligned_zeros((rows, LANES)))


@lean_step
def score_by_products(
    blocks: Floats,
    rows: Positions,
    count: int,
    found: Candidates,
    gathered: Floats,
    products: Products,
) -> None:
    """Fill in the binned candidates' scores."""
    size, table = rows.size, products.table
    n_live = _fill_table(blocks, rows, found.response_counts[0], gathered, table)
    for k in range(count):
        left_sizes, scores = found.left_sizes[k, : found.n_cuts[k]], found.scores[k]
        for first in range(0, size, LANES):
            _add_pairs(
                table[first * size :],
                found.bins[k, :size],
                load(found.bins[k], first),
                left_sizes,
                products.by_bin,
                scores,
            )
        for c in range(left_sizes.size):
            scores[c] /= n_live
        if size > _MANY_ROWS and k % _CHECK_EVERY == 0:
            check_interrupt()


@lean_step
def _fill_table(
    blocks: Floats, rows: Positions, counts: Singles, z: Floats, table: Floats
) -> float:
    """The inner products of the rows' standardised live responses. Return how many are live."""
    size, n_live = rows.size, 0.0
    for first in range(0, (size + LANES - 1) // LANES * LANES * size, LANES):
        store(table, first, spread(0, np.float64))
    for first in range(0, counts.size, LANES):
        means, variances = take_node_moments(blocks[first // LANES], rows, z)
        is_live = where_above(variances, LEAST_VARIANCE, 1.0, 0.0)
        is_live = where_above(load(counts, first), np.float32(0), is_live, 0.0)
        scales = where_above(is_live, 0.0, 1.0 / sqrt(variances), 0.0)
        n_live += total(is_live)
        for i in range(size):
            row = (load(z, i * LANES) - means) * scales
            store(z, i * LANES, row)
            products = table[_place(i, 0, size) :]
            for j in range(i + 1):
                products[j * LANES] += total(row * load(z, j * LANES))
        if size > _MANY_ROWS and first % _CHECK_EVERY == 0:
            check_interrupt()
    for i in range(size):
        for j in range(i):
            table[_place(j, i, size)] = table[_place(i, j, size)]
    return n_live


@lean_step
def _place(i: int, j: int, size: int) -> int:
    return (i - i % LANES) * size + j * LANES + i % LANES


@lean_step
def _add_pairs(
    block: Floats,
    bins: Positions,
    own_bins: Lanes,
    left_sizes: Ints,
    by_bin: Floats,
    scores: Floats,
) -> None:
    """Add to each score the pairs whose first row is one of a block, with these bins."""
    for j in range(bins.size):
        place = bins[j] * LANES
        store(by_bin, place, load(by_bin, place) + load(block, j * LANES))
    whole = left = none = spread(0, np.float64)
    for c in range(left_sizes.size + 1):
        whole = whole + load(by_bin, c * LANES)
    for c in range(left_sizes.size):
        left = left + load(by_bin, c * LANES)
        store(by_bin, c * LANES, none)
        over_left, over_right = 1 / left_sizes[c], 1 / (bins.size - left_sizes[c])
        scores[c] += total(
            where_above(own_bins, np.uint32(c), (whole - left) * over_right, left * over_left)
        )
    store(by_bin, left_sizes.size * LANES, none)
