"""One lasso path, a pass at a time.

varPro stops glmnet far from the optimum, so its numbers depend on the order of these steps.
"""

import math

from .descent import (
    admit_above,
    has_settled,
    refresh_gradients,
    reweight,
    take_pass,
    training_loss,
)
from .workspace import (
    ACTIVE,
    CONSTANT,
    WAITING,
    Descent,
    Design,
    Path,
    Settings,
    inner,
    padded,
)

# glmnet works out its first lambda from the next two. On a shorter path it leaves a placeholder.
_LAMBDAS_TO_EXTRAPOLATE = 3
_INFINITE_LAMBDA = 9.9e35
_MIN_LAMBDAS = 5
_MAX_DEV_RATIO = 0.999
_MIN_DEV_GAIN = 1e-5
_MIN_MEAN_WEIGHT = 1e-9
_PADDING_MARGIN = 100.0  # so certain that a padding row has no weight and no residual


@inner
def _start_at_null_model(design: Design, descent: Descent, n_rows: int, n_events: int) -> None:
    state, intercept = descent.state[0], len(descent.beta) - 1
    state.n_rows, state.stride = n_rows, padded(n_rows)
    state.n_active = state.on_active = state.cut_short = 0
    for column in range(intercept):
        descent.role[column] = WAITING if design.inverse_scale[column] > 0 else CONSTANT
        descent.beta[column] = descent.beta_at_reweighting[column] = 0.0
    log_odds = math.log(n_events / (n_rows - n_events))
    descent.role[intercept], descent.active[0] = ACTIVE, intercept
    descent.beta[intercept] = descent.beta_at_reweighting[intercept] = log_odds
    for place in range(state.stride):
        descent.margin[place] = 0.0 if place < n_rows else _PADDING_MARGIN
    state.unapplied_shift = log_odds
    state.null_loss = -n_events * log_odds - n_rows * math.log1p(-n_events / n_rows)


@inner
def start_path(
    design: Design, descent: Descent, path: Path, settings: Settings, counts: tuple[int, int]
) -> None:
    """Start from the intercept alone; `counts` are those of the training rows and events."""
    n_rows, n_events = counts
    _start_at_null_model(design, descent, n_rows, n_events)
    state = descent.state[0]
    ratio = settings.wide_ratio if n_rows < len(descent.beta) - 1 else settings.tall_ratio
    state.shrinkage = ratio ** (1 / (settings.n_lambdas - 1))
    state.tolerance = settings.thresh * state.null_loss
    state.penalty = math.inf
    admit_above(descent, math.inf)
    path.size[0].length = path.size[0].passes = 0


@inner
def _record(design: Design, descent: Descent, path: Path) -> None:
    state, place, intercept = descent.state[0], path.size[0].length, len(descent.beta) - 1
    for column in range(intercept):
        path.coefficients[place, column] = 0.0
    offset = 0.0
    for entry in range(state.n_active):
        column = descent.active[entry]
        slope = descent.beta[column] * design.inverse_scale[column]
        path.coefficients[place, column] = slope
        offset += slope * design.center[column]
    path.coefficients[place, intercept] = descent.beta[intercept] - offset
    path.lambdas[place] = state.penalty / state.n_rows
    path.dev_ratio[place] = 1 - training_loss(descent) / state.null_loss if place else 0.0
    path.size[0].length += 1


@inner
def _is_saturated(descent: Descent) -> bool:
    weights = descent.curvature[len(descent.curvature) - 1]
    return bool(weights <= _MIN_MEAN_WEIGHT * descent.state[0].n_rows)


@inner
def _is_complete(descent: Descent, path: Path) -> bool:
    length = path.size[0].length
    if length == len(path.lambdas):
        return True
    if length < _MIN_LAMBDAS:
        return False
    ratio = path.dev_ratio[length - 1]
    gain = ratio - path.dev_ratio[length - 2]
    return bool(ratio > _MAX_DEV_RATIO or gain < _MIN_DEV_GAIN or _is_saturated(descent))


@inner
def _finishes_lambda(design: Design, descent: Descent) -> bool:
    """Reweight after a converged pass; return whether the present lambda needs no more passes."""
    state = descent.state[0]
    reweight(design.z, descent)
    settled = has_settled(descent)
    if _is_saturated(descent):
        return True
    if not settled:
        return False
    steepest = refresh_gradients(design.z, descent)
    if state.penalty == math.inf:
        state.penalty = steepest  # the smallest penalty that still selects nothing
    if steepest > state.penalty:
        admit_above(descent, state.penalty)
        return False
    return True


@inner
def _is_out_of_passes(descent: Descent, path: Path, maxit: int) -> bool:
    cut_short = descent.state[0].cut_short = path.size[0].passes > maxit
    if cut_short and path.size[0].length < _LAMBDAS_TO_EXTRAPOLATE:
        path.lambdas[0] = _INFINITE_LAMBDA
    return bool(cut_short)


@inner
def advance_path(design: Design, descent: Descent, path: Path, maxit: int) -> bool:
    """Take one pass and what follows from it; return whether the path has ended."""
    state = descent.state[0]
    was_on_active = state.on_active
    columns = descent.active if was_on_active else descent.strong
    n_columns = state.n_active if was_on_active else state.n_strong
    # The pass at the first, infinite lambda could move nothing, but glmnet counts it.
    converged = path.size[0].length == 0 or take_pass(design.z, descent, columns, n_columns)
    path.size[0].passes += 1
    state.on_active = not converged
    if converged and was_on_active:
        return False
    if converged and _finishes_lambda(design, descent):
        _record(design, descent, path)
        if _is_complete(descent, path):
            return True
        previous = state.penalty
        state.penalty *= state.shrinkage
        admit_above(descent, 2 * state.penalty - previous)
    return _is_out_of_passes(descent, path, maxit)
