"""The tuning curves of `fs_mars`: the counterpart of caret's plot of a `train` object."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..display.axes import explain_absence, matplotlib, open_axes
from ..display.labels import add_legend
from ..rbase.arguments import choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .mars_model import TunedMars

# Degrees often give the same model, so each marker is smaller than the one that it covers.
_MARKERS = (("o", 9.0), ("s", 5.5), ("^", 4.0), ("D", 2.5))


def plot_tuning(model: TunedMars, metric: str | None, ax: Axes | None) -> Axes:
    """A line per degree, with a ring round the candidate that was chosen."""
    metric = model.metric if metric is None else choice("metric", metric, model.comparison.names)
    results, best = model.results, model.bestTune
    ax = open_axes(ax, 6.4, 3.8)
    if results[metric].isna().all():
        return explain_absence(ax, f"No resample gave a value of {metric}.")
    key: dict[str, Any] = {}
    for place, (degree, curve) in enumerate(results.groupby("degree")):
        marker, size = _MARKERS[place % len(_MARKERS)]
        lines = ax.plot(curve["nprune"], curve[metric], marker=marker, markersize=size)
        key[f"degree {degree}"] = lines[0]
    chosen = results[(results["degree"] == best["degree"]) & (results["nprune"] == best["nprune"])]
    ring = ax.plot(chosen["nprune"], chosen[metric], "ko", fillstyle="none", markersize=15)
    key[f"best by {model.metric}"] = ring[0]
    add_legend(ax, list(key.values()), list(key))
    ax.xaxis.set_major_locator(matplotlib("ticker").MaxNLocator(integer=True, min_n_ticks=1))
    ax.margins(0.08)
    ax.set_xlabel("Most terms kept (nprune)")
    ax.set_ylabel(f"{metric} (cross-validated)")
    ax.set_title(f"Chosen: degree {best['degree']}, nprune {best['nprune']}")
    return ax
