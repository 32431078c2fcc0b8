"""How well classes were predicted (caret::twoClassSummary and multiClassSummary).

`fitted` is what the logistic fits give, (models, responses, n): one response for two classes,
otherwise one for each class. A measure that is undefined comes out as NaN.
"""

import numpy as np

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_kernel
from ...rbase.sums import add
from .curves import ranking_areas

TWO_CLASS_MEASURES = ("ROC", "Sens", "Spec")
MULTI_CLASS_MEASURES = (
    "logLoss",
    "AUC",
    "prAUC",
    "Accuracy",
    "Kappa",
    "Mean_F1",
    "Mean_Sensitivity",
    "Mean_Specificity",
    "Mean_Pos_Pred_Value",
    "Mean_Neg_Pred_Value",
    "Mean_Precision",
    "Mean_Recall",
    "Mean_Detection_Rate",
    "Mean_Balanced_Accuracy",
)
_LEAST_PROBABILITY = 1e-15
# Classes that tie on paper go to the first, on every machine. In R, its BLAS's rounding decides.
_CLEARLY_ABOVE = 1 + 1e-14


def predicted_classes(fitted: Floats) -> Ints:
    """(models, n): the second of two classes above one half, or else the first likeliest."""
    if fitted.shape[1] == 1:
        return (fitted[:, 0] > 0.5 * _CLEARLY_ABOVE).astype(np.int64)
    classes: Ints = (fitted * _CLEARLY_ABOVE >= fitted.max(axis=1, keepdims=True)).argmax(axis=1)
    return classes


def class_probabilities(fitted: Floats) -> Floats:
    """(models, classes, n), summing to 1 over the classes."""
    if fitted.shape[1] == 1:
        return np.concatenate((1 - fitted, fitted), axis=1)
    shares = np.empty(fitted.shape)
    _divide_by_totals(np.ascontiguousarray(fitted), shares)
    return shares


@lean_kernel
def _divide_by_totals(fitted: Floats, shares: Floats) -> None:
    """Totals are rounded once, as in R: their last bit ranks the rows that are all but certain."""
    n_models, n_classes, n = fitted.shape
    for m in range(n_models):
        for i in range(n):
            high = low = 0.0
            for k in range(n_classes):
                high, low = add(high, low, fitted[m, k, i])
            for k in range(n_classes):
                shares[m, k, i] = fitted[m, k, i] / (high + low)


def confusion_counts(predicted: Ints, observed: Ints, n_classes: int) -> Ints:
    """(models, predicted class, observed class) for `predicted` (models, n)."""
    n_models = len(predicted)
    cells = (np.arange(n_models)[:, np.newaxis] * n_classes + predicted) * n_classes + observed
    counts = np.bincount(cells.ravel(), minlength=n_models * n_classes**2)
    return counts.reshape(n_models, n_classes, n_classes)


@np.errstate(invalid="ignore")
def agreement(counts: Ints) -> tuple[Floats, Floats]:
    """Accuracy and Cohen's kappa of each confusion table."""
    n = counts[0].sum()
    accuracy = counts.trace(axis1=1, axis2=2) / n
    by_chance = (counts.sum(axis=1) * counts.sum(axis=2)).sum(axis=1) / n**2
    return accuracy, (accuracy - by_chance) / (1 - by_chance)


@np.errstate(invalid="ignore")
def two_class_measures(fitted: Floats, observed: Ints) -> Floats:
    """A row of `TWO_CLASS_MEASURES` for each model. The first class is the positive one."""
    counts = confusion_counts(predicted_classes(fitted), observed, 2)
    # caret ranks by 1 - p, which merges the smallest values of p.
    roc, _ = ranking_areas(fitted - 1, (observed == 1)[np.newaxis])
    return np.concatenate((roc, counts.diagonal(axis1=1, axis2=2) / counts.sum(axis=1)), axis=1)


@np.errstate(invalid="ignore")
def multi_class_measures(fitted: Floats, observed: Ints) -> Floats:
    """A row of `MULTI_CLASS_MEASURES` for each model."""
    n_classes, n = fitted.shape[1:]
    shares = class_probabilities(fitted)
    likelihoods = shares[:, observed, np.arange(n)].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    areas = np.array(ranking_areas(shares, np.equal.outer(np.arange(n_classes), observed)))
    defined = ~np.isnan(areas[0, 0])
    counts = confusion_counts(predicted_classes(fitted), observed, n_classes)
    measures = [
        -np.log(likelihoods).sum(axis=1) / n,
        *areas[:, :, defined].sum(axis=2) / defined.sum(),
        *agreement(counts),
        *_one_against_rest(counts, n).sum(axis=2) / n_classes,
    ]
    return np.array(measures).T


def _one_against_rest(counts: Ints, n: int) -> Floats:
    """(measures, models, classes), in the order of the `Mean_` measures."""
    hits = counts.diagonal(axis1=1, axis2=2)
    actual, called = counts.sum(axis=1), counts.sum(axis=2)
    rejections = n - actual - called + hits
    recall, specificity, precision = hits / actual, rejections / (n - actual), hits / called
    balanced_accuracy = (recall + specificity) / 2
    # caret derives the predictive values from those two rates, so they are undefined with them.
    with_rates = 0 * balanced_accuracy
    return np.array(
        [
            2 * precision * recall / (precision + recall),
            recall,
            specificity,
            precision + with_rates,
            rejections / (n - called) + with_rates,
            precision,
            recall,
            hits / n,
            balanced_accuracy,
        ]
    )
