"""The kernel that grows trees: depth first, one node at a time."""

from typing import Any, NamedTuple

import numpy as np

from ...rbase.arrays import Ints
from .batches import JOB_CYCLES
from .bitsets import OVERRUN, list_members, word_above
from .candidates import draw_candidates
from .compiling import kernel, step
from .generator import draw_sample, start_stream
from .screening import bin_rows, score_roughly, shortlist
from .settling import best_cut, score_exactly
from .structures import LEAF, RND, Positions, Predictors, Records, Settings
from .workspace import Candidates, Scratch, Sums, Tree


class Batch(NamedTuple):
    """The trees that one job grows."""

    sample_seeds: Ints
    split_seeds: Ints
    out_of_bag: Ints  # (tree, word), filled in as the trees grow
    cycles_per_row: int  # of a node that is searched


@kernel
def grow_nodes(
    data: Predictors,
    settings: Settings,
    batch: Batch,
    tree: Tree,
    workspace: tuple[Candidates, Sums, Scratch],
    nodes: Records,
) -> int:
    """Write the next nodes of a batch and return their number, which is 0 once it is done.

    It stops early when ``nodes`` is full or after about one job's time, so Ctrl-C gets a turn.
    """
    found, sums, scratch = workspace
    progress, written, cycles = tree.progress[0], 0, 0
    while written < nodes.size and cycles < JOB_CYCLES:
        if progress.pending == 0:
            if progress.trees == batch.split_seeds.size:
                break
            _plant(settings, batch, tree, scratch)
        progress.pending -= 1
        pending, node = tree.pending[progress.pending], nodes[written]
        node.variable, node.cut, node.up = LEAF, 0, progress.nodes - pending.parent
        node.depth, node.id = pending.depth, pending.id
        node.size, node.oob_size = pending.size, pending.oob_size
        if node.size >= 2 * settings.nodesize and not 0 <= settings.nodedepth <= node.depth:
            rows = tree.rows[pending.start : pending.start + pending.size]
            count = draw_candidates(
                data, settings, rows, pending.depth, tree.barred_at, found, scratch
            )
            if count > 0 and settings.method == RND:
                node.variable, node.cut = found.variables[0], found.cuts[0, 0]
            elif count > 0:
                node.variable, node.cut = _choose(data, rows, count, found, sums, scratch)
            cycles += rows.size * batch.cycles_per_row
        if node.variable != LEAF:
            _split(data.ranks[node.variable], node.cut, tree, scratch.pool)
        progress.nodes += 1
        written += 1
    return written


@step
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


@step
def _collect_unsampled(sample: Positions, seen: Any, n: int, words: Ints) -> None:
    for row in range(n):
        seen[row] = 1
    for i in range(sample.size):
        seen[sample[i]] = 0
    for word in range(words.size):
        words[word] = word_above(seen, word, 0)
    for row in range(n):
        seen[row] = 0


@step
def _choose(
    data: Predictors, rows: Positions, count: int, found: Candidates, sums: Sums, scratch: Scratch
) -> tuple[int, int]:
    bin_rows(rows.size, count, found, sums.rows_above)
    score_roughly(data.blocks, rows, count, found, sums)
    if shortlist(data.split_weights, rows.size, count, found) > 1:
        for k in range(count):
            score_exactly(data, rows, k, found, sums, scratch)
    return best_cut(data.split_weights, count, found)


@step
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


@step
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
