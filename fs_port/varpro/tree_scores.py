"""From the scores of rules to the importance of variables."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ..engines.forest.structures import Rules
from ..rbase import sums
from ..rbase.arrays import Floats, Ints
from ..rbase.collation import sort_key
from ..rbase.names import make_names
from ..rbase.quantiles import quantiles

CUTOFF = 0.79
TRIM = 0.1


@dataclass(frozen=True, eq=False)
class TreeScores:
    """The importance of each variable that has a rule, with the values it comes from."""

    columns: Ints  # positions among the encoded columns
    labels: list[Hashable]
    clipped: Floats  # (variable, tree): the trees' mean scores, clipped to their quantiles
    mean: Floats
    std: Floats
    z: Floats


def tree_scores(
    rules: Rules,
    labels: Sequence[Hashable],
    *,
    cutoff: float = CUTOFF,
    trim: float = TRIM,
    sort: bool = True,
) -> TreeScores:
    """The rows of the importance table: by falling z if ``sort``, or else in column order."""
    columns, by_tree = _weighted_means(rules)
    low, high = quantiles(by_tree, [trim, 1 - trim]).T
    clipped = np.clip(by_tree, low[:, None], high[:, None])
    mean, std = by_row(sums.mean, clipped), np.sqrt(by_row(sums.variance, clipped))
    with np.errstate(all="ignore"):
        z = mean / std
    own_labels = [labels[j] for j in columns.tolist()]
    order = _falling_order(z - cutoff, own_labels) if sort else list(range(columns.size))
    in_order = [own_labels[i] for i in order]
    return TreeScores(columns[order], in_order, clipped[order], mean[order], std[order], z[order])


def by_row(statistic: Callable[[Floats], float], matrix: Floats) -> Floats:
    """One of R's statistics for each row of a contiguous matrix."""
    return np.array([statistic(row) for row in matrix])


def _weighted_means(rules: Rules) -> tuple[Ints, Floats]:
    """As in R, a rule without a score still adds its weight to the divisor."""
    columns, column_of_rule = _renumbered(rules.variable)
    trees, tree_of_rule = _renumbered(rules.tree)
    cells, n_cells = column_of_rule * trees.size + tree_of_rule, columns.size * trees.size
    with np.errstate(all="ignore"):
        weighted = rules.imp * rules.comp_size
        weighted[np.isnan(weighted)] = 0
        means = np.bincount(cells, weighted, n_cells) / np.bincount(cells, rules.comp_size, n_cells)
    means[np.isnan(means)] = 0
    return columns, means.reshape(columns.size, trees.size)


def _renumbered(values: Ints) -> tuple[Ints, Ints]:
    occurs = np.bincount(values) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[values]


def _falling_order(scores: Floats, labels: list[Hashable]) -> list[int]:
    """Ties stand in the text order of R's names for them, and missing scores come last."""
    keys = [sort_key(name) for name in make_names([str(label) for label in labels])]
    by_name = sorted(range(len(keys)), key=keys.__getitem__)
    return [by_name[i] for i in np.argsort(-scores[by_name], kind="stable").tolist()]
