"""Which R answers, how many calls are generated, and the closing report on both."""

import pytest
from hypothesis import HealthCheck, settings

from fs_port.parity.session import r_session
from parity_tests.oracles import POLICIES
from parity_tests.verdicts import tally

collect_ignore = ["benchmark"]  # it has no tests, and needs more libraries

# "suite" makes the same calls in every run; "deep" makes twenty times as many, new each time.
settings.register_profile(
    "suite",
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.large_base_example],
)
settings.register_profile(
    "deep", settings.get_profile("suite"), max_examples=2000, derandomize=False
)
settings.load_profile("suite")


def pytest_addoption(parser):
    parser.addoption(
        "--oracle",
        choices=POLICIES,
        default="auto",
        help="auto: featR and varPro where installed, else the drivers; "
        "originals: fail without them; drivers: ignore them",
    )


@pytest.fixture(scope="session")
def r():
    """The live R. Without one, a test that needs it fails: it is never skipped."""
    return r_session()


@pytest.fixture(scope="session")
def policy(request):
    return request.config.getoption("--oracle")


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    properties = (pair for report in reports for pair in report.user_properties)
    if rows := [row for name, batch in properties if name == "verdicts" for row in batch]:
        terminalreporter.section("generated calls")
        terminalreporter.write_line(tally(rows))
