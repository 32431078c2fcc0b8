"""The steps of `fs_unsupervised`: score the columns, apply the threshold, and shape the outcome."""

import operator
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd

from ..engines.scores.methods import Method, score_columns
from ..rbase.arguments import choice, flag, number
from ..rbase.arrays import Bools, Floats
from ..rbase.blocks import NumericFrame, open_numeric
from ..rbase.conditions import inform, listed, warn
from ..rbase.named_list import NamedList
from ..rbase.screening import refuse_blank_labels
from .result import fs_result

Direction: TypeAlias = Literal["above", "below"]
Action: TypeAlias = Literal["keep", "remove"]

OUTPUTS = ("result", "matrix", "dt", "data.frame", "mask", "indices", "names", "list")
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class Rule(NamedTuple):
    """Which score to take, and which columns it keeps."""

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


def checked_rule(
    method: Any, threshold: Any, direction: Any, action: Any, include_equal: Any, na_rm: Any
) -> Rule:
    """The rule that these arguments spell."""
    return Rule(
        method=choice("method", method, get_args(Method)),
        direction=choice("direction", direction, get_args(Direction)),
        action=choice("action", action, get_args(Action)),
        threshold=number("threshold", threshold, minimum=0),
        include_equal=flag("include_equal", include_equal),
        na_rm=flag("na_rm", na_rm),
    )


def apply_rule(data: Any, rule: Rule, left_alone: bool, verbose: bool = False) -> "Outcome":
    """Score and select, with R's warnings. ``left_alone`` means that no condition was given."""
    if rule.method == "missing_prop" and left_alone:
        warn(
            "With no threshold, direction or action given, 'missing_prop' keeps only the columns "
            "that have missing values. To drop those instead, pass action='remove'."
        )
    frame = open_numeric(data)
    index = frame.index()
    refuse_blank_labels(frame.labels, index)
    if verbose:
        inform(f"Scoring {len(index):,} features by {rule.method}.")
    scores = _score(frame, rule)
    mask = rule.keeps(scores)
    _warn_of_outcome(index, scores, mask)
    if verbose:
        inform(f"Rule: {rule.action} features with a score {rule.symbol} {rule.threshold!r}.")
        inform(f"Kept {np.count_nonzero(mask):,} of {len(index):,} features.")
    return Outcome(frame, rule, pd.Series(scores, index), mask)


def _score(frame: NumericFrame, rule: Rule) -> Floats:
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


class Outcome(NamedTuple):
    """The scores and the selection. Each shape is made only when it is asked for."""

    frame: NumericFrame
    rule: Rule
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
