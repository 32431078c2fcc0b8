"""Calls of uvarpro that cannot give a result, or that are past its limits."""

import numpy as np

from ..engines.forest.structures import LEAST_VARIANCE, RND, Settings
from ..rbase.arguments import within_limit
from ..rbase.arrays import Floats
from ..rbase.conditions import listed, quoted
from ..rbase.misreading import layout_hint
from ..rbase.screening import refuse_infinite
from ..rbase.table import Table
from .encoding import Encoding

MAX_ROWS = 10_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
MAX_TREES = 100_000
MAX_TREE_ROWS = 10_000_000_000
MAX_TREE_COLUMNS = 100_000_000
MAX_LEAVES = 25_000_000
MAX_RULE_LEAVES = 2_000_000
MAX_MAGNITUDE = 1e145  # above it, the square of a sum over MAX_ROWS rows overflows


def refuse_shape(table: Table, p: int, method: int) -> None:
    """Refuse data that is too large or too narrow. ``p`` counts its encoded columns."""
    fewer = "Drop columns, or merge the rare levels of categories."
    within_limit("rows", table.n_rows, MAX_ROWS, "Take a sample of the rows.")
    within_limit("encoded columns", p, MAX_COLUMNS, fewer)
    within_limit("encoded cells", table.n_rows * p, MAX_CELLS, f"Take a sample of rows. {fewer}")
    if p == 1 and method != RND:
        raise ValueError(
            f"'data' has the one column {listed(table.labels)}, and this method compares columns. "
            f'Give at least two, or use method="rnd".{layout_hint(table.labels)}'
        )


def refuse_huge_values(table: Table, encoding: Encoding, columns: Floats) -> None:
    """Refuse infinite values, and finite ones whose variance would not be."""
    magnitudes = np.maximum(columns.max(1, initial=0), -columns.min(1, initial=0))
    if huge := [encoding.labels[j] for j in np.flatnonzero(magnitudes > MAX_MAGNITUDE)]:
        refuse_infinite(table)
        raise ValueError(
            f"There are values beyond {MAX_MAGNITUDE:g} in size in {listed(huge)}, whose squares "
            "overflow. Rescale those columns."
        )


def refuse_forest(settings: Settings, n: int, p: int, ntree: int, most_rule_leaves: int) -> None:
    """Refuse settings under which no tree can give a rule, or the forest is past a limit."""
    if settings.sampsize >= n and not settings.replace:
        raise ValueError(
            f"Each tree would take all {n:,} complete rows, and rules are scored on those it "
            "leaves out. Give more rows or a smaller 'sampsize'."
        )
    if settings.sampsize < 2 * settings.nodesize:
        raise ValueError(
            f"No tree can split: each takes {settings.sampsize:,} of the {n:,} complete rows, and "
            f"a split needs twice 'nodesize', which is {settings.nodesize:,}. "
            "Lower 'nodesize', or give more rows or a larger 'sampsize'."
        )
    if settings.nodedepth == 0:
        raise ValueError("No tree can split with 'nodedepth' 0. Raise it or leave it out.")
    leaves = settings.sampsize // settings.nodesize
    if settings.nodedepth > 0:
        leaves = min(leaves, 2 ** min(settings.nodedepth, 32))
    sampled, lower = settings.sampsize, "Lower 'ntree'."
    within_limit("rows in a tree's sample", sampled, MAX_ROWS, "Lower 'sampsize'.")
    within_limit("sampled cells in a tree", sampled * p, MAX_CELLS, "Lower 'sampsize'.")
    within_limit("trees", ntree, MAX_TREES, lower)
    within_limit("trees times rows", ntree * max(n, sampled), MAX_TREE_ROWS, lower)
    within_limit("trees times encoded columns", ntree * p, MAX_TREE_COLUMNS, lower)
    within_limit("leaves, by estimate", ntree * leaves, MAX_LEAVES, "Raise 'nodesize'. " + lower)
    within_limit(
        "leaves that give rules, by estimate",
        min(ntree * leaves, most_rule_leaves),
        MAX_RULE_LEAVES,
        "Lower 'max_rules_tree' or 'max_tree'.",
    )


def no_rules(encoding: Encoding, columns: Floats, any_split: bool) -> ValueError:
    """Why a grown forest gave no rule."""
    if (columns == columns[:, :1]).all():
        return ValueError(
            "Every column of 'data' is constant, so no tree can split. Check the data."
        )
    variances = columns.var(1)
    if not any_split and variances.max() < 10 * LEAST_VARIANCE:
        widest = quoted(encoding.labels[variances.argmax()])
        return ValueError(
            "The data is too small in scale for the forest, which takes a variance up to "
            f"{LEAST_VARIANCE:g} for none; the largest, in {widest}, is {variances.max():.2g}. "
            "Multiply the columns by a large number, or standardise them."
        )
    return ValueError(
        "No tree has both a split and a row left out of its sample, so there is no rule to score. "
        "Raise 'ntree', give more rows, or drop the columns that are constant or nearly so."
    )
