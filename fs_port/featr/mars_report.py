"""What `fs_mars` reports: the selection, and how the model fares on the test rows."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..engines.mars.importance import Importance
from ..engines.tuning import class_measures
from ..engines.tuning.curves import interpolated_pr_area, ranking_areas
from ..engines.tuning.regression_measures import regression_measures
from ..engines.tuning.target import Target
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import warn
from ..rbase.design import Design
from ..rbase.frames import PandasSource, Source
from ..rbase.named_list import NamedList
from ..rbase.table import label_index
from .mars_columns import Predictors
from .mars_model import TunedMars
from .mars_rows import Rows
from .result import fs_result

_OVERALL = label_index(["Overall"])  # built once, as it costs more than a small fit


def report(source: Source, rows: Rows, predictors: Predictors, model: TunedMars) -> fs_result:
    """Score the test rows and pack the result."""
    fitted = model.fitted(predictors.columns.take(rows.test, axis=1))
    observed = rows.target(rows.test)
    test_data = _test_data(source, rows, predictors.design)
    found = model.finalModel.importance()
    selected, scores = select_predictors(predictors.design, found)
    details = NamedList(
        predictions=model.as_predictions(fitted, test_data.index),
        metrics=holdout_metrics(fitted, observed),
        confusion_matrix=_confusion_matrix(fitted, observed) if observed.levels else None,
        varimp=_varimp(predictors.design, found),
        removed_predictors=predictors.removed,
        train_index=rows.train,
        test_data=test_data,
        n_features=len(predictors.design.schema),
    )
    return fs_result(
        selected=selected,
        scores=scores,
        method="mars",
        task="classification" if observed.levels else "regression",
        model=model,
        details=details,
        rows_used=rows.used,
    )


def select_predictors(design: Design, found: Importance) -> tuple[list[Hashable], pd.Series | None]:
    """The predictors in the final terms, best first, and a score for every candidate."""
    if not found.used.any():
        return [], None  # featR has no scores for an intercept-only model
    labels = [column.label for column in design.schema]
    ranked = found.nsubsets > 0
    best = np.full(len(labels), -np.inf)
    np.maximum.at(best, design.owners[ranked], _overall(found)[ranked])
    in_model = np.bincount(design.owners[found.used], minlength=len(labels)) > 0
    scores = np.where(in_model, best, 0.0)
    order = np.argsort(-scores, kind="stable")
    return [labels[j] for j in order[in_model[order]]], pd.Series(scores, label_index(labels))


def holdout_metrics(fitted: Floats, observed: Target) -> NamedList:
    """featR's measures of one model's responses, (1, responses, n), against the truth."""
    if not observed.levels:
        rmse, r2, mae = regression_measures(fitted[0], observed.values)[0].tolist()
        if np.isnan(r2) and len(observed.values) > 1:
            warn("R2 is undefined: the standard deviation is zero in the test rows or predictions.")
        return NamedList(RMSE=rmse, MAE=mae, R2=r2)
    accuracy, kappa = class_measures.agreement(_confusion_counts(fitted, observed))
    metrics = NamedList(Accuracy=accuracy.item(), Kappa=kappa.item())
    if len(observed.levels) == 2:
        first, is_first = 1 - fitted, observed.values == 0
        metrics["ROC_AUC"] = ranking_areas(first, is_first[np.newaxis])[0].item()
        if not np.isnan(metrics["ROC_AUC"]):
            metrics["PR_AUC"] = interpolated_pr_area(first[0, 0], is_first)
    return metrics


def _confusion_counts(fitted: Floats, observed: Target) -> Ints:
    predicted = class_measures.predicted_classes(fitted)
    return class_measures.confusion_counts(predicted, observed.codes(), len(observed.levels))


def _confusion_matrix(fitted: Floats, observed: Target) -> pd.DataFrame:
    classes = label_index(observed.levels)
    counts = _confusion_counts(fitted, observed)[0]
    return pd.DataFrame(counts, classes.rename("Prediction"), classes.rename("Reference"))


def _overall(found: Importance) -> Floats:
    return np.where(found.used, found.gcv, 0.0)


def _varimp(design: Design, found: Importance) -> NamedList:
    """caret's `varImp`: the encoded columns that some subset uses, in the order of `evimp`."""
    order = np.lexsort((-found.gcv, -found.nsubsets))[: np.count_nonzero(found.nsubsets)]
    names = label_index(design.names[j] for j in order)
    table = pd.DataFrame(_overall(found)[order, np.newaxis], names, _OVERALL.view())
    return NamedList(importance=table, model="earth")


def _test_data(source: Source, rows: Rows, design: Design) -> pd.DataFrame:
    """The test rows of the candidates and the target, which R moves last if a filter acted."""
    position_of = {label: j for j, label in enumerate(source.labels)}
    target = position_of[rows.response.label]
    positions = [*(position_of[column.label] for column in design.schema), target]
    if len(positions) == len(source.labels):
        positions.sort()
    frame = _as_pandas(source, rows.used[rows.test], positions)
    if rows.response.levels:
        frame.isetitem(positions.index(target), rows.response.take(rows.test).categorical())
    return frame


def _as_pandas(source: Source, rows: Ints, positions: list[int]) -> pd.DataFrame:
    if isinstance(source, PandasSource):
        return source.take(rows, positions)
    return pd.DataFrame({source.labels[j]: source.values(j).take(rows) for j in positions}, rows)
