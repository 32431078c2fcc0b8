import numba
import numpy as np
import pytest

from fs_port.engines.mars.vectors import dot


@numba.njit
def compiled_dot(a, b):
    return dot(a, b)


def sum_in_lanes(values, width):
    lanes = sum(values.reshape(-1, width), np.zeros(width))
    while lanes.size > 1:
        lanes = np.add(*np.split(lanes, 2))
    return lanes[0]


@pytest.mark.parametrize("n", [0, 7, 8, 31, 32, 45, 127, 1001])
def test_an_inner_product_is_summed_in_one_order_on_every_processor(n):
    rng = np.random.default_rng(n)
    # Products of single floats are exact, so only the order of the sum can show.
    a, b = np.exp(4 * rng.normal(size=(2, n))).astype(np.float32).astype(float)
    long, short, rest = np.split(a * b, [n // 32 * 32, n // 8 * 8])
    expected = sum_in_lanes(long, 32) + (sum_in_lanes(short, 8) + sum(rest))
    assert compiled_dot(a, b) == expected
