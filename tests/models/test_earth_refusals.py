import numpy as np
import pandas as pd
import pytest

import fs_port as fs

i = np.arange(60)
X = pd.DataFrame({"a": np.sin(i), "g": np.array(["u", "v", "w"])[i % 3]})
Y = np.cos(i) + X.a


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X.head(1), Y.head(1), "only one row"),
        (X.head(0), Y.head(0), "'x' has no rows"),
        (X[[]], Y, "'x' has no columns"),
        (X, Y.head(9), "'x' has 60 rows but 'y' has 9"),
        (X.assign(a=X.a.where(i != 3)), Y, "missing values in 'a'"),
        (X, np.where(i == 3, np.nan, Y), "missing values in 'y'"),
        (X.assign(b=np.inf), Y, "infinite values in 'b'"),
        (X.assign(b=1e200 * i), Y, "'b' are so large"),
        (X, 1e200 * i, "'y' are so large"),
        (X, 1e-200 * i, "'y' differ so little"),
        (X.assign(b=1e-200 * i), Y, "'b' differ so little"),
        (X.assign(b="same"), Y, "'b' has a single level"),
        (X.assign(id=[f"id{k}" for k in i]), Y, "'id' is text.*IDs"),
        (X, [f"{k},5" for k in i], "'y' is text.*numbers"),
        (X.assign(z=1j), Y, "'z'"),
        ("a", Y, "'x' must be a data frame"),
        (X, "a", "'y' must be .*a response"),
    ],
)
def test_bad_data(x, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fs.earth(x, y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("degree", value) for value in (0, 11, True, 1.5, [1, 2])],
        *[("penalty", value) for value in (-0.5, -2, np.nan)],
        *[("glm", value) for value in ("poisson", True, {}, {"family": "binomial", "link": 1})],
        ("glm", "binomial"),  # on a response that has no classes
        ("nprune", 0),
        ("nk", 1001),
        ("thresh", 1),
        ("minspan", 61),
        ("endspan", -1),
        ("fast_k", "20"),
        ("pmethod", "exhaustive"),
        ("weights", i),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"'{name}'"):
        fs.earth(X, Y, **{name: value})


def test_counts_of_successes_and_failures_are_refused():
    with pytest.raises(ValueError, match="successes and failures"):
        fs.earth(X, np.column_stack([i % 2, i % 3 == 0]), glm="binomial")


def many_levels(n_rows, n_levels):
    return pd.Categorical.from_codes(np.arange(n_rows) % n_levels, [*map(str, range(n_levels))])


@pytest.mark.parametrize(
    ("n_rows", "n_levels", "n_classes", "options", "limit"),
    [
        (100, 20_002, 2, {}, "20,001 encoded columns"),
        (300, 2, 201, {}, "201 responses"),
        (20_000, 10_001, 2, {}, "200,000,000 encoded cells"),
        (10_000, 1_001, 100, {}, "cells times responses"),
        (300_000, 2, 2, {"nk": 1000}, "rows times 'nk'"),
    ],
)
def test_limits(n_rows, n_levels, n_classes, options, limit):
    with pytest.raises(ValueError, match=f"{limit}.*the limit is"):
        fs.earth(many_levels(n_rows, n_levels), many_levels(n_rows, n_classes), **options)


@pytest.mark.parametrize(
    ("newdata", "options", "message"),
    [
        (X[["g"]], {}, "lacks 'a'"),
        (X.assign(g="z"), {}, "'g'.*'z'.*never saw"),
        (X.assign(a="text"), {}, "'a'.*holds text"),
        (X.assign(a=-np.inf), {}, "infinite values in 'a'"),
        (np.zeros((2, 5)), {}, "has 5 columns"),
        (X, {"type": "class"}, "needs a fit to one response with classes"),
        (X, {"type": "prob"}, "'type' must be one of"),
    ],
)
def test_bad_predictions(newdata, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fs.earth(X, Y).predict(newdata, **options)


def test_evimp_says_what_it_takes():
    with pytest.raises(TypeError, match="finalModel"):
        fs.evimp(X)
