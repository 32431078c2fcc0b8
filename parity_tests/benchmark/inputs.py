"""The data that is timed. ``draw`` changes every simulated set, for inputs nobody tuned on."""

import numpy as np
import pandas as pd

import fs_port as fs


def correlated(n, p, draw):
    """Normal columns that share three hidden causes, so that there is structure to find."""
    rng = np.random.default_rng([draw, n, p])
    values = rng.normal(size=(p, n))
    values += rng.normal(scale=0.5, size=(p, 3)) @ rng.normal(size=(3, n))
    return pd.DataFrame(values.T, columns=[f"x{j + 1}" for j in range(p)], copy=False)


def with_factors(frame):
    """The last three columns cut into factors of two, four and six levels."""
    cut = zip(frame.columns[-3:], (2, 4, 6), strict=True)
    return frame.assign(**{c: fs.factor(pd.qcut(frame[c], k, labels=False)) for c, k in cut})


def rated(frame, levels):
    """Every column but the last as a rating of so many levels, ordered if they are over two."""
    cut = {c: pd.qcut(frame[c], levels, labels=False) for c in frame.columns[:-1]}
    return frame.assign(**{c: fs.factor(codes, ordered=levels > 2) for c, codes in cut.items()})


def friedman(n, p, draw, classes=0, factors=False):
    """Friedman's first test function of uniform columns in ``y``, cut into classes if asked."""
    rng = np.random.default_rng([draw, n, p, classes])
    x = rng.uniform(size=(max(p, 5), n))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    y += rng.normal(size=n)
    frame = pd.DataFrame(x[:p].T, columns=[f"x{j + 1}" for j in range(p)])
    if factors:
        y += 4 * (x[p - 1] > 0.5)
        frame = with_factors(frame)
    if classes:
        y = fs.factor(pd.qcut(y, classes, labels=list("abcdefgh"[:classes])))
    return frame.assign(y=y)


def four_clusters(draw):
    """The shape of varPro's example: four clusters in two columns, among 20 of noise."""
    rng = np.random.default_rng(draw)
    centres = np.repeat([[0, 4], [4, 0], [0, -4], [-4, 0]], 500, axis=0)
    signal = centres + rng.normal(size=(2000, 2)) * [1, 2**0.5]
    values = np.c_[signal, rng.normal(size=(2000, 20))]
    return pd.DataFrame(values, columns=["x", "y", *(f"noise.{j + 1}" for j in range(20))])


def boston_with_factors():
    boston = fs.datasets.boston_housing()
    rounded = {"zn": boston.zn, "lstat": round(0.2 * boston.lstat), "rm": round(boston.rm)}
    return boston.assign(**{name: fs.factor(values) for name, values in rounded.items()})
