"""Repeated, stratified cross-validation folds (caret::createMultiFolds)."""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.collation import sort_key
from ...rbase.random import Stream
from .strata import interval_labels, quantile_intervals, rows_by_group
from .target import Target


class Resample(NamedTuple):
    """One fold of one repeat. The resamples of a repeat share `fold_of_row`."""

    name: str
    fold_of_row: Ints
    fold: int

    def fitted_rows(self) -> Ints:
        """The rows to train on, ascending."""
        return np.nonzero(self.fold_of_row != self.fold)[0]

    def held_rows(self) -> Ints:
        """The rows to score, ascending."""
        return np.nonzero(self.fold_of_row == self.fold)[0]


def draw_resamples(target: Target, number: int, repeats: int, stream: Stream) -> list[Resample]:
    """`number` folds for each repeat, without the folds that come out empty."""
    groups = _groups_in_label_order(target, number)
    resamples = []
    for repeat in range(1, repeats + 1):
        fold_of_row = _deal(groups, len(target.values), number, stream)
        folds = np.bincount(fold_of_row).nonzero()[0].tolist()
        for place, fold in enumerate(folds, 1):
            name = f"Fold{_padded(place, len(folds))}.Rep{_padded(repeat, repeats)}"
            resamples.append(Resample(name, fold_of_row, fold))
    return resamples


def _groups_in_label_order(target: Target, number: int) -> list[Ints]:
    # createFolds turns the groups into text and sorts that, so (10,20] precedes (5,10].
    if target.levels:
        codes, labels = target.codes(), list(target.levels)
    else:
        codes, breaks = quantile_intervals(target.values, len(target.values) // number)
        labels = interval_labels(breaks)
    return rows_by_group(codes, sorted(range(len(labels)), key=lambda k: sort_key(labels[k])))


def _deal(groups: list[Ints], n_rows: int, number: int, stream: Stream) -> Ints:
    fold_of_row = np.arange(n_rows)
    if number >= n_rows:
        return fold_of_row
    for rows in groups:
        size, spare = len(rows), len(rows) % number
        folds = np.arange(size) % number
        folds[size - spare :] = stream.sample_int(number, spare)
        fold_of_row[rows] = folds if size < number else folds[stream.sample_int(size, size)]
    return fold_of_row


def _padded(value: int, largest: int) -> str:
    return str(value).zfill(len(str(largest)))
