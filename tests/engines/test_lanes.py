import numpy as np
import pytest
from numba import njit

from fs_port.engines import lanes

load, spread = lanes.loader(4), lanes.spreader(4)
VALUES = np.random.default_rng(0).uniform(1, 9, 12)
A, B, C = VALUES.reshape(3, 4)


def test_unfused_arithmetic_rounds_as_numpy_does():
    @njit
    def run(values, out):
        a, b = load(values, 0), load(values, 4)
        lanes.store(out, 0, a * b + lanes.load_block(values, 2, a))
        lanes.store_block(out, 1, 1.0 / lanes.sqrt(a) - b * 3.0)
        lanes.store(out, 8, lanes.where_above(a, 2.0, b, spread(7, np.float64)))
        lanes.store(out, 12, lanes.as_exponent(a + (2.0**52 + 1023)))

    out = np.empty((4, 4))
    run(VALUES, out)
    wanted = [A * B + C, 1 / np.sqrt(A) - B * 3, np.where(A > 2, B, 7), 2 ** A.round()]
    np.testing.assert_array_equal(out, wanted)


def test_reductions():
    @njit
    def run(values):
        a = load(values, 0)
        bits = lanes.bits_above(a, load(values, 4))
        return lanes.total(a), lanes.product(a), lanes.largest(a), bits

    assert run(VALUES) == pytest.approx((A.sum(), A.prod(), A.max(), (A > B) @ [1, 2, 4, 8]))


def test_integers_singles_and_columns():
    @njit
    def run(values, out):
        whole = lanes.to_int32(load(values, 0)) * spread(3, np.int32)
        lanes.store_column(out, 1, lanes.to_float32(whole))
        return lanes.total(whole)

    out = np.zeros((4, 2), np.float32)
    assert run(VALUES, out) == 3 * A.round().sum()
    np.testing.assert_array_equal(out.T, [np.zeros(4), 3 * A.round()])


def test_bounds_checking_covers_the_last_lane():
    read = njit(boundscheck=True)(lambda values, at: lanes.total(load(values, at)))
    assert read(VALUES, 8) == pytest.approx(C.sum())
    with pytest.raises(IndexError):
        read(VALUES, 9)


def test_aligned_zeros_start_on_a_cache_line():
    arrays = [lanes.aligned_zeros((size, 3), np.int32) for size in range(1, 9)]
    assert [(a.ctypes.data % 64, a.shape, a.any()) for a in arrays] == [
        (0, (size, 3), False) for size in range(1, 9)
    ]
