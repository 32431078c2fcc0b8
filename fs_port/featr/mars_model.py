"""The tuned model in `fs_mars(...).model`: the counterpart of caret's `train` object."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..display import html
from ..engines.tuning.class_measures import class_probabilities, predicted_classes
from ..engines.tuning.comparison import Comparison
from ..engines.tuning.folds import Resample
from ..engines.tuning.scaling import Scaling
from ..models.earth_input import Encoder
from ..models.earth_model import EarthModel
from ..rbase.arguments import choice
from ..rbase.arrays import Bools, Floats, Ints
from ..rbase.named_list import NamedList
from ..rbase.table import Column, label_index
from .tuning_plot import plot_tuning

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Control:
    """How the training rows were resampled, as caret's `trainControl`.

    `index` and `indexOut` map each resample's name to the 0-based positions, among the training
    rows, that it was fitted on and scored on.
    """

    number: int
    repeats: int
    search: str
    resamples: list[Resample]

    @cached_property
    def index(self) -> NamedList:
        """The rows that each resample was fitted on."""
        return NamedList({resample.name: resample.fitted_rows() for resample in self.resamples})

    @cached_property
    def indexOut(self) -> NamedList:
        """The rows that each resample was scored on."""
        return NamedList({resample.name: resample.held_rows() for resample in self.resamples})

    def __repr__(self) -> str:
        times = "once" if self.repeats == 1 else f"{self.repeats} times"
        return f"{self.search} search, {self.number}-fold cross-validation run {times}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TunedMars:
    """A MARS model and the tuning that chose it, as caret 7.0.1's ``train`` object.

    Attributes
    ----------
    results : pandas.DataFrame
        Each candidate's mean and standard deviation (``...SD``) of every measure.
    resample : pandas.DataFrame
        Each candidate's measures on each resample.
    bestTune : dict
        The chosen ``nprune`` and ``degree``.
    metric : str
        The measure that chose them.
    finalModel : EarthModel
        Their fit on all training rows. Its knots and coefficients are on the standardised scale.
    preProcess : dict
        The ``mean`` and ``std`` of that scale, for each encoded column.
    control : Control
        The resampling, with the rows of each resample in ``index`` and ``indexOut``.
    levels : list of str or None
        The classes, as R spells them.
    dropped : dict
        Counts of ``incomplete_rows``, of ``unsampled_rows`` beyond ``sample_size``, and of
        ``failed_fits`` in resampling. R has no such field.
    """

    finalModel: EarthModel
    bestTune: NamedList
    control: Control
    dropped: NamedList
    comparison: Comparison
    encoder: Encoder
    scaling: Scaling
    response: Column  # without rows
    training_columns: Floats  # the design matrix, (p, n)
    training_labels: pd.Index

    @property
    def metric(self) -> str:
        """The measure that chose `bestTune`."""
        return self.comparison.metric

    @property
    def levels(self) -> list[str] | None:
        """The classes, or None in regression."""
        return list(self.response.levels) or None

    @property
    def preProcess(self) -> NamedList:
        """What the final fit subtracted from each encoded column, and divided it by."""
        names, (center, scale, _) = label_index(self.encoder.design.names), self.scaling
        return NamedList(mean=pd.Series(center, names), std=pd.Series(scale, names))

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each candidate, by nprune and then degree."""
        comparison = self.comparison
        table = pd.DataFrame(
            self._parameters(1)
            | {name: comparison.means(name) for name in comparison.names}
            | {f"{name}SD": comparison.deviations(name) for name in comparison.names}
        )
        labelled = table.sort_values(["degree", "nprune"], ignore_index=True)
        return labelled.sort_values(["nprune", "degree"])

    @cached_property
    def resample(self) -> pd.DataFrame:
        """A row for each resample and candidate, in the order of fitting."""
        comparison, names = self.comparison, [r.name for r in self.control.resamples]
        by_measure = comparison.measures.transpose(1, 2, 0).reshape(len(comparison.names), -1)
        return pd.DataFrame(
            self._parameters(len(names))
            | dict(zip(comparison.names, by_measure, strict=True))
            | {"Resample": np.repeat(names, len(comparison.pairs))}
        )

    def predict(self, newdata: Any = None, type: str = "raw") -> pd.Series | pd.DataFrame:
        """Predict raw rows.

        Parameters
        ----------
        newdata : data frame or array, optional
            Rows with the candidate predictors, in any order and among any other columns. An array
            has the columns of the data, with or without the target. By default, the training rows.
        type : {"raw", "prob"}
            Numbers or classes, or the probability of each class.

        Returns
        -------
        pandas.Series or pandas.DataFrame
            With the row labels of ``newdata``. A row that lacks a candidate predictor gets a
            missing value, where R leaves the row out.
        """
        wants_probabilities = choice("type", type, ("raw", "prob")) == "prob"
        if wants_probabilities and not self.levels:
            raise ValueError("type='prob' needs a target with classes. Use type='raw'.")
        columns, labels = self.training_columns, self.training_labels
        if newdata is not None:
            table = self.encoder.read(newdata)
            columns, labels = self.encoder.design.matrix(table).T, table.row_labels
        incomplete = np.asarray(np.isnan(columns).any(axis=0))
        fitted = self.fitted(np.where(incomplete, 0.0, columns) if incomplete.any() else columns)
        if not wants_probabilities:
            return self.as_predictions(fitted, labels, incomplete)
        shares = np.where(incomplete, np.nan, class_probabilities(fitted)[0])
        return pd.DataFrame(shares.T, labels, self.levels)

    def formula(self, digits: int = 7) -> str:
        """The final model as a formula in the data's own units, to `digits` significant digits."""
        return self.finalModel.formula(digits)

    def plot(self, metric: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the tuning curves, a line per degree, as caret's ``plot`` does.

        Parameters
        ----------
        metric : str, optional
            A measure in ``results``. By default, the one that chose ``bestTune``.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, in a new figure.
        """
        return plot_tuning(self, metric, ax)

    def plot_shapes(self, variables: Any = None, *, ax: Any = None) -> "list[Axes]":
        """Draw each predictor's partial dependence in the data's own units, a panel each.

        Parameters
        ----------
        variables : label or list of labels, optional
            The predictors to show. By default the selected ones, best first, up to 16.
        ax : Axes or array of Axes, optional
            One for each panel. By default, a new figure.
        """
        from .shape_plot import plot_shapes  # it ranks as the report does, which imports this class

        return plot_shapes(self, variables, ax)

    def fitted(self, columns: Floats) -> Floats:
        """The final model's responses, (1, responses, n), for a design matrix (p, n)."""
        return np.ascontiguousarray(self.finalModel.predict_columns(columns, "response").T)[None]

    def as_predictions(
        self, fitted: Floats, labels: pd.Index, incomplete: Bools | bool = False
    ) -> pd.Series:
        """What `fitted` gave, as the numbers or classes that `predict` returns."""
        values: Floats | Ints = predicted_classes(fitted)[0] if self.levels else fitted[0, 0]
        column = replace(self.response, values=np.where(incomplete, np.nan, values))
        cells = column.categorical() if self.levels else column.values
        return pd.Series(cells, labels, name=column.label, copy=False)

    def __repr__(self) -> str:
        lines = [f"{name}: {value}" for name, value in self._facts().items()]
        table = self._main_results().to_string(index=False, max_rows=20, float_format="%.4g")
        return "\n".join([self._title(), *lines, "", table])

    def _repr_html_(self) -> str:
        table = self._main_results()
        return html.card(
            self._title(),
            html.facts(self._facts()),
            html.table(list(table.columns), table.itertuples(index=False)),
            html.preformatted(self.formula()),
        )

    def _parameters(self, n_resamples: int) -> dict[str, Any]:
        degree, nprune = np.tile(np.array(self.comparison.pairs).T, n_resamples)
        if len(self.comparison.pairs) == 1:  # caret's order for a single candidate
            return {"nprune": nprune, "degree": degree}
        return {"degree": degree, "nprune": nprune}

    def _main_results(self) -> pd.DataFrame:
        names = (name for name in self.comparison.names if not name.startswith("Mean_"))
        return self.results[["degree", "nprune", *names]]

    def _title(self) -> str:
        return f"MARS {'classification' if self.levels else 'regression'} of {self.response.label}"

    def _facts(self) -> dict[str, str]:
        n_columns, n_rows = self.training_columns.shape
        best = self.bestTune
        facts = {
            "Trained on": f"{n_rows:,} rows, {n_columns:,} encoded columns",
            "Tuning": repr(self.control),
            f"Best by {self.metric}": f"degree {best['degree']}, nprune {best['nprune']}",
        }
        losses = [f"{name.replace('_', ' ')}: {n:,}" for name, n in self.dropped.items() if n]
        return facts | {"Dropped": ", ".join(losses)} if losses else facts
