import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.featr.printing import format_scores
from fs_port.rbase.named_list import NamedList

DATA = pd.DataFrame({"spread": [1, 2, 3, 4, 100], "flat": 2, "gappy": [1, None, 3, None, 5]})


def mars_like(scores, selected):
    return fs.fs_result(
        selected=selected,
        scores=None if scores is None else pd.Series(scores, dtype=float),
        method="mars",
        task="regression",
        model=object(),
        details=NamedList(metrics=None, n_features=len(scores or "x")),
    )


def summary_of(result, capsys, **options):
    fs.summary(result, **options)
    return capsys.readouterr().out.splitlines()


def test_summary_is_rs(capsys):
    assert summary_of(fs.fs_unsupervised(DATA, threshold=0.5), capsys) == [
        "<fs_result> unsupervised_variance",
        "Selected 2 of 3 features",
        "  spread, gappy",
        "Details: mask, indices, filtered, threshold, direction, action, n_features (in $details)",
        "",
        "Call:",
        "  fs_unsupervised(data=<DataFrame>, threshold=0.5)",
        "",
        "Scores (3 features, ranked):",
        " feature score selected",
        "  spread  1902        *",
        "   gappy     4        *",
        "    flat     0         ",
        "(* = selected)",
    ]


def test_a_model_without_scores_or_selection(capsys):
    result = mars_like(None, [])
    assert summary_of(result, capsys) == [
        "<fs_result> mars (regression)",
        "Selected 0 of 1 feature",
        "Model: train (in $model)",
        "Details: metrics, n_features (in $details)",
    ]
    assert fs.selected(result) == []
    assert result.ranking().empty
    assert "Selected 0 of 1" in result._repr_html_()


def test_long_lists_are_cut(capsys):
    result = fs.fs_unsupervised(np.eye(24))
    assert repr(result).splitlines()[2].endswith("V9, V10, ... (14 more)")
    assert summary_of(result, capsys)[-2] == "  ... (4 more)"
    assert summary_of(result, capsys, n=1)[-2] == "  ... (23 more)"


@pytest.mark.parametrize(
    ("scores", "from_r"),
    [
        ([1e5, 1.0], ["1e+05", "1e+00"]),
        ([123456.0, 0.001], ["1.235e+05", "1.000e-03"]),
        ([1e-5, np.nan, np.inf], ["1e-05", "NA", "Inf"]),
        ([0.12345, 100.0], ["0.1234", "100.0000"]),
        ([100.0, -3.21], ["100.00", "-3.21"]),
        ([1e-310, 1e305], ["1e-310", "1e+305"]),
        ([0.0001], ["1e-04"]),
        ([np.nan], ["NA"]),
    ],
)
def test_scores_share_rs_notation(scores, from_r):
    assert format_scores(scores) == from_r


@pytest.mark.filterwarnings("ignore:1 feature")
@pytest.mark.parametrize(
    ("direction", "action", "order"),
    [
        ("above", "keep", "cadb"),
        ("below", "remove", "cadb"),
        ("below", "keep", "adcb"),
        ("above", "remove", "adcb"),
    ],
)
def test_ranking_starts_on_the_kept_side_and_ends_with_the_undefined(direction, action, order):
    data = pd.DataFrame({"a": [0, 1], "b": np.nan, "c": [0, 9], "d": [1, 2]})
    assert "".join(fs.fs_unsupervised(data, "range", 5, direction, action).ranking().index) == order


def test_a_selected_negative_score_ranks_above_an_unselected_zero():
    ranking = mars_like({"a": 0, "b": -3, "c": 100}, ["c", "b"]).ranking()
    assert list(ranking.index) == ["c", "b", "a"]


def test_marks_follow_position_when_labels_repeat():
    result = fs.fs_unsupervised(DATA.set_axis(["x", "x", "y"], axis=1))
    assert result.ranking()["selected"].tolist() == [True, True, False]


def test_wide_letters_stay_aligned(capsys):
    lines = summary_of(mars_like({"温度": 1}, []), capsys)
    assert lines[-2] == "    温度     1         "


def test_html_shows_labels_as_text():
    view = fs.fs_unsupervised(DATA.rename(columns={"flat": "<b>x</b>"}))._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in view
    assert "<b>" not in view


def test_pickling_and_reading_by_key():
    result = fs.fs_unsupervised(DATA)
    copy = pickle.loads(pickle.dumps(result))
    assert (repr(copy), copy["call"]) == (repr(result), result.call)
    pd.testing.assert_frame_equal(copy["details"].filtered, result.details["filtered"])
    with pytest.raises(KeyError, match="'scores'"):
        result["score"]


def test_call_names_what_was_passed_and_lets_go_of_the_data():
    data = np.eye(3)
    reference = weakref.ref(data)
    result = fs.fs_unsupervised(data, "ra", na_rm=False, threshold=np.float64(0))
    del data
    gc.collect()
    assert reference() is None
    assert result.call == "fs_unsupervised(data=<ndarray>, method='ra', threshold=0.0, na_rm=False)"


@pytest.mark.parametrize("function", [fs.selected, fs.summary])
def test_other_objects_are_refused(function):
    with pytest.raises(TypeError, match="must be an fs_result, not list"):
        function(["a"])


def test_html_shows_the_test_metrics():
    details = NamedList(metrics=NamedList(RMSE=0.25), n_features=1)
    view = fs.fs_result(selected=[], scores=None, method="mars", details=details)._repr_html_()
    assert "RMSE on the test rows" in view
    assert ">0.25<" in view
