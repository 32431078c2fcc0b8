"""The ground that every function stands on, against a live R: draws, text, names and sums."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import fs_port as fs
from fs_port.rbase.collation import sort_key
from fs_port.rbase.design import Design
from fs_port.rbase.frames import read_table
from fs_port.rbase.names import make_names
from fs_port.rbase.quantiles import quantiles
from parity_tests import frames

pytestmark = pytest.mark.live_r

SIZES = st.integers(1, 700)  # the generator refills its state after 624 draws
POOLS = st.integers(1, 2000) | st.integers(2000, 2**31 - 1)
DRAWS = st.one_of(
    st.tuples(st.sampled_from(["runif", "rnorm"]), st.tuples(SIZES)),
    st.tuples(st.just("sample"), st.tuples(POOLS, SIZES, st.just(True))),
    POOLS.flatmap(
        lambda n: st.tuples(st.just("sample"), st.tuples(st.just(n), st.integers(1, min(n, 700))))
    ),
)
LETTERS = st.characters(min_codepoint=32, max_codepoint=126) | st.sampled_from("éÉèüÜñçßøÅœαΩжЖ€°")
TEXTS = st.lists(st.text(LETTERS, max_size=5) | st.sampled_from(frames.ODD_NAMES), min_size=1)
SMALL_FRAMES = (st.integers(2, 40), st.integers(1, 5))


@given(frames.SEEDS, st.lists(DRAWS, min_size=1, max_size=4))
def test_random_stream(r, seed, draws):
    fs.set_seed(seed)
    r.call("set.seed", seed)
    for name, arguments in draws:
        assert_array_equal(getattr(fs.rng, name)(*arguments), r.call(name, *arguments))


@given(TEXTS)
def test_text_order(r, texts):
    assert sorted(texts, key=sort_key) == r.call("sort", texts)


@given(TEXTS)
def test_repaired_names(r, texts):
    assert make_names(texts) == r.call("make.names", texts, unique=True)


@given(frames.frames(frames.NUMBERS | {"text": frames.MIXED["text"]}, *SMALL_FRAMES, gaps=0.2))
def test_factor(r, data):
    for _, column in data.items():
        ours, theirs = pd.Categorical(fs.factor(column)), r.call("factor", column)
        assert list(ours.categories) == list(theirs.categories)
        assert_array_equal(ours.codes, theirs.codes)


@given(frames.frames(frames.NUMBERS, *SMALL_FRAMES, gaps=0), st.lists(st.floats(0, 1), min_size=1))
def test_quantiles(r, data, probabilities):
    for column in data.to_numpy(float).T:
        theirs = r.call("quantile", column, probabilities, names=False)
        assert_array_equal(quantiles(column, probabilities), theirs)


@given(frames.frames(frames.NUMBERS | frames.CATEGORIES, st.integers(30, 50), SMALL_FRAMES[1], 0))
def test_design_matrix(r, data):
    data.columns = [f"v{j}_" for j in range(data.shape[1])]
    table = read_table(data)
    design = Design.of(table)
    theirs = r.function("function(data) model.matrix(~., data)[, -1, drop = FALSE]")(data)
    assert design.names == list(theirs.columns)
    assert_array_equal(design.matrix(table), np.asarray(theirs))
