"""Differences that generated calls found, each cut down to a small call."""

import numpy as np
import pandas as pd
import pytest

from fs_port.parity.calls import Call
from parity_tests.verdicts import judge

pytestmark = pytest.mark.live_r

STEPS = np.arange(1, 41)
WAVES = pd.DataFrame({"a": np.sin(STEPS), "b": np.cos(3 * STEPS), "c": np.cos(5 * STEPS)})
SIDES = pd.Series(np.sin(STEPS) + np.cos(7 * STEPS) > 0).astype(int)
TENTHS = pd.DataFrame(
    [[0, 0, 0.3, 0.1], [0.1, 0, 0.2, 0.2], [0, 0, 0, 0.3], [0, 0, 0.1, 0]],
    list("abcd"),
    list("abcd"),
)
ONE_LEVEL = WAVES.assign(g=["u", "v"] * 20, h="only")
TWO_WAVES = pd.DataFrame({"a": np.sin(np.arange(200)), "b": np.cos(np.arange(200) * 3)})
FAR_COPY = WAVES.assign(far=WAVES["a"] + 1e9, g=["u", "v"] * 20, out=WAVES["a"] + WAVES["b"] ** 2)
NORMAL = pd.DataFrame(np.random.default_rng(5).normal(size=(400, 2)), columns=["a", "b"])
LEVELS = WAVES.assign(g=[*"uvw" * 13, "u"])
QUICK = {"target": "out", "degree": 1, "nprune": 5, "number": 3, "repeats": 1, "seed": 1}
BINOMIAL = {"family": "binomial", "nfolds": 4}

# Each call with the outcome that it must have, whichever oracle answers.
FOUND = {
    "rfsrc adds its trees from the last to the first": (
        Call("uvarpro", WAVES.add([1e9, 0, 0]), {"ntree": 7, "nodesize": 4}, set_seed=1),
        {"equal"},
    ),
    "nfolds is not looked at beside foldid": (
        Call("cv_glmnet", WAVES, BINOMIAL | {"nfolds": 2, "foldid": STEPS % 4 + 1}, y=SIDES),
        {"equal"},
    ),
    "the last bit of a column sum decides the signal variables": (
        Call("sdependent", TENTHS, {"threshold": 0.1, "q_signal": 1}),
        {"equal"},
    ),
    "a text value that only the test rows hold": (
        Call(
            "fs_mars",
            WAVES.assign(g=["rare", *"uvw" * 13], out=3 * WAVES["a"] + WAVES["b"] ** 2),
            QUICK | {"train_ratio": 0.5, "seed": 4},
        ),
        {"repaired"},
    ),
    "a few new rows beside a one-level factor": (
        Call("uvarpro", ONE_LEVEL, {"ntree": 5, "nodesize": 4}, newdata=ONE_LEVEL[:5], set_seed=1),
        {"repaired", "equal"},
    ),
    "the lone slope of a plain logistic fit is lost": (
        Call("get_beta_entropy", TWO_WAVES, {"lasso": False}, {"ntree": 3}, set_seed=1),
        {"equal"},
    ),
    "R's variance filter takes a column that the correlation filter should": (
        Call("fs_mars", FAR_COPY, QUICK),
        {"repaired", "equal"},
    ),
    "R's uncentred sums decide between a column and its copy far from 0": (
        Call("earth", NORMAL.assign(far=NORMAL["a"] + 1e9), y=NORMAL["a"].abs() + NORMAL["b"] ** 3),
        {"equal"},
    ),
    "new rows that lack a value of a text column": (
        Call("earth", LEVELS, y=WAVES["a"] + STEPS % 3, newdata=LEVELS[:2]),
        {"repaired"},
    ),
    "rounding shares a slope between a column and its multiple": (
        Call("cv_glmnet", WAVES.assign(d=3 * WAVES["a"]), BINOMIAL, y=SIDES, set_seed=1),
        {"equal", "tie"},
    ),
    "rounding picks the class when only the intercept is left": (
        Call(
            "fs_mars",
            WAVES[:14].assign(out=["u", "v"] * 7),
            QUICK | {"train_ratio": 0.5, "number": 2, "seed": 2},
            set_seed=1,
        ),
        {"equal", "tie"},
    ),
}


@pytest.mark.parametrize("name", FOUND)
def test_a_found_difference_stays_settled(name, policy):
    call, outcomes = FOUND[name]
    verdict = judge(call, policy)
    assert verdict.row()["outcome"] in outcomes, str(verdict.report)
