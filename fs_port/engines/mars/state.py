"""The arrays that a forward pass works in. Kernels allocate nothing and can stop and resume."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from .ordering import Order
from .problem import Problem

Indices: TypeAlias = NDArray[np.uint32]
Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any

#: Directions projected in one sweep: a step's two new ones, or a batch for a parent catching up.
NARROW, WIDE = 2, 8
#: Knots are scored this many at a time, so each pair's list is padded to a multiple.
KNOT_BLOCK = 4
#: Kept projections beyond this many doubles are forgotten, and computed again if needed.
POOL_LIMIT = 150_000_000


def _record(floats: str, integers: str) -> np.dtype[np.void]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i8") for name in integers.split()]
    return np.dtype(fields, align=True)


#: The options of a pass, with the automatic ones filled in.
RULES = _record("penalty thresh null_rss", "degree nk minspan endspan fast_k closest_knots")
#: Where the pass stands. `sole_predictor` is the one predictor that all terms use, or -1.
#: Gains above the share `contending` of the best one go to the referee.
PROGRESS = _record(
    "rss gain_cap contending",
    "n_terms next_slot queue_length cursor sole_predictor termcond "
    "entries_used knots_used cleared_at",
)
#: The best candidate of a step or of one parent, and the gain of the next best.
LEAD = _record("gain runner_up cut", "slot predictor is_linear is_new_form is_known")
#: How far R's arithmetic has been replayed. `threshold` is 0 between ties.
TIE = _record("threshold", "next_slot next_pair")
#: A step takes two slots even if it adds one term; the other is dead, with `term` -1.
#: `seen` counts the directions in its kept projections, which fill the pool from `first_entry`.
SLOT = _record(
    "gain largest",
    "term degree stamp replayed_at rank seen listed_at "
    "first_entry end_entry end_knot n_rows n_positive",
)
#: A parent and a predictor: where its lists lie in the pool, and its best gain when last searched.
PAIR = _record("gain linear_squares", "first_entry first_knot n_knots")


class Predictors(NamedTuple):
    """The part of a `Problem` that kernels search."""

    columns: Floats
    order: Order
    ascending: Floats


class Model(NamedTuple):
    """The terms so far, a row each."""

    dirs: NDArray[np.int8]
    cuts: Floats
    basis: Floats
    directions: Floats  # the responses' residuals, then the orthonormal basis
    coordinates: Floats  # of each term in the orthonormal basis
    loadings: Floats  # of each response on each orthonormal vector
    novelty: Floats  # the share of each term's length that the earlier ones leave


class Search(NamedTuple):
    """The bookkeeping. The first three hold one record each."""

    rules: Records
    progress: Records
    lead: Records
    slots: Records
    queue: Ints
    pairs: Records  # by term and predictor
    # By step, each slot's best candidate and then the one taken. A pass at another degree reuses
    # them for as long as it takes the same steps.
    history: Records


class Entries(NamedTuple):
    """Each pair's rows with a nonzero parent, by falling predictor, in runs that end at a knot."""

    row: Indices  # counted among the parent's nonzero rows
    value: Floats  # the predictor less the run's knot


class Knots(NamedTuple):
    """Each pair's hinges h, falling. The last stands for the linear term z."""

    end: Indices  # of its run of entries
    cut: Floats
    spread: Floats  # centred sum of squares; infinite for what is no candidate
    squares: Floats  # h.h, and like the next two with the basis projected out
    with_linear: Floats  # h.z
    with_response: Floats  # h.y, a row per response


class Scratch(NamedTuple):
    """Room for one parent or pair at a time."""

    weights: Floats  # parent times direction, the directions of a row side by side
    products: Floats  # direction times hinge, a row per direction
    gains: Floats
    local_row: Indices  # each row's number among the parent's nonzero rows
    position: Indices  # each entry's place in the predictor's sort order


def new_model(problem: Problem, capacity: int) -> Model:
    """Room for ``capacity`` terms."""
    (p, n), r = problem.columns.shape, len(problem.responses)
    directions = np.empty((r + capacity, n))
    directions[:r] = problem.standardised
    return Model(
        np.zeros((capacity, p), np.int8),
        np.zeros((capacity, p)),
        np.empty((capacity, n)),
        directions,
        np.zeros((capacity, capacity)),
        np.empty((capacity, r)),
        np.empty(capacity),
    )


def new_search(problem: Problem, rules: Records, capacity: int) -> Search:
    """Bookkeeping for ``capacity`` slots."""
    alike = (capacity, rules["minspan"].item(), rules["endspan"].item())
    if alike not in problem.histories:
        problem.histories[alike] = np.zeros((capacity // 2, capacity + 1), LEAD)
    return Search(
        rules,
        np.zeros(1, PROGRESS),
        np.zeros(1, LEAD),
        np.zeros(capacity, SLOT),
        np.zeros(capacity, np.int64),
        np.empty((capacity, len(problem.columns)), PAIR),
        problem.histories[alike],
    )


def new_pool(problem: Problem, n_parents: int, closest: int) -> tuple[Entries, Knots, Scratch]:
    """Room in the workspace for ``n_parents`` parents, or as many as the limit allows."""
    (p, n), r = problem.columns.shape, len(problem.responses)
    entries_each = (p + 1) * n + 1
    knots_each = p * (n // closest + 2 * KNOT_BLOCK)
    n_parents = max(1, min(n_parents, POOL_LIMIT // (3 * entries_each // 2 + (5 + r) * knots_each)))
    e, k, rows = (
        -(-size // 16) * 16  # whole cache lines, also of 32-bit indices
        for size in (n_parents * entries_each, n_parents * knots_each, n + 2 * KNOT_BLOCK)
    )
    n_floats = e + (4 + r) * k + (2 * WIDE + 1) * rows
    memory = problem.workspace.take(n_floats + (e + k) // 2 + rows)
    per_knot = memory[e : e + (4 + r) * k].reshape(-1, k)
    per_row = memory[e + (4 + r) * k : n_floats].reshape(-1, rows)
    indices = memory[n_floats:].view(np.uint32)
    row_indices = indices[e + k : e + k + 2 * rows]
    return (
        Entries(indices[:e], memory[:e]),
        Knots(indices[e : e + k], per_knot[0], per_knot[1], per_knot[2], per_knot[3], per_knot[4:]),
        Scratch(
            per_row[:WIDE].ravel(),
            per_row[WIDE:-1],
            per_row[-1],
            row_indices[:rows],
            row_indices[rows:],
        ),
    )
