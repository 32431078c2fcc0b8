"""Settle a near-tie for the lead as R does, by scoring the contenders again with its rounding."""

import math
from operator import itemgetter

import numpy as np

from ...rbase import sums
from ...rbase.arrays import Floats
from .rounding import Replay, replay_knots, replay_unit
from .rules import CONTENDING, MIN_LINEAR_SQUARES
from .state import LEAD, Model, Predictors, Record, Search


class Referee:
    """Holds R's version of the basis, which is built only as far as ties require."""

    def __init__(self, responses: Floats, x: Predictors, model: Model, search: Search) -> None:
        self._x, self._model, self._search = x, model, search
        (r, n), capacity = responses.shape, len(search.slots)
        responses = _as_r_scales(responses)
        self._replay = Replay(
            responses,
            responses - np.cumsum(responses / n, axis=1)[:, -1:],  # the mean, left to right
            np.empty((capacity, n)),
            np.empty((n, capacity)),
            np.empty((r, capacity)),
            np.empty((4, max(r, capacity))),
        )
        self._slots_replayed = 0

    def settle(self) -> None:
        """Give the lead to the first contender with the largest gain in R's arithmetic."""
        self._catch_up()
        search = self._search
        threshold = CONTENDING * search.lead["gain"].item()
        search.lead.fill(0)
        gains = search.slots["gain"]
        searched = search.queue[: search.progress["cursor"].item()]
        for slot in searched[(gains[searched] >= threshold) & (gains[searched] < math.inf)]:
            candidates = [self._replayed(slot, j) for j in self._contenders(slot, threshold)]
            best = max(candidates, key=itemgetter("gain"))
            gains[slot] = best["gain"]
            if best["gain"] > search.lead[0]["gain"]:
                search.lead[0] = best

    def _replayed(self, slot: int, j: int) -> Record:
        """R's best candidate from a parent and a predictor."""
        replay, search, x = self._replay, self._search, self._x
        parent, progress = self._model.basis[search.slots["term"][slot]], search.progress[0]
        best, free = np.zeros(1, LEAD)[0], progress["next_slot"]
        best["slot"], best["predictor"] = slot, j
        if (slot, j) != (0, progress["sole_predictor"]):
            np.multiply(x.columns[j], parent, out=replay.units[free])
            best["is_new_form"] = replay_unit(replay, search.slots, free, MIN_LINEAR_SQUARES)
        replay.sums.fill(0.0)
        replay_knots(replay, search, parent, x.order[j], x.ascending[j], best)
        return best

    def _contenders(self, slot: int, threshold: float) -> list[int]:
        """The predictors with which this parent reaches ``threshold``."""
        search = self._search
        offer = search.history[search.progress["next_slot"].item() // 2, slot]
        if offer["runner_up"] <= threshold:
            return [offer["predictor"]]
        return [*np.flatnonzero(search.pairs["gain"][search.slots["term"][slot]] >= threshold)]

    def _catch_up(self) -> None:
        n_slots = self._search.progress["next_slot"].item()
        terms = self._search.slots["term"]
        for slot in range(self._slots_replayed, n_slots):
            self._replay.units[slot] = self._model.basis[terms[slot]] if terms[slot] >= 0 else 0.0
            replay_unit(self._replay, self._search.slots, slot, 0.0)
        self._slots_replayed = n_slots


def _as_r_scales(responses: Floats) -> Floats:
    """R's ``scale`` of a single response; several, or a constant, are left as they are."""
    if len(responses) > 1:
        return responses
    centred = responses - sums.mean(responses[0])
    deviation = math.sqrt(math.fsum(np.square(centred[0]).tolist()) / (centred.size - 1))
    return centred / deviation if deviation > 0.0 else responses
