import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import fs_port as fs
from fs_port.estimators import MarsSelector, UnsupervisedSelector, UVarProSelector

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

BOSTON = fs.datasets.boston_housing()
X, Y = BOSTON.drop(columns="medv"), BOSTON["medv"]
IRIS, SPECIES = load_iris(return_X_y=True)
QUICK = {"degree": 1, "number": 3, "repeats": 1}


def test_unsupervised_selector_gives_the_functions_scores_and_takes_booleans():
    data = pd.DataFrame({"x": [1, 2, np.inf], "flag": [True, False, True], "flat": True})
    data["gappy"] = pd.array([True, None, False])
    before = data.copy()
    selector = UnsupervisedSelector("range").set_output(transform="pandas").fit(data)
    assert_array_equal(selector.scores_, [np.inf, 1, 0, 1])
    pd.testing.assert_frame_equal(selector.transform(data), before.drop(columns="flat"))
    pd.testing.assert_frame_equal(data, before)
    assert UnsupervisedSelector().fit(np.eye(2, dtype=bool)).scores_.tolist() == [0.5, 0.5]


def test_missing_prop_at_its_defaults_gets_the_advice():
    with pytest.warns(fs.FsPortWarning, match="action='remove'"):
        UnsupervisedSelector("missing_prop").fit([[1], [np.nan]])


@pytest.mark.parametrize("n_jobs", [None, -1])
def test_mars_selector_is_fs_mars(n_jobs):
    expected = fs.fs_mars(BOSTON, "medv", seed=3, **QUICK)
    selector = MarsSelector(random_state=3, n_jobs=n_jobs, **QUICK).fit(X, Y)
    assert set(selector.get_feature_names_out()) == set(expected.selected)
    assert_array_equal(selector.scores_, expected.scores[X.columns])


def test_rows_go_by_position_and_a_feature_may_be_called_y():
    expected = MarsSelector(random_state=3, **QUICK).fit(X, Y).scores_
    renamed = X.rename(columns={"lstat": "y"}).set_axis([7] * len(X))
    for data in (renamed, pl.from_pandas(renamed), X.set_axis(range(13), axis=1)):
        selector = MarsSelector(random_state=3, **QUICK).fit(data, Y.set_axis(Y.index[::-1]))
        assert_array_equal(selector.scores_, expected)


def test_a_filtered_feature_scores_zero_and_noise_selects_nothing():
    noise = np.random.default_rng(2).normal(size=(60, 4))
    features = np.column_stack([np.ones(60), noise[:, 1:]])
    selector = MarsSelector(random_state=1, **QUICK)
    assert selector.fit(features, noise[:, 1]).scores_.tolist() == [0, 100, 0, 0]
    assert not selector.fit(features, noise[:, 0]).support_.any()
    assert not selector.scores_.any()


@pytest.mark.parametrize(
    ("target", "task", "expected"),
    [
        (SPECIES, "auto", "classification"),
        (SPECIES.tolist(), "auto", "classification"),
        (SPECIES == 1, "auto", "classification"),
        (1.0 * (SPECIES == 1), "auto", "classification"),
        (np.array(["a", "b", "c"])[SPECIES], "auto", "classification"),
        (pl.Series(SPECIES), "auto", "classification"),
        (1.0 * SPECIES, "auto", "regression"),
        (load_diabetes().target[:150].astype(int), "auto", "regression"),
        (SPECIES, "regression", "regression"),
        (SPECIES == 1, "regression", "regression"),
        (1.0 * SPECIES, "classification", "classification"),
    ],
)
def test_how_the_target_is_read(target, task, expected):
    selector = MarsSelector(task=task, random_state=1, **QUICK).fit(IRIS, target)
    assert selector.result_.task == expected


def test_uvarpro_selector_is_get_orgvimp_with_a_cutoff():
    data = X.assign(rad=fs.factor(X["rad"]))
    z = fs.get_orgvimp(fs.uvarpro(data, ntree=30, seed=2), pretty=False)
    selector = UVarProSelector(ntree=30, random_state=2, n_jobs=2).fit(data)
    assert_array_equal(selector.scores_, z[data.columns])
    assert set(selector.get_feature_names_out()) == set(z.index[z >= 0.79])
    selector.set_params(cutoff=0, max_features=5).fit(data)
    assert set(selector.get_feature_names_out()) == set(z.nlargest(5).index)


def test_random_state_never_touches_the_shared_stream():
    def scores(random_state):
        return UVarProSelector(ntree=20, random_state=random_state).fit(IRIS).scores_.tolist()

    fs.set_seed(1)
    expected = fs.rng.runif(1)
    fs.set_seed(1)
    assert scores(np.random.RandomState(1)) == scores(np.random.RandomState(1)) != scores(None)
    assert scores(2**32 - 1) == scores(2**32 - 1)
    assert fs.rng.runif(1) == expected


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(
        UnsupervisedSelector(), MarsSelector(random_state=1, **QUICK), LinearRegression()
    ).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"marsselector__nprune": [2, 10]}, cv=3, error_score="raise")
    shuffled = BOSTON.sample(frac=1, random_state=1).astype(float).assign(flat=1)
    search.fit(shuffled.drop(columns="medv"), shuffled["medv"])
    assert search.best_params_ == {"marsselector__nprune": 10}
    assert {"rm", "lstat"} <= set(search.best_estimator_[:-1].get_feature_names_out())


@pytest.mark.parametrize(
    ("selector", "target", "message"),
    [
        (MarsSelector(task="ranking"), SPECIES, "'task'"),
        (MarsSelector(task="regression"), ["a", "b"] * 75, "needs numbers"),
        (MarsSelector(), SPECIES[1:], "150 rows but 'y' has 149"),
        (MarsSelector(n_jobs=0), SPECIES, "'n_jobs'"),
        (MarsSelector(random_state=True), SPECIES, "'random_state'"),
        (UVarProSelector(max_features=0), None, "'max_features'"),
        (UVarProSelector(cutoff="high"), None, "'cutoff'"),
        (UnsupervisedSelector(threshold=-1), None, "'threshold'"),
    ],
)
def test_a_bad_argument_is_named(selector, target, message):
    with pytest.raises((TypeError, ValueError), match=message):
        selector.fit(IRIS, target)
