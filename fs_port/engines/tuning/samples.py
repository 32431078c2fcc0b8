"""From some of the training rows to what earth fits: centred, scaled and sorted."""

import threading
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_kernel
from ..mars.ordering import Order, stable_order
from ..mars.problem import Problem, Workspace, prepare
from .scaling import Scaling, standardise
from .target import Target


class _PerThread(threading.local):
    """Working memory that a thread's fits share. Another process starts with none."""

    def __init__(self) -> None:
        self.workspace = Workspace()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _PerThread, ()


class Training(NamedTuple):
    """The design matrix (p, n) and its target, with what all fits on them share."""

    columns: Floats
    target: Target
    order: Order
    memory: _PerThread

    @classmethod
    def of(cls, columns: Floats, target: Target) -> "Training":
        """Sort each column, once."""
        return cls(columns, target, stable_order(columns)[0], _PerThread())


class Sample(NamedTuple):
    """Rows that are ready to fit, and the scale they were put on."""

    rows: Ints
    problem: Problem
    scaling: Scaling


def scaled_sample(training: Training, rows: Ints) -> Sample:
    """These rows, which may repeat, centred and scaled by their own means and deviations."""
    columns = training.columns.take(rows, axis=1)
    scaling = standardise(columns)
    responses = training.target.take(rows).responses()
    order = _order_within(training.order, rows)
    return Sample(rows, prepare(columns, responses, order, training.memory.workspace), scaling)


def _order_within(order: Order, rows: Ints) -> Order:
    """Each column's sort order among `rows`, read off its order among all rows."""
    p, n = len(order), len(rows)
    kept = np.empty(p * n + 1, np.int32)
    _filter_order(order, rows, np.full(order.shape[1] + n, -1, np.int32), kept)
    return kept[:-1].reshape(p, n)


@lean_kernel
def _filter_order(order: Order, rows: Ints, links: Order, kept: Order) -> None:
    """`links` comes filled with -1; `kept` has a spare entry, so that no write needs a test."""
    n_all = order.shape[1]
    first_place, next_place = links[:n_all], links[n_all:]
    for place in range(len(rows) - 1, -1, -1):
        next_place[place] = first_place[rows[place]]
        first_place[rows[place]] = place
    n_kept = 0
    for j in range(len(order)):
        for i in range(n_all):
            place = first_place[np.uint32(order[j, i])]
            kept[np.uint64(n_kept)] = place
            n_kept += place >= 0
            # A row that was left out looks up place 0 here, and its sign cancels the answer.
            while (place | next_place[np.uint32(max(place, 0))]) >= 0:
                place = next_place[place]
                kept[np.uint64(n_kept)] = place
                n_kept += 1
