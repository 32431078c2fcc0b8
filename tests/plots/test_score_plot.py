import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import fs_port as fs
from fs_port.display.axes import MARKED, PLAIN
from fs_port.stability import SelectionFrequency


def ranges(values, **options):
    data = pd.DataFrame([np.zeros(len(values)), values]).add_prefix("v")
    return fs.fs_unsupervised(data, "range", **options)


def names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def test_bars_are_ranked_and_marked_and_the_threshold_is_drawn():
    ax = ranges([1, 5, 3], threshold=2).plot()
    assert names(ax) == ["v1", "v2", "v0"]
    assert [bar.get_width() for bar in ax.patches] == [5, 3, 1]
    assert [to_hex(bar.get_facecolor()) for bar in ax.patches] == [MARKED, MARKED, PLAIN]
    assert ax.lines[0].get_xdata() == [2, 2]
    assert (ax.get_xlabel(), ax.get_title()) == ("Range", "2 of 3 features selected")


def test_many_features_show_both_sides_of_the_cut_and_count_the_rest():
    shown = names(ranges(np.arange(200), threshold=99.5).plot())
    assert shown[29:32] == ["v170", "… 70 more selected", "v99"]
    assert shown[-1] == "… 90 more not selected"


def test_scores_that_are_not_finite_are_spelled_out():
    with pytest.warns(fs.FsPortWarning, match="undefined"):
        ax = fs.fs_unsupervised(
            pd.DataFrame({"a": [0, 2.0], "b": [0, np.inf], "c": np.nan, "d": [0, 1e308]}), "range"
        ).plot()
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == ["Inf", "1e+308", "2", "NA"]
    assert [bool(bar.get_hatch()) for bar in ax.patches] == [True, True, False, False]
    assert ax.patches[0].get_width() > ax.patches[2].get_width()


def test_a_negative_score_points_left():
    scores = pd.Series({"a": 100.0, "b": -20.0})
    ax = fs.fs_result(selected=["a", "b"], scores=scores, method="mars").plot()
    assert [bar.get_width() for bar in ax.patches] == [100, -20]
    assert ax.get_xlim()[0] < -20


def test_nothing_selected():
    with pytest.warns(fs.FsPortWarning, match="No features"):
        ax = ranges([0, 0]).plot()
    assert (ax.get_title(), ax.get_xlim()[1]) == ("0 of 2 features selected", 1)
    ax = fs.fs_result(selected=[], scores=None, method="mars").plot()
    assert "Nothing was selected" in ax.texts[0].get_text()


def test_only_a_wide_spread_gets_a_log_scale():
    assert ranges([1, 2, 50]).plot().get_xscale() == "linear"
    ax = ranges([1, 2, 5000]).plot()
    assert (ax.get_xscale(), ax.get_xlabel()) == ("symlog", "Range (log scale)")


def test_selection_frequency_is_drawn_as_shares():
    chosen = pd.DataFrame({"a": [True, False, False, False], "b": True})
    ax = SelectionFrequency(chosen, "fs_mars", 10, {}).plot(ax=plt.gca())
    assert names(ax) == ["b", "a"]
    assert [bar.get_width() for bar in ax.patches] == [1, 0.25]
    assert [text.get_text() for text in ax.texts] == ["100%", "25%"]
