"""The rows behind each rule, and scoring them with a function of the caller's."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..engines.forest.rules import RuleReader
from ..engines.forest.structures import Forest, Rules
from ..rbase.arrays import Floats, Ints
from ..rbase.conditions import listed, quoted
from ..rbase.workers import run_jobs

_SUPPLIED = ("xvar_names", "data", "oobMembership", "compMembership")
_SUPPLIED_IF_NAMED = "released"


class Membership(NamedTuple):
    """A rule's two sets of out-of-bag rows, as ascending positions in the fit's ``x``."""

    comp: NDArray[np.int32]  # those that meet the rule once its variable is released
    oob: NDArray[np.int32]  # those that meet it as it stands


class Memberships(Sequence[Membership]):
    """The rows of some of a fit's rules. Each pair is rebuilt from the trees when it is read."""

    def __init__(self, forest: Forest, rules: Rules, chosen: Ints) -> None:
        self._forest, self._rules, self._chosen = forest, rules, chosen

    @property
    def sizes(self) -> Ints:
        """How many rows each rule has in its two sets together."""
        oob_sizes = self._forest.nodes["oob_size"][self._rules.leaf[self._chosen]]
        sizes: Ints = self._rules.comp_size[self._chosen] + oob_sizes
        return sizes

    def __len__(self) -> int:
        return self._chosen.size

    def __iter__(self) -> Iterator[Membership]:
        reader = RuleReader(self._forest, self._rules)
        return (Membership(*reader.rows(rule)) for rule in self._chosen.tolist())

    @overload
    def __getitem__(self, index: int) -> Membership: ...
    @overload
    def __getitem__(self, index: slice) -> "Memberships": ...
    def __getitem__(self, index: int | slice) -> "Membership | Memberships":
        if isinstance(index, slice):
            return Memberships(self._forest, self._rules, self._chosen[index])
        rule = self._chosen[range(len(self))[index]]
        return Membership(*RuleReader(self._forest, self._rules).rows(rule))

    def __repr__(self) -> str:
        return f"<(comp, oob) rows of {len(self):,} rules>"


class EntropyFunction:
    """The caller's ``entropy``, with those of uvarpro's extra arguments that it names."""

    def __init__(self, function: Any, options: Mapping[str, Any]) -> None:
        signature = _signature(function)
        later = list(signature.parameters.values())
        by_name = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        named = [
            parameter.name
            for place, parameter in enumerate(later)
            if parameter.kind in by_name and (place > 1 or parameter.kind is by_name[1])
        ]
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in later)
        self._function: Callable[..., Any] = function
        self._wanted = [name for name in _SUPPLIED if takes_any or name in named]
        self._wanted += [_SUPPLIED_IF_NAMED] if _SUPPLIED_IF_NAMED in named else []
        self.extras = {n: options[n] for n in named if n in options and n not in self._wanted}
        try:
            signature.bind(None, None, **self.extras, **dict.fromkeys(self._wanted))
        except TypeError as error:
            raise TypeError(
                f"'entropy' cannot be called as entropy(xC, xO, ...): {error}. It can also name "
                f"{listed([*_SUPPLIED, _SUPPLIED_IF_NAMED])}, and arguments that you give uvarpro."
            ) from None

    def score(
        self, forest: Forest, rules: Rules, scaled: Floats, x: pd.DataFrame, progress: str | None
    ) -> dict[int, Any]:
        """Fill in ``rules.imp``. Return, by rule, what the function gave besides the score."""
        reader, labels = RuleReader(forest, rules), list[Hashable](x.columns)

        def score_rule(rule: int) -> Any:
            comp, oob = reader.rows(rule)
            variable = int(rules.variable[rule])
            supplied = zip(
                (*_SUPPLIED, _SUPPLIED_IF_NAMED), (labels, x, oob, comp, variable), strict=True
            )
            keywords = {name: value for name, value in supplied if name in self._wanted}
            matrices = (_released_first(scaled, rows, variable) for rows in (comp, oob))
            try:
                rules.imp[rule], kept = _unpack(
                    self._function(*matrices, **keywords, **self.extras)
                )
            except Exception as error:
                error.add_note(
                    f"This was in 'entropy', at rule {rule} (tree {rules.tree[rule]}, branch "
                    f"{forest.nodes['id'][rules.leaf[rule]]}), which releases "
                    f"{quoted(labels[variable])} and has {comp.size} rows in xC, {oob.size} in xO."
                )
                raise
            return kept

        # In turn whatever n_cores is: the function may keep state or draw random numbers.
        scored = np.flatnonzero(rules.comp_size).tolist()
        results = run_jobs(score_rule, [(rule,) for rule in scored], 1, progress)
        return {rule: kept for kept, rule in zip(results, scored, strict=True) if kept is not None}


def _signature(function: Any) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):
        raise TypeError(
            f"'entropy' must be a Python function of (xC, xO), not {quoted(function)}."
        ) from None


def _released_first(scaled: Floats, rows: NDArray[np.int32], variable: int) -> Floats:
    matrix = scaled.take(rows, axis=0)
    if variable:
        released = matrix[:, variable].copy()
        matrix[:, 1 : variable + 1] = matrix[:, :variable]
        matrix[:, 0] = released
    return matrix


def _unpack(returned: Any) -> tuple[float, Any]:
    """A tuple, list or dict stands for R's list: the score, then what to keep."""
    items: Iterable[Any] = [returned]
    if isinstance(returned, tuple | list | Mapping):
        items = returned.values() if isinstance(returned, Mapping) else returned
    score, kept, *_ = *items, None, None
    if isinstance(score, np.ndarray | np.bool_) and score.size == 1:
        score = score.item()
    if not isinstance(score, Real):
        raise TypeError(
            "'entropy' must return a number (NaN for none), or a pair of a number and "
            f"what to keep in the fit's entropy, but it returned {quoted(returned)}."
        )
    return float(score), kept
