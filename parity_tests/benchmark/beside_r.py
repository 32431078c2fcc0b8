"""The fitting functions beside R, on one core."""

import warnings

import numpy as np

import fs_port as fs
from fs_port.engines.forest.grow import grow_forest
from fs_port.parity import TOLERANCES

from . import inputs
from .clock import start_r, time_python, time_r
from .report import beside, duration, heading, row, shape


def mars(options, agreement):
    heading("fs_mars", "Data", "Size", "fs_port", "R", "Same answer")
    draw = options.draw
    for name, data, target in [
        ("Simulated", inputs.friedman(150, 4, draw), "y"),
        ("Simulated", inputs.friedman(500, 10, draw), "y"),
        ("Boston", fs.datasets.boston_housing(), "medv"),
        ("Simulated, factors", inputs.friedman(2000, 20, draw, factors=True), "y"),
        ("Simulated, wide", inputs.friedman(300, 200, draw), "y"),
        ("Simulated", inputs.friedman(10_000, 50, draw), "y"),
        ("Two classes", inputs.friedman(500, 10, draw, classes=2), "y"),
        ("Two classes, factors", inputs.friedman(5000, 30, draw, classes=2, factors=True), "y"),
        ("Glass, six classes", fs.datasets.glass(), "Type"),
        ("Four classes", inputs.friedman(3000, 20, draw, classes=4), "y"),
    ]:
        _mars_row(name, data, target, agreement)


def _mars_row(name, data, target, agreement):
    ours, result = time_python(lambda: fs.fs_mars(data, target, seed=1))
    call = f'fs_mars(d, "{target}", seed = 1)'
    theirs, scores = time_r(start_r(), data, call, "o$scores")
    same = agreement(result.scores, scores, TOLERANCES["mars_model"])
    row(name, shape(data), duration(ours), beside(theirs, ours), same)


def earth(options, agreement):
    heading("earth", "Data", "Size", "Degree", "fs_port", "R", "py-earth2", "Same answer")
    for n, p, degree in [
        (2000, 10, 1),
        (2000, 20, 2),
        (2000, 100, 2),
        (6400, 20, 3),
        (20_000, 50, 2),
    ]:
        _earth_row("Simulated", inputs.friedman(n, p, options.draw), degree, agreement)
    for name, data in [
        ("Simulated, factors", inputs.friedman(3000, 10, options.draw, factors=True)),
        ("All ordered factors", inputs.rated(inputs.friedman(5000, 20, options.draw), 5)),
        ("All two-level factors", inputs.rated(inputs.friedman(5000, 20, options.draw), 2)),
    ]:
        for degree in (1, 2):
            _earth_row(name, data, degree, agreement)


def _earth_row(name, data, degree, agreement):
    from pyearth import Earth

    x, y = data.drop(columns="y"), data["y"]
    ours, model = time_python(lambda: fs.earth(x, y, degree=degree))
    call = f"earth(x, d$y, degree = {degree})"
    theirs, fit = time_r(start_r(), data, call, "o$coefficients", "x <- d[-ncol(d)]")
    peer = "not run"
    if x.size <= 50_000 and (x.dtypes == "float64").all():  # it is slow, and takes only numbers
        terms = max(20, 2 * x.shape[1]) + 1
        rival = Earth(max_terms=terms, max_degree=degree, use_fast=True, fast_K=20, fast_h=1)
        with warnings.catch_warnings(action="ignore"):
            peer = beside(time_python(lambda: rival.fit(np.array(x), np.array(y)))[0], ours)
    same = agreement(model.coefficients, fit, TOLERANCES["earth_fit"])
    row(name, shape(x), degree, duration(ours), beside(theirs, ours), peer, same)


def _forest_inputs(draw):
    """Each with its number of trees, which by default is 200."""
    return [
        ("Boston", fs.datasets.boston_housing(), 200),
        ("Boston, factors", inputs.boston_with_factors(), 200),
        ("Simulated", inputs.correlated(2000, 22, draw), 200),
        ("Simulated, 10 trees", inputs.correlated(200, 300, draw), 10),
        ("Simulated", inputs.correlated(20_000, 50, draw), 200),
    ]


def uvarpro(options, agreement):
    for r in _varpro_sessions(options):
        heading(
            f"uvarpro with importance, beside varPro {r.version('varPro')}",
            *("Data", "Size", "Method", "fs_port", "R", "Same answer"),
        )
        for name, data, ntree in _forest_inputs(options.draw):
            for method in ("auto", "unsupv", "rnd"):
                _uvarpro_row(r, name, data, method, ntree, agreement)


def _uvarpro_row(r, name, data, method, ntree, agreement):
    arguments = {"method": method, "ntree": ntree, "seed": 1, "varpro_version": r.version("varPro")}
    ours, table = time_python(lambda: fs.importance(fs.uvarpro(data, **arguments), sort=False))
    serial = ", papply = lapply" if r.version("varPro") == "0.0.75" else ""
    call = f'importance(uvarpro(d, "{method}", {ntree}{serial}), sort = FALSE{serial})'
    theirs, z = time_r(r, data, call, "o$z")
    same = agreement(table["z"], z, TOLERANCES["importance"])
    row(name, shape(data), method, duration(ours), beside(theirs, ours), same)


_RFSRC_CALLS = {
    "auto": "rfsrc(get.mv.formula(names(y)), cbind(y, d), {options})",
    "unsupv": "rfsrc(data = d, {options})",
    "rnd": 'rfsrc(dummy ~ ., cbind(dummy = rnorm(nrow(d)), d), splitrule = "random", {options})',
}


def forest(options, _agreement):
    heading("The forest alone", "Data", "Size", "Method", "fs_port", "rfsrc")
    for name, data, ntree in _forest_inputs(options.draw):
        for method in _RFSRC_CALLS:
            _forest_row(name, fs.uvarpro(data, method, ntree, seed=1))


def _forest_row(name, fit):
    rf, x = fit.rf, fit.x.rename(columns=lambda label: f"x{label}")
    weights, dummy = np.ones(x.shape[1]), fs.rng.rnorm(len(x))
    ours, _ = time_python(
        lambda: grow_forest(
            rf.columns, rf.settings, rf.ntree, rf.seed, split_weights=weights, dummy=dummy
        ),
        0.3,
    )
    options = f'ntree = {rf.ntree}, nodesize = {rf.nodesize}, perf.type = "none"'
    call = _RFSRC_CALLS[fit.method].format(options=options)
    theirs, _ = time_r(start_r(), x, call, prepare='y <- setNames(d, paste0("y", names(d)))')
    row(name, shape(x), fit.method, duration(ours), beside(theirs, ours))


def lasso(options, agreement):
    r = start_r()
    if r.version("varPro") != "0.0.75":
        print("\nget_beta_entropy and clusterpro are not timed: they need varPro 0.0.75.")
        return
    heading("Lasso importance", "Call", "Data", "Size", "fs_port", "R", "Same answer")
    glass, boston = fs.datasets.glass(), fs.datasets.boston_housing()
    _beta_row(r, "Boston, 50 trees", boston, 50, agreement)
    _beta_row(r, "Simulated, 10 trees", inputs.correlated(5000, 20, options.draw), 10, agreement)
    _beta_row(r, "Simulated, 2 trees", inputs.correlated(20_000, 50, options.draw), 2, agreement)
    _clusterpro_row(r, "Glass", glass, agreement)
    _clusterpro_row(r, "Four clusters", inputs.four_clusters(options.draw), agreement)


def _beta_row(r, name, data, ntree, agreement):
    fit = fs.uvarpro(data, ntree=ntree, seed=1)
    ours, beta = time_python(lambda: fs.get_beta_entropy(fit, seed=1))
    prepare = f"set.seed(1); fit <- uvarpro(d, ntree = {ntree}, papply = lapply)"
    call = "varPro:::get.beta.entropy(fit, papply = lapply)"
    theirs, values = time_r(r, data, call, "t(o)", prepare)
    same = agreement(beta, values, TOLERANCES["lasso"])
    row("`get_beta_entropy`", name, shape(data), duration(ours), beside(theirs, ours), same)


def _clusterpro_row(r, name, data, agreement):
    ours, result = time_python(lambda: fs.clusterpro(data, seed=1))
    call, answer = "clusterpro(d, papply = lapply)", "unlist(lapply(Filter(length, o$x), t))"
    theirs, values = time_r(r, data, call, answer)
    points = np.concatenate([np.ravel(table) for table in result.x.values() if table is not None])
    same = agreement(points, values, TOLERANCES["points"])
    row("`clusterpro`", name, shape(data), duration(ours), beside(theirs, ours), same)


def _varpro_sessions(options):
    sessions = [start_r(), *([start_r(options.other_varpro)] if options.other_varpro else [])]
    if not sessions[0].version("varPro"):
        print("\nuvarpro is not timed beside varPro, which this R lacks.")
    return [r for r in sessions if r.version("varPro")]
