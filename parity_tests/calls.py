"""Generated calls of every ported function: data, arguments and seeds."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from fs_port.parity.calls import Call
from parity_tests import frames
from parity_tests.frames import SEEDS, weighted

VERSIONS = st.sampled_from(["0.0.75", "2.0.0"])


def options(always=None, **sometimes):
    return st.fixed_dictionaries(always or {}, optional=sometimes)


def now_and_then(*spoilers):
    """Mostly nothing, but once in 25 calls an argument that both sides should refuse."""
    return weighted((24, st.builds(dict)), (1, st.sampled_from(spoilers)))


def one_of(*values):
    return st.sampled_from(values)


def some_of(values, most):
    return st.lists(st.sampled_from(values), min_size=1, max_size=most)


@st.composite
def fs_unsupervised(draw):
    rows = weighted((12, st.integers(4, 60)), (2, st.integers(0, 3)), (1, st.integers(300, 9000)))
    data = weighted(
        (16, frames.frames(frames.EXTREMES, rows, st.integers(1, 8), 0.3, unique_names=False)),
        (3, frames.frames_of_any_floats()),
        (1, frames.frames(frames.EXTREMES, st.integers(2, 6), st.integers(30, 70), 0.3)),
        (1, frames.frames(frames.MIXED, rows, st.integers(0, 3))),
    )
    method = draw(one_of("variance", "mad", "iqr", "range", "n_unique", "missing_prop"))
    # Scores of whole numbers often equal these thresholds, where the last bit decides.
    thresholds = {"missing_prop": (0.25, 0, 0.2, 1 / 3, 1), "n_unique": (2, 1, 4, 10, 20)}
    rule = options(
        threshold=st.sampled_from(thresholds.get(method, (1, 0, 0.25, 0.5, 1.4826, 2, 3, 1e-12))),
        direction=one_of("above", "below", "b"),
        action=one_of("keep", "remove"),
        include_equal=st.booleans(),
        na_rm=st.booleans(),
    )
    spoiler = now_and_then({"threshold": -1}, {"threshold": np.inf}, {"method": "m"})
    return Call("fs_unsupervised", draw(data), {"method": method} | draw(rule) | draw(spoiler))


def shapes(usual_rows, usual_columns):
    """Strategies for the rows and the columns: mostly these, else a tiny or a wide frame."""
    return weighted(
        (18, [usual_rows, usual_columns]),
        (1, [st.integers(3, 20), st.integers(1, 3)]),
        (1, [st.integers(16, 30), st.integers(20, 32)]),
    )


@st.composite
def fs_mars(draw):
    x, y = draw(
        frames.problems(frames.MIXED, *draw(shapes(st.integers(40, 160), st.integers(1, 7))))
    )
    target = draw(weighted((5, "outcome"), (1, "the result")))
    x.insert(draw(st.integers(0, x.shape[1])), target, y)
    # R takes 50 ms for each fit, so the resamples and the grid are small.
    tuning = {
        "number": one_of(3, 2, 4, 5),
        "repeats": weighted((7, 1), (1, 2)),
        "degree": weighted((4, some_of((1, 2, 3), 1)), (1, some_of((1, 2, 3), 3))),
        "nprune": some_of((5, 10, 15, 2, 3, 7), 3),
        "seed": weighted((4, SEEDS), (1, None)),
        "search": weighted((6, "grid"), (1, "random")),
        "tuneLength": st.integers(1, 4),
    }
    preparation = options(
        tuning,
        train_ratio=one_of(0.7, 0.5, 0.75, 0.9),
        sample_size=st.integers(40, 200),
        corr_cut=one_of(0.9, 0, 0.5, 0.99, 1),
        remove_nzv=st.booleans(),
    )
    spoiler = now_and_then({"nprune": 1}, {"number": 1}, {"train_ratio": 1}, {"search": "g"})
    args = {"target": target} | draw(preparation) | draw(spoiler)
    return Call("fs_mars", x, args, set_seed=draw(SEEDS))


@st.composite
def earth(draw):
    kinds = {kind: maker for kind, maker in frames.MIXED.items() if kind != "one level"}
    size = draw(shapes(st.integers(30, 400), st.integers(1, 8)))
    targets = frames.NUMERIC_TARGETS | frames.CLASS_TARGETS
    x, y = draw(frames.problems(kinds, *size, targets, gaps=0))
    chosen = draw(
        options(
            degree=st.integers(1, 3),
            nprune=st.integers(2, 15),
            nk=st.integers(3, 31),
            penalty=one_of(1, 0, 4.5, -1),
            thresh=one_of(0.01, 0.0001),
            minspan=st.integers(0, 8),
            endspan=st.integers(0, 8),
            fast_k=one_of(5, 0, 10),
        )
    )
    return Call("earth", x, chosen, y=y, newdata=draw(weighted((3, None), (1, x[::-2]))))


def growth_options(n, p, **more):
    return options(
        mtry=st.integers(1, p + 1),
        ytry=st.integers(1, max(p - 1, 1)),
        nsplit=one_of(0, 1, 3, 25),
        nodedepth=st.integers(1, 5),
        samptype=one_of("swr", "swor"),
        sampsize=st.integers(n // 3 + 1, 3 * n // 4 + 1),
        **more,
    )


def forest_options(method, n, p, trees):
    always = {"method": st.just(method), "ntree": trees}
    sampling = options(
        always,
        nodesize=weighted((4, st.integers(3, 10)), (1, one_of(1, 2, 2.5, 25))),
        max_rules_tree=st.integers(2, 12),
        max_tree=st.integers(3, 12),
        seed=SEEDS,
        varpro_version=VERSIONS,
    )
    growth = weighted((1, st.builds(dict)), (1, growth_options(n, p)))
    return st.builds(dict.__or__, sampling, growth)


@st.composite
def uvarpro(draw):
    rows = weighted((9, st.integers(30, 120)), (1, st.integers(280, 400)))
    data = draw(frames.frames(frames.MIXED, *draw(shapes(rows, st.integers(2, 6)))))
    method = draw(one_of("auto", "unsupv", "rnd"))
    trees = weighted((9, st.integers(4, 14)), (1, st.integers(1, 3)))
    chosen = draw(forest_options(method, *data.shape, trees))
    chosen |= draw(now_and_then({"method": "x"}, {"nodesize": 500}))
    newdata = draw(weighted((3, None), (1, data.dropna()[::-2]))) if method == "auto" else None
    return Call("uvarpro", data, chosen, newdata=newdata, set_seed=draw(SEEDS))


@st.composite
def few_large_rules(draw):
    """Data and forest options for the lasso: R takes 50 ms for each rule, and skips small ones."""
    n = draw(st.integers(150, 300))
    data = draw(frames.frames(frames.MIXED, st.just(n), st.integers(3, 6)))
    forest = {
        "method": draw(one_of("auto", "unsupv", "rnd")),
        "ntree": draw(st.integers(3, 4)),
        "nodesize": n // draw(st.integers(8, 14)),
        "max_rules_tree": draw(one_of(2, 2, 1)),
    }
    return data, forest


@st.composite
def get_beta_entropy(draw):
    data, forest = draw(few_large_rules())
    lasso = options(nfolds=st.integers(3, 6), thresh=one_of(1e-7, 1e-2), maxit=one_of(100_000, 60))
    wald = options({"lasso": st.just(False)}, glm_thresh=one_of(100, 3))
    chosen = draw(weighted((3, lasso), (1, wald)))
    forest["varpro_version"] = draw(VERSIONS) if chosen.get("lasso", True) else "0.0.75"
    return Call("get_beta_entropy", data, chosen, forest, set_seed=draw(SEEDS))


@st.composite
def clusterpro(draw):
    data, forest = draw(few_large_rules())
    return Call("clusterpro", data, forest, set_seed=draw(SEEDS))


@st.composite
def cv_glmnet(draw):
    size = draw(shapes(st.integers(25, 150), st.integers(2, 8)))
    targets = {
        "two classes": frames.CLASS_TARGETS["two classes"],
        "0 or 1": frames.NUMBERS["binary"],
    }
    x, y = draw(frames.problems(frames.NUMBERS, *size, targets, gaps=0))
    chosen = options(
        {"family": st.just("binomial")},
        nfolds=st.integers(3, 12),
        thresh=one_of(1e-3, 1e-5, 1e-9),
        maxit=one_of(2500, 100),
        foldid=st.permutations([1 + row % 4 for row in range(len(x))]),
    )
    args = draw(chosen) | draw(now_and_then({"nfolds": 2}))
    return Call("cv_glmnet", x, args, y=y, set_seed=draw(SEEDS))


@st.composite
def sdependent(draw):
    labels = draw(frames.names(draw(st.integers(3, 12))))
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    weights = np.round(rng.exponential(0.6, (len(labels), len(labels))), draw(one_of(6, 1)))
    weights[rng.random(weights.shape) < draw(weighted((4, 0.3), (1, 0), (1, 0.9)))] = 0
    has_row = np.r_[rng.random(len(labels) - 1) >= draw(weighted((2, 0), (1, 0.3))), True]
    chosen = options(
        threshold=one_of(0.1, 0.5, 1),
        q_signal=one_of(0.5, 0, 0.25, 1),
        directed=st.booleans(),
        min_degree=st.integers(0, 3),
    )
    return Call("sdependent", pd.DataFrame(weights, labels, labels)[has_row], draw(chosen))


CALLS = {
    strategy.__name__: strategy()
    for strategy in (
        *(fs_unsupervised, fs_mars, earth, uvarpro),
        *(get_beta_entropy, clusterpro, cv_glmnet, sdependent),
    )
}
