"""The two filters and the scaling. Expected columns are caret 7.0.1's, less 1."""

from fractions import Fraction

import numpy as np
import pytest

from fs_port.engines.tuning.correlated import correlated_columns
from fs_port.engines.tuning.near_zero import near_zero_variance
from fs_port.engines.tuning.scaling import standardise

ROW = np.arange(1, 31)


def waves(p):
    j = np.arange(1, p + 1)[:, np.newaxis]
    return np.sin(ROW * (j % 3 + 1)) + np.cos(ROW * j * 1.7) * (j % 7 + 1) / 10


@pytest.mark.parametrize(
    ("values", "counts", "flagged"),
    [
        ([1], [5], True),
        ([1, 2], [19, 1], False),
        ([1, 2], [20, 1], True),
        ([1, 2, 3], [28, 1, 1], True),
        ([1, 2, 3], [27, 1, 1], False),
        ([0.3, 0.1 + 0.2, 1], [15, 15, 1], True),
        ([0.3, 0.1 + 0.2], [40, 1], False),
        ([1, 1 + 2e-14], [40, 1], True),
    ],
)
def test_near_zero_variance_at_its_boundaries(values, counts, flagged):
    column = np.repeat(np.array(values, float), counts)
    assert near_zero_variance(column[np.newaxis]).tolist() == [flagged]


def test_under_100_columns_are_dropped_one_at_a_time():
    assert correlated_columns(waves(8), 0.8) == [7, 0, 6, 1]
    expected = [52, 7, 76, 28, 13, 49, 55, 97, 90, 84, 48, 69, 6, 41, 62, 20, 73]
    assert correlated_columns(waves(99), 0.99) == expected


def test_from_100_columns_every_pair_loses_one():
    expected = [34, 41, 48, 52, 62, 69, 70, 76, 84, 90, 6, 28, 10, 7, 20, 13, 49, 55]
    assert correlated_columns(waves(100), 0.99) == expected


@pytest.mark.parametrize("scale", [1, 2.0**-480, 2.0**480])
def test_copies_tie_as_in_r_and_survive_a_cut_of_one(scale):
    x, z = np.sin(ROW), np.cos(3 * ROW)
    columns = scale * np.array([x, z, x * 1.8 + 32, np.sin(7 * ROW), z])
    assert correlated_columns(columns, 0.95) == [0, 1]
    assert correlated_columns(columns, 1) == []


def test_means_and_variances_are_rounded_once():
    raw = waves(40) + 1000
    columns = raw.copy()
    scaling = standardise(columns)
    for x, center, scale in zip(raw, scaling.center, scaling.scale, strict=True):
        assert center == float(sum(map(Fraction, x)) / 30)
        centred = list(map(Fraction, x - center))
        middle = Fraction(float(sum(centred) / 30))
        assert scale == np.sqrt(float(sum((value - middle) ** 2 for value in centred) / 29))
    assert np.array_equal(columns, scaling.apply(raw))


def test_a_constant_column_is_divided_by_one():
    columns = np.full((1, 3), 0.1)
    scaling = standardise(columns)
    assert (scaling.scale[0], scaling.constant[0], columns.tolist()) == (1, True, [[0, 0, 0]])
