"""R's default generator: the Mersenne Twister, with R's seeding and its ways of drawing.

A state is 625 integers: the 624 words of the generator, then the position of the next one.
"""

import numpy as np

from .arrays import Floats, Ints
from .compiled import kernel, lean_step, step

_WORDS = 624
_OFFSET = 397
_LOW_32 = 0xFFFFFFFF
_SMALLEST_UNIFORM = 0.5 * 2.328306437080797e-10  # stands in for an output of 0


def new_state() -> Ints:
    """Room for a state, to be filled by ``reseed``."""
    return np.empty(_WORDS + 1, np.int64)


@kernel
def reseed(state: Ints, seed: int) -> None:
    """R's ``set.seed``."""
    word = seed & _LOW_32
    for _ in range(51):
        word = (69069 * word + 1) & _LOW_32
    for i in range(_WORDS):
        word = (69069 * word + 1) & _LOW_32
        state[i] = word
    state[_WORDS] = _WORDS


@step
def _regenerate(state: Ints) -> None:
    for i in range(_WORDS):
        following = i + 1 if i + 1 < _WORDS else 0
        distant = i + _OFFSET if i + _OFFSET < _WORDS else i + _OFFSET - _WORDS
        joined = (state[i] & 0x80000000) | (state[following] & 0x7FFFFFFF)
        state[i] = state[distant] ^ (joined >> 1) ^ (-(joined & 1) & 0x9908B0DF)
    state[_WORDS] = 0


@lean_step
def _next_word(state: Ints) -> int:
    if state[_WORDS] == _WORDS:
        _regenerate(state)
    word: int = state[state[_WORDS]]
    state[_WORDS] += 1
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@lean_step
def next_uniform(state: Ints) -> float:
    """The next uniform, strictly between 0 and 1."""
    return max(_next_word(state) / 2.0**32, _SMALLEST_UNIFORM)


@lean_step
def next_index(state: Ints, n: int) -> int:
    """The next index below ``n``: enough 16-bit pieces, drawn again until they fall below it."""
    mask = n - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    while True:
        index = _next_word(state) >> 16
        uncovered = mask >> 15  # R takes one more piece when the bits fill the last exactly
        while uncovered:
            index = (index << 16) | (_next_word(state) >> 16)
            uncovered >>= 16
        if index & mask < n:
            return index & mask


@kernel
def draw_uniforms(state: Ints, out: Floats) -> None:
    """Fill ``out`` with uniforms."""
    for i in range(out.size):
        out[i] = next_uniform(state)


@kernel
def draw_with_replacement(state: Ints, n: int, out: Ints) -> None:
    """Fill ``out`` with indices below ``n``."""
    for i in range(out.size):
        out[i] = next_index(state, n)


@kernel
def draw_without_replacement(state: Ints, pool: Ints, out: Ints) -> None:
    """Fill ``out`` with entries of ``pool``, whose last entry moves into each gap."""
    for i in range(out.size):
        left = pool.size - i
        place = next_index(state, left)
        out[i] = pool[place]
        pool[place] = pool[left - 1]


@kernel
def draw_places(state: Ints, n: int, out: Ints) -> None:
    """The places that ``draw_without_replacement`` would empty in a pool of ``n``."""
    for i in range(out.size):
        out[i] = next_index(state, n - i)
