"""The forest as an autoencoder, and its nodes in the data's own units."""

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_kernel, lean_step
from .generator import seed_list
from .grow import in_bag_rows
from .layout import frozen
from .structures import LEAF, Forest, Positions, Records, Settings

#: A node as a row finds its way down: ``right`` is how far ahead its right child stands.
SPLIT = np.dtype(
    [("variable", np.int32), ("right", np.int32), ("id", np.int64), ("cut", np.float64)]
)


def split_table(forest: Forest, columns: Floats) -> Records:
    """Each node's variable, cut value, id and right child. A leaf's cut is NaN."""
    nodes = forest.nodes
    splits = np.zeros(nodes.size, SPLIT)
    splits["variable"], splits["id"], splits["cut"] = nodes["variable"], nodes["id"], np.nan
    right_children = np.flatnonzero(nodes["up"] > 1)
    splits["right"][right_children - nodes["up"][right_children]] = nodes["up"][right_children]
    by_rank = np.empty(columns.shape)
    np.put_along_axis(by_rank, forest.ranks[:, : columns.shape[1]], columns, axis=1)
    inner = nodes["variable"] != LEAF
    splits["cut"][inner] = by_rank[nodes["variable"][inner], nodes["cut"][inner]]
    return splits


def reconstruct(
    splits: Records, roots: Ints, settings: Settings, seed: int, fitted: Floats, new: Floats
) -> Floats:
    """For each row of ``new``, the mean over trees of its leaf's in-bag rows of ``fitted``."""
    fitted, new = (frozen(np.ascontiguousarray(matrix)) for matrix in (fitted, new))
    totals = np.zeros(new.shape)
    sample_seeds = seed_list(seed, roots.size - 1)
    for tree in reversed(range(sample_seeds.size)):  # rfsrc's order, and so its rounding
        own = frozen(splits[roots[tree] : roots[tree + 1]])
        leaf_sums = np.zeros((own.size // 2 + 2, fitted.shape[1] + 1))
        _add_tree(
            own,
            fitted,
            in_bag_rows(settings, len(fitted), sample_seeds[tree]),
            leaf_sums,
            new,
            totals,
        )
    return totals / (roots.size - 1)


def leaf_ids(splits: Records, roots: Ints, matrix: Floats) -> NDArray[np.int32]:
    """The leaf of each row of a matrix, as (tree, row)."""
    ids = np.empty((roots.size - 1, len(matrix)), np.int32)
    matrix = frozen(np.ascontiguousarray(matrix))
    for root, own in zip(roots, ids, strict=False):
        _fill_leaf_ids(frozen(splits[root:]), matrix, own)
    return ids


@lean_kernel
def _fill_leaf_ids(splits: Records, matrix: Floats, ids: NDArray[np.int32]) -> None:
    for i in range(len(matrix)):
        ids[i] = _leaf_id(splits, matrix[i])


@lean_kernel
def _add_tree(
    splits: Records, fitted: Floats, sample: Positions, by_leaf: Floats, new: Floats, totals: Floats
) -> None:
    """``by_leaf`` has a row for each leaf id, with a last column that counts its rows."""
    p = fitted.shape[1]
    for row in sample:
        sums = by_leaf[_leaf_id(splits, fitted[row])]
        sums[p] += 1
        for j in range(p):
            sums[j] += fitted[row, j]
    for leaf in range(1, len(by_leaf)):
        for j in range(p):
            by_leaf[leaf, j] /= by_leaf[leaf, p]
    for i in range(len(new)):
        means = by_leaf[_leaf_id(splits, new[i])]
        for j in range(p):
            totals[i, j] += means[j]


@lean_step
def _leaf_id(splits: Records, values: Floats) -> int:
    place = 0
    while splits[place].variable != LEAF:
        split = splits[place]
        place += 1 + (split.right - 1) * (values[split.variable] > split.cut)
    return int(splits[place].id)
