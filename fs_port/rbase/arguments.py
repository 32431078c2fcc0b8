"""Checks of arguments. Each returns the plain Python value or names the argument in its error."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from .conditions import listed, quoted, suggestion

Choice = TypeVar("Choice", bound=str)

LARGEST_INTEGER = 2**31 - 1  # R's
MAX_ITEMS = 100_000  # one for each of the most columns that any fit takes
_LONGEST_RANGE = 50_000_000


def choice(name: str, value: object, choices: Sequence[Choice]) -> Choice:
    """R's ``match.arg``: one of the choices, or a prefix that fits only one."""
    wanted = f"'{name}' must be one of {listed(choices, len(choices))}, not {quoted(value)}."
    if not isinstance(value, str):
        raise TypeError(wanted)
    matches = [c for c in choices if c == value] or [c for c in choices if c.startswith(value)]
    if len(matches) != 1 or not value:
        raise ValueError(wanted + suggestion(value, choices))
    return matches[0]


def flag(name: str, value: object) -> bool:
    """True or False, and nothing that merely converts to one."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"'{name}' must be True or False, not {quoted(value)}.")
    return bool(value)


def number(
    name: str,
    value: object,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    *,
    exclusive: bool = False,
) -> float:
    """One finite number within the bounds, which ``exclusive`` themselves rules out."""
    real = _real(value)
    if real is not None and math.isfinite(real):
        inside = minimum < real < maximum if exclusive else minimum <= real <= maximum
        if inside:
            return real
    words = ("above", "below") if exclusive else ("at least", "at most")
    bounds = [
        f"{w} {b:g}" for w, b in zip(words, (minimum, maximum), strict=True) if math.isfinite(b)
    ]
    wanted = f"a finite number, {' and '.join(bounds)}" if bounds else "a finite number"
    raise _refusal(name, value, wanted)


def count(name: str, value: object, minimum: int = 1, maximum: int = LARGEST_INTEGER) -> int:
    """One whole number within the bounds. As in R, 5.0 passes; True does not."""
    real = _real(value)
    if real is None or not real.is_integer() or not minimum <= real <= maximum:
        raise _refusal(name, value, f"a whole number from {minimum:,} to {maximum:,}")
    return int(real)


def counts(name: str, value: Any, minimum: int = 1, maximum: int = LARGEST_INTEGER) -> list[int]:
    """One whole number, or a non-empty sequence of them."""
    if isinstance(value, str | bytes | dict) or not np.iterable(value):
        return [count(name, value, minimum, maximum)]
    values = [count(name, item, minimum, maximum) for item in items(name, value)]
    if not values:
        raise ValueError(f"'{name}' is empty. Give at least one whole number.")
    return values


def items(name: str, values: Iterable[Any], most: int = MAX_ITEMS) -> list[Any]:
    """The values that an argument lists. A vast range or an endless iterator is not read out."""
    every = list(islice(values, most + 1))
    if len(every) > most:
        raise ValueError(f"There are too many values of '{name}'; the limit is {most:,}.")
    return every


def refuse_vast_range(name: str, value: object) -> None:
    """A range takes no memory, but its values as data would."""
    if isinstance(value, range) and value[_LONGEST_RANGE:]:
        raise ValueError(f"'{name}' is {quoted(value)}, too long to hold. Give a shorter range.")


def seed_value(value: object, name: str = "seed") -> int | None:
    """None, or a whole number that R's ``set.seed`` takes."""
    return None if value is None else count(name, value, -LARGEST_INTEGER)


def within_limit(what: str, size: int, limit: int, way_out: str) -> None:
    """Refuse a job past one of the documented limits. ``what`` is a plural, such as "trees"."""
    if size > limit:
        raise ValueError(f"This call has {size:,} {what}; the limit is {limit:,}. {way_out}")


def _real(value: object) -> float | None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real):
        return None
    try:
        return float(value)
    except OverflowError:
        return math.inf


def _refusal(name: str, value: object, wanted: str) -> Exception:
    kind = TypeError if _real(value) is None else ValueError
    return kind(f"'{name}' must be {wanted}, not {quoted(value)}.")
