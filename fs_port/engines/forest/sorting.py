"""A merge sort whose time does not depend on the data, for use inside kernels."""

from numba import int64

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_step
from .instructions import either

_RUN = 16


@lean_step(locals={"width": int64})
def sort(keys: Ints, count: int, spare: Ints) -> None:
    """Sort the first ``count`` keys in place."""
    for start in range(0, count, _RUN):
        _sort_run(keys[start : min(start + _RUN, count)])
    width = _RUN
    while width < count:
        for start in range(0, count - width, 2 * width):
            _merge(keys[start : min(start + 2 * width, count)], width, spare)
        width *= 2


@lean_step
def _sort_run(run: Ints) -> None:
    for end in range(1, run.size):
        carried = run[end]
        for i in range(end):
            held = run[i]
            run[i] = either(held < carried, held, carried)
            carried = either(held < carried, carried, held)
        run[end] = carried


@lean_step
def _merge(runs: Ints, middle: int, spare: Ints) -> None:
    for i in range(middle):
        spare[i] = runs[i]
    first, second = 0, middle
    while first < middle and second < runs.size:
        early, late = spare[first], runs[second]
        runs[first + second - middle] = either(late < early, late, early)
        second += late < early
        first += late >= early
    for i in range(first, middle):
        runs[i + second - middle] = spare[i]
