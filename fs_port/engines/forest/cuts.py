"""Drawing cuts among a variable's distinct values in a node, mostly without sorting them."""

import numpy as np

from ...rbase.compiled import lean_step
from ..lanes import store
from .bitsets import WORD, count_bits, nth_bit, word_above
from .generator import pick
from .instructions import LANES, either, spread
from .sorting import sort
from .structures import RND, Positions, Settings
from .workspace import Scratch

# With fewer rows than one in this many ranks, sorting them beats scanning every rank.
_SPARSE = 256


@lean_step
def draw_cuts(
    settings: Settings,
    column: tuple[Positions, int],
    rows: Positions,
    gathered: Positions,
    cuts: Positions,
    scratch: Scratch,
) -> int:
    """Write the ranks to cut at, ascending, and return their number: 0 for a constant.

    ``column`` is the variable's ranks and how many differ. The rows' ranks go to ``gathered``.
    """
    ranks, n_ranks = column
    n_words, is_sparse = (n_ranks + WORD - 1) // WORD, rows.size * _SPARSE < n_ranks
    if is_sparse:
        n_distinct = _sort_distinct(ranks, rows, gathered, scratch)
    else:
        n_distinct = _mark_distinct(ranks, rows, gathered, n_words, scratch)
    n_cuts = _draw_places(settings, n_distinct - 1, cuts, scratch)
    for c in range(n_cuts):
        if is_sparse:
            cuts[c] = scratch.distinct[cuts[c]]
        else:
            w = last_not_above(scratch.bits_before[:n_words], cuts[c])
            cuts[c] = w * WORD + nth_bit(scratch.words[w], cuts[c] - scratch.bits_before[w])
    return n_cuts


@lean_step
def last_not_above(ascending: Positions, limit: int) -> int:
    """The place of the last entry that is at most ``limit``, or 0 if there is none."""
    place, span = 0, ascending.size
    while span > 1:
        half = span >> 1
        place += either(ascending[np.uint64(place + half)] <= limit, half, 0)
        span -= half
    return place


@lean_step
def _sort_distinct(ranks: Positions, rows: Positions, gathered: Positions, scratch: Scratch) -> int:
    keys = scratch.keys
    for i in range(rows.size):
        keys[i] = gathered[i] = ranks[rows[i]]
    sort(keys, rows.size, scratch.spare_keys)
    count, previous = 0, -1
    for i in range(rows.size):
        scratch.distinct[count] = keys[i]
        count += keys[i] > previous
        previous = keys[i]
    return count


@lean_step
def _mark_distinct(
    ranks: Positions, rows: Positions, gathered: Positions, n_words: int, scratch: Scratch
) -> int:
    seen = scratch.seen
    for i in range(rows.size):
        gathered[i] = ranks[rows[i]]
    for i in range(rows.size):
        seen[gathered[i]] = 1
    count = 0
    for word in range(n_words):
        scratch.words[word] = bits = word_above(seen, word, 0)
        scratch.bits_before[word] = count
        count += count_bits(bits)
        for shift in range(0, WORD, LANES):
            store(seen, word * WORD + shift, spread(0, seen.dtype))
    return count


@lean_step
def _draw_places(settings: Settings, among: int, places: Positions, scratch: Scratch) -> int:
    if settings.method == RND and among > 0:
        places[0] = pick(scratch.stream, among)
        return 1
    if settings.nsplit == 0 or among <= settings.nsplit:
        for c in range(among):
            places[c] = c
        return among
    pool, drawn, disturbed = scratch.identity, scratch.keys, scratch.spare_keys
    for c in range(settings.nsplit):
        disturbed[c] = place = pick(scratch.stream, among - c)
        drawn[c] = pool[place]
        pool[place] = pool[among - 1 - c]
    for c in range(settings.nsplit):
        pool[disturbed[c]] = disturbed[c]
    sort(drawn, settings.nsplit, scratch.spare_keys)
    for c in range(settings.nsplit):
        places[c] = drawn[c]
    return settings.nsplit
