import numpy as np
import pytest

from fs_port.engines.lasso.lanes import (
    WIDTH,
    as_exponent,
    if_below,
    load,
    product,
    spread,
    store,
    total,
)
from fs_port.engines.lasso.logistic import miss_probability
from fs_port.rbase.compiled import kernel


def every_operation(values, out):
    a, b = load(values, 0), load(values, WIDTH)
    store(out, 0, (a + b) * 2.0 - 1.0 / b)
    store(out, WIDTH, if_below(a, b, a / b, spread(3.0)))
    store(out, 2 * WIDTH, as_exponent(a + (2.0**52 + 1023)))
    return total(a), product(b)


def test_compiled_operations_do_what_their_python_bodies_say():
    values = np.random.default_rng(0).uniform(1, 9, 2 * WIDTH)
    compiled, plain = np.empty((2, 3 * WIDTH))
    assert kernel(every_operation)(values, compiled) == pytest.approx(
        every_operation(values, plain), rel=1e-14
    )
    np.testing.assert_allclose(compiled, plain, rtol=1e-14)
    np.testing.assert_array_equal(compiled[2 * WIDTH :], 2 ** values[:WIDTH].round())


@kernel
def misses(margins):
    out = np.empty_like(margins)
    for start in range(0, len(margins), WIDTH):
        store(out, start, miss_probability(load(margins, start)))
    return out


def test_the_logistic_function_is_right_to_rounding():
    margins = np.linspace(-20.7, 20.7, 10_000 * WIDTH)
    np.testing.assert_allclose(misses(margins), 1 / (1 + np.exp(margins)), rtol=2e-15)


def test_probabilities_within_1e_9_of_certainty_are_certain():
    margins = np.array([20.73, 710, 1e5, 1e300])
    assert misses(np.r_[margins, -margins]).tolist() == [0] * 4 + [1] * 4
