"""The random stream. Every literal here is what R 4.5 returned."""

import numpy as np
import pytest

import fs_port as fs
from fs_port.rbase import twister
from fs_port.rbase.random import Stream, drawing


def test_normals_are_rs_bits_in_the_centre_and_the_tails():
    fs.set_seed(-7)
    assert fs.rng.rnorm(3).tolist() == [
        -0.44961272857821438,
        -0.65965939010483454,
        -0.0066894441609026542,
    ]
    fs.set_seed(2)
    normals = fs.rng.rnorm(100_000)
    assert (normals.min(), normals.max()) == (-4.0877931185834733, 4.4709009365369683)


def test_each_way_of_sampling_gives_rs_values_and_leaves_the_stream_where_r_does():
    fs.set_seed(5)
    assert fs.rng.sample(32769, 3).tolist() == [18639, 6859, 13177]
    assert fs.rng.sample(2147483647, 2).tolist() == [120114901, 1960647751]
    assert fs.rng.sample(20_000_000, 3).tolist() == [1038234, 1718729, 5567610]
    assert fs.rng.sample(5, 6, replace=True).tolist() == [2, 3, 1, 2, 4, 5]
    assert fs.rng.sample(1).tolist() == [1]
    assert fs.rng.runif(1)[0] == 0.39683039695955813


@pytest.mark.parametrize("seed", range(20))
def test_a_sparse_draw_equals_the_draw_from_a_whole_pool(seed):
    n, size = 200_001, 1000
    whole = np.empty(size, np.int64)
    twister.draw_without_replacement(Stream(seed).state, np.arange(n), whole)
    assert Stream(seed).sample_int(n, size).tolist() == whole.tolist()


def test_a_sequence_is_sampled_by_position_even_if_it_holds_one_number():
    fs.set_seed(1)
    assert fs.rng.sample(list("abcdefghij"), 4).tolist() == list("idga")
    assert fs.rng.sample([7]).tolist() == [7]
    assert set(fs.rng.sample([1, "a"])) == {1, "a"}


def test_degenerate_draws_take_nothing_from_the_stream():
    fs.set_seed(1)
    assert fs.rng.runif(2, 3, 3).tolist() == [3, 3]
    assert fs.rng.rnorm(1, 4, 0).tolist() == [4]
    assert fs.rng.runif(1) == Stream(1).runif(1)


def test_a_failed_or_seeded_block_leaves_the_shared_stream_alone():
    def fail_after_drawing():
        with drawing(None) as stream:
            stream.runif(700)
            raise ValueError("late")

    fs.set_seed(1)
    with pytest.raises(ValueError, match="late"):
        fail_after_drawing()
    with drawing(3) as stream:
        stream.runif(5)
    assert fs.rng.runif(1) == Stream(1).runif(1)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: fs.set_seed(1.5), "'seed'"),
        (lambda: fs.set_seed(2**31), "'seed'"),
        (lambda: fs.set_seed(True), "'seed'"),
        (lambda: fs.set_seed(None), "'seed'"),
        (lambda: fs.rng.runif(-1), "'n'"),
        (lambda: fs.rng.runif(2, 1, 0), "'max'"),
        (lambda: fs.rng.runif(10**9), "the limit is 200,000,000"),
        (lambda: fs.rng.rnorm(2, sd=-1), "'sd'"),
        (lambda: fs.rng.sample(3, 4), "replace=True"),
        (lambda: fs.rng.sample([], 1, replace=True), "'x' is empty"),
        (lambda: fs.rng.sample([[1], [2, 3]]), "'x'"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises((ValueError, TypeError), match=named):
        call()
