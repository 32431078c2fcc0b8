import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs
from fs_port.models import lasso_input


@pytest.fixture
def x_y():
    """R: set.seed(1); x <- matrix(rnorm(200), 40); y <- x[, 1] + rnorm(40) > 0."""
    fs.set_seed(1)
    x = pd.DataFrame(fs.rng.rnorm(200).reshape(5, 40).T, columns=list("abcde"))
    return x, (x["a"] + fs.rng.rnorm(40) > 0).astype(int)


def lasso(x, y, **options):
    return fs.cv_glmnet(x, y, **{"family": "binomial", "seed": 2, **options})


def test_folds_come_from_the_shared_stream_as_in_r(x_y):
    fs.set_seed(2)
    fit = lasso(*x_y, seed=None)
    assert fs.rng.runif(1) == pytest.approx(0.00710903806612)
    assert (fit.lambda_min, fit.lambda_1se) == pytest.approx((0.0220643411353, 0.1708361802338))
    assert (fit.npasses, len(fit.lambda_)) == (500, 63)
    assert fit.coef().tolist() == pytest.approx([0.179057226409, 0.255334917451, 0, 0, 0, 0])


def test_a_seed_or_foldid_leaves_the_shared_stream_alone(x_y):
    fs.set_seed(1)
    seeded = lasso(*x_y)
    labelled = lasso(*x_y, seed=None, foldid=[f"fold {fold}" for fold in seeded.foldid])
    assert fs.rng.runif(1) == pytest.approx(0.2655086631)
    np.testing.assert_array_equal(labelled.cvm, seeded.cvm)


def test_a_loop_can_draw_the_folds_that_r_would(x_y):
    fs.set_seed(2)
    own = lasso(*x_y, foldid=fs.rng.sample(40) % 10)
    np.testing.assert_allclose(own.cvsd, lasso(*x_y).cvsd, rtol=1e-12)


def test_coefficients_are_interpolated_between_lambdas_and_held_beyond_them(x_y):
    fit = lasso(*x_y)
    table = fit.coef([0.05, 9.0, 0.0, "lambda_min"])
    in_r = [0.0663676952, 0.8846238121, 0.3499856929, 0.2757531199, 0.2764531399, 0.3486061338]
    assert table[0.05].tolist() == pytest.approx(in_r)
    np.testing.assert_array_equal(table[[9.0, 0.0]].T, fit.coefficients[[0, -1]])
    assert table["lambda_min"].equals(fit.coef("lambda.min"))
    assert list(table.index) == ["(Intercept)", *"abcde"]


def test_predictions_are_rs(x_y):
    x, y = x_y
    fit = lasso(x, y)
    assert fit.predict(x[:2], type="response").tolist() == pytest.approx([0.504775278, 0.556247849])
    assert fit.predict(x[:4], type="class").tolist() == ["1", "1", "0", "1"]
    assert fit.predict(x[:4], [0.1, 0.2], "class").shape == (4, 2)


def test_new_rows_are_read_by_label_and_keep_their_own(x_y):
    x, y = x_y
    fit = lasso(x, y)
    new = x.iloc[[7, 3], ::-1].assign(extra="text")
    assert fit.predict(new).to_dict() == fit.predict(x.to_numpy())[[7, 3]].to_dict()
    with pytest.raises(ValueError, match="lacks 'c'"):
        fit.predict(x.drop(columns="c"))


@pytest.mark.parametrize("scale", ["link", "response", "class"])
def test_a_gap_matters_only_in_a_selected_column(x_y, scale):
    x, y = x_y
    new = x[:2].assign(a=[np.nan, 1.0], b=np.nan)
    assert lasso(x, y).predict(new, type=scale).isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("maxit", "thresh", "passes", "lambdas"),
    [(1, 1e-7, 2, 1), (2, 1e-7, 4, 1), (7, 1e-7, 8, 2), (14, 1e-7, 16, 4), (5, 0.1, 6, 6)],
)
def test_maxit_ends_the_path_where_it_does_in_r(x_y, maxit, thresh, passes, lambdas):
    with pytest.warns(fs.FsPortWarning, match="Raise 'maxit'"):
        fit = lasso(*x_y, maxit=maxit, thresh=thresh)
    assert (fit.npasses, len(fit.lambda_)) == (passes, lambdas)
    assert (fit.lambda_[0] == 9.9e35) == (lambdas < 3)


def test_the_grid_of_lambdas_can_be_set(x_y):
    lambdas = lasso(*x_y, nlambda=4, lambda_min_ratio=0.125).lambda_
    assert lambdas / lambdas[0] == pytest.approx([1, 0.5, 0.25, 0.125])


def test_library_names_and_class_labels_change_no_number(x_y):
    x, y = x_y
    wanted = lasso(x, y).cvm
    words = ["Yes" if value else "no" for value in y]  # "no" comes first in R's order
    for other_x, other_y in [(x.to_numpy(), y == 1), (pl.from_pandas(x), words)]:
        np.testing.assert_array_equal(lasso(other_x, other_y).cvm, wanted)


def test_columns_that_are_unrelated_to_the_last_bit_select_nothing():
    x = np.tile([[0, 0], [1, 0], [0, 1], [1, 1]], (10, 1))
    fit = lasso(x, np.arange(40) >= 20, foldid=np.arange(40) % 5)
    assert fit.coef().tolist() == [0, 0, 0]


def test_small_classes_and_small_folds_warn_as_in_r(x_y):
    x, _ = x_y
    with pytest.warns(fs.FsPortWarning, match="Class 'TRUE' of 'y' has 6 rows"):
        lasso(x, np.arange(40) < 6)
    with pytest.warns(fs.FsPortWarning, match="over rows instead of folds"):
        lasso(*x_y, nfolds=50)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: {"family": "gaussian"}, "family='binomial'"),
        (lambda x, y: {"family": np.array([1, 2])}, "family='binomial'"),
        (lambda x, y: {"nfolds": 2}, "'nfolds'"),
        (lambda x, y: {"nfolds": 10**6}, "10,000"),
        (lambda x, y: {"maxit": True}, "'maxit'"),
        (lambda x, y: {"thresh": 0}, "'thresh'"),
        (lambda x, y: {"nlambda": 10**6}, "'nlambda'"),
        (lambda x, y: {"lambda_min_ratio": 1}, "'lambda_min_ratio'"),
        (lambda x, y: {"alpha": 0.5}, "alpha"),
        (lambda x, y: {"foldid": np.arange(40) % 2}, "3 folds"),
        (lambda x, y: {"foldid": [1, 2, 3]}, "'foldid' has 3 values"),
        (lambda x, y: {"x": x[["a"]]}, "one column"),
        (lambda x, y: {"x": x[:0]}, "no rows"),
        (lambda x, y: {"x": x.assign(b="text")}, "unlike 'b'"),
        (lambda x, y: {"x": x.assign(b=x["b"].astype(str))}, "look like numbers"),
        (lambda x, y: {"x": x.assign(b=x["b"].shift())}, "missing values in 'b'"),
        (lambda x, y: {"x": x.assign(b=np.inf)}, "infinite values in 'b'"),
        (lambda x, y: {"x": x.assign(b=x["b"] * 1e200)}, "'b' are too large"),
        (lambda x, y: {"x": x.assign(b=x["b"] * 1e-200)}, "'b' are too large or too small"),
        (lambda x, y: {"y": y[1:]}, "'y' has 39 values"),
        (lambda x, y: {"y": y.shift()}, "'y' has missing"),
        (lambda x, y: {"y": y * 0}, "two classes, but has 1"),
        (lambda x, y: {"y": x["a"]}, "two classes, but has 40"),
    ],
)
def test_a_refusal_names_its_cause_and_draws_nothing(x_y, change, message):
    x, y = x_y
    fs.set_seed(1)
    with pytest.raises((ValueError, TypeError), match=message):
        lasso(**{"x": x, "y": y, "seed": None, **change(x, y)})
    assert fs.rng.runif(1) == pytest.approx(0.2655086631)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: {"x": x * 0 + 0.1}, "constant. Add"),
        (lambda x, y: {"x": np.eye(40)[:, [0, 0]]}, "constant once one of the folds"),
        (lambda x, y: {"y": np.arange(40) < 2}, "Class 'TRUE' of 'y' has 2 rows"),
    ],
)
def test_a_fit_that_fails_has_drawn_its_folds_as_in_r(x_y, change, message):
    x, y = x_y
    fs.set_seed(2)
    with pytest.raises(ValueError, match=message):
        lasso(**{"x": x, "y": y, "seed": None, **change(x, y)})
    assert fs.rng.runif(1) == pytest.approx(0.00710903806612)


def test_rs_default_family_is_refused_rather_than_replaced(x_y):
    with pytest.raises(ValueError, match="'family' is 'gaussian'"):
        fs.cv_glmnet(*x_y)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_COEFFICIENTS"])
def test_size_limits_are_named(x_y, monkeypatch, limit):
    monkeypatch.setattr(lasso_input, limit, 199)
    with pytest.raises(ValueError, match="the limit is 199"):
        lasso(*x_y)


@pytest.mark.parametrize("s", ["best", -1, None, [0.1, "x"], np.nan])
def test_a_bad_penalty_is_refused(x_y, s):
    with pytest.raises((ValueError, TypeError), match="'s'"):
        lasso(*x_y).coef(s)


def test_the_fit_prints_shows_and_pickles(x_y):
    x, y = x_y
    fit = pickle.loads(pickle.dumps(lasso(x.rename(columns={"a": "<b>x</b>"}), y)))
    assert "40 rows, 5 columns, 10 folds" in repr(fit)
    assert "lambda.1se  0.1708" in repr(fit)
    assert "&lt;b&gt;x" in fit._repr_html_()
    assert fit.nzero[[0, -1]].tolist() == [0, 5]
