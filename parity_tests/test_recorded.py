"""Every recorded case, replayed through the port. No R is needed."""

from pathlib import Path

import pandas as pd
import pytest

from fs_port.parity import read_case, replay
from fs_port.parity.calls import ORIGINALS
from fs_port.parity.port_side import run_port

REFERENCE = Path(__file__).parents[1] / "r_reference"
CASES = sorted(REFERENCE.glob("cases/*/*.json"))

# Ties are results too: a new one fails the test, and so does one that has gone.
TIES = {}


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_the_port_gives_the_recorded_answer(path):
    report = replay(path)
    report.assert_ok()
    assert [field.name for field in report.ties] == TIES.get(name_of(path), []), str(report)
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
