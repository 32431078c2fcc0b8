"""What the parts of the engine hand to one another."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rbase.arrays import Floats, Ints

#: Rows, columns or ranks. Unsigned, since Numba tests every signed index for being negative.
Positions: TypeAlias = NDArray[np.uint32]
Records: TypeAlias = NDArray[Any]
Rounded: TypeAlias = NDArray[np.int32]
Singles: TypeAlias = NDArray[np.float32]

AUTO, UNSUPV, RND = range(3)
LEAF = -1

#: A column whose variance in a node is not above this takes no part in scoring its cuts.
LEAST_VARIANCE = 1e-9
#: By how much a cut has to beat the best one before it.
MARGIN = 1e-9

#: Nodes stand in pre-order, so a left child directly follows its parent.
NODE = np.dtype(
    [
        ("variable", np.int32),  # LEAF for a leaf
        ("cut", np.int32),  # the highest rank that goes left
        ("up", np.int32),  # how far back the parent stands: 1 for a left child, 0 for a root
        ("depth", np.int32),
        ("id", np.int32),
        ("size", np.int32),
        ("oob_size", np.int32),
    ]
)


class Settings(NamedTuple):
    """How trees grow, under rfsrc's names."""

    method: int
    mtry: int
    ytry: int
    nsplit: int  # 0 for every cut
    nodesize: int
    nodedepth: int  # negative for no limit
    sampsize: int
    replace: bool


class Predictors(NamedTuple):
    """The data as the kernels that grow trees read it."""

    blocks: Floats  # (block of LANES columns, row, lane), padded with columns of zeros
    ranks: Positions  # (column, row): the place among the column's distinct values
    n_distinct: Ints
    split_weights: Floats
    dummy: Floats  # one column: the response of a forest with random splits, or else no rows


class Forest(NamedTuple):
    """Grown trees, with all that is needed to find the rows of any rule."""

    nodes: Records
    roots: Ints  # where each tree starts in ``nodes``, and where the last one ends
    out_of_bag: Ints  # (tree, word): a set of rows
    ranks: Positions


class Rules(NamedTuple):
    """One entry for each variable on the path to each chosen leaf."""

    tree: Ints
    leaf: Ints  # a place in the forest's nodes
    variable: Ints
    comp_size: Ints
    imp: Floats
