"""The drivers give what the originals gave in the recorded cases."""

from pathlib import Path

import pytest

from fs_port.parity import read_case, replay
from parity_tests.oracles import DRIVERS, PACKAGES

pytestmark = pytest.mark.live_r

CASES = Path(__file__).parents[1] / "r_reference" / "cases"
RECORDED = [path for function in PACKAGES for path in sorted((CASES / function).glob("*.json"))]


def is_quick(path):
    """R needs minutes for the others, which the deep profile adds."""
    call = read_case(path).call
    is_small = call.data.size <= 800 or call.function in ("fs_unsupervised", "sdependent")
    return is_small or path.stem == "four_clusters"


def pytest_generate_tests(metafunc):
    deep = metafunc.config.getoption("hypothesis_profile") == "deep"
    paths = [path for path in RECORDED if deep or is_quick(path)]
    metafunc.parametrize("path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}")


def test_a_driver_gives_the_recorded_answer(path):
    report = replay(path, oracle=DRIVERS)
    report.assert_ok()
    assert "driver" in report.subject
