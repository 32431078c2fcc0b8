"""earth's ``evimp``: credit each predictor with the improvements of the subsets that use it."""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from .fit import Fit


class Importance(NamedTuple):
    """One entry per predictor."""

    nsubsets: Ints
    gcv: Floats
    rss: Floats
    used: Bools  # by the final model


def importance(fit: Fit, size: int, terms: Ints | None = None) -> Importance:
    """The importances for a model of ``size`` terms: the best ones, unless ``terms`` are given."""
    uses = fit.subsets[:size] @ (fit.dirs != 0)
    used = np.asarray(uses[-1] if terms is None else fit.dirs[terms].any(axis=0))
    return Importance(
        uses.sum(axis=0), _credit(fit.gcv[:size], uses), _credit(fit.rss[:size], uses), used
    )


def _credit(criterion: Floats, uses: Bools) -> Floats:
    with np.errstate(invalid="ignore"):  # an unpruned model's GCV can be infinite
        falls = criterion[:-1] - criterion[1:]
        totals: Floats = np.where(uses[1:], falls[:, None], 0.0).sum(axis=0)
        largest = np.abs(totals).max()
        if totals.size == 1 or largest == 0.0:  # evimp leaves a lone predictor unscaled
            return totals
        scaled: Floats = 100.0 * np.sign(totals) * np.sqrt(np.abs(totals) / largest)
    return scaled
