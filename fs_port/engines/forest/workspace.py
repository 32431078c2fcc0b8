"""The arrays that growing a tree works in, made once for a batch of trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints
from ..lanes import aligned_zeros
from .bitsets import OVERRUN, WORD, words_for
from .generator import new_stream
from .instructions import LANES
from .layout import blocks_for
from .pairing import MOST_PAIRED_BINS
from .structures import UNSUPV, Positions, Records, Rounded, Settings, Singles

#: A node that waits its turn. Its rows are stretches of ``Tree.rows`` and ``Tree.oob_rows``.
_PENDING = np.dtype(
    [
        (name, np.int64)
        for name in ("parent", "depth", "id", "start", "size", "oob_start", "oob_size")
    ]
)
_PROGRESS = np.dtype([(name, np.int64) for name in ("trees", "pending", "nodes", "leaves")])

NOT_BARRED = np.iinfo(np.int64).max


class Tree(NamedTuple):
    """The tree being grown. A kernel can stop after any node and carry on from this."""

    progress: Records  # one record: trees begun, and this tree's pending nodes, nodes and leaves
    pending: Records
    rows: Positions  # in-bag, in the order drawn within each node
    oob_rows: Positions
    barred_at: Ints  # per column, the depth of the node that found it constant


class Scratch(NamedTuple):
    """The tree's random stream, and space that any step may use."""

    stream: Ints
    pool: Positions
    identity: Positions  # entry i is i between uses
    seen: NDArray[np.int8]  # all zero between uses
    words: Ints
    bits_before: Positions
    distinct: Positions
    keys: Ints
    spare_keys: Ints


class Candidates(NamedTuple):
    """The variables and cuts drawn for one node, a row for each variable."""

    variables: Ints
    n_cuts: Ints
    cuts: Positions  # ascending ranks
    bins: Positions  # per row of the node: first its rank, then how many cuts lie below it
    left_sizes: Ints
    scores: Floats
    responses: Positions  # a single row if all variables have the same ones
    response_counts: Singles  # how often each column is among those responses
    n_live: Floats


class Sums(NamedTuple):
    """A node's moments, and the sums from which its cuts are scored."""

    means: Floats
    variances: Floats
    left: Floats
    right: Floats
    gathered: Floats  # the node's rows of one block
    rounded: Rounded
    by_bin: Rounded  # one table for even rows and one for odd; all zero between uses
    by_pair: Rounded  # (bin, bin, lane); empty if there can be too many bins
    rows_above: Positions


class Workspace(NamedTuple):
    """All that one worker writes to."""

    tree: Tree
    candidates: Candidates
    sums: Sums
    scratch: Scratch


def new_workspace(n: int, p: int, settings: Settings) -> Workspace:
    """Room for growing trees on ``n`` rows and ``p`` columns."""
    return Workspace(
        _new_tree(n, p, settings),
        _new_candidates(p, settings),
        _new_sums(p, settings),
        _new_scratch(n, p, settings),
    )


def _new_tree(n: int, p: int, settings: Settings) -> Tree:
    return Tree(
        progress=np.zeros(1, _PROGRESS),
        pending=np.empty(min(n, settings.sampsize) + 1, _PENDING),
        rows=np.empty(settings.sampsize, np.uint32),
        oob_rows=np.empty(n + OVERRUN, np.uint32),
        barred_at=np.full(p, NOT_BARRED),
    )


def _new_scratch(n: int, p: int, settings: Settings) -> Scratch:
    longest = max(n, p, settings.sampsize)
    return Scratch(
        stream=new_stream(),
        pool=np.empty(longest, np.uint32),
        identity=np.arange(longest, dtype=np.uint32),
        seen=np.zeros(words_for(n) * WORD, np.int8),
        words=np.empty(words_for(n), np.int64),
        bits_before=np.empty(words_for(n), np.uint32),
        distinct=np.empty(settings.sampsize, np.uint32),
        keys=np.empty(longest, np.int64),
        spare_keys=np.empty(longest, np.int64),
    )


def _new_candidates(p: int, settings: Settings) -> Candidates:
    """Every column is a response until others are drawn."""
    per_cut = (settings.mtry, _most_cuts(settings))
    response_sets = settings.mtry if settings.method == UNSUPV else 1
    responses = np.tile(np.arange(settings.ytry, dtype=np.uint32) % p, (response_sets, 1))
    response_counts = np.zeros((response_sets, blocks_for(p) * LANES), np.float32)
    response_counts[:, : min(settings.ytry, p)] = 1
    return Candidates(
        variables=np.empty(settings.mtry, np.int64),
        n_cuts=np.empty(settings.mtry, np.int64),
        cuts=np.empty(per_cut, np.uint32),
        bins=aligned_zeros((settings.mtry, (settings.sampsize // LANES + 2) * LANES), np.uint32),
        left_sizes=np.empty(per_cut, np.int64),
        scores=np.empty(per_cut),
        responses=responses,
        response_counts=response_counts,
        n_live=np.empty(settings.mtry),
    )


def _new_sums(p: int, settings: Settings) -> Sums:
    means, variances, left, right = np.zeros((4, blocks_for(p) * LANES))
    bins = _most_cuts(settings) + 1
    side = bins if bins <= MOST_PAIRED_BINS else 0
    return Sums(
        means,
        variances,
        left,
        right,
        gathered=aligned_zeros((settings.sampsize, LANES)),
        rounded=aligned_zeros((settings.sampsize + 1, LANES), np.int32),
        by_bin=aligned_zeros((2, bins, LANES), np.int32),
        by_pair=aligned_zeros((side, side, LANES), np.int32),
        rows_above=aligned_zeros((bins, LANES), np.uint32),
    )


def _most_cuts(settings: Settings) -> int:
    return min(settings.nsplit or settings.sampsize, settings.sampsize)
