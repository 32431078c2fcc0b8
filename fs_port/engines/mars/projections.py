"""Keep each hinge's sums up to date as the basis grows, and score the hinges from them."""

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from ..lanes import Lanes, largest, load_block, spreader, store_block, store_column, where_above
from .state import KNOT_BLOCK, Entries, Indices, Knots, Record, Scratch

#: What `score_knots` gives a knot that may not be chosen.
RULED_OUT = -1.0

_knot_lanes = spreader(KNOT_BLOCK, fused=True)


@lean_step
def weigh_directions(
    directions: Floats, rows: Indices, parent: Floats, width: int, weights: Floats
) -> None:
    """Lay out parent times direction with the ``width`` directions of a row side by side."""
    for lane in range(width):
        direction = directions[min(lane, len(directions) - 1)]
        for i in range(rows.size):
            weights[np.uint64(i * width + lane)] = parent[i] * direction[rows[i]]


@lean_step
def sweep(zero: Lanes, entries: Entries, knots: Knots, pair: Record, scratch: Scratch) -> None:
    """Multiply every hinge of the pair with the weighed directions, in one pass down its rows."""
    rows, values = entries.row[pair.first_entry :], entries.value[pair.first_entry :]
    ends, cuts = knots.end[pair.first_knot :], knots.cut[pair.first_knot :]
    slope = product = zero
    above, start = cuts[0], np.uint64(0)
    for k in range(pair.n_knots):
        run_slope = run_product = zero
        while start < ends[k]:
            weight = load_block(scratch.weights, rows[start], zero)
            run_slope = run_slope + weight
            run_product = run_product + weight * values[start]
            start += np.uint64(1)
        product = product + (run_product + slope * (above - cuts[k]))
        slope = slope + run_slope
        above = cuts[k]
        store_column(scratch.products, k, product)


@lean_step
def set_response(products: Floats, with_response: Floats, pair: Record) -> None:
    """Start a response's sums from the hinges' products with its residual."""
    first, quad = pair.first_knot // KNOT_BLOCK, _knot_lanes(0.0, np.float64)
    for block in range(pair.n_knots // KNOT_BLOCK):
        store_block(with_response, first + block, load_block(products, block, quad))


@lean_step
def project_out(products: Floats, loadings: Floats, knots: Knots, pair: Record) -> None:
    """Take a unit vector out of the sums, given its products with the hinges and responses."""
    first, quad = pair.first_knot // KNOT_BLOCK, _knot_lanes(0.0, np.float64)
    n_blocks, on_linear = pair.n_knots // KNOT_BLOCK, products[pair.n_knots - 1]
    for block in range(n_blocks):
        product, at = load_block(products, block, quad), first + block
        store_block(knots.squares, at, load_block(knots.squares, at, quad) - product * product)
        store_block(
            knots.with_linear, at, load_block(knots.with_linear, at, quad) - product * on_linear
        )
    for r in range(loadings.size):
        sums, loading = knots.with_response[r], loadings[r]
        for block in range(n_blocks):
            at = first + block
            store_block(
                sums, at, load_block(sums, at, quad) - load_block(products, block, quad) * loading
            )


@lean_step
def score_knots(
    knots: Knots, pair: Record, with_linear: bool, tolerance: float, cap: float, gains: Floats
) -> tuple[float, float]:
    """Fill ``gains`` with each knot's drop in RSS. Returns the linear term's and their largest."""
    first, quad = pair.first_knot // KNOT_BLOCK, _knot_lanes(0.0, np.float64)
    last = np.uint64(pair.first_knot + pair.n_knots - 1)
    inverse = 1.0 / knots.squares[last] if with_linear else 0.0
    linear = 0.0
    for r in range(len(knots.with_response)):
        linear += knots.with_response[r, last] * knots.with_response[r, last] * inverse
    best = quad + RULED_OUT
    for block in range(pair.n_knots // KNOT_BLOCK):
        at = first + block
        overlap = load_block(knots.with_linear, at, quad)
        share = overlap * inverse
        squares = load_block(knots.squares, at, quad) - overlap * share
        explained = quad
        for r in range(len(knots.with_response)):
            product = (
                load_block(knots.with_response[r], at, quad) - share * knots.with_response[r, last]
            )
            explained = explained + product * product
        gain = explained / squares + linear
        gain = where_above(squares, load_block(knots.spread, at, quad) * tolerance, gain, RULED_OUT)
        gain = where_above(cap, gain, gain, RULED_OUT)
        store_block(gains, block, gain)
        best = where_above(gain, best, gain, best)
    return linear, largest(best)
