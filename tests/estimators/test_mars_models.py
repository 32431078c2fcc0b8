import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_matrix
from sklearn.datasets import load_iris, make_friedman1
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.model_selection import GridSearchCV

import fs_port as fs
from fs_port.estimators import MarsClassifier, MarsRegressor

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

IRIS, SPECIES = load_iris(return_X_y=True)
X, Y = make_friedman1(300, n_features=8, noise=0.5, random_state=1)


def test_the_regressor_is_earth():
    boston = fs.datasets.boston_housing()
    features, target = boston.drop(columns="medv"), boston["medv"]
    expected = fs.earth(features, target, degree=2, nprune=10)
    model = MarsRegressor(degree=2, nprune=10).fit(features, target)
    assert_array_equal(model.model_.coefficients, expected.coefficients)
    assert_allclose(model.predict(features), expected.fitted_values.iloc[:, 0])
    gcv = fs.evimp(expected).query("used")["gcv"]
    importances = pd.Series(model.feature_importances_, features.columns)
    assert_allclose(importances[gcv.index], gcv / gcv.sum())
    assert importances.sum() == pytest.approx(1)


def test_score_keeps_scikit_learns_meaning():
    line = np.arange(30.0)[:, None]
    assert MarsRegressor().fit(line, line[:, 0]).score([[3], [2], [1]], [1, 2, 3]) == pytest.approx(
        -3
    )


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame])
def test_text_and_booleans_get_one_importance_each(convert):
    group, flag = np.array(["a", "b", "c"])[SPECIES], np.arange(150) % 2 == 0
    data = convert({"noise": X[:150, 7], "group": group.tolist(), "flag": flag})
    model = MarsRegressor().fit(data, 5.0 * SPECIES + flag)
    assert model.feature_importances_.argsort().tolist() == [0, 2, 1]
    assert_allclose(model.predict(data), 5.0 * SPECIES + flag, atol=1e-9)


def test_a_constant_target_has_no_important_feature():
    assert not MarsRegressor().fit(X, np.ones(len(X))).feature_importances_.any()


def test_select_from_model_rfe_and_grid_search_find_friedmans_model():
    informative = [True] * 5 + [False] * 3
    model = MarsRegressor(degree=2)
    assert SelectFromModel(model, threshold=0.05).fit(X, Y).get_support().tolist() == informative
    assert RFE(model, n_features_to_select=5).fit(X, Y).support_.tolist() == informative
    assert GridSearchCV(model, {"degree": [1, 2]}, cv=3).fit(X, Y).best_params_ == {"degree": 2}


def test_iris():
    model = MarsClassifier(degree=1, nprune=10).fit(IRIS, SPECIES)
    assert (model.predict(IRIS) == SPECIES).sum() == 148
    assert_allclose(model.predict_proba(IRIS).sum(axis=1), 1)


@pytest.mark.parametrize(
    "labels", [["0", "1", "a b", "a.b", "TRUE"], [10, -3, 7, 2, 5], [True, False], ["b", "B"]]
)
@pytest.mark.parametrize("convert", [list, np.array, pd.Categorical, pl.Series])
def test_the_classifier_returns_the_callers_labels(labels, convert):
    codes = np.arange(100) % len(labels)
    features, target = np.eye(len(labels))[codes], [labels[code] for code in codes]
    model = MarsClassifier().fit(features, convert(target))
    assert model.classes_.tolist() == sorted(labels)
    assert model.predict(features).tolist() == target


@pytest.mark.parametrize("model", [MarsRegressor(), MarsClassifier()])
def test_gaps_and_unseen_levels_are_refused_by_name(model):
    data = pd.DataFrame({"width": IRIS[:, 3], "group": ["a", "b"] * 75})
    model.fit(data, SPECIES)
    with pytest.raises(ValueError, match="missing values in 'width'"):
        model.predict(data.assign(width=np.nan))
    with pytest.raises(ValueError, match=r"'group'.* 'c'"):
        model.predict(data.assign(group="c"))
    with pytest.raises(ValueError, match="missing values in 'group'"):
        model.fit(data.assign(group=["a", "b", None] * 50), SPECIES)


DURATIONS = pd.Series(pd.to_timedelta([None, *range(1, len(X))], unit="h"))


@pytest.mark.parametrize(
    "y",
    [
        DURATIONS,
        DURATIONS.to_numpy(),
        DURATIONS + pd.Timestamp("2020-01-01", tz="UTC"),
        pd.DataFrame({"size": Y, "wait": DURATIONS}),
        pl.Series(DURATIONS),
        DURATIONS.astype("category").to_frame(),
    ],
)
def test_a_target_of_times_is_refused(y):
    with pytest.raises(TypeError, match="'y' holds dates or durations"):
        MarsRegressor().fit(X, y)


def test_a_sparse_target_is_told_the_way_out():
    with pytest.raises(TypeError, match=r"'y' .*toarray"):
        MarsRegressor().fit(X, csr_matrix(Y[:, None]))
