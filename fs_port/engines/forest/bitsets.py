"""Sets of rows or ranks, held as the bits of 64-bit words."""

from typing import Any

import numpy as np
from numba.core import types
from numpy.typing import NDArray

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_kernel, lean_step
from ..lanes import bits_above, instruction
from .instructions import LANES, either, load, spread
from .structures import Positions

WORD = 64
OVERRUN = 4

# Each byte's places, those of its set bits first.
_BITS_OF_BYTE = np.arange(256)[:, None] >> np.arange(8) & 1
_NTH_BIT_OF_BYTE = np.argsort(-_BITS_OF_BYTE, kind="stable").astype(np.uint8)


def words_for(size: int) -> int:
    """How many words hold a set of this many possible members."""
    return -(-size // WORD)


@instruction
def count_bits(_typing: Any, word: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _context, builder, _signature, x: builder.ctpop(x[0])


@lean_step
def word_above(values: NDArray[np.integer[Any]], word: int, threshold: int) -> int:
    """Which of the 64 values that a word stands for exceed the threshold."""
    limit = spread(threshold, values.dtype)
    bits = 0
    for shift in range(0, WORD, LANES):
        bits |= bits_above(load(values, word * WORD + shift), limit) << shift
    return bits


@lean_step
def nth_bit(word: int, n: int) -> int:
    """The place of a word's n-th set bit, both counted from 0."""
    place = 0
    for width in (32, 16, 8):
        place += either(count_bits(word & ((1 << (place + width)) - 1)) <= n, width, 0)
    n -= count_bits(word & ((1 << place) - 1))
    return place + int(_NTH_BIT_OF_BYTE[(word >> place) & 255, n & 7])


@lean_kernel
def list_members(words: Ints, members: Positions) -> int:
    """Write a set's members in ascending order, and return their number.

    To spare a branch for each member, it writes up to ``OVERRUN`` entries beyond the last.
    """
    count = 0
    for w in range(words.size):
        word, place = words[w], np.uint64(count)
        count += count_bits(word)
        while True:
            for _ in range(OVERRUN):
                members[place] = w * WORD + count_bits(~word & (word - 1))
                word &= word - 1
                place += np.uint64(1)
            if word == 0:
                break
    return count
