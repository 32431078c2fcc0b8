"""The three selectors as scikit-learn transformers."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.validation import check_is_fitted

from ..featr.mars import fs_mars
from ..featr.unsupervised_rule import apply_rule, checked_rule
from ..rbase.arguments import choice, count, number, refuse_vast_range
from ..rbase.arrays import Bools
from ..rbase.factors import factor
from ..rbase.frames import open_source, read_vector
from ..rbase.names import make_unique
from ..rbase.table import Kind
from ..varpro.importance import get_orgvimp
from ..varpro.tree_scores import CUTOFF
from ..varpro.uvarpro import uvarpro
from .inputs import as_pandas, cores_from, is_frame, naming, read_features, read_target, seed_from

_MOST_INTEGER_CLASSES = 20
_FEWEST_ROWS_PER_INTEGER_CLASS = 2


class _Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    support_: Bools

    def transform(self, X: Any) -> Any:
        """The selected columns. A frame with categories, text or dates stays a frame."""
        kept = self.get_support(indices=True)
        frame = as_pandas(X) if is_frame(X) else None
        if frame is not None and any(dtype.kind not in "biuf" for dtype in frame.dtypes):
            read_features(self, frame, reset=False)
            # scikit-learn would make a pandas frame of another library's by way of objects.
            wants_pandas = _get_output_config("transform", self)["dense"] == "pandas"
            return open_source(frame if wants_pandas else X, "X").take(None, kept.tolist())
        refuse_vast_range("X", X)
        with naming("X"):
            return super().transform(X)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class UnsupervisedSelector(_Selector):
    """Keep or drop features by a score of each alone, as `fs_unsupervised` does.

    Booleans count as 0 and 1. The variance is over n - 1, unlike ``VarianceThreshold``'s.

    Parameters
    ----------
    method : {"variance", "mad", "iqr", "range", "missing_prop", "n_unique"}
        The score.
    threshold : float
        At least 0, in the score's units.
    direction : {"above", "below"}
        The side of the threshold on which a score meets the condition.
    action : {"keep", "remove"}
        What becomes of the features that meet it. One with an undefined score is never kept.
    include_equal : bool
        Whether a score equal to the threshold meets the condition.
    na_rm : bool
        If False, one missing value makes a feature's variance, mad, iqr and range undefined.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in_,)
        NaN where undefined.
    support_ : ndarray of shape (n_features_in_,)
        Whether each feature is kept.

    Examples
    --------
    >>> from fs_port.estimators import UnsupervisedSelector
    >>> UnsupervisedSelector().fit_transform([[1, 7], [2, 7]]).tolist()
    [[1], [2]]
    """

    def __init__(
        self,
        method: str = "variance",
        threshold: float = 0.0,
        *,
        direction: str = "above",
        action: str = "keep",
        include_equal: bool = False,
        na_rm: bool = True,
    ) -> None:
        self.method = method
        self.threshold = threshold
        self.direction = direction
        self.action = action
        self.include_equal = include_equal
        self.na_rm = na_rm

    def fit(self, X: Any, y: Any = None) -> Self:
        """Score the columns of ``X``. ``y`` is ignored."""
        rule = checked_rule(**self.get_params())
        features = read_features(self, X, reset=True, ensure_all_finite=False)
        left_alone = (rule.threshold, rule.direction, rule.action) == (0, "above", "keep")
        outcome = apply_rule(_booleans_as_numbers(features), rule, left_alone)
        self.scores_, self.support_ = outcome.scores.to_numpy(copy=True), outcome.kept
        return self


class MarsSelector(_Selector):
    """Keep the features that a tuned MARS model uses, as `fs_mars` does.

    A frame may hold categories, text, booleans and dates. Fitting skips incomplete rows.

    Parameters
    ----------
    task : {"auto", "regression", "classification"}
        With "auto", these targets are classes: categories, text, booleans, any two values, and
        an integer dtype with up to 20 values that each occur at least twice.
    train_ratio : float
        The share of rows to train on. The others give ``result_.details.metrics``.
    degree, nprune : int or sequence of int
        The most hinges in a term and the most terms, for the grid search to try.
    tuneLength : int
        How many candidates the random search draws.
    search : {"grid", "random"}
        Try each pair of ``degree`` and ``nprune``, or ignore both and draw the pairs.
    number, repeats : int
        The folds of the cross-validation, and how many times it is run.
    sample_size : int
        The most complete rows to use.
    corr_cut : float
        Of two features with an absolute correlation above this, one is dropped. 0 turns it off.
    remove_nzv : bool
        Whether to drop features that are constant or nearly so.
    random_state : int, RandomState or None
        A whole number gives the selection of R's ``seed``.
    n_jobs : int, optional
        Workers for the resamples; -1 is every core. It never changes the result.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in_,)
        Importance as `fs_mars` reports it, and 0 for a feature that a filter dropped.
    support_ : ndarray of shape (n_features_in_,)
        Whether each feature is kept.
    result_ : fs_result
        All that `fs_mars` returned. Its ``task`` says how the target was read.

    Examples
    --------
    >>> import numpy as np
    >>> from fs_port.estimators import MarsSelector
    >>> X = np.random.default_rng(1).normal(size=(100, 3))
    >>> MarsSelector(random_state=1).fit(X, abs(X[:, 1])).get_feature_names_out().tolist()
    ['x1']
    """

    def __init__(
        self,
        *,
        task: str = "auto",
        train_ratio: float = 0.8,
        degree: int | Iterable[int] = (1, 2, 3),
        nprune: int | Iterable[int] = (5, 10, 15),
        tuneLength: int = 10,
        search: str = "grid",
        number: int = 5,
        repeats: int = 3,
        sample_size: int = 10_000,
        corr_cut: float = 0.95,
        remove_nzv: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.task = task
        self.train_ratio = train_ratio
        self.degree = degree
        self.nprune = nprune
        self.tuneLength = tuneLength
        self.search = search
        self.number = number
        self.repeats = repeats
        self.sample_size = sample_size
        self.corr_cut = corr_cut
        self.remove_nzv = remove_nzv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Tune a MARS model of ``y`` on ``X``."""
        options = self.get_params()
        task = choice("task", options.pop("task"), ("auto", "regression", "classification"))
        data = read_features(self, X, reset=True, ensure_all_finite=False, ensure_min_samples=2)
        names, target = data.columns, read_target(self, y, len(data))
        label = make_unique([*names, "y"])[-1]
        data = pd.concat([data.reset_index(drop=True), _coded(target, task).rename(label)], axis=1)
        self.result_ = fs_mars(data, label, **_as_arguments(options))
        scores = pd.Series(self.result_.scores, dtype=float)
        self.scores_ = scores.reindex(names, fill_value=0.0).to_numpy(copy=True)
        self.support_ = names.isin(self.result_.selected)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class UVarProSelector(_Selector):
    """Keep the features that `uvarpro` finds important, with no target.

    A frame may hold categories, text, booleans and dates. Fitting skips incomplete rows.

    Parameters
    ----------
    method : {"auto", "unsupv", "rnd"}
        Split so as to predict all columns, to predict a few random ones, or at random.
    cutoff : float
        The least z that is kept. The default is the one that varPro's plot marks.
    max_features : int, optional
        Keep at most this many, the best first. With ``cutoff=0``, keep exactly this many.
    ntree : int
        The number of trees.
    nodesize : float, optional
        A node is split only if it has twice this many rows. By default as in `uvarpro`.
    max_rules_tree, max_tree : int
        The most leaves of one tree, and the most trees, that give rules.
    varpro_version : str
        Whose defaults to use: "0.0.75", or any release from "2.0.0" on.
    random_state : int, RandomState or None
        A whole number gives what R gives after ``set.seed`` of it.
    n_jobs : int, optional
        Workers for trees and rules; -1 is every core. It never changes the result.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in_,)
        The z of `get_orgvimp`, with 0 where there is none.
    support_ : ndarray of shape (n_features_in_,)
        Whether each feature is kept.
    result_ : UVarProFit
        All that `uvarpro` returned.

    Examples
    --------
    >>> import fs_port as fs
    >>> selector = fs.estimators.UVarProSelector(max_features=2, random_state=1)
    >>> selector.fit(fs.datasets.boston_housing()).get_feature_names_out().tolist()
    ['indus', 'nox']
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        cutoff: float = CUTOFF,
        max_features: int | None = None,
        ntree: int = 200,
        nodesize: float | None = None,
        max_rules_tree: int | None = None,
        max_tree: int = 200,
        varpro_version: str = "0.0.75",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.cutoff = cutoff
        self.max_features = max_features
        self.ntree = ntree
        self.nodesize = nodesize
        self.max_rules_tree = max_rules_tree
        self.max_tree = max_tree
        self.varpro_version = varpro_version
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Grow a forest on ``X`` and score its rules. ``y`` is ignored."""
        options = self.get_params()
        cutoff, most = number("cutoff", options.pop("cutoff")), options.pop("max_features")
        most = None if most is None else count("max_features", most)
        features = read_features(
            self,
            X,
            reset=True,
            ensure_all_finite=False,
            ensure_min_samples=2,
            ensure_min_features=2,
        )
        self.result_ = uvarpro(features, **_as_arguments(options))
        self.scores_ = get_orgvimp(self.result_, pretty=False).fillna(0).to_numpy(copy=True)
        best = np.argsort(-self.scores_, kind="stable")[:most]
        self.support_ = (self.scores_ >= cutoff) & np.isin(np.arange(len(self.scores_)), best)
        return self


def _as_arguments(parameters: dict[str, Any]) -> dict[str, Any]:
    n_cores = cores_from(parameters.pop("n_jobs"))
    seed = seed_from(parameters.pop("random_state"))
    return parameters | {"seed": seed, "n_cores": n_cores}


def _booleans_as_numbers(features: pd.DataFrame) -> pd.DataFrame:
    unsure = [name for name, dtype in features.dtypes.items() if dtype.kind in "bO"]
    for name in unsure:
        column = read_vector(features[name], "X")
        if column.kind is Kind.LOGICAL:
            features[name] = column.values
    return features


def _coded(target: pd.Series, task: str) -> pd.Series:
    column = read_vector(target, "y")
    if task == "auto":
        sizes = target.value_counts()
        few = len(sizes) <= _MOST_INTEGER_CLASSES and sizes.min() >= _FEWEST_ROWS_PER_INTEGER_CLASS
        is_classes = len(sizes) == 2 or (column.kind is Kind.INTEGER and few)
        # fs_mars itself reads categories and text as classes, and refuses dates.
        return pd.Series(factor(target)) if is_classes else target
    if task == "classification":
        return pd.Series(factor(target))
    if column.kind.has_levels:
        raise ValueError(f"task='regression' needs numbers, but 'y' holds {column.kind.value}.")
    return pd.Series(column.values)
