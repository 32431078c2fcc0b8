"""Each fitting function as a call from a frame to its result, and that result's numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

import fs_port as fs

FOREST = {"ntree": 12, "nodesize": 10, "seed": 5}


def sample_frame(seed, mixed):
    """Values that every dtype holds exactly, with a numeric target last."""
    rng = np.random.default_rng(seed)
    n = rng.integers(90, 140)
    signal = rng.normal(size=n)

    def related():
        return ((signal + rng.normal(size=n) * 0.7) * 32).round() / 32

    columns = {"a": related(), "b": (related() * 4).astype(int), "c": related(), "d": related()}
    if mixed:
        columns["text"] = np.array(["low", "Mid", "top"], object)[np.digitize(related(), [-1, 1])]
        columns["flag"] = related() > 0
        columns["day"] = pd.Timestamp("2021-06-01") + pd.to_timedelta(related() * 32, "D")
    return pd.DataFrame(columns | {"target": related()})


def predictors(data):
    if isinstance(data, np.ndarray):
        return data[:, :-1]
    if not isinstance(data, pd.DataFrame):
        return data.select(labels(data)[:-1])
    rest = data.copy(deep=False)
    del rest[data.columns[-1]]  # pandas 2.2 cannot slice big-endian columns
    return rest


def target(data):
    if isinstance(data, np.ndarray):
        return data[:, -1]
    return data.iloc[:, -1] if isinstance(data, pd.DataFrame) else data[labels(data)[-1]]


def labels(data):
    if isinstance(data, np.ndarray):
        return [f"V{j + 1}" for j in range(data.shape[1])]
    return list(getattr(data, "column_names", data.columns))


def classes(data):
    return np.asarray(target(data), float) > 0


class Fitter(NamedTuple):
    """``fit(data, **workers)`` gives a result, and ``read(result, data)`` its numbers."""

    fit: Callable
    read: Callable
    mixed: bool = True  # whether it takes more than numbers
    parallel: bool = True

    def numbers(self, result, data):
        return np.concatenate([np.asarray(part, float).ravel() for part in self.read(result, data)])

    def __call__(self, data, **workers):
        return self.numbers(self.fit(data, **workers), data)


def _mars(data, **options):
    return fs.fs_mars(data, labels(data)[-1], degree=[1, 2], repeats=1, seed=5, **options)


def _read_mars(result, data):
    model = result.model
    return [result.scores, model.results, model.predict(), model.predict(data)]


def _read_uvarpro(fit, data):
    rebuilt = [fit.predict(), fit.predict(data)] if fit.method == "auto" else []
    return [fit.x, fit.results, fs.get_orgvimp(fit, pretty=False), *rebuilt]


def _uvarpro_by(method):
    return Fitter(lambda data, **kw: fs.uvarpro(data, method, **FOREST, **kw), _read_uvarpro)


FITTERS = {
    "fs_unsupervised": Fitter(
        lambda data: fs.fs_unsupervised(data),
        lambda result, _: [result.scores, result.details.filtered],
        mixed=False,
        parallel=False,
    ),
    "fs_mars": Fitter(_mars, _read_mars),
    "earth": Fitter(
        lambda data: fs.earth(predictors(data), target(data), degree=2),
        lambda model, data: [model.cuts, model.residuals, model.predict(predictors(data))],
        parallel=False,
    ),
    "cv_glmnet": Fitter(
        lambda data: fs.cv_glmnet(predictors(data), classes(data), family="binomial", seed=5),
        lambda fit, data: [fit.cvm, fit.coef(), fit.predict(predictors(data))],
        mixed=False,
        parallel=False,
    ),
    **{f"uvarpro {method}": _uvarpro_by(method) for method in ("auto", "unsupv", "rnd")},
    "get_beta_entropy": Fitter(
        lambda data, **kw: fs.get_beta_entropy(fs.uvarpro(data, **FOREST), seed=5, **kw),
        lambda beta, _: [beta, fs.sdependent(beta, 0.01, plot=False).imp_score],
    ),
    "clusterpro": Fitter(
        lambda data, **kw: fs.clusterpro(data, **FOREST, **kw),
        lambda fit, _: [fit.importance, *(p for p in fit.x.values() if p is not None)],
    ),
    "selection_frequency": Fitter(
        lambda data, **kw: fs.selection_frequency(fs.uvarpro, data, n_runs=3, **FOREST, **kw),
        lambda found, _: [found.selections],
    ),
    "MarsClassifier": Fitter(
        lambda data: fs.estimators.MarsClassifier().fit(predictors(data), classes(data)),
        lambda model, data: [model.feature_importances_, model.predict_proba(predictors(data))],
        parallel=False,
    ),
}


def every_result():
    """The numbers of every fitter on one frame each."""
    return [fitter(sample_frame(0, fitter.mixed)) for fitter in FITTERS.values()]
