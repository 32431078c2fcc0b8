"""The tuned model: its tables, its predictions for new rows, and its views."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import fs_port as fs

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

ROW = np.arange(1, 91)
DATA = pd.DataFrame({"x": 100 + 10 * np.sin(ROW), "k": 1, "g": list("uvw") * 30}, index=ROW + 500)
DATA["y"] = (DATA["x"] - 100).abs() + 4 * (DATA["g"] == "v") + np.cos(11 * ROW) / 5


@pytest.fixture(scope="module")
def regression():
    return fs.fs_mars(DATA, "y", degree=[2, 1], nprune=[4, 9, 6], repeats=2, seed=1)


@pytest.fixture(scope="module", params=[2, 3])
def classifier(request):
    classes = pd.qcut(DATA["y"] + 2 * np.cos(5 * ROW), request.param, list("pqr")[: request.param])
    return fs.fs_mars(DATA.assign(y=classes), "y", degree=1, repeats=1, seed=1).model


def test_results_summarise_resample(regression):
    model = regression.model
    first = model.resample.head(6)
    assert first["degree"].tolist() == [1, 1, 1, 2, 2, 2]
    assert first["nprune"].tolist() == [9, 4, 6, 9, 4, 6]
    assert model.resample["Resample"].unique().tolist() == list(model.control.index)
    summary = model.resample.groupby(["nprune", "degree"])["MAE"].agg(["mean", "std"])
    assert_allclose(model.results[["MAE", "MAESD"]], summary)


def test_each_resample_holds_out_the_rows_it_does_not_fit(regression):
    control, n = regression.model.control, len(regression.details.train_index)
    assert len(control.index) == 10
    for name, rows in control.index.items():
        assert sorted([*rows, *control.indexOut[name]]) == list(range(n))


def test_columns_are_found_by_label(regression):
    model = regression.model
    expected = model.predict(DATA)
    assert_allclose(expected, DATA["y"], atol=1)
    assert expected.index.equals(DATA.index)
    assert model.predict(DATA[["g", "x"]].assign(extra=[{}] * 90)).equals(expected)
    assert model.predict(pl.from_pandas(DATA)).tolist() == expected.tolist()
    assert model.predict(DATA[["x", "k", "g"]].to_numpy()).tolist() == expected.tolist()
    assert_allclose(model.predict(DATA.iloc[[4]]), expected.iloc[[4]])
    assert_allclose(model.predict(), expected.iloc[regression.details.train_index])
    assert_allclose(np.ravel(model.finalModel.predict(DATA)), expected)
    assert model.predict(DATA.head(0)).empty


@pytest.mark.parametrize(
    ("newdata", "kind", "message"),
    [
        (DATA.drop(columns="x"), "raw", "lacks 'x'"),
        (DATA.assign(g="new"), "raw", "'g'.*'new'.*never saw"),
        (DATA.assign(x="1"), "raw", "'x'.*holds text"),
        (DATA.assign(x=np.inf), "raw", "infinite values in 'x'"),
        (DATA, "prob", "needs a target with classes"),
        (DATA, "class", "'type' must be"),
    ],
)
def test_unusable_new_rows_are_explained(regression, newdata, kind, message):
    with pytest.raises((ValueError, TypeError), match=message):
        regression.model.predict(newdata, kind)


def test_an_incomplete_row_keeps_its_place(regression, classifier):
    rows = DATA.head(3).assign(x=[np.nan, 99, 101], g=["u", "v", None], k=np.nan)
    assert regression.model.predict(rows).isna().tolist() == [True, False, True]
    assert classifier.predict(rows).isna().tolist() == [True, False, True]
    assert classifier.predict(rows, "prob").isna().all(axis=1).tolist() == [True, False, True]


def test_the_likeliest_class_is_predicted(classifier):
    probabilities = classifier.predict(DATA, type="prob")
    assert probabilities.columns.tolist() == classifier.levels
    assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.idxmax(axis=1).tolist() == classifier.predict(DATA).tolist()


def test_the_formula_has_its_knots_in_the_datas_units():
    data = pd.DataFrame({"x": 1000.0 + ROW, "y": np.maximum(ROW - 40.0, 0) + np.cos(ROW) / 9})
    assert "x - 10" in fs.fs_mars(data, "y", degree=1, seed=1).model.formula()


def test_a_pickled_result_still_predicts(regression):
    copy = pickle.loads(pickle.dumps(regression))
    assert copy.model.predict(DATA).equals(regression.model.predict(DATA))
    assert repr(copy.model) == repr(regression.model)


def test_views_are_short_and_keep_labels_as_text(classifier):
    assert len(repr(classifier).splitlines()) < 12
    data = DATA.rename(columns={"x": "<b>x</b>", "y": "<i>y</i>"})
    view = fs.fs_mars(data, "<i>y</i>", seed=1).model._repr_html_()
    assert "&lt;b&gt;x" in view
    assert "<b>" not in view
    assert "<i>" not in view
