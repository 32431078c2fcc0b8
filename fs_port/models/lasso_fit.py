"""What `cv_glmnet` returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..display import html
from ..engines.lasso.workspace import Outcomes, Workspace
from ..rbase.arguments import choice, items, number
from ..rbase.arrays import Floats, Ints
from ..rbase.frames import is_vector
from ..rbase.newdata import align
from ..rbase.screening import refuse_infinite
from ..rbase.table import Column, label_index
from .lasso_input import as_matrix


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnetFit:
    """A lasso path with its cross-validated deviance. The arrays have an entry per lambda.

    Attributes
    ----------
    lambda_ : ndarray
        The penalties, descending.
    cvm, cvsd : ndarray
        The mean held-out deviance and its standard error.
    lambda_min, lambda_1se : float
        The lambda of the least ``cvm``, and the largest within one standard error of it.
    coefficients : ndarray
        A row per lambda: the intercept, then the slopes on the scale of ``x``.
    dev_ratio : ndarray
        The share of the null deviance explained on all rows.
    npasses : int
        Passes over the columns along the path of all rows.
    classnames : list of str
        The two classes. Probabilities are those of the second.
    foldid : ndarray
        Each row's fold, from 0.
    """

    lambda_: Floats
    cvm: Floats
    cvsd: Floats
    lambda_min: float
    lambda_1se: float
    coefficients: Floats
    dev_ratio: Floats
    npasses: int
    classnames: list[str]
    foldid: Ints
    _schema: tuple[Column, ...]

    @property
    def nzero(self) -> Ints:
        """The number of slopes that are not zero, per lambda."""
        return np.asarray(np.count_nonzero(self.coefficients[:, 1:], axis=1), np.int64)

    def coef(self, s: Any = "lambda.1se") -> Any:
        """The intercept and slopes, as R's ``coef`` gives them.

        Parameters
        ----------
        s : "lambda.1se", "lambda.min", float or list of them
            The penalty. Between two lambdas of the path the coefficients are interpolated;
            beyond its ends they stay as they are there.

        Returns
        -------
        pandas.Series
            Or, for a list, a DataFrame with a column for each penalty.
        """
        terms = label_index(["(Intercept)", *(column.label for column in self._schema)])
        return _by_penalty(self._coefficients_at(s), terms, s)

    def predict(self, newx: Any, s: Any = "lambda.1se", type: str = "link") -> Any:
        """Predict new rows, as R's ``predict`` does.

        Parameters
        ----------
        newx : data frame or 2-D array
            A frame's columns are found by label, an array's by position. A row with a missing
            value in a selected column gets a missing prediction.
        s : "lambda.1se", "lambda.min", float or list of them
            The penalty, as in ``coef``.
        type : "link", "response" or "class"
            The log-odds of the second class, its probability, or the likelier class.

        Returns
        -------
        pandas.Series
            Or, for a list ``s``, a DataFrame with a column for each penalty.
        """
        type = choice("type", type, ("link", "response", "class"))
        coefficients = self._coefficients_at(s)
        table = align(newx, self._schema, argument="newx")
        refuse_infinite(table)
        matrix, slopes = as_matrix(table), coefficients[1:]
        missing = np.isnan(matrix)
        link = coefficients[0] + np.where(missing, 0, matrix) @ slopes
        link[missing @ (slopes != 0)] = np.nan
        return _by_penalty(self._on_scale(link, type), table.row_labels, s)

    def _on_scale(self, link: Floats, scale: str) -> Any:
        if scale == "class":
            names = np.array(self.classnames, object)[(link > 0).astype(int)]
            return np.where(np.isnan(link), np.array(None), names)
        with np.errstate(over="ignore"):
            return link if scale == "link" else 1 / (1 + np.exp(-link))

    def _penalty(self, s: object) -> float:
        if not isinstance(s, str):
            return number("s", s, 0)
        named = {"lambda.1se": self.lambda_1se, "lambda.min": self.lambda_min}
        return named[choice("s", s.replace("_", "."), list(named))]

    def _coefficients_at(self, s: Any) -> Floats:
        """A column for each penalty."""
        penalties = [self._penalty(one) for one in (items("s", s) if is_vector(s) else [s])]
        places = np.interp(np.negative(penalties), -self.lambda_, np.arange(len(self.lambda_)))
        left, right = np.floor(places).astype(int), np.ceil(places).astype(int)
        path = self.coefficients.T
        return np.asarray(path[:, left] + (places - left) * (path[:, right] - path[:, left]))

    def _choices(self) -> pd.DataFrame:
        places = [np.argmax(self.lambda_ <= s) for s in (self.lambda_min, self.lambda_1se)]
        columns = {"lambda": self.lambda_, "cvm": self.cvm, "cvsd": self.cvsd, "nzero": self.nzero}
        return pd.DataFrame(columns).iloc[places].set_axis(["lambda.min", "lambda.1se"])

    def _title(self) -> str:
        return (
            f"Two-class lasso ({self.classnames[1]} against {self.classnames[0]}): "
            f"{len(self.foldid):,} rows, {len(self._schema):,} columns, "
            f"{self.foldid.max() + 1} folds"
        )

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._choices().to_string(float_format='{:.4g}'.format)}"

    def _repr_html_(self) -> str:
        choices, coefficients = self._choices(), self.coef()
        return html.card(
            self._title(),
            html.table(["", *choices.columns], choices.itertuples()),
            html.table(["term", "at lambda.1se"], coefficients[coefficients != 0].items()),
        )


def _by_penalty(values: Any, index: pd.Index, s: Any) -> Any:
    if is_vector(s):
        return pd.DataFrame(values, index, label_index(s))
    return pd.Series(values[:, 0], index, name=s)


def pack_fit(
    schema: tuple[Column, ...], classes: list[str], folds: Ints, outcomes: Outcomes, work: Workspace
) -> CvGlmnetFit:
    """Copy the one sample's results out of the workspace."""
    path, curve = work.full_path, work.curve
    length = path.size[0].length
    return CvGlmnetFit(
        lambda_=path.lambdas[:length].copy(),
        cvm=curve.cvm[:length].copy(),
        cvsd=curve.cvsd[:length].copy(),
        lambda_min=float(path.lambdas[outcomes.best[0]]),
        lambda_1se=float(path.lambdas[outcomes.sparsest[0]]),
        coefficients=np.roll(path.coefficients[:length], 1, axis=1),
        dev_ratio=path.dev_ratio[:length].copy(),
        npasses=int(path.size[0].passes),
        classnames=classes,
        foldid=folds,
        _schema=schema,
    )
