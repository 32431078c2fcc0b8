"""The moves of the coordinate descent: a pass, a reweighting, and screening the columns."""

import math

import numpy as np

from ...rbase.arrays import Floats, Ints
from ..lanes import product, store, total
from .logistic import SMALLEST_PROBABILITY, clipped, miss_probability
from .workspace import ACTIVE, STRONG, WAITING, WIDTH, Descent, inner, load, spread

# So many probabilities of 1e-9, times a running product of 1e-19, still do not underflow.
_ROWS_PER_PRODUCT = 4 * WIDTH
_SMALLEST_PRODUCT = 1e-19


@inner
def _move_and_measure(
    z: Floats, descent: Descent, moved: int, change: float, column: int
) -> tuple[float, float]:
    """Apply the last column's change, and in the same loop find the next one's two derivatives."""
    stride = descent.state[0].stride
    slope = curvature = spread(0, np.float64)
    for place in range(0, stride, WIDTH):
        margin = load(descent.margin, place) + change * load(z, moved * stride + place)
        store(descent.margin, place, margin)
        weight, values = load(descent.weight, place), load(z, column * stride + place)
        slope = slope + (load(descent.target, place) - weight * margin) * values
        curvature = curvature + weight * values * values
    return total(slope), total(curvature)


@inner
def _activate(descent: Descent, column: int) -> None:
    state = descent.state[0]
    descent.role[column] = ACTIVE
    descent.active[state.n_active + 1] = descent.active[state.n_active]
    descent.active[state.n_active] = column
    state.n_active += 1


@inner
def take_pass(z: Floats, descent: Descent, columns: Ints, n_columns: int) -> bool:
    """Update the listed columns in turn, then the intercept; return whether that converged."""
    state = descent.state[0]
    moved, change = columns[n_columns], state.unapplied_shift
    largest = 0.0
    for place in range(n_columns + 1):
        column = columns[place]
        slope, curvature = _move_and_measure(z, descent, moved, change, column)
        old = descent.beta[column]
        pull = slope + curvature * old
        penalty = state.penalty if place < n_columns else 0.0
        # The reciprocal does not wait on the previous column, as a division of the pull would.
        new = (pull - min(max(pull, -penalty), penalty)) * (1 / curvature)
        moved, change = column, new - old
        descent.beta[column], descent.curvature[column] = new, curvature
        largest = max(largest, curvature * change * change)
        if descent.role[column] == STRONG and new != 0:
            _activate(descent, column)
    state.unapplied_shift = change
    state.effort += (n_columns + 1) * state.stride
    return bool(largest < state.tolerance)


@inner
def reweight(z: Floats, descent: Descent) -> None:
    """Expand the likelihood around the present coefficients."""
    state, intercept = descent.state[0], len(descent.beta) - 1
    shift, signs = state.unapplied_shift, intercept * state.stride
    weights = spread(0, np.float64)
    for place in range(0, state.stride, WIDTH):
        margin = load(descent.margin, place) + shift * load(z, signs + place)
        miss = miss_probability(margin)
        weight = miss * (1.0 - miss)
        store(descent.margin, place, margin)
        store(descent.miss, place, miss)
        store(descent.weight, place, weight)
        store(descent.target, place, miss + weight * margin)
        weights = weights + weight
    state.unapplied_shift = 0.0
    descent.curvature[intercept] = total(weights)


@inner
def has_settled(descent: Descent) -> bool:
    """Whether little has moved since the last call."""
    state = descent.state[0]
    largest = 0.0
    for place in range(state.n_active + 1):
        column = descent.active[place]
        change = descent.beta[column] - descent.beta_at_reweighting[column]
        largest = max(largest, descent.curvature[column] * change * change)
        descent.beta_at_reweighting[column] = descent.beta[column]
    return bool(largest < state.tolerance)


@inner
def refresh_gradients(z: Floats, descent: Descent) -> float:
    """Measure the waiting columns; return the largest of their gradients."""
    state = descent.state[0]
    largest = 0.0
    # Two at a time, as one sum alone would wait on itself. An odd last column is taken twice.
    for entry in range(0, state.n_waiting, 2):
        first, second = descent.waiting[entry], descent.waiting[min(entry + 1, state.n_waiting - 1)]
        first_slope = second_slope = spread(0, np.float64)
        for place in range(0, state.stride, WIDTH):
            miss = load(descent.miss, place)
            first_slope = first_slope + miss * load(z, first * state.stride + place)
            second_slope = second_slope + miss * load(z, second * state.stride + place)
        descent.gradient[first] = abs(total(first_slope))
        descent.gradient[second] = abs(total(second_slope))
        largest = max(largest, descent.gradient[first], descent.gradient[second])
    state.effort += state.n_waiting * state.stride
    return largest


@inner
def admit_above(descent: Descent, threshold: float) -> None:
    """Add to the strong set each waiting column whose gradient exceeds the threshold."""
    intercept = len(descent.role) - 1
    n_strong = n_waiting = 0
    for column in range(intercept):
        if descent.role[column] == WAITING and descent.gradient[column] > threshold:
            descent.role[column] = STRONG
        descent.strong[n_strong] = descent.waiting[n_waiting] = column
        n_strong += descent.role[column] >= STRONG
        n_waiting += descent.role[column] == WAITING
    descent.strong[n_strong] = intercept
    descent.state[0].n_strong, descent.state[0].n_waiting = n_strong, n_waiting


@inner
def training_loss(descent: Descent) -> float:
    """The negative log-likelihood, with one logarithm for many rows."""
    state = descent.state[0]
    most = 1 - SMALLEST_PROBABILITY
    loss = (state.n_rows - state.stride) * SMALLEST_PROBABILITY  # what the padding will add
    likelihood = 1.0
    for start in range(0, state.stride, _ROWS_PER_PRODUCT):
        if likelihood < _SMALLEST_PRODUCT:
            loss -= math.log(likelihood)
            likelihood = 1.0
        lanes = spread(1, np.float64)
        for place in range(start, min(start + _ROWS_PER_PRODUCT, state.stride), WIDTH):
            own = 1.0 - load(descent.miss, place)
            lanes = lanes * clipped(own, SMALLEST_PROBABILITY, most)
        likelihood *= product(lanes)
    return float(loss - math.log(likelihood))
