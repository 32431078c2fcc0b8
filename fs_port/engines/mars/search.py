"""Search one parent: bring its pairs up to date and offer the best of each for the lead."""

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from ..lanes import spreader
from .knots import (
    list_falling_rows,
    list_parent_rows,
    measure_hinges,
    place_knots,
    place_linear_term,
    place_top_knots,
)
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

# A residual sum of squares under this share of the whole is what subtraction left of zero.
_ROUNDING_SHARE = 1e-12
_TERMS_BETWEEN_CLEARINGS = 12

_narrow_lanes, _wide_lanes = spreader(NARROW, fused=True), spreader(WIDE, fused=True)


@lean_step(inline="always")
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
    slot.first_entry, slot.listed_at = progress.entries_used, progress.n_terms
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
        start = place_top_knots(
            parent, slot.largest, order, values, position[0], spans, knots, pair
        )
        place_knots(weights, rows, position, values, start, all_positive, spans, knots, pair)
        progress.entries_used += place_linear_term(position, values, knots, pair)
        progress.knots_used += pair.n_knots
        measure_hinges(weights, entries, position, values, knots, pair)
    slot.end_entry, slot.end_knot = progress.entries_used, progress.knots_used


@lean_step
def make_room(search: Search, entries: Entries, knots: Knots, shape: tuple[int, int]) -> None:
    """Forget kept projections, the last listed first, until another parent is sure to fit.

    Every few steps all of them go, since the early ones may have left the queue's front.
    """
    progress, (p, n) = search.progress[0], shape
    most_entries = entries.row.size - (p + 1) * n - 1
    most_knots = knots.end.size - p * (n // search.rules[0].closest_knots + 2 * KNOT_BLOCK)
    if progress.entries_used <= most_entries and progress.knots_used <= most_knots:
        return
    if progress.n_terms >= progress.cleared_at + _TERMS_BETWEEN_CLEARINGS:
        progress.cleared_at, most_entries = progress.n_terms, -1
    for index in range(progress.next_slot):
        slot = search.slots[index]
        if slot.seen > 0 and (slot.end_entry > most_entries or slot.end_knot > most_knots):
            progress.entries_used = min(progress.entries_used, slot.first_entry)
            progress.knots_used = min(progress.knots_used, search.pairs[slot.term, 0].first_knot)
            slot.seen = 0


@lean_step
def _beats(best: Record, gain: float) -> bool:
    """Whether ``gain`` is the new best; the earlier candidate wins a tie."""
    best.runner_up = max(best.runner_up, min(gain, best.gain))
    if gain <= best.gain:
        return False
    best.gain = gain
    return True


@lean_step
def challenge_lead(search: Search, offer: Record) -> None:
    """Set a parent's best candidate against the lead, and note its gain for the queue."""
    lead, slot = search.lead[0], search.slots[offer.slot]
    slot.gain = offer.gain if slot.degree < search.pairs.shape[1] else -1.0
    slot.stamp = search.progress[0].next_slot
    runner_up = max(max(lead.runner_up, offer.runner_up), min(lead.gain, offer.gain))
    if offer.gain > lead.gain:
        search.lead[0] = offer
    lead.runner_up = runner_up


@lean_step
def score_pair(
    progress: Record, best: Record, knots: Knots, pair: Record, predictor: int, gains: Floats
) -> None:
    """Note the pair's best gain, and set its candidates against the parent's best so far."""
    squares = knots.squares[pair.first_knot + pair.n_knots - 1]
    floor = max(MIN_LINEAR_SQUARES, _ROUNDING_SHARE * pair.linear_squares)
    is_new_form = (squares > floor) & may_be_new_form(progress, best.slot, predictor)
    tolerance = knot_tolerance(progress, is_new_form)
    linear, hinge = score_knots(knots, pair, is_new_form, tolerance, progress.gain_cap, gains)
    pair.gain = max(linear, hinge)
    if pair.gain <= best.gain:
        _beats(best, pair.gain)
        return
    best.predictor = predictor
    best.is_new_form, best.is_linear = is_new_form, _beats(best, linear)
    for k in range(pair.n_knots):
        if gains[k] > best.runner_up and _beats(best, gains[k]):
            best.cut, best.is_linear = knots.cut[pair.first_knot + k], False


@lean_step(inline="always")
def absorb_directions(
    model: Model, search: Search, entries: Entries, knots: Knots, scratch: Scratch, offer: Record
) -> None:
    """Sweep the parent's pairs with the next directions it has not seen; after the last, score.

    A parent that starts afresh sees the current residuals first, so only the directions added
    after that (``listed_at``) change its products with the responses.
    """
    slot, progress = search.slots[offer.slot], search.progress[0]
    n_responses = len(knots.with_response)
    first, available = slot.seen, n_responses + progress.n_terms
    width = NARROW if available - first <= NARROW else WIDE
    slot.seen = min(first + width, available)
    offer.is_known = slot.seen == available
    own = slice(slot.first_entry, slot.first_entry + slot.n_rows)
    directions = model.directions[first : slot.seen]
    weigh_directions(directions, entries.row[own], entries.value[own], width, scratch.weights)
    for j in range(search.pairs.shape[1]):
        pair = search.pairs[slot.term, j]
        if pair.n_knots == 0:
            continue
        if width == NARROW:
            sweep(_narrow_lanes(0.0, np.float64), entries, knots, pair, scratch)
        else:
            sweep(_wide_lanes(0.0, np.float64), entries, knots, pair, scratch)
        for lane in range(slot.seen - first):
            products, term = scratch.products[lane], first + lane - n_responses
            if term < 0:
                set_response(products, knots.with_response[first + lane], pair)
            else:
                loadings = model.loadings[term][: n_responses if term >= slot.listed_at else 0]
                project_out(products, loadings, knots, pair)
        if offer.is_known:
            score_pair(progress, offer, knots, pair, j, scratch.gains)
