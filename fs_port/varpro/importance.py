"""The importance of variables in a uvarpro fit: the full table and its shorter forms."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..display.axes import SHOWN, refuse_idle_axes, shown_count
from ..rbase.arguments import flag, number
from ..rbase.arrays import Floats
from ..rbase.conditions import quoted
from ..rbase.table import label_index
from .fit import UVarProFit, require_fit
from .importance_plot import plot_importance
from .tree_scores import CUTOFF, TRIM, TreeScores, tree_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = pd.Index(["mean", "std", "z"])


def importance(
    o: UVarProFit,
    *,
    cutoff: float = CUTOFF,
    trim: float = TRIM,
    plot_it: bool = False,
    conf: bool = True,
    sort: bool = True,
    ylab: str | None = None,
    max_shown: int = SHOWN,
    ax: "Axes | None" = None,
) -> pd.DataFrame:
    """How much each encoded column matters: ``importance`` of varPro 0.0.75 and 2.0.0.

    Each tree gives a variable the weighted mean of its rules' scores, or 0 if it has none.
    Those values are clipped to their quantiles and then summarised.

    Parameters
    ----------
    o : UVarProFit
        The result of `uvarpro`.
    cutoff : float, default 0.79
        The z from which a plot marks a variable as important. It never removes a row.
    trim : float, default 0.1
        The share of trees to clip at each end, from 0 up to but not including 0.5.
    plot_it : bool, default False
        Also draw the table, with the important variables in red.
    conf : bool, default True
        Draw boxes of ``mean`` plus and minus ``cutoff * std``, with whiskers out to the clipped
        extremes, or else bars of z.
    sort : bool, default True
        Order by falling z, or else by column.
    ylab : str, optional
        The label of the plot's vertical axis.
    max_shown : int, default 40
        The most variables in the plot, up to 300. The table always has all.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    DataFrame
        ``mean``, ``std`` and ``z``, their ratio, for each variable that occurs in a rule.
        z is NaN when all clipped values are 0, and when there is only one tree.

    Examples
    --------
    >>> import fs_port as fs
    >>> o = fs.uvarpro(fs.datasets.boston_housing(), seed=1)
    >>> fs.importance(o).head(2).round(3)
            mean    std      z
    nox    0.596  0.380  1.568
    indus  0.503  0.387  1.300
    """
    cutoff, trim = number("cutoff", cutoff), number("trim", trim, 0)
    if trim >= 0.5:
        raise ValueError(f"'trim' must be below 0.5, not {trim:g}: it is clipped off each end.")
    plot_it, conf, most = flag("plot_it", plot_it), flag("conf", conf), shown_count(max_shown)
    if not isinstance(ylab, str | None):
        raise TypeError(f"'ylab' must be text, not {quoted(ylab)}.")
    refuse_idle_axes(ax, plot_it, "plot_it")
    fit = require_fit(o)
    scores = tree_scores(
        fit.rules, fit.xvar_names, cutoff=cutoff, trim=trim, sort=flag("sort", sort)
    )
    if plot_it:
        plot_importance(scores, cutoff, conf, ylab, most, ax)
    values = np.column_stack([scores.mean, scores.std, scores.z])
    return pd.DataFrame(values, label_index(scores.labels), _COLUMNS.copy(), copy=False)


def get_topvars(o: UVarProFit) -> list[Hashable]:
    """The row labels of `importance`, best first: ``get.topvars`` of varPro 0.0.75 and 2.0.0.

    Parameters
    ----------
    o : UVarProFit
        The result of `uvarpro`.

    Returns
    -------
    list
        Every encoded column that occurs in a rule. As in R, no cutoff is applied.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.get_topvars(fs.uvarpro(fs.datasets.boston_housing(), seed=1))[:2]
    ['nox', 'indus']
    """
    return _scores(o).labels


def get_vimp(o: UVarProFit, *, pretty: bool = True) -> pd.Series:
    """The z of each encoded column: ``get.vimp`` of varPro 0.0.75 and 2.0.0.

    Parameters
    ----------
    o : UVarProFit
        The result of `uvarpro`.
    pretty : bool, default True
        Give the rows of `importance`, best first, or else all encoded columns in their order.

    Returns
    -------
    Series
        z, with 0 where it is missing or the column occurs in no rule.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.get_vimp(fs.uvarpro(fs.datasets.boston_housing(), seed=1)).head(2).round(3)
    nox      1.568
    indus    1.300
    dtype: float64
    """
    if not flag("pretty", pretty):
        return pd.Series(z_by_column(o), label_index(o.xvar_names))
    scores = _scores(o)
    return pd.Series(_zero_if_missing(scores.z), label_index(scores.labels))


def get_orgvimp(o: UVarProFit, *, pretty: bool = True) -> pd.DataFrame | pd.Series:
    """The z of each of the caller's columns: ``get.orgvimp`` of varPro 0.0.75 and 2.0.0.

    A column that was encoded as several takes the largest z among them.

    Parameters
    ----------
    o : UVarProFit
        The result of `uvarpro`.
    pretty : bool, default True
        Give a table of the columns that occur in a rule, best first, or else a series of all
        columns in their order, with 0 for those in no rule.

    Returns
    -------
    DataFrame or Series
        The table's columns are ``variable`` and ``z``. As in R, a missing z stays missing if
        no column needed encoding, and is 0 otherwise.

    Notes
    -----
    R matches names as patterns, so that ``x1`` can get the z of ``x10``. Here columns are
    followed by position. The table's row labels are R's less one.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.get_orgvimp(fs.uvarpro(fs.datasets.glass(), seed=1)).head(2).round(3)
      variable      z
    9     Type  1.314
    2       Mg  1.124
    """
    scores, pretty = _scores(o), flag("pretty", pretty)
    labels, sources = label_index(o.xvar_org_names), o.encoding.sources[scores.columns]
    z = np.zeros(len(labels))
    z[sources] = np.nan
    np.fmax.at(z, sources, scores.z)
    if o.encoding.has_levels:
        z, sources = _zero_if_missing(z), np.unique(sources)
    if not pretty:
        return pd.Series(z, labels)
    table = pd.DataFrame({"variable": labels[sources], "z": z[sources]})
    return table.take(np.argsort(-z[sources], kind="stable"))


def z_by_column(o: UVarProFit) -> Floats:
    """Each encoded column's z, with 0 where it has none."""
    scores = _scores(o, sort=False)
    z = np.zeros(len(o.encoding.labels))
    z[scores.columns] = _zero_if_missing(scores.z)
    return z


def _scores(o: UVarProFit, sort: bool = True) -> TreeScores:
    return tree_scores(require_fit(o).rules, o.encoding.labels, sort=sort)


def _zero_if_missing(z: Floats) -> Floats:
    return np.where(np.isnan(z), 0.0, z)
