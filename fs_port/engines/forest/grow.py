"""Growing a forest, in batches of trees that any number of workers can share."""

import math

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.workers import run_jobs
from .batches import batches
from .bitsets import words_for
from .generator import sample_places, seed_list, seeded_stream
from .growth import Batch, grow_nodes
from .instructions import LANES
from .layout import blocks_for, frozen, rank_columns, to_blocks
from .structures import AUTO, NODE, RND, Forest, Positions, Predictors, Records, Settings
from .wide import new_products
from .workspace import new_workspace

_NODES_PER_CALL = 16_384


def grow_forest(
    columns: Floats,
    settings: Settings,
    ntree: int,
    seed: int,
    *,
    split_weights: Floats,
    dummy: Floats,
    n_cores: int = 1,
    progress: str | None = None,
) -> Forest:
    """rfsrc's trees on a (column, row) matrix. ``dummy`` is the response for random splits."""
    ranks = rank_columns(columns, n_cores)
    blocks = to_blocks(columns[:0] if settings.method == RND else columns)
    data = Predictors(
        blocks, ranks, ranks.max(1).astype(np.int64) + 1, split_weights, dummy[:, None]
    )
    seeds = seed_list(seed, 2 * ntree).reshape(2, ntree)
    levels = 2 + math.log2(max(settings.sampsize / settings.nodesize, 1))
    cycles = int(settings.sampsize * levels * _cycles_per_row(settings, len(columns)))
    jobs = [(settings, seeds[:, trees], data) for trees in batches(np.full(ntree, cycles))]
    node_parts, out_of_bag = zip(*run_jobs(_grow_batch, jobs, n_cores, progress), strict=True)
    nodes = np.concatenate(node_parts)
    roots = np.append(np.flatnonzero(nodes["up"] == 0), nodes.size)
    return Forest(nodes, roots, np.concatenate(out_of_bag), ranks)


def in_bag_rows(settings: Settings, n: int, sample_seed: int) -> Positions:
    """One tree's sample, in the order drawn. Tree b's seed is entry b of the forest's list."""
    return sample_places(seeded_stream(sample_seed), n, settings.sampsize, settings.replace)


def _cycles_per_row(settings: Settings, p: int) -> int:
    if settings.method == RND:
        return 10
    blocks = blocks_for(p)
    blocks_per_variable = blocks if settings.method == AUTO else min(blocks, settings.ytry)
    return LANES * blocks + settings.mtry * (8 + 3 * blocks_per_variable)


def _grow_batch(settings: Settings, seeds: Ints, data: Predictors) -> tuple[Records, Ints]:
    data = Predictors._make(map(frozen, data))
    p, n = len(data.ranks), data.blocks.shape[1]
    out_of_bag = np.empty((seeds.shape[1], words_for(n)), np.int64)
    batch = Batch(seeds[0].copy(), seeds[1].copy(), out_of_bag, _cycles_per_row(settings, p))
    space, products = new_workspace(n, p, settings), new_products(settings, data.split_weights)
    nodes, parts = np.empty(_NODES_PER_CALL, NODE), []
    while written := grow_nodes(data, settings, batch, space, products, nodes):
        parts.append(nodes[:written].copy())
    return np.concatenate(parts), out_of_bag
