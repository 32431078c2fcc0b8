"""Each stage that fs_mars runs before earth, against caret."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fs_port.engines.tuning.folds import draw_resamples
from fs_port.engines.tuning.scaling import standardise
from fs_port.engines.tuning.split import split_rows
from fs_port.engines.tuning.target import Target
from fs_port.engines.tuning.upsampling import upsample
from fs_port.featr.mars_columns import filter_predictors
from fs_port.rbase.frames import read_table, read_vector
from fs_port.rbase.random import Stream
from parity_tests import frames
from parity_tests.frames import SEEDS, weighted
from parity_tests.oracles import caret_filters

pytestmark = pytest.mark.live_r


def targets(kinds):
    """Targets as fs_mars passes them on: not constant, and without empty classes."""
    columns = frames.frames(kinds, st.integers(4, 150), st.just(1), gaps=0)
    varied = columns.map(lambda data: data.iloc[:, 0]).filter(lambda y: y.nunique() > 1)
    return varied.map(lambda y: y.cat.remove_unused_categories() if y.dtype == "category" else y)


CLASSES = {kind: frames.CATEGORIES[kind] for kind in ("factor", "rare level")}


def as_target(y):
    column = read_vector(y, "y")
    return Target(column.values, column.levels)


def seeded(r, code, seed, *arguments):
    """What R code in `y`, `a` and `b` gives after set.seed, and the next uniform."""
    answer = r.function(f"function(seed, y, a, b) {{ set.seed(seed); list({code}, runif(1)) }}")
    return answer(seed, *arguments)


@given(
    targets(frames.NUMBERS | CLASSES),
    st.sampled_from([0.8, 0.7, 0.55]) | st.floats(0.1, 0.9),
    SEEDS,
)
def test_split(r, y, ratio, seed):
    rows, uniform = seeded(r, "caret::createDataPartition(y, p = a)[[1]]", seed, y, ratio)
    stream = Stream(seed)
    assert_array_equal(split_rows(as_target(y), ratio, stream)[0] + 1, rows)
    assert stream.runif(1) == uniform


@given(targets(frames.NUMBERS | CLASSES), st.integers(2, 12), st.integers(1, 3), SEEDS)
def test_folds(r, y, number, repeats, seed):
    theirs, uniform = seeded(r, "caret::createMultiFolds(y, a, b)", seed, y, number, repeats)
    stream = Stream(seed)
    ours = draw_resamples(as_target(y), number, repeats, stream)
    assert [fold.name for fold in ours] == list(theirs)
    for fold in ours:
        assert_array_equal(fold.fitted_rows() + 1, theirs[fold.name])
    assert stream.runif(1) == uniform


@given(targets(CLASSES), SEEDS)
def test_upsampling(r, y, seed):
    rows, uniform = seeded(r, "caret::upSample(data.frame(row = seq_along(y)), y)$row", seed, y)
    stream = Stream(seed)
    classes = [np.flatnonzero(y == level) for level in y.cat.categories]
    assert_array_equal(upsample(classes, stream) + 1, rows)
    assert stream.runif(1) == uniform


@given(targets(frames.NUMBERS))
def test_scaling_has_the_bits_that_decide_knots(r, y):
    scaled = r.function('function(x) predict(caret::preProcess(x, c("center", "scale")), x)[[1]]')(
        y.astype(float).to_frame("x")
    )
    columns = np.array([y], float)
    standardise(columns)
    assert_array_equal(columns[0], scaled)


# caret changes its method at 100 columns.
WIDTHS = weighted((9, st.integers(2, 12)), (1, st.integers(100, 150)))


@given(
    frames.frames(frames.MIXED, st.integers(10, 120), WIDTHS, gaps=0),
    st.sampled_from([0.95, 0.5, 0.7, 0, 1]),
    st.booleans(),
)
def test_filters(r, data, corr_cut, remove_nzv):
    with warnings.catch_warnings(action="ignore"):
        ours = filter_predictors(read_table(data), remove_nzv, corr_cut)
    removed = {"nzv": list(data.columns[ours[0]]), "corr": list(data.columns[ours[1]])}
    assert removed == caret_filters(data, corr_cut, remove_nzv)
