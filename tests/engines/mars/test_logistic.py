import numpy as np
import pytest
import statsmodels.api as sm

from fs_port.engines.mars.logistic import logistic_refit, probabilities


def overlapping_classes(closeness=1.0):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 200))
    y = rng.random((2, 200)) < 1 / (1 + np.exp(-np.array([a - b, 0.5 + b])))
    return np.array([np.ones(200), a, a + closeness * b]), y * 1.0


@pytest.mark.parametrize("closeness", [1.0, 1e-5], ids=["well-conditioned", "ill-conditioned"])
def test_each_response_gets_the_maximum_likelihood_fit(closeness):
    basis, responses = overlapping_classes(closeness)
    fits = logistic_refit(basis, responses)
    assert fits.converged.all()
    assert not fits.saturated.any()
    for r, y in enumerate(responses):
        reference = sm.GLM(y, basis.T, sm.families.Binomial()).fit()
        np.testing.assert_allclose(fits.coefficients[r], reference.params, rtol=1e-6)
        np.testing.assert_allclose(fits.standard_errors()[r], reference.bse, rtol=1e-3)
        assert fits.deviance[r] == pytest.approx(reference.deviance, rel=1e-10)


def test_an_aliased_term_is_left_out():
    basis, responses = overlapping_classes()
    fits = logistic_refit(basis[[0, 1, 1, 2]], responses)
    assert fits.aliased.tolist() == [[False, False, True, False]] * 2
    assert np.isnan(fits.standard_errors()[:, 2]).all()
    plain = logistic_refit(basis, responses).coefficients
    np.testing.assert_allclose(fits.coefficients, np.insert(plain, 2, 0.0, axis=1), rtol=1e-10)


@pytest.mark.parametrize(("limit", "iterations", "converged"), [(100, 28, True), (9, 9, False)])
def test_separable_classes_end_where_r_ends(limit, iterations, converged):
    x = np.arange(1.0, 21.0)
    fits = logistic_refit(np.array([np.ones(20), x]), (x > 8)[None] * 1.0, limit)
    assert (fits.iterations[0], fits.converged[0]) == (iterations, converged)
    assert fits.saturated[0]
    assert fits.coefficients[0, 1] == pytest.approx({100: 47.09038508, 9: 9.06417122}[limit])


def test_probabilities_are_clamped_beyond_log_odds_of_30():
    result = probabilities(np.ones((1, 1)), np.array([[-31.0, -29.0, 1e9, np.nan]]))[0]
    expected = [2.0**-52, np.exp(-29), 1 - 2.0**-52, np.nan]
    np.testing.assert_allclose(result, expected, rtol=1e-12)
