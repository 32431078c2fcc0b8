"""An `fs_result` as featR prints it, and as a notebook shows it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..display import html
from ..display.numbers import DIGITS, format_column

if TYPE_CHECKING:
    from .result import fs_result

NAMES_SHOWN = 10


class ScoreRow(NamedTuple):
    feature: str
    score: str
    selected: str


def overview_lines(result: fs_result) -> list[str]:
    """R's `print`: the method, what was selected, and where the rest is."""
    lines = [f"<fs_result> {_title(result)}", _tally(result)]
    if result.selected:
        names = [str(label) for label in result.selected[:NAMES_SHOWN]]
        lines.append("  " + ", ".join(names + _more(len(result.selected) - NAMES_SHOWN)))
    if result.model is not None:
        lines.append("Model: train (in $model)")
    lines.append(f"Details: {', '.join(result.details)} (in $details)")
    return lines


def summary_lines(result: fs_result, n: int) -> list[str]:
    """R's `summary`: the overview, the call and the `n` best scores."""
    lines = overview_lines(result)
    if result.call is not None:
        lines += ["", "Call:", f"  {result.call}"]
    if n_scores := _count_scores(result):
        lines += ["", f"Scores ({_features(n_scores)}, ranked):"]
        lines += _right_aligned([ScoreRow._fields, *_score_rows(result, n)])
        lines += [f"  {note}" for note in _more(n_scores - n)]
        lines.append("(* = selected)")
    return lines


def notebook_view(result: fs_result) -> str:
    """The summary as HTML."""
    parts = [html.paragraph(_tally(result))]
    if result.call is not None:
        parts.append(html.preformatted(result.call))
    if _count_scores(result):
        ranking = result.ranking()
        marks = np.where(ranking["selected"], "*", "").tolist()
        rows = zip(map(str, ranking.index), ranking["score"].tolist(), marks, strict=True)
        parts.append(html.table(ScoreRow._fields, rows))
    if metrics := result.details.get("metrics"):
        parts.append(html.facts({f"{name} on the test rows": v for name, v in metrics.items()}))
    parts.append(html.paragraph(f"Details: {', '.join(result.details)}"))
    return html.card(f"fs_result: {_title(result)}", *parts)


def _title(result: fs_result) -> str:
    return result.method if result.task is None else f"{result.method} ({result.task})"


def _tally(result: fs_result) -> str:
    return f"Selected {len(result.selected)} of {_features(result.details['n_features'])}"


def _features(count: int) -> str:
    return f"{count} feature{'' if count == 1 else 's'}"


def _more(hidden: int) -> list[str]:
    return [f"... ({hidden} more)"] if hidden > 0 else []


def _count_scores(result: fs_result) -> int:
    return 0 if result.scores is None else len(result.scores)


def _score_rows(result: fs_result, n: int) -> list[ScoreRow]:
    best = result.ranking().head(n)
    texts = format_scores(best["score"].tolist())
    return [
        ScoreRow(str(label), text, "*" if chosen else " ")
        for label, text, chosen in zip(best.index, texts, best["selected"], strict=True)
    ]


def format_scores(scores: Sequence[float]) -> list[str]:
    """Rounded to four digits, as featR prints them."""
    return format_column([_signif(score) for score in scores])


def _signif(score: float) -> float:
    """R's `signif`, which scales and then rounds halves to even: 0.12345 gives 0.1234."""
    if not 1e-300 < abs(score) < 1e300:
        return score + 0.0
    return float(np.round(score, DIGITS - 1 - math.floor(math.log10(abs(score)))))


def _right_aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_screen_width, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            " " * (1 + width - _screen_width(cell)) + cell
            for cell, width in zip(row, widths, strict=True)
        )
        for row in rows
    ]


def _screen_width(text: str) -> int:
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
