"""randomForestSRC's own random numbers: a list of seeds, and a stream started from each."""

import numpy as np

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_kernel, lean_step
from .structures import Positions

_SEED_MODULUS = 714_025
_MODULUS = 2**31 - 1
_LARGEST_UNIFORM = 1 - 2.0**-23

# A stream is its shuffle table, then the generator's state, then the value last given out.
_TABLE = 32
_STATE = _TABLE
_LAST = _TABLE + 1


def new_stream() -> Ints:
    """Room for a stream, which ``start_stream`` fills."""
    return np.empty(_LAST + 1, np.int64)


def seed_list(seed: int, count: int) -> Ints:
    """The first seeds that one seed gives rise to."""
    seeds = np.empty(count, np.int64)
    _fill_seeds(seed % _SEED_MODULUS, seeds)
    return seeds


@lean_kernel
def _fill_seeds(state: int, seeds: Ints) -> None:
    for i in range(seeds.size):
        steps = 0
        while steps < 2 or state == 0:
            state = (1366 * state + 150_889) % _SEED_MODULUS
            steps += 1
        seeds[i] = state


@lean_step
def _advance(state: int) -> int:
    product = 16_807 * state
    folded = (product & _MODULUS) + (product >> 31)  # the remainder, or one modulus more
    return folded - _MODULUS if folded >= _MODULUS else folded


@lean_kernel
def start_stream(stream: Ints, seed: int) -> None:
    """Seed a stream."""
    for slot in range(_TABLE + 7, -1, -1):
        seed = _advance(seed)
        if slot < _TABLE:
            stream[slot] = seed
    stream[_STATE] = seed
    stream[_LAST] = stream[1]  # randomForestSRC's slot; the textbook generator takes the first


@lean_step
def pick(stream: Ints, size: int) -> int:
    """A random place among ``size``."""
    slot = (stream[_LAST] >> 26) & (_TABLE - 1)
    value = stream[slot]
    stream[_LAST] = value
    stream[_STATE] = stream[slot] = _advance(stream[_STATE])
    uniform = np.float64(np.float32(value * (1.0 / _MODULUS)))  # R's trees need this rounding
    return int(np.ceil((uniform if uniform < _LARGEST_UNIFORM else _LARGEST_UNIFORM) * size)) - 1


@lean_step
def take(stream: Ints, pool: Positions, size: int) -> int:
    """Remove a random entry from the first ``size`` of a pool. The last one fills the gap."""
    place = pick(stream, size)
    entry = pool[place]
    pool[place] = pool[size - 1]
    return int(entry)


@lean_kernel
def draw_sample(stream: Ints, pool: Positions, replace: bool, sample: Positions) -> None:
    """Draw places of ``pool``, which serves as working space, until ``sample`` is full."""
    for i in range(pool.size):
        pool[i] = i
    for i in range(sample.size):
        sample[i] = pick(stream, pool.size) if replace else take(stream, pool, pool.size - i)


def sample_places(stream: Ints, among: int, size: int, replace: bool = False) -> Positions:
    """``size`` random places, in the order drawn."""
    sample = np.empty(size, np.uint32)
    draw_sample(stream, np.empty(among, np.uint32), replace, sample)
    return sample


def seeded_stream(seed: int) -> Ints:
    """A new stream, ready to draw from."""
    stream = new_stream()
    start_stream(stream, seed)
    return stream
