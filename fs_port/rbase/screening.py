"""Refusals of data that no fit could use, or that was plainly misread from a file."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from .arrays import Ints
from .conditions import listed, quoted
from .table import Column, Kind, Table

MAX_UNCHECKED_TEXT_LEVELS = 20
_SAMPLED_LEVELS = 200

_MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DAY = r"\d{1,2}(st|nd|rd|th|\.)?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4}|[+-]\d\d:?\d\d)?"
_CALENDAR_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/]|\. ?)\d\d?([-/]|\. ?)(\d\d){1,2}"
    r"|\d{4}[-/]\d\d|\d\d?/\d{4}"
    rf"|({_DAY}[- /]?)?{_MONTH}[- /,]*\d{{2,4}}|{_MONTH} {_DAY},? \d{{2,4}}"
    rf"|\d{{4}}[- ]{_MONTH}([- ]{_DAY})?"
)
_DATE = re.compile(rf"([a-z]{{3,9}},? )?({_CALENDAR_DATE})([ t,]+{_TIME})?|{_TIME}", re.IGNORECASE)
_SIGN, _CURRENCY = r"[-+\u2212(<>~]?", r"[$€£¥]?\s?"
_NUMBER = re.compile(
    rf"{_SIGN}{_CURRENCY}{_SIGN}[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)?\s?[%$€£¥]?[-)]?"
)


def refuse_empty(table: Table, argument: str = "data") -> None:
    """Refuse a table without rows or without columns."""
    if not table.columns or not table.n_rows:
        lacking = "rows" if table.columns else "columns"
        raise ValueError(f"'{argument}' has no {lacking}. Check how it was read or filtered.")


def refuse_infinite(table: Table) -> None:
    """Refuse infinite values, naming their columns."""
    labels = [column.label for column in table.columns if np.isinf(column.values).any()]
    if labels:
        raise ValueError(
            f"There are infinite values in {listed(labels)}. Drop those rows or replace the values."
        )


def refuse_missing(table: Table) -> None:
    """Refuse missing values, naming their columns."""
    labels = [column.label for column in table.columns if np.isnan(column.values).any()]
    if labels:
        raise ValueError(
            f"There are missing values in {listed(labels)}. Drop those rows or fill the gaps."
        )


def complete_rows(table: Table) -> Ints:
    """Positions of the rows without a missing value. If there are none, name the cause."""
    rows = np.flatnonzero(table.is_complete())
    if rows.size:
        return rows
    gaps = [(int(np.isnan(column.values).sum()), column.label) for column in table.columns]
    if empty := [label for size, label in gaps if size == table.n_rows]:
        raise ValueError(
            f"No complete row is left, because nothing is filled in for {listed(empty)}. "
            "Drop the empty columns."
        )
    worst = [label for size, label in sorted(gaps, key=lambda gap: -gap[0]) if size]
    raise ValueError(
        f"Every row has a missing value; most are in {listed(worst)}. Drop or fill those columns."
    )


def refuse_misread_text(table: Table) -> None:
    """Refuse text that would become a heap of dummies though it holds no categories."""
    hint = layout_hint(table.labels)
    for column in table.columns:
        if column.kind is not Kind.TEXT:
            continue
        many = len(column.levels) > MAX_UNCHECKED_TEXT_LEVELS
        diagnosis = text_diagnosis(column) if many or hint else ""
        if diagnosis:
            raise ValueError(
                f"Column {quoted(column.label)} is text with {len(column.levels):,} distinct "
                f"values. {diagnosis}{hint} If they really are categories, say so with fs.factor()."
            )


def text_diagnosis(column: Column) -> str:
    """What a text column looks like and how to mend it, or nothing if it looks like categories."""
    stride = -(-len(column.levels) // _SAMPLED_LEVELS)
    sample = column.levels[::stride]
    dates = [text for text in sample if _DATE.fullmatch(text.strip())]
    numbers = [text for text in sample if _NUMBER.fullmatch(text.strip()) and text not in dates]
    if 2 * (len(dates) + len(numbers)) > len(sample):
        if len(dates) > len(numbers):
            return (
                f"They look like dates, such as {listed(dates[:2])}: convert them with "
                "pandas.to_datetime(..., format=...) or drop the column."
            )
        strays = [text for text in column.levels if not _NUMBER.fullmatch(text.strip())]
        beside = f", beside {listed(strays, 3)}" if strays else ""
        return (
            f"They look like numbers, such as {listed(numbers[:2])}{beside}: read the file again "
            "with the right decimal=, thousands= and na_values=, or use pandas.to_numeric."
        )
    if 2 * len(column.levels) > np.count_nonzero(~np.isnan(column.values)):
        return f"They look like IDs or free text, such as {listed(sample[:2])}: drop the column."
    return ""


def layout_hint(labels: Sequence[Hashable]) -> str:
    """A sentence on column labels that show a file was split wrongly, or nothing."""
    unnamed = sum(str(label).startswith("Unnamed: ") for label in labels[1:])
    if unnamed and 2 * unnamed >= len(labels):
        return (
            " Most columns are unnamed, so a title row may have become the header: see skiprows=."
        )
    if len(labels) == 1 and re.search(r"[;\t|,]", str(labels[0])):
        return " There is only one column, so the file may have another separator: see sep=."
    return ""
