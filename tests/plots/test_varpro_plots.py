import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import fs_port as fs
from fs_port.display.axes import MARKED
from fs_port.varpro import graph_layouts

BETA = pd.DataFrame(
    [[1, 0, 0, 0, 0], [0, 2, 0, 0, 0], [0, 0, 0, 0, 0.5]], list("bcd"), list("abcde")
)


@pytest.fixture(scope="module")
def fit():
    return fs.uvarpro(fs.datasets.boston_housing(), ntree=30, seed=1)


def texts(labels):
    return [label.get_text() for label in labels]


def test_boxes_span_the_mean_plus_and_minus_cutoff_deviations(fit):
    table, ax = fs.importance(fit, plot_it=True, cutoff=0.9), plt.gca()
    pd.testing.assert_frame_equal(table, fs.importance(fit, cutoff=0.9))
    assert texts(ax.get_xticklabels()) == list(table.index)
    np.testing.assert_allclose([b.get_y() for b in ax.patches], table["mean"] - 0.9 * table["std"])
    np.testing.assert_allclose([b.get_height() for b in ax.patches], 1.8 * table["std"])
    is_red = [red > blue for red, _, blue, _ in (box.get_facecolor() for box in ax.patches)]
    assert is_red == list(table["z"] >= 0.9)
    assert ax.get_ylabel() == "Importance"


def test_bars_of_the_highest_z_keep_the_tables_order(fit):
    ax = plt.gca()
    z = fs.importance(fit, plot_it=True, conf=False, sort=False, ylab="Z", max_shown=3, ax=ax)["z"]
    assert [bar.get_height() for bar in ax.patches] == list(z[z >= z.nlargest(3).min()])
    assert ax.get_ylabel() == "Z"
    assert f"among {len(z)} variables" in ax.get_title()


def test_one_tree_has_no_importance_to_plot():
    fs.importance(fs.uvarpro(fs.datasets.boston_housing(), ntree=1, seed=1), plot_it=True)
    assert "two trees" in plt.gca().texts[0].get_text()


def test_the_heat_map_holds_the_matrix():
    ax = fs.plot_beta(BETA.replace(0.5, np.nan))
    np.testing.assert_array_equal(ax.images[0].get_array().filled(0.5), BETA)
    assert texts(ax.get_yticklabels()) == list("bcd")
    assert texts(ax.texts) == ["1.00", "2.00"]


def test_a_large_heat_map_keeps_the_largest_rows_and_columns():
    ax = fs.plot_beta(BETA, max_shown=2)
    assert texts(ax.get_xticklabels() + ax.get_yticklabels()) == list("abbc")
    assert ax.get_title() == "2 of 3 rows, 2 of 5 columns"


@pytest.mark.parametrize("value", [0.0, np.nan, -1.0])
def test_a_flat_heat_map_has_a_scale(value):
    ax = fs.plot_beta(np.full((2, 2), value))
    ax.figure.canvas.draw()
    assert ax.images[0].norm.vmin < ax.images[0].norm.vmax


def test_the_graph_marks_the_signal_and_its_outgoing_edges():
    graph, ax = fs.sdependent(BETA, title="Mine"), plt.gca()
    vertices = ax.collections[0].get_facecolors()
    assert graph.signal_vars == ["b"]
    assert [to_hex(colour) == MARKED for colour in vertices] == [v == "b" for v in "abcde"]
    assert [to_hex(edge.get_edgecolor()) == MARKED for edge in ax.patches] == [False, True, False]
    assert np.all(np.diff([edge.get_linewidth() for edge in ax.patches]) > 0)
    assert (texts(ax.texts), ax.get_title()) == (list("abcde"), "Mine")


@pytest.mark.parametrize("layout", [*graph_layouts._LAYOUTS, "CIRC"])
@pytest.mark.parametrize("most", [1, 2, 5])
def test_every_layout_separates_the_variables_and_repeats(layout, most):
    graph = fs.sdependent(BETA, layout=layout, plot=False)
    first, again = (graph.plot(max_shown=most).collections[0].get_offsets() for _ in range(2))
    np.testing.assert_array_equal(first, again)
    assert len(np.unique(first.round(2), axis=0)) == most
    assert -1e-9 <= first.min() <= first.max() <= 1 + 1e-9


def test_a_large_graph_says_what_it_leaves_out():
    ax = fs.sdependent(np.ones((200, 200)), plot=False).plot()
    assert ax.get_title().endswith("40 of 200 variables, 150 of 39,800 edges")


def test_an_empty_graph_opens_no_figure_unless_asked():
    with pytest.warns(fs.FsPortWarning, match="empty"):
        graph = fs.sdependent(BETA, threshold=9)
    assert not plt.get_fignums()
    assert texts(graph.plot().texts) == ["No value reaches the threshold."]
