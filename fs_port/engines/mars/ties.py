"""Settle a near-tie for the lead as R does, by scoring the contenders again with its rounding."""

import math

import numpy as np

from ...rbase import sums
from ...rbase.arrays import Floats
from .rounding import Replay, centre_responses, replay_pair, replay_term
from .state import LEAD, Model, Predictors, Search

#: Gains above this share of the best one are too close to call without R's rounding.
CONTENDING = 1.0 - 1e-8


class Referee:
    """Holds R's version of the basis, which is built only as far as ties require."""

    def __init__(self, responses: Floats, x: Predictors, model: Model, search: Search) -> None:
        self._x, self._model, self._search = x, model, search
        (r, n), capacity = responses.shape, len(search.slots)
        self._replay = Replay(
            _as_r_scales(responses),
            np.empty((r, n)),
            np.empty((capacity, n)),
            np.empty((n, capacity)),
            np.empty((r, capacity)),
            np.empty((4, max(r, capacity))),
        )
        centre_responses(self._replay)
        self._slots_replayed = 0

    def settle(self) -> None:
        """Give the lead to the first contender with the largest gain in R's arithmetic."""
        self._catch_up()
        search = self._search
        threshold = CONTENDING * search.lead["gain"].item()
        search.lead.fill(0)
        candidate = np.zeros(1, LEAD)
        gains, terms = search.slots["gain"], search.slots["term"]
        searched = search.queue[: search.progress["cursor"].item()]
        for slot in searched[(gains[searched] >= threshold) & (gains[searched] < math.inf)]:
            gains[slot] = 0.0
            for predictor in np.flatnonzero(search.pairs["gain"][terms[slot]] >= threshold):
                candidate["slot"], candidate["predictor"] = slot, predictor
                self._replay.sums.fill(0.0)
                parent = self._model.basis[terms[slot]]
                replay_pair(self._replay, search, self._x, parent, candidate[0])
                gain = candidate["gain"].item()
                gains[slot] = max(gains[slot], gain)
                if gain > search.lead["gain"].item():
                    search.lead[0] = candidate[0]

    def _catch_up(self) -> None:
        n_slots = self._search.progress["next_slot"].item()
        terms = self._search.slots["term"]
        for slot in range(self._slots_replayed, n_slots):
            self._replay.units[slot] = self._model.basis[terms[slot]] if terms[slot] >= 0 else 0.0
            replay_term(self._replay, self._search, slot)
        self._slots_replayed = n_slots


def _as_r_scales(responses: Floats) -> Floats:
    """R's ``scale`` of a single response; several, or a constant, are left as they are."""
    if len(responses) > 1:
        return responses
    centred = responses - sums.mean(responses[0])
    deviation = math.sqrt(math.fsum(np.square(centred[0]).tolist()) / (centred.size - 1))
    return centred / deviation if deviation > 0.0 else responses
