"""Every recorded case, replayed through the port. No R is needed."""

from pathlib import Path

import pandas as pd
import pytest

from fs_port.parity import read_case, replay
from fs_port.parity.calls import ORIGINALS
from fs_port.parity.comparison import REORDERED
from fs_port.parity.port_side import run_port

REFERENCE = Path(__file__).parents[1] / "r_reference"
CASES = sorted(REFERENCE.glob("cases/*/*.json"))

# Every tie that changes a value. A new one fails the test, and so does one that has gone.
TIES = {
    # R's matrix product rounds equal rows unequally, which reorders them in the areas under curves.
    "fs_mars/etitanic_binary": ["results"],
    "fs_mars/etitanic_multiclass": ["results"],
    "fs_mars/glass_default": ["results"],
    # All columns are 0 or 1: pruning picks between subsets with the same residual sum of squares.
    "fs_mars/zoo_logical": ["results", "scores", "selected"],
}


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_the_port_gives_the_recorded_answer(path):
    report = replay(path)
    report.assert_ok()
    changed = [field.name for field in report.ties if field.detail != REORDERED]
    assert changed == TIES.get(name_of(path), []), str(report)
    assert {field.name for field in report.fields} == set(read_case(path).result)


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_the_call_leaves_its_data_unchanged(path):
    call = read_case(path).call
    run_port(call)
    pd.testing.assert_frame_equal(call.data, read_case(path).call.data, check_exact=True)


def test_every_function_has_cases():
    assert {path.parent.name for path in CASES} == set(ORIGINALS)


def test_every_data_file_serves_a_case():
    text = "".join(path.read_text("utf-8") for path in CASES)
    assert [
        path.name for path in REFERENCE.glob("data/*.json") if f'/{path.name}"' not in text
    ] == []


def test_the_manual_shows_a_real_report():
    page = (REFERENCE.parent / "docs" / "checking-against-r.md").read_text("utf-8")
    assert str(replay(REFERENCE / "cases" / "fs_unsupervised" / "manual_variance.json")) in page
