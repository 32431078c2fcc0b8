"""Generated good and bad calls end in a result or a clear error, and in nothing else."""

from collections import Counter

import numpy as np
import pytest

import fs_port as fs
from tests.generated.outcomes import CLEAR, RESULT, SIDE_EFFECT, UNCLEAR, Log
from tests.generated.scenarios import play
from tests.generated.survey import survey


def test_no_call_ends_in_an_unclear_error_a_side_effect_a_crash_or_a_hang():
    entries = list(survey(2_500))
    assert [entry for entry in entries if entry[1] not in (RESULT, CLEAR)] == []
    totals = Counter(outcome for _, outcome, _, _ in entries)
    assert totals[RESULT] > len(entries) / 2 > totals[CLEAR] > len(entries) / 10


@pytest.mark.parametrize(
    "seed",
    [
        *(2008, 2277, 2365, 3448, 3819, 4484, 6874, 8090, 8272, 8897, 9443),
        *(12128, 13538, 14260, 15413, 16704, 17109, 21061, 21359, 107024),
    ],
)
def test_scenarios_that_once_found_a_fault(seed):
    assert {outcome for outcome, _, _ in play(seed)} <= {RESULT, CLEAR}


def draws_and_fails():
    fs.rng.runif(1)
    fs.set_seed("a")


@pytest.mark.parametrize(
    ("function", "outcome"),
    [
        (lambda x: x.sum(), RESULT),
        (lambda x: fs.set_seed(x), CLEAR),
        (lambda x: x.reshape(7), UNCLEAR),
        (lambda x: x / 0, UNCLEAR),
        (lambda x: x.fill(0), SIDE_EFFECT),
        (lambda x: draws_and_fails(), SIDE_EFFECT),
    ],
)
def test_the_judge_tells_outcomes_apart(function, outcome):
    log = Log()
    log.attempt(function, np.ones(3))
    assert log.entries[0][0] == outcome
