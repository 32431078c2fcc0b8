import pickle

import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.engines.lasso.validation import draw_folds
from fs_port.engines.lasso.workspace import Settings
from fs_port.rbase.random import Stream
from fs_port.varpro import rule_samples
from fs_port.varpro.rule_samples import RuleBatch, lasso_slopes, wald_values

FIRST_UNIFORM = 0.2655086631  # after set.seed(1)


def small_fit(columns=slice(None), **options):
    data = fs.datasets.boston_housing().loc[:, columns]
    return fs.uvarpro(data, **{"ntree": 10, "max_rules_tree": 10, "seed": 3, **options})


@pytest.fixture(scope="module")
def fit():
    return small_fit()


def one_rule(third_column):
    x = np.column_stack([np.arange(1.0, 41), np.r_[1:21, 16:36], np.broadcast_to(third_column, 40)])
    return RuleBatch(0, x, np.array([20]), np.array([20]), draw_folds(Stream(1), 40, 10))


def test_a_column_of_zeros_loses_the_rule_as_in_r():
    settings = Settings(1e-3, 2500)
    assert lasso_slopes(one_rule(1), settings)[0][0] == pytest.approx([0, 2.983044, 0])
    assert len(lasso_slopes(one_rule(0), settings)[0]) == 0
    assert len(wald_values(one_rule(0), 1e9)) == 0


def test_a_lone_wald_value_is_lost_as_in_r():
    assert np.isnan(wald_values(one_rule(1), 1e9)).tolist() == [[True, True, True]]
    assert np.isnan(wald_values(one_rule(np.arange(40) % 3), 1e9)).tolist() == [
        [True, False, False]
    ]


@pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")
@pytest.mark.parametrize("version", ["0.0.75", "2.0.0"])
def test_the_matrix_is_the_mean_of_cv_glmnet_over_the_rules(version):
    fit = small_fit(varpro_version=version, nodesize=20)
    x = fit.x.loc[:, fs.get_vimp(fit, pretty=False) > 0]
    fs.set_seed(5)
    fits, n_rules = [], 0
    for name in x:
        for comp, oob in fit.entropy[name]:
            sample = x.iloc[np.r_[comp, oob]].drop(columns=name)
            sample /= np.sqrt((sample**2).sum() / (len(sample) - 1))
            y, folds = np.arange(len(sample)) >= len(comp), fs.rng.sample(len(sample)) % 10
            n_rules += 1
            try:
                one = fs.cv_glmnet(sample, y, family="binomial", foldid=folds, thresh=1e-3)
            except ValueError:
                continue
            fits.append(one.coef().abs().reindex(x.columns, fill_value=0).rename(name))
    after_the_loop = fs.rng.runif(1)
    fits = pd.DataFrame(fits)
    selecting = fits[fits.any(axis=1)]
    wanted = (fits if version == "0.0.75" else selecting).groupby(level=0, sort=False).mean()

    fs.set_seed(5)
    beta = fs.get_beta_entropy(fit)
    assert fs.rng.runif(1) == after_the_loop
    pd.testing.assert_frame_equal(beta, wanted, rtol=1e-8)
    counts = len(fits), n_rules - len(fits), len(fits) - len(selecting)
    assert beta.attrs == dict(zip(["n_fitted", "n_skipped", "n_empty"], counts, strict=True))
    assert min(counts) > 0


def test_wald_values_are_rs_and_draw_nothing(fit):
    fs.set_seed(1)
    beta = fs.get_beta_entropy(fit, lasso=False)
    assert fs.rng.runif(1) == pytest.approx(FIRST_UNIFORM)
    assert list(beta.index) == ["indus", "age", "lstat"]
    in_r = [1.111881066, 1.26629247, np.nan, 0.94526273]
    assert beta.loc["indus", :"nox"].tolist() == pytest.approx(in_r, nan_ok=True)
    lenient = fs.get_beta_entropy(fit, lasso=False, glm_thresh=1000)
    assert lenient.attrs["n_fitted"] > beta.attrs["n_fitted"]


def test_a_seed_is_set_seed_on_a_private_stream(fit):
    fs.set_seed(7)
    shared = fs.get_beta_entropy(fit)
    fs.set_seed(1)
    assert fs.get_beta_entropy(fit, seed=7).equals(shared)
    assert not fs.get_beta_entropy(fit, seed=8).equals(shared)
    assert fs.rng.runif(1) == pytest.approx(FIRST_UNIFORM)


@pytest.mark.parametrize("lasso", [True, False])
def test_workers_change_nothing_and_batches_only_the_rounding(fit, lasso, monkeypatch):
    whole = fs.get_beta_entropy(fit, lasso=lasso, seed=1)
    monkeypatch.setattr(rule_samples, "_CELLS_PER_JOB", 1)
    alone, shared = (fs.get_beta_entropy(fit, lasso=lasso, seed=1, n_cores=n) for n in (1, 2))
    assert shared.equals(alone)
    assert shared.attrs == whole.attrs
    pd.testing.assert_frame_equal(alone, whole, rtol=1e-13)


def test_only_verbose_shows_progress_and_counts(fit, capsys):
    beta = fs.get_beta_entropy(fit, seed=1, verbose=True)
    shown = capsys.readouterr().err
    assert "100%" in shown
    assert f"{beta.attrs['n_skipped']} skipped" in shown
    assert pickle.loads(pickle.dumps(fs.get_beta_entropy(fit, seed=1))).attrs == beta.attrs
    assert capsys.readouterr() == ("", "")


def test_two_variables_give_none_but_their_folds_are_drawn():
    fit = small_fit(["rm", "lstat"])
    fs.set_seed(1)
    with pytest.warns(fs.FsPortWarning, match="need 3 variables .* there are 2"):
        assert fs.get_beta_entropy(fit) is None
    assert fs.rng.runif(1) != pytest.approx(FIRST_UNIFORM)


def test_when_every_rule_is_skipped_the_warning_says_so(fit):
    with pytest.warns(fs.FsPortWarning, match="Rules: 0 fitted"):
        assert fs.get_beta_entropy(fit, lasso=False, glm_thresh=1e-9) is None


@pytest.mark.parametrize(
    "wrong",
    [
        {"nfolds": 2},
        {"maxit": 0},
        {"thresh": -1},
        {"glm_thresh": "ten"},
        {"lasso": 1},
        {"verbose": "yes"},
        {"seed": 1.5},
        {"n_cores": 0},
        {"papply": None},
    ],
)
def test_a_bad_setting_is_an_error_and_draws_nothing(fit, wrong):
    fs.set_seed(1)
    with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
        fs.get_beta_entropy(fit, **wrong)
    assert fs.rng.runif(1) == pytest.approx(FIRST_UNIFORM)


def test_only_a_uvarpro_fit_is_taken():
    with pytest.raises(TypeError, match="uvarpro"):
        fs.get_beta_entropy(fs.datasets.glass())


def test_too_much_work_is_refused_before_it_starts(fit, monkeypatch):
    monkeypatch.setattr(rule_samples, "MAX_CELLS", 99)
    with pytest.raises(ValueError, match=r"the limit is 99\. Lower 'max_tree'"):
        fs.get_beta_entropy(fit)


def test_ctrl_c_between_batches_rewinds_the_shared_stream(fit, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(rule_samples, "cross_validate", interrupt)
    fs.set_seed(1)
    with pytest.raises(KeyboardInterrupt):
        fs.get_beta_entropy(fit)
    assert fs.rng.runif(1) == pytest.approx(FIRST_UNIFORM)
