"""What fs_mars refuses, and that a refusal changes nothing."""

import numpy as np
import pandas as pd
import pytest

import fs_port as fs

ROW = np.arange(1, 61)
DATA = pd.DataFrame({"a": np.sin(ROW), "b": np.cos(3 * ROW), "y": np.sin(ROW) + np.cos(ROW) / 9})


def assert_refused(data, message, **arguments):
    before = data.copy()
    fs.set_seed(1)
    with pytest.raises((ValueError, TypeError), match=message):
        fs.fs_mars(data, **{"target": "y"} | arguments)
    assert fs.rng.runif(1)[0] == pytest.approx(0.2655086631)
    assert data.equals(before)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("target", ["Y", None, ["y"], 2]),
        ("train_ratio", [0, 1, "0.8", np.nan, True]),
        ("degree", [0, [], [1, 1.5], "2", None, [True], 11, [[1]]]),
        ("nprune", [1, [5, np.nan], np.inf]),
        ("tuneLength", [0, 2.5, True]),
        ("search", ["g", "Grid", None]),
        ("number", [1, [5], True]),
        ("repeats", [0, 1.5]),
        ("sample_size", [0, None]),
        ("corr_cut", [-0.1, 1.1, None]),
        ("remove_nzv", [1, "yes"]),
        ("seed", [1.5, 2**31, "1", True]),
        ("verbose", [1, None]),
        ("n_cores", [0, -1, True]),
        ("n_prune", [5]),
    ],
)
def test_a_bad_argument_is_named(name, values):
    for value in values:
        assert_refused(DATA, f"'{name}'", **{name: value})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA.head(0), "no rows"),
        (DATA.head(1), "'y' has a single value"),
        (DATA.head(4), "none to test on"),
        (DATA[["y"]], "only the column 'y'"),
        (pd.DataFrame({"a;y": ["1;2", "3;4"]}), "another separator"),
        (DATA.set_axis(["a", "a", "y"], axis=1), "more than one column 'a'"),
        (DATA.set_axis(["a", "", "y"], axis=1), "position 1 .* no name"),
        (DATA.set_axis(["a", None, "y"], axis=1), "position 1 .* no name"),
        (DATA.assign(y=ROW > 30), "booleans.*fs.factor"),
        (DATA.assign(y=pd.date_range("2020", periods=60)), "'y' holds dates"),
        (DATA.assign(y="k"), "single class"),
        (DATA.assign(y=["odd"] + ["k"] * 59), "only one for 'odd'"),
        (DATA.assign(y=[f"{i},5" for i in ROW]), "'y' is text.*look like numbers"),
        (DATA.assign(id=[f"case{i}" for i in ROW]), "'id' is text.*IDs"),
        (DATA.assign(note=np.nan), "nothing is filled in for 'note'"),
        (DATA.assign(b=np.where(ROW == 9, np.inf, ROW)), "infinite values in 'b'"),
        (DATA.assign(b=DATA["b"] * 1.7e308), "'b'.*too large"),
        (DATA.assign(b=DATA["b"] * 1e-200), "'b'.*too small"),
        (DATA.assign(y=DATA["y"] * 1.7e308), "'y'.*too large"),
        (DATA.assign(a=1, b="k"), "near-zero variance: 'a', 'b'"),
    ],
)
def test_bad_data_is_explained(data, message):
    assert_refused(data, message)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (DATA, {"sample_size": 1}, r"in use \(1 of 60\)"),
        (DATA.assign(y=["p"] * 3 + ["q"] * 57), {"train_ratio": 0.3}, "train_ratio.*one for 'p'"),
        (DATA.assign(y=["p", "q"] * 30), {"number": 60}, "No fold holds both classes"),
        (DATA.head(7).assign(y=[0, 0, 0, 0, 0, 1, 1]), {"train_ratio": 0.1}, "failed in every"),
        (DATA.assign(g="k"), {"remove_nzv": False}, "'g' has a single level"),
    ],
)
def test_data_that_the_arguments_cannot_work_on(data, arguments, message):
    assert_refused(data, message, **arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"repeats": 10**9}, "resamples; the limit is 10,000"),
        ({"nprune": range(2, 10**9)}, "values of 'nprune'; the limit is 100,000"),
        ({"nprune": range(2, 400)}, "candidates; the limit is 1,000"),
        ({"search": "random", "tuneLength": 10**9}, "candidates; the limit is 1,000"),
        ({"nprune": range(2, 300), "repeats": 1000}, "the limit is 1,000,000"),
    ],
)
def test_limits_on_tuning(arguments, message):
    assert_refused(DATA, message, **arguments)


def test_limits_on_data():
    row = np.arange(12_000)
    tall = pd.DataFrame({"g": pd.Categorical(row), "y": np.sin(row)})
    assert_refused(tall, "encoded columns; the limit is 10,000")
    assert_refused(tall.assign(g=pd.Categorical(row // 2)), "cells.*the limit is 50,000,000")
    assert_refused(tall.assign(y=pd.Categorical(row % 101)), "classes in 'y'; the limit is 100")


def test_limits_count_the_upsampled_rows():
    row = np.arange(60_000)
    skewed = pd.DataFrame({"x": np.sin(row), "y": pd.Categorical(np.minimum(row // 5, 99))})
    assert_refused(skewed, "up-sampled rows; the limit is 5,000,000", sample_size=60_000)
    wide = skewed.head(10_000).assign(g=pd.Categorical(row[:10_000] % 10))
    assert_refused(wide, "cells times classes; the limit is 500,000,000")
