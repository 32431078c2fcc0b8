"""What counts as equal, as a tie and as a difference."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fs_port.parity import TOLERANCES, read_case
from fs_port.parity.comparison import compare_fields, with_moves, worth_nudging
from fs_port.parity.differences import difference
from fs_port.parity.fields import FIELDS
from fs_port.parity.values import Refusal

FROZEN = Path(__file__).with_name("frozen_v1")
MARS = read_case(FROZEN / "mars.json").result
UVARPRO = read_case(FROZEN / "uvarpro.json").result


def unequal(function, r, unstable=None, **ours):
    fields = compare_fields(function, {**r, **ours}, r, unstable=unstable)
    return {field.name: field.status for field in fields if field.status != "equal"}


def spoilt(value):
    """The value with its last entry changed."""
    if value is None:
        return Refusal("no")
    if isinstance(value, list):
        return [
            *value[:-1],
            value[-1] + 1 if value and not isinstance(value[-1], str) else "zero variances",
        ]
    cells = np.array(value, dtype=float)
    cells.flat[-1] = np.nan_to_num(cells.flat[-1]) + 0.001
    return type(value)(cells, *value.axes) if hasattr(value, "axes") else cells


@pytest.mark.parametrize(("function", "r"), [("fs_mars", MARS), ("uvarpro", UVARPRO)])
def test_a_change_in_any_one_field_is_found_there(function, r):
    assert unequal(function, r) == {}
    for name, value in r.items():
        assert unequal(function, r, **{name: spoilt(value)}) == {name: "differs"}


def test_the_largest_gap_and_its_place_are_reported():
    ours = {**MARS, "scores": MARS["scores"] + [0, 0.5, 0, 2, 0]}
    (field,) = (f for f in compare_fields("fs_mars", ours, MARS) if f.status == "differs")
    assert (field.stage, field.largest) == ("selection", 2)
    assert field.detail == "2 of 5 values, most at ['grade']: port 2.0, R 0.0"


@pytest.mark.parametrize(
    ("ours", "theirs", "allowed"),
    [
        ([1 + 1e-13], [1], True),
        ([1 + 1e-11], [1], False),
        ([1e-33], [0], False),
        ([np.nan, np.inf], [np.nan, np.inf], True),
        ([np.nan], [0], False),
        ([0], [np.nan], False),
        ([1e308], [np.inf], False),
        ([1, 1], [1], False),
    ],
)
def test_the_tolerance_of_scores(ours, theirs, allowed):
    assert TOLERANCES["score"].allows(ours, theirs) is allowed


def test_a_refusal_must_be_shared():
    refusing = {"refusal": Refusal("no")}
    verdicts = [
        compare_fields("fs_mars", *sides)[0].status
        for sides in [(refusing, MARS), (MARS, refusing), (refusing, {"refusal": Refusal("nein")})]
    ]
    assert verdicts == ["differs", "differs", "equal"]


def test_only_equal_scores_may_trade_places():
    assert unequal("fs_mars", MARS, selected=["flag", "a"]) == {"selected": "differs"}
    level = {**MARS, "scores": MARS["scores"].clip(upper=5)}
    assert unequal("fs_mars", level, selected=["flag", "a"]) == {"selected": "tie"}
    reordered = UVARPRO["importance"][::-1]
    assert unequal("uvarpro", UVARPRO, importance=reordered) == {"importance": "tie"}
    assert unequal("uvarpro", UVARPRO, importance=reordered * 2) == {"importance": "differs"}


def test_another_candidate_is_a_tie_only_if_r_scores_it_the_same():
    other = pd.Series({"nprune": 3.0, "degree": 1.0})
    assert unequal("fs_mars", MARS, best_tune=other) == {"best_tune": "differs"}
    level = {**MARS, "results": MARS["results"].assign(RMSE=[0.5 + 1e-15, 0.5])}
    found = unequal("fs_mars", level, best_tune=other, selected=["a"])
    assert found == {"best_tune": "tie", "selected": "tie"}


def test_an_unstable_table_excuses_nothing_but_itself():
    ours = {"results": MARS["results"] * 2, "selected": ["a"]}
    assert unequal("fs_mars", MARS, {"results": np.inf}, **ours) == {
        "results": "tie",
        "selected": "differs",
    }


def with_rmse_raised(*steps):
    return MARS["results"].assign(RMSE=MARS["results"]["RMSE"] + np.array(steps))


@pytest.mark.parametrize(
    ("ours", "status"),
    [
        (with_rmse_raised(-0.002, 0), "tie"),
        (with_rmse_raised(0.1, 0), "differs"),
        (with_rmse_raised(0.001, 0.001), "differs"),
        (with_rmse_raised(np.nan, 0), "differs"),
        (MARS["results"][:1], "differs"),
    ],
)
def test_a_tie_covers_only_the_numbers_that_moved_in_r_and_about_as_far(ours, status):
    moves = with_moves({}, "fs_mars", MARS, {"results": with_rmse_raised(0.001, 0)})
    assert unequal("fs_mars", MARS, moves, results=ours) == {"results": status}


def test_the_moves_of_several_refits_add_up():
    moves = {}
    for steps in [(0.001, 0), (0, 0.001)]:
        moves = with_moves(moves, "fs_mars", MARS, {"results": with_rmse_raised(*steps)})
    ours = with_rmse_raised(0.001, 0.001)
    assert unequal("fs_mars", MARS, moves, results=ours) == {"results": "tie"}


@pytest.mark.parametrize(("ours", "status"), [([0, 1, 2, 2], "tie"), ([1, 1, 2, 3], "differs")])
def test_a_tie_on_the_lasso_path_reaches_later_steps_only(ours, status):
    r = {"refusal": None, "nzero": np.array([0, 1, 2, 3])}
    moves = with_moves({}, "cv_glmnet", r, {"nzero": np.array([0, 2, 2, 3])})
    assert unequal("cv_glmnet", r, moves, nzero=np.array(ours)) == {"nzero": status}


def test_a_stage_without_rounding_is_never_a_tie():
    ours = {"train_index": MARS["train_index"] + 1}
    assert unequal("fs_mars", MARS, {"train_index": np.inf}, **ours) == {"train_index": "differs"}
    assert worth_nudging("fs_mars", compare_fields("fs_mars", {**MARS, **ours}, MARS)) == []


def test_r_is_nudged_for_the_first_fields_that_differ():
    ours = {**MARS, "dirs": MARS["dirs"] + 1, "selected": []}
    assert worth_nudging("fs_mars", compare_fields("fs_mars", ours, MARS)) == ["dirs"]


def test_every_tolerance_is_used_and_documented():
    assert {spec.tolerance for specs in FIELDS.values() for spec in specs} == set(TOLERANCES)
    page = (Path(__file__).parents[2] / "docs" / "parity.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ([-e\d]+) \| ([-e\d]+) \| ([-e\d]+) \| (.+) \|$", page, re.M)
    documented = {name: (*map(float, sizes), reason) for name, *sizes, reason in rows}
    assert documented == {name: tuple(vars(row).values()) for name, row in TOLERANCES.items()}


def test_every_field_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "case-format.md").read_text("utf-8")
    names = {spec.name for specs in FIELDS.values() for spec in specs}
    assert [name for name in names if f"`{name}`" not in page] == []


def test_a_missing_value_against_a_number_is_an_infinite_gap():
    found = difference(np.array([np.nan, 1.0]), np.array([2.0, 1.0]), TOLERANCES["score"])
    assert found.largest == np.inf


@pytest.mark.parametrize(("gap", "status"), [(5e-15, "tie"), (1e-6, "differs")])
def test_another_class_is_a_tie_only_if_r_finds_both_equally_likely(gap, status):
    shares = pd.DataFrame({"a": [0.9, 0.5 - gap], "b": [0.1, 0.5 + gap]})
    theirs = {"refusal": None, "probabilities": shares, "predictions": ["a", "b"]}
    verdicts = compare_fields("fs_mars", {**theirs, "predictions": ["a", "a"]}, theirs)
    assert [field.status for field in verdicts] == ["equal", "equal", status]
