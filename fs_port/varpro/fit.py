"""What uvarpro returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..display import html
from ..engines.forest.structures import Rules
from ..rbase.arrays import Floats, Ints
from ..rbase.names import make_unique
from .encoding import Encoding
from .entropy import Memberships
from .forest import RandomForest
from .prediction import reconstruction
from .tree_scores import tree_scores
from .versions import Release

_TOP_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class UVarProFit:
    """A forest, and its rules with their scores. ``importance`` and its relatives summarise it.

    Attributes
    ----------
    method : str
        "auto", "unsupv" or "rnd".
    rf : RandomForest
        The trees and their settings.
    max_rules_tree, max_tree : int
        As used.
    rows_used : ndarray of int
        The positions in the caller's data of the rows without a missing value.
    n_dropped : int
        How many other rows there were.
    """

    method: str
    release: Release
    max_rules_tree: int
    max_tree: int
    rf: RandomForest
    rules: Rules
    kept_by_entropy: dict[int, Any] | None  # by rule, if the caller gave an entropy function
    encoding: Encoding
    row_labels: pd.Index
    rows_used: Ints
    n_dropped: int

    @property
    def varpro_version(self) -> str:
        """The release of varPro whose defaults apply."""
        return self.release.version

    @property
    def xvar_names(self) -> list[Hashable]:
        """The labels of the encoded columns."""
        return list(self.encoding.labels)

    @property
    def xvar_org_names(self) -> list[Hashable]:
        """The labels of the caller's columns."""
        return make_unique(column.label for column in self.encoding.schema)

    @cached_property
    def matrix(self) -> Floats:
        """``x`` as a read-only array."""
        matrix = self.rf.columns.T.copy()
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def x(self) -> pd.DataFrame:
        """The complete rows of the data, hot-encoded and not scaled."""
        return self.encoding.frame(self.rf.columns.T, self.row_labels)

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each rule: ``tree``, ``branch``, ``variable``, ``n_oob`` and ``imp``.

        ``variable`` is a position in ``xvar_names``. As in R, ``n_oob`` is the size of the
        rule's comp set, and ``imp`` is missing unless both sets have two rows or more.
        """
        rules = self.rules
        return pd.DataFrame(
            {
                "tree": rules.tree,
                "branch": self.rf.trees.nodes["id"][rules.leaf].astype(np.int64),
                "variable": rules.variable,
                "n_oob": rules.comp_size,
                "imp": rules.imp,
            }
        )

    @cached_property
    def entropy(self) -> dict[Hashable, Sequence[Any]] | None:
        """For each variable with a scored rule, the ``(comp, oob)`` rows of those rules.

        After ``uvarpro(entropy=f)`` it holds instead what ``f`` returned beside each score.
        """
        kept, labels = self.kept_by_entropy, self.encoding.labels
        if kept is None:
            return {labels[j]: self.memberships(j) for j in self._scored_rules}
        if not kept and not self.release.lists_bare_entropy:
            return None
        return {
            labels[j]: [kept[rule] for rule in rules.tolist() if rule in kept]
            for j, rules in self._scored_rules.items()
        }

    def memberships(self, column: int) -> Memberships:
        """The rows of the scored rules that release the encoded column at this position."""
        chosen = self._scored_rules.get(column, np.empty(0, np.int64))
        return Memberships(self.rf.trees, self.rules, chosen)

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        """Rebuild each encoded column from the forest: R's ``predict``, for method "auto".

        Parameters
        ----------
        newdata : data frame or 2-D array, optional
            Rows with all the columns of the fit's data, in any order; other columns are ignored.
            The default is the fit's own rows, which are then not out-of-bag.

        Returns
        -------
        DataFrame
            The mean over trees of the in-bag mean of each row's leaf. ``attrs["mse_all"]`` holds
            each column's mean squared error over its variance, and ``attrs["mse"]`` their mean.
            Parquet cannot store a series there, so clear ``attrs`` before ``to_parquet``.

        Notes
        -----
        A row with a missing value comes back as missing, where R leaves it out. A level that the
        fit never saw is encoded as in R. Both bring a warning. As in R, the call takes one
        uniform from the shared stream, which has no effect on the result.
        """
        if self.method != "auto":
            raise ValueError(
                f'predict needs a fit with method="auto"; this one has method="{self.method}".'
            )
        return reconstruction(self.rf, self.encoding, self.row_labels, newdata)

    @cached_property
    def _scored_rules(self) -> dict[int, Ints]:
        scored = np.flatnonzero(self.rules.comp_size)
        scored = scored[np.argsort(self.rules.variable[scored], kind="stable")]
        variables, starts = np.unique(self.rules.variable[scored], return_index=True)
        return dict(zip(variables.tolist(), np.split(scored, starts)[1:], strict=True))

    def _title(self) -> str:
        return f'uvarpro fit, method "{self.method}", defaults of varPro {self.varpro_version}'

    def _facts(self) -> dict[str, object]:
        dropped = f" ({self.n_dropped:,} with missing values dropped)" if self.n_dropped else ""
        n_scored = np.count_nonzero(~np.isnan(self.rules.imp))
        return {
            "rows": f"{self.rows_used.size:,}{dropped}",
            "columns": f"{len(self.encoding.schema):,} ({len(self.encoding.labels):,} encoded)",
            "trees": f"{self.rf.ntree:,} (nodesize {self.rf.nodesize:,})",
            "rules": f"{self.rules.imp.size:,} ({n_scored:,} with a score)",
        }

    def __repr__(self) -> str:
        scores = tree_scores(self.rules, self.encoding.labels)
        top = zip(scores.labels[:_TOP_SHOWN], scores.z, strict=False)
        facts = self._facts() | {"top z": ", ".join(f"{label} {z:.2f}" for label, z in top)}
        return "\n".join([self._title(), *(f"  {name:<8}{fact}" for name, fact in facts.items())])

    def _repr_html_(self) -> str:
        scores = tree_scores(self.rules, self.encoding.labels)
        rows = zip(map(str, scores.labels), scores.mean, scores.std, scores.z, strict=True)
        table = html.table(("variable", "mean", "std", "z"), rows)
        return html.card(self._title(), html.facts(self._facts()), table)


def require_fit(o: object) -> UVarProFit:
    """``o`` if it is a fit of uvarpro."""
    if not isinstance(o, UVarProFit):
        raise TypeError(f"'o' must be the result of uvarpro(data), not {type(o).__name__}.")
    return o
