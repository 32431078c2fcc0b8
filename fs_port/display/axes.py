"""Axes to draw on: the caller's, or a new figure's. matplotlib loads on the first use."""

from __future__ import annotations

import math
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from ..rbase.arguments import count, refuse_vast_range, within_limit
from ..rbase.conditions import quoted, require_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKED, PLAIN, RULE = "#2166ac", "#bdbdbd", "#b2182b"
SHOWN, MAX_SHOWN = 40, 300
PANELS_SHOWN, MAX_PANELS = 16, 100


def matplotlib(module: str) -> ModuleType:
    """One of matplotlib's modules."""
    return require_extra(f"matplotlib.{module}", "plot")


def shown_count(max_shown: object) -> int:
    """The checked ``max_shown`` of a plot that names its variables."""
    return count("max_shown", max_shown, 1, MAX_SHOWN)


def open_axes(ax: Axes | None, width: float, height: float) -> Axes:
    """``ax``, or the axes of a new figure of this size in inches."""
    if ax is None:
        return _new_figure(1, 1, width, height)[0]
    if not _is_axes(ax):
        raise TypeError(f"'ax' must be one matplotlib Axes, not {quoted(ax)}.")
    return ax


def open_panels(ax: Any, n_panels: int, width: float, height: float) -> list[Axes]:
    """The first of the caller's axes, or a new grid with panels of this size in inches."""
    within_limit("panels", n_panels, MAX_PANELS, "Choose fewer variables.")
    if ax is None:
        columns = grid_columns(n_panels)
        grid = _new_figure(math.ceil(n_panels / columns), columns, width, height)
        for spare in grid[n_panels:]:
            spare.remove()
        return grid[:n_panels]
    refuse_vast_range("ax", ax)
    given = np.array(ax, object).ravel().tolist()
    if not all(map(_is_axes, given)):
        raise TypeError(f"'ax' must be matplotlib Axes, one for each panel, not {quoted(ax)}.")
    if len(given) < n_panels:
        raise ValueError(
            f"This plot has {n_panels} panels, but 'ax' holds {len(given)}. "
            "Pass more axes, or choose fewer variables."
        )
    return list(given[:n_panels])


def refuse_idle_axes(ax: object, drawing: bool, switch: str) -> None:
    """Refuse axes that would stay empty because the argument ``switch`` is off."""
    if ax is not None and not drawing:
        raise ValueError(f"'ax' is given, but nothing is drawn. Pass {switch}=True as well.")


def grid_columns(n_panels: int) -> int:
    """How many panels stand in a row of a new grid."""
    return n_panels if n_panels <= 3 else math.ceil(math.sqrt(n_panels))


def explain_absence(ax: Axes, reason: str) -> Axes:
    """Say, where the plot would be, why there is none."""
    ax.text(0.5, 0.5, reason, ha="center", va="center", color="0.35", transform=ax.transAxes)
    ax.set(xticks=[], yticks=[])
    return ax


def _is_axes(value: object) -> bool:
    return isinstance(value, matplotlib("axes").Axes)


def _new_figure(rows: int, columns: int, width: float, height: float) -> list[Axes]:
    size = (columns * width, rows * height)
    _, grid = matplotlib("pyplot").subplots(
        rows, columns, figsize=size, layout="constrained", squeeze=False
    )
    return list(grid.flat)
