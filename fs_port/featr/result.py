"""What both featR selectors return."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..display.axes import SHOWN
from ..rbase.arguments import count
from ..rbase.arrays import Ints
from ..rbase.conditions import listed, quoted
from ..rbase.named_list import NamedList
from . import printing
from .score_plot import plot_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(kw_only=True, eq=False, repr=False)
class fs_result:
    """The outcome of ``fs_unsupervised`` or ``fs_mars``, as in featR 0.1.0.

    It prints as in R. Each field can also be read by key: ``result["scores"]``.

    Attributes
    ----------
    selected : list
        The labels of the selected columns.
    scores : pandas.Series or None
        A score for each candidate column, in column order; NaN where it is undefined.
    method : str
        ``"mars"``, or ``"unsupervised_"`` and the name of the score.
    task : str or None
        ``"regression"`` or ``"classification"``; None without a target.
    model : object or None
        The tuned model of ``fs_mars``.
    details : dict
        What else the selector reports, by key or by attribute.
    call : str or None
        The arguments that were passed, with the data's type in place of the data.
    rows_used : numpy.ndarray or None
        The 0-based positions in the caller's data of the rows left after cleaning and sampling.
        None for ``fs_unsupervised``, which drops no rows. R has no such field.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> fs.fs_unsupervised(pd.DataFrame({"a": [1, 5, 2], "b": [1, 1, 1]}))
    <fs_result> unsupervised_variance
    Selected 1 of 2 features
      a
    Details: mask, indices, filtered, threshold, direction, action, n_features (in $details)
    """

    selected: list[Hashable]
    scores: pd.Series | None
    method: str
    task: str | None = None
    model: Any = None
    details: NamedList = field(default_factory=NamedList)
    call: str | None = None
    rows_used: Ints | None = None

    def ranking(self) -> pd.DataFrame:
        """The columns ``score`` and ``selected`` for each feature, in the order of ``summary``.

        The selected come first. Scores descend, or ascend where the low ones were kept.
        """
        scores = pd.Series(dtype=float) if self.scores is None else self.scores
        values = scores.to_numpy()
        mask = self.details.get("mask")
        chosen = scores.index.isin(self.selected) if mask is None else mask.to_numpy()
        rule = self.details.get("direction"), self.details.get("action")
        low_first = rule in (("below", "keep"), ("above", "remove"))
        order = np.lexsort((values if low_first else -values, ~chosen))
        return pd.DataFrame({"score": values, "selected": chosen}, scores.index).take(order)

    def plot(self, *, max_shown: int = SHOWN, ax: "Axes | None" = None) -> "Axes":
        """Draw the ranked scores, with the selection marked and the threshold, if there is one.

        Parameters
        ----------
        max_shown : int
            The most features to name, up to 300: the first of the selected, and of the others.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, in a new figure.
        """
        return plot_scores(self, max_shown, ax)

    def __getitem__(self, name: str) -> Any:
        names = [entry.name for entry in fields(self)]
        if name not in names:
            raise KeyError(f"No field {quoted(name)}; there are {listed(names, len(names))}.")
        return getattr(self, name)

    def __repr__(self) -> str:
        return "\n".join(printing.overview_lines(self))

    def _repr_html_(self) -> str:
        return printing.notebook_view(self)


def selected(x: fs_result) -> list[Hashable]:
    """The labels of the selected columns, as featR 0.1.0's ``selected``.

    Parameters
    ----------
    x : fs_result
        A result of ``fs_unsupervised`` or ``fs_mars``.

    Returns
    -------
    list
        Empty if nothing was selected.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> fs.selected(fs.fs_unsupervised(pd.DataFrame({"a": [1, 5, 2], "b": [1, 1, 1]})))
    ['a']
    """
    return list(_checked("x", x).selected)


def summary(object: fs_result, n: int = 20) -> None:
    """Print a result, its call and its ranked scores, as featR 0.1.0's ``summary``.

    The call is spelled in Python, and R's NaN prints as NA. ``object.ranking()`` has the table.

    Parameters
    ----------
    object : fs_result
        A result of ``fs_unsupervised`` or ``fs_mars``.
    n : int
        The most scores to show.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> fs.summary(fs.fs_unsupervised(pd.DataFrame({"a": [1, 5, 2], "b": [1, 1, 1]})))
    <fs_result> unsupervised_variance
    Selected 1 of 2 features
      a
    Details: mask, indices, filtered, threshold, direction, action, n_features (in $details)
    <BLANKLINE>
    Call:
      fs_unsupervised(data=<DataFrame>)
    <BLANKLINE>
    Scores (2 features, ranked):
     feature score selected
           a 4.333        *
           b 0.000
    (* = selected)
    """
    print("\n".join(printing.summary_lines(_checked("object", object), count("n", n))))


def _checked(argument: str, value: object) -> fs_result:
    if not isinstance(value, fs_result):
        raise TypeError(
            f"'{argument}' must be an fs_result, not {type(value).__name__}. It comes from "
            "fs_mars, or from fs_unsupervised with output='result'."
        )
    return value
