"""Pieces of the notebook views. Everything that is not already ``Html`` is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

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
        _element("tr", _cell("th", name), _cell("td", _text(value)))
        for name, value in entries.items()
    )
    return _element("table", *rows)


def table(header: Sequence[object], rows: Iterable[Sequence[object]], most: int = MAX_ROWS) -> Html:
    """The first ``most`` rows, and a count of the others. Numbers align right."""
    every = list(rows)
    first = every[0] if every else header
    head = (_cell("th", name, like) for name, like in zip(header, first, strict=True))
    body = (_element("tr", *(_cell("td", value, value) for value in row)) for row in every[:most])
    shown = _element("table", _element("thead", _element("tr", *head)), _element("tbody", *body))
    return (
        Html(shown + paragraph(f"... and {len(every) - most:,} more"))
        if len(every) > most
        else shown
    )


def _cell(tag: str, value: object, like: object = "") -> Html:
    side = "right" if isinstance(like, int | float | np.number) else "left"
    return _element(tag, _text(value), style=f"text-align:{side}")


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "NA" if np.isnan(value) else f"{value:.4g}" if -1e3 < value < 1e3 else f"{value:.6g}"
    return value if isinstance(value, Html) else str(value)


def _element(tag: str, *children: str, style: str = "") -> Html:
    content = "".join(child if isinstance(child, Html) else _escaped(child) for child in children)
    return Html(
        f'<{tag} style="{style}">{content}</{tag}>' if style else f"<{tag}>{content}</{tag}>"
    )


def _escaped(text: str) -> str:
    # Notebooks typeset what stands between two dollar signs, unless an element parts them.
    return escape(text).replace("$", "<span>$</span>")
