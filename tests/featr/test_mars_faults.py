"""featR's accidents get the right answer, which is R's own once the trigger is taken away."""

import numpy as np
import pandas as pd
import pytest

import fs_port as fs

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

ROW = np.arange(1, 41)
NOISE = np.cos(7 * ROW) / 10


def fit(columns, target="y", **arguments):
    settings = {"degree": 1, "nprune": 5, "number": 3, "repeats": 1, "seed": 1}
    return fs.fs_mars(pd.DataFrame(columns), target, **settings | arguments)


@pytest.mark.parametrize(("levels", "other"), [(["a", "bx"], "gb"), (["0", "1"], "g1")])
def test_a_dummy_is_credited_to_its_own_factor(levels, other):
    result = fit({"g": levels * 20, other: np.sin(ROW), "y": 5 * (ROW % 2 == 0) + NOISE})
    assert result.selected == ["g"]
    assert result.scores.to_dict() == {"g": 100, other: 0}


def test_a_predictor_called_y_survives_upsampling():
    label = np.where(np.sin(ROW) + np.cos(11 * ROW) / 3 > 0, "p", "n")
    result = fit({"x": np.cos(3 * ROW), "y": np.sin(ROW), "z": np.cos(5 * ROW), "k": label}, "k")
    assert result.scores.to_dict() == pytest.approx({"x": 12.23, "y": 100, "z": 0}, abs=0.005)
    assert result.details.metrics.Accuracy == 5 / 7


@pytest.mark.parametrize("name", ["Intercept_age", "(Intercept)", "a-unused", ".outcome", "`a`"])
def test_no_name_is_special(name):
    result = fit({name: np.sin(ROW), "z": np.cos(5 * ROW), "y": 3 * np.sin(ROW) + NOISE})
    assert result.selected == [name]
    assert result.scores[name] == 100


def test_a_factor_does_not_round_the_other_columns():
    t, y = 1e9 + ROW / 100, ROW + np.cos(7 * ROW)
    result = fit({"t": t, "g": ["a", "b"] * 20, "z": np.cos(5 * ROW), "y": y})
    assert result.details.removed_predictors.nzv == []
    assert result.scores["t"] == 100


@pytest.mark.parametrize("stray", ["a", "z"])
def test_text_found_only_in_the_test_rows_is_a_level(stray):
    columns = {"x": np.sin(ROW), "g": ["m", "n"] * 20, "y": np.sin(ROW) + ROW % 2 + NOISE}
    columns["g"][fit(columns).details.test_data.index[0]] = stray
    as_text, as_factor = fit(columns), fit(columns | {"g": fs.factor(columns["g"])})
    assert sorted(as_text.selected) == ["g", "x"]
    assert as_text.details.predictions.equals(as_factor.details.predictions)


@pytest.mark.parametrize("value", [0, 5.0])
def test_a_constant_target_is_named(value):
    with pytest.raises(ValueError, match="'y' has a single value"):
        fit({"x": np.sin(ROW), "y": value})


def test_the_correlation_filter_passes_over_a_constant():
    x = np.sin(ROW)
    columns = {"x": x, "twin": x + NOISE / 9, "z": np.cos(5 * ROW), "y": x + NOISE}
    with pytest.warns(fs.FsPortWarning, match="standard deviation is zero.*'k'"):
        result = fit({"k": 1} | columns, remove_nzv=False)
    assert result.details.removed_predictors == fit(columns).details.removed_predictors
    assert (len(result.details.removed_predictors.corr), result.scores["k"]) == (1, 0)


def test_quirk_a_single_column_scores_its_raw_fall_in_gcv():
    row = np.arange(1, 61)
    y = 3 * np.abs(np.sin(row)) + np.cos(3 * row) + np.cos(11 * row) / 5
    result = fs.fs_mars(pd.DataFrame({"a": np.sin(row), "y": y}), "y", seed=1)
    assert result.scores["a"] == pytest.approx(0.7627935817)


def test_quirk_pure_noise_selects_nothing_and_has_no_scores():
    fs.set_seed(1)
    result = fit({name: fs.rng.rnorm(60) for name in "aby"}, nprune=2)
    assert (result.selected, result.scores) == ([], None)
    assert result.details.varimp.importance.empty
    assert np.isnan(result.details.metrics.R2)
