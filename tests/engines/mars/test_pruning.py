import numpy as np
import pytest

from fs_port.engines.mars.fit import fit_mars
from fs_port.engines.mars.problem import prepare


def fitted(n_responses):
    rng = np.random.default_rng(4)
    x = rng.normal(size=(4, 100))
    y = 50 + 7 * (abs(x[0]) * x[1] + np.sin(2 * x[2]) + rng.normal(size=(n_responses, 100)) / 2)
    return fit_mars(prepare(x, y), 2), y


def least_squares(basis, y):
    coefficients = np.linalg.lstsq(basis.T, y.T, rcond=None)[0].T
    return coefficients, np.square(y - coefficients @ basis).sum()


def backward_elimination(basis, y):
    terms = list(range(len(basis)))
    while terms:
        yield terms
        options = [[t for t in terms if t != gone] for gone in terms[1:]]
        terms = min(options, key=lambda kept: least_squares(basis[kept], y)[1], default=[])


@pytest.mark.parametrize("n_responses", [1, 3])
def test_every_size_has_its_least_squares_fit(n_responses):
    fit, y = fitted(n_responses)
    for size in range(1, len(fit.dirs) + 1):
        coefficients, rss = least_squares(fit.basis[fit.selected(size)], y)
        np.testing.assert_allclose(fit.coefficients(size), coefficients, rtol=1e-8)
        assert fit.rss[size - 1] == pytest.approx(rss, rel=1e-10)
        cost = size + 3 * (size - 1) / 2
        assert fit.gcv[size - 1] == pytest.approx(rss / 100 / (1 - cost / 100) ** 2, rel=1e-10)


def test_several_responses_keep_what_elimination_leaves():
    fit, y = fitted(3)
    for terms in backward_elimination(fit.basis, y):
        assert fit.selected(len(terms)).tolist() == terms


def test_one_response_keeps_the_best_leading_run_ever_seen():
    fit, y = fitted(1)
    stages = list(backward_elimination(fit.basis, y))
    for size in range(1, len(fit.dirs) + 1):
        runs = [terms[:size] for terms in stages if len(terms) >= size]
        best = min(runs, key=lambda run: least_squares(fit.basis[run], y)[1])
        assert fit.selected(size).tolist() == best
    assert any(fit.selected(len(terms)).tolist() != terms for terms in stages)


def test_an_exact_fit_keeps_no_term_that_only_fits_rounding():
    x = np.random.default_rng(0).integers(0, 2, (3, 80)) * 1.0
    x[2] = x[0] + x[1] + x[2] / 2  # taken first, and needless once the other two are in
    fit = fit_mars(prepare(x, (x[0] + x[1])[None] / 3), 1)
    assert fit.dirs[:, 2].any()
    assert fit.dirs[fit.selected(fit.best_size())].any(axis=0).tolist() == [True, True, False]
