"""``fs_unsupervised`` beside R and the Python libraries, each on the container that suits it."""

import numpy as np
import polars as pl
from sklearn.feature_selection import VarianceThreshold

import fs_port as fs
from fs_port.parity import TOLERANCES

from . import inputs
from .clock import start_r, time_python, time_r
from .report import beside, duration, heading, row, shape

EVERY = pl.all()

# The peers only score, and the NumPy ones do not even look for missing values.
NUMPY = {
    "variance": lambda a: a.var(axis=0, ddof=1),
    "mad": lambda a: np.median(np.abs(a - np.median(a, axis=0)), axis=0),
    "iqr": lambda a: np.diff(np.quantile(a, [0.25, 0.75], axis=0), axis=0),
    "range": lambda a: np.ptp(a, axis=0),
    "missing_prop": lambda a: np.isnan(a).mean(axis=0),
    "n_unique": lambda a: np.count_nonzero(np.diff(np.sort(a, axis=0), axis=0), axis=0) + 1,
}
PANDAS = {
    "variance": lambda f: f.var(),
    "mad": lambda f: (f - f.median()).abs().median(),
    "iqr": lambda f: f.quantile([0.25, 0.75]).diff(),
    "range": lambda f: f.max() - f.min(),
    "missing_prop": lambda f: f.isna().mean(),
    "n_unique": lambda f: f.nunique(),
}
POLARS = {
    "variance": EVERY.var(),
    "mad": (EVERY - EVERY.median()).abs().median(),
    "iqr": EVERY.quantile(0.75, "linear") - EVERY.quantile(0.25, "linear"),
    "range": EVERY.max() - EVERY.min(),
    "missing_prop": EVERY.is_nan().mean(),
    "n_unique": EVERY.n_unique(),
}


def unsupervised(options, agreement):
    heading(
        "fs_unsupervised",
        *("Size", "Method", "fs_port", "R", "Fastest peer", "Reading the data once", "Same answer"),
    )
    for n, p in [(1_000_000, 20), (200, 20_000)]:
        frame = inputs.correlated(n, p, options.draw)
        for method in NUMPY:
            _row(frame, method, agreement)


def _row(frame, method, agreement):
    array, polars_frame = np.asfortranarray(frame), pl.from_pandas(frame)
    peers = {
        "NumPy": lambda: NUMPY[method](array),
        "pandas": lambda: PANDAS[method](frame),
        "Polars": lambda: polars_frame.select(POLARS[method]),
    }
    if method == "variance":
        peers["scikit-learn"] = lambda: VarianceThreshold().fit(array)
    best, peer = min((time_python(call, 0.5)[0], name) for name, call in peers.items())
    ours, result = time_python(lambda: fs.fs_unsupervised(frame, method, include_equal=True), 0.5)
    call = f'fs_unsupervised(d, "{method}", include_equal = TRUE)'
    theirs, scores = time_r(start_r(), frame, call, "o$scores")
    row(
        *(shape(frame), method, duration(ours), beside(theirs, ours)),
        f"{peer} {beside(best, ours)}",
        duration(time_python(array.max, 0.2)[0]),
        agreement(result.scores, scores, TOLERANCES["score"]),
    )
