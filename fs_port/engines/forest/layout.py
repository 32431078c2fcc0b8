"""The data in the two forms that kernels read fastest: ranks by column, and blocks by row."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import lean_kernel
from ...rbase.workers import run_jobs
from ..lanes import aligned_zeros
from .batches import batches
from .bitsets import WORD, words_for
from .instructions import LANES
from .structures import Positions

Array = TypeVar("Array", bound=NDArray[Any])

_CYCLES_TO_RANK = 200


def frozen(array: Array) -> Array:
    """A read-only view. Workers may get read-only arrays, and one kind means one compilation."""
    view: Any = np.asarray(array).view()
    view.flags.writeable = False
    return view  # type: ignore[no-any-return]


def blocks_for(n_columns: int) -> int:
    """How many blocks hold this many columns."""
    return -(-n_columns // LANES)


def to_blocks(columns: Floats) -> Floats:
    """A (column, row) matrix as (block, row, lane), padded with columns of zeros."""
    blocks = aligned_zeros((blocks_for(len(columns)), columns.shape[1], LANES), np.float64)
    for block, first in zip(blocks, range(0, len(columns), LANES), strict=True):
        block[:, : len(columns) - first] = columns[first : first + LANES].T
    return blocks


def rank_columns(columns: Floats, n_cores: int) -> Positions:
    """Each value's place among its column's distinct values. Rows are padded to whole words."""
    costs = np.full(len(columns), _CYCLES_TO_RANK * columns.shape[1])
    jobs = [(columns[batch],) for batch in batches(costs)]
    return np.concatenate(list(run_jobs(_rank_batch, jobs, n_cores)))


def _rank_batch(columns: Floats) -> Positions:
    ranks = np.zeros((len(columns), words_for(columns.shape[1]) * WORD), np.uint32)
    _fill_ranks(frozen(columns), np.argsort(columns), ranks)
    return ranks


@lean_kernel
def _fill_ranks(columns: Floats, order: Ints, ranks: Positions) -> None:
    for j in range(columns.shape[0]):
        rank = 0
        for i in range(1, columns.shape[1]):
            rank += columns[j, order[j, i]] > columns[j, order[j, i - 1]]
            ranks[j, order[j, i]] = rank
