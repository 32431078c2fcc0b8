import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import fs_port as fs
from fs_port.varpro.cluster_fit import ClusterProFit


def fit_of(points, names=("a", "b", "c")):
    frame = pd.DataFrame(points, columns=list(names))
    importance = pd.Series(np.arange(len(names)) + 1.0, list(names))
    return ClusterProFit(dict.fromkeys(names, frame), importance, np.arange(9), 1, 0, 0)


def two_groups(n=40):
    return np.random.default_rng(0).normal(size=(n, 3)) + 20 * (np.arange(n) % 2)[:, None]


def places(ax):
    return np.asarray(ax.collections[0].get_offsets())


def test_the_last_variable_can_be_chosen_by_rank():
    panels = fit_of(two_groups()[:, :2], "ab").plot(range(2), method="pca")
    assert [ax.get_title() for ax in panels] == ["b", "a"]


def test_pca_lays_out_the_points_without_the_released_column():
    points = two_groups()
    (ax,) = fit_of(points).plot("a", method="pca")
    np.testing.assert_allclose(np.abs(places(ax)), np.abs(PCA(2).fit_transform(points[:, 1:])))


@pytest.mark.parametrize("method", ["umap", "tsne"])
def test_a_layout_keeps_groups_apart_repeats_and_leaves_the_stream_alone(method):
    fit = fit_of(two_groups() * 1e-60)
    fs.set_seed(1)
    first, again = (places(fit.plot("a", method=method)[0]) for _ in range(2))
    assert fs.rng.runif(1) == pytest.approx(0.26550866)
    np.testing.assert_array_equal(first, again)
    nearest = np.linalg.norm(first[:, None] - first, axis=2).argsort(axis=1)[:, 1]
    np.testing.assert_array_equal(nearest % 2, np.arange(40) % 2)


@pytest.mark.parametrize("method", ["umap", "tsne", "pca"])
@pytest.mark.parametrize("points", [two_groups(4), np.ones((6, 3)), two_groups(2).repeat(9, 0)])
def test_few_or_repeated_points_are_laid_out_the_same_each_time(method, points):
    first, again = (places(fit_of(points).plot("a", method=method)[0]) for _ in range(2))
    assert np.isfinite(first).sum() == 2 * len(points)
    np.testing.assert_array_equal(first, again)


def test_a_panel_of_too_few_points_says_so():
    (ax,) = fit_of(two_groups(2)).plot("a")
    assert ax.texts[0].get_text() == "2 points are too few to lay out."


def test_colours_are_the_bins_and_the_bar_names_their_tops():
    points = np.column_stack([np.arange(8.0), two_groups(8)[:, :2]])
    (ax,) = fit_of(points).plot("c", col_names="a", breaks=2, method="pca")
    dots = ax.collections[0]
    assert list(dots.get_array()) == [1, 1, 1, 1, 2, 2, 2, 2]
    assert {tick.get_text() for tick in dots.colorbar.ax.get_yticklabels()} == {"≤ 3.5", "≤ 7"}
    assert dots.colorbar.ax.get_ylabel() == "a"


def test_cex_sizes_by_bin_and_keeps_the_lowest_visible():
    fit = fit_of(two_groups())
    (ax,) = fit.plot("a", col=False, cex=True, method="pca")
    by_bin = pd.Series(ax.collections[0].get_sizes()).groupby(fit.panels("a")[0].bins).mean()
    assert np.all(np.diff([0, *by_bin]) > 0)
    assert ax.figure.axes == [ax]


def test_many_variables_give_the_first_sixteen_unless_chosen():
    fit = fit_of(np.random.default_rng(0).normal(size=(6, 17)), [f"v{j}" for j in range(17)])
    assert len(fit.plot(method="pca", col=False)) == 16
    assert plt.gcf().get_suptitle() == "The first 16 of 17 variables"
    assert len(fit.plot(range(17), method="pca", col=False)) == 17


def test_without_points_the_plot_says_so():
    fit = ClusterProFit({"a": None}, pd.Series({"a": 1.0}), np.arange(9), 0, 1, 0)
    assert fit.plot()[0].texts[0].get_text() == "No chosen variable has points."
