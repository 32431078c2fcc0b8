"""Settle a near-tie for the lead as R does, by scoring the contenders again with its rounding."""

import math

import numpy as np

from ...rbase import sums
from ...rbase.arrays import Floats
from ...rbase.compiled import lean_kernel, lean_step
from .rounding import Replay, replay_knots, replay_unit
from .rules import MIN_LINEAR_SQUARES, may_be_new_form
from .state import LEAD, TIE, Predictors, Record, Records, Search

_PRODUCTS_BETWEEN_PAUSES = 100_000_000


class Referee:
    """Holds R's version of the basis, which is built only as far as ties require."""

    def __init__(self, responses: Floats, x: Predictors, basis: Floats, search: Search) -> None:
        (r, n), capacity = responses.shape, len(search.slots)
        responses = _as_r_scales(responses)
        replay = Replay(
            responses,
            responses - np.cumsum(responses / n, axis=1)[:, -1:],  # the mean, left to right
            np.empty((capacity, n)),
            np.empty((n, capacity)),
            np.empty((r, capacity)),
            np.empty((4, max(r, capacity))),
        )
        budget = 1 + _PRODUCTS_BETWEEN_PAUSES // (n * (capacity + r))
        self._arguments = (replay, search, x, basis, np.zeros(1, TIE), np.zeros(1, LEAD), budget)

    def settle(self) -> None:
        """Give the lead to the first contender with the largest gain in R's arithmetic."""
        while not _replay_some(*self._arguments):
            pass


def _as_r_scales(responses: Floats) -> Floats:
    """R's ``scale`` of a single response; several, or a constant, are left as they are."""
    if len(responses) > 1:
        return responses
    centred = responses - sums.mean(responses[0])
    deviation = math.sqrt(math.fsum(np.square(centred[0]).tolist()) / (centred.size - 1))
    return centred / deviation if deviation > 0.0 else responses


@lean_step
def _contends(search: Search, index: int, j: int, threshold: float) -> bool:
    """Whether a slot at the front of the queue reaches ``threshold`` with predictor ``j``."""
    slot, offer = search.slots[index], search.history[search.progress[0].next_slot // 2, index]
    if slot.gain == math.inf or offer.gain < threshold:
        return False
    if offer.runner_up <= threshold:  # then the pairs may not have been searched at this degree
        return bool(j == offer.predictor)
    return bool(search.pairs[slot.term, j].gain >= threshold)


@lean_kernel
def _replay_some(
    replay: Replay,
    search: Search,
    x: Predictors,
    basis: Floats,
    ties: Records,
    candidates: Records,
    budget: int,
) -> bool:
    """Replay up to ``budget`` slots and then pairs, in search order. True once all are done."""
    tie, best, progress, lead = ties[0], candidates[0], search.progress[0], search.lead[0]
    if tie.threshold == 0.0:
        tie.threshold, tie.next_pair = progress.contending * lead.gain, 0
        lead.gain = lead.runner_up = 0.0
    while tie.next_slot < progress.next_slot and budget > 0:
        term = search.slots[tie.next_slot].term
        for i in range(basis.shape[1]):
            replay.units[tie.next_slot, i] = basis[term, i] if term >= 0 else 0.0
        replay_unit(replay, search.slots, tie.next_slot, 0.0)
        tie.next_slot, budget = tie.next_slot + 1, budget - 1
    while budget > 0:
        place, j = tie.next_pair // len(x.columns), tie.next_pair % len(x.columns)
        if place == progress.cursor:
            tie.threshold = 0.0
            return True
        tie.next_pair += 1
        if _contends(search, search.queue[place], j, tie.threshold):
            best.slot, best.predictor, budget = search.queue[place], j, budget - 1
            _replay_pair(replay, search, x, basis[search.slots[best.slot].term], best)
    return False


@lean_step(inline="always")
def _replay_pair(
    replay: Replay, search: Search, x: Predictors, parent: Floats, best: Record
) -> None:
    """Score the pair that ``best`` names, for the lead and for its parent's place in the queue."""
    progress, slot, j = search.progress[0], search.slots[best.slot], best.predictor
    for i in range(parent.size):
        replay.units[progress.next_slot, i] = x.columns[j, i] * parent[i]
    is_independent = replay_unit(replay, search.slots, progress.next_slot, MIN_LINEAR_SQUARES)
    best.is_new_form = is_independent & may_be_new_form(progress, best.slot, j)
    replay_knots(replay, search, parent, x.order[j], x.ascending[j], best)
    if slot.replayed_at != progress.next_slot or best.gain > slot.gain:
        slot.gain, slot.replayed_at = best.gain, progress.next_slot
    if best.gain > search.lead[0].gain:
        search.lead[0] = best
