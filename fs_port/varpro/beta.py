"""Importance from a regression within each rule: varPro's ``get.beta.entropy``."""

from collections.abc import Iterable
from operator import add
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engines.lasso.workspace import Settings
from ..models.lasso_input import fold_count, lasso_settings
from ..rbase.arguments import count, flag, number, seed_value
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import inform, warn
from ..rbase.random import drawing
from ..rbase.table import label_index
from .fit import UVarProFit, require_fit
from .rule_samples import RuleBatch, Rules, lasso_slopes, wald_values


class _Totals(NamedTuple):
    """What some fits of one released column add to its row."""

    sums: Floats
    counts: Ints  # per column, the fits that gave it a value
    n_averaged: int
    n_fitted: int
    n_empty: int


def get_beta_entropy(
    o: UVarProFit,
    *,
    lasso: bool = True,
    nfolds: int = 10,
    maxit: int = 2500,
    thresh: float = 1e-3,
    glm_thresh: float = 10,
    verbose: bool = False,
    seed: int | None = None,
    n_cores: int = 1,
) -> pd.DataFrame | None:
    """Measure how much each variable tells about the release of each other one.

    This is ``get.beta.entropy`` of varPro, in the release that ``o`` was made for. For each rule,
    a logistic regression on the other variables tells the rule's rows from those that releasing
    one variable lets in. Only variables of positive importance take part.

    Parameters
    ----------
    o : UVarProFit
        The result of ``uvarpro``.
    lasso : bool
        Take the sizes of a cross-validated lasso's slopes. If false, take the sizes of the Wald z
        values of an ordinary logistic fit.
    nfolds, maxit, thresh
        The lasso's settings, as in ``cv_glmnet``.
    glm_thresh : float
        With ``lasso=False``, skip a fit that has a slope of this size or more.
    verbose : bool
        Show a progress bar, and how many rules were fitted.
    seed : int, optional
        Draw the folds as R does after ``set.seed(seed)``. By default, from the shared stream.
    n_cores : int
        How many workers share the fits. It never changes the result.

    Returns
    -------
    pandas.DataFrame or None
        A row per released variable, with the mean over its fitted rules. ``attrs`` counts the
        rules: ``n_fitted``, ``n_skipped`` and, among the fitted, ``n_empty`` that selected
        nothing. From ``varpro_version="2.0.0"`` on, those are left out of the means. None, with
        a warning, if there is no row.

    Notes
    -----
    As in R, a rule is skipped if some variable is zero in all its rows, or if a training set has
    under two rows of a class. The folds are those of R with ``papply = lapply``. Unlike in R, a
    bad setting is an error instead of failing every fit.

    Examples
    --------
    >>> import fs_port as fs
    >>> o = fs.uvarpro(fs.datasets.boston_housing(), ntree=3, max_rules_tree=10, seed=1)
    >>> beta = fs.get_beta_entropy(o, seed=1)
    >>> beta.attrs
    {'n_fitted': 28, 'n_skipped': 14, 'n_empty': 0}
    """
    fit = require_fit(o)
    settings, nfolds = lasso_settings(thresh, maxit), fold_count(nfolds)
    glm_thresh = number("glm_thresh", glm_thresh, 0, exclusive=True)
    lasso, verbose = flag("lasso", lasso), flag("verbose", verbose)
    seed, n_cores = seed_value(seed), count("n_cores", n_cores)
    rules = Rules(fit)
    with drawing(seed) as stream:
        if lasso:
            arguments = settings, fit.release.counts_empty_fits
            totals = rules.run(_lasso_totals, arguments, (stream, nfolds), n_cores, verbose)
        else:
            totals = rules.run(_wald_totals, (glm_thresh,), None, n_cores, verbose)
        return _mean_by_released(totals, rules, verbose)


def _totals(values: Floats, n_fitted: int, n_empty: int = 0) -> _Totals:
    counts = (~np.isnan(values)).sum(axis=0)
    return _Totals(np.nansum(values, axis=0), counts, len(values), n_fitted, n_empty)


def _lasso_totals(batch: RuleBatch, settings: Settings, counts_empty_fits: bool) -> _Totals:
    slopes, _ = lasso_slopes(batch, settings)
    selecting = slopes[slopes.any(axis=1)]
    averaged = slopes if counts_empty_fits else selecting
    return _totals(averaged, len(slopes), len(slopes) - len(selecting))


def _wald_totals(batch: RuleBatch, largest_slope: float) -> _Totals:
    values = wald_values(batch, largest_slope)
    return _totals(values, len(values))


def _mean_by_released(
    batches: Iterable[tuple[int, _Totals]], rules: Rules, verbose: bool
) -> pd.DataFrame | None:
    rows: dict[int, _Totals] = {}
    for released, totals in batches:
        rows[released] = _Totals(*map(add, rows[released], totals)) if released in rows else totals
    n_fitted = sum(row.n_fitted for row in rows.values())
    tally = rules.tally(n_fitted, sum(row.n_empty for row in rows.values()))
    rows = {released: row for released, row in rows.items() if row.n_averaged}
    if not rows:
        warn(f"There is no beta matrix. {rules.why_no_fit(tally)}")
        return None
    if verbose:
        inform(str(tally))
    with np.errstate(invalid="ignore"):
        means = np.array([row.sums / row.counts for row in rows.values()])
    labels = label_index(rules.labels)
    beta = pd.DataFrame(means, labels[list(rows)], labels)
    beta.attrs.update(tally._asdict())
    return beta
