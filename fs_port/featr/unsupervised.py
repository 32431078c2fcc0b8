"""featR's ``fs_unsupervised``."""

import operator
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias, get_args, overload

import numpy as np
import pandas as pd

from ..engines.scores.methods import Method, score_columns
from ..rbase.arguments import choice, flag, number
from ..rbase.arrays import Bools, Floats
from ..rbase.blocks import NumericFrame, open_numeric
from ..rbase.conditions import inform, listed, warn
from ..rbase.named_list import NamedList
from .call import records_call
from .result import fs_result

Direction: TypeAlias = Literal["above", "below"]
Action: TypeAlias = Literal["keep", "remove"]
Shape: TypeAlias = Literal["matrix", "dt", "data.frame", "mask", "indices", "names", "list"]

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class _DefaultNumber(float):
    """Told by its type from an equal value that the caller passed, as by R's ``missing``."""


class _DefaultText(str):
    """The same for text."""


_ZERO: Any = _DefaultNumber(0)
_ABOVE: Any = _DefaultText("above")
_KEEP: Any = _DefaultText("keep")


class _Rule(NamedTuple):
    method: Method
    threshold: float
    direction: Direction
    action: Action
    include_equal: bool
    na_rm: bool

    @property
    def symbol(self) -> str:
        return (">" if self.direction == "above" else "<") + "=" * self.include_equal

    def keeps(self, scores: Floats) -> Bools:
        met = _COMPARISONS[self.symbol](scores, self.threshold)
        return np.asarray((met == (self.action == "keep")) & ~np.isnan(scores))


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
    rule = _Rule(
        method=choice("method", method, get_args(Method)),
        direction=choice("direction", direction, get_args(Direction)),
        action=choice("action", action, get_args(Action)),
        threshold=number("threshold", threshold, minimum=0),
        include_equal=flag("include_equal", include_equal),
        na_rm=flag("na_rm", na_rm),
    )
    output = choice("output", output, ("result", *get_args(Shape)))
    verbose = flag("verbose", verbose)
    left_alone = threshold is _ZERO and direction is _ABOVE and action is _KEEP
    if rule.method == "missing_prop" and left_alone:
        warn(
            "With no threshold, direction or action given, 'missing_prop' keeps only the columns "
            "that have missing values. To drop those instead, pass action='remove'."
        )
    frame = open_numeric(data)
    index = frame.index()
    _refuse_blank_labels(frame.labels, index)
    if verbose:
        inform(f"Scoring {len(index):,} features by {rule.method}.")
    scores = _score(frame, rule)
    mask = rule.keeps(scores)
    _warn_of_outcome(index, scores, mask)
    if verbose:
        inform(f"Rule: {rule.action} features with a score {rule.symbol} {rule.threshold!r}.")
        inform(f"Kept {np.count_nonzero(mask):,} of {len(index):,} features.")
    return _Outcome(frame, rule, pd.Series(scores, index), mask).shaped(output)


def _refuse_blank_labels(labels: list[Any], index: pd.Index) -> None:
    if index.hasnans or "" in labels:
        position = np.argmax(index.isna() | index.isin([""]))
        raise ValueError(f"The column at position {position} of 'data' has no name. Name it.")


def _score(frame: NumericFrame, rule: _Rule) -> Floats:
    scores = np.empty(len(frame.labels))
    for positions, values in frame.blocks():
        scores[positions] = score_columns(values, rule.method, rule.na_rm, len(scores))
        del values  # Or it would stay in memory while the next block is made.
    return scores


def _warn_of_outcome(index: pd.Index, scores: Floats, mask: Bools) -> None:
    undefined = np.isnan(scores)
    if undefined.any():
        warn(
            f"{np.count_nonzero(undefined)} feature(s) had undefined scores and cannot be "
            f"selected: {listed(index[undefined].tolist())}."
        )
    if not mask.any():
        warn("No features meet the selection criteria. Check the threshold against the scores.")


class _Outcome(NamedTuple):
    frame: NumericFrame
    rule: _Rule
    scores: pd.Series
    kept: Bools

    def shaped(self, output: str) -> Any:
        return {
            "result": self.result,
            "matrix": self.matrix,
            "dt": self.filtered,
            "data.frame": self.filtered,
            "mask": self.mask,
            "indices": self.indices,
            "names": self.names,
            "list": self.parts,
        }[output]()

    def matrix(self) -> Floats:
        return self.frame.matrix(self.kept)

    def filtered(self) -> Any:
        return self.frame.frame(self.kept)

    def mask(self) -> pd.Series:
        return pd.Series(self.kept, self.scores.index)

    def indices(self) -> pd.Series:
        return pd.Series(np.flatnonzero(self.kept), self.scores.index[self.kept])

    def names(self) -> list[Any]:
        return list(compress(self.frame.labels, self.kept.tolist()))

    def result(self) -> fs_result:
        return fs_result(
            selected=self.names(),
            scores=self.scores,
            method=f"unsupervised_{self.rule.method}",
            details=NamedList(
                mask=self.mask(),
                indices=self.indices(),
                filtered=self.filtered(),
                threshold=self.rule.threshold,
                direction=self.rule.direction,
                action=self.rule.action,
                n_features=len(self.kept),
            ),
        )

    def parts(self) -> NamedList:
        names = self.names()
        return NamedList(
            filtered=self.matrix(),
            mask=self.mask(),
            indices=self.indices(),
            names=names,
            scores=self.scores,
            meta=NamedList(
                self.rule._asdict(), n_input_cols=len(self.kept), n_kept_cols=len(names)
            ),
        )
