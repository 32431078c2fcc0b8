"""Reports as users meet them, and calls that are refused before R starts."""

import pickle
import re
import sys
from pathlib import Path

import pytest

import fs_port as fs
from fs_port.parity import RUnavailable, StandIn, compare_with_r, replay
from fs_port.parity.session import RSession

HERE = Path(__file__).parent
BOSTON = fs.datasets.boston_housing()


@pytest.fixture
def differing(tmp_path):
    text = (HERE / "frozen_v1" / "unsupervised.json").read_text("utf-8")
    text = text.replace('"top"', '"<b>top</b>"').replace("3.25,3,0]", "3.25,3.5,0]")
    (tmp_path / "case.json").write_text(text, "utf-8")
    return replay(tmp_path / "case.json")


def test_the_printed_report(differing):
    assert str(differing).splitlines() == [
        "fs_unsupervised: DIFFERS from R in 1 of 7 fields, first at stage 'scores'",
        "Compared the port with a transcription of the original (featR 0.1.0, R 4.5.3)",
        "",
        "  stage          field         status   largest gap",
        "  input checks   refusal       equal",
        "  scores         n_features    equal    0",
        "  scores         scores        differs  0.5",
        "  selection      mask          equal    0",
        "  selection      selected      equal",
        "  warnings       warnings      equal    0",
        "  random stream  next_uniform  equal    0",
        "",
        "scores (differs): 1 of 4 values, most at ['<b>top</b>']: port 3.0, R 3.5",
    ]


def test_a_report_that_differs_fails_either_kind_of_assertion(differing):
    assert not differing
    assert (differing.ok, differing.first_divergence, differing.accidents) == (False, "scores", ())
    assert differing.differences == (differing["scores"],)
    with pytest.raises(AssertionError, match=r"port 3\.0, R 3\.5"):
        differing.assert_ok()


def test_names_stay_text_in_html(differing):
    assert "&lt;b&gt;top" in differing._repr_html_()
    assert "<b>" not in differing._repr_html_()


def test_a_report_pickles_and_tabulates(differing):
    copy = pickle.loads(pickle.dumps(differing))
    assert (str(copy), repr(copy)) == (str(differing), repr(differing))
    assert copy.to_frame().loc["scores", "largest"] == 0.5
    with pytest.raises(KeyError, match="these were: 'refusal'"):
        copy["score"]


@pytest.mark.parametrize("path", sorted(HERE.glob("accidents/*.json")), ids=lambda path: path.stem)
def test_a_call_that_meets_an_accident_of_r_is_told_so(path):
    report = replay(path)
    spelt = [
        a.name.lower().strip("-").replace("-", "_").replace(" ", "_") for a in report.accidents
    ]
    assert (report.ok, spelt) == (False, [path.stem])
    assert f"Known fault of R's ({report.accidents[0].name})" in str(report)


def test_a_stand_in_cannot_be_called_the_original():
    with pytest.raises(ValueError, match="'driver' or 'transcription'"):
        StandIn(["mine.R"], kind="original")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (fs.evimp, {}, "cannot be compared with R"),
        ("fs_mars", {}, "cannot be compared with R"),
        (fs.fs_mars, {}, "missing a required argument: 'target'"),
        (fs.fs_unsupervised, {"treshold": 1}, "unexpected keyword argument 'treshold'"),
        (fs.fs_unsupervised, {"newdata": BOSTON}, "leave out 'newdata'"),
        (fs.fs_unsupervised, {"set_seed": 0.5}, "'set_seed'"),
        (fs.fs_unsupervised, {"nudges": -1}, "'nudges'"),
        (fs.fs_unsupervised, {"oracle": "featR"}, "'oracle' must be a StandIn"),
        (fs.uvarpro, {"entropy": max}, "cannot run a Python function"),
        (fs.get_beta_entropy, {"uvarpro": 20}, "'uvarpro' must be a dict"),
    ],
)
def test_a_call_that_cannot_be_compared_is_refused(function, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare_with_r(function, BOSTON, **options)


def test_a_fit_in_place_of_data_is_refused():
    with pytest.raises(TypeError, match="pass the data in place of the fit"):
        compare_with_r(fs.get_beta_entropy, fs.uvarpro(BOSTON, ntree=2, seed=1))


def test_without_rpy2_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rpy2", None)
    with pytest.raises(RUnavailable, match=r'pip install "\.\[r\]"'):
        RSession()


def test_a_refusal_of_the_ports_own_is_not_blamed_on_r(tmp_path):
    text = (HERE / "accidents" / "seven_digits.json").read_text("utf-8")
    (tmp_path / "case.json").write_text(text.replace('"nprune":5', '"nprune":1'), "utf-8")
    report = replay(tmp_path / "case.json")
    assert (report.ok, report.accidents) == (False, ())
    assert re.fullmatch(r"port refuses .*'nprune'.*, R gives a value", report["refusal"].detail)
