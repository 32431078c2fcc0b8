"""Search one parent: bring its pairs up to date and offer the best of each for the lead."""

import numpy as np

from ...rbase.arrays import Floats
from .knots import (
    list_falling_rows,
    list_parent_rows,
    measure_hinges,
    place_knots,
    place_linear_term,
    place_top_knots,
)
from .lanes import zeros
from .projections import project_out, score_knots, set_response, sweep, weigh_directions
from .rules import MIN_LINEAR_SQUARES, knot_tolerance, may_be_new_form
from .spans import parent_spans
from .state import (
    KNOT_BLOCK,
    NARROW,
    WIDE,
    Entries,
    Knots,
    Model,
    Predictors,
    Record,
    Scratch,
    Search,
)
from .vectors import lean_step

# A residual sum of squares under this share of the whole is what subtraction left of zero.
_ROUNDING_SHARE = 1e-12


@lean_step
def list_pairs(
    x: Predictors,
    model: Model,
    search: Search,
    entries: Entries,
    knots: Knots,
    scratch: Scratch,
    slot: Record,
) -> None:
    """List the parent's rows, and the knots of each predictor that it lacks."""
    progress, parent = search.progress[0], model.basis[slot.term]
    slot.first_entry = progress.entries_used
    list_parent_rows(parent, slot, entries, scratch.local_row)
    progress.entries_used += slot.n_rows
    weights = entries.value[slot.first_entry : progress.entries_used]
    position, all_positive = scratch.position[: slot.n_rows], slot.n_positive == slot.n_rows
    spans = parent_spans(x.columns.shape, search.rules[0], slot)
    for j in range(len(x.columns)):
        pair, order, values = search.pairs[slot.term, j], x.order[j], x.ascending[j]
        pair.first_entry, pair.first_knot = progress.entries_used, progress.knots_used
        pair.n_knots, pair.gain = 0, -1.0
        if model.dirs[slot.term, j] != 0 or slot.n_rows == 0:
            continue
        rows = entries.row[pair.first_entry :]
        list_falling_rows(order, scratch, rows)
        start = place_top_knots(parent, order, values, np.int64(position[0]), spans, knots, pair)
        place_knots(weights, rows, position, values, start, all_positive, spans, knots, pair)
        progress.entries_used += place_linear_term(position, values, knots, pair)
        progress.knots_used += pair.n_knots
        measure_hinges(weights, entries, position, values, knots, pair)


@lean_step
def make_room(search: Search, entries: Entries, knots: Knots, shape: tuple[int, int]) -> None:
    """Forget all kept projections unless another parent is sure to fit."""
    progress, (p, n) = search.progress[0], shape
    most_knots = p * (n // search.rules[0].closest_knots + 2 * KNOT_BLOCK)
    if (
        progress.entries_used + (p + 1) * n >= entries.row.size
        or progress.knots_used + most_knots > knots.end.size
    ):
        progress.entries_used = progress.knots_used = 0
        for i in range(search.slots.size):
            search.slots[i].seen = 0


@lean_step
def _offer(lead: Record, gain: float) -> bool:
    """Whether ``gain`` takes the lead; the earlier candidate keeps it on a tie."""
    lead.runner_up = max(lead.runner_up, min(gain, lead.gain))
    if gain <= lead.gain:
        return False
    lead.gain = gain
    return True


@lean_step
def score_pair(
    progress: Record, lead: Record, knots: Knots, pair: Record, who: tuple[int, int], gains: Floats
) -> None:
    """Note the best gain of the pair ``who``, a slot and a predictor, and challenge the lead."""
    squares = knots.squares[pair.first_knot + pair.n_knots - 1]
    floor = max(MIN_LINEAR_SQUARES, _ROUNDING_SHARE * pair.linear_squares)
    is_new_form = squares > floor and may_be_new_form(progress, who[0], who[1])
    tolerance = knot_tolerance(progress, is_new_form)
    linear, hinge = score_knots(knots, pair, is_new_form, tolerance, progress.gain_cap, gains)
    pair.gain = max(linear, hinge)
    if pair.gain <= lead.gain:
        _offer(lead, pair.gain)
        return
    lead.slot, lead.predictor = who
    lead.is_new_form, lead.is_linear = is_new_form, _offer(lead, linear)
    for k in range(pair.n_knots):
        if gains[k] > lead.runner_up and _offer(lead, gains[k]):
            lead.cut, lead.is_linear = knots.cut[pair.first_knot + k], False


@lean_step
def absorb_directions(
    model: Model, search: Search, entries: Entries, knots: Knots, scratch: Scratch, index: int
) -> None:
    """Sweep the parent's pairs with the next directions it has not seen; after the last, score.

    A parent that starts afresh sees the current residuals first, so only the directions added
    after that (``listed_at``) change its products with the responses.
    """
    slot, progress, n_responses = search.slots[index], search.progress[0], len(knots.with_response)
    first, available = slot.seen, n_responses + progress.n_terms
    width = NARROW if available - first <= NARROW else WIDE
    slot.seen = min(first + width, available)
    own = slice(slot.first_entry, slot.first_entry + slot.n_rows)
    directions = model.directions[first : slot.seen]
    weigh_directions(directions, entries.row[own], entries.value[own], width, scratch.weights)
    for j in range(search.pairs.shape[1]):
        pair = search.pairs[slot.term, j]
        if pair.n_knots == 0:
            continue
        if width == NARROW:
            sweep(zeros(NARROW), entries, knots, pair, scratch)
        else:
            sweep(zeros(WIDE), entries, knots, pair, scratch)
        for lane in range(slot.seen - first):
            products, term = scratch.products[lane], first + lane - n_responses
            if term < 0:
                set_response(products, knots.with_response[first + lane], pair)
            else:
                loadings = model.loadings[term][: n_responses if term >= slot.listed_at else 0]
                project_out(products, loadings, knots, pair)
        if slot.seen == available:
            score_pair(progress, search.lead[0], knots, pair, (index, j), scratch.gains)
            slot.gain = max(slot.gain, pair.gain)
