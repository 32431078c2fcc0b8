"""The graph of ``sdependent``."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..display.axes import MARKED, PLAIN, explain_absence, matplotlib, open_axes, shown_count
from ..display.labels import LITERAL, NAME_POINTS, add_legend, short_names, width_inches
from ..rbase.arrays import Bools, Floats, Ints
from .graph_layouts import layout_name, place_vertices

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .dependence import DependenceGraph

_MOST_EDGES = 150
_LONGEST_NAME = 18
_LARGEST_VERTEX = 18  # points


def plot_graph(graph: DependenceGraph, layout: str | None, max_shown: int, ax: Axes | None) -> Axes:
    """Draw the signal variables and those of highest score, and the strongest edges among them."""
    layout, most = layout_name(graph.layout if layout is None else layout), shown_count(max_shown)
    labels = graph.degree.index
    if labels.empty:
        return explain_absence(open_axes(ax, 5, 2), "No value reaches the threshold.")
    signal, scores = labels.isin(graph.signal_vars), graph.imp_score.reindex(labels).to_numpy()
    shown = np.sort(np.lexsort((-scores, ~signal))[:most])
    names, signal = short_names(labels[shown], _LONGEST_NAME), signal[shown]
    ends, weights = _strongest_edges(graph, shown)
    joined = np.zeros((len(shown), len(shown)), bool)
    joined[ends[:, 0], ends[:, 1]] = True
    places = place_vertices(layout, joined, signal)

    unevenness = 1 if layout == "grid" else 1.4  # other layouts crowd some variables together
    side = max(5.0, unevenness * math.sqrt(len(shown)) * max(1.1, width_inches(names) + 0.2))
    ax = open_axes(ax, side + 0.6, side)
    sizes = 6 + 2 * np.log1p(np.maximum(scores[shown], 0))
    diameters = _LARGEST_VERTEX * sizes / sizes.max()
    marked = signal[ends[:, 0]] if graph.directed else signal[ends].any(axis=1)
    _draw_edges(ax, places[ends], diameters[ends], weights, marked, graph.directed)
    _draw_vertices(ax, places, diameters, signal, names)
    title = graph.title
    if len(ends) < len(graph.edges):
        title += f"\n{len(shown)} of {len(labels):,} variables, "
        title += f"{len(ends)} of {len(graph.edges):,} edges"
    ax.set_title(title, **LITERAL)
    margin = 0.04 + max(width_inches(names) / 2, 0.2) / side
    ax.set(xlim=(-margin, 1 + margin), ylim=(-0.1, 1.08))
    ax.set_axis_off()
    return ax


def _strongest_edges(graph: DependenceGraph, shown: Ints) -> tuple[Ints, Floats]:
    """Each edge's two positions among the shown variables, and its weight; the strongest last."""
    labels, edges = graph.degree.index[shown], graph.edges
    ends = np.column_stack([labels.get_indexer(edges[end]) for end in ("source", "target")])
    inside = (ends >= 0).all(axis=1)
    weights = edges["weight"].to_numpy()[inside]
    strongest = np.argsort(weights, kind="stable")[-_MOST_EDGES:]
    return ends[inside][strongest], weights[strongest]


def _draw_edges(
    ax: Axes, ends: Floats, diameters: Floats, weights: Floats, marked: Bools, directed: bool
) -> None:
    arrow = matplotlib("patches").FancyArrowPatch
    widths = 1 + 3 * np.maximum(weights, 0) / (weights.max(initial=0) or 1)
    for (start, end), (first, last), width, is_marked in zip(
        ends, diameters / 2, 0.7 * widths, marked, strict=True
    ):
        edge = arrow(
            start,
            end,
            arrowstyle="-|>" if directed else "-",
            connectionstyle="arc3,rad=0.12",  # a straight edge would run through its grid row
            shrinkA=first + 1,
            shrinkB=last + 2,
            mutation_scale=10,
            linewidth=width,
            color=MARKED if is_marked else "0.6",
            alpha=0.65,
            in_layout=False,
        )
        ax.add_artist(edge)


def _draw_vertices(
    ax: Axes, places: Floats, diameters: Floats, signal: Bools, names: list[str]
) -> None:
    fills = np.where(signal, MARKED, PLAIN).tolist()
    ax.scatter(places[:, 0], places[:, 1], diameters**2, fills, edgecolors="0.25", zorder=2)
    style: dict[str, Any] = {
        "bbox": {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 0.8},
        "textcoords": "offset points",
        "ha": "center",
        "va": "top",
        "color": "black",
        "size": NAME_POINTS,
    } | LITERAL
    for (x, y), diameter, name in zip(places, diameters, names, strict=True):
        ax.annotate(name, (x, y), (0, -diameter / 2 - 3), **style)
    dots = [matplotlib("lines").Line2D([], [], marker="o", ls="", color=c) for c in (MARKED, PLAIN)]
    add_legend(ax, dots, ["signal", "other"], loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
