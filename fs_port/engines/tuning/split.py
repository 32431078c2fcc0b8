"""The stratified split into training and test rows (caret::createDataPartition)."""

import math

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.random import Stream
from .strata import quantile_intervals, rows_by_group
from .target import Target


def split_rows(target: Target, train_ratio: float, stream: Stream) -> tuple[Ints, Ints]:
    """The training rows and the test rows, each ascending."""
    n_rows = len(target.values)
    codes = target.codes() if target.levels else quantile_intervals(target.values, n_rows)[0]
    in_training = np.zeros(n_rows, bool)
    for rows in rows_by_group(codes, range(codes.max() + 1)):
        if len(rows) > 1:
            rows = rows[stream.sample_int(len(rows), math.ceil(len(rows) * train_ratio))]
        in_training[rows] = True
    return in_training.nonzero()[0], (~in_training).nonzero()[0]
