import pickle

import numpy as np
import pandas as pd
import pytest

import fs_port as fs

GLASS = fs.datasets.glass()
DATA = GLASS.assign(side=np.where(GLASS.Mg > 3, "u", "v"), constant=0.1)


@pytest.fixture(scope="module")
def fit():
    return fs.uvarpro(DATA, ntree=8, samptype="swr", seed=1)


def test_each_row_is_the_mean_of_its_leaves_in_bag_means(fit):
    x, expected = fit.x.to_numpy(), 0
    for leaves, counts in zip(fit.rf.membership.T, fit.rf.inbag.T, strict=True):
        weights = (leaves[:, None] == leaves) * counts
        expected += weights @ x / weights.sum(1, keepdims=True) / 8
    rebuilt = fit.predict()
    np.testing.assert_allclose(rebuilt, expected, rtol=1e-12)
    errors = (((rebuilt - fit.x) ** 2).mean() / fit.x.var()).drop("constant")
    np.testing.assert_allclose(rebuilt.attrs["mse_all"].dropna(), errors)
    assert rebuilt.attrs["mse"] == pytest.approx(errors.mean())


def test_columns_may_be_reordered_and_others_added(fit):
    newdata = DATA.iloc[[9, 200, 3], ::-1].assign(comment=[[1], {}, None])
    pd.testing.assert_frame_equal(fit.predict(newdata), fit.predict().loc[[9, 200, 3]])


def test_an_incomplete_row_keeps_its_place(fit):
    newdata = DATA.head(4).assign(Na=[13, np.nan, 14, 12], side=["u", "u", None, "v"])
    with pytest.warns(fs.FsPortWarning, match="2 of 4 rows"):
        rebuilt = fit.predict(newdata)
    assert rebuilt.loc[[1, 2]].isna().all(axis=None)
    complete = fit.predict(newdata.dropna())
    pd.testing.assert_frame_equal(rebuilt.dropna(), complete)
    assert rebuilt.attrs["mse"] == complete.attrs["mse"]


def test_unseen_levels_are_encoded_as_in_r(fit):
    newdata = DATA.head(3).assign(
        side=pd.Categorical(["z", "k", "u"], ["z", "u", "k"]), Type=["9", "1", "2"]
    )
    with pytest.warns(fs.FsPortWarning, match="not among the fit's levels") as caught:
        rebuilt = fit.predict(newdata)
    assert len(caught) == 2
    encoded = fit.x.head(3).assign(side=[3, 2, 0], Type1=[0, 1, 0], Type2=[0, 0, 1])
    np.testing.assert_array_equal(rebuilt, fit.rf.reconstruct(encoded.to_numpy(float)))
    error = ((rebuilt.side - encoded.side) ** 2).mean() / encoded.side.var()
    assert rebuilt.attrs["mse_all"]["side"] == pytest.approx(error)


def test_it_takes_one_uniform_as_r_does(fit):
    fs.set_seed(1)
    expected = fs.rng.runif(2)[1]
    fs.set_seed(1)
    fit.predict()
    assert fs.rng.runif(1)[0] == expected


def test_the_result_prints_joins_and_pickles_despite_its_attrs(fit):
    rebuilt = fit.predict()
    assert "RI" in repr(rebuilt)
    assert len(pd.concat([rebuilt, fit.predict(DATA.head(1)), rebuilt.copy()])) == 2 * len(DATA) + 1
    assert pickle.loads(pickle.dumps(rebuilt)).attrs["mse"] == rebuilt.attrs["mse"]


@pytest.mark.parametrize(
    ("newdata", "error", "message"),
    [
        (DATA.drop(columns="Na"), ValueError, "lacks 'Na'"),
        (DATA.head(0), ValueError, "no rows"),
        (DATA.assign(Na=np.nan), ValueError, "nothing is filled in for 'Na'"),
        (DATA.assign(Na=np.inf), ValueError, "infinite values in 'Na'"),
        (DATA.assign(Na="high"), TypeError, "'Na' of 'newdata' holds text"),
        ([1, 2], TypeError, "'newdata' must be a data frame"),
    ],
)
def test_bad_new_data(fit, newdata, error, message):
    with pytest.raises(error, match=message):
        fit.predict(newdata)


def test_only_an_autoencoder_predicts():
    with pytest.raises(ValueError, match='needs a fit with method="auto"'):
        fs.uvarpro(DATA, "rnd", ntree=5, seed=1).predict()
