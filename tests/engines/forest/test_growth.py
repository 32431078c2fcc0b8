import numpy as np
import pytest

from fs_port.engines.forest import batches, grow
from fs_port.engines.forest.generator import seed_list
from fs_port.engines.forest.reconstruction import split_table
from fs_port.engines.forest.structures import AUTO, RND, UNSUPV, Settings
from tests.engines.forest import plain_forest

CODES = {"auto": AUTO, "unsupv": UNSUPV, "rnd": RND}


def awkward_matrix(rng, n, p):
    """Columns with ties, mirror images, no variance, hardly any, and little against their size."""
    columns = [rng.normal(size=n)]
    for kind in rng.integers(9, size=p - 1):
        z = rng.normal(size=n)
        kinds = [z, z.round(), z > 1, 0 * z + 0.1, -1.0 * columns[-1], 3e-5 * z, 1e9 + z]
        columns.append([*kinds, np.exp(4 * z), 1e13 + 0.1 + (z > 1.5)][kind])
    return np.column_stack(columns)


def assert_plain_trees(x, method, settings, weights=None, ntree=2, seed=4321):
    weights = np.ones(x.shape[1]) if weights is None else weights
    dummy = np.random.default_rng(0).normal(size=len(x))
    columns = x.T.copy()
    forest = grow.grow_forest(columns, settings, ntree, seed, split_weights=weights, dummy=dummy)
    splits, seeds, expected = split_table(forest, columns), seed_list(seed, 2 * ntree).tolist(), []
    for tree in range(ntree):
        sample = plain_forest.plain_sample(len(x), settings, seeds[tree])
        expected += plain_forest.plain_tree(
            x, method, settings, weights, dummy, sample, seeds[ntree + tree]
        )
    found = np.column_stack([splits["id"], forest.nodes["size"], splits["variable"], splits["cut"]])
    np.testing.assert_array_equal(found, expected)


def test_seeds_are_rfsrcs():
    seeds = seed_list(372125, 400)
    assert (seeds[:3].tolist(), seeds[200]) == ([182763, 6141, 74634], 695463)
    assert seed_list(1, 400_000).tolist() == plain_forest.seed_list(1, 400_000)  # passes 0


def test_the_sample_is_rfsrcs():
    settings = Settings(AUTO, 5, 14, 10, 40, -1, 320, False)
    assert (grow.in_bag_rows(settings, 506, 182763)[:5] + 1).tolist() == [141, 304, 499, 126, 350]


@pytest.mark.parametrize("method", CODES)
@pytest.mark.parametrize("seed", range(15))
def test_trees_are_those_of_the_plain_algorithm(method, seed):
    rng = np.random.default_rng(seed)
    n, p = int(rng.choice([12, 64, 150])), int(rng.choice([2, 5, 16, 19]))
    replace = bool(rng.integers(2))
    settings = Settings(
        method=CODES[method],
        mtry=1 if method == "rnd" else int(rng.integers(1, p + 1)),
        ytry=int(rng.integers(1, p)) if method == "unsupv" or seed % 2 else p,
        nsplit=int(rng.choice([0, 1, 10, 20])),
        nodesize=int(rng.choice([1, 3, 5])),
        nodedepth=int(rng.choice([-1, -1, 3])),
        sampsize=n + 3 if replace else round(0.632 * n),
        replace=replace,
    )
    weights = rng.choice([0, 1e-10, 1, 7, 1e7], p) if seed % 3 == 0 else None
    assert_plain_trees(awkward_matrix(rng, n, p), method, settings, weights)


@pytest.mark.parametrize(("ytry", "nsplit", "replace"), [(140, 10, False), (130, 0, True)])
def test_nodes_with_far_more_columns_than_rows(ytry, nsplit, replace):
    x = awkward_matrix(np.random.default_rng(1), 70, 140)
    assert_plain_trees(x, "auto", Settings(AUTO, 47, ytry, nsplit, 1, -1, 44, replace))


def test_small_nodes_of_a_tall_table():
    x = np.random.default_rng(2).normal(size=(30_000, 3))
    assert_plain_trees(x, "auto", Settings(AUTO, 2, 3, 10, 2, -1, 300, False))


def test_ties_in_a_very_large_node_follow_rs_summation_order():
    rng = np.random.default_rng(3)
    z = rng.normal(size=300_000)
    dummy = z + rng.normal(size=z.size) > 0
    x = np.column_stack([dummy, 1 - dummy, z.round(), -z.round()])
    assert_plain_trees(x, "auto", Settings(AUTO, 4, 4, 10, 5, 2, 190_000, False), ntree=1)


@pytest.mark.parametrize("method", ["auto", "unsupv"])
@pytest.mark.parametrize(("mtry", "nsplit"), [(1, 10), (4, 1), (5, 10), (6, 15), (6, 16)])
def test_large_nodes_whose_variables_are_taken_in_pairs(method, mtry, nsplit):
    x = awkward_matrix(np.random.default_rng([mtry, nsplit]), 2500, 20)
    settings = Settings(CODES[method], mtry, 18, nsplit, 150, -1, 1601, False)
    assert_plain_trees(x, method, settings)


def test_pauses_and_batches_change_nothing(monkeypatch):
    monkeypatch.setattr(grow, "_NODES_PER_CALL", 3)
    monkeypatch.setattr(batches, "JOB_CYCLES", 50_000)
    x = awkward_matrix(np.random.default_rng(4), 80, 6)
    assert_plain_trees(x, "unsupv", Settings(UNSUPV, 3, 3, 10, 2, -1, 51, False), ntree=7)
