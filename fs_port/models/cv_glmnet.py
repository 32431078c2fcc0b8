"""The cross-validated two-class lasso of R's glmnet."""

from typing import Any

import numpy as np

from ..engines.lasso.validation import MIN_CLASS_SIZE, cross_validate, draw_folds
from ..engines.lasso.workspace import (
    FITTED,
    MIN_MEAN_FOLD_SIZE,
    NO_FOLD,
    Samples,
    Settings,
)
from ..rbase.arguments import seed_value
from ..rbase.conditions import quoted, warn
from ..rbase.frames import read_table
from ..rbase.random import drawing
from ..rbase.table import Table
from .lasso_fit import CvGlmnetFit, pack_fit
from .lasso_input import (
    check_family,
    fold_count,
    lasso_settings,
    predictor_matrix,
    read_classes,
    read_folds,
)

_SAFE_CLASS_SIZE = 8


def cv_glmnet(
    x: Any,
    y: Any,
    *,
    family: str = "gaussian",
    nfolds: int = 10,
    foldid: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    thresh: float = 1e-7,
    maxit: int = 100_000,
    seed: int | None = None,
) -> CvGlmnetFit:
    """Fit a two-class lasso path and choose its penalty by cross-validated deviance.

    This is ``cv.glmnet(x, y, family="binomial")`` of glmnet 5.0. It takes glmnet's own steps, so
    the numbers agree even where a loose ``thresh`` stops far from the optimum.

    Parameters
    ----------
    x : data frame or 2-D array
        Two or more columns of numbers or booleans, without missing values.
    y : list, array or series
        Two classes, ordered as by ``fs.factor``. The model gives the odds of the second.
    family : str
        Must be given as ``"binomial"``. R's default and its other families are refused.
    nfolds : int
        How many folds to draw, at least 3. They are not stratified.
    foldid : list, array or series, optional
        A fold label for each row. Nothing is drawn then, and ``nfolds`` is not used.
    nlambda : int
        The most lambdas on a path.
    lambda_min_ratio : float, optional
        The last lambda over the first: 0.0001, or 0.01 with fewer rows than columns.
    thresh : float
        A pass has converged when no update gains more than this share of the null deviance.
    maxit : int
        The most passes along one path. Beyond it the path ends early, with a warning.
    seed : int, optional
        Draw the folds as R does after ``set.seed(seed)``. By default, from the shared stream.

    Returns
    -------
    CvGlmnetFit
        With ``lambda_``, ``cvm``, ``cvsd``, ``lambda_min``, ``lambda_1se``, ``coef`` and
        ``predict``.

    Raises
    ------
    ValueError
        As in R, if all rows, or those left without some fold, have under two of a class or only
        constant columns. The folds have been drawn by then, so a loop that skips such fits stays
        in step with R's.

    Notes
    -----
    Unlike in R, ``foldid`` may hold any labels, and other refusals draw nothing.

    Examples
    --------
    >>> import fs_port as fs
    >>> boston = fs.datasets.boston_housing()
    >>> x, y = boston[["rm", "lstat", "age"]], boston["medv"] > 25
    >>> fit = fs.cv_glmnet(x, y, family="binomial", seed=1)
    >>> fit.coef().round(2).to_dict()
    {'(Intercept)': -11.03, 'rm': 1.77, 'lstat': -0.15, 'age': 0.0}
    """
    check_family(family)
    settings = lasso_settings(thresh, maxit, nlambda, lambda_min_ratio)
    seed = seed_value(seed)
    table = read_table(x, "x")
    matrix = predictor_matrix(table, settings)
    classes, is_event = read_classes(y, table.n_rows)
    if foldid is not None:
        folds = read_folds(foldid, table.n_rows)
    else:
        with drawing(seed) as stream:  # a fit that fails keeps its draws, as in R
            folds = draw_folds(stream, table.n_rows, fold_count(nfolds))
    sample = Samples(matrix, is_event, folds, *np.array([[0], [len(folds)]], np.int64))
    return _fit(table, sample, classes, settings)


def _fit(table: Table, sample: Samples, classes: list[str], settings: Settings) -> CvGlmnetFit:
    _refuse_small_classes(sample, classes)
    outcomes, work = cross_validate(sample, settings)
    if outcomes.status[0] != FITTED:
        where = "" if outcomes.last_fold[0] == NO_FOLD else " once one of the folds is held out"
        raise ValueError(f"Every column of 'x' is constant{where}. Add columns that vary.")
    if len(sample.fold) < MIN_MEAN_FOLD_SIZE * (sample.fold.max() + 1):
        warn("The folds average under 3 rows, so cvsd is taken over rows instead of folds.")
    if outcomes.cut_short[0]:
        warn(
            f"{outcomes.cut_short[0]} of the paths needed more than maxit={settings.maxit} passes "
            "and end at the last lambda that converged. Raise 'maxit' for the rest."
        )
    return pack_fit(table.schema(), classes, sample.fold, outcomes, work)


def _refuse_small_classes(sample: Samples, classes: list[str]) -> None:
    """Refuse, or warn of, a class with few rows in some training set."""
    for name, in_class in zip(classes, (~sample.is_event, sample.is_event), strict=True):
        size = int(in_class.sum())
        fewest = size - np.bincount(sample.fold[in_class]).max()
        counted = f"Class {quoted(name)} of 'y' has {size} rows, and {fewest} in one training set"
        if fewest < MIN_CLASS_SIZE:
            raise ValueError(
                f"{counted}; each needs {MIN_CLASS_SIZE}. Add rows of that class, or spread them "
                "over the folds with 'foldid'."
            )
        if fewest < _SAFE_CLASS_SIZE:
            warn(f"{counted}; a fit to fewer than {_SAFE_CLASS_SIZE} is unreliable.")
