"""Streams of R's random numbers, and the one that unseeded calls share."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from . import twister
from .arrays import Floats, Ints
from .normal import normals_from_uniforms

_REDRAW_ABOVE = 10**7  # past this pool size R draws a small sample by another method
_SPARSE_RATIO = 200  # below one draw in this many, tracking the gaps beats laying out the pool


class Stream:
    """What R's generator yields after ``set.seed(seed)``. Indices are 0-based."""

    def __init__(self, seed: int) -> None:
        self.state = twister.new_state()
        self.set_seed(seed)

    def set_seed(self, seed: int) -> None:
        """Start again from ``seed``."""
        twister.reseed(self.state, int(seed))

    def runif(self, n: int) -> Floats:
        """``n`` uniforms."""
        out = np.empty(n)
        twister.draw_uniforms(self.state, out)
        return out

    def rnorm(self, n: int) -> Floats:
        """``n`` standard normals."""
        out = np.empty(n)
        normals_from_uniforms(self.runif(2 * n), out)
        return out

    def sample_int(self, n: int, size: int, replace: bool = False) -> Ints:
        """R's ``sample.int(n, size, replace) - 1``."""
        n, out = int(n), np.empty(size, np.int64)
        if replace or size < 2:
            twister.draw_with_replacement(self.state, n, out)
        elif n > _REDRAW_ABOVE and size <= n / 2:
            return self._redraw_repeats(n, size)
        elif size * _SPARSE_RATIO < n:
            twister.draw_places(self.state, n, out)
            return _entries_at(out, n)
        else:
            twister.draw_without_replacement(self.state, np.arange(n, dtype=np.int64), out)
        return out

    def _redraw_repeats(self, n: int, size: int) -> Ints:
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            drawn |= dict.fromkeys(self.sample_int(n, size - len(drawn), replace=True).tolist())
        return np.fromiter(drawn, np.int64)


def _entries_at(places: Ints, n: int) -> Ints:
    """What a pool of 0..n-1 gives up at these places, when its last entry fills each gap."""
    moved: dict[int, int] = {}
    entries = []
    for last, place in zip(range(n - 1, -1, -1), places.tolist(), strict=False):
        entries.append(moved.get(place, place))
        moved[place] = moved.get(last, last)
    return np.array(entries, np.int64)


_shared_lock = threading.RLock()


@cache
def _shared_stream() -> Stream:
    return Stream(secrets.randbits(31))


@contextmanager
def drawing(seed: int | None) -> Iterator[Stream]:
    """A private stream for a seed. For None, the shared one, rewound if the block raises.

    Unseeded blocks in different threads take turns, as two writers would corrupt the state.
    """
    if seed is not None:
        yield Stream(seed)
        return
    with _shared_lock:
        stream = _shared_stream()
        before = stream.state.copy()
        try:
            yield stream
        except BaseException:
            stream.state[:] = before
            raise
