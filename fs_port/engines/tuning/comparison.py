"""The candidates' measures over all resamples, and the choice of the best."""

import math
from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats
from ...rbase.sums import mean, variance

# R refits the kept terms, so one model reached at two degrees ties exactly. Here its
# coefficients come from either forward pass, and agree only to rounding.
_SAME_RMSE = 1e-11


class Comparison(NamedTuple):
    """`measures` is (candidates, measure `names`, resamples); `pairs` are (degree, nprune)."""

    pairs: list[tuple[int, int]]
    names: tuple[str, ...]
    measures: Floats

    @property
    def metric(self) -> str:
        """The measure that decides."""
        return next(name for name in ("RMSE", "ROC", "Accuracy") if name in self.names)

    def means(self, name: str) -> list[float]:
        """Each candidate's mean over the resamples in which the measure is defined."""
        return [mean(values) if len(values) else math.nan for values in self._defined(name)]

    def deviations(self, name: str) -> list[float]:
        """The standard deviations that go with `means`."""
        return [math.sqrt(variance(values)) for values in self._defined(name)]

    def best(self) -> tuple[int, int] | None:
        """The lowest degree, then nprune, with the best mean. None if no mean is defined."""
        means = zip(self.pairs, self.means(self.metric), strict=True)
        defined = {pair: value for pair, value in means if not math.isnan(value)}
        if not defined:
            return None
        if self.metric == "RMSE":
            lowest = min(defined.values()) * (1 + _SAME_RMSE)
            return min(pair for pair, value in defined.items() if value <= lowest)
        return min(defined, key=lambda pair: (-defined[pair], pair))

    def _defined(self, name: str) -> list[Floats]:
        return [row[~np.isnan(row)] for row in self.measures[:, self.names.index(name)]]
