"""The fitted MARS model: R's fields, prediction, and views of it in the data's own units."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..display import html
from ..engines.mars.fit import Fit
from ..engines.mars.logistic import logistic_refit, probabilities
from ..engines.mars.problem import Problem
from ..engines.mars.terms import ABOVE, basis_matrix
from ..rbase.arguments import choice, count, number
from ..rbase.arrays import Bools, Floats
from ..rbase.conditions import listed, quoted, require_extra, warn
from ..rbase.names import make_unique
from . import earth_terms
from .earth_fields import EarthFields
from .earth_input import Encoder, Responses
from .earth_terms import Factor, Term

_WHY_IT_ENDED = {
    1: "nk leaves no room for a term",
    2: "GRSq fell to -Inf",
    3: "GRSq fell below -10",
    4: "RSq rose by less than thresh",
    5: "RSq reached 1 - thresh",
    6: "no new term raises RSq",
    7: "nk was reached",
}


class EarthModel(EarthFields):
    """A MARS model, as `earth` returns it and as ``fs_mars`` holds it in ``finalModel``.

    The attributes are R's, on the scale of the fit, which in ``fs_mars`` is standardised.
    `formula`, `basis`, `term_table`, `to_statsmodels` and `predict` work in the data's own units.

    Attributes
    ----------
    dirs, cuts : DataFrame
        Every term of the forward pass, by encoded column. In ``dirs``, 1 is ``max(0, x - cut)``,
        -1 is ``max(0, cut - x)``, 2 is ``x`` and 0 is absent.
    selected_terms : ndarray
        The 0-based rows of ``dirs`` that pruning kept.
    coefficients, fitted_values, residuals : DataFrame
        Of the least squares fit, a column per response.
    glm_coefficients : DataFrame or None
        Of the logistic refit.
    rss, gcv, rsq, grsq : float
        Of the least squares fit, over all responses.
    rss_per_subset, gcv_per_subset : ndarray
        Entry k - 1 is for the best subset of k terms.
    termcond : int
        Why the forward pass ended, in R's numbers; printing the model spells it out.
    logistic : named tuple or None
        The refit's ``converged``, ``saturated``, ``iterations`` and ``deviance``, by response.
    levels : list or None
        The classes, if the response has any.
    """

    def predict(self, newdata: Any = None, type: str = "link", thresh: float = 0.5) -> Any:
        """Predict new rows, as R's ``predict.earth``.

        Parameters
        ----------
        newdata : data frame or array, optional
            Rows with the fit's columns, in any order; others are ignored. By default, the rows
            of the fit. A row that lacks a value which the model uses gets a missing prediction.
        type : {"link", "response", "class"}
            After a logistic refit, "link" gives log odds and "response" probabilities. Without
            one, both give the least squares prediction.
        thresh : float
            With two classes, the second is predicted above this response.

        Returns
        -------
        DataFrame or Series
            A column per response, or for "class" a categorical series.
        """
        kind, thresh = choice("type", type, ("link", "response", "class")), number("thresh", thresh)
        if kind == "class" and self.levels is None:
            raise ValueError(
                "type='class' needs a fit to one response with classes. Use type='response', or "
                "fit again with y as fs.factor(y)."
            )
        basis, rows = self._basis_and_rows(newdata)
        values = self._evaluate(basis, kind)
        if kind != "class":
            return self._by_response(values, rows)
        codes = values.argmax(axis=0) if len(values) > 1 else (values[0] > thresh).astype(np.int64)
        levels = self.levels or []
        codes = np.where(np.isnan(values[0]), -1, np.minimum(codes, len(levels) - 1))
        return pd.Series(pd.Categorical.from_codes(codes, levels), rows)

    def predict_columns(self, columns: Floats, type: str = "link") -> Floats:
        """Predict from unchecked encoded columns (p, n) in their own units. Returns (n, r)."""
        return self._evaluate(self._basis_of(columns), type).T

    def formula(self, digits: int = 7) -> str:
        """The model as an equation per response, with ``digits`` significant digits."""
        digits = count("digits", digits, 1, 17)
        left = "{}" if self.logistic is None else "logit({})"
        return "\n\n".join(
            earth_terms.formula(left.format(name), self._selected(), row, digits)
            for name, row in zip(self._responses.names, self._own_coefficients(), strict=True)
        )

    def term_table(self) -> pd.DataFrame:
        """The formula's coefficients: a row per column of `basis`, a column per response."""
        return self._by_response(self._own_coefficients(), self._expressions())

    def basis(self, newdata: Any = None) -> pd.DataFrame:
        """The selected terms' values on ``newdata``, or on the rows of the fit.

        ``basis(newdata) @ term_table()`` is the prediction, on the scale of the link.
        """
        basis, rows = self._basis_and_rows(newdata)
        return pd.DataFrame(basis.T * self._units(), rows, self._expressions())

    def to_statsmodels(self, response: Hashable | None = None) -> Any:
        """A fitted statsmodels ``OLS`` on `basis`, or a binomial ``GLM`` after a logistic refit.

        Its p-values and intervals are optimistic. They assume terms fixed in advance, but these
        were picked from thousands for how well they fit the same rows; classes that ``fs_mars``
        up-sampled also count some rows twice. For valid ones, fit `basis` of fresh rows.

        ``response`` names the response or class to take, if there are several.
        """
        names = self._responses.names
        wanted = names[0] if response is None and len(names) == 1 else response
        if not pd.api.types.is_hashable(wanted) or wanted not in set(names):
            raise ValueError(f"'response' must be one of {listed(names)}, not {quoted(response)}.")
        api, basis = require_extra("statsmodels.api", "stats"), self.basis()
        r = names.index(wanted)
        y = pd.Series(self._responses.values[r], basis.index, name=str(wanted), copy=True)
        if self.logistic is None:
            return api.OLS(y, basis).fit(method="qr")
        return api.GLM(y, basis, api.families.Binomial()).fit(self._own_coefficients()[r])

    def __repr__(self) -> str:
        lines = [f"{name}: {value}" for name, value in self._facts().items()]
        return "\n".join([f"<{self._title()}>", self.formula(), "", *lines])

    def _repr_html_(self) -> str:
        return html.card(
            self._title(), html.preformatted(self.formula()), html.facts(self._facts())
        )

    def _title(self) -> str:
        return "earth model" if self.logistic is None else "earth model with a logistic refit"

    def _facts(self) -> dict[str, str]:
        used = len({factor.name for term in self._selected() for factor in term})
        return {
            "Selected": f"{len(self._chosen)} of {len(self._terms)} terms, "
            f"{used} of {len(self._column_names)} predictors",
            "Forward pass ended": _WHY_IT_ENDED[self.termcond],
            "Least squares fit": f"GCV {self.gcv:.7g}, RSS {self.rss:.7g}, "
            f"GRSq {self.grsq:.4g}, RSq {self.rsq:.4g}",
        }

    def _selected(self) -> list[Term]:
        return [self._terms[term] for term in self._chosen]

    def _expressions(self) -> list[Hashable]:
        return make_unique(earth_terms.expressions(self._selected()))

    def _units(self) -> Floats:
        """What each selected term was divided by through standardising."""
        return np.array([math.prod(f.scale for f in term) for term in self._selected()], float)

    def _final_coefficients(self) -> Floats:
        return self._least_squares if self.logistic is None else self.logistic.coefficients

    def _own_coefficients(self) -> Floats:
        return self._final_coefficients() / self._units()

    def _basis_and_rows(self, newdata: Any) -> tuple[Floats, pd.Index]:
        if newdata is None:
            return self._chosen_basis, self._row_labels
        table = self._encoder.read(newdata)
        return self._basis_of(self._encoder.design.matrix(table).T), table.row_labels

    def _basis_of(self, columns: Floats) -> Floats:
        dirs, cuts = self._fit.dirs[self._chosen], self._fit.cuts[self._chosen]
        used = np.flatnonzero(dirs.any(axis=0))
        scaled = np.ascontiguousarray(columns[used])
        scaled -= self._center[used, None]
        scaled /= self._scale[used, None]
        return basis_matrix(dirs.take(used, axis=1), cuts.take(used, axis=1), scaled)

    def _evaluate(self, basis: Floats, kind: str) -> Floats:
        if self.logistic is not None and kind != "link":
            return probabilities(self.logistic.coefficients, basis)
        return self._final_coefficients() @ basis


def build_model(
    problem: Problem,
    fit: Fit,
    nprune: int | None,
    *,
    encoder: Encoder,
    row_labels: pd.Index,
    response_names: Sequence[Hashable],
    levels: Sequence[Any] | None = None,
    pruned: bool = True,
    glm: bool = False,
    max_iterations: int = 100,
    center: Floats | None = None,
    scale: Floats | None = None,
) -> EarthModel:
    """Choose the terms of ``fit``, refit them if ``glm``, and name everything.

    ``center`` and ``scale`` are what the problem's columns were standardised by.
    """
    column_names = encoder.design.names
    if pruned:
        chosen = fit.selected(fit.best_size(nprune))
        coefficients = fit.coefficients(len(chosen))
    else:
        chosen = np.arange(len(fit.dirs))[:nprune]
        coefficients = fit.leading_coefficients(len(chosen), problem.responses)
    basis = fit.basis[chosen]
    logistic = logistic_refit(basis, problem.responses, max_iterations) if glm else None
    center = np.zeros(len(column_names)) if center is None else center
    scale = np.ones(len(column_names)) if scale is None else scale
    return EarthModel(
        fit._replace(basis=np.empty((len(fit.basis), 0))),
        chosen,
        coefficients,
        basis,
        logistic,
        _describe_terms(fit, problem.ascending, column_names, center, scale),
        column_names,
        Responses(problem.responses, list(response_names), None if levels is None else [*levels]),
        center,
        scale,
        encoder,
        row_labels,
    )


def warn_of_logistic_trouble(converged: Bools, saturated: Bools) -> None:
    """The two warnings of R's ``glm.fit``, given a flag per fit."""
    if not converged.all():
        warn("The logistic fit did not converge.")
    if saturated.any():
        warn("The logistic fit gave fitted probabilities numerically 0 or 1.")


def _describe_terms(
    fit: Fit, ascending: Floats, names: Sequence[Hashable], center: Floats, scale: Floats
) -> list[Term]:
    terms: list[Term] = [()] * len(fit.dirs)
    for term, j in np.argwhere(fit.dirs).tolist():
        cut, spread = fit.cuts.item(term, j), ascending.item(j, -1) - ascending.item(j, 0)
        is_count = cut == 0.0 and fit.dirs[term, j] == ABOVE and earth_terms.is_count(ascending[j])
        units = (center.item(j), scale.item(j))
        terms[term] += (Factor(names[j], fit.dirs.item(term, j), cut, *units, spread, is_count),)
    return terms
