"""A ranking as named horizontal bars, with each value written beside its bar."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ..rbase.arrays import Floats
from .axes import MARKED, RULE, open_axes, shown_count
from .labels import NAME_INCHES, NAME_POINTS, add_legend, name_ticks, short_names, width_inches

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OFF_SCALE = 1e100  # matplotlib's own arithmetic overflows well before a double does
_LOG_FROM_RATIO = 100
_MOST_DECADES = 8


class Group(NamedTuple):
    """Bars of one colour, in their order, and how many more there would be."""

    name: str
    colour: str
    values: pd.Series
    n_hidden: int

    @classmethod
    def of(cls, name: str, colour: str, values: pd.Series, most: int) -> Group:
        """The first ``most`` of the values."""
        return cls(name, colour, values.iloc[:most], max(0, len(values) - most))


def number_text(value: float) -> str:
    """Three digits or a whole number, with R's words for what is not finite."""
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"


def draw_bars(
    ax: Axes | None,
    groups: Sequence[Group],
    *,
    threshold: float | None = None,
    written: Callable[[float], str] = number_text,
) -> Axes:
    """Draw the groups from the top down. An infinite bar is hatched, and just the longest."""
    groups = [group for group in groups if len(group.values) or group.n_hidden]
    names, starts = _rows(groups)
    keyed = len(groups) > 1 or threshold is not None
    width = 5 + width_inches(names) + 1.4 * keyed
    ax = open_axes(ax, width, 1.2 + 1.15 * NAME_INCHES * max(len(names), 4))
    name_ticks(ax.yaxis, names)
    values = np.concatenate([*(group.values for group in groups), [threshold or 0.0]])
    reach = 1.1 * np.abs(values[np.abs(values) < _OFF_SCALE]).max(initial=0) or 1.0
    key = {}
    for group, start in zip(groups, starts, strict=True):
        if len(group.values):
            key[group.name] = _draw_group(ax, group, start, reach, written)
    if threshold is not None:
        line = ax.axvline(min(threshold, reach), color=RULE, linestyle="--", linewidth=1, zorder=1)
        key[f"threshold {threshold:g}"] = line
    if keyed:
        add_legend(ax, list(key.values()), list(key))
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.margins(x=0.14)
    if not np.nan_to_num(values).any():
        ax.set_xlim(-0.01, 1)
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def draw_shares(shares: pd.Series, label: str, max_shown: int, ax: Axes | None) -> Axes:
    """Draw variables' shares on a scale from 0 to 100%."""
    group = Group.of("variables", MARKED, shares, shown_count(max_shown))
    ax = draw_bars(ax, [group], written=lambda share: f"{100 * share:.3g}%")
    ticks = np.linspace(0, 1, 5)
    ax.set_xticks(ticks, [f"{tick:.0%}" for tick in ticks])
    ax.set(xlim=(0, 1.1), xlabel=label)
    return ax


def spread_small_values(ax: Axes, values: Floats) -> bool:
    """Turn to a log scale if the longest bar would flatten most others. Say whether it did."""
    sizes = np.abs(values[(values != 0) & (np.abs(values) < _OFF_SCALE)])
    if not sizes.size or sizes.max() < _LOG_FROM_RATIO * np.quantile(sizes, 0.5, method="lower"):
        return False
    smallest = max(sizes.min(), sizes.max() / 10**_MOST_DECADES, 1 / _OFF_SCALE)
    ax.set_xscale("symlog", linthresh=10.0 ** math.floor(math.log10(smallest)))
    return True


def _rows(groups: Sequence[Group]) -> tuple[list[str], list[int]]:
    """Each row's name, and the row at which each group starts."""
    short = iter(short_names(label for group in groups for label in group.values.index))
    names: list[str] = []
    starts = []
    for group in groups:
        starts.append(len(names))
        names += [next(short) for _ in group.values]
        if group.n_hidden:
            names.append(f"… {group.n_hidden:,} more {group.name}")
    return names, starts


def _draw_group(
    ax: Axes, group: Group, start: int, reach: float, written: Callable[[float], str]
) -> object:
    values = group.values.to_numpy(float)
    lengths = np.clip(np.nan_to_num(values), -reach, reach)
    bars = ax.barh(start + np.arange(len(values)), lengths, color=group.colour)
    size = min(NAME_POINTS - 1, float(ax.get_yticklabels()[0].get_fontsize()))
    style: dict[str, Any] = {"textcoords": "offset points", "va": "center_baseline", "size": size}
    style["bbox"] = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 0.5}
    for row, (bar, value) in enumerate(zip(bars, values.tolist(), strict=True)):
        if abs(value) > reach:
            bar.set(hatch="///", edgecolor="white")
        end = (max(lengths[row], 0), start + row)
        ax.annotate(written(value), end, (3, 0), in_layout=False, **style)
    return bars[int(np.argmin(np.abs(values) > reach))]
