import numpy as np
import pytest

from fs_port.engines.lasso import validation
from fs_port.engines.lasso.validation import cross_validate
from fs_port.engines.lasso.workspace import ALL_CONSTANT, FITTED, SMALL_CLASS, Samples, Settings

LOOSE = Settings(1e-3, 2500)


def samples_of(sizes, n_columns, seed=0):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(sum(sizes), n_columns))
    is_event = x[:, 0] - x[:, 1] + generator.normal(size=len(x)) > 0
    fold = np.concatenate([np.arange(size) % 10 for size in sizes])
    stop = np.cumsum(sizes)
    return Samples(x * np.arange(1, n_columns + 1) + 5, is_event, fold, stop - sizes, stop)


@pytest.mark.parametrize(("n_rows", "n_columns"), [(33, 2), (64, 7), (301, 12), (25, 60)])
def test_a_tight_path_meets_the_conditions_of_the_optimum(n_rows, n_columns):
    samples = samples_of([n_rows], n_columns)
    path = cross_validate(samples, Settings(1e-18, 10**7))[1].full_path
    z = (samples.x - samples.x.mean(axis=0)) / samples.x.std(axis=0)
    for place in range(0, path.size[0].length, 7):
        *slopes, intercept = path.coefficients[place]
        residuals = samples.is_event - 1 / (1 + np.exp(-intercept - samples.x @ slopes))
        gradient, chosen = residuals @ z / n_rows, np.flatnonzero(slopes)
        assert abs(residuals.mean()) < 1e-7
        assert np.abs(gradient).max() < path.lambdas[place] + 1e-7
        wanted = path.lambdas[place] * np.sign(slopes)[chosen]
        np.testing.assert_allclose(gradient[chosen], wanted, atol=1e-7)


def test_deviance_is_right_on_more_rows_than_one_product_of_probabilities_holds():
    samples = samples_of([20_001], 2)
    _, work = cross_validate(samples, LOOSE)
    last = work.full_path.size[0].length - 1
    *slopes, intercept = work.full_path.coefficients[last]
    margins = np.where(samples.is_event, 1, -1) * (intercept + samples.x @ slopes)
    loss, share = np.log1p(np.exp(-margins)).mean(), samples.is_event.mean()
    null_loss = -share * np.log(share) - (1 - share) * np.log(1 - share)
    assert work.full_path.dev_ratio[last] == pytest.approx(1 - loss / null_loss, rel=1e-10)
    assert work.curve.cvm[last] == pytest.approx(2 * loss, rel=1e-3)


def test_a_sample_is_fitted_alike_alone_and_among_others():
    samples = samples_of([90, 8, 41, 200, 29], 5)
    together = cross_validate(samples, LOOSE)[0]
    for i in range(5):
        one = samples._replace(start=samples.start[i : i + 1], stop=samples.stop[i : i + 1])
        alone = cross_validate(one, LOOSE)[0]
        np.testing.assert_array_equal(alone.coefficients[0], together.coefficients[i])


def test_returning_to_python_after_every_pass_changes_nothing(monkeypatch):
    samples = samples_of([40, 35], 4)
    at_once = cross_validate(samples, LOOSE)[0]
    monkeypatch.setattr(validation, "_CELLS_PER_CALL", 1)
    assert at_once.coefficients[:, :-1].any()
    np.testing.assert_equal(cross_validate(samples, LOOSE)[0], at_once)


def test_a_refused_sample_does_not_stop_the_next():
    samples = samples_of([30, 30, 30], 3)
    samples.is_event[:30] = np.arange(30) < 2
    samples.x[30:59] = 0.1
    outcomes = cross_validate(samples, LOOSE)[0]
    assert outcomes.status.tolist() == [SMALL_CLASS, ALL_CONSTANT, FITTED]
    assert outcomes.last_fold[:2].tolist() == [0, 9]
