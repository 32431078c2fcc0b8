import pickle

import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.varpro import beta_input

NAMES = list("abcd")
BETA = pd.DataFrame(
    [[9, 0.25, 0.5, 0], [2, 0, 0.1, 0], [1, 0, 0, 0.2], [0.1, 0, 0, 0]], NAMES, NAMES
)


def graph_of(beta, **options):
    return fs.sdependent(beta, **{"plot": False, **options})


def edges_of(graph):
    return list(graph.edges.itertuples(index=False, name=None))


def test_a_directed_graph_drops_isolated_variables_but_counts_their_rows():
    graph = graph_of(BETA)
    assert edges_of(graph) == [("a", "b", 0.25), ("a", "c", 0.5), ("b", "a", 2), ("c", "a", 1)]
    assert list(graph.imp_score.items()) == [("b", 0.25), ("c", 0.6), ("a", 3.1)]
    assert list(graph.degree.items()) == [("a", 2), ("b", 1), ("c", 1)]
    assert graph.signal_vars == ["a"]
    assert BETA.loc["a", "a"] == 9


def test_an_undirected_edge_has_the_larger_weight_and_a_signal_needs_two():
    graph = graph_of(BETA, directed=False, q_signal=0)
    assert edges_of(graph) == [("a", "b", 2), ("a", "c", 1)]
    assert graph.signal_vars == ["a"]
    assert graph_of(BETA, directed=False, q_signal=0, min_degree=1).signal_vars == ["a", "b", "c"]


def test_rows_keep_their_variables_when_one_is_missing():
    graph = graph_of(pd.DataFrame([[1, 0, 0], [0, 2, 0]], ["b", "c"], ["a", "b", "c"]))
    assert edges_of(graph) == [("b", "a", 1), ("c", "b", 2)]
    assert graph.imp_score.to_dict() == {"a": 1, "b": 2, "c": 0}
    assert graph.signal_vars == ["b"]


def test_rows_are_matched_by_label_or_else_by_position():
    wanted = edges_of(graph_of(BETA))
    assert edges_of(graph_of(BETA[::-1])) == wanted
    assert edges_of(graph_of(BETA.reset_index(drop=True))) == wanted
    assert graph_of(BETA.to_numpy()).signal_vars == ["V1"]


def test_missing_values_count_as_zero():
    assert graph_of(BETA.replace(0, np.nan)).imp_score.equals(graph_of(BETA).imp_score)


def test_an_empty_graph_is_a_result_and_the_advice_is_to_lower_the_threshold():
    with pytest.warns(fs.FsPortWarning, match="Lower 'threshold'"):
        graph = graph_of(BETA, threshold=3)
    assert (graph.signal_vars, len(graph.degree), len(graph.edges)) == ([], 0, 0)
    assert repr(graph).endswith("Signal: none")
    assert "0 variables" in graph._repr_html_()


@pytest.mark.parametrize(
    ("beta", "options", "message"),
    [
        (None, {}, "get_beta_entropy"),
        (BETA.reset_index(), {}, "unlike 'index'"),
        (BETA.replace(9, np.inf), {}, "infinite values in 'a'"),
        (BETA.rename(index={"a": "z"}), {}, "rows 'z'"),
        (BETA.rename(index={"a": "b"}), {}, "more than one row 'b'"),
        (BETA.rename(columns={"a": "b"}), {}, "more than one column 'b'"),
        (BETA.to_numpy()[:2], {}, "Label each row"),
        (BETA[:0], {}, "no rows"),
        (BETA, {"threshold": "high"}, "'threshold'"),
        (BETA, {"q_signal": 75}, "'q_signal'"),
        (BETA, {"min_degree": True}, "'min_degree'"),
        (BETA, {"directed": "no"}, "'directed'"),
        (BETA, {"title": 3}, "'title'"),
        (np.full((3, 3), 1e308), {}, "too large to add up"),
        (np.zeros((1, beta_input.MAX_VARIABLES + 1)), {}, "the limit is 5,000"),
    ],
)
def test_a_refusal_names_its_cause(beta, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        graph_of(beta, **options)


def test_the_graph_shows_and_pickles():
    odd = {"a": "<b>x</b>", "b": 2, "c": ("c", 1)}
    graph = pickle.loads(pickle.dumps(graph_of(BETA.rename(index=odd, columns=odd))))
    assert list(graph.degree.index) == list(odd.values())
    assert "&lt;b&gt;x" in graph._repr_html_()
