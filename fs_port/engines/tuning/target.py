"""The column to predict."""

from typing import NamedTuple

import numpy as np

from ...rbase.arrays import Floats, Ints


class Target(NamedTuple):
    """Numbers to regress on or, when there are `levels`, each row's position among them."""

    values: Floats
    levels: tuple[str, ...] = ()

    def take(self, rows: Ints) -> "Target":
        """These rows."""
        return Target(self.values[rows], self.levels)

    def codes(self) -> Ints:
        """Each row's class."""
        return self.values.astype(np.int64)

    def classes(self) -> list[Ints]:
        """The rows of each class, in level order. Numbers have no classes."""
        return [(self.values == code).nonzero()[0] for code in range(len(self.levels))]

    def responses(self) -> Floats:
        """What earth fits, (r, n): the numbers, the second of two classes, or every class."""
        if len(self.levels) <= 2:
            return self.values[np.newaxis]
        return np.equal.outer(np.arange(len(self.levels)), self.values).astype(np.float64)
