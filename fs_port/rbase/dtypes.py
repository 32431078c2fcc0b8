"""Which R type each Python dtype stands for, and the reading of one column."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Floats
from .collation import sort_key
from .conditions import listed, quoted
from .misreading import READ_AS_NUMBERS, SKIP_TITLE, looks_like_a_number
from .names import level_label, make_unique
from .storage import is_dictionary
from .table import SECONDS_PER_DAY, Column, Kind

_HEADING_ROWS = 10
_BY_DTYPE_KIND = {
    "f": Kind.DOUBLE,
    "i": Kind.INTEGER,
    "u": Kind.INTEGER,
    "b": Kind.LOGICAL,
    "M": Kind.DATETIME,
    "m": Kind.DURATION,
}
_BY_CONTENT = {
    "empty": Kind.DOUBLE,
    "floating": Kind.DOUBLE,
    "mixed-integer-float": Kind.DOUBLE,
    "decimal": Kind.DOUBLE,
    "integer": Kind.INTEGER,
    "boolean": Kind.LOGICAL,
    "string": Kind.TEXT,
    "date": Kind.DATETIME,
    "datetime": Kind.DATETIME,
    "datetime64": Kind.DATETIME,
    "timedelta": Kind.DURATION,
    "timedelta64": Kind.DURATION,
}


def kind_of_dtype(dtype: Any) -> Kind | None:
    """The kind that a pandas or NumPy dtype settles, or None if only the values can tell."""
    if isinstance(dtype, pd.CategoricalDtype):
        return Kind.ORDERED if dtype.ordered else Kind.FACTOR
    if is_dictionary(dtype) or isinstance(dtype, pd.StringDtype):
        return Kind.TEXT
    return _BY_DTYPE_KIND.get(dtype.kind)


def read_values(label: Hashable, values: Any) -> Column:
    """Convert a pandas series, or a pandas or NumPy array. Doubles are not copied."""
    kind = kind_of_dtype(values.dtype)
    if kind is None:
        objects = values if isinstance(values, np.ndarray) else values.to_numpy(object)
        series = pd.Series(objects, dtype=object, copy=False)
        return _read_series(label, _kind_of_objects(label, series), series)
    if kind in (Kind.FACTOR, Kind.ORDERED):
        coded = getattr(values, "array", values)
        levels = make_unique(map(level_label, coded.categories.tolist()))
        return _from_codes(label, kind, coded.codes, tuple(map(str, levels)))
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub":
        return Column(label, kind, np.asarray(values, np.float64))
    return _read_series(label, kind, pd.Series(values, copy=False))


def refuse_undecoded(texts: Iterable[str], where: str) -> None:
    """Refuse the stand-ins for undecodable bytes, which Arrow and so pandas cannot hold."""
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise ValueError(
            f"{where} has text that is not valid Unicode. Read the file with the right encoding=."
        ) from None


def _read_series(label: Hashable, kind: Kind, series: pd.Series) -> Column:
    if kind is Kind.TEXT:
        return _read_text(label, series)
    try:
        if kind is Kind.DATETIME:
            return _read_times(label, series)
        if kind is Kind.DURATION:
            return Column(label, kind, _seconds(pd.to_timedelta(series.astype(object)).to_numpy()))
        return Column(label, kind, _doubles(series))
    except (OverflowError, ValueError) as error:
        raise ValueError(
            f"Column {quoted(label)} has {kind.value} out of range. Rescale or drop them."
        ) from error


def without_gaps(label: Hashable, series: pd.Series) -> pd.Series:
    """The values that are not missing."""
    try:
        return series.dropna()
    except ArithmeticError:
        raise ValueError(
            f"Column {quoted(label)} has a signalling NaN. Convert it to floats."
        ) from None


def _kind_of_objects(label: Hashable, series: pd.Series) -> Kind:
    present = without_gaps(label, series)
    kind = _BY_CONTENT.get(pd.api.types.infer_dtype(present.to_numpy()))
    if kind is not None:
        return kind
    examples = {type(value): value for value in present.iloc[::-1]}
    if len(examples) > 1:
        raise TypeError(
            f"Column {quoted(label)} mixes types, with values such as {listed(examples.values())}. "
            + _how_to_unmix(present.tolist())
        )
    raise TypeError(
        f"Column {quoted(label)} holds {type(present.iloc[0]).__name__} values, such as "
        f"{quoted(present.iloc[0])}. Convert it to real numbers, booleans, dates, text or "
        "categories, or drop it."
    )


def _how_to_unmix(values: list[Any]) -> str:
    texts = {row: value for row, value in enumerate(values) if isinstance(value, str)}
    if 0 in texts and 2 * len(texts) < len(values) and max(texts) < _HEADING_ROWS:
        return f"Its text is all at the top, {SKIP_TITLE}"
    if any(map(looks_like_a_number, texts.values())):
        return f"Some of its numbers are stored as text: {READ_AS_NUMBERS}, or mend those cells."
    return (
        "Give it one type: pandas.to_numeric or to_datetime with errors='coerce' turns stray text "
        "into missing values, and fs.factor(column.astype(str)) makes categories."
    )


def _doubles(series: pd.Series) -> Floats:
    if series.dtype == object:
        series = series.where(series.notna(), np.nan)
    return np.asarray(series.to_numpy(np.float64, na_value=np.nan))


def _from_codes(label: Hashable, kind: Kind, codes: Any, levels: tuple[str, ...]) -> Column:
    refuse_undecoded(levels, f"Column {quoted(label)}")
    values = codes.astype(np.float64)
    values[codes < 0] = np.nan
    return Column(label, kind, values, levels)


def _read_text(label: Hashable, series: pd.Series) -> Column:
    if is_dictionary(series.dtype):  # its entries may be unused, or missing themselves
        series = pd.Series(series.to_numpy(object), dtype=object)
    codes, seen = series.factorize()
    if seen.empty:
        return Column(label, Kind.DOUBLE, np.full(len(series), np.nan))
    levels = tuple(map(str, seen.tolist()))
    return _from_codes(label, Kind.TEXT, codes, levels).with_levels(sorted(levels, key=sort_key))


def _read_times(label: Hashable, series: pd.Series) -> Column:
    """pandas has no dtype for dates, so times that all fall on midnight count as R's dates."""
    is_arrow = isinstance(series.dtype, pd.ArrowDtype)
    times = pd.to_datetime(series.astype(object) if is_arrow else series, utc=True)
    seconds = _seconds(times.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s"))
    if (seconds % SECONDS_PER_DAY > 0).any():
        return Column(label, Kind.DATETIME, seconds)
    return Column(label, Kind.DATE, seconds / SECONDS_PER_DAY)


def _seconds(durations: Any) -> Floats:
    """Whole seconds and the rest apart, so that the dtype's unit cannot change the rounding."""
    second = np.timedelta64(1, "s")
    whole = durations.astype("timedelta64[s]")
    return np.asarray(whole / second + (durations - whole) / second)
