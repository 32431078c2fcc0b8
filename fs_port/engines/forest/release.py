"""Releasing a leaf's variables one at a time, and scoring the rows that this lets in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_kernel, lean_step
from .bitsets import OVERRUN, list_members, word_above
from .instructions import LANES
from .layout import blocks_for
from .moments import MOMENTS, spread_ratio, take_moments
from .structures import Forest, Positions, Records, Rules


class Release(NamedTuple):
    """The row sets of one leaf's rules, and the space to find and score them in."""

    path: Ints  # the nodes below the root, down to the leaf
    variables: Ints  # in order of first appearance on the path
    oob: Ints
    comp: Ints  # a set for each of the variables
    barred_twice: Ints
    rows: Positions
    oob_moments: Floats
    comp_moments: Floats


def new_release(forest: Forest, depth: int) -> Release:
    """Room for leaves down to this depth."""
    (p, padded_rows), n_words = forest.ranks.shape, forest.out_of_bag.shape[1]
    return Release(
        path=np.empty(depth, np.int64),
        variables=np.empty(depth, np.int64),
        oob=np.empty(n_words, np.int64),
        comp=np.empty((min(depth, p), n_words), np.int64),
        barred_twice=np.empty(n_words, np.int64),
        rows=np.empty(padded_rows + OVERRUN, np.uint32),
        oob_moments=np.empty((MOMENTS, blocks_for(p) * LANES)),
        comp_moments=np.empty((MOMENTS, blocks_for(p) * LANES)),
    )


def rows_of_set(words: Ints, size: int) -> NDArray[np.int32]:
    """The ascending members of a set of known size."""
    rows = np.empty(size + OVERRUN, np.uint32)
    list_members(words, rows)
    return rows[:size].view(np.int32)


@lean_kernel
def score_leaves(
    forest: Forest, chosen: tuple[Ints, Ints], scaled: Floats, release: Release, rules: Rules
) -> int:
    """Write the rules of the chosen trees' leaves, and return their number."""
    trees, leaves = chosen
    rule = 0
    for i in range(leaves.size):
        n_variables = release_leaf(forest, trees[i], leaves[i], release)
        n_oob = list_members(release.oob, release.rows)
        take_moments(scaled, release.rows[:n_oob], release.oob_moments)
        for slot in range(n_variables):
            n_comp = list_members(release.comp[slot], release.rows)
            rules.tree[rule], rules.leaf[rule] = trees[i], leaves[i]
            rules.variable[rule], rules.comp_size[rule] = release.variables[slot], n_comp
            rules.imp[rule] = np.nan
            if n_comp > 1 and n_oob > 1 and len(scaled) > 0:
                take_moments(scaled, release.rows[:n_comp], release.comp_moments)
                rules.imp[rule] = spread_ratio(
                    release.comp_moments, n_comp, release.oob_moments, n_oob
                )
            rule += 1
    return rule


@lean_kernel
def release_leaf(forest: Forest, tree: int, leaf: int, release: Release) -> int:
    """Find a leaf's variables and row sets, and return the number of variables."""
    count = _bar_rows(forest.nodes, forest.ranks, leaf, release)
    out_of_bag, barred, barred_twice = forest.out_of_bag[tree], release.oob, release.barred_twice
    for w in range(barred.size):
        barred[w], barred_twice[w] = 0, ~out_of_bag[w]
    for slot in range(count):
        own = release.comp[slot]
        for w in range(own.size):
            barred_twice[w] |= barred[w] & own[w]
            barred[w] |= own[w]
    for slot in range(count):
        own = release.comp[slot]
        for w in range(own.size):
            own[w] &= ~barred_twice[w]
    for w in range(barred.size):
        release.oob[w] = out_of_bag[w] & ~barred[w]
    return count


@lean_step
def _bar_rows(nodes: Records, ranks: Positions, leaf: int, release: Release) -> int:
    """For each variable on the path, put in ``comp`` all the rows that its conditions keep out."""
    depth, count = nodes[leaf].depth, 0
    for level in range(depth - 1, -1, -1):
        release.path[level] = leaf
        leaf -= nodes[leaf].up
    for child in release.path[:depth]:
        split, slot = nodes[child - nodes[child].up], 0
        while slot < count and release.variables[slot] != split.variable:
            slot += 1
        keep = -(slot < count)  # all ones, or none to clear a new variable's set
        flip = -(nodes[child].up > 1)  # a right child keeps out the rows that are not above
        barred, column, cut = release.comp[slot], ranks[split.variable], split.cut
        for w in range(barred.size):
            barred[w] = (barred[w] & keep) | (word_above(column, w, cut) ^ flip)
        release.variables[slot] = split.variable
        count += slot == count
    return count
