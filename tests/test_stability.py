import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs

DATA = pd.DataFrame(np.random.default_rng(1).normal(size=(120, 4)), columns=list("abcd"))
DATA["y"] = 3 * DATA["b"] + DATA.pop("d")
QUICK = {"n_runs": 8, "degree": 1, "number": 3, "repeats": 1}


def test_a_true_predictor_is_always_chosen_and_noise_is_not():
    counted = fs.selection_frequency(fs.fs_mars, DATA, "y", seed=1, **QUICK)
    assert counted.selections.shape == (8, 3)
    assert (counted.frequency.index[0], counted.frequency["b"]) == ("b", 1)
    assert counted.frequency[["a", "c"]].max() < 1
    assert (counted.rows_per_run, counted.failures) == (96, {})


def test_a_value_in_one_row_is_seen_as_often_as_that_row_is_drawn():
    counted = fs.selection_frequency(fs.fs_unsupervised, np.eye(50), subsample=0.3, seed=1)
    assert (counted.selections.sum(axis=1) == 15).all()
    assert counted.frequency.between(0.1, 0.5).all()


def test_uvarpro_takes_its_options_and_a_cutoff():
    def counted(**options):
        return fs.selection_frequency(
            fs.uvarpro, DATA.to_numpy(), "unsupv", n_runs=3, ntree=20, mtry=2, seed=1, **options
        ).frequency.to_dict()

    assert counted(cutoff=0) == {"X1": 1, "X2": 1, "X3": 1, "X4": 1}
    assert not any(counted(cutoff=1e6).values())
    assert counted() == counted(cutoff=0.79)


def test_only_the_seed_changes_the_result():
    def selections(data=DATA, **options):
        return fs.selection_frequency(fs.fs_mars, data, target="y", **QUICK, **options).selections

    expected = selections(seed=5)
    assert selections(seed=5, n_cores=2).equals(expected)
    assert selections(pl.from_pandas(DATA), seed=5).equals(expected)
    fs.set_seed(5)
    assert not selections(seed=6).equals(expected)
    with pytest.raises(ValueError, match="'train_ratio'"):
        selections(train_ratio=2)
    assert selections().equals(expected)


def test_a_warning_is_given_once():
    with pytest.warns(fs.FsPortWarning, match="undefined") as caught:
        fs.selection_frequency(fs.fs_unsupervised, DATA.assign(empty=np.nan), n_runs=5)
    assert len(caught) == 1


def test_refused_subsamples_are_counted():
    data = DATA.assign(y=["rare"] * 3 + ["p"] * 60 + ["q"] * 57)
    with warnings.catch_warnings(record=True, action="always") as caught:
        counted = fs.selection_frequency(fs.fs_mars, data, "y", subsample=0.5, seed=1, **QUICK)
    assert 0 < len(counted.failures) == 8 - len(counted.selections)
    assert f"refused {len(counted.failures)} of 8" in str(caught[-1].message)
    assert f"{len(counted.failures)} more refused" in repr(counted)
    with pytest.raises(ValueError, match="refused 8 of 8"):
        fs.selection_frequency(fs.fs_mars, DATA, "y", subsample=0.02, **QUICK)


def test_views_and_pickling():
    data = pd.DataFrame(np.eye(12)).rename(columns={0: "<b>x</b>"})
    counted = fs.selection_frequency(fs.fs_unsupervised, data, n_runs=2, subsample=1)
    lines = repr(pickle.loads(pickle.dumps(counted))).splitlines()
    assert lines[0] == "<selection frequency of fs_unsupervised: 2 runs on 12 rows>"
    assert (lines[1], lines[-1]) == ("  1.00  <b>x</b>", "  ... (2 more)")
    assert "&lt;b&gt;x" in counted._repr_html_()


@pytest.mark.parametrize(
    ("selector", "options", "message"),
    [
        ("fs_mars", {}, "'selector'"),
        (fs.fs_mars, {}, "'target'"),
        (fs.fs_unsupervised, {"n_runs": 10_001}, "'n_runs'.*10,000"),
        (fs.fs_unsupervised, {"subsample": 0}, "'subsample'"),
        (fs.fs_unsupervised, {"subsample": 80}, "'subsample'"),
        (fs.fs_unsupervised, {"cutoff": 1}, "'cutoff'"),
        (fs.fs_unsupervised, {"output": "names"}, "'output'"),
        (fs.fs_unsupervised, {"nruns": 5}, "'nruns'"),
        (fs.uvarpro, {"ntrees": 5}, "'ntrees'"),
    ],
)
def test_a_bad_argument_is_named(selector, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fs.selection_frequency(selector, DATA, **options)
