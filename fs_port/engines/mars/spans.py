"""How far apart knots lie, and how far from the ends (Friedman 1991, equations 43 and 45)."""

import math
from typing import NamedTuple

from ...rbase.compiled import lean_step
from .state import Record


class Spans(NamedTuple):
    """Counted down from the top of a predictor, in rows where the parent is positive."""

    first: int  # rows before the first knot
    between: int  # rows from one knot to the next
    end: int  # the lowest sorted position that may be a knot


def closest_knots(p: int, n: int, minspan: int) -> int:
    """A spacing at which ``n`` rows would hold at least as many knots as any parent has."""
    if minspan != 0:
        return minspan if minspan > 0 else max(1, n // (1 - minspan))
    return max(1, int(math.log(p * n) / 1.75))


@lean_step
def parent_spans(shape: tuple[int, int], rules: Record, parent: Record) -> Spans:
    """The spans under a parent. The constants are rounded as earth rounds them."""
    p, n = shape
    end = rules.endspan if rules.endspan > 0 else int(7.32193 + math.log(float(p)) / 0.69315)
    end = max(1, min(3 * end if parent.degree > 0 else end, n // 2 - 1))
    between = rules.minspan
    if between < 0:  # a number of evenly spaced knots
        between = (n - between) // (1 - between)
        return Spans(max(1, (end + between - 1) // between * between - 1), between, end)
    if between == 0:
        between = int((2.9702 + math.log(float(p * max(parent.n_positive, 1)))) / 1.7329)
    room = max(0, n - 2 * end)
    slack = room if room <= between else (room - 1) % between + 1
    return Spans(end + slack // 2, between, end)
