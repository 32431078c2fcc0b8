"""The plot of ``importance``: a box or a bar for each variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..display.axes import RULE, explain_absence, matplotlib, open_axes
from ..display.labels import LITERAL, NAME_INCHES, add_legend, name_ticks, short_names, width_inches
from ..rbase.arrays import Ints
from .tree_scores import TreeScores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_IMPORTANT, _OTHER = "#e0473d", "lightblue"


def plot_importance(
    scores: TreeScores, cutoff: float, conf: bool, ylab: str | None, most: int, ax: Axes | None
) -> None:
    """Draw the ``most`` variables of highest z, in the table's order."""
    if scores.clipped.shape[1] < 2:
        reason = "There is no z to plot: it needs rules from two trees."
        explain_absence(open_axes(ax, 5, 2), reason)
        return
    shown = np.sort(np.argsort(-scores.z, kind="stable")[:most])
    names = short_names(scores.labels[i] for i in shown)
    ax = open_axes(ax, 2.6 + 1.15 * NAME_INCHES * max(len(names), 12), 3.4 + width_inches(names))
    colours = np.where(scores.z[shown] >= cutoff, _IMPORTANT, _OTHER).tolist()
    patch = matplotlib("patches").Patch
    key = {f"z ≥ {cutoff:g}": patch(color=_IMPORTANT), f"z < {cutoff:g}": patch(color=_OTHER)}
    if conf:
        _draw_boxes(ax, scores, shown, abs(cutoff), colours)
    else:
        _draw_z(ax, scores, shown, colours)
        key["cutoff"] = ax.axhline(cutoff, color=RULE, linestyle="--", linewidth=1)
    add_legend(ax, list(key.values()), list(key))
    name_ticks(ax.xaxis, names)
    ax.set_xlim(-0.7, len(names) - 0.3)
    default = "Importance" if conf else "Standardized Importance"
    ax.set_ylabel(default if ylab is None else ylab, **LITERAL)
    if len(shown) < len(scores.z):
        ax.set_title(f"The {len(shown)} of highest z among {len(scores.z):,} variables")


def _draw_boxes(ax: Axes, scores: TreeScores, shown: Ints, reach: float, fills: list[str]) -> None:
    """A box clears zero exactly when z passes the cutoff, hence the line there."""
    places, clipped = np.arange(len(shown)), scores.clipped[shown]
    mean, half = scores.mean[shown], reach * scores.std[shown]
    ax.use_sticky_edges = False
    ax.axhline(0, color="0.6", linewidth=0.8, zorder=0)
    ax.vlines(places, clipped.min(axis=1), clipped.max(axis=1), "0.2", linewidth=0.8, zorder=1)
    ax.bar(places, 2 * half, 0.7, mean - half, color=fills, edgecolor="0.2", linewidth=0.8)
    ax.hlines(mean, places - 0.35, places + 0.35, "0.1", linewidth=1.6)


def _draw_z(ax: Axes, scores: TreeScores, shown: Ints, fills: list[str]) -> None:
    """Trees that all agree give an infinite z, and NaN if they agree on zero."""
    z = scores.z[shown]
    reach = np.abs(z[np.isfinite(z)]).max(initial=1)
    bars = ax.bar(np.arange(len(z)), np.clip(np.nan_to_num(z), -reach, reach), color=fills)
    words = np.select([np.isnan(z), z == np.inf, z == -np.inf], ["NA", "Inf", "-Inf"], "")
    if not np.isfinite(z).all():
        ax.bar_label(bars, words.tolist(), size=7, padding=2)
    ax.margins(y=0.08)
