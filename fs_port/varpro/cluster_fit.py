"""What `clusterpro` returns, and the panels of its plot."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ..display import html
from ..rbase.arguments import count, flag, items
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import listed, quoted, suggestion
from ..rbase.frames import is_vector
from ..rbase.quantiles import quantiles
from .cluster_plot import plot_panels
from .rule_samples import Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BREAKS = 1_000


class Panel(NamedTuple):
    """What R's ``plot.clusterpro`` lays out and colours for one released variable."""

    name: Hashable
    points: pd.DataFrame
    colour_by: Hashable
    bins: Ints  # each point's colour, numbered from 1 over the bins that hold a point
    bin_tops: Floats  # the upper end of each of those bins, which belongs to it


@dataclass(frozen=True, eq=False, repr=False)
class ClusterProFit:
    """The points of ``clusterpro``.

    Attributes
    ----------
    x : dict
        For each variable of positive importance, in column order, a DataFrame of points or None.
        A rule's two points are adjacent: first the rows that its release lets in, then its own.
    importance : pandas.Series
        Those variables' z.
    rows_used : ndarray
        Positions of the complete rows in the caller's data.
    n_fitted, n_skipped : int
        How many rules got a lasso fit, and how many could not.
    n_empty : int
        How many of the fits selected nothing, and so gave no points.
    """

    x: dict[Hashable, pd.DataFrame | None]
    importance: pd.Series
    rows_used: Ints
    n_fitted: int
    n_skipped: int
    n_empty: int

    def panels(
        self,
        xvar_names: Any = None,
        *,
        shrink: bool = True,
        col_names: Any = None,
        sort: bool = True,
        breaks: int = 10,
    ) -> list[Panel]:
        """The points and colours of each panel of R's plot, for a layout of your choice.

        Parameters
        ----------
        xvar_names : label, rank or list of them, optional
            The variables to show; by default all. Ranks count from 0, and those past the last
            variable are passed over. If the variables' labels are numbers, a number is a label.
        shrink : bool
            Set the released variable to zero, so that it does not shape the layout.
        col_names : label or rank, optional
            The variable that colours all panels. By default, each panel's own.
        sort : bool
            Rank the variables by falling importance instead of by column.
        breaks : int
            The number of quantile bins of colour.

        Returns
        -------
        list of Panel
            Each with ``name``, ``points``, ``colour_by``, ``bins`` and ``bin_tops``. A variable
            without points has none.
        """
        shrink, breaks = flag("shrink", shrink), count("breaks", breaks, 1, MAX_BREAKS)
        labels = list(self.x)
        ranked = self._ranked() if flag("sort", sort) else list(range(len(labels)))
        shown = ranked if xvar_names is None else self._find("xvar_names", xvar_names, ranked)
        colouring = [] if col_names is None else self._find("col_names", col_names, ranked)
        if col_names is not None and len(colouring) != 1:
            raise ValueError(f"'col_names' must pick one of {listed(labels)}.")
        panels = []
        for released in shown:
            if (points := self.x[labels[released]]) is not None:
                colour = colouring[0] if colouring else released
                bins, tops = _colour_bins(points.iloc[:, colour].to_numpy(), breaks)
                points = points.copy()
                if shrink:
                    points.iloc[:, released] = 0.0
                panels.append(Panel(labels[released], points, labels[colour], bins, tops))
        return panels

    def plot(
        self,
        xvar_names: Any = None,
        shrink: bool = True,
        col: bool = True,
        col_names: Any = None,
        sort: bool = True,
        cex: bool = False,
        breaks: int = 10,
        *,
        method: str = "umap",
        seed: int = 0,
        ax: Any = None,
    ) -> "list[Axes]":
        """Draw each variable's points in two dimensions, as ``plot.clusterpro`` of varPro 0.0.75.

        The points and colours are R's; UMAP's coordinates are not. Ranks count from 0, and the
        last variable can be chosen by rank, which R overlooks.

        Parameters
        ----------
        xvar_names, shrink, col_names, sort, breaks
            As in `panels`, but by default the first 16 variables with points are shown.
        col : bool
            Colour the points by bin, and add a colour bar.
        cex : bool
            Size the points by the logarithm of their bin.
        method : {"umap", "pca", "tsne"}
            The layout.
        seed : int
            Fixes UMAP and t-SNE. The shared random stream is left alone.
        ax : Axes or array of Axes, optional
            One for each panel. By default, a new figure.
        """
        panels = self.panels(
            xvar_names, shrink=shrink, col_names=col_names, sort=sort, breaks=breaks
        )
        return plot_panels(
            panels, capped=xvar_names is None, col=col, cex=cex, method=method, seed=seed, ax=ax
        )

    def _ranked(self) -> list[int]:
        return list(np.argsort(-self.importance.to_numpy(), kind="stable").tolist())

    def _find(self, argument: str, chosen: Any, ranked: list[int]) -> list[int]:
        """The positions of the variables that an argument picks."""
        labels = list(self.x)
        takes_ranks = not any(isinstance(label, Integral) for label in labels)
        is_label = isinstance(chosen, tuple) and chosen in labels
        positions = []
        for item in items(argument, chosen) if is_vector(chosen) and not is_label else [chosen]:
            if takes_ranks and isinstance(item, Integral):
                rank = count(argument, item, 0)
                positions += ranked[rank : rank + 1]
            elif pd.api.types.is_hashable(item) and item in self.x:
                positions.append(labels.index(item))
            else:
                raise ValueError(
                    f"'{argument}' has {quoted(item)}, which is not among the variables of "
                    f"positive importance ({listed(labels)}).{suggestion(item, labels)}"
                )
        return positions

    def _overview(self) -> pd.DataFrame:
        sizes = [0 if points is None else len(points) for points in self.x.values()]
        return self.importance.to_frame("z").assign(points=sizes).iloc[self._ranked()]

    def _title(self) -> str:
        return f"clusterpro: {len(self.x):,} variables from {len(self.rows_used):,} rows"

    def _tally(self) -> str:
        return str(Tally(self.n_fitted, self.n_skipped, self.n_empty))

    def __repr__(self) -> str:
        overview = self._overview().to_string(max_rows=html.MAX_ROWS, float_format="{:.3f}".format)
        return "\n".join([self._title(), self._tally(), *([overview] if self.x else [])])

    def _repr_html_(self) -> str:
        overview = html.table(["variable", "z", "points"], self._overview().itertuples())
        return html.card(self._title(), html.paragraph(self._tally()), overview)


def _colour_bins(values: Floats, breaks: int) -> tuple[Ints, Floats]:
    tops = np.unique(quantiles(values, np.arange(1, breaks + 1) / breaks))
    occupied, bins = np.unique(np.searchsorted(tops, values), return_inverse=True)
    return bins + 1, tops[occupied]
