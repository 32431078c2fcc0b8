"""R's earth as a scikit-learn regressor and classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..engines.tuning.class_measures import class_probabilities
from ..engines.tuning.resampling import GLM_ITERATIONS
from ..featr.mars_report import select_predictors
from ..models.earth import earth
from ..rbase.arrays import Floats
from ..rbase.conditions import listed
from ..rbase.design import Design
from ..rbase.frames import read_table
from ..rbase.names import make_unique
from .inputs import as_pandas, is_frame, naming, read_features, read_target, refuse_absent_target

_LOGISTIC_REFIT = {"family": "binomial", "maxit": GLM_ITERATIONS}  # as in fs_mars


class _Mars(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        *,
        degree: int = 1,
        nprune: int | None = None,
        penalty: float | None = None,
        nk: int | None = None,
        thresh: float = 0.001,
        minspan: int = 0,
        endspan: int = 0,
        fast_k: int = 20,
        pmethod: str = "backward",
    ) -> None:
        self.degree = degree
        self.nprune = nprune
        self.penalty = penalty
        self.nk = nk
        self.thresh = thresh
        self.minspan = minspan
        self.endspan = endspan
        self.fast_k = fast_k
        self.pmethod = pmethod

    def _fit(self, features: pd.DataFrame, response: Any, glm: Any = None) -> Self:
        self.model_ = earth(features, response, glm=glm, **self.get_params())
        design = Design.of(read_table(features))
        self._is_numeric = all(column.kind.is_numeric for column in design.schema)
        found = self.model_.importance()
        if not np.isfinite(found.gcv).all():  # unpruned, with more parameters than rows
            found = found._replace(gcv=found.rss)
        _, scores = select_predictors(design, found)
        gains = np.zeros(features.shape[1]) if scores is None else np.maximum(scores.to_numpy(), 0)
        self.feature_importances_ = gains / (gains.sum() or 1)
        return self

    def _responses(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        features = read_features(self, X, reset=False)
        if self._is_numeric and all(dtype.kind in "iuf" for dtype in set(features.dtypes)):
            values = features.to_numpy(np.float64, na_value=np.nan)
            if np.isfinite(values).all():  # Nothing to code or refuse, column by column.
                return np.asarray(self.model_.predict_columns(values.T, "response"))
        with naming("X"):
            gaps = features.isna().to_numpy().any(axis=0)
        if gaps.any():
            raise ValueError(
                f"'X' has missing values in {listed(features.columns[gaps])}. Drop those rows, or "
                "put an imputer before this model."
            )
        return np.array(self.model_.predict(features, type="response"))


class MarsRegressor(MultiOutputMixin, RegressorMixin, _Mars):  # type: ignore[misc]
    """Multivariate adaptive regression splines, with the model that R's `earth` fits.

    A frame may hold categories, text, booleans and dates. Several targets share their terms.
    The fit draws no random numbers. ``score`` is scikit-learn's R², not featR's.

    Parameters
    ----------
    degree : int
        The most features in one term, up to 10.
    nprune : int, optional
        The most terms after pruning, the intercept included.
    penalty : float, optional
        GCV's cost per knot: by default 2 at degree 1 and 3 above.
    nk : int, optional
        The most terms before pruning. By default from 21 to 201, by the number of features.
    thresh : float
        Stop adding terms when R² rises by less.
    minspan, endspan : int
        The rows between knots, and without a knot at each end. 0 chooses by the data's size.
    fast_k : int
        How many terms are tried as parents in each step. 0 tries all.
    pmethod : {"backward", "none"}
        Prune by backward elimination, or keep the first ``nprune`` terms.

    Attributes
    ----------
    model_ : EarthModel
        The fit, with its ``formula()``, ``basis()`` and ``to_statsmodels()``.
    feature_importances_ : ndarray of shape (n_features_in_,)
        The ``gcv`` of `evimp`, as shares of 1. It is 0 outside the model and where that is
        negative. A feature coded as several columns takes the largest.

    Examples
    --------
    >>> from fs_port.estimators import MarsRegressor
    >>> model = MarsRegressor().fit([[x] for x in range(30)], [2 * x for x in range(30)])
    >>> model.predict([[40]]).round(6).tolist()
    [80.0]
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Fit one target, or a column of ``y`` for each of several."""
        features = read_features(self, X, reset=True, ensure_min_samples=2)
        refuse_absent_target(self, y)
        _refuse_times(y)
        with naming("y"):
            response = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        self._target_shape = response.shape[1:]
        return self._fit(features, response)

    def predict(self, X: Any) -> Floats:
        """A value for each row, or a row of values if ``y`` had columns."""
        return self._responses(X).reshape(-1, *self._target_shape)


class MarsClassifier(ClassifierMixin, _Mars):  # type: ignore[misc]
    """MARS terms with a logistic regression on them, as R's `earth` with a binomial ``glm``.

    The terms are chosen by least squares on class indicators. Each class is then fitted against
    the rest, in up to 100 iterations, and with more than two the probabilities are rescaled to sum
    to 1. A frame may hold categories, text, booleans and dates. The fit draws no random numbers,
    and unlike `fs_mars` does not balance the classes.

    Parameters
    ----------
    degree, nprune, penalty, nk, thresh, minspan, endspan, fast_k, pmethod
        As in `MarsRegressor`.

    Attributes
    ----------
    classes_ : ndarray
        The caller's labels, sorted.
    model_ : EarthModel
        The fit, with its ``formula()``, ``basis()`` and ``to_statsmodels()``.
    feature_importances_ : ndarray of shape (n_features_in_,)
        As in `MarsRegressor`.

    Examples
    --------
    >>> from fs_port.estimators import MarsClassifier
    >>> X = [[x] for x in range(40)]
    >>> y = ["high" if x + 9 * (x % 2) > 24 else "low" for x in range(40)]
    >>> MarsClassifier(nprune=2).fit(X, y).predict([[3], [37]]).tolist()
    ['low', 'high']
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Fit classes labelled by text, whole numbers or booleans."""
        features = read_features(self, X, reset=True, ensure_min_samples=2)
        target = read_target(self, y, len(features))
        with naming("y"):
            has_gaps = target.isna().any()
        if has_gaps:
            raise ValueError("Input y contains NaN or other missing values. Drop those rows.")
        labels = np.asarray(target)
        with naming("y"):
            check_classification_targets(labels)
            self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"'y' has only one class, {listed(self.classes_.tolist())}. Give two.")
        classes = pd.Categorical.from_codes(codes, make_unique(map(str, self.classes_)))
        return self._fit(features, classes, _LOGISTIC_REFIT)

    def predict_proba(self, X: Any) -> Floats:
        """A row of probabilities for each row, in the order of ``classes_``."""
        return np.ascontiguousarray(class_probabilities(self._responses(X).T[None])[0].T)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


def _refuse_times(y: Any) -> None:
    """scikit-learn would fit their ticks, in the dtype's unit, with -9e18 for a missing one."""
    with naming("y"):
        targets = [target for _, target in as_pandas(y).items()] if is_frame(y) else [y]
        dtypes = [pd.Series(np.asarray(target).ravel()).infer_objects().dtype for target in targets]
    if any(dtype.kind in "mM" for dtype in dtypes):
        raise TypeError(
            "'y' holds dates or durations. Convert it to numbers in the unit that you want, as "
            "with (y - start) / pandas.Timedelta(days=1), or without a start for durations."
        )
