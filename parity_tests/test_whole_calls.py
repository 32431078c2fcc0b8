"""Generated calls of every function, compared with R field by field."""

import pytest
from hypothesis import given, settings

from parity_tests.calls import CALLS
from parity_tests.verdicts import judge

pytestmark = pytest.mark.live_r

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
    assert sum(row["selects"] for row in rows) > len(rows) / 2, "too few calls were real fits"
    # A fault could hide among ties only by making many of them.
    assert sum(row["other selection"] for row in rows) <= len(rows) / 25
