"""The fields of R's ``earth`` object, made from a fit's arrays when they are asked for."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engines.mars.fit import Fit
from ..engines.mars.importance import Importance, importance
from ..engines.mars.logistic import Logistic
from ..rbase.arrays import Floats, Ints
from ..rbase.table import label_index
from . import earth_terms
from .earth_input import Encoder, Responses
from .earth_terms import Term


@dataclass(frozen=True, eq=False, repr=False)
class EarthFields:
    """What an `EarthModel` holds. Its docstring describes the attributes."""

    _fit: Fit  # without its basis
    _chosen: Ints
    _least_squares: Floats
    _chosen_basis: Floats
    logistic: Logistic | None
    _terms: list[Term]
    _column_names: Sequence[Hashable]
    _responses: Responses
    _center: Floats
    _scale: Floats
    _encoder: Encoder
    _row_labels: pd.Index

    @property
    def dirs(self) -> pd.DataFrame:
        return self._by_term_and_column(self._fit.dirs.astype(np.int64))

    @property
    def cuts(self) -> pd.DataFrame:
        return self._by_term_and_column(self._fit.cuts)

    @property
    def selected_terms(self) -> Ints:
        return self._chosen.copy()

    @property
    def coefficients(self) -> pd.DataFrame:
        return self._by_response(self._least_squares, self._selected_names())

    @property
    def glm_coefficients(self) -> pd.DataFrame | None:
        if self.logistic is None:
            return None
        return self._by_response(self.logistic.coefficients, self._selected_names())

    @property
    def fitted_values(self) -> pd.DataFrame:
        return self._by_response(self._least_squares @ self._chosen_basis, self._row_labels)

    @property
    def residuals(self) -> pd.DataFrame:
        return self._responses.values.T - self.fitted_values

    @property
    def rss(self) -> float:
        return float(self._fit.raw_rss[len(self._chosen) - 1])

    @property
    def gcv(self) -> float:
        return float(self._fit.raw_gcv[len(self._chosen) - 1])

    @property
    def rsq(self) -> float:
        return _explained(self.rss, float(self._fit.raw_rss[0]))

    @property
    def grsq(self) -> float:
        return _explained(self.gcv, float(self._fit.raw_gcv[0]))

    @property
    def rss_per_subset(self) -> Floats:
        return self._fit.rss

    @property
    def gcv_per_subset(self) -> Floats:
        return self._fit.gcv

    @property
    def termcond(self) -> int:
        return self._fit.termcond

    @property
    def levels(self) -> list[Any] | None:
        return self._responses.levels

    @property
    def column_names(self) -> list[Hashable]:
        """The encoded columns."""
        return list(self._column_names)

    def importance(self) -> Importance:
        """The arrays behind `evimp`, in column order."""
        return importance(self._fit, len(self._chosen), self._chosen)

    def _selected_names(self) -> list[Hashable]:
        names = earth_terms.r_names(self._terms)
        return [names[term] for term in self._chosen]

    def _by_term_and_column(self, values: Any) -> pd.DataFrame:
        columns = label_index(self._column_names)
        return pd.DataFrame(values, earth_terms.r_names(self._terms), columns, copy=True)

    def _by_response(self, values: Floats, index: Any) -> pd.DataFrame:
        return pd.DataFrame(values.T, index, label_index(self._responses.names), copy=True)


def _explained(left: float, whole: float) -> float:
    return 1.0 - left / whole if whole > 0.0 else math.nan
