"""featR's ``fs_unsupervised``."""

from typing import Any, Literal, overload

from ..rbase.arguments import choice, flag
from .call import records_call
from .result import fs_result
from .unsupervised_rule import OUTPUTS, apply_rule, checked_rule


class _Number(float):
    """A default that no equal number from the caller can be mistaken for: R's ``missing``."""


class _Text(str):
    """The same for text."""


_ZERO, _ABOVE, _KEEP = _Number(0), _Text("above"), _Text("keep")


@overload
def fs_unsupervised(
    data: Any,
    method: str = ...,
    threshold: float = ...,
    direction: str = ...,
    action: str = ...,
    include_equal: bool = ...,
    na_rm: bool = ...,
    output: Literal["result"] = ...,
    verbose: bool = ...,
) -> fs_result: ...
@overload
def fs_unsupervised(
    data: Any,
    method: str = ...,
    threshold: float = ...,
    direction: str = ...,
    action: str = ...,
    include_equal: bool = ...,
    na_rm: bool = ...,
    output: str = ...,
    verbose: bool = ...,
) -> Any: ...
@records_call
def fs_unsupervised(
    data: Any,
    method: str = "variance",
    threshold: float = _ZERO,
    direction: str = _ABOVE,
    action: str = _KEEP,
    include_equal: bool = False,
    na_rm: bool = True,
    output: str = "result",
    verbose: bool = False,
) -> Any:
    """Score each numeric column on its own, and keep or drop it by a threshold.

    This is ``fs_unsupervised`` of featR 0.1.0. Positions are 0-based, and integer columns do not
    overflow as they do in R. A choice may be shortened to a prefix that fits only one.

    Parameters
    ----------
    data : frame or 2-D array
        Columns of numbers, not booleans. A Polars ``LazyFrame`` or a Dask frame is loaded a few
        columns at a time. An array's columns are called V1, V2, ... Labels may repeat.
    method : {"variance", "mad", "iqr", "range", "missing_prop", "n_unique"}
        The score: the variance over n - 1; 1.4826 times the median distance from the median; the
        third quartile less the first; the maximum less the minimum; the share of missing values;
        or the number of distinct values that are not missing.
    threshold : float
        At least 0, in the score's units. It is compared exactly.
    direction : {"above", "below"}
        The side of the threshold on which a score meets the condition.
    action : {"keep", "remove"}
        What becomes of the columns that meet it. One with an undefined score is never kept.
    include_equal : bool
        Whether a score equal to the threshold meets the condition.
    na_rm : bool
        If False, one missing value makes a column's variance, mad, iqr and range undefined.
    output : {"result", "matrix", "dt", "data.frame", "mask", "indices", "names", "list"}
        What to return.
    verbose : bool
        Whether to report the steps on standard error.

    Returns
    -------
    fs_result
        For ``"result"``. Its ``details`` are ``mask``, ``indices``, ``filtered`` (a frame),
        ``threshold``, ``direction``, ``action`` and ``n_features``.
    numpy.ndarray
        For ``"matrix"``: the selected columns as doubles.
    frame
        For ``"dt"`` and ``"data.frame"``: the selected columns in the library of ``data``, or in
        pandas for an array. A lazy frame stays lazy.
    pandas.Series
        By column label: for ``"mask"`` whether each column is selected, and for ``"indices"``
        the positions of the selected ones.
    list
        For ``"names"``: the selected labels.
    dict
        For ``"list"``: ``filtered`` (a matrix), ``mask``, ``indices``, ``names``, ``scores``, and
        ``meta`` with the arguments and the numbers of columns.

    Warns
    -----
    FsPortWarning
        If a score is undefined, if nothing is selected, and if ``"missing_prop"`` comes with none
        of ``threshold``, ``direction`` and ``action``, since it then keeps the columns with gaps.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> data = pd.DataFrame({"wide": [1, 2, 9], "flat": [0.1, 0.1, 0.1], "gappy": [1, None, 3]})
    >>> fs.fs_unsupervised(data).scores.to_dict()
    {'wide': 19.0, 'flat': 0.0, 'gappy': 2.0}
    >>> fs.fs_unsupervised(data, "missing_prop", 0.2, action="remove", output="names")
    ['wide', 'flat']
    """
    rule = checked_rule(method, threshold, direction, action, include_equal, na_rm)
    output = choice("output", output, OUTPUTS)
    verbose = flag("verbose", verbose)
    left_alone = threshold is _ZERO and direction is _ABOVE and action is _KEEP
    return apply_rule(data, rule, left_alone, verbose).shaped(output)
