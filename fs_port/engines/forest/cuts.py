"""Drawing cuts among a variable's distinct values in a node, mostly without sorting them."""

from .bitsets import WORD, count_bits, nth_bit, word_above
from .compiling import step
from .generator import pick
from .lanes import LANES, spread, store
from .sorting import sort
from .structures import RND, Positions, Settings
from .workspace import Scratch

# With fewer rows than one in this many ranks, sorting them beats scanning every rank.
_SPARSE = 256


@step
def draw_cuts(
    settings: Settings, ranks: Positions, n_ranks: int, cuts: Positions, scratch: Scratch
) -> int:
    """Write the ranks to cut at, ascending, and return their number: 0 for a constant."""
    if ranks.size * _SPARSE < n_ranks:
        n_cuts = _draw_places(settings, _sort_distinct(ranks, scratch) - 1, cuts, scratch)
        for c in range(n_cuts):
            cuts[c] = scratch.distinct[cuts[c]]
        return n_cuts
    n_words = (n_ranks + WORD - 1) // WORD
    n_cuts = _draw_places(settings, _mark_distinct(ranks, n_words, scratch) - 1, cuts, scratch)
    for c in range(n_cuts):
        word = last_not_above(scratch.bits_before[:n_words], cuts[c])
        cuts[c] = word * WORD + nth_bit(scratch.words[word], cuts[c] - scratch.bits_before[word])
    return n_cuts


@step
def last_not_above(ascending: Positions, limit: int) -> int:
    """The place of the last entry that is at most ``limit``, or 0 if there is none."""
    place, span = 0, ascending.size
    while span > 1:
        half = span >> 1
        place += half & -(ascending[place + half] <= limit)
        span -= half
    return place


@step
def _sort_distinct(ranks: Positions, scratch: Scratch) -> int:
    keys = scratch.keys
    for i in range(ranks.size):
        keys[i] = ranks[i]
    sort(keys, ranks.size, scratch.spare_keys)
    count, previous = 0, -1
    for i in range(ranks.size):
        scratch.distinct[count] = keys[i]
        count += keys[i] > previous
        previous = keys[i]
    return count


@step
def _mark_distinct(ranks: Positions, n_words: int, scratch: Scratch) -> int:
    seen = scratch.seen
    for i in range(ranks.size):
        seen[ranks[i]] = 1
    count = 0
    for word in range(n_words):
        scratch.words[word] = bits = word_above(seen, word, 0)
        scratch.bits_before[word] = count
        count += count_bits(bits)
        for shift in range(0, WORD, LANES):
            store(seen, word * WORD + shift, spread(0, seen.dtype))
    return count


@step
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
