"""Refusals of data that no fit could use, or that was plainly misread from a file."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from .arrays import Ints
from .conditions import listed, quoted, warn
from .misreading import (
    doubt_about_levels,
    holds_row_numbers,
    holds_whole_lines,
    layout_hint,
    text_diagnosis,
)
from .table import Kind, Table

MAX_UNCHECKED_TEXT_LEVELS = 20

_AS_CATEGORIES = "If they really are categories, say so with fs.factor()."


def refuse_empty(table: Table, argument: str = "data") -> None:
    """Refuse a table without rows or without columns."""
    if not table.columns or not table.n_rows:
        lacking = "rows" if table.columns else "columns"
        raise ValueError(f"'{argument}' has no {lacking}. Check how it was read or filtered.")


def refuse_blank_labels(labels: list[Hashable], index: pd.Index) -> None:
    """Refuse a missing or empty label. ``index`` repeats them: each form is quick at one test."""
    if index.hasnans or "" in labels:
        position = np.argmax(index.isna() | index.isin([""]))
        raise ValueError(
            f"The column at position {position} of 'data' has no name. Name it, or drop it if it "
            "holds a file's row names."
        )


def refuse_infinite(table: Table) -> None:
    """Refuse infinite values, naming their columns."""
    labels = [column.label for column in table.columns if np.isinf(column.values).any()]
    if labels:
        raise ValueError(
            f"There are infinite values in {listed(labels)}. Drop those rows or replace the values."
        )


def refuse_missing(table: Table) -> None:
    """Refuse missing values, naming their columns."""
    if labels := [column.label for column in table.columns if np.isnan(column.values).any()]:
        _refuse_empty_columns(table)
        raise ValueError(
            f"There are missing values in {listed(labels)}. Drop those rows or fill the gaps."
        )


def complete_rows(table: Table) -> Ints:
    """Positions of the rows without a missing value. A column that costs most rows is named."""
    rows = np.flatnonzero(table.is_complete())
    if 2 * rows.size >= table.n_rows:
        return rows
    _refuse_empty_columns(table)
    gaps = [(int(np.isnan(column.values).sum()), column.label) for column in table.columns]
    if not rows.size:
        worst = [label for size, label in sorted(gaps, key=lambda gap: -gap[0]) if size]
        raise ValueError(
            f"Every row has a missing value; most are in {listed(worst)}. "
            "Drop or fill those columns."
        )
    if sparse := [label for size, label in gaps if 2 * size > table.n_rows]:
        warn(
            f"Only {rows.size:,} of {table.n_rows:,} rows are complete, because most have no value "
            f"for {listed(sparse)}. Drop or fill those columns to use the other rows."
        )
    return rows


def _refuse_empty_columns(table: Table) -> None:
    if empty := [column.label for column in table.columns if np.isnan(column.values).all()]:
        raise ValueError(
            f"No complete row is left, because nothing is filled in for {listed(empty)}. "
            "Drop the empty columns."
        )


def screen_misreading(table: Table) -> None:
    """Refuse text that would become a heap of dummies, and warn of columns that look mistaken."""
    _screen_text(table)
    if holds_row_numbers(first := table.columns[0]):
        warn(
            f"Column {quoted(first.label)} looks like a file's row numbers, and counts as a "
            "variable. Drop it, or have pandas read the file with index_col=0."
        )


def _screen_text(table: Table) -> None:
    texts = [column for column in table.columns if column.kind is Kind.TEXT]
    hint = layout_hint(table.labels) if texts else ""
    is_alone = len(table.columns) == 1
    for column in texts:
        if is_alone and holds_whole_lines(column.label, column.levels):
            raise ValueError(f"Column {quoted(column.label)} holds whole lines of a file.{hint}")
        is_suspect = len(column.levels) > MAX_UNCHECKED_TEXT_LEVELS or (hint and not is_alone)
        if diagnosis := text_diagnosis(column) if is_suspect else "":
            raise ValueError(
                f"Column {quoted(column.label)} is text with {len(column.levels):,} distinct "
                f"values. {diagnosis}{hint} {_AS_CATEGORIES}"
            )
    for column in texts:
        if doubt := doubt_about_levels(column):
            warn(f"Column {quoted(column.label)} {doubt} {_AS_CATEGORIES}")
