"""How one value of the port's differs from R's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..rbase.arrays import Floats
from ..rbase.conditions import listed, quoted
from .tolerances import Tolerance
from .values import Refusal


class Difference(NamedTuple):
    """What lies beyond the tolerance, if anything, and the largest gap between two numbers.

    ``misses`` has each number's gap, or 0 if it is allowed. Where the two values cannot be set
    side by side, as with other text or another shape, it is one infinite gap.
    """

    detail: str = ""
    largest: float = float("nan")
    misses: Floats | float = float("inf")


def difference(ours: Any, theirs: Any, tolerance: Tolerance) -> Difference:
    """Compare two values. Whatever labels R's value has, ours must have too."""
    if isinstance(ours, Refusal) and isinstance(theirs, Refusal):
        return Difference()
    if any(value is None or isinstance(value, Refusal) for value in (ours, theirs)):
        return Difference("" if ours is theirs else _versus(_sketch(ours), _sketch(theirs)))
    kinds = _kind(ours), _kind(theirs)
    if "numbers" not in kinds and set(kinds) != {"sets", "text"}:
        return Difference((_set_mismatch if "sets" in kinds else _text_mismatch)(ours, theirs))
    if kinds[0] != kinds[1]:
        return Difference(_versus(*(f"gives {kind}" for kind in kinds)))
    if mismatch := _label_mismatch(ours, theirs):
        return Difference(mismatch)
    if isinstance(theirs, pd.DataFrame):
        ours = ours[theirs.columns]
    return _numeric_difference(np.atleast_1d(np.asarray(ours, dtype=float)), theirs, tolerance)


def _kind(value: Any) -> str:
    if not isinstance(value, list):
        return "numbers"
    return "an empty list" if not value else "sets" if isinstance(value[0], np.ndarray) else "text"


def _versus(ours: object, theirs: object) -> str:
    return f"port {ours}, R {theirs}"


def _sketch(value: Any) -> str:
    if isinstance(value, Refusal):
        return f'refuses ("{" ".join(value.message.split())}")'
    return "gives None" if value is None else "gives a value"


def _text_mismatch(ours: Sequence[Any], theirs: Sequence[Any]) -> str:
    if ours == theirs:
        return ""
    pairs = enumerate(zip(ours, theirs, strict=False))
    at = next((i for i, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
    return f"from position {at}: " + _versus(*(listed(s[at:], 3) or "ends" for s in (ours, theirs)))


def _set_mismatch(ours: Sequence[Any], theirs: Sequence[Any]) -> str:
    if len(ours) != len(theirs):
        return "number of sets: " + _versus(len(ours), len(theirs))
    for i, pair in enumerate(zip(ours, theirs, strict=True)):
        if not np.array_equal(*pair):
            return f"set {i}, " + _text_mismatch(*map(_whole_numbers, pair))
    return ""


def _whole_numbers(values: Any) -> list[float]:
    return [int(v) if v.is_integer() else v for v in np.asarray(values, float).tolist()]


def _label_mismatch(ours: Any, theirs: Any) -> str:
    if not isinstance(theirs, pd.Series | pd.DataFrame):
        return ""
    if type(ours) is not type(theirs):
        return _versus(f"gives {type(ours).__name__}", f"gives {type(theirs).__name__}")
    if isinstance(theirs, pd.DataFrame):
        # Columns are found by name, except in a matrix with named rows, where order is a result.
        order = sorted if isinstance(theirs.index, pd.RangeIndex) else list
        if mismatch := _text_mismatch(order(ours.columns), order(theirs.columns)):
            return f"column names {mismatch}"
        if isinstance(theirs.index, pd.RangeIndex):
            return ""
    mismatch = _text_mismatch(list(ours.index), list(theirs.index))
    return mismatch and f"names {mismatch}"


def _numeric_difference(ours: Any, labelled: Any, tolerance: Tolerance) -> Difference:
    theirs = np.atleast_1d(np.asarray(labelled, dtype=float))
    if ours.shape != theirs.shape and ours.size + theirs.size:
        return Difference("shape: " + _versus(ours.shape, theirs.shape))
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.abs(ours.reshape(theirs.shape) - theirs)
    largest = float(gaps[~np.isnan(gaps)].max(initial=0))
    wrong = ~tolerance.accepts(ours.reshape(theirs.shape), theirs)
    if not wrong.any():
        return Difference("", largest)
    misses = np.where(wrong, np.nan_to_num(gaps, nan=np.inf, posinf=np.inf), 0)
    worst, largest = misses.argmax(), max(largest, float(misses.max()))
    at = np.unravel_index(worst, theirs.shape)
    values = _versus(float(ours[at]), float(theirs[at]))
    if theirs.size == 1:
        return Difference(values, largest, misses)
    axes = getattr(labelled, "axes", [range(size) for size in theirs.shape])
    where = ", ".join(quoted(list(axis)[i]) for axis, i in zip(axes, at, strict=True))
    detail = f"{wrong.sum()} of {wrong.size} values, most at [{where}]: {values}"
    return Difference(detail, largest, misses)
