"""The measures of a resample, and the choice between candidates. Figures are R's."""

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from fs_port.engines.tuning import class_measures as classes
from fs_port.engines.tuning.comparison import Comparison
from fs_port.engines.tuning.curves import interpolated_pr_area
from fs_port.engines.tuning.regression_measures import regression_measures

FITTED = np.array([[[9, 4, 3, 3, 1, 7], [2, 5, 8, 8, 2, 1], [1, 1, 2, 2, 6, 6]]]) / 10


def test_rsquared_is_the_squared_correlation_and_undefined_for_a_constant():
    measures = regression_measures(np.array([[3.0, 2, 1], [0.1, 0.1, 0.1]]), np.array([1.0, 2, 3]))
    assert_allclose(measures[0], [np.sqrt(8 / 3), 1, 4 / 3])
    assert np.isnan(measures[1]).tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("observed", "expected"), [([0, 0, 1, 1], [0.25, 0, 0.5]), ([0, 0, 0, 0], [nan, 0.25, nan])]
)
def test_two_classes_never_flip_the_roc(observed, expected):
    second = 1 - np.array([[[0.1, 0.4, 0.35, 0.8]]])
    assert_allclose(classes.two_class_measures(second, np.array(observed))[0], expected)


def test_three_classes():
    measures = classes.multi_class_measures(FITTED, np.array([0, 0, 1, 2, 2, 2]))[0]
    recall, specificity = 11 / 18, 47 / 60
    assert_allclose(measures[:5], [0.802340961, 0.906481481, 0.305555556, 0.5, 0.307692308])
    means = [0.5, recall, specificity, recall, specificity, recall, recall, 1 / 6, 0.697222222]
    assert_allclose(measures[5:], means)


def test_an_absent_class_is_skipped_by_the_areas_and_spoils_the_class_means():
    measures = classes.multi_class_measures(FITTED, np.array([0, 0, 1, 1, 0, 1]))[0]
    assert_allclose(measures[:5], [1.16854506, 0.611111111, 0.247222222, 0.5, 0.142857143])
    assert_allclose(measures[5:], [nan, nan, 13 / 18, nan, nan, 7 / 18, nan, 1 / 6, nan])


def test_classes_that_tie_to_rounding_go_to_the_first():
    two = np.array([[[0.5, 0.5 + 2e-16, 0.5 + 1e-12]]])
    assert classes.predicted_classes(two).tolist() == [[0, 0, 1]]
    three = np.array([[[0.1, 0.1], [0.4, 0.4], [0.4 + 1e-16, 0.4 + 1e-12]]])
    assert classes.predicted_classes(three).tolist() == [[1, 2]]


def test_interpolated_precision_recall_area():
    scores = np.array([0.9, 0.6, 0.6, 0.2, 0.8, 0.6, 0.1])
    assert interpolated_pr_area(scores, np.arange(7) < 4) == pytest.approx(0.691267514276681, 1e-13)


@pytest.mark.parametrize(
    ("name", "scores", "best"),
    [
        ("RMSE", [[1, 1], [1, 1], [1, 1]], (1, 9)),
        ("RMSE", [[1, 1], [1 + 1e-15, 1], [2, 2]], (1, 9)),
        ("RMSE", [[0.9, nan], [1, 1], [nan, nan]], (2, 3)),
        ("ROC", [[0.5, 0.7], [0.5, 0.6], [0.7, 0.5]], (2, 3)),
        ("Accuracy", [[nan, nan]] * 3, None),
    ],
)
def test_ties_go_to_the_lowest_degree_and_then_nprune(name, scores, best):
    measures = np.array(scores, float)[:, np.newaxis]
    assert Comparison([(2, 3), (1, 9), (2, 5)], (name,), measures).best() == best
