"""What all plots have in common: axes, literal names and refusals."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import fs_port as fs
from fs_port.display.labels import add_legend, short_names

BROKEN_MATH = r"$\nosuch^$"
LABELS = pd.Index([BROKEN_MATH, 7, ("a", 1), "long " * 60, "two\nlines"], tupleize_cols=False)


@pytest.fixture(scope="module")
def plots():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(200, 5)) + 1.2 * rng.normal(size=(200, 1)), columns=LABELS)
    mars = fs.fs_mars(data, 7, degree=1, number=2, repeats=1, seed=1)
    forest, clusters = fs.uvarpro(data, ntree=20, seed=1), fs.clusterpro(data, ntree=20, seed=1)
    beta = pd.DataFrame(np.ones((5, 5)), LABELS, LABELS)
    return {
        "scores": fs.fs_unsupervised(data).plot,
        "frequency": fs.selection_frequency(fs.fs_unsupervised, data, n_runs=2, seed=1).plot,
        "tuning": mars.model.plot,
        "shapes": lambda variables=BROKEN_MATH, **kw: mars.model.plot_shapes(variables, **kw),
        "importance": lambda **kw: fs.importance(forest, **{"plot_it": True} | kw),
        "beta": lambda beta=beta, **kw: fs.plot_beta(beta, **kw),
        "graph": lambda **kw: fs.sdependent(beta, **kw),
        "clusters": lambda **kw: clusters.plot(**{"xvar_names": BROKEN_MATH, "method": "pca"} | kw),
    }


NAMING = ["scores", "frequency", "shapes", "importance", "beta", "graph", "clusters"]


@pytest.mark.filterwarnings("error::UserWarning")  # matplotlib's, when names crush the axes
@pytest.mark.parametrize("name", NAMING)
def test_names_stay_text_and_leave_room(plots, name):
    plots[name]()
    figure = plt.gcf()
    figure.canvas.draw()
    assert any(text.get_text() == BROKEN_MATH for text in figure.findobj(Text))
    assert min(figure.axes[0].get_position().size) > 0.35


@pytest.mark.parametrize("name", NAMING)
def test_names_never_reach_latex(plots, name):
    with plt.rc_context({"text.usetex": True}):
        plots[name]()
    uses = {text.get_usetex() for text in plt.gcf().findobj(Text) if "nosuch" in text.get_text()}
    assert uses == {False}


@pytest.mark.parametrize("name", [*NAMING, "tuning"])
def test_a_plot_draws_on_the_given_axes_only(plots, name):
    figure = plt.figure()
    other, mine = (part.subplots() for part in figure.subfigures(1, 2))
    plots[name](ax=mine)
    assert (mine.has_data(), other.has_data()) == (True, False)
    assert plt.get_fignums() == [figure.number]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        *((name, {"ax": "left"}, "'ax' must be") for name in [*NAMING, "tuning"]),
        *((name, {"max_shown": 0}, "'max_shown'") for name in ["scores", "frequency", "beta"]),
        ("importance", {"max_shown": 301}, "from 1 to 300"),
        ("importance", {"conf": 1}, "'conf' must be True or False"),
        ("importance", {"ylab": 3}, "'ylab' must be text"),
        ("importance", {"plot_it": False, "ax": 1}, "plot_it=True"),
        ("tuning", {"metric": "ROC"}, "'metric' must be one of 'RMSE'"),
        ("shapes", {"variables": "nope"}, "'variables' is 'nope'"),
        ("shapes", {"variables": []}, "'variables' is empty"),
        ("shapes", {"variables": [BROKEN_MATH] * 101}, "101 panels; the limit is 100"),
        ("shapes", {"ax": []}, "'ax' holds 0"),
        ("beta", {"beta": None}, "'beta' is None"),
        ("beta", {"beta": pd.DataFrame({"a": ["x"]})}, "'beta' must hold numbers"),
        ("graph", {"layout": "spiral"}, "'layout' must be one of"),
        ("graph", {"layout": "g"}, "'layout' must be one of"),
        ("graph", {"plot": False, "ax": 1}, "plot=True"),
        ("clusters", {"method": "mds"}, "'method' must be one of"),
        ("clusters", {"cex": 2}, "'cex' must be True or False"),
        ("clusters", {"seed": -1}, "'seed'"),
    ],
)
def test_a_bad_argument_is_named_before_a_figure_opens(plots, name, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        plots[name](**arguments)
    assert not plt.get_fignums()


def test_long_names_that_differ_only_in_the_middle_stay_distinct():
    names = [f"How happy were you with the {part} of your last order?" for part in ("box", "bag")]
    short = short_names([*names, "x" * 99, "plain"])
    assert ("box" in short[0], "bag" in short[1], short[3]) == (True, True, "plain")
    assert max(map(len, short)) == 30


def test_a_legend_keeps_a_name_that_starts_with_an_underscore():
    add_legend(plt.gca(), plt.plot([1]), ["_class"])
    assert [text.get_text() for text in plt.gca().get_legend().get_texts()] == ["_class"]


def test_the_extra_is_needed_only_to_draw():
    script = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "networkx", "umap"]))
import fs_port as fs
fs.fs_mars, fs.clusterpro, fs.importance, fs.sdependent, fs.selection_frequency
fs.plot_beta(fs.datasets.boston_housing()[["rm"]])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install "fs_port[plot]"' in run.stderr.splitlines()[-1]
