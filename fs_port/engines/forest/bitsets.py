"""Sets of rows or ranks, held as the bits of 64-bit words."""

from typing import Any

import numpy as np
from numba.core import types
from numpy.typing import NDArray

from ...rbase.arrays import Ints
from .compiling import instruction, kernel, step
from .lanes import LANES, bits_above, load, spread

WORD = 64


def words_for(size: int) -> int:
    """How many words hold a set of this many possible members."""
    return -(-size // WORD)


@instruction
def count_bits(_typing: Any, word: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _context, builder, _signature, x: builder.ctpop(x[0])


@step
def word_above(values: NDArray[np.integer[Any]], word: int, threshold: int) -> int:
    """Which of the 64 values that a word stands for exceed the threshold."""
    limit = spread(threshold, values.dtype)
    bits = 0
    for shift in range(0, WORD, LANES):
        bits |= bits_above(load(values, word * WORD + shift), limit) << shift
    return bits


@step
def nth_bit(word: int, n: int) -> int:
    """The place of a word's n-th set bit, both counted from 0."""
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        below = count_bits((word >> place) & ((1 << width) - 1))
        passed = -(n >= below)  # all ones or none: a branch here would be a coin toss
        place += width & passed
        n -= below & passed
    return place


@kernel
def list_members(words: Ints, members: NDArray[np.uint32]) -> int:
    """Write a set's members in ascending order, and return their number."""
    count = 0
    for w in range(words.size):
        word = words[w]
        while word:
            members[count] = w * WORD + count_bits(~word & (word - 1))
            count += 1
            word &= word - 1
    return count
