"""The panels of ``clusterpro``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..display import axes
from ..display.bars import number_text
from ..display.labels import LITERAL, NAME_POINTS, short_name, short_names
from ..rbase.arguments import choice, count, flag
from ..rbase.arrays import Floats
from .embedding import EMBEDDINGS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .cluster_fit import Panel

_AREA = 16.0  # of a point, in square points
_SMALLEST_CEX = 0.35  # R's ln(1) makes the lowest bin invisible
_MOST_TICKS = 10


def plot_panels(
    panels: list[Panel], *, capped: bool, col: bool, cex: bool, method: str, seed: int, ax: Any
) -> list[Axes]:
    """Lay out and draw each panel. If ``capped``, only the first few."""
    embedding = EMBEDDINGS[choice("method", method, list(EMBEDDINGS))]
    col, cex, seed = flag("col", col), flag("cex", cex), count("seed", seed, 0)
    shown = panels[: axes.PANELS_SHOWN] if capped else panels
    grid = axes.open_panels(ax, max(len(shown), 1), 3.7 if col else 3.1, 2.9)
    if not shown:
        return [axes.explain_absence(grid[0], "No chosen variable has points.")]
    for cell, panel, name in zip(grid, shown, short_names(p.name for p in shown), strict=True):
        cell.set_title(name, size="medium", **LITERAL)
        if len(panel.points) < embedding.fewest_points:
            axes.explain_absence(cell, f"{len(panel.points)} points are too few to lay out.")
            continue
        _draw_points(cell, panel, embedding.coordinates(panel.points.to_numpy(), seed), col, cex)
        cell.set(xlabel=f"{embedding.axis_name} 1", ylabel=f"{embedding.axis_name} 2")
        cell.tick_params(labelsize=NAME_POINTS - 1)
        cell.locator_params(nbins=4)
    if len(shown) < len(panels) and ax is None:
        grid[0].figure.suptitle(f"The first {len(shown)} of {len(panels):,} variables")
    return grid


def _draw_points(ax: Axes, panel: Panel, places: Floats, col: bool, cex: bool) -> None:
    areas = _AREA * np.maximum(np.log(panel.bins), _SMALLEST_CEX) ** 2 if cex else _AREA
    if not col:
        ax.scatter(places[:, 0], places[:, 1], areas, "black", linewidths=0)
        return
    n_bins = len(panel.bin_tops)
    # The outline keeps the palest points visible on white.
    style: dict[str, Any] = {"edgecolors": "0.35", "linewidths": 0.25, "vmin": 0.5}
    shades = axes.matplotlib("cm").YlOrRd(np.linspace(0.12, 1, n_bins))
    palette = axes.matplotlib("colors").ListedColormap(shades)
    x, y = places.T
    points = ax.scatter(x, y, areas, panel.bins, cmap=palette, vmax=n_bins + 0.5, **style)
    bar = ax.figure.colorbar(points, ax=ax, pad=0.02)
    ticked = np.arange(n_bins, 0, -1)[:: -(-n_bins // _MOST_TICKS)]
    tops = [f"≤ {text}" for text in _distinct_texts(panel.bin_tops[ticked - 1])]
    bar.set_ticks(ticked.tolist(), labels=tops, size=NAME_POINTS - 2)
    if panel.colour_by != panel.name:
        bar.set_label(short_name(panel.colour_by), size=NAME_POINTS, **LITERAL)


def _distinct_texts(values: Floats) -> list[str]:
    """As few digits as tell the values apart, up to six."""
    texts = [number_text(value) for value in values]
    for digits in (4, 5, 6):
        if len(set(texts)) < len(texts):
            texts = [f"{value:.{digits}g}" for value in values]
    return texts
