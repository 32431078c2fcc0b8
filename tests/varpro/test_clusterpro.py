import pickle

import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.varpro.cluster_fit import ClusterProFit


@pytest.fixture(scope="module")
def glass():
    return fs.datasets.glass().drop(columns="Type")


@pytest.fixture(scope="module")
def fit(glass):
    return fs.clusterpro(glass, ntree=20, seed=1)


def by_hand(labels=("a", "b", "c")):
    """The second variable ranks first, and the third has no points."""
    points = pd.DataFrame(
        np.c_[[1, 1, 1, 2, 5, 9], [6, 5, 4, 3, 2, 1], [0] * 6] * 1.0, None, labels
    )
    x = dict(zip(labels, [points, points, None], strict=True))
    return ClusterProFit(x, pd.Series([1.0, 2, 0.5], labels), np.arange(9), 6, 0, 0)


def names(panels):
    return [panel.name for panel in panels]


def same_points(one, other):
    np.testing.assert_equal(*([np.asarray(p) for p in c.x.values()] for c in (one, other)))


def test_the_fits_are_those_of_get_beta_entropy(glass, fit):
    fs.set_seed(1)
    forest = fs.uvarpro(glass, ntree=20, max_rules_tree=40, max_tree=40)
    beta, z = fs.get_beta_entropy(forest), fs.get_vimp(forest, pretty=False)
    assert fit.importance.to_dict() == z[z > 0].to_dict()
    assert beta.attrs == {key: getattr(fit, key) for key in ("n_fitted", "n_skipped", "n_empty")}
    points = {name: table for name, table in fit.x.items() if table is not None}
    assert sum(map(len, points.values())) == 2 * (fit.n_fitted - fit.n_empty) > 0
    for name, table in points.items():
        assert table[name].between(glass[name].min(), glass[name].max()).all()
        assert (beta.loc[name, table.drop(columns=name).any().loc[lambda s: s].index] > 0).all()


def test_seed_workers_and_names_change_no_point(glass, fit):
    fs.set_seed(1)
    same_points(fs.clusterpro(glass, ntree=20, n_cores=2), fit)
    same_points(fs.clusterpro(glass.set_axis(range(9, 0, -1), axis=1), ntree=20, seed=1), fit)


def test_forest_options_are_passed_on_and_checked(glass, fit):
    assert not fs.clusterpro(glass, ntree=20, seed=1, mtry=1).importance.equals(fit.importance)
    fs.set_seed(1)
    with pytest.raises((TypeError, ValueError), match="nfolds"):
        fs.clusterpro(glass, nfolds=5)
    assert fs.rng.runif(1) == pytest.approx(0.2655086631)


def test_without_points_there_is_a_result_and_a_warning(glass):
    with pytest.warns(fs.FsPortWarning, match="no points"):
        fit = fs.clusterpro(glass[["RI", "Na"]], ntree=10, seed=1)
    assert (fit.x, fit.panels(), fit.n_fitted) == ({"RI": None, "Na": None}, [], 0)


def test_panels_follow_importance_and_skip_variables_without_points():
    fit = by_hand()
    assert names(fit.panels()) == ["b", "a"]
    assert names(fit.panels(sort=False)) == ["a", "b"]
    assert names(fit.panels(["a", "c"])) == names(fit.panels(1)) == ["a"]


def test_the_last_variable_can_be_chosen_by_rank(fit):
    shown = {name: points for name, points in fit.x.items() if points is not None}
    with_points = ClusterProFit(shown, fit.importance[list(shown)], fit.rows_used, 0, 0, 0)
    assert len(with_points.panels(range(len(shown)))) == len(shown)
    assert len(with_points.panels(range(99))) == len(shown)


def test_numbers_are_labels_when_the_labels_are_numbers():
    assert names(by_hand([7, 0, 1]).panels([7, 0])) == [7, 0]


def test_bins_are_right_closed_distinct_quantiles_taken_before_shrinking():
    fit = by_hand()
    (panel,) = fit.panels("a", breaks=4)
    assert panel.bins.tolist() == [1, 1, 1, 2, 3, 3]
    assert panel.bin_tops.tolist() == [1, 4.25, 9]
    assert (panel.points["a"] == 0).all()
    assert fit.panels("a", shrink=False)[0].points["a"].tolist() == [1, 1, 1, 2, 5, 9]
    (recoloured,) = fit.panels("a", col_names=0, breaks=2)
    assert (recoloured.colour_by, recoloured.bins.tolist()) == ("b", [2, 2, 2, 1, 1, 1])


@pytest.mark.parametrize(
    "wrong",
    [
        {"xvar_names": "z"},
        {"xvar_names": -1},
        {"xvar_names": True},
        {"xvar_names": [["a"]]},
        {"col_names": 9},
        {"col_names": ["a", "b"]},
        {"breaks": 0},
        {"shrink": "no"},
    ],
)
def test_a_bad_choice_of_panels_names_its_argument(wrong):
    with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
        by_hand().panels(**wrong)


def test_the_result_prints_shows_and_pickles(fit):
    same_points(pickle.loads(pickle.dumps(fit)), fit)
    assert f"{fit.n_skipped} skipped" in repr(fit)
    assert "&lt;b&gt;x" in by_hand(["<b>x</b>", "b", "c"])._repr_html_()


def test_too_many_points_are_refused_and_the_forests_draws_given_back(glass, monkeypatch):
    monkeypatch.setattr("fs_port.varpro.clusterpro.MAX_COORDINATES", 99)
    fs.set_seed(1)
    with pytest.raises(ValueError, match="coordinates of points; the limit is 99"):
        fs.clusterpro(glass, ntree=10)
    assert fs.rng.runif(1) == pytest.approx(0.2655086631)
