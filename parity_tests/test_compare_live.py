"""compare_with_r and record_case, on earth and glmnet, which every test R has."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import fs_port as fs
from fs_port.parity import (
    RECORDER,
    RError,
    RUnavailable,
    StandIn,
    assert_matches_r,
    compare_with_r,
    read_case,
    replay,
)
from fs_port.parity.calls import describe_call
from fs_port.parity.compare import with_version_of
from fs_port.parity.comparison import with_moves
from fs_port.parity.oracles import Oracle
from fs_port.parity.r_side import find_oracle, r_fields
from fs_port.parity.session import r_session

pytestmark = pytest.mark.live_r
REFERENCE = Path(__file__).parents[1] / "r_reference"
GLASS = fs.datasets.glass()
OXIDES = GLASS.drop(columns=["RI", "Type"])


def stand_in(tmp_path, code):
    (tmp_path / "stand_in.R").write_text(code)
    return StandIn([tmp_path / "stand_in.R"])


def recorded(tmp_path, call):
    """Run record_case as a user's script would."""
    script = f"function(recorder, path) {{ source(recorder, local = TRUE); {call}; NULL }}"
    r_session().function(script)(str(RECORDER), str(tmp_path / "case.json"))
    return tmp_path / "case.json"


@pytest.mark.parametrize("target", ["RI", "Type"])
def test_earth_matches_and_the_report_names_the_original(target):
    report = assert_matches_r(fs.earth, OXIDES, GLASS[target], degree=2, newdata=OXIDES[:5])
    assert str(report.oracle).startswith(f"the original (earth {r_session().version('earth')}, R ")
    assert report["new_predictions"].status == "equal"


@pytest.mark.parametrize("convert", [np.asarray, pl.from_pandas])
def test_other_kinds_of_frame_are_compared(convert):
    assert compare_with_r(fs.earth, convert(OXIDES), GLASS["RI"].tolist()).ok


@pytest.mark.parametrize("seed", [None, 8])
def test_folds_are_drawn_alike_and_both_streams_are_put_back(seed):
    fs.set_seed(1)
    r_session().call("set.seed", 1)
    options = {"family": "binomial", "nfolds": 4, "seed": seed, "set_seed": 5}
    report = assert_matches_r(fs.cv_glmnet, OXIDES, GLASS["Type"] == "1", **options)
    assert report["next_uniform"].status == "equal"
    assert fs.rng.runif(1) == r_session().call("runif", 1) == pytest.approx(0.26550866)


def test_a_shared_refusal_is_a_match():
    report = compare_with_r(fs.cv_glmnet, OXIDES[["Na"]], GLASS["Type"] == "1", family="binomial")
    assert (report.ok, report.refused) == (True, True)


def test_a_driver_is_reported_as_one_and_its_fault_is_found(tmp_path):
    driver = stand_in(tmp_path, "earth <- function(x, y) earth::earth(x, y, penalty = 2.5)")
    report = compare_with_r(fs.earth, OXIDES, GLASS["RI"], oracle=driver, nudges=3)
    assert "a driver standing in for the original" in str(report)
    assert report["gcv"].status == "differs"
    with pytest.raises(AssertionError, match="DIFFERS"):
        assert_matches_r(fs.earth, OXIDES, GLASS["RI"], oracle=driver, nudges=0)


def test_a_difference_is_a_tie_once_r_moves_under_one_ulp(tmp_path):
    touchy = "earth <- function(x, y) earth::earth(x, y, nk = if (all(x == round(x, 2))) 5 else 21)"
    arguments, driver = (fs.earth, OXIDES, GLASS["RI"]), stand_in(tmp_path, touchy)
    assert not compare_with_r(*arguments, oracle=driver, nudges=0).ok
    report = compare_with_r(*arguments, oracle=driver)
    assert (report.ok, report.first_divergence) == (True, "forward pass")
    assert "moves under one-ulp changes" in report["dirs"].detail


def test_nudging_reaches_a_model_of_dummies_and_leaves_caret_as_it_was():
    call = read_case(REFERENCE / "cases" / "fs_mars" / "servo_factors.json").call
    call.args.update(degree=3, nprune=15, repeats=1)
    drivers = StandIn([REFERENCE / "drivers" / "selectors.R"])
    r = r_fields(call, drivers)
    trials = (r_fields(call, drivers, trial=trial) for trial in range(2, 12, 2))
    assert any("results" in with_moves({}, "fs_mars", r, nudged) for nudged in trials)
    is_traced = 'function() methods::is(caret:::predict.preProcess, "traceable")'
    assert not r_session().function(is_traced)()


def test_a_recording_shows_that_rounding_decides_between_collinear_columns(tmp_path):
    path = recorded(
        tmp_path,
        """x <- cbind(a = mtcars$am, b = 1 - mtcars$am, w = mtcars$wt, k = mtcars$wt * 0.4536)
        record_case(glmnet::cv.glmnet(x, mtcars$vs, family = "binomial", nfolds = 3), path)""",
    )
    assert "nzero" in read_case(path).unstable
    assert "lambda" not in read_case(path).unstable
    replay(path).assert_ok()


def test_a_logistic_refit_is_recorded_as_r_users_write_it(tmp_path):
    call = "earth::earth(mtcars[c(1, 6)], mtcars$am, glm = list(family = binomial))"
    path = recorded(tmp_path, f"record_case({call}, path, nudges = 0)")
    assert replay(path)["glm_coefficients"].status == "equal"


def test_a_missing_package_or_function_is_named(tmp_path):
    hide_earth = """function(code) {
      record <- parent.env(getOption("fs_port.live")); record$packages$earth <- code; NULL
    }"""
    with pytest.raises(RUnavailable, match="There is no earth in a driver"):
        find_oracle("earth", stand_in(tmp_path, "other <- 1"))
    r_session().function(hide_earth)("absent")
    try:
        with pytest.raises(RUnavailable, match=r'install\.packages\(c\("absent"\)\)'):
            find_oracle("earth")
    finally:
        r_session().function(hide_earth)("earth")


def test_the_installed_varpro_decides_the_defaults():
    later = Oracle("original", {"varPro": "3.2.1"})
    call = with_version_of(later, describe_call(fs.uvarpro, GLASS))
    assert call.args == {"varpro_version": "3.2.1"}
    with pytest.raises(ValueError, match=r"R has varPro 3\.2\.1"):
        with_version_of(later, describe_call(fs.uvarpro, GLASS, varpro_version="0.0.75"))


def test_a_recording_gives_the_same_verdicts_as_a_live_run(tmp_path):
    path = recorded(
        tmp_path, "record_case(earth::earth(trees[1:2], trees$Volume, degree = 2), path)"
    )
    call = read_case(path).call
    live = assert_matches_r(fs.earth, call.data, call.y, degree=2)
    assert str(replay(path)) == str(live)


def test_a_recording_keeps_every_bit_and_every_name(tmp_path):
    path = recorded(
        tmp_path,
        r"""set.seed(2); x <- matrix(runif(60) / 3, 30); colnames(x) <- c('a"\\', "\u00e9\t")
        record_case(glmnet::cv.glmnet(x, rep(0:1, 15), family = "binomial", nfolds = 3), path)""",
    )
    fs.set_seed(2)
    data = read_case(path).call.data
    assert list(data.columns) == ['a"\\', "é\t"]
    assert data.to_numpy().T.tobytes() == (fs.rng.runif(60) / 3).tobytes()
    replay(path).assert_ok()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("lm(Volume ~ ., trees)", "Write the call itself"),
        ("trees", "Write the call itself"),
        ("earth(Volume ~ ., trees)", "without a formula"),
        ("earth(trees[1:2], trees$Volume, allowed = max)", "can be recorded"),
        ("earth(data.frame(z = 1:31 + 1i), trees$Volume)", "Column 'z' cannot be recorded"),
    ],
)
def test_the_recorder_refuses_what_a_case_cannot_hold(tmp_path, call, message):
    with pytest.raises(RError, match=message):
        recorded(tmp_path, f"record_case({call}, path)")
