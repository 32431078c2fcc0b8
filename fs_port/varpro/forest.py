"""The forest of a uvarpro fit, in a form that can be read and compared with rfsrc's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..display import html
from ..engines.forest.generator import seed_list
from ..engines.forest.grow import in_bag_rows
from ..engines.forest.reconstruction import leaf_ids, reconstruct, split_table
from ..engines.forest.structures import LEAF, Forest, Records, Settings
from ..rbase.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class RandomForest:
    """R's ``o$rf``.

    Attributes
    ----------
    ntree, mtry, ytry, nsplit, nodesize, nodedepth, sampsize : int
        The settings that were used. ``nodedepth`` is negative for no limit.
    samptype : str
        "swor" or "swr".
    seed : int
        The seed that the forest drew from R's stream.
    """

    trees: Forest
    settings: Settings
    columns: Floats  # the encoded data as (column, row)
    seed: int

    ntree = property(lambda self: len(self.trees.out_of_bag))
    mtry = property(lambda self: self.settings.mtry)
    ytry = property(lambda self: self.settings.ytry)
    nsplit = property(lambda self: self.settings.nsplit)
    nodesize = property(lambda self: self.settings.nodesize)
    nodedepth = property(lambda self: self.settings.nodedepth)
    sampsize = property(lambda self: self.settings.sampsize)
    samptype = property(lambda self: "swr" if self.settings.replace else "swor")

    @property
    def leaf_count(self) -> Ints:
        """The number of leaves of each tree."""
        counts: Ints = (np.diff(self.trees.roots) + 1) // 2
        return counts

    @property
    def nodes(self) -> pd.DataFrame:
        """Every node, in pre-order: R's ``nativeArray``.

        The columns are ``tree``; ``id``, which for a leaf is its ``branch``; ``size``, in in-bag
        rows; ``variable``, a position in ``xvar_names``; ``cut``, the largest value that goes
        left; and ``right``, the right child's row within its tree. A leaf has -1, NaN and -1.
        """
        splits, roots = self._splits, self.trees.roots
        tree = np.repeat(np.arange(self.ntree), np.diff(roots))
        right = np.arange(splits.size) - roots[tree] + splits["right"]
        return pd.DataFrame(
            {
                "tree": tree,
                "id": splits["id"],
                "size": self.trees.nodes["size"].astype(np.int64),
                "variable": splits["variable"].astype(np.int64),
                "cut": splits["cut"],
                "right": np.where(splits["variable"] == LEAF, -1, right),
            }
        )

    @property
    def inbag(self) -> NDArray[np.int32]:
        """How often each row was drawn for each tree, as (row, tree)."""
        n = self.columns.shape[1]
        counts = np.empty((self.ntree, n), np.int32)
        for tree, seed in enumerate(seed_list(self.seed, self.ntree)):
            counts[tree] = np.bincount(in_bag_rows(self.settings, n, seed), minlength=n)
        return counts.T

    @property
    def membership(self) -> NDArray[np.int32]:
        """The id of each row's leaf in each tree, as (row, tree)."""
        return leaf_ids(self._splits, self.trees.roots, self.columns.T).T

    def reconstruct(self, new: Floats) -> Floats:
        """For each row of an encoded matrix, the mean over trees of its leaf's in-bag mean."""
        roots, fitted = self.trees.roots, self.columns.T
        return reconstruct(self._splits, roots, self.settings, self.seed, fitted, new)

    @cached_property
    def _splits(self) -> Records:
        return split_table(self.trees, self.columns)

    def _facts(self) -> dict[str, object]:
        names = ("ntree", "nodesize", "mtry", "ytry", "nsplit", "samptype", "sampsize")
        facts: dict[str, object] = {name: getattr(self, name) for name in names}
        return facts | {"leaves per tree": round(float(self.leaf_count.mean()), 1)}

    def __repr__(self) -> str:
        return "Random forest: " + ", ".join(f"{k} {v}" for k, v in self._facts().items())

    def _repr_html_(self) -> str:
        return html.card("Random forest", html.facts(self._facts()))
