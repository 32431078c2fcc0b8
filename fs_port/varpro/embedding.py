"""Two-dimensional layouts of clusterpro's points."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..rbase.arrays import Floats
from ..rbase.conditions import inform, require_extra


class Embedding(NamedTuple):
    """A layout method, what its axes are called, and the fewest points that it can place."""

    lay_out: Callable[[Floats, int], Floats]
    axis_name: str
    fewest_points: int

    def coordinates(self, points: Floats, seed: int) -> Floats:
        """The layouts ignore the scale, but UMAP and t-SNE compute in single precision."""
        centred = points - points.mean(axis=0)
        size = np.abs(centred).max()
        if size == 0:
            return np.zeros((len(points), 2))
        placed = self.lay_out(centred / size, seed)
        return placed * float(size) if self.lay_out is _pca else placed


def _umap(points: Floats, seed: int) -> Floats:
    if "umap" not in sys.modules:
        inform("Loading UMAP, which takes a minute the first time. method='pca' needs no wait.")
    neighbours = min(15, round(len(points) / 2))
    with warnings.catch_warnings(action="ignore"):  # as in R; the caller can act on none of them
        umap = partial(require_extra("umap", "plot").UMAP, neighbours, random_state=seed, n_jobs=1)
        start = _spectral_start(umap(transform_mode="graph").fit_transform(points), seed)
        return np.asarray(umap(min_dist=0.1, n_epochs=200, init=start).fit_transform(points), float)


def _spectral_start(graph: Any, seed: int) -> Floats:
    """umap-learn's own uses ARPACK, which ignores the seed on a graph with symmetries."""
    from sklearn.manifold import spectral_embedding  # slow to import

    start = spectral_embedding(
        graph.astype(float), n_components=2, eigen_solver="lobpcg", random_state=seed
    )
    # Without this, a group that is cut off from the rest would start, and stay, as one point.
    jitter = np.random.default_rng(seed).normal(0, 1e-3 * np.abs(start).max(), start.shape)
    return np.asarray(start + jitter)


def _pca(points: Floats, seed: int) -> Floats:
    scores, sizes, _ = np.linalg.svd(points, full_matrices=False)
    scores = scores[:, :2] * sizes[:2]
    scores[:, sizes[:2] < 1e-12 * sizes[0]] = 0  # or the axis would magnify rounding errors
    extremes = scores[np.abs(scores).argmax(axis=0), [0, 1]]
    return np.asarray(np.where(extremes < 0, -scores, scores))


def _tsne(points: Floats, seed: int) -> Floats:
    from sklearn.manifold import TSNE  # slow to import

    perplexity = min(30, (len(points) - 1) / 3)
    reducer = TSNE(perplexity=perplexity, max_iter=500, random_state=seed)
    return np.asarray(reducer.fit_transform(points), float)


EMBEDDINGS = {
    "umap": Embedding(_umap, "umap", 4),
    "pca": Embedding(_pca, "PC", 2),
    "tsne": Embedding(_tsne, "t-SNE", 4),
}
