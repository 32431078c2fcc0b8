"""Generated calls of every function, compared with R field by field."""

import pytest
from hypothesis import given, settings

from fs_port.parity.port_side import run_port
from parity_tests.calls import CALLS
from parity_tests.survey import batch_of_calls
from parity_tests.verdicts import judge, selects

# Calls per function, as a multiple of the profile's max_examples. R's speed sets them.
SHARES = {
    "fs_unsupervised": 5,
    "fs_mars": 1,
    "earth": 1.5,
    "uvarpro": 1.5,
    "get_beta_entropy": 0.25,
    "clusterpro": 0.15,
    "cv_glmnet": 0.6,
    "sdependent": 1,
}


@pytest.mark.live_r
@pytest.mark.parametrize("function", CALLS)
def test_the_port_gives_the_answer_of_r(function, policy, request):
    rows = []
    request.node.user_properties.append(("verdicts", rows))

    @settings(max_examples=round(SHARES[function] * settings().max_examples))
    @given(CALLS[function])
    def agrees(call):
        verdict = judge(call, policy)
        rows.append(verdict.row())
        verdict.report.assert_ok()

    agrees()
    # A fault could hide among ties only by making many of them.
    assert sum(row["other selection"] for row in rows) <= len(rows) / 25


@pytest.mark.parametrize("function", CALLS)
def test_most_generated_calls_are_real_fits_that_select_something(function):
    """The port answers here, since R could not make enough calls to measure a share."""
    found = [selects(function, run_port(call).fields({})) for call in batch_of_calls(function, 0)]
    assert sum(found) > len(found) / 2
