import statistics
from fractions import Fraction
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fs_port.engines.scores import order, tiles
from fs_port.engines.scores.methods import EXTENDED_CELLS, Method, score_columns
from fs_port.rbase import sums
from fs_port.rbase.quantiles import quantiles

METHODS = get_args(Method)
SMALL, LARGE = 1, EXTENDED_CELLS + 1  # table widths, which choose how the variance is summed
LONG = order.LONG_COLUMN + 2_345


def score(values, method, width=SMALL):
    return score_columns(np.asarray(values, float)[:, None], method, True, width)[0]


def awkward_columns(n):
    z = np.random.default_rng(n).normal(size=n)
    steps = np.arange(n)
    columns = [
        z,
        np.sort(z),
        z.round(1),
        1.0 * (z > 0),
        1e9 + z / 1000,
        np.exp(8 * z),
        steps % 7 * 1.1,
        np.where(steps == 0, -1e9, z),
        np.where(steps < n / 2, 0.0, z * 1e-30),
        np.where(steps < 0.7 * n, np.nan, z),
        np.where(steps % 3 == 1, np.nan, z),
        z * 1e150,
        z * 1e-140,
    ]
    return np.array(columns).T


def plainly(column, method):
    x = column[~np.isnan(column)]
    return {
        "variance": lambda: sums.variance(x),
        "mad": lambda: 1.4826 * np.median(np.abs(x - np.median(x))),
        "iqr": lambda: np.diff(quantiles(x, [0.25, 0.75]))[0],
        "range": lambda: x.max() - x.min(),
        "missing_prop": lambda: (len(column) - len(x)) / len(column),
        "n_unique": lambda: len(set(x)),
    }[method]()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [10, 11, 12, 13, 2_048, 2_049, LONG])
def test_every_layout_gives_the_plain_definition(method, n):
    matrix = awkward_columns(n)
    expected = [plainly(column, method) for column in matrix.T]
    for laid_out in (matrix, np.ascontiguousarray(matrix), np.repeat(matrix, 2, axis=0)[::2]):
        assert_array_equal(score_columns(laid_out, method, True, LARGE), expected)
    assert_array_equal([score(column, method, LARGE) for column in matrix.T], expected)


@pytest.mark.parametrize("method", METHODS)
def test_a_column_may_take_several_kernel_calls(method, monkeypatch):
    matrix = awkward_columns(LONG)
    expected = score_columns(matrix, method, True, LARGE)
    monkeypatch.setattr(tiles, "CACHED_CELLS", tiles.STRIP_ROWS)
    for module in (tiles, order):
        monkeypatch.setattr(module, "CALL_CELLS", 2 * tiles.STRIP_ROWS)
    assert_array_equal(score_columns(matrix, method, True, LARGE), expected)


@pytest.mark.parametrize("n", [5, 100, LONG])
def test_special_values_count_alike_among_few_and_many(n):
    values = np.r_[np.nan, -0.0, np.inf, np.arange(n), -np.inf, np.nan, np.inf]
    assert score(values, "n_unique") == n + 2
    assert score(values, "missing_prop") == 2 / (n + 6)
    assert score(values, "range") == np.inf


@pytest.mark.parametrize(
    ("values", "from_r"),
    [
        (np.arange(1, 20_001) % 11 == 0, "0x1.527fb4f92763fp-4"),  # not the nearest double
        (np.arange(1, 3_001) % 7 * 0.1, "0x1.47841d1833ae1p-5"),
        (1e9 + np.arange(1, 51) / 100, "0x1.5c28f76e8cf05p-6"),
        ([1e154, -1e154, 0, 0], "0x1.7bbef5d3a60d6p+1022"),
        ([1e-160, 3e-160], "0x0.0000000000fdp-1022"),
    ],
)
def test_a_small_table_has_rs_variance_to_the_last_bit(values, from_r):
    assert score(values, "variance") == float.fromhex(from_r)


def test_a_large_table_has_the_nearest_double_where_r_is_one_off():
    values = (np.arange(1, 20_001) % 11 == 0).tolist()
    exact = statistics.variance(map(Fraction, values))
    assert score(values, "variance", LARGE) == float(exact)
    assert float(exact) == np.nextafter(score(values, "variance", SMALL), 1)


@given(st.lists(st.floats(), min_size=1, max_size=12), st.sampled_from([SMALL, LARGE]))
def test_variance_holds_over_the_whole_range_of_doubles(values, width):
    expected = plainly(np.array(values), "variance")
    assert score(values, "variance", width) == pytest.approx(
        expected, rel=5e-16, abs=5e-324, nan_ok=True
    )


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(2, 5_000))
def test_a_constant_has_no_variance(value, n):
    assert score([value] * n, "variance", SMALL) == score([value] * n, "variance", LARGE) == 0


@pytest.mark.parametrize("repeats", [1, LONG])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 1, 1, 1, np.inf], [np.nan, 0, 0, np.inf, 0, 2]),
        ([np.inf, np.inf], [np.nan, np.nan, np.nan, np.nan, 0, 1]),
        ([-np.inf, np.inf], [np.nan, np.nan, np.inf, np.inf, 0, 2]),
        ([np.nan, -np.nan], [np.nan, np.nan, np.nan, np.nan, 1, 0]),
        ([0.0, -0.0], [0, 0, 0, 0, 0, 1]),
        ([1.7e308, 1.7e308], [0, 0, 0, 0, 0, 1]),
    ],
)
def test_special_values(values, expected, repeats):
    if values == [-np.inf, np.inf] and repeats == 1:
        expected = [np.nan, np.nan, np.nan, np.inf, 0, 2]  # the quartiles mix -Inf and Inf
    assert_array_equal([score(values * repeats, method) for method in METHODS], expected)


@pytest.mark.parametrize("method", ["mad", "iqr"])
@pytest.mark.parametrize("decoy", [-1e6, 1e6, np.nan])
def test_a_misleading_sample_changes_nothing(method, decoy):
    column = np.random.default_rng(1).normal(size=LONG)
    column[order._sample_rows(LONG)] = decoy
    assert score(column, method) == plainly(column, method)
