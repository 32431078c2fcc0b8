"""The kernel that grows trees: depth first, one node at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_kernel, lean_step
from .batches import JOB_CYCLES
from .bitsets import OVERRUN, list_members, word_above
from .candidates import draw_candidates
from .generator import draw_sample, start_stream
from .screening import bin_rows, score_roughly, shortlist
from .settling import best_cut, score_exactly
from .structures import LEAF, RND, Positions, Predictors, Records, Settings
from .wide import Products, score_by_products
from .workspace import Scratch, Tree, Workspace

_ROWS_OF_OVERHEAD = 50  # a node's draws cost about as much as this many rows


class Batch(NamedTuple):
    """The trees that one job grows."""

    sample_seeds: Ints
    split_seeds: Ints
    out_of_bag: Ints  # (tree, word), filled in as the trees grow
    cycles_per_row: int  # of a node that is searched


@lean_kernel
def grow_nodes(
    data: Predictors,
    settings: Settings,
    batch: Batch,
    space: Workspace,
    products: Products | None,
    nodes: Records,
) -> int:
    """Write the next nodes of a batch and return their number, which is 0 once it is done.

    It stops early when ``nodes`` is full or after about one job's time, so Ctrl-C gets a turn.
    """
    tree, written, cycles = space.tree, 0, 0
    progress = tree.progress[0]
    while written < nodes.size and cycles < JOB_CYCLES:
        if progress.pending == 0:
            if progress.trees == batch.split_seeds.size:
                break
            _plant(settings, batch, tree, space.scratch)
        progress.pending -= 1
        pending, node = tree.pending[progress.pending], nodes[written]
        node.variable, node.cut, node.up = LEAF, 0, progress.nodes - pending.parent
        node.depth, node.id = pending.depth, pending.id
        node.size, node.oob_size = pending.size, pending.oob_size
        if node.size >= 2 * settings.nodesize and not 0 <= settings.nodedepth <= node.depth:
            rows = tree.rows[pending.start : pending.start + pending.size]
            node.variable, node.cut = _search(data, settings, rows, pending.depth, space, products)
            cycles += (rows.size + _ROWS_OF_OVERHEAD) * batch.cycles_per_row
        if node.variable != LEAF:
            _split(data.ranks[node.variable], node.cut, tree, space.scratch.pool)
        progress.nodes += 1
        written += 1
    return written


@lean_step
def _plant(settings: Settings, batch: Batch, tree: Tree, scratch: Scratch) -> None:
    progress, root, n = tree.progress[0], tree.pending[0], tree.oob_rows.size - OVERRUN
    out_of_bag = batch.out_of_bag[progress.trees]
    start_stream(scratch.stream, batch.sample_seeds[progress.trees])
    draw_sample(scratch.stream, scratch.pool[:n], settings.replace, tree.rows)
    _collect_unsampled(tree.rows, scratch.seen, n, out_of_bag)
    start_stream(scratch.stream, batch.split_seeds[progress.trees])
    root.parent, root.depth, root.id = 0, 0, 1
    root.start, root.size = 0, tree.rows.size
    root.oob_start, root.oob_size = 0, list_members(out_of_bag, tree.oob_rows)
    progress.trees += 1
    progress.pending, progress.nodes, progress.leaves = 1, 0, 1


@lean_step
def _collect_unsampled(sample: Positions, seen: NDArray[np.int8], n: int, words: Ints) -> None:
    for row in range(n):
        seen[row] = 1
    for i in range(sample.size):
        seen[sample[i]] = 0
    for word in range(words.size):
        words[word] = word_above(seen, word, 0)
    for row in range(n):
        seen[row] = 0


@lean_step(inline="always")
def _search(
    data: Predictors,
    settings: Settings,
    rows: Positions,
    depth: int,
    space: Workspace,
    products: Products | None,
) -> tuple[int, int]:
    """The variable and the rank at which to split a node."""
    tree, found, sums, scratch = space
    count = draw_candidates(data, settings, rows, depth, tree.barred_at, found, scratch)
    if count == 0:
        return LEAF, 0
    if settings.method == RND:
        return found.variables[0], found.cuts[0, 0]
    bin_rows(rows.size, count, found, sums.rows_above)
    if products is not None:  # noqa: SIM102  (on its own, so that None compiles nothing of it)
        if rows.size <= products.most_rows:
            score_by_products(data.blocks, rows, count, found, sums.gathered, products)
            return best_cut(data.split_weights, count, found)
    score_roughly(data.blocks, rows, count, found, sums)
    if shortlist(data.split_weights, rows.size, count, found) > 1:
        for k in range(count):
            score_exactly(data, rows, k, found, sums, scratch)
    return best_cut(data.split_weights, count, found)


@lean_step
def _split(ranks: Positions, cut: int, tree: Tree, spare: Positions) -> None:
    """The node just taken off the stack becomes its right child, with the left one on top."""
    progress = tree.progress[0]
    right, left = tree.pending[progress.pending], tree.pending[progress.pending + 1]
    rows = tree.rows[right.start : right.start + right.size]
    oob_rows = tree.oob_rows[right.oob_start : right.oob_start + right.oob_size]
    left.start, left.size = right.start, _partition(rows, ranks, cut, spare)
    left.oob_start, left.oob_size = right.oob_start, _partition(oob_rows, ranks, cut, spare)
    right.start += left.size
    right.size -= left.size
    right.oob_start += left.oob_size
    right.oob_size -= left.oob_size
    progress.leaves += 1
    left.id, right.id = right.id, progress.leaves
    left.parent = right.parent = progress.nodes
    left.depth = right.depth = right.depth + 1
    progress.pending += 2


@lean_step
def _partition(rows: Positions, ranks: Positions, cut: int, spare: Positions) -> int:
    """Put the rows that go left first, keeping the order on both sides. Return their number."""
    n_left = np.uint64(0)
    for i in range(rows.size):
        rows[n_left] = spare[np.uint64(i) - n_left] = row = rows[i]
        n_left += np.uint64(ranks[row] <= cut)
    right = rows[n_left:]
    for i in range(right.size):
        right[i] = spare[i]
    return rows.size - right.size
