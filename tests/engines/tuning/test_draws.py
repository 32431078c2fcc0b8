"""The split, the folds and up-sampling. Expected rows are caret 7.0.1's, less 1."""

import numpy as np
import pytest

from fs_port.engines.tuning.folds import draw_resamples
from fs_port.engines.tuning.split import split_rows
from fs_port.engines.tuning.strata import interval_labels
from fs_port.engines.tuning.target import Target
from fs_port.engines.tuning.upsampling import upsample
from fs_port.rbase.random import Stream

NUMBERS = Target(np.arange(1, 21) ** 1.3 / 2)


def test_numbers_are_split_within_quartiles():
    train, test = split_rows(NUMBERS, 0.7, Stream(1))
    assert test.tolist() == [1, 9, 14, 18]
    assert sorted([*train, *test]) == list(range(20))


def test_a_class_of_one_is_taken_without_a_draw():
    stream = Stream(2)
    train, _ = split_rows(Target(np.repeat([0.0, 1, 2], [7, 2, 1]), ("b", "B", "a")), 0.5, stream)
    assert train.tolist() == [0, 4, 5, 6, 7, 9]
    assert stream.runif(1)[0] == 0.54998374171555042


def test_folds_visit_intervals_in_the_order_of_their_labels():
    folds = draw_resamples(NUMBERS, 3, 1, Stream(3))[0].fold_of_row
    assert folds.tolist() == [0, 0, 1, 2, 2, 1, 0, 0, 2, 1, 0, 2, 1, 1, 0, 2, 1, 2, 1, 0]


def test_folds_visit_classes_in_dictionary_order():
    target = Target(np.repeat([0.0, 1], [7, 2]), ("B", "a"))
    folds = draw_resamples(target, 3, 1, Stream(4))[0].fold_of_row
    assert folds.tolist() == [2, 0, 2, 1, 0, 2, 1, 2, 0]


@pytest.mark.parametrize("number", [20, 50])
def test_as_many_folds_as_rows_leave_one_out_and_draw_nothing(number):
    stream = Stream(1)
    resamples = draw_resamples(NUMBERS, number, 2, stream)
    assert [r.held_rows().tolist() for r in resamples] == 2 * [[row] for row in range(20)]
    assert (resamples[0].name, resamples[-1].name) == ("Fold01.Rep1", "Fold20.Rep2")
    assert stream.runif(1) == Stream(1).runif(1)


def test_empty_folds_are_skipped():
    resamples = draw_resamples(Target(np.repeat([0.0, 1, 2], 3), tuple("abc")), 8, 1, Stream(1))
    assert [r.name for r in resamples] == [f"Fold{k + 1}.Rep1" for k in range(len(resamples))]
    assert len(resamples) < 8
    assert sorted(np.concatenate([r.held_rows() for r in resamples])) == list(range(9))


@pytest.mark.parametrize(
    ("breaks", "labels"),
    [
        ([-0.0, 4.8612, 1234.0], ["[0,4.86]", "(4.86,1.23e+03]"]),
        ([1000.0, 1000.4, 1002.0], ["[1000,1000.4]", "(1000.4,1002]"]),
        ([1.0, 1 + 1e-14, 2.0], ["Range_1", "Range_2"]),
    ],
)
def test_interval_labels_gain_digits_until_they_differ(breaks, labels):
    assert interval_labels(breaks) == labels


def test_upsampling_regroups_and_tops_up():
    target = Target(np.array([1.0, 0, 1, 1, 2, 1, 0]), tuple("abc"))
    assert upsample(target.classes(), Stream(5)).tolist() == [1, 6, 6, 1, 0, 2, 3, 5, 4, 4, 4, 4]
