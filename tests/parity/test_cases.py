"""Reading cases: the frozen first version, and files that are damaged or too new."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import fs_port as fs
from fs_port.parity import read_case, replay

# Written by the first release of record.R. Never rewrite them: later releases must read them.
FROZEN = Path(__file__).with_name("frozen_v1")


@pytest.mark.parametrize("name", ["unsupervised", "mars", "uvarpro", "nudged", "refused"])
def test_a_version_1_case_still_replays(name):
    report = replay(FROZEN / f"{name}.json")
    report.assert_ok()
    assert report.refused == (name == "refused")


def test_doubles_and_names_come_back_bit_for_bit():
    data = read_case(FROZEN / "unsupervised.json").call.data
    assert list(data.columns) == ["x", 'café "n"\\\n', "top", "flat"]
    expected = [0.1, 1 / 3, math.nan, math.nan, -0.0, 5e-324]
    assert [value.hex() for value in data["x"][:6]] == [value.hex() for value in expected]
    assert data["top"].abs().eq(math.inf).tolist() == [0, 1, 0, 0, 1, 0, 0]
    assert data.iloc[:3, 1].tolist() == [1, pd.NA, 3]


def test_columns_keep_their_types():
    data = read_case(FROZEN / "mars.json").call.data
    assert data["flag"].dtype == bool
    assert data["town"][:3].tolist() == ["A", "a", "b"]
    assert data["grade"].dtype == pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    assert data["day"][0] == pd.Timestamp("2024-03-05")


def test_replay_leaves_the_random_stream_alone():
    fs.set_seed(3)
    expected = fs.rng.runif(2)
    fs.set_seed(3)
    replay(FROZEN / "uvarpro.json")
    assert fs.rng.runif(2).tolist() == expected.tolist()


def test_replay_needs_neither_r_nor_rpy2():
    code = "import sys; sys.modules['rpy2'] = None; import fs_port; "
    code += "assert fs_port.parity.replay(sys.argv[1]).ok"
    command = [sys.executable, "-c", code, FROZEN / "unsupervised.json"]
    assert (
        subprocess.run(command, env=os.environ | {"PATH": "", "R_HOME": ""}, check=False).returncode
        == 0
    )


def edited(tmp_path, path, value):
    """The frozen fs_mars case with the entry at this path replaced, or removed by `...`."""
    holder = document = json.loads((FROZEN / "mars.json").read_bytes())
    for key in path[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    (tmp_path / "case.json").write_text(json.dumps(document))
    return tmp_path / "case.json"


def test_a_newer_case_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ValueError, match=r"version 2 of the case format.*Upgrade fs_port"):
        replay(edited(tmp_path, ["version"], 2))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], "other", "its format is 'other'"),
        (["version"], "1", "'version' is '1'"),
        (["version"], 0, "no version 0"),
        (["function"], "system", "'system' is not a function"),
        (["args"], [1], r"'args' is \[1\]"),
        (["set_seed"], 1.5, "'set_seed' is 1.5"),
        (["oracle", "kind"], "guess", "not a kind of oracle"),
        (["data"], ..., "'data' is missing"),
        (["data"], "gone.json", "gone.json, which is not there"),
        (["data", "columns", 0, "values"], [1], "column 'a' does not have 36 values"),
        (["data", "columns", 0, "values", 0], "1,5", "'1,5' stands where a number should"),
        (["data", "columns", 0, "type"], "integer", "column 'a' should hold whole numbers"),
        (["data", "columns", 1, "type"], "raw", "'raw' is not a type of column"),
        (["data", "columns", 1, "values", 0], 2, "column 'flag' has a code"),
        (["data", "columns", 3, "values", 0], 4, "column 'grade' has a code"),
        (["data", "columns", 3, "values", 0], 0, "column 'grade' has a code"),
        (["result"], {}, "neither a refusal nor values"),
        (["result"], {"refusal": None}, "neither a refusal nor values"),
        (["result", "score"], None, "fs_mars has no field 'score'"),
        (["result", "scores", "names"], ["a"], "1 names for 5 values"),
        (["result", "results", "values", 0], [1], "rows of unequal length"),
        (["partial"], ["confusion_matrix"], "'confusion_matrix' is not a part"),
        (["result", "selected", "values", 0], 1, "1 stands where text should"),
    ],
)
def test_a_damaged_case_is_refused_with_its_cause(tmp_path, path, value, cause):
    with pytest.raises(ValueError, match=f"case.json is damaged.*{cause}.*Record it again"):
        replay(edited(tmp_path, path, value))


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b"a,b\n1,2", b"\x89PNG\xff\xfe", b'{"format":"fs']
)
def test_a_file_that_is_not_a_case_is_refused(tmp_path, content):
    (tmp_path / "case.json").write_bytes(content)
    with pytest.raises(ValueError, match="damaged or is not a recorded case"):
        replay(tmp_path / "case.json")


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else []
    for key, child in enumerate(value[:1]) if isinstance(value, list) else children:
        yield (*path, key)
        yield from places(child, (*path, key))


@pytest.mark.parametrize("value", [..., None, "text", {"type": "text", "values": ["a"]}, [[2]]])
def test_any_damage_gives_a_report_or_a_clear_error(tmp_path, value):
    unclear = []
    for path in places(json.loads((FROZEN / "mars.json").read_bytes())):
        try:
            str(replay(edited(tmp_path, path, value)))
        except ValueError as error:
            unclear += [] if "is damaged" in str(error) else [(path, error)]
    assert unclear == []
