import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.varpro import refusals

DATA = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["a", "b", "c"])


def assert_refused(error, message, data=DATA, **arguments):
    fs.set_seed(3)
    expected = fs.rng.runif(1)
    fs.set_seed(3)
    with pytest.raises(error, match=message):
        fs.uvarpro(data, **arguments)
    assert fs.rng.runif(1) == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"method": "forest"}, ValueError, "'method' must be one of"),
        ({"ntree": True}, TypeError, "'ntree' must be a whole number"),
        ({"ntree": 0}, ValueError, "'ntree'"),
        ({"nodesize": 0.9}, ValueError, "'nodesize'"),
        ({"nodesize": 20}, ValueError, "twice 'nodesize', which is 20"),
        ({"max_rules_tree": 0}, ValueError, "'max_rules_tree'"),
        ({"max_tree": None}, TypeError, "'max_tree'"),
        ({"verbose": 1}, TypeError, "'verbose'"),
        ({"seed": 1.5}, ValueError, "'seed'"),
        ({"n_cores": 0}, ValueError, "'n_cores'"),
        ({"varpro_version": "1.0.0"}, ValueError, "packageVersion"),
        ({"varpro_version": 2.0}, TypeError, "'varpro_version'"),
        ({"ntrees": 5}, TypeError, "no argument 'ntrees'. Did you mean 'ntree'"),
        ({"max.rules.tree": 5}, TypeError, "Did you mean 'max_rules_tree'"),
        ({"papply": map}, TypeError, "Did you mean 'n_cores'"),
        ({"splitrule": "mahalanobis"}, ValueError, "'splitrule' is not ported"),
        ({"xvar_wt": [1, 2, 3]}, ValueError, "'xvar_wt' is not ported"),
        ({"mtry": "all"}, TypeError, "'mtry'"),
        ({"mtry": -1}, ValueError, "'mtry'"),
        ({"ytry": 1.5}, ValueError, "'ytry'"),
        ({"ytry": 4}, ValueError, "'ytry' must be a whole number from 1 to 3"),
        ({"ytry": 3, "method": "unsupv"}, ValueError, "'ytry' must be a whole number from 1 to 2"),
        ({"nsplit": -1}, ValueError, "'nsplit'"),
        ({"nodedepth": 0}, ValueError, "'nodedepth' 0"),
        ({"samptype": "sw"}, ValueError, "'samptype'"),
        ({"sampsize": 0.632}, ValueError, "'sampsize'"),
        ({"sampsize": 60}, ValueError, "all 60 complete rows"),
        ({"sampsize": lambda: 5}, TypeError, "'sampsize'"),
        ({"split_wt": [1, 2]}, ValueError, "2 weights for 3 encoded columns"),
        ({"split_wt": [1, -2, 1]}, ValueError, "'split_wt'"),
        ({"membership": "yes"}, TypeError, "'membership'"),
        ({"entropy": "ssq"}, TypeError, "'entropy' must be a Python function"),
        ({"entropy": lambda x: 1}, TypeError, "'entropy' cannot be called"),
        ({"entropy": lambda c, o, alpha: 1}, TypeError, "alpha"),
        ({"entropy": lambda c, o, **kw: 1, "alpha": 1}, TypeError, "no argument 'alpha'"),
        ({"entropy": lambda c, o: "high"}, TypeError, "must return a number"),
        ({"entropy": lambda c, o: None}, TypeError, "must return a number"),
    ],
)
def test_bad_arguments(arguments, error, message):
    assert_refused(error, message, **arguments)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA.head(0), "no rows"),
        (DATA[[]], "no columns"),
        (DATA.head(3), "only 3 complete rows"),
        (DATA[["a"]], "the one column 'a'"),
        (DATA.assign(notes=np.nan), "nothing is filled in for 'notes'"),
        (DATA.assign(b=np.inf), "infinite values in 'b'"),
        (DATA.assign(b=DATA.b * 1e200), "in 'b', whose squares overflow"),
        (DATA * 1e-5, "too small in scale"),
        (DATA * 1e-200, "too small in scale"),
        (DATA * 0 + 0.1, "Every column of 'data' is constant"),
        (DATA.assign(id=[f"case {i}" for i in range(60)]), "'id'.*look like IDs"),
        (DATA.assign(b=[f"{i},5" for i in range(60)]), "'b'.*look like numbers"),
    ],
)
@pytest.mark.parametrize("method", ["auto", "unsupv"])
def test_bad_data(data, message, method):
    assert_refused(ValueError, message, data, method=method)


def test_random_splits_take_one_column_and_any_small_scale():
    assert fs.get_topvars(fs.uvarpro(DATA[["a"]] * 1e-7, "rnd", seed=1)) == ["a"]


def test_the_largest_values_allowed_give_the_same_scores():
    huge = DATA * 2.0**478
    assert huge.abs().max().max() > refusals.MAX_MAGNITUDE / 10
    assert fs.uvarpro(huge, seed=1).results.equals(fs.uvarpro(DATA, seed=1).results)


@pytest.mark.parametrize(
    ("n", "arguments", "message"),
    [
        (60, {"ntree": 100_001}, "100,001 trees; the limit is 100,000"),
        (60, {"samptype": "swr", "sampsize": 2e9}, "rows in a tree's sample"),
        (200_000, {"ntree": 60_000}, "trees times rows"),
        (200_000, {"nodesize": 1}, "leaves, by estimate; the limit is 25,000,000"),
        (200_000, {"nodesize": 5, "max_rules_tree": 20_000}, "leaves that give rules"),
    ],
)
def test_limits_on_the_forest(n, arguments, message):
    assert_refused(ValueError, message, np.zeros((n, 2)), **arguments)


def test_limits_on_the_data_apply_before_it_is_encoded():
    codes = pd.DataFrame({"code": pd.Categorical(np.arange(100_001))})
    assert_refused(ValueError, "100,001 encoded columns; the limit is 100,000", codes)
    assert_refused(ValueError, "encoded cells; the limit is 200,000,000", codes.head(20_000))
    assert_refused(ValueError, "trees times encoded columns", codes.head(2_000), ntree=60_000)
    assert_refused(ValueError, "rows; the limit is 10,000,000", np.zeros((10_000_001, 1)))
