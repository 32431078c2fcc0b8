"""Balancing the classes by repeating rows (caret::upSample)."""

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.random import Stream
from .strata import rows_by_group
from .target import Target


def upsample(target: Target, stream: Stream) -> Ints:
    """Rows regrouped by class, each class topped up with repeats to the size of the largest."""
    classes = rows_by_group(target.codes(), range(len(target.levels)))
    largest = max(map(len, classes))
    parts = []
    for rows in classes:
        parts += [rows, rows[stream.sample_int(len(rows), largest - len(rows), replace=True)]]
    return np.concatenate(parts)
