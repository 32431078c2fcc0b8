import numpy as np
import pandas as pd
import pytest

import fs_port as fs

QUICK = {"number": 2, "repeats": 1, "seed": 1}


@pytest.fixture(scope="module")
def data():
    rng, n = np.random.default_rng(1), 400
    frame = pd.DataFrame(
        {
            "x": rng.uniform(1000, 2000, n),
            "f": fs.factor(rng.choice(["lo", "hi", "mid"], n), ["lo", "unused", "mid", "hi"]),
            "size": fs.factor(rng.choice(list("SML"), n), list("SML"), ordered=True),
            "flag": rng.random(n) < 0.5,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
        }
    )
    signal = (frame["x"] - 1400).abs() / 100 * (1 + frame["flag"]) + 3 * (frame["f"] == "hi")
    signal += frame["size"].cat.codes + frame["day"].dt.year - 2020
    return frame.assign(y=signal + rng.normal(0, 0.2, n))


def tuned(data, **options):
    with pytest.warns(fs.FsPortWarning):  # of the unused level
        return fs.fs_mars(data, "y", **QUICK, **options)


@pytest.fixture(scope="module")
def result(data):
    return tuned(data)


def mean_prediction(result, data, label, value, type="raw"):
    rows = data.iloc[result.details.train_index]
    return result.model.predict(rows.assign(**{label: value}), type).mean()


def test_tuning_curves_are_the_results_with_the_best_ringed(result):
    model = result.model
    *curves, ring = model.plot("MAE").lines
    by_degree = model.results.groupby("degree")
    for line, (_, rows) in zip(curves, by_degree, strict=True):
        np.testing.assert_array_equal(line.get_xydata(), rows[["nprune", "MAE"]])
    assert list(ring.get_xdata()) == [model.bestTune["nprune"]]
    assert list(model.plot().lines[-1].get_ydata()) == [model.results["RMSE"].min()]


def test_each_selected_predictor_gets_a_panel_on_one_scale(result):
    panels = result.model.plot_shapes()
    assert [ax.get_xlabel().split()[0] for ax in panels] == result.selected
    assert len({ax.get_ylim() for ax in panels}) == 1


def test_a_curve_is_the_mean_prediction_in_the_datas_units(result, data):
    (line,) = result.model.plot_shapes("x")[0].lines
    x, y = line.get_data()
    expected = [mean_prediction(result, data, "x", value) for value in x[::10]]
    np.testing.assert_allclose(y[::10], expected)
    assert x[y.argmin()] == pytest.approx(1400, abs=30)
    assert y.argmin() in line.get_markevery()


@pytest.mark.parametrize(
    ("label", "levels"),
    [("f", ["lo", "mid", "hi"]), ("size", ["S", "M", "L"]), ("flag", [False, True])],
)
def test_each_level_with_rows_gets_its_mean_prediction(result, data, label, levels):
    (ax,) = result.model.plot_shapes(label)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == [str(level) for level in levels]
    expected = [mean_prediction(result, data, label, level) for level in levels]
    np.testing.assert_allclose(ax.lines[0].get_ydata(), expected)


def test_dates_are_drawn_as_dates(result, data):
    days = result.model.plot_shapes("day")[0].lines[0].get_xdata()
    assert days[0] == data["day"].iloc[result.details.train_index].min()


@pytest.mark.parametrize(("classes", "drawn"), [("ab", "b"), ("abc", "abc")])
def test_classes_are_drawn_as_probabilities(data, classes, drawn):
    data = data.assign(y=pd.qcut(data["y"], len(classes), list(classes)).cat.as_unordered())
    result = tuned(data, degree=1)
    lines = result.model.plot_shapes("x")[0].lines
    expected = mean_prediction(result, data, "x", lines[0].get_xdata()[5], "prob")
    np.testing.assert_allclose([line.get_ydata()[5] for line in lines], expected[list(drawn)])


def test_a_rare_level_that_matters_is_among_those_shown():
    rng = np.random.default_rng(2)
    codes = np.concatenate([np.repeat(np.arange(30), 20), np.full(10, 30)])
    data = pd.DataFrame({"f": fs.factor(codes), "y": 9 * (codes == 30) + rng.normal(size=610)})
    (ax,) = fs.fs_mars(data, "y", degree=1, **QUICK).model.plot_shapes()
    assert ax.get_xticklabels()[-1].get_text() == "30"
    assert "11 more levels" in ax.get_xlabel()


@pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")
def test_a_model_without_predictors_says_so():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["x", "y"])
    result = fs.fs_mars(noise, "y", degree=1, **QUICK)
    assert result.model.plot_shapes()[0].texts[0].get_text() == "No predictor was selected."
    assert np.ptp(result.model.plot_shapes("x")[0].lines[0].get_ydata()) == 0
