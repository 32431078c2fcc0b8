"""The fitted shapes of a tuned MARS model's predictors, a panel each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..display import axes
from ..display.labels import LITERAL, add_legend, name_ticks, short_name, short_names
from ..rbase.arguments import items
from ..rbase.arrays import Floats
from ..rbase.frames import is_vector
from ..rbase.table import SECONDS_PER_DAY, Kind, Table
from .mars_report import select_predictors
from .shapes import Shape, fitted_shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .mars_model import TunedMars

_SECONDS_PER_UNIT = {Kind.DATE: SECONDS_PER_DAY, Kind.DATETIME: 1}


def plot_shapes(model: TunedMars, variables: Any, ax: Any) -> list[Axes]:
    """The panels share their vertical scale, so that the sizes of effects can be compared."""
    positions, n_hidden = _positions(model, variables)
    panels = axes.open_panels(ax, max(len(positions), 1), 3.2, 2.7)
    if not positions:
        return [axes.explain_absence(panels[0], "No predictor was selected.")]
    classes = short_names(model.levels or [], 20)
    drawn = slice(1, None) if len(classes) == 2 else slice(None)
    colours = _colours(len(classes[drawn]))
    names = short_names(model.encoder.design.schema[j].label for j in positions)
    for panel, position, name in zip(panels, positions, names, strict=True):
        shape = fitted_shape(model, position)
        draw = _draw_levels if shape.at.kind.has_levels else _draw_curves
        lines = draw(panel, shape._replace(means=shape.means[drawn]), colours)
        panel.set_xlabel(name + _remark(shape), **LITERAL)
    _share_vertical_axis(panels, _outcome(model, classes))
    if len(classes) > 2:
        add_legend(panels[axes.grid_columns(len(panels)) - 1], lines, classes)
    if ax is None:
        key = "Mean prediction over the training rows\nDots on a curve: knots. Ticks: deciles."
        panels[0].figure.supxlabel(key, size="small", color="0.35")
    if n_hidden and ax is None:
        total = len(positions) + n_hidden
        panels[0].figure.suptitle(f"The first {len(positions)} of {total} selected predictors")
    return panels


def _positions(model: TunedMars, variables: Any) -> tuple[list[int], int]:
    """Where the predictors to show stand among the candidates, and how many are left out."""
    design, n_hidden = model.encoder.design, 0
    candidates = Table(design.schema, pd.RangeIndex(0))
    if variables is None:
        selected, _ = select_predictors(design, model.finalModel.importance())
        variables, n_hidden = selected[: axes.PANELS_SHOWN], len(selected[axes.PANELS_SHOWN :])
    elif not is_vector(variables) or (type(variables) is tuple and variables in candidates.labels):
        variables = [variables]
    elif not (variables := items("variables", variables)):
        raise ValueError("'variables' is empty. Name a predictor, or leave the argument out.")
    return [candidates.position(label, "variables") for label in variables], n_hidden


def _colours(n_classes: int) -> list[Any]:
    if n_classes <= 10:
        return [f"C{place}" for place in range(max(n_classes, 1))]
    return list(axes.matplotlib("cm").turbo(np.linspace(0, 1, n_classes)))


def _draw_curves(ax: Axes, shape: Shape, colours: list[Any]) -> list[Any]:
    kind, grid = shape.at.kind, shape.at.values
    knots = np.searchsorted(grid, shape.knots).tolist()
    style: dict[str, Any] = {"marker": "o", "markersize": 4, "markevery": knots}
    lines = [
        ax.plot(_in_own_units(grid, kind), means, color=colour, **style)[0]
        for means, colour in zip(shape.means, colours, strict=True)
    ]
    deciles = _in_own_units(shape.deciles, kind)
    ax.vlines(deciles, 0, 0.035, "0.3", linewidth=0.8, transform=ax.get_xaxis_transform())
    if kind in _SECONDS_PER_UNIT:
        locator = axes.matplotlib("dates").AutoDateLocator(minticks=2, maxticks=6)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(axes.matplotlib("dates").ConciseDateFormatter(locator))
    else:
        ax.locator_params(axis="x", nbins=5)
    return lines


def _draw_levels(ax: Axes, shape: Shape, colours: list[Any]) -> list[Any]:
    places = np.arange(len(shape.at.values))
    # Classes stand side by side, or equal probabilities would hide each other.
    shifts = np.linspace(-0.25, 0.25, len(colours) + 2)[1:-1]
    lines = [
        ax.plot(places + shift, means, "o", color=colour)[0]
        for means, colour, shift in zip(shape.means, colours, shifts, strict=True)
    ]
    name_ticks(ax.xaxis, short_names((shape.at.levels[code] for code in shape.at.codes()), 14))
    ax.set_xlim(-0.6, len(places) - 0.4)
    return lines


def _in_own_units(values: Floats, kind: Kind) -> Any:
    if kind not in _SECONDS_PER_UNIT:
        return values
    return (values * _SECONDS_PER_UNIT[kind] * 1e6).astype("datetime64[us]")


def _remark(shape: Shape) -> str:
    if shape.n_hidden_levels:
        return f"\n({shape.n_hidden_levels:,} more levels not shown)"
    return {Kind.DURATION: " (seconds)", Kind.DATETIME: " (UTC)"}.get(shape.at.kind, "")


def _outcome(model: TunedMars, classes: list[str]) -> str:
    if not classes:
        return f"Predicted {short_name(model.response.label, 20)}"
    return f"Probability of {classes[1]}" if len(classes) == 2 else "Probability"


def _share_vertical_axis(panels: list[Axes], label: str) -> None:
    limits = [panel.get_ylim() for panel in panels]
    for panel in panels:
        panel.set_ylim(np.min(limits), np.max(limits))
        cell = panel.get_subplotspec()
        if panel is panels[0] or cell is None or cell.is_first_col():
            panel.set_ylabel(label, **LITERAL)
