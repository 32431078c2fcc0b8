"""The graph of dependence between variables: varPro's ``sdependent``."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..display import html
from ..display.axes import SHOWN, refuse_idle_axes
from ..models.lasso_input import as_matrix
from ..rbase.arguments import count, flag, number
from ..rbase.arrays import Bools, Floats
from ..rbase.conditions import listed, quoted, warn
from ..rbase.quantiles import quantiles
from ..rbase.table import Table, label_index
from .beta_input import read_beta
from .graph_layouts import layout_name
from .graph_plot import plot_graph

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class DependenceGraph:
    """The variables that have an edge, and the signal among them.

    Attributes
    ----------
    signal_vars : list
        The variables of high score and enough edges, in column order.
    imp_score : pandas.Series
        Each variable's column sum, ascending.
    degree : pandas.Series
        Its number of edges (outgoing ones, if directed), in column order.
    edges : pandas.DataFrame
        ``source``, ``target`` and ``weight``. An undirected edge is listed once, from the earlier
        column, with the larger of its two weights.
    directed, layout, title
        As given to ``sdependent``.
    """

    signal_vars: list[Hashable]
    imp_score: pd.Series
    degree: pd.Series
    edges: pd.DataFrame
    directed: bool
    layout: str
    title: str

    def plot(
        self, layout: str | None = None, *, max_shown: int = SHOWN, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the graph, with the signal variables and their outgoing edges in blue.

        Parameters
        ----------
        layout : str, optional
            As in `sdependent`, and by default the one given there.
        max_shown : int
            The most variables, up to 300: the signal first, then by score. Of their edges, the 150
            strongest are drawn.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, in a new figure.
        """
        return plot_graph(self, layout, max_shown, ax)

    def _summary(self) -> str:
        kind = "Directed" if self.directed else "Undirected"
        return f"{kind} graph of {len(self.degree):,} variables and {len(self.edges):,} edges"

    def __repr__(self) -> str:
        return f"{self._summary()}\nSignal: {listed(self.signal_vars, html.MAX_ROWS) or 'none'}"

    def _repr_html_(self) -> str:
        degrees, signal = self.degree.to_dict(), set(self.signal_vars)
        rows = (
            (label, score, degrees[label], "yes" if label in signal else "")
            for label, score in self.imp_score.iloc[::-1].items()
        )
        return html.card(
            self._summary(), html.table(["variable", "score", "degree", "signal"], rows)
        )


def sdependent(
    I: Any,  # noqa: E741
    threshold: float = 0.25,
    layout: str = "grid",
    q_signal: float = 0.75,
    directed: bool = True,
    min_degree: int | None = None,
    title: str = "s-Dependent Variable Detection",
    plot: bool = True,
    *,
    ax: "Axes | None" = None,
) -> DependenceGraph:
    """Find the signal variables in a matrix of dependence.

    This is ``sdependent`` of varPro 0.0.75 and 2.0.0.

    Parameters
    ----------
    I : data frame or 2-D array
        As from ``get_beta_entropy``: a column per variable and a row per released variable.
        Rows are matched to columns by label; a square matrix whose row labels name no column is
        read by position. Missing rows and values count as zero.
    threshold : float
        The least value that makes an edge from its row to its column.
    layout : str
        Where the plot puts the variables: "grid", "circle", "star", "fr", "kk", "tree",
        "bipartite" or "random". R's other names give the nearest of these.
    q_signal : float
        A signal variable's score reaches this quantile of the scores in the graph.
    directed : bool
        If false, a value that reaches ``threshold`` in either direction joins two variables.
    min_degree : int, optional
        The fewest edges of a signal variable: by default 1 if directed, otherwise 2.
    title : str
        The title of the plot.
    plot : bool
        Whether to draw the graph, if it has an edge.
    ax : matplotlib.axes.Axes, optional
        Where to draw it. By default, in a new figure.

    Returns
    -------
    DependenceGraph
        With ``signal_vars``, ``imp_score``, ``degree`` and ``edges``.

    Notes
    -----
    Where a variable has no row, those releases of R shift the later rows to other variables; here
    each row keeps its own. Without any edge, the result is empty and there is a warning, where R
    returns a sentence.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> beta = pd.DataFrame([[1, 0, 0], [0, 2, 0]], index=["b", "c"], columns=["a", "b", "c"])
    >>> fs.sdependent(beta, plot=False)
    Directed graph of 3 variables and 2 edges
    Signal: 'b'
    """
    threshold, q_signal = number("threshold", threshold), number("q_signal", q_signal, 0, 1)
    directed, plot = flag("directed", directed), flag("plot", plot)
    layout = layout_name(layout)
    refuse_idle_axes(ax, plot, "plot")
    default_degree = 1 if directed else 2
    min_degree = default_degree if min_degree is None else count("min_degree", min_degree, 0)
    if not isinstance(title, str):
        raise TypeError(f"'title' must be text, not {quoted(title)}.")
    labels, weights = _square_matrix(I)
    scores = _column_sums(weights)
    if not directed:
        weights = np.maximum(weights, weights.T)
    joined = weights >= threshold
    np.fill_diagonal(joined, False)
    kept = joined.any(axis=0) | joined.any(axis=1)
    if not kept.any():
        warn(
            f"The graph is empty: no value off the diagonal reaches threshold={threshold:g}. "
            "Lower 'threshold'."
        )
    score = pd.Series(scores[kept], labels[kept])
    degree = pd.Series(joined.sum(axis=1)[kept], labels[kept])
    signal = _is_high(scores[kept], q_signal) & (degree.to_numpy() >= min_degree)
    edges = _edge_list(joined if directed else np.triu(joined), weights, labels)
    ranked = score.sort_values(kind="stable")
    graph = DependenceGraph(
        list(score.index[signal]), ranked, degree, edges, directed, layout, title
    )
    if plot and kept.any():
        graph.plot(ax=ax)
    return graph


def _column_sums(weights: Floats) -> Floats:
    """Each is rounded once, as in R: its last bit decides whether it reaches the quantile."""
    try:
        return np.array([math.fsum(column.tolist()) for column in weights.T])
    except OverflowError:
        raise ValueError("The values of 'I' are too large to add up. Rescale them.") from None


def _is_high(scores: Floats, share: float) -> Bools:
    return scores >= (quantiles(scores, share) if scores.size else 0)


def _edge_list(joined: Bools, weights: Floats, labels: pd.Index) -> pd.DataFrame:
    source, target = np.nonzero(joined)
    ends = {"source": labels[source], "target": labels[target]}
    return pd.DataFrame({**ends, "weight": weights[source, target]})


def _square_matrix(matrix: Any) -> tuple[pd.Index, Floats]:
    """The labels, and a row for each column, with zeros on the diagonal and in the gaps."""
    table = read_beta(matrix, "I")
    labels = label_index(table.labels)
    square = np.zeros((len(labels), len(labels)))
    square[_row_positions(table, labels)] = np.nan_to_num(as_matrix(table))
    np.fill_diagonal(square, 0)
    return labels, square


def _row_positions(table: Table, labels: pd.Index) -> list[int]:
    rows = label_index(table.row_labels)
    for side, names in (("column", labels), ("row", rows)):
        if names.has_duplicates:
            repeated = listed(names[names.duplicated()])
            raise ValueError(f"'I' has more than one {side} {repeated}. Keep one, or rename them.")
    position = {label: column for column, label in enumerate(labels)}
    strangers = [row for row in rows if row not in position]
    if len(strangers) == len(rows) == len(labels):
        return list(range(len(labels)))
    if strangers:
        raise ValueError(
            f"'I' has the rows {listed(strangers)}, which are not among its columns "
            f"({listed(labels)}). Label each row with the variable that was released."
        )
    return [position[row] for row in rows]
