"""The caller's labels as plot text: literal, on one line, and short enough to leave room."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Without these, matplotlib reads "$a$" as a formula, or hands the text to LaTeX.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
NAME_POINTS = 9.0
NAME_INCHES = 0.2  # the room that one name takes along its axis

_LONGEST = 30
_SMALLEST_POINTS = 4.0
_LEGEND_ROWS = 12


def short_name(label: Hashable, longest: int = _LONGEST) -> str:
    """One label, with its middle left out if it is long."""
    return short_names([label], longest)[0]


def short_names(labels: Iterable[Hashable], longest: int = _LONGEST) -> list[str]:
    """Labels without their middles, or without their ends if only the middles differ."""
    texts = ["".join(c if c.isprintable() else " " for c in str(label)) for label in labels]
    short = {text: _without_middle(text, longest) for text in texts}
    alike = defaultdict(list)
    for text, cut in short.items():
        alike[cut].append(text)
    for group in alike.values():
        for text in group if len(group) > 1 else ():
            differs_at = max(_shared_start(text, other) for other in group if other != text)
            short[text] = _around(text, differs_at, longest)
    return [short[text] for text in texts]


def width_inches(names: Iterable[str]) -> float:
    """Roughly the room that the longest of these names takes across its axis."""
    return 0.075 * max(map(len, names), default=0)


def name_ticks(axis: Axis, names: Sequence[str]) -> None:
    """Put the names at 0, 1, ..., in smaller type or turned if they would overlap."""
    across = axis.axes.xaxis is axis
    box = axis.axes.get_position(original=True).transformed(axis.axes.figure.transSubfigure)
    inches_each = (box.width if across else box.height) / axis.axes.figure.dpi / len(names)
    style: dict[str, Any] = {"size": min(NAME_POINTS, max(_SMALLEST_POINTS, 72 * inches_each))}
    if across and width_inches(names) > inches_each:
        angle = 40 if inches_each > 2 * NAME_INCHES else 90
        style |= {"rotation": angle, "rotation_mode": "anchor", "ha": "right", "va": "center"}
    axis.set_ticks(range(len(names)), names, **style, **LITERAL)


def add_legend(ax: Axes, handles: Sequence[Any], names: Sequence[str], **placing: Any) -> None:
    """A legend, by default to the right of the axes, where it hides nothing."""
    placing = placing or {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    placing.setdefault("ncols", -(-len(names) // _LEGEND_ROWS))
    # The names go in afterwards, as matplotlib leaves out those that start with an underscore.
    legend = ax.legend(handles, [" "] * len(names), frameon=False, fontsize=NAME_POINTS, **placing)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **LITERAL)


def _shared_start(text: str, other: str) -> int:
    differences = (i for i, pair in enumerate(zip(text, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(text), len(other)))


def _around(text: str, position: int, longest: int) -> str:
    head = longest // 3
    kept = f"{text[:head]}…{text[max(head, position - head // 2) :]}"
    return kept if len(kept) <= longest else kept[: longest - 1] + "…"


def _without_middle(text: str, longest: int) -> str:
    tail = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[: longest - 1 - tail]}…{text[-tail:]}"
