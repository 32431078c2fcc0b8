"""R's names: repairing them, making them unique, and spelling a value as a factor level."""

import datetime
import math
import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

_RESERVED = re.compile(
    "if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|character|complex)_)?"
)


def make_names(names: Sequence[str]) -> list[str]:
    """R's ``make.names(unique = TRUE)``. On a clash, a name that needed no repair is kept."""
    repaired = [_repair(name) for name in names]
    order = sorted(range(len(names)), key=lambda i: repaired[i] != names[i])
    for i, name in zip(order, make_unique([repaired[i] for i in order]), strict=True):
        repaired[i] = str(name)
    return repaired


def _repair(name: str) -> str:
    if not (name[:1].isalpha() or re.match(r"\.(?![0-9])", name)):
        name = "X" + name
    name = "".join(c if c.isalpha() or c.isdecimal() or c in "._" else "." for c in name)
    return name + "." if _RESERVED.fullmatch(name) else name


def make_unique(labels: Iterable[Hashable]) -> list[Hashable]:
    """R's ``make.unique``: a repeat gains the first of ``.1``, ``.2``, ... that is free."""
    unique = list(labels)
    taken = set(unique)
    last_suffix: dict[Hashable, int] = {}
    for i, label in enumerate(unique):
        if label not in last_suffix:
            last_suffix[label] = 0
            continue
        while unique[i] in taken:
            last_suffix[label] += 1
            unique[i] = f"{label}.{last_suffix[label]}"
        taken.add(unique[i])
    return unique


def number_label(value: float, digits: int = 15) -> str:
    """A number as R prints it: up to ``digits`` digits, in scientific form only if shorter."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    value += 0.0  # R prints -0 as 0
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    return min(f"{value:.{max(decimals, 0)}f}", f"{mantissa}e{exponent}", key=len)


def level_label(value: object) -> str:
    """Any value as R spells it in a factor's levels."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return number_label(float(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
