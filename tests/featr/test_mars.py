"""fs_mars from call to result. Figures are those of featR 0.1.0 on caret 7.0.1."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import fs_port as fs
from fs_port.engines.mars.importance import Importance
from fs_port.engines.tuning.target import Target
from fs_port.featr.mars_report import holdout_metrics, select_predictors
from fs_port.rbase.design import Design
from fs_port.rbase.frames import read_table

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

ROW = np.arange(1, 61)
NUMBERS = pd.DataFrame({"a": np.sin(ROW), "b": np.cos(3 * ROW), "c": np.sin(7 * ROW)})
NUMBERS["y"] = 3 * NUMBERS["a"].abs() + NUMBERS["b"] + np.cos(11 * ROW) / 5
CLASSES = NUMBERS.assign(y=np.where(NUMBERS["y"] + np.sin(13 * ROW) > 2.4, "hi", "lo"))


def assert_same_fit(one, other):
    assert_frame_equal(one.model.resample, other.model.resample, check_exact=True)
    assert one.scores.tolist() == other.scores.tolist()
    assert one.details.predictions.tolist() == other.details.predictions.tolist()


def test_a_seeded_regression():
    result = fs.fs_mars(NUMBERS, "y", seed=1)
    assert (result.selected, result.task) == (["a", "b"], "regression")
    assert result.model.bestTune == {"nprune": 5, "degree": 3}
    assert result.details.varimp.importance["Overall"].to_dict() == pytest.approx(
        {"a": 100, "b": 68.17052}
    )
    assert result.details.metrics == pytest.approx(
        {"RMSE": 0.2072874491, "MAE": 0.1670889245, "R2": 0.9689852866}
    )
    results = result.model.results
    assert results.index.tolist() == [0, 3, 6, 1, 4, 7, 2, 5, 8]
    assert results.iloc[3, :6].tolist() == pytest.approx(
        [1, 10, 0.179080648, 0.983037642, 0.137614767, 0.0501336391]
    )


@pytest.mark.parametrize(
    ("data", "search", "nprune", "scores", "next_uniform"),
    [
        (NUMBERS, "grid", 10, [100, 66.339066, 0], 0.042214570101350546),
        (NUMBERS, "random", 7, [100, 66.339066, 0], 0.62513188295997679),
        (CLASSES, "grid", 5, [100, 56.139055, 0], 0.57469685282558203),
        (CLASSES, "random", 7, [92.780731, 100, 0], 0.24282354046590626),
    ],
)
def test_an_unseeded_call_leaves_the_stream_where_r_does(
    data, search, nprune, scores, next_uniform
):
    fs.set_seed(9)
    result = fs.fs_mars(data, "y", search=search, sample_size=50, tuneLength=4)
    assert result.model.bestTune == {"nprune": nprune, "degree": 1}
    assert result.scores.tolist() == pytest.approx(scores)
    assert fs.rng.runif(1)[0] == next_uniform


def test_a_seeded_call_leaves_the_stream_alone():
    fs.set_seed(1)
    fs.fs_mars(CLASSES, "y", seed=2)
    assert fs.rng.runif(1)[0] == pytest.approx(0.2655086631)


def test_rows_are_traced_back_to_the_callers():
    data = NUMBERS.set_axis([f"r{i // 2}" for i in ROW])
    data.iloc[[3, 7], 0] = np.nan
    result = fs.fs_mars(data, "y", sample_size=50, seed=1)
    details = result.details
    assert len(set(result.rows_used) - {3, 7}) == 50
    assert result.model.dropped == {"incomplete_rows": 2, "unsampled_rows": 8, "failed_fits": 0}
    assert_frame_equal(
        details.test_data, data.iloc[np.delete(result.rows_used, details.train_index)]
    )
    assert details.predictions.equals(result.model.predict(details.test_data))
    assert "incomplete rows: 2" in repr(result.model)


def test_test_data_lacks_the_filtered_columns_and_has_the_target_last():
    data = CLASSES.assign(k=1, twin=CLASSES["a"])[["y", "k", "a", "twin", "b"]]
    details = fs.fs_mars(data, "y", degree=1, seed=1).details
    assert details.removed_predictors.nzv == ["k"]
    (kept,) = {"a", "twin"} - set(details.removed_predictors.corr)
    assert details.test_data.columns.tolist() == [kept, "b", "y"]
    assert details.test_data["y"].dtype == details.predictions.dtype
    counted = pd.crosstab(details.predictions, details.test_data["y"], dropna=False)
    assert details.confusion_matrix.to_numpy().tolist() == counted.to_numpy().tolist()


def test_class_labels_are_repaired_as_in_r():
    labels = ["0", "1", "a b", "a.b", "TRUE"]
    data = NUMBERS.assign(y=pd.Categorical(np.repeat(labels, 12), labels))
    result = fs.fs_mars(data, "y", degree=1, repeats=1, seed=1)
    assert result.model.levels == ["X0", "X1", "a.b.1", "a.b", "TRUE."]
    assert result.details.predictions.cat.categories.tolist() == result.model.levels


def test_an_unused_class_is_dropped_and_an_empty_dummy_stays():
    data = CLASSES.assign(
        y=pd.Categorical(CLASSES["y"], ["lo", "never", "hi"]),
        g=pd.Categorical(["u", "v"] * 30, ["u", "v", "w"]),
    )
    with pytest.warns(fs.FsPortWarning, match="zero variances.*'gw'"):
        result = fs.fs_mars(data, "y", degree=1, seed=1)
    assert result.model.levels == ["lo", "hi"]
    assert result.model.preProcess.std["gw"] == 1
    assert list(result.details.metrics) == ["Accuracy", "Kappa", "ROC_AUC", "PR_AUC"]


def test_test_rows_of_one_class_have_no_areas():
    data = CLASSES.assign(y=["rare"] * 4 + ["usual"] * 56)
    metrics = fs.fs_mars(data, "y", degree=1, number=2, seed=1).details.metrics
    assert np.isnan(metrics.ROC_AUC)
    assert "PR_AUC" not in metrics


def test_a_reversed_prediction_has_an_r2_of_one_and_a_low_roc_area():
    assert holdout_metrics(np.array([[[3.0, 2, 1]]]), Target(np.array([1.0, 2, 3]))).R2 == 1
    second = 1 - np.array([[[0.1, 0.4, 0.35, 0.8]]])
    assert holdout_metrics(second, Target(np.array([0.0, 0, 1, 1]), ("a", "b"))).ROC_AUC == 0.25


def test_a_predictor_in_the_model_keeps_a_negative_score():
    design = Design.of(read_table(pd.DataFrame({"g": list("uvw"), "pruned": 1, "x": 2})))
    gcv = np.array([-20.0, 0, 50, 100])
    found = Importance(np.array([1, 0, 2, 3]), gcv, gcv, np.array([True, False, False, True]))
    selected, scores = select_predictors(design, found)
    assert (selected, scores.tolist()) == (["x", "g"], [-20, 0, 100])


def test_failed_fits_are_counted_and_passed_over():
    with pytest.warns(fs.FsPortWarning, match="fit failed in 15 cases"):
        model = fs.fs_mars(NUMBERS, "y", degree=[1, 11], nprune=5, seed=1).model
    assert model.results["RMSE"].isna().tolist() == [False, True]
    assert (model.bestTune.degree, model.dropped.failed_fits) == (1, 15)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (NUMBERS.assign(y=ROW % 2), {}, "only two possible values"),
        (NUMBERS.assign(y=1.0 * (ROW == 1)), {"train_ratio": 0.95}, "Cannot scale the target"),
        (NUMBERS, {"number": 60, "repeats": 1}, "missing values in resampled.*Rsquared"),
        (NUMBERS.assign(y=np.where(NUMBERS["a"] > 0, "p", "n")), {}, "numerically 0 or 1"),
        (CLASSES.head(20), {"verbose": True}, "fewer than 10"),
    ],
)
def test_warnings_come_once_and_point_at_the_caller(data, arguments, message):
    with pytest.warns(fs.FsPortWarning, match=message) as caught:
        fs.fs_mars(data, "y", degree=1, seed=1, **arguments)
    assert {warning.filename for warning in caught} == {__file__}
    assert len({str(warning.message) for warning in caught}) == len(caught)


def test_only_verbose_reports_progress(capsys):
    fs.fs_mars(NUMBERS, "y", seed=1, verbose=True)
    report = capsys.readouterr().err
    assert "48 to train on" in report
    assert "15/15" in report
    fs.fs_mars(NUMBERS, "y", seed=1)
    assert capsys.readouterr() == ("", "")


def test_frame_library_and_labels_change_no_number():
    expected = fs.fs_mars(NUMBERS, "y", seed=1)
    assert_same_fit(fs.fs_mars(pl.from_pandas(NUMBERS), "y", seed=1), expected)
    assert_same_fit(fs.fs_mars(NUMBERS.to_numpy(), "V4", seed=1), expected)
    odd = NUMBERS.set_axis(pd.Index([("t", 1), 0, 2.5, "`y` ~"], tupleize_cols=False), axis=1)
    result = fs.fs_mars(odd, "`y` ~", seed=1)
    assert_same_fit(result, expected)
    assert result.selected == [("t", 1), 0]


@pytest.mark.parametrize("data", [NUMBERS, CLASSES])
def test_workers_and_threads_change_no_number(data):
    expected = fs.fs_mars(data, "y", seed=3)
    with ThreadPoolExecutor(3) as pool:
        for result in pool.map(lambda n: fs.fs_mars(data, "y", seed=3, n_cores=n), [1, 2, 64]):
            assert_same_fit(result, expected)


@pytest.mark.parametrize("data", [NUMBERS, CLASSES])
def test_worker_processes_change_no_number(data):
    with joblib.parallel_config("loky"):
        assert_same_fit(fs.fs_mars(data, "y", seed=3, n_cores=2), fs.fs_mars(data, "y", seed=3))


def test_another_process_and_hash_seed_change_no_number(tmp_path):
    data = CLASSES.assign(g=list("uvw") * 20)
    data.to_pickle(tmp_path / "data")
    script = (
        "import fs_port as fs, pandas as pd;"
        "pd.to_pickle(fs.fs_mars(pd.read_pickle('data'), 'y', seed=3), 'result')"
    )
    environment = os.environ | {"PYTHONHASHSEED": "77"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert_same_fit(pd.read_pickle(tmp_path / "result"), fs.fs_mars(data, "y", seed=3))
