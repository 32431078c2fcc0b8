"""Areas under ROC and precision-recall curves, as pROC, MLmetrics and PRROC take them."""

import math

import numpy as np

from ...rbase.arrays import Bools, Floats, Ints
from ...rbase.compiled import lean_kernel
from ...rbase.sums import add


def ranking_areas(scores: Floats, positive: Bools) -> tuple[Floats, Floats]:
    """The ROC area and the trapezoid precision-recall area, each (models, classes).

    `scores` is (models, classes, n), higher for `positive` (classes, n). Both areas are NaN for
    a class that has every row or none.
    """
    roc, precision_recall = np.empty(scores.shape[:2]), np.empty(scores.shape[:2])
    _walk_curves(scores, scores.argsort(), positive, positive.sum(axis=1), roc, precision_recall)
    return roc, precision_recall


@lean_kernel
def _walk_curves(
    scores: Floats, ascending: Ints, positive: Bools, totals: Ints, roc: Floats, pr: Floats
) -> None:
    """Sums follow pROC's, since its rounding chooses between candidates of equal area."""
    n_models, n_classes, n = scores.shape
    for m in range(n_models):
        for k in range(n_classes):
            hits, negatives = 0.0, n - totals[k]
            recall, specificity, precision = 0.0, 1.0, -1.0
            high = low = pr_area = 0.0
            for i in range(n - 1, -1, -1):
                row = ascending[m, k, i]
                hits += positive[k, row]
                if i > 0 and scores[m, k, ascending[m, k, i - 1]] == scores[m, k, row]:
                    continue
                new_recall, new_precision = hits / totals[k], hits / (n - i)
                new_specificity = (negatives - (n - i - hits)) / negatives
                strip = (recall + new_recall) / 2 * (specificity - new_specificity)
                high, low = add(high, low, strip)
                if precision >= 0.0:  # MLmetrics has no point before the first cut-off
                    pr_area += (precision + new_precision) / 2 * (new_recall - recall)
                recall, specificity, precision = new_recall, new_specificity, new_precision
            roc[m, k] = high + low
            pr[m, k] = pr_area if 0 < negatives < n else math.nan


def interpolated_pr_area(scores: Floats, positive: Bools) -> float:
    """The precision-recall area with counts, not precision, interpolated between cut-offs."""
    descending = np.argsort(-scores)
    ends = np.append(np.diff(scores[descending]).nonzero()[0], len(scores) - 1)
    called = np.append(0, ends + 1)
    hits = np.append(0, positive[descending].cumsum()[ends])
    steps = np.diff(hits).nonzero()[0]
    gained = hits[steps + 1] - hits[steps]
    # Along a step, the rows called positive number `offset + slope * hits`.
    slope = (called[steps + 1] - called[steps]) / gained
    offset = called[steps] - slope * hits[steps]
    growth = np.log(called[steps + 1] / np.maximum(called[steps], 1))
    return float(((gained - offset / slope * growth) / slope).sum() / hits[-1])
