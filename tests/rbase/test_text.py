"""Text order, names and factors."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs
from fs_port.rbase.collation import sort_key
from fs_port.rbase.names import make_names, make_unique, number_label


@pytest.mark.parametrize(
    "ordered",
    [
        [" ", "_", "-", ",", ".", "(", "[", "+", "<", "$", "10", "9", "a", "A", "a1", "b"],
        ["cote", "Cote", "coté", "côte", "Côte", "cotes"],
        ["Masse", "Maße", "Mast", "oa", "øb", "oc"],
    ],
)
def test_text_sorts_in_dictionary_order(ordered):
    assert sorted(set(ordered), key=sort_key) == ordered


def test_names_are_repaired_as_in_r():
    assert make_names(["0", "1", "a b", "a.b", "TRUE"]) == ["X0", "X1", "a.b.1", "a.b", "TRUE."]
    assert make_names(["", "_x", ".1x", ".x", "é (%)"]) == ["X", "X_x", "X.1x", ".x", "é...."]
    assert make_unique(["a", "a", "a.1", "a"]) == ["a", "a.2", "a.1", "a.3"]


@pytest.mark.parametrize(
    ("value", "label"),
    [
        (6.0, "6"),
        (12.5, "12.5"),
        (1e5, "1e+05"),
        (100001.0, "100001"),
        (1e-4, "1e-04"),
        (0.00012, "0.00012"),
        (0.1 + 0.2, "0.3"),
        (1 / 3, "0.333333333333333"),
        (-0.0, "0"),
        (-np.inf, "-Inf"),
    ],
)
def test_numbers_print_as_in_r(value, label):
    assert number_label(value) == label


@pytest.mark.parametrize(
    ("x", "levels", "codes"),
    [
        (["b", None, "B", "a"], ["a", "b", "B"], [1, -1, 2, 0]),
        (np.array([10.0, 9.0, np.nan]), ["9", "10"], [1, 0, -1]),
        ([100000, 1], ["1", "100000"], [1, 0]),
        ([0.1 + 0.2, 0.3], ["0.3"], [0, 0]),
        ([True, False], ["FALSE", "TRUE"], [1, 0]),
        ([datetime.date(2020, 1, 2)], ["2020-01-02"], [0]),
        (pd.Categorical(["z", "a"], ["z", "unused", "a"]), ["z", "a"], [0, 1]),
        ([], [], []),
    ],
)
def test_factor_finds_rs_levels(x, levels, codes):
    result = fs.factor(x)
    assert (list(result.categories), result.codes.tolist()) == (levels, codes)


def test_factor_with_given_levels():
    result = fs.factor([1e5, 2.0, 3.0], levels=[2, 100000, 7], ordered=True)
    assert (result.codes.tolist(), result.ordered) == ([1, 0, -1], True)
    with pytest.raises(ValueError, match="'levels' repeats 'a'"):
        fs.factor(["a"], levels=["a", "a"])


def test_factor_of_a_polars_series_is_an_enum():
    result = fs.factor(pl.Series("g", ["B", "a", None]))
    assert (result.name, result.dtype) == ("g", pl.Enum(["a", "B"]))
    assert result.to_list() == ["B", "a", None]
    with pytest.raises(ValueError, match="Polars has no ordered categories"):
        fs.factor(pl.Series(["a"]), ordered=True)
