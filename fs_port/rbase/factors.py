"""R's ``factor``."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd

from .arguments import flag
from .conditions import listed
from .dtypes import read_values, refuse_undecoded, without_gaps
from .frames import as_series
from .names import level_label
from .table import SECONDS_PER_DAY, Column, Kind

_EXACT_INTEGERS = 2**53  # as doubles, longer IDs would run together
_EPOCH = datetime(1970, 1, 1)


def factor(x: Any, levels: Any = None, ordered: bool = False) -> Any:
    """Make a categorical as R's ``factor`` does.

    The order of the levels decides the reference level, the positive class and the folds, so
    prefer this to ``astype("category")``, which sorts text by code point (``B`` before ``a``).

    Parameters
    ----------
    x : list, array or series
        The values.
    levels : list, optional
        The levels in order; any other value becomes missing. By default the values that occur:
        numbers ascending, text in English dictionary order, categories in their own order.
    ordered : bool
        Whether the levels rank. ``fs_mars`` and ``earth`` then code them as polynomials.

    Returns
    -------
    pandas.Categorical
        Its levels are text, spelled as in R. A Polars series gives a Polars ``Enum`` series,
        which cannot be ``ordered``.

    Examples
    --------
    >>> import fs_port as fs
    >>> list(fs.factor(["b", "B", "a"]).categories)
    ['a', 'b', 'B']
    >>> list(fs.factor([12.5, 0.0, 100.0]).categories)
    ['0', '12.5', '100']
    """
    ordered = flag("ordered", ordered)
    series = as_series(x, "x")
    column = read_values("x", series)
    if column.kind is Kind.INTEGER and (abs(column.values) >= _EXACT_INTEGERS).any():
        codes, values = pd.factorize(series.to_numpy(object), sort=True)
        column = read_values("x", pd.Categorical.from_codes(codes, list(map(str, values))))
    column = as_factor(column).without_unused_levels()
    if levels is not None:
        column = column.with_levels(_level_labels(levels, column.levels))
    result = (
        column.categorical().set_ordered(ordered)
        if ordered
        else column.categorical().as_unordered()
    )
    return _as_enum(result, x) if type(x).__module__.startswith("polars") else result


def as_factor(column: Column) -> Column:
    """A column with levels. Numbers that print alike share one, as in R."""
    if column.kind.has_levels:
        return column
    codes, values = pd.factorize(column.values, sort=True)
    labels = tuple(_label(value, column.kind) for value in values.tolist())
    coded = Column(column.label, Kind.FACTOR, np.where(codes < 0, np.nan, codes), labels)
    return coded.with_levels(list(dict.fromkeys(labels)))


def respell_numbers(labels: tuple[str, ...], known: tuple[str, ...]) -> list[str]:
    """Spell each number as ``known`` does: the double 1e+05 is the integer 100000."""
    by_value = {_number(label): label for label in known if _number(label) is not None}
    spelled = set(known)
    return [label if label in spelled else by_value.get(_number(label), label) for label in labels]


def _number(label: str) -> float | None:
    try:
        value = float(label)
    except ValueError:
        return None
    return value if label in (level_label(value), f"{value:.0f}") else None


def _label(value: float, kind: Kind) -> str:
    if kind is Kind.INTEGER:
        return str(int(value))
    if kind is Kind.LOGICAL:
        return level_label(bool(value))
    if kind in (Kind.DATE, Kind.DATETIME):
        seconds = value * SECONDS_PER_DAY if kind is Kind.DATE else value
        with suppress(OverflowError):  # beyond the year 9999, the number serves
            return level_label(_EPOCH + timedelta(seconds=seconds))
    return level_label(value)


def _level_labels(levels: Any, present: tuple[str, ...]) -> list[str]:
    given = as_series([levels] if isinstance(levels, str) else levels, "levels")
    spelled = tuple(map(level_label, without_gaps("levels", given)))
    refuse_undecoded(spelled, "'levels'")
    labels = pd.Index(respell_numbers(spelled, present))
    if labels.has_duplicates:
        raise ValueError(f"'levels' repeats {listed(labels[labels.duplicated()])}. List each once.")
    return list(labels)


def _as_enum(categorical: Any, like: Any) -> Any:
    import polars as pl

    if categorical.ordered:
        raise ValueError(
            "Polars has no ordered categories, so 'ordered' would be lost. Use a pandas frame."
        )
    values = [None if code < 0 else categorical.categories[code] for code in categorical.codes]
    return pl.Series(like.name, values, pl.Enum(list(categorical.categories)))
