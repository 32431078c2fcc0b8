"""The matrix of ``get_beta_entropy`` as a heat map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..display.axes import SHOWN, matplotlib, open_axes, shown_count
from ..display.labels import NAME_INCHES, name_ticks, short_names, width_inches
from ..models.lasso_input import as_matrix
from ..rbase.arrays import Floats, Ints
from .beta_input import read_beta

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WRITTEN = 15  # with more variables the cells are too small for their numbers
_MOST_INCHES = 25


def plot_beta(beta: Any, *, max_shown: int = SHOWN, ax: Axes | None = None) -> Axes:
    """Draw the matrix of `get_beta_entropy` as a heat map. R has no such function.

    Colour follows the square root of the value, since a few slopes tend to dwarf the others.
    Missing values are grey.

    Parameters
    ----------
    beta : data frame or 2-D array
        A row per released variable and a column per variable that tells about it.
    max_shown : int
        The most rows, and the most columns, up to 300. Those of the largest sums are shown.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> beta = pd.DataFrame([[0, 2.0], [0.5, 0]], index=["a", "b"], columns=["a", "b"])
    >>> fs.plot_beta(beta).get_ylabel()
    'Released variable'
    """
    most, table = shown_count(max_shown), read_beta(beta, "beta")
    matrix = as_matrix(table)
    rows, columns = _largest(matrix, most), _largest(matrix.T, most)
    cells = matrix[np.ix_(rows, columns)]
    down = short_names(table.row_labels[rows])
    across = short_names(table.columns[j].label for j in columns)
    written = max(cells.shape) <= _MOST_WRITTEN
    cell = 0.42 if written else min(NAME_INCHES, _MOST_INCHES / max(cells.shape))
    width = 1.8 + width_inches(down) + max(cell * len(columns), 2)
    ax = open_axes(ax, width, 1 + width_inches(across) + max(cell * len(rows), 1.5))

    low, high = np.nanmin(cells, initial=0), np.nanmax(cells, initial=0)
    norm = matplotlib("colors").PowerNorm(0.5, low, high if high > low else 1)
    palette = matplotlib("cm").Blues.with_extremes(bad="0.75")
    image = ax.imshow(cells, palette, norm, aspect="auto", interpolation="nearest")
    name_ticks(ax.xaxis, across)
    name_ticks(ax.yaxis, down)
    ax.figure.colorbar(image, ax=ax, pad=0.02, label="Beta")
    if written:
        _write_cells(ax, cells, norm)
    ax.set(xlabel="Explaining variable", ylabel="Released variable")
    if cells.shape != matrix.shape:
        n_rows, n_columns = matrix.shape
        ax.set_title(f"{len(rows)} of {n_rows:,} rows, {len(columns)} of {n_columns:,} columns")
    return ax


def _largest(matrix: Floats, most: int) -> Ints:
    return np.sort(np.argsort(-np.nansum(np.abs(matrix), axis=1), kind="stable")[:most])


def _write_cells(ax: Axes, cells: Floats, norm: Any) -> None:
    for row, column in np.argwhere(np.nan_to_num(cells)).tolist():
        value = cells[row, column]
        ink = "white" if norm(value) > 0.6 else "black"
        text = _cell_text(value)
        ax.text(column, row, text, ha="center", va="center", size=7, color=ink, in_layout=False)


def _cell_text(value: float) -> str:
    size = abs(value)
    if not 0.0005 <= size < 1e4:
        return f"{value:.0e}"
    return f"{value:.{3 if size < 0.01 else 2 if size < 10 else 1 if size < 100 else 0}f}"
