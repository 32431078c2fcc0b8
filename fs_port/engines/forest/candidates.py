"""A node's random draws: its responses, its variables and their cuts.

No draw depends on a score, so all of them are made before any cut is scored.
"""

from numba import int64

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_step
from .cuts import draw_cuts
from .generator import pick, take
from .instructions import LANES
from .structures import AUTO, LEAST_VARIANCE, RND, UNSUPV, Positions, Predictors, Settings, Singles
from .workspace import NOT_BARRED, Candidates, Scratch


@lean_step(locals={"count": int64})
def draw_candidates(
    data: Predictors,
    settings: Settings,
    rows: Positions,
    depth: int,
    barred_at: Ints,
    found: Candidates,
    scratch: Scratch,
) -> int:
    """Fill ``found`` and return how many variables it holds. None makes the node a leaf."""
    p = barred_at.size
    if settings.method == AUTO and settings.ytry < p:
        _draw_shared_responses(p, found.responses[0], found.response_counts[0], scratch)
    if settings.method == AUTO and not _any_is_live(data.blocks, found.responses[0], rows):
        return 0
    if settings.method == RND and not _is_live(data.dummy[:, 0], rows):
        return 0
    allowed = _list_allowed(barred_at, depth, scratch.pool)
    count = 0
    for tried in range(min(settings.mtry, allowed)):
        variable = take(scratch.stream, scratch.pool, allowed - tried)
        column = data.ranks[variable], data.n_distinct[variable]
        n_cuts = draw_cuts(settings, column, rows, found.bins[count], found.cuts[count], scratch)
        if n_cuts == 0:
            barred_at[variable] = depth
            continue
        found.variables[count], found.n_cuts[count] = variable, n_cuts
        if settings.method == UNSUPV:
            responses, counts = found.responses[count], found.response_counts[count]
            _draw_own_responses(p, variable, responses, counts, scratch)
        count += 1
    return count


@lean_step
def _list_allowed(barred_at: Ints, depth: int, allowed: Positions) -> int:
    """A bar set at this depth or below came from another branch, and is lifted."""
    count = 0
    for variable in range(barred_at.size):
        if barred_at[variable] >= depth:
            barred_at[variable] = NOT_BARRED
            allowed[count] = variable
            count += 1
    return count


@lean_step
def _draw_shared_responses(p: int, responses: Positions, counts: Singles, scratch: Scratch) -> None:
    for column in range(p):
        scratch.pool[column], counts[column] = column, 0
    for r in range(responses.size):
        responses[r] = take(scratch.stream, scratch.pool, p - r)
        counts[responses[r]] = 1


@lean_step
def _draw_own_responses(
    p: int, variable: int, responses: Positions, counts: Singles, scratch: Scratch
) -> None:
    """rfsrc never narrows the range it draws from, so responses can repeat and count twice."""
    columns, disturbed = scratch.identity, scratch.keys
    for r in range(responses.size):
        counts[responses[r]] = 0
    columns[variable] = p - 1
    for r in range(responses.size):
        disturbed[r] = place = pick(scratch.stream, p)
        responses[r] = columns[place]
        columns[place] = columns[p - 2 - r]
        counts[responses[r]] += 1
    columns[variable] = variable
    for r in range(responses.size):
        columns[disturbed[r]] = disturbed[r]


@lean_step
def _any_is_live(blocks: Floats, responses: Positions, rows: Positions) -> bool:
    for column in responses:  # noqa: SIM110  (Numba has no generator expressions)
        if _is_live(blocks[column // LANES, :, column % LANES], rows):
            return True
    return False


@lean_step
def _is_live(values: Floats, rows: Positions) -> bool:
    gap = values[rows[0]] - values[rows[-1]]
    if gap * gap > 4 * LEAST_VARIANCE * rows.size:  # these two alone give twice the variance needed
        return True
    mean = squares = 0.0
    for row in rows:
        mean += values[row]
    mean /= rows.size
    for row in rows:
        squares += (values[row] - mean) * (values[row] - mean)
    return squares / rows.size > LEAST_VARIANCE
