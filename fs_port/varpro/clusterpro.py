"""Points for drawing the structure of the data: varPro's ``clusterpro``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..engines.lasso.workspace import Settings
from ..rbase.arguments import seed_value, within_limit
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import warn
from ..rbase.random import drawing
from ..rbase.sums import mean
from ..rbase.table import label_index
from .cluster_fit import ClusterProFit
from .rule_samples import FEWER_RULES, RuleBatch, Rules, lasso_slopes
from .uvarpro import grow, prepare

MAX_COORDINATES = 200_000_000

# The defaults of get_beta_entropy, which R's clusterpro gives no way to change.
_SETTINGS = Settings(thresh=1e-3, maxit=2500)
_N_FOLDS = 10


def clusterpro(
    data: Any,
    method: str = "auto",
    ntree: int = 100,
    nodesize: float | None = None,
    max_rules_tree: int = 40,
    max_tree: int = 40,
    verbose: bool = False,
    seed: int | None = None,
    *,
    n_cores: int = 1,
    **forest_options: Any,
) -> ClusterProFit:
    """Build, for each important variable, a set of points that shows the data's clusters.

    This is ``clusterpro`` of varPro 0.0.75; later releases have none. It runs ``uvarpro`` and
    then the lasso fits of ``get_beta_entropy``. Each fit that selects something gives two points:
    the centroids of its two classes, with each variable weighted by its squared slope.

    Parameters
    ----------
    data : data frame or 2-D array
        As in ``uvarpro``.
    method, ntree, nodesize, max_rules_tree, max_tree
        The forest and its rules, as in ``uvarpro``.
    verbose : bool
        Show progress bars.
    seed : int, optional
        Give what R gives after ``set.seed(seed)``. By default, draw from the shared stream.
    n_cores : int
        How many workers share the trees and the fits. It never changes the result.
    **forest_options
        The forest options of ``uvarpro``.

    Returns
    -------
    ClusterProFit
        With the points in ``x``, the variables' ``importance``, and counts of the rules.

    Notes
    -----
    The folds are those of R with ``papply = lapply``. R ignores the value of ``seed``.

    Examples
    --------
    >>> import fs_port as fs
    >>> c = fs.clusterpro(fs.datasets.glass().drop(columns="Type"), seed=42)
    >>> c.x["Mg"].shape
    (78, 8)
    """
    seed = seed_value(seed)
    plan = prepare(
        data,
        method=method,
        ntree=ntree,
        nodesize=nodesize,
        max_rules_tree=max_rules_tree,
        max_tree=max_tree,
        verbose=verbose,
        n_cores=n_cores,
        entropy=None,
        varpro_version="0.0.75",
        options=forest_options,
    )
    with drawing(seed) as stream:
        fit = grow(plan, stream)
        rules = Rules(fit)
        coordinates = 2 * rules.count * len(rules.labels)
        within_limit("coordinates of points", coordinates, MAX_COORDINATES, FEWER_RULES)
        batches = rules.run(_centroid_pairs, (), (stream, _N_FOLDS), plan.n_cores, plan.verbose)
        return _gather(batches, rules, fit.rows_used)


def _centroid_pairs(batch: RuleBatch) -> tuple[Floats, int]:
    """Two points for each fit that selects something, and the number of all fits."""
    slopes, fitted = lasso_slopes(batch, _SETTINGS)
    selecting = slopes.any(axis=1)
    weights, rules = slopes[selecting] ** 2, fitted[selecting]
    weights /= weights.max(axis=1, keepdims=True)
    weights[:, batch.released] = 1
    starts = batch.starts[rules]
    first = np.column_stack([starts, starts + batch.n_comp[rules]]).ravel()
    last = first + np.column_stack([batch.n_comp[rules], batch.n_oob[rules]]).ravel()
    points, columns = weights.repeat(2, axis=0), np.ascontiguousarray(batch.x.T)
    for point, column in np.argwhere(points).tolist():
        # R's rounding, so that equal centroids tie and share a colour bin.
        points[point, column] *= mean(columns[column, first[point] : last[point]])
    return points, len(slopes)


def _gather(
    batches: Iterable[tuple[int, tuple[Floats, int]]], rules: Rules, rows_used: Ints
) -> ClusterProFit:
    parts: list[list[Floats]] = [[] for _ in rules.labels]
    n_fitted = n_pairs = 0
    for released, (points, n_fits) in batches:
        n_fitted, n_pairs = n_fitted + n_fits, n_pairs + len(points) // 2
        if len(points):
            parts[released].append(points)
    tally, labels = rules.tally(n_fitted, n_fitted - n_pairs), label_index(rules.labels)
    if not n_pairs:
        warn(f"There are no points. {rules.why_no_fit(tally)}")
    x = {
        label: pd.DataFrame(np.concatenate(part), columns=labels) if part else None
        for label, part in zip(rules.labels, parts, strict=True)
    }
    return ClusterProFit(x, pd.Series(rules.importance, labels), rows_used, *tally)
