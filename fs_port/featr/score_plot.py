"""The scores of an `fs_result` as bars."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..display.axes import MARKED, PLAIN, explain_absence, open_axes, shown_count
from ..display.bars import Group, draw_bars, spread_small_values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .result import fs_result

_SCORE_NAMES = {
    "mars": "GCV importance",
    "mad": "Median absolute deviation",
    "iqr": "Interquartile range",
    "missing_prop": "Share of missing values",
    "n_unique": "Distinct values",
}


def plot_scores(result: fs_result, max_shown: int, ax: Axes | None) -> Axes:
    """The head of the selected features, and of the others, so that the cut is always in view."""
    most, ranking = shown_count(max_shown), result.ranking()
    if ranking.empty:
        return explain_absence(open_axes(ax, 5, 2), "Nothing was selected, so there are no scores.")
    kept, dropped = ranking["score"][ranking["selected"]], ranking["score"][~ranking["selected"]]
    n_dropped = min(len(dropped), max(most // 4, most - len(kept)))
    groups = [
        Group.of("selected", MARKED, kept, most - n_dropped),
        Group.of("not selected", PLAIN, dropped, n_dropped),
    ]
    ax = draw_bars(ax, groups, threshold=result.details.get("threshold"))
    method = result.method.removeprefix("unsupervised_")
    name = _SCORE_NAMES.get(method, method.capitalize())
    shown = np.concatenate([group.values for group in groups])
    is_log = method != "mars" and spread_small_values(ax, shown)
    ax.set_xlabel(f"{name} (log scale)" if is_log else name)
    ax.set_title(f"{len(kept):,} of {len(ranking):,} features selected")
    return ax
