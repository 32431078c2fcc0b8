"""Short sessions with each public function: a call, and then calls on what it gave."""

import contextlib
import json
import pickle
import tempfile
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import fs_port as fs
from tests.generated.data import Draw
from tests.generated.outcomes import Log, Stop

CASES = sorted((Path(__file__).parents[1] / "parity" / "frozen_v1").glob("*.json"))
FLAG, SEED, CORES = [True, False], [None, 1, -5, 2**31 - 1], [1, 2]
SCORES = {
    "method": ["variance", "mad", "iqr", "range", "missing_prop", "n_unique"],
    "threshold": [0, 0.5, 3],
    "direction": ["above", "below"],
    "action": ["keep", "remove"],
    "include_equal": FLAG,
    "na_rm": FLAG,
}
EARTH = {
    "pmethod": ["backward", "none"],
    "degree": [1, 2, 3, 10],
    "nprune": [1, 2, 5, 99],
    "penalty": [-1, 0, 3, 1000],
    "nk": [1, 2, 3, 8, 60],
    "thresh": [0, 0.1],
    "minspan": [-3, 1, 5],
    "endspan": [1, 8],
    "fast_k": [0, 1, 5],
}
FEW_FOLDS = {"number": 3, "repeats": 1}
TUNING = {
    "train_ratio": [0.1, 0.5, 0.95],
    "degree": [1, 2, [1, 3], [2, 11]],
    "nprune": [2, [3, 50]],
    "tuneLength": [1, 4],
    "search": ["grid", "random"],
    "number": [2, 10],
    "repeats": [2],
    "sample_size": [4, 30],
    "corr_cut": [0, 0.3, 1],
    "remove_nzv": FLAG,
}
FEW_TREES = {"ntree": 5, "nodesize": 3}
RULES = {
    "method": ["auto", "unsupv", "rnd"],
    "ntree": [1, 2, 9],
    "nodesize": [None, 1, 7.5],
    "max_rules_tree": [1, 3],
    "max_tree": [1, 3],
}
FOREST = RULES | {
    "mtry": [1, 99],
    "ytry": [1, 2],
    "nsplit": [0, 1, 100],
    "nodedepth": [1, 3],
    "samptype": ["swor", "swr"],
    "sampsize": [20, lambda n: n / 2],
    "verbose": FLAG,
    "seed": SEED,
    "n_cores": CORES,
}


def play(seed):
    """The outcomes of the scenario that ``seed`` stands for."""
    draw, log = Draw(seed), Log()
    fs.set_seed(seed)
    with contextlib.suppress(Stop), warnings.catch_warnings(action="ignore"):
        SCENARIOS[seed % len(SCENARIOS)](draw, log)
    plt.close("all")
    return log.entries


def _sometimes_plot(draw, log, function, *args, **good):
    if draw.chance(0.03):
        log.attempt(function, *args, **draw.arguments(ax=[None], **good))


def _new_rows(draw, data, frame):
    """The fit's own data, or its rows with other damage."""
    return draw.one([None, data, draw.spoiled(frame), draw.spoiled(frame), draw.maybe_odd(data)])


def _target(draw, signal):
    return draw.classes(signal) if draw.chance(0.4) else draw.numbers(signal)


def _use_result(draw, log, result):
    log.attempt(fs.summary, draw.maybe_odd(result), **draw.arguments(n=[1, 50]))
    log.attempt(fs.selected, draw.maybe_odd(result))
    _sometimes_plot(draw, log, result.plot, max_shown=[1, 5])


def unsupervised(draw, log):
    data = draw.spoiled(draw.frame(numeric=draw.chance(0.9))[0])
    outputs = ["matrix", "dt", "data.frame", "mask", "indices", "names", "list"]
    for output in draw.random.sample(outputs, 2):
        log.attempt(fs.fs_unsupervised, data, **draw.arguments({"output": output}, **SCORES))
    result = log.call(fs.fs_unsupervised, data, **draw.arguments(**SCORES, verbose=FLAG))
    _use_result(draw, log, result)


def mars(draw, log):
    frame, signal = draw.frame()
    data = draw.spoiled(frame.assign(y=_target(draw, signal)))
    labels = list(data.columns) if isinstance(data, pd.DataFrame) else []
    target = f"V{frame.shape[1] + 1}" if isinstance(data, np.ndarray) else ["y", *labels][-1]
    options = draw.arguments(FEW_FOLDS, **TUNING, seed=SEED, verbose=FLAG, n_cores=CORES)
    result = log.call(fs.fs_mars, data, draw.maybe_odd(target), **options)
    _use_result(draw, log, result)
    model = log.call(pickle.loads, pickle.dumps(result.model))
    log.attempt(model.predict, _new_rows(draw, data, frame), **draw.arguments(type=["raw", "prob"]))
    _sometimes_plot(draw, log, model.plot, metric=["RMSE", "ROC"])
    _sometimes_plot(draw, log, model.plot_shapes, variables=["c0", ["c0", "c1"]])
    _use_earth(draw, log, model.finalModel, _new_rows(draw, data, frame))


def earth(draw, log):
    frame, signal = draw.frame()
    x = draw.spoiled(frame) if draw.chance(0.9) else draw.vector(frame["c0"])
    several = pd.DataFrame({"u": _target(draw, signal), "v": _target(draw, signal)})
    y = draw.vector(several["u"]) if draw.chance(0.8) else draw.spoiled(several)
    refits = [None, "binomial", {"family": "binomial", "maxit": draw.maybe_odd(3)}]
    model = log.call(fs.earth, x, y, **draw.arguments(**EARTH, glm=refits))
    _use_earth(draw, log, model, _new_rows(draw, x, frame))


def _use_earth(draw, log, model, new):
    log.attempt(model.predict, new, **draw.arguments(type=["response", "class"], thresh=[0.2]))
    log.attempt(fs.evimp, draw.maybe_odd(model), **draw.arguments(trim=FLAG))
    log.attempt(model.formula, **draw.arguments(digits=[1, 17]))
    log.attempt(model.term_table) if draw.chance(0.5) else log.attempt(model.basis, new)


def lasso(draw, log):
    frame, signal = draw.frame(numeric=draw.chance(0.95))
    x, y = draw.spoiled(frame), draw.vector(draw.classes(signal, 2))
    options = draw.arguments(
        {"family": "binomial", "nlambda": 12, "maxit": 2000},
        nfolds=[3, 50],
        foldid=[draw.vector(np.arange(len(frame)) % 4)],
        nlambda=[3, 100],
        lambda_min_ratio=[1e-300, 0.5, 0.999999],
        thresh=[1e-3, 10],
        maxit=[1, 10],
        seed=SEED,
    )
    fit = log.call(fs.cv_glmnet, x, y, **options)
    penalties = ["lambda.min", 0, 1e300, [0.1, "lambda.1se"]]
    log.attempt(fit.coef, **draw.arguments(s=penalties))
    options = draw.arguments(s=penalties, type=["response", "class"])
    log.attempt(fit.predict, _new_rows(draw, x, frame), **options)


def uvarpro(draw, log):
    frame = draw.frame()[0]
    data, score = draw.spoiled(frame), draw.one([1.0, np.nan, np.inf, -1e308, (0, "kept")])
    options = draw.arguments(
        FEW_TREES,
        **FOREST,
        entropy=[None, None, lambda xC, xO: score],
        split_wt=[None, None, draw.rng.integers(0, 3, frame.shape[1])],
        varpro_version=["0.0.75", "2.0.0", "3.2.1"],
    )
    fit = log.call(fs.uvarpro, data, **options)
    log.attempt(fit.predict, _new_rows(draw, data, frame))
    options = draw.arguments(cutoff=[0, 2], trim=[0, 0.49], conf=FLAG, sort=FLAG, ylab=["z"])
    log.attempt(fs.importance, draw.maybe_odd(fit), **{"plot_it": draw.chance(0.02)} | options)
    log.attempt(fs.get_topvars, draw.maybe_odd(fit))
    for summary in (fs.get_vimp, fs.get_orgvimp):
        log.attempt(summary, draw.maybe_odd(fit), **draw.arguments(pretty=FLAG))
    options = draw.arguments(
        lasso=FLAG, nfolds=[3], maxit=[1, 50], thresh=[0.1], glm_thresh=[1e9], seed=SEED
    )
    beta = log.call(fs.get_beta_entropy, draw.maybe_odd(fit), **options)
    log.attempt(fs.sdependent, beta, plot=False)


def clusterpro(draw, log):
    options = draw.arguments(FEW_TREES | {"max_rules_tree": 5}, **FOREST)
    fit = log.call(fs.clusterpro, draw.spoiled(draw.frame()[0]), **options)
    choices = {"xvar_names": [0, "c0", [0, 1]], "col_names": [0, "c1"], "breaks": [1, 1000]}
    log.attempt(fit.panels, **draw.arguments(**choices, shrink=FLAG, sort=FLAG))
    if draw.chance(0.03):
        log.attempt(fit.plot, **draw.arguments({"method": "pca"}, **choices, col=FLAG, cex=FLAG))


def dependence(draw, log):
    labels = list("abcdef")[: draw.one([1, 2, 6])]
    matrix = pd.DataFrame(draw.rng.random((len(labels),) * 2), labels, labels)
    beta = draw.spoiled(matrix)
    _sometimes_plot(draw, log, fs.plot_beta, beta, max_shown=[1, 3])
    options = draw.arguments(
        {"plot": False},
        threshold=[-1, 0, 0.9],
        layout=["grid", "circle"],
        q_signal=[0, 1],
        directed=FLAG,
        min_degree=[0, 3],
        title=["$"],
    )
    _sometimes_plot(draw, log, log.call(fs.sdependent, beta, **options).plot, max_shown=[2])


def frequency(draw, log):
    frame, signal = draw.frame(numeric=draw.chance(0.7))
    selector, always, good = draw.one(
        [
            (fs.fs_unsupervised, {}, SCORES),
            (fs.fs_mars, FEW_FOLDS | {"target": "y", "degree": 1}, TUNING),
            (fs.uvarpro, FEW_TREES, RULES | {"cutoff": [0, 2]}),
        ]
    )
    options = draw.arguments(always | {"n_runs": 2}, **good, subsample=[0.1, 1], seed=SEED)
    data = draw.spoiled(frame.assign(y=draw.numbers(signal)))
    found = log.call(fs.selection_frequency, draw.maybe_odd(selector), data, **options)
    _sometimes_plot(draw, log, found.plot, max_shown=[1])


def estimator(draw, log):
    frame, signal = draw.frame(numeric=draw.chance(0.7))
    workers = {"random_state": [None, 1, np.random.RandomState(1)], "n_jobs": [None, -1]}
    name, always, good, y = draw.one(
        [
            ("UnsupervisedSelector", {}, SCORES, signal),
            ("MarsSelector", FEW_FOLDS, TUNING | workers, _target(draw, signal)),
            ("UVarProSelector", FEW_TREES, RULES | workers | {"max_features": [1]}, signal),
            ("MarsRegressor", {}, EARTH, draw.numbers(signal)),
            ("MarsClassifier", {}, EARTH, draw.classes(signal)),
        ]
    )
    np.random.seed(draw.random.getrandbits(32))  # what random_state=None draws on
    model = getattr(fs.estimators, name)()
    vars(model).update(draw.arguments(always, **good))
    data = draw.spoiled(frame)
    log.call(model.fit, data, draw.vector(y))
    for method in ("predict", "predict_proba", "transform"):
        if hasattr(model, method):
            log.attempt(getattr(model, method), _new_rows(draw, data, frame))


def small_functions(draw, log):
    frame = draw.frame()[0]
    values, some = draw.vector(frame["c0"]), draw.vector(frame["c0"].unique()[:3])
    log.attempt(fs.factor, values, **draw.arguments(levels=[some, "a"], ordered=FLAG))
    log.attempt(fs.set_seed, **draw.arguments({"seed": 1}))
    log.attempt(fs.rng.runif, **draw.arguments({"n": 3}, min=[-1e308, 1], max=[1, 1e308]))
    log.attempt(fs.rng.rnorm, **draw.arguments({"n": 3}, mean=[1e308], sd=[0, 1e308]))
    options = draw.arguments({"x": draw.one([values, 0, 9])}, size=[0, 3, 999], replace=FLAG)
    log.attempt(fs.rng.sample, **options)


def damaged_case(draw, log):
    document = json.loads(draw.one(CASES).read_bytes())
    for _ in range(draw.one([1, 1, 2])):
        _damage(draw, document)
    text = json.dumps(document)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.json")
        path.write_text(text[: len(text) // 2] if draw.chance(0.03) else text)
        log.attempt(fs.parity.replay, draw.maybe_odd(path) if draw.chance(0.3) else path)


def _damage(draw, node):
    key = draw.one(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and node[key] and draw.chance(0.85):
        _damage(draw, node[key])
    elif draw.chance(0.3):
        del node[key]
    else:
        node[key] = draw.one([None, True, -1, 2, 0.5, 10**30, "", "a", "NaN", [], [[]], [1], {}])


SCENARIOS = [
    *(unsupervised, mars, earth, lasso, uvarpro, clusterpro, dependence, frequency, estimator),
    *(small_functions, damaged_case, mars, earth, uvarpro, estimator),
]
