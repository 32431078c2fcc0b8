"""Each limit in the manual is the code's, and is enforced before memory or time is spent."""

import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fs_port as fs

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs" / "limits.md").read_text("utf-8")
STATED = {
    f"{call}: {what}": limit
    for call, what, limit in re.findall(r"^\| `(\w+)` \| (.+) \| ([\d,]+) \|$", MANUAL, re.M)
}
HEADROOM_BYTES, CPU_SECONDS = 700_000_000, 90


def matrix(n_rows, n_columns, n_values=7):
    """A matrix that takes the memory of one column."""
    column = (np.arange(n_rows) % n_values).astype(float)
    return np.broadcast_to(column[:, None], (n_rows, n_columns))


def coded(n_rows, n_levels, ordered=False):
    return pd.Categorical.from_codes(np.arange(n_rows) % n_levels, range(n_levels), ordered)


def mars(n_rows=50, n_columns=3, **options):
    fs.fs_mars(matrix(n_rows, n_columns), "V1", sample_size=n_rows, **options)


def mars_of_classes(n_rows, n_columns, n_classes):
    data = pd.DataFrame(matrix(n_rows, n_columns), copy=False)
    data["y"] = coded(n_rows, n_classes)
    fs.fs_mars(data, "y", sample_size=n_rows)


def earth(n_rows, n_columns, n_responses=1, **options):
    fs.earth(matrix(n_rows, n_columns), matrix(n_rows, n_responses), **options)


def lasso(n_rows=50, n_columns=3, **options):
    fs.cv_glmnet(matrix(n_rows, n_columns), coded(n_rows, 2), family="binomial", **options)


def many_dummies():
    return pd.DataFrame({"id": coded(200_000, 150_000), "y": np.arange(200_000.0)})


def model_of_dummies():
    return fs.earth(pd.DataFrame({"g": coded(600, 300)}), np.arange(600) % 7, nk=3)


TOO_LARGE = {
    "fs_mars: encoded columns": lambda: fs.fs_mars(many_dummies(), "y"),
    "fs_mars: rows": lambda: mars(5_000_001, 2),
    "fs_mars: cells": lambda: mars(100_000, 2_000),
    "fs_mars: classes": lambda: mars_of_classes(1_000, 2, 101),
    "fs_mars: cells times classes": lambda: mars_of_classes(100_000, 200, 50),
    "fs_mars: candidates": lambda: mars(search="random", tuneLength=10**9),
    "fs_mars: resamples": lambda: mars(repeats=10**9),
    "fs_mars: candidates times resamples": lambda: mars(repeats=2_000, nprune=range(2, 99)),
    "earth: encoded columns": lambda: fs.earth(many_dummies(), np.arange(200_000)),
    "earth: cells": lambda: earth(200_000, 1_000),
    "earth: responses or classes": lambda: fs.earth(matrix(99_000, 1), coded(99_000, 9_000)),
    "earth: cells times responses": lambda: earth(100_000, 100, 100),
    "earth: rows times `nk`": lambda: earth(1_000_000, 1, nk=999),
    "earth: levels of an ordered factor": lambda: fs.earth(
        coded(50_000, 50_000, True), range(50_000)
    ),
    "earth: cells to predict": lambda: model_of_dummies().predict(coded(2_000_000, 300)),
    "uvarpro: rows": lambda: fs.uvarpro(matrix(10_000_001, 2)),
    "uvarpro: encoded columns": lambda: fs.uvarpro(many_dummies()),
    "uvarpro: cells": lambda: fs.uvarpro(matrix(200_000, 1_001)),
    "uvarpro: trees": lambda: fs.uvarpro(matrix(99, 2), ntree=10**9),
    "uvarpro: trees times rows": lambda: fs.uvarpro(matrix(200_000, 2), ntree=10**5),
    "uvarpro: trees times encoded columns": lambda: fs.uvarpro(matrix(99, 2_000), ntree=10**5),
    "uvarpro: leaves": lambda: fs.uvarpro(matrix(500_000, 2), nodesize=1),
    "uvarpro: leaves that give rules": lambda: fs.uvarpro(
        matrix(50_000, 2), nodesize=1, max_rules_tree=10**9
    ),
    "cv_glmnet: cells": lambda: lasso(200_000, 1_000),
    "cv_glmnet: columns times `nlambda`": lambda: lasso(50, 30_001, nlambda=1_000),
    "cv_glmnet: folds": lambda: lasso(nfolds=10**9),
    "cv_glmnet: lambdas": lambda: lasso(nlambda=10**9),
    "sdependent: variables": lambda: fs.sdependent(matrix(15_000, 15_000), plot=False),
    "selection_frequency: runs": lambda: fs.selection_frequency(
        fs.uvarpro, matrix(50, 2), n_runs=10**9
    ),
    "rng: draws": lambda: fs.rng.sample(2_000_000_000),
}
# Only a forest of hours reaches these. The tests of those functions lower them to see the refusal.
KNOWN_AFTER_A_FOREST = {
    "get_beta_entropy: cells in all rules' samples": ("rule_samples", "MAX_CELLS"),
    "clusterpro: coordinates of points": ("clusterpro", "MAX_COORDINATES"),
}


def print_refusals_under_a_cap():
    import resource

    # Load and compile first: the caps are for the refusals alone.
    model_of_dummies().predict(coded(9, 3))
    fs.fs_mars(fs.datasets.boston_housing(), "medv", degree=1, repeats=1)
    in_use = 1024 * int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    resource.setrlimit(resource.RLIMIT_DATA, (in_use + HEADROOM_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(sum(os.times()[:2])) + CPU_SECONDS,) * 2)
    refusals = {}
    for name, call in TOO_LARGE.items():
        try:
            call()
        except (ValueError, MemoryError) as error:
            refusals[name] = repr(error)
    print(json.dumps(refusals))


@pytest.fixture(scope="module")
def refusals():
    script = "import tests.test_limits as t; t.print_refusals_under_a_cap()"
    # Arrow's own allocator reserves a gigabyte at a time, which the cap counts as used.
    variables = os.environ | {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", script]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=variables))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_each_stated_limit_is_named_under_a_cap_on_memory_and_time(refusals):
    limit = re.compile(r"(?:limit is|number from \d+ to) ([\d,]*\d)")
    named = {name: (limit.findall(text) or [text])[0] for name, text in refusals.items()}
    assert named == {name: STATED[name] for name in STATED if name not in KNOWN_AFTER_A_FOREST}


@pytest.mark.parametrize("name", KNOWN_AFTER_A_FOREST)
def test_the_other_stated_limits_are_the_codes(name):
    module, constant = KNOWN_AFTER_A_FOREST[name]
    limit = getattr(importlib.import_module(f"fs_port.varpro.{module}"), constant)
    assert STATED[name] == f"{limit:,}"


def test_the_limit_on_text_is_the_stated_one():
    most = int(re.search(r"over (\d+) distinct values", MANUAL)[1])

    def fit(n_levels):
        return fs.earth([str(row % n_levels) for row in range(99)], range(99))

    assert fit(most).dirs.shape[1] == most - 1
    with pytest.raises(ValueError, match="look like numbers"):
        fit(most + 1)
