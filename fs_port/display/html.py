"""Pieces of the notebook views. Everything that is not already ``Html`` is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from .numbers import format_column

MAX_ROWS = 20


class Html(str):
    """Markup that is safe to embed as it is."""

    __slots__ = ()


def card(title: str, *parts: Html) -> str:
    """A whole view: a bold title above its parts."""
    return str(_element("div", _element("p", _element("strong", title)), *parts))


def paragraph(text: str) -> Html:
    """A line of prose."""
    return _element("p", text)


def preformatted(text: str) -> Html:
    """Text whose line breaks and alignment matter, such as a formula."""
    return _element("pre", text, style="white-space:pre-wrap")


def facts(entries: Mapping[str, object]) -> Html:
    """Names beside their values."""
    rows = (
        _element("tr", _cell("th", name), _cell("td", _texts([value])[0]))
        for name, value in entries.items()
    )
    return _element("table", *rows)


def table(header: Sequence[object], rows: Iterable[Sequence[object]], most: int = MAX_ROWS) -> Html:
    """The first ``most`` rows, and a count of the others. A column's decimal points line up."""
    every = list(rows)
    first = every[0] if every else header
    head = (_cell("th", str(name), like) for name, like in zip(header, first, strict=True))
    columns = (_cells(column) for column in zip(*every[:most], strict=True))
    body = (_element("tr", *row) for row in zip(*columns, strict=True))
    shown = _element("table", _element("thead", _element("tr", *head)), _element("tbody", *body))
    return (
        Html(shown + paragraph(f"... and {len(every) - most:,} more"))
        if len(every) > most
        else shown
    )


def _cells(column: Sequence[object]) -> list[Html]:
    return [_cell("td", text, like) for text, like in zip(_texts(column), column, strict=True)]


def _cell(tag: str, text: str, like: object = "") -> Html:
    side = "right" if isinstance(like, int | float | np.number) else "left"
    return _element(tag, text, style=f"text-align:{side}")


def _texts(column: Sequence[Any]) -> list[str]:
    if all(isinstance(value, float | np.floating) for value in column):
        return format_column(column)
    return [value if isinstance(value, Html) else str(value) for value in column]


def _element(tag: str, *children: str, style: str = "") -> Html:
    content = "".join(child if isinstance(child, Html) else _escaped(child) for child in children)
    return Html(
        f'<{tag} style="{style}">{content}</{tag}>' if style else f"<{tag}>{content}</{tag}>"
    )


def _escaped(text: str) -> str:
    # Notebooks typeset what stands between two dollar signs, unless an element parts them.
    return escape(text).replace("$", "<span>$</span>")
