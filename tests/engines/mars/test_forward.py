import numpy as np
import pytest

from fs_port.engines.mars import forward, state, ties
from fs_port.engines.mars.fit import Options, fit_mars
from fs_port.engines.mars.ordering import stable_order
from fs_port.engines.mars.problem import Workspace, prepare
from fs_port.engines.mars.terms import basis_matrix


def tie_heavy(seed, n=150, n_responses=1):
    """Numbers, counts and standardised dummies, with interactions among them."""
    rng = np.random.default_rng(seed)
    group = rng.integers(0, 3, n)
    x = np.array([*rng.normal(size=(2, n)), rng.integers(0, 5, n), group == 1, group == 2])
    x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
    signal = abs(x[0]) * (1 + x[3]) + x[2] * x[4] * np.maximum(x[1], 0) + x[3]
    return x, signal + rng.normal(size=(n_responses, n)) / 2


def assert_same_fit(one, other):
    np.testing.assert_array_equal(one.dirs, other.dirs)
    np.testing.assert_array_equal(one.cuts, other.cuts)
    np.testing.assert_array_equal(one.subsets, other.subsets)
    np.testing.assert_allclose(one.rss, other.rss, rtol=1e-12)


def rss(rows, y):
    design = np.array(rows).T
    return np.square(y.T - design @ np.linalg.lstsq(design, y.T, rcond=None)[0]).sum()


@pytest.mark.parametrize("n_responses", [1, 3])
def test_each_step_takes_the_best_pair_of_hinges(n_responses):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 60))
    y = abs(x[0]) + abs(x[1] - 0.3) + abs(x[2]) + rng.normal(size=(n_responses, 60)) / 10
    fit = fit_mars(prepare(x, y), 1, Options(nk=7, minspan=1, endspan=5))
    assert len(fit.dirs) == 7
    for size in (1, 3, 5):
        best = min(
            rss([*fit.basis[:size], column, np.maximum(column - cut, 0)], y)
            for column in x
            for cut in np.sort(column)[5:-5]
        )
        assert rss(fit.basis[: size + 2], y) == pytest.approx(best, rel=1e-10)


def test_dirs_and_cuts_describe_the_basis():
    x, y = tie_heavy(1)
    fit = fit_mars(prepare(x, y), 3)
    assert (fit.dirs != 0).sum(axis=1).max() == 3
    np.testing.assert_allclose(basis_matrix(fit.dirs, fit.cuts, x), fit.basis, rtol=1e-15)


@pytest.mark.parametrize("seed", range(20))
def test_earlier_fits_on_a_problem_do_not_change_later_ones(seed):
    x, y = tie_heavy(seed, n_responses=1 + seed % 2)
    shared = prepare(x, y)
    for degree in (1, 2, 3, 2, 1, 3):
        assert_same_fit(fit_mars(shared, degree), fit_mars(prepare(x, y), degree))


@pytest.mark.parametrize("limit", [1, 8_000])
@pytest.mark.parametrize("seed", range(5))
def test_a_small_pool_and_constant_pauses_change_nothing(monkeypatch, seed, limit):
    x, y = tie_heavy(seed, n_responses=1 + seed % 2)
    options = Options(nk=41, thresh=1e-4)
    roomy = fit_mars(prepare(x, y), 3, options)
    monkeypatch.setattr(state, "POOL_LIMIT", limit)
    monkeypatch.setattr(forward, "_CELLS_BETWEEN_PAUSES", 0)
    monkeypatch.setattr(ties, "_PRODUCTS_BETWEEN_PAUSES", 0)
    assert_same_fit(fit_mars(prepare(x, y), 3, options), roomy)


def test_what_a_workspace_held_before_does_not_matter():
    x, y = tie_heavy(2)
    dirty = Workspace()
    dirty.take(1_000_000).fill(np.nan)
    assert_same_fit(fit_mars(prepare(x, y, workspace=dirty), 2), fit_mars(prepare(x, y), 2))


def test_of_two_equal_columns_the_first_is_used():
    x, y = tie_heavy(3)
    fit = fit_mars(prepare(np.vstack([x, x]), y), 1)
    assert fit.dirs[:, :5].any()
    assert not fit.dirs[:, 5:].any()


def test_a_term_that_depends_on_earlier_ones_is_dropped():
    offset = 1e12 + np.arange(40.0) % 2
    other = np.cos(np.arange(40.0))
    y = 5 * (offset - 1e12) + other
    fit = fit_mars(prepare(np.array([offset, other]), y[None]), 1)
    assert not fit.dirs[:, 0].any()
    assert fit.rss[-1] == pytest.approx(rss(fit.basis, y[None]))


def test_the_order_is_stable_whatever_the_hint():
    rng = np.random.default_rng(0)
    x = rng.integers(-3, 4, (4, 500)) * 1.0
    x[1] = 1 + x[1] * 2.0**-52
    x[2] *= np.where(rng.random(500) < 0.5, -1.0, 1.0)  # both zeros
    stable = x.argsort(kind="stable")
    np.testing.assert_array_equal(stable_order(x)[0], stable)
    hint = rng.permuted(stable, axis=1).astype(np.int32)
    np.testing.assert_array_equal(prepare(x, x[:1].copy(), hint).order, stable)


@pytest.mark.parametrize("n", [2, 64, 65, 500])
def test_the_order_is_stable_however_many_values_a_column_has(n):
    rng = np.random.default_rng(n)
    x = np.array([rng.choice(rng.normal(size=k), n) for k in range(1, 13)])
    x[1] = rng.choice([0.0, -0.0, 1.0, np.nextafter(1, 2)], n)
    x[2, 64:] = rng.normal(size=x[2, 64:].size)  # few only at first
    order, ascending = stable_order(x)
    np.testing.assert_array_equal(order, x.argsort(kind="stable"))
    np.testing.assert_array_equal(ascending, np.sort(x))
