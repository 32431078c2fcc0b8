"""varPro's rules: which leaves give them, and the score of each."""

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from ...rbase.workers import run_jobs
from .batches import batches
from .generator import sample_places, seed_list, seeded_stream
from .instructions import LANES
from .layout import frozen
from .release import Release, new_release, release_leaf, rows_of_set, score_leaves
from .structures import LEAF, Forest, Rules


def choose_leaves(forest: Forest, seed: int, max_tree: int, max_rules_tree: int) -> Ints:
    """The leaves that give rules, in R's order. There are none if no tree has a usable leaf."""
    nodes, ntree = forest.nodes, len(forest.out_of_bag)
    leaves = np.flatnonzero(
        (nodes["variable"] == LEAF) & (nodes["oob_size"] > 0) & (nodes["up"] > 0)
    )
    trees = _trees_of(forest, leaves)
    leaves = leaves[np.argsort(forest.roots[trees] + nodes["id"][leaves])]
    counts = np.bincount(trees, minlength=ntree)
    if max_tree >= ntree and counts.min() > 0 and counts.max() <= max_rules_tree:
        return leaves
    seeds, ends = seed_list(seed, ntree), np.cumsum(counts).tolist()
    first_stream, chosen_trees = seeded_stream(seeds[0]), np.flatnonzero(counts)
    if (n_trees := min(max_tree, chosen_trees.size)) < ntree:
        chosen_trees = chosen_trees[sample_places(first_stream, chosen_trees.size, n_trees)]
    chosen = [leaves[:0]]
    for tree in chosen_trees.tolist():
        own = leaves[ends[tree] - counts[tree] : ends[tree]]
        if own.size > max_rules_tree:
            stream = seeded_stream(seeds[tree]) if tree else first_stream
            own = own[sample_places(stream, own.size, max_rules_tree)]
        chosen.append(own)
    return np.concatenate(chosen)


def score_rules(
    forest: Forest, leaves: Ints, scaled: Floats, n_cores: int = 1, progress: str | None = None
) -> Rules:
    """The rules of these leaves, scored on the blocks ``scaled``. With no blocks, imp is NaN."""
    picked, n = forest.nodes[leaves], forest.ranks.shape[1]
    rows_read = 2 * picked["oob_size"].astype(np.int64) + LANES
    cycles = (picked["depth"] + 1) * (n // 4 + rows_read * (4 + 10 * len(scaled)))
    jobs = [(leaves[batch], scaled, forest) for batch in batches(cycles)]
    parts = zip(*run_jobs(_score_batch, jobs, n_cores, progress), strict=True)
    return Rules._make(map(np.concatenate, parts))


class RuleReader:
    """Rebuilds the rows of rules, which take far too much memory to keep. One for each thread."""

    def __init__(self, forest: Forest, rules: Rules) -> None:
        self._forest, self._rules = Forest._make(map(frozen, forest)), rules
        self._release = _release_for(forest, rules.leaf[:0])
        self._leaf, self._variables = -1, list[int]()

    def rows(self, rule: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """A rule's comp and oob rows. Rules of the leaf last read come faster."""
        tree, leaf = self._rules.tree[rule], self._rules.leaf[rule]
        node = self._forest.nodes[leaf]
        if leaf != self._leaf:
            if node["depth"] > self._release.variables.size:
                self._release = _release_for(self._forest, self._rules.leaf[rule : rule + 1])
            count = release_leaf(self._forest, tree, leaf, self._release)
            self._leaf, self._variables = leaf, self._release.variables[:count].tolist()
        comp = self._release.comp[self._variables.index(self._rules.variable[rule])]
        return (
            rows_of_set(comp, self._rules.comp_size[rule]),
            rows_of_set(self._release.oob, node["oob_size"]),
        )


def _trees_of(forest: Forest, nodes: Ints) -> Ints:
    return np.searchsorted(forest.roots, nodes, "right") - 1


def _release_for(forest: Forest, leaves: Ints) -> Release:
    return new_release(forest, int(forest.nodes["depth"][leaves].max(initial=0)))


def _score_batch(leaves: Ints, scaled: Floats, forest: Forest) -> Rules:
    forest = Forest._make(map(frozen, forest))
    most = int(np.minimum(forest.nodes["depth"][leaves], len(forest.ranks)).sum())
    tree, leaf, variable, comp_size = np.empty((4, most), np.int64)
    rules = Rules(tree, leaf, variable, comp_size, np.empty(most))
    chosen = _trees_of(forest, leaves), frozen(leaves)
    count = score_leaves(forest, chosen, frozen(scaled), _release_for(forest, leaves), rules)
    return Rules._make(field[:count] for field in rules)
