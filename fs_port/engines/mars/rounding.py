"""R's own arithmetic, repeated bit for bit where its rounding decides between candidates.

Every sum runs left to right, and nothing here may be reordered or fused. The one exception is
R's: OpenBLAS fuses the multiply and add of a vector update, in whole blocks of 16 elements.
"""

import math
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.compiled import fma, lean_step
from .ordering import Order
from .rules import knot_tolerance
from .spans import parent_spans
from .state import Record, Records, Search


class Moments(NamedTuple):
    """Running sums over the rows above a knot, of the parent b and the predictor x."""

    b: float
    bx: float
    bb: float
    bbx: float
    hinge: float  # the sum of the hinge
    spread: float  # its centred sum of squares


NO_MOMENTS = Moments(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


class Replay(NamedTuple):
    """The model as R holds it, by slot. The next free slot holds a candidate linear term."""

    responses: Floats
    centred: Floats  # the responses
    units: Floats  # the orthonormal basis; zero in dead slots
    centred_units: Floats  # the same less its rounding-sized means, a row per data row
    loadings: Floats  # a row per response
    sums: Floats  # scratch: the slopes and products of a hinge with units, then with responses


@lean_step
def add_row(sums: Moments, b: float, x: float, knot: float, n_rows: int) -> Moments:
    """Take in a row and lower the knot from its value ``x``."""
    b_sum, bx, bb, bbx = sums.b + b, sums.bx + b * x, sums.bb + b * b, sums.bbx + b * b * x
    hinge = bx - b_sum * knot
    mean_change = (sums.hinge * sums.hinge - hinge * hinge) / n_rows
    spread = sums.spread + ((x - knot) * (2.0 * bbx - bb * (knot + x)) + mean_change)
    return Moments(b_sum, bx, bb, bbx, hinge, spread)


@lean_step
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@lean_step
def _mean(values: Floats) -> float:
    total = 0.0
    for i in range(values.size):
        total += values[i] / values.size
    return total


@lean_step
def _add_multiple(target: Floats, factor: float, source: Floats) -> None:
    fused = np.uint64(target.size // 16 * 16)
    for i in range(fused):
        target[i] = fma(factor, source[i], target[i])
    for i in range(fused, np.uint64(target.size)):
        target[i] += factor * source[i]


@lean_step
def replay_unit(replay: Replay, slots: Records, index: int, min_squares: float) -> bool:
    """One pass of Gram-Schmidt on the unit in slot ``index``. False if too little is left."""
    unit = replay.units[index]
    if index == 1:
        mean = _mean(unit)
        for i in range(unit.size):
            unit[i] -= mean
    for other in range(index if index > 1 else 0):
        if slots[other].term >= 0:
            _add_multiple(unit, -_dot(replay.units[other], unit), replay.units[other])
    squares = _dot(unit, unit)
    usable = squares > min_squares
    mean, length = _mean(unit), math.sqrt(squares)
    for i in range(unit.size):
        unit[i] = unit[i] / length if usable else 0.0
        replay.centred_units[i, index] = unit[i] - mean if usable and index > 0 else 0.0
    for r in range(len(replay.centred)):
        replay.loadings[r, index] = _dot(replay.centred[r], unit)
    return usable


@lean_step
def _hinge_gain(replay: Replay, products: Floats, spread: float, tolerance: float) -> float:
    squares, gain = spread - _dot(products, products), 0.0
    if squares / spread > tolerance:
        for r in range(len(replay.centred)):
            product = replay.sums[3, r] - _dot(products, replay.loadings[r])
            gain += product * product / squares
    return gain


@lean_step
def replay_knots(
    replay: Replay, search: Search, parent: Floats, order: Order, x: Floats, best: Record
) -> None:
    """Put R's best candidate in ``best``, which names the parent and says if the form is new."""
    progress, linear = search.progress[0], 0.0
    for r in range(len(replay.responses) if best.is_new_form else 0):
        loading = _dot(replay.responses[r], replay.units[progress.next_slot])
        linear += loading * loading
    best.gain, best.is_linear = linear, True
    spans = parent_spans((search.pairs.shape[1], x.size), search.rules[0], search.slots[best.slot])
    width, tolerance = (
        progress.next_slot + best.is_new_form,
        knot_tolerance(progress, best.is_new_form > 0),
    )
    for part in range(len(replay.sums)):
        for k in range(replay.sums.shape[1]):
            replay.sums[part, k] = 0.0
    slopes, products = replay.sums[0][:width], replay.sums[1][:width]
    moments, countdown = NO_MOMENTS, spans.first
    for i in range(x.size - 2, spans.end - 1, -1):
        row, drop = order[i + 1], x[i + 1] - x[i]
        b = parent[row]
        if b != 0.0:
            _add_multiple(slopes, b, replay.centred_units[row])
        if drop != 0.0:
            _add_multiple(products, drop, slopes)
        moments = add_row(moments, b, x[i + 1], x[i], x.size)
        for r in range(len(replay.centred)):
            replay.sums[2, r] += replay.centred[r, row] * b
            replay.sums[3, r] += drop * replay.sums[2, r]
        countdown -= b > 0.0 and moments.spread > 0.0
        if countdown == 0:
            countdown = spans.between
            gain = linear + _hinge_gain(replay, products, moments.spread, tolerance)
            if best.gain < gain < progress.gain_cap:
                best.gain, best.cut, best.is_linear = gain, x[i], False
