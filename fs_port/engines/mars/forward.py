"""The forward pass: add the best pair of hinges, step by step.

Steps that mostly call other steps are inlined, which spares compiling their callees once more.
"""

import math

from ...rbase.compiled import lean_kernel, lean_step
from .problem import Problem
from .rules import (
    FULL,
    GOOD_FIT,
    NO_ROOM,
    RUNNING,
    contending_share,
    is_contested,
    rejection,
    reorder_queue,
    rss_after,
)
from .search import absorb_directions, challenge_lead, list_pairs, make_room
from .state import (
    Entries,
    Knots,
    Model,
    Predictors,
    Record,
    Records,
    Scratch,
    Search,
    new_model,
    new_pool,
    new_search,
)
from .terms import LINEAR, hinge
from .ties import Referee
from .vectors import dot, multiply, orthonormalise, subtract_multiple

# Why the kernel hands back to Python. It pauses so that Ctrl-C is noticed.
_FINISHED, _PAUSED, _TIED = range(3)
_CELLS_BETWEEN_PAUSES = 50_000_000

# A term with a smaller share of new length gives the basis no direction but noise.
_PURE_ROUNDING = 1e-14


def forward_pass(problem: Problem, rules: Records) -> tuple[Model, Record]:
    """The terms, in arrays with rows to spare, and the final `PROGRESS` record."""
    chosen = rules[0]
    capacity = int(chosen["nk"]) + 1
    x = Predictors(problem.columns, problem.order, problem.ascending)
    model, search = new_model(problem, capacity), new_search(problem, rules, capacity)
    n_parents = capacity if chosen["degree"] > 1 else 1
    pool = new_pool(problem, n_parents, int(chosen["closest_knots"]))
    referee, sweeps = None, 1 + _CELLS_BETWEEN_PAUSES // (x.columns.size * len(problem.responses))
    while (outcome := _advance(x, model, search, *pool, sweeps)) != _FINISHED:
        if outcome == _TIED:
            referee = referee or Referee(problem.responses, x, model.basis, search)
            referee.settle()
    return model, search.progress[0]


@lean_kernel
def _advance(
    x: Predictors,
    model: Model,
    search: Search,
    entries: Entries,
    knots: Knots,
    scratch: Scratch,
    sweeps: int,
) -> int:
    """Carry on from where the pass stands, for at most so many sweeps or steps."""
    rules, progress, n_rows = search.rules[0], search.progress[0], x.columns.shape[1]
    if progress.n_terms == 0:
        _start(x, model, search)
    for _ in range(sweeps):
        if progress.termcond != RUNNING:
            return _FINISHED
        if progress.cursor == min(progress.queue_length, rules.fast_k):
            if _is_tied(rules, progress, search.lead[0], n_rows):
                return _TIED
            _take_step(x, model, search)
            continue
        index = search.queue[progress.cursor]
        slot = search.slots[index]
        if slot.term < 0 or slot.degree >= rules.degree:
            progress.cursor += 1
            continue
        offer = search.history[progress.next_slot // 2, index]
        if not offer.is_known or is_contested(progress, offer):  # the referee needs fresh pairs
            if slot.seen == 0:
                make_room(search, entries, knots, x.columns.shape)
                list_pairs(x, model, search, entries, knots, scratch, slot)
            offer.slot, offer.gain, offer.runner_up = index, 0.0, 0.0
            absorb_directions(model, search, entries, knots, scratch, offer)
        if offer.is_known:
            challenge_lead(search, offer)
            progress.cursor += 1
    return _PAUSED


@lean_step(inline="always")
def _start(x: Predictors, model: Model, search: Search) -> None:
    rules, progress = search.rules[0], search.progress[0]
    for i in range(model.basis.shape[1]):
        model.basis[0, i] = 1.0
    _extend_basis(model, progress)
    progress.rss, progress.gain_cap = rules.null_rss, 1.01 * rules.null_rss
    progress.contending = contending_share(x.ascending)
    progress.next_slot, progress.queue_length, progress.sole_predictor = 1, 1, -1
    progress.termcond = NO_ROOM if rules.nk < 3 else RUNNING


@lean_step(inline="always")
def _is_tied(rules: Record, progress: Record, lead: Record, n_rows: int) -> bool:
    """Whether the lead is too close to call, unless the step is discarded whoever wins."""
    if not is_contested(progress, lead):
        return False
    with_one = rejection(rules, progress, lead.gain, progress.n_terms + 1, n_rows)
    with_two = rejection(rules, progress, lead.gain, progress.n_terms + 2, n_rows)
    return with_one == RUNNING or with_one != with_two


@lean_step(inline="always")
def _take_step(x: Predictors, model: Model, search: Search) -> None:
    """Add the leading candidate, or end the pass."""
    rules, progress, lead = search.rules[0], search.progress[0], search.lead[0]
    n_added = 2 if lead.gain > 0.0 and lead.is_new_form and not lead.is_linear else 1
    progress.termcond = rejection(
        rules, progress, lead.gain, progress.n_terms + n_added, x.columns.shape[1]
    )
    if progress.termcond != RUNNING:
        return
    if lead.is_linear:
        lead.cut = x.ascending[lead.predictor, 0]
    _record_step(search.history[progress.next_slot // 2 :], lead)
    _add_terms(x, model, search, n_added)
    reorder_queue(search)
    progress.rss = rss_after(progress.rss, lead.gain)
    progress.gain_cap = min(1.01 * progress.rss, 10.0 * lead.gain)
    progress.next_slot += 2
    progress.cursor, lead.gain, lead.runner_up = 0, 0.0, 0.0
    if 1.0 - progress.rss / rules.null_rss >= 1.0 - rules.thresh:
        progress.termcond = GOOD_FIT
    elif progress.next_slot >= rules.nk - 1:
        progress.termcond = FULL


@lean_step(inline="always")
def _add_terms(x: Predictors, model: Model, search: Search, n_added: int) -> None:
    """Fill the step's two slots from the lead; the second is dead if one term is added."""
    progress, lead = search.progress[0], search.lead[0]
    parent = search.slots[lead.slot]
    alone = lead.slot == 0 and (progress.n_terms == 1 or lead.predictor == progress.sole_predictor)
    progress.sole_predictor = lead.predictor if alone else -1
    for side in range(2):
        slot = search.slots[progress.next_slot + side]
        slot.term, slot.degree = progress.n_terms if side < n_added else -1, parent.degree + 1
        if side < n_added:
            _write_term(x, model, lead, parent.term, slot.term, 1 - 2 * side)
            _extend_basis(model, progress)
            # earth's queue grows by one entry per term but is indexed by slot, so it lags behind.
            entry = search.slots[progress.queue_length]
            entry.gain, entry.stamp = math.inf, progress.next_slot
            progress.queue_length += 1


@lean_step
def _record_step(history: Records, lead: Record) -> None:
    """Note the step in the first row of ``history``; if it is a new one, forget the later rows."""
    taken = history[0, -1]
    same_pair = (taken.slot == lead.slot) & (taken.predictor == lead.predictor)
    same_knot = (taken.is_linear == lead.is_linear) & (taken.cut == lead.cut)
    if taken.is_known and not (same_pair and same_knot):
        for step in range(1, len(history)):
            for index in range(history.shape[1]):
                history[step, index].is_known = False
    history[0, -1] = lead
    taken.is_known = True


@lean_step
def _write_term(
    x: Predictors, model: Model, lead: Record, parent: int, term: int, sign: int
) -> None:
    for j in range(len(x.columns)):
        model.dirs[term, j], model.cuts[term, j] = model.dirs[parent, j], model.cuts[parent, j]
    direction, cut = LINEAR if lead.is_linear else sign, lead.cut
    model.dirs[term, lead.predictor], model.cuts[term, lead.predictor] = direction, cut
    values, inherited, column = model.basis[term], model.basis[parent], x.columns[lead.predictor]
    for i in range(values.size):
        values[i] = inherited[i] * hinge(column[i], direction, cut)


@lean_step(inline="always")
def _extend_basis(model: Model, progress: Record) -> None:
    """Give the next term its unit vector, and take that out of the residuals."""
    term, n_responses = progress.n_terms, model.loadings.shape[1]
    units = model.directions[n_responses:]
    multiply(units[term], 1.0, model.basis[term])
    model.novelty[term] = orthonormalise(units, term, model.coordinates[term], _PURE_ROUNDING)
    for r in range(n_responses):
        model.loadings[term, r] = dot(units[term], model.directions[r])
        subtract_multiple(model.directions[r], model.loadings[term, r], units[term])
    progress.n_terms += 1
