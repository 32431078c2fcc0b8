"""Unsupervised variable priority: check the call, grow a forest, and score its rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engines.forest.grow import grow_forest
from ..engines.forest.layout import to_blocks
from ..engines.forest.rules import choose_leaves, score_rules
from ..engines.forest.structures import RND, Forest, Rules, Settings
from ..rbase.arguments import LARGEST_INTEGER, choice, count, flag, number, seed_value
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import warn
from ..rbase.frames import read_table
from ..rbase.random import Stream, drawing
from ..rbase.screening import complete_rows, refuse_empty, screen_misreading
from ..rbase.sums import variance
from ..rbase.table import Table
from .encoding import Encoding, encoded_width, encoding_of
from .entropy import EntropyFunction
from .fit import UVarProFit
from .forest import RandomForest
from .options import METHODS, forest_settings, refuse_unknown, split_weights
from .refusals import no_rules, refuse_forest, refuse_huge_values, refuse_shape
from .tree_scores import by_row
from .versions import Release, release_named


def uvarpro(
    data: Any,
    method: str = "auto",
    ntree: int = 200,
    nodesize: float | None = None,
    max_rules_tree: int | None = None,
    max_tree: int = 200,
    verbose: bool = False,
    seed: int | None = None,
    *,
    entropy: Callable[..., Any] | None = None,
    varpro_version: str = "0.0.75",
    n_cores: int = 1,
    **options: Any,
) -> UVarProFit:
    """Score variables without a target: ``uvarpro`` of varPro 0.0.75 and 2.0.0.

    Grows randomForestSRC 3.6.0's forest on the hot-encoded data. The path to a leaf is a rule.
    Each of its variables is released in turn, and scored by comparing the rows that this lets
    in with those that were in already. `importance` sums the scores up.

    Parameters
    ----------
    data : data frame or 2-D array
        Numbers, booleans, dates, categories or text. Rows with a missing value are dropped,
        with a warning.
    method : {"auto", "unsupv", "rnd"}, default "auto"
        Split so as to predict all columns, to predict a few random ones, or at random.
    ntree : int, default 200
        The number of trees.
    nodesize : float, optional
        A node is split only if it has twice this many rows. For n rows the default is n / 50
        above 2,000, 40 above 300, and otherwise min(n / 4, 20), or 2 with more columns than
        rows. From varPro 2.0.0 it is n / 10, and at least 20 from 100 rows on.
    max_rules_tree : int, optional
        The most leaves of one tree that give rules: 50, or 20 from varPro 2.0.0.
    max_tree : int, default 200
        The most trees that give rules.
    verbose : bool, default False
        Show progress bars.
    seed : int, optional
        Gives what R gives after ``set.seed(seed)``, and leaves the shared stream alone.
    entropy : callable, optional
        ``entropy(xC, xO, **kw)`` scores a rule in place of the default. Its arrays hold the rows
        let in and the rows already in, each column over its sd, with the released one first.
        ``kw`` has ``compMembership`` and ``oobMembership`` (those rows' positions), ``data``
        and ``xvar_names``. By naming them it can also have ``released`` (that column's position)
        and any further argument of this call. It returns the score, or the score and something
        to keep in the fit's ``entropy``.
    varpro_version : str, default "0.0.75"
        Whose defaults to use: "0.0.75", or any release from "2.0.0" on.
    n_cores : int, default 1
        Workers for trees and rules. It never changes the result.
    **options
        These of rfsrc. ``mtry``: variables tried at a node. ``ytry``: columns that judge a cut.
        ``nsplit``: cuts tried for a variable, 0 for all. ``split_wt``: a weight on each encoded
        column's cuts. Method "rnd" uses none of those four. ``nodedepth``: the greatest depth.
        ``samptype``: "swor", or "swr" to sample with replacement. ``sampsize``: rows for a tree,
        as a number or a function of n. ``membership``: has no effect, as ``rf.inbag`` and
        ``rf.membership`` are always there.

    Returns
    -------
    UVarProFit
        With ``results``, ``entropy``, ``x``, ``xvar_names``, ``xvar_org_names``, ``rf``,
        ``rows_used`` and ``predict``.

    Notes
    -----
    Positions of trees, rows and columns count from 0, and columns keep the caller's labels.
    R ignores the value of ``seed`` and drops arguments that it does not know; here those are
    an error, as are rfsrc's other options.

    Examples
    --------
    >>> import fs_port as fs
    >>> o = fs.uvarpro(fs.datasets.boston_housing(), seed=1)
    >>> o.results.head(2)
       tree  branch  variable  n_oob       imp
    0     0       1         0      5  0.859191
    1     0       1        12     76  0.890320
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
        entropy=entropy,
        varpro_version=varpro_version,
        options=options,
    )
    with drawing(seed) as stream:
        return grow(plan, stream)


@dataclass(frozen=True, eq=False)
class Plan:
    """A checked call, with its data encoded. Nothing has been drawn yet."""

    method: str
    release: Release
    ntree: int
    max_rules_tree: int
    max_tree: int
    settings: Settings
    split_weights: Floats
    entropy: EntropyFunction | None
    verbose: bool
    n_cores: int
    encoding: Encoding
    columns: Floats
    row_labels: pd.Index
    rows_used: Ints
    n_dropped: int


def prepare(
    data: Any,
    *,
    method: str,
    ntree: int,
    nodesize: float | None,
    max_rules_tree: int | None,
    max_tree: int,
    verbose: bool,
    n_cores: int,
    options: Mapping[str, Any],
    entropy: Callable[..., Any] | None = None,
    varpro_version: str = "0.0.75",
) -> Plan:
    """Check the arguments and the data of `uvarpro`."""
    method, release = choice("method", method, list(METHODS)), release_named(varpro_version)
    ntree, max_tree = count("ntree", ntree), count("max_tree", max_tree)
    max_rules_tree = count(
        "max_rules_tree", release.max_rules_tree if max_rules_tree is None else max_rules_tree
    )
    verbose, n_cores = flag("verbose", verbose), count("n_cores", n_cores)
    function = None if entropy is None else EntropyFunction(entropy, options)
    refuse_unknown(name for name in options if function is None or name not in function.extras)

    table, rows_used, n_dropped = _complete_table(data)
    n, p = table.n_rows, encoded_width(table)
    refuse_shape(table, p, METHODS[method])
    nodesize = _nodesize(nodesize, release, n, p + (METHODS[method] == RND))
    settings = forest_settings(METHODS[method], nodesize, n, p, options)
    weights = split_weights(options.get("split_wt"), p)
    refuse_forest(settings, n, p, ntree, min(ntree, max_tree) * max_rules_tree)
    encoding = encoding_of(table)
    columns = encoding.apply(table)
    refuse_huge_values(table, encoding, columns)
    if n_dropped:
        warn(
            f"{n:,} of {n + n_dropped:,} rows are used; the other {n_dropped:,} have missing "
            "values. The fit's rows_used says which were kept."
        )
    return Plan(
        *(method, release, ntree, max_rules_tree, max_tree, settings, weights, function),
        *(verbose, n_cores, encoding, columns, table.row_labels, rows_used, n_dropped),
    )


def grow(plan: Plan, stream: Stream) -> UVarProFit:
    """Carry out a plan, with the draws that R takes from its stream."""
    _draw_seed(stream)  # varPro draws one that it never uses
    dummy = stream.rnorm(plan.rows_used.size if plan.settings.method == RND else 0)
    forest_seed, rule_seed = _draw_seed(stream), _draw_seed(stream)
    forest = grow_forest(
        plan.columns,
        plan.settings,
        plan.ntree,
        forest_seed,
        split_weights=plan.split_weights,
        dummy=dummy,
        n_cores=plan.n_cores,
        progress="Growing trees" if plan.verbose else None,
    )
    leaves = choose_leaves(forest, rule_seed, plan.max_tree, plan.max_rules_tree)
    if not leaves.size:
        raise no_rules(plan.encoding, plan.columns, forest.nodes.size > plan.ntree)
    rules, kept_by_entropy = _score(plan, forest, leaves)
    return UVarProFit(
        method=plan.method,
        release=plan.release,
        max_rules_tree=plan.max_rules_tree,
        max_tree=plan.max_tree,
        rf=RandomForest(forest, plan.settings, plan.columns, forest_seed),
        rules=rules,
        kept_by_entropy=kept_by_entropy,
        encoding=plan.encoding,
        row_labels=plan.row_labels,
        rows_used=plan.rows_used,
        n_dropped=plan.n_dropped,
    )


def _complete_table(data: Any) -> tuple[Table, Ints, int]:
    table = read_table(data, prefix="X")
    refuse_empty(table)
    screen_misreading(table)
    rows = complete_rows(table)
    n_dropped = table.n_rows - rows.size
    table = table.take(rows) if n_dropped else table
    columns = tuple(column.without_unused_levels() for column in table.columns)
    return Table(columns, table.row_labels), rows, n_dropped


def _nodesize(given: float | None, release: Release, n: int, p: int) -> int:
    if given is not None:
        return round(number("nodesize", given, 1, LARGEST_INTEGER))
    if (usual := release.nodesize(n, p)) < 1:
        raise ValueError(
            f"'data' has only {n} complete rows, for which the default 'nodesize' is below 1. "
            "Give more rows, or nodesize=1."
        )
    return round(usual)


def _draw_seed(stream: Stream) -> int:
    return round(1 + 999_999 * float(stream.runif(1)[0]))


def _score(plan: Plan, forest: Forest, leaves: Ints) -> tuple[Rules, dict[int, Any] | None]:
    progress = "Scoring rules" if plan.verbose else None
    sds = np.sqrt(by_row(variance, plan.columns))
    scaled = plan.columns / np.where(sds < np.finfo(float).eps, 1, sds)[:, None]
    if plan.entropy is None:
        return score_rules(forest, leaves, to_blocks(scaled), plan.n_cores, progress), None
    rules = score_rules(forest, leaves, to_blocks(scaled[:0]), plan.n_cores)
    x = plan.encoding.frame(plan.columns.T, plan.row_labels)
    return rules, plan.entropy.score(forest, rules, scaled.T.copy(), x, progress)
