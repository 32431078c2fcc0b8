"""earth's rules for admitting a candidate, ordering parents and stopping."""

import math

from ...rbase.arrays import Floats
from ...rbase.compiled import lean_step
from .state import Record, Search

#: A linear term counts as new only with a residual sum of squares above this, whatever its units.
MIN_LINEAR_SQUARES = 0.01
#: Sums of squares and changes in R-squared under this are 0.
NEGLIGIBLE = 1e-10

# How close to the best gain another is too close to call without R's rounding: at least, for each
# time that a predictor's range goes into its distance from 0, and at most.
_NARROWEST_TIE, _TIE_PER_RANGE, _WIDEST_TIE = 1e-8, 1e-12, 0.01

#: Why the pass ended: earth's `termcond`.
RUNNING, NO_ROOM, GRSQ_INFINITE, GRSQ_LOW, SMALL_GAIN, GOOD_FIT, NO_GAIN, FULL = range(8)


@lean_step
def generalised_cross_validation(rss: float, n_terms: float, n_rows: int, penalty: float) -> float:
    """The mean squared error, inflated for terms and knots. With penalty -1 these are free."""
    cost = 0.0 if penalty == -1.0 else (n_terms + penalty * (n_terms - 1) / 2) / n_rows
    return rss / (n_rows * ((1.0 - cost) * (1.0 - cost))) if cost < 1.0 else math.inf


@lean_step
def may_be_new_form(progress: Record, slot: int, predictor: int) -> bool:
    """False while every term uses just this predictor: earth then tries single hinges only."""
    return bool((slot != 0) | (predictor != progress.sole_predictor))


@lean_step
def knot_tolerance(progress: Record, is_new_form: bool) -> float:
    """The share of a hinge's variance that must be new to the basis."""
    return 0.01 if progress.next_slot + is_new_form < 15 else 1e-5


@lean_step
def contending_share(ascending: Floats) -> float:
    """R sums predictors uncentred, so one far from 0 blurs its gains more."""
    margin = _NARROWEST_TIE
    for j in range(len(ascending)):
        low, high = ascending[j, 0], ascending[j, -1]
        if high > low:
            margin = max(margin, _TIE_PER_RANGE * abs(low) / (high - low))
    return 1.0 - min(margin, _WIDEST_TIE)


@lean_step
def is_contested(progress: Record, lead: Record) -> bool:
    """Whether the runner-up is as good as the best candidate, to within rounding."""
    return bool(lead.runner_up > progress.contending * lead.gain)


@lean_step
def rss_after(rss: float, gain: float) -> float:
    """What a step leaves."""
    return 0.0 if abs(rss - gain) < NEGLIGIBLE else rss - gain


@lean_step
def rejection(rules: Record, progress: Record, gain: float, n_terms: int, n_rows: int) -> int:
    """Why a step that leads to ``n_terms`` terms is discarded, or RUNNING if it is kept."""
    if rules.thresh == 0.0:
        return RUNNING if gain > 0.0 else NO_GAIN
    rss = rss_after(progress.rss, gain)
    gcv = generalised_cross_validation(rss, float(n_terms), n_rows, rules.penalty)
    grsq = 1.0 - gcv / generalised_cross_validation(rules.null_rss, 1.0, n_rows, rules.penalty)
    if grsq < -10.0:
        return GRSQ_INFINITE if grsq < -1000.0 else GRSQ_LOW
    rise = (progress.rss - rss) / rules.null_rss
    return SMALL_GAIN if rise < max(rules.thresh, NEGLIGIBLE) else RUNNING


@lean_step
def reorder_queue(search: Search) -> None:
    """Order the parents by the rank of their last gain plus the time since (Fast MARS)."""
    slots = search.slots[: search.progress[0].queue_length]
    for i in range(slots.size):
        rank = 0
        for j in range(slots.size):
            rank += (slots[j].gain > slots[i].gain) | ((slots[j].gain == slots[i].gain) & (j < i))
        slots[i].rank = rank
    for i in range(slots.size):
        place, aged = 0, slots[i].rank - slots[i].stamp
        for j in range(slots.size):
            other = slots[j].rank - slots[j].stamp
            place += (other < aged) | ((other == aged) & (slots[j].rank < slots[i].rank))
        search.queue[place] = i
