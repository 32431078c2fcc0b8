"""Sums, quantiles and polynomial contrasts."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fs_port.rbase.contrasts import contrast_suffixes, polynomial_contrasts
from fs_port.rbase.quantiles import quantiles
from fs_port.rbase.sums import mean, variance


@pytest.mark.parametrize("seed", range(50))
def test_mean_and_variance_are_rounded_once(seed):
    x = np.random.default_rng(seed).normal(3, 2, 40)
    centre = float(sum(map(Fraction, x)) / 40)
    assert mean(x) == centre
    assert variance(x) == float(sum((Fraction(v) - Fraction(centre)) ** 2 for v in x) / 39)


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(2, 300))
def test_a_constant_has_no_variance(value, n):
    assert mean(np.full(n, value)) == value
    assert variance(np.full(n, value)) == 0


def test_only_a_result_beyond_the_doubles_overflows():
    assert mean(np.array([1e308, 1.5e308])) == 1.25e308
    assert variance(np.array([-1e154, 1e154] * 50)) == pytest.approx(1e308 / 0.99, rel=1e-15)
    assert variance(np.array([-1e200, 1e200])) == math.inf


@pytest.mark.parametrize("x", [[], [1.0], [1.0, math.inf], [1.0, math.nan]])
def test_undefined_variances(x):
    assert math.isnan(variance(np.array(x)))


def test_quantiles_are_rs():
    assert quantiles(np.array([0.1, 0.7, 0.2, 5]), [0.1, 0.3, 1 / 3]).tolist() == [0.13, 0.19, 0.2]
    assert quantiles(np.array([1, math.inf, math.inf]), [0, 0.75]).tolist() == [1, math.inf]


def test_contrasts_carry_rs_rounding_noise():
    assert polynomial_contrasts(5)[:, 0].tolist() == [
        -0.63245553203367588,
        -0.31622776601683777,
        -3.5108334685767005e-17,
        0.31622776601683783,
        0.63245553203367588,
    ]
    assert contrast_suffixes(6) == [".L", ".Q", ".C", "^4", "^5"]


def test_high_contrasts_follow_rs_pivoting():
    in_r = [
        [2.30350166004285e-06, 4.8182143054307e-07],
        [-4.8296220356644e-05, -1.09624110265259e-05],
    ]
    np.testing.assert_allclose(polynomial_contrasts(24)[:2, -2:], in_r, atol=1e-9)
