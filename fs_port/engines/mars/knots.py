"""List the knots of a parent and a predictor. The list never changes during a pass."""

import math

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from .ordering import Order
from .rounding import NO_MOMENTS, add_row
from .spans import Spans
from .state import KNOT_BLOCK, Entries, Indices, Knots, Record, Scratch

_ABSENT = np.uint32(0xFFFFFFFF)

# For a hinge this low, beside its parent and predictor, R's sum of squares is mostly rounding.
_NOISY_HEIGHT = 1e-8


@lean_step
def list_parent_rows(parent: Floats, slot: Record, entries: Entries, local_row: Indices) -> None:
    """Store the rows where the parent is nonzero, with its values there."""
    rows, values = entries.row[slot.first_entry :], entries.value[slot.first_entry :]
    count, n_positive, largest = 0, 0, 0.0
    for i in range(parent.size):
        rows[np.uint64(count)] = i
        values[np.uint64(count)] = parent[i]
        local_row[i] = count if parent[i] != 0.0 else _ABSENT
        count += parent[i] != 0.0
        n_positive += parent[i] > 0.0
        largest = max(largest, abs(parent[i]))
    slot.n_rows, slot.n_positive, slot.largest = count, n_positive, largest


@lean_step
def list_falling_rows(order: Order, scratch: Scratch, rows: Indices) -> None:
    """The parent's rows from the predictor's top down. Free of branches, which would mispredict."""
    count = 0
    for i in range(order.size - 1, -1, -1):
        row = scratch.local_row[np.uint32(order[np.uint64(i)])]
        rows[np.uint64(count)] = row
        scratch.position[np.uint64(count)] = i
        count += row != _ABSENT


@lean_step
def _append(knots: Knots, pair: Record, end: int, cut: float, spread: float) -> None:
    k = np.uint64(pair.first_knot + pair.n_knots)
    knots.end[k] = end
    knots.cut[k] = cut
    knots.spread[k] = spread
    pair.n_knots += 1


@lean_step
def place_top_knots(
    parent: Floats,
    largest: float,
    order: Order,
    x: Floats,
    top: int,
    spans: Spans,
    knots: Knots,
    pair: Record,
) -> tuple[int, int]:
    """Go down from position ``top`` with R's rounding, for as long as the hinge is nearly 0.

    R counts a row only while its running sum of squares is positive, which here is chance and
    shifts every later knot. Returns the entries passed and the count left until the next knot.
    """
    moments, passed, countdown = NO_MOMENTS, 0, spans.first
    for i in range(top - 1, spans.end - 1, -1):
        cut, above = x[np.uint64(i)], np.uint64(i + 1)
        b = parent[np.uint32(order[above])]
        moments = add_row(moments, b, x[above], cut, x.size)
        noise = _NOISY_HEIGHT * largest * (abs(x[top]) + abs(cut))
        if moments.spread > noise * noise:
            break
        passed += b != 0.0
        countdown -= (b > 0.0) & (moments.spread > 0.0)
        if countdown == 0:
            countdown = spans.between
            if cut < x[top]:
                _append(knots, pair, passed, cut, moments.spread)
    return passed, countdown


@lean_step
def place_knots(
    weights: Floats,
    rows: Indices,
    position: Indices,
    x: Floats,
    start: tuple[int, int],
    all_positive: bool,
    spans: Spans,
    knots: Knots,
    pair: Record,
) -> None:
    """Add a knot just under every so many rows with a positive parent, merging equal ones."""
    passed, countdown = start
    previous = math.inf
    while True:
        if all_positive:
            passed += countdown
            countdown = 0
        while countdown > 0 and passed < weights.size:
            countdown -= weights[rows[passed]] > 0.0
            passed += 1
        if countdown > 0 or passed > weights.size or position[passed - 1] <= spans.end:
            return
        cut = x[position[passed - 1] - 1]
        if cut < previous:
            _append(knots, pair, passed, cut, math.nan)
        previous, countdown = cut, spans.between


@lean_step
def place_linear_term(position: Indices, x: Floats, knots: Knots, pair: Record) -> int:
    """End the list with a hinge under all rows. Returns the number of entries in use.

    That hinge is the linear term plus a multiple of the parent, which the basis holds already.
    Rows at its knot add nothing and are left out, which makes dummy variables cheap.
    """
    floor, listed = x[position[-1]], 0
    if pair.n_knots > 0:
        last = pair.first_knot + pair.n_knots - 1
        floor, listed = min(floor, knots.cut[last]), knots.end[last]
    end = position.size
    while end > listed and x[position[np.uint64(end - 1)]] == floor:
        end -= 1
    for _ in range(KNOT_BLOCK - pair.n_knots % KNOT_BLOCK):
        _append(knots, pair, end, floor, math.inf)
    return end


@lean_step(fastmath={"contract"})
def measure_hinges(
    weights: Floats, entries: Entries, position: Indices, x: Floats, knots: Knots, pair: Record
) -> None:
    """Fill in the entries' values and each hinge's sums, with nothing projected out yet."""
    rows, values = entries.row[pair.first_entry :], entries.value[pair.first_entry :]
    first, stop = np.uint64(pair.first_knot), np.uint64(pair.first_knot + pair.n_knots)
    floor, above, start = knots.cut[stop - np.uint64(1)], knots.cut[first], np.uint32(0)
    b_sum = h_sum = bb = bh = hh = 0.0
    for k in range(first, stop):
        cut = knots.cut[k]
        drop = above - cut
        hh += drop * (2.0 * bh + drop * bb)
        bh += drop * bb
        h_sum += drop * b_sum
        for e in range(np.uint64(start), np.uint64(knots.end[k])):
            b, height = weights[rows[e]], x[position[e]] - cut
            values[e] = height
            h = b * height
            b_sum, h_sum, bb, bh, hh = b_sum + b, h_sum + h, bb + b * b, bh + b * h, hh + h * h
        mean_part = h_sum * h_sum / x.size
        spread = knots.spread[k]  # NaN unless it is set already
        knots.spread[k] = hh - mean_part if math.isnan(spread) else spread
        knots.squares[k] = spread + mean_part if spread < math.inf else hh
        knots.with_linear[k] = hh + (cut - floor) * bh
        above, start = cut, knots.end[k]
    pair.linear_squares = hh
