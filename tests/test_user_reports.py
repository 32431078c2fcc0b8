"""Variations on faults that users of similar tools have met, and on R's accidents.

The plain form of each is tested beside its function.
"""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline

import fs_port as fs

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

ROW = np.arange(1, 61)
WAVES = pd.DataFrame({"u": np.sin(ROW), "v": np.cos(5 * ROW), "w": np.cos(3 * ROW)})
NOISE = np.cos(7 * ROW) / 10
libraries = pytest.mark.parametrize("hold", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])


def quick_mars(data, target="y", **options):
    return fs.fs_mars(data, target, degree=1, nprune=5, number=3, repeats=1, seed=1, **options)


@pytest.mark.parametrize("n_rows", [3, 10, 1001, 30_011])
@pytest.mark.parametrize("method", ["variance", "mad", "iqr", "range"])
@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64"])
def test_any_constant_scores_exactly_zero(n_rows, method, dtype):
    constants = [-0.13725701, 0.1, 1e9 + 0.1, 1 / 3, 7e-30, 3e38]
    data = pd.DataFrame(np.tile(constants, (n_rows + 1, 1))).astype(dtype)
    data.iloc[1, ::2] = None
    result = fs.fs_unsupervised(data, method)
    assert (result.scores.tolist(), result.selected) == ([0] * len(constants), [])


@libraries
@pytest.mark.parametrize("action", ["keep", "remove"])
@pytest.mark.parametrize("dtype", ["float32", "UInt8", "Float32", "int64[pyarrow]", object])
def test_an_empty_column_of_any_dtype_is_never_selected(hold, action, dtype):
    data = pd.DataFrame({"empty": pd.array([None] * 3, dtype), "flat": 1, "wide": [1, 2, 9]})
    with pytest.warns(fs.FsPortWarning, match="undefined scores") as caught:
        result = fs.fs_unsupervised(hold(data), action=action)
    assert len(caught) == 1
    assert np.isnan(result.scores["empty"])
    assert result.selected == ["wide" if action == "keep" else "flat"]


@libraries
@pytest.mark.parametrize("end", [np.inf, -np.inf])
def test_an_infinity_at_either_end(hold, end):
    data = hold(pd.DataFrame({"x": [1, end, 1, 1]}))
    scores = [fs.fs_unsupervised(data, m).scores["x"] for m in ("variance", "mad", "iqr", "range")]
    np.testing.assert_array_equal(scores, [np.nan, 0, np.inf, np.inf])


@libraries
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "int32", "int64", "uint64"])
def test_no_width_of_integer_overflows(hold, dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    data = hold(pd.DataFrame({"x": np.array([low, high, high], dtype)}))
    assert fs.fs_unsupervised(data, "range").scores["x"] == float(high - low)
    assert fs.fs_unsupervised(data, "mad").scores["x"] == 0
    assert fs.fs_unsupervised(data).scores["x"] == pytest.approx((high - low) ** 2 / 3)


def test_probabilities_of_three_classes_sum_to_one_in_fs_mars():
    iris = load_iris(as_frame=True)
    data = iris.data.assign(y=iris.target_names[iris.target])
    np.testing.assert_allclose(quick_mars(data).model.predict(data, "prob").sum(axis=1), 1)


@pytest.mark.parametrize("fit", [quick_mars, fs.uvarpro, fs.clusterpro])
def test_one_row_is_explained(fit):
    with pytest.raises(ValueError, match=r"\b1 (of 1|complete)"):
        fit(WAVES.assign(y=NOISE).head(1))


@pytest.mark.parametrize("name", ["y", "Class", ".outcome", "obs", "pred", "rowIndex", "p", "n"])
def test_no_name_of_carets_is_special_in_classification(name):
    data = WAVES.assign(k=np.where(WAVES["u"] + 3 * NOISE > 0.3, "p", "n"))
    renamed = quick_mars(data.rename(columns={"u": name}), "k")
    assert renamed.selected[0] == name
    assert renamed.scores.tolist() == quick_mars(data, "k").scores.tolist()


@pytest.mark.parametrize(
    ("values", "clash"),
    [
        (ROW % 2 == 0, "gTRUE"),
        (fs.factor(ROW % 2, ordered=True), "g.L"),
        (fs.factor(ROW % 2 / 2), "g0.5"),
    ],
)
def test_no_kind_of_coded_column_is_credited_to_its_namesake(values, clash):
    result = quick_mars(pd.DataFrame({clash: np.sin(ROW), "g": values, "y": ROW % 2 + NOISE}))
    assert result.scores.to_dict() == {clash: 0, "g": 100}


@pytest.mark.parametrize("name", ["x1", "x", ".", "x1.", "[", "gu", "x10|w"])
def test_a_constant_takes_no_importance_from_a_name_that_it_matches(name):
    data = pd.DataFrame({name: 0, "x10": ROW, "w": ROW % 7, "g": ["u", "v", "t"] * 20})
    z = fs.get_orgvimp(fs.uvarpro(data, ntree=20, nodesize=10, seed=1), pretty=False)
    assert z[name] == 0 < z["x10"]


def test_any_missing_rows_leave_the_others_their_variables():
    beta = pd.DataFrame(np.roll(np.eye(4), 1, axis=1), list("abcd"), list("abcd"))
    for rows in itertools.permutations("abcd", 2):
        edges = fs.sdependent(beta.loc[list(rows)], plot=False).edges
        expected = {(row, "bcda"["abcd".index(row)]) for row in rows}
        assert set(zip(edges["source"], edges["target"], strict=True)) == expected


@pytest.mark.parametrize("hold", [pd.DataFrame, pl.from_pandas])
def test_factors_and_booleans_pass_through_a_pipeline(hold):
    x = hold(WAVES.assign(g=fs.factor(["a", "b", "c"] * 20), flag=ROW % 2 == 0))
    y = 3 * (ROW % 3 == 0) + 2 * (ROW % 2) + NOISE
    selector = fs.estimators.MarsSelector(degree=1, random_state=1)
    pipeline = make_pipeline(selector, fs.estimators.MarsRegressor()).fit(x, y)
    assert {"g", "flag"} <= set(selector.transform(x).columns)
    assert pipeline.score(x, y) > 0.99


def test_importances_stay_defined_where_an_unpruned_models_gcv_is_infinite():
    model = fs.estimators.MarsRegressor(pmethod="none", penalty=1000, nk=3, thresh=0)
    model.fit(WAVES, abs(WAVES["u"]) + NOISE)
    assert model.model_.gcv == np.inf
    assert model.feature_importances_.tolist() == [1, 0, 0]
