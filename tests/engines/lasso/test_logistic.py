import numpy as np
from numba import njit

from fs_port.engines.lanes import store
from fs_port.engines.lasso.logistic import miss_probability
from fs_port.engines.lasso.workspace import WIDTH, load


@njit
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
