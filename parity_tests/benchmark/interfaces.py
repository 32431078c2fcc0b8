"""Two cores against one, and the smaller calls around a fit."""

import io

import matplotlib.pyplot as plt

import fs_port as fs

from . import inputs
from .clock import time_python
from .report import duration, heading, ratio, row


def cores(options, _agreement):
    heading("Two cores", "Call", "`n_cores=1`", "`n_cores=2`", "Gain")
    supervised = inputs.friedman(10_000, 50, options.draw)
    plain = inputs.correlated(20_000, 50, options.draw)
    clusters = inputs.four_clusters(options.draw)
    fit = fs.uvarpro(clusters, ntree=40, seed=1)
    for name, call in {
        "`fs_mars`, 10,000 x 51": lambda k: fs.fs_mars(supervised, "y", seed=1, n_cores=k),
        "`uvarpro`, 20,000 x 50": lambda k: fs.uvarpro(plain, seed=1, n_cores=k),
        "`get_beta_entropy`, four clusters": lambda k: fs.get_beta_entropy(fit, seed=1, n_cores=k),
        "`clusterpro`, four clusters": lambda k: fs.clusterpro(clusters, seed=1, n_cores=k),
    }.items():
        one, two = (time_python(lambda call=call, k=k: call(k))[0] for k in (1, 2))
        row(name, duration(one), duration(two), ratio(one, two))


def _spread_ratio(xC, xO):
    return xC.std() / (xC.std() + xO.std())


def _rendered(_axes):
    plt.gcf().savefig(io.BytesIO(), format="png")
    plt.close("all")


def small(options, _agreement):
    from fs_port.estimators import MarsRegressor, MarsSelector, UVarProSelector

    heading("Small calls", "Call", "Time")
    plt.switch_backend("agg")
    tiny, boston = inputs.correlated(150, 4, options.draw), fs.datasets.boston_housing()
    x, y = boston.drop(columns="medv").astype(float), boston["medv"]
    mars, forest = fs.fs_mars(boston, "medv", seed=1), fs.uvarpro(boston, seed=1)
    glass = fs.clusterpro(fs.datasets.glass(), seed=1)
    many = boston.sample(100_000, replace=True, random_state=1)
    for name, call in {
        "`fs_unsupervised`, 150 x 4": lambda: fs.fs_unsupervised(tiny),
        "`earth`, 150 x 3": lambda: fs.earth(tiny.iloc[:, 1:], tiny["x1"]),
        "`uvarpro`, 150 x 4": lambda: fs.uvarpro(tiny, seed=1),
        "`fs_mars` model's `predict`, 1 row": lambda: mars.model.predict(boston.iloc[:1]),
        "`fs_mars` model's `predict`, 100,000 rows": lambda: mars.model.predict(many),
        "`uvarpro` fit's `predict`, Boston": forest.predict,
        "`uvarpro`, Boston, custom entropy": lambda: fs.uvarpro(boston, entropy=_spread_ratio),
        "`MarsRegressor().fit`, Boston": lambda: MarsRegressor().fit(x, y),
        "`MarsSelector().fit`, Boston": lambda: MarsSelector(random_state=1).fit(x, y),
        "`UVarProSelector().fit`, Boston": lambda: UVarProSelector(random_state=1).fit(x),
        "`fs_mars` result's `plot`, to PNG": lambda: _rendered(mars.plot()),
        "`importance(plot_it=True)`, to PNG": lambda: _rendered(
            fs.importance(forest, plot_it=True)
        ),
        "`clusterpro` result's `plot`, Glass, to PNG": lambda: _rendered(glass.plot()),
    }.items():
        row(name, duration(time_python(call, 0.5)[0]))
