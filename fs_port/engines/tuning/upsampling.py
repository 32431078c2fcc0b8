"""Balancing the classes by repeating rows (caret::upSample)."""

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.random import Stream


def upsample(classes: list[Ints], stream: Stream) -> Ints:
    """The rows of each class in turn, topped up with repeats to the size of the largest."""
    largest = max(map(len, classes))
    parts = []
    for rows in classes:
        parts.append(rows)
        if len(rows) < largest:
            parts.append(rows[stream.sample_int(len(rows), largest - len(rows), replace=True)])
    return np.concatenate(parts)
