"""Comparing two results field by field, and telling ties from differences."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..rbase.arrays import Floats
from .differences import Difference, difference
from .fields import FIELDS, REFUSAL, Spec
from .tolerances import TOLERANCES
from .values import Refusal

Fields = Mapping[str, Any]
#: How far each of a field's numbers has moved in R under one-ulp changes, as `Difference.misses`.
Moves = Mapping[str, Floats | float]
REORDERED = "names whose scores agree to rounding stand in another order"
_ROUNDING = TOLERANCES["importance"]
_REACH = 10  # A few refits show the order of size of a number's moves, not the largest there is.


@dataclass(frozen=True)
class Field:
    """The verdict on one field. ``largest`` is the largest absolute gap between two numbers."""

    name: str
    stage: str
    status: Literal["equal", "tie", "differs"]
    largest: float
    detail: str


def compare_fields(
    function: str,
    port: Fields,
    r: Fields,
    partial: Collection[str] = (),
    unstable: Moves | None = None,
) -> tuple[Field, ...]:
    """Judge every field that R has, in stage order.

    R holds only the first rows of the ``partial`` fields, and its own value of the ``unstable``
    ones is known to move so far under one-ulp changes.
    """
    if port["refusal"] is not None or r["refusal"] is not None:
        # A side that did not refuse is shown by its fields, as giving a value.
        verdict, _ = _judge(REFUSAL, port["refusal"] or port, {"refusal": r["refusal"] or r})
        return (verdict,)
    verdicts: dict[str, Field] = {}
    for spec in FIELDS[function]:
        if spec.name not in r:
            continue
        ours: Any = port.get(spec.name)
        if spec.name in partial and all(hasattr(v, "__len__") for v in (ours, r[spec.name])):
            ours = ours[: len(r[spec.name])]
        verdict, found = _judge(spec, ours, r)
        if verdict.status == "differs":
            moves_as_far = _within_reach(spec, found, unstable or {})
            if why := _tie(spec, port, r, verdicts, moves_as_far):
                verdict = replace(verdict, status="tie", detail=f"{why}; {verdict.detail}")
        verdicts[spec.name] = verdict
    return tuple(verdicts.values())


def with_moves(known: Moves, function: str, r: Fields, nudged: Fields) -> Moves:
    """The known moves, widened by what R changed, beyond the tolerance, after one-ulp changes."""
    if nudged.get("refusal") is not None:
        return known
    moves = dict(known)
    for spec in FIELDS[function]:
        if spec.name not in r or spec.name not in nudged:
            continue
        verdict, found = _judge(spec, nudged[spec.name], r)
        if verdict.status == "differs":
            moves[spec.name] = np.maximum(moves.get(spec.name, 0), found.misses)
    return moves


def worth_nudging(function: str, fields: Collection[Field]) -> list[str]:
    """The first fields to differ, if rounding could have decided them all."""
    differing = {field.name for field in fields if field.status == "differs"}
    roots = [
        spec
        for spec in FIELDS[function]
        if spec.name in differing and differing.isdisjoint(spec.follows)
    ]
    return [spec.name for spec in roots] if all(spec.fragile for spec in roots) else []


def _judge(spec: Spec, ours: Any, r: Fields) -> tuple[Field, Difference]:
    """The verdict, and the difference as the two values stand, before any reordering."""
    theirs, tolerance = r[spec.name], TOLERANCES[spec.tolerance]
    if spec.gist and isinstance(ours, list) and isinstance(theirs, list):
        ours, theirs = spec.gist(ours), spec.gist(theirs)
    found = difference(ours, theirs, tolerance)
    if not found.detail:
        return Field(spec.name, spec.stage, "equal", found.largest, _shared_refusal(theirs)), found
    if spec.ranked_by and _only_equal_scores_trade_places(ours, theirs, r.get(spec.ranked_by)):
        aligned = (
            Difference()
            if isinstance(ours, list)
            else difference(ours.loc[theirs.index], theirs, tolerance)
        )
        if not aligned.detail:
            return Field(spec.name, spec.stage, "tie", aligned.largest, REORDERED), found
        return Field(spec.name, spec.stage, "differs", aligned.largest, aligned.detail), found
    return Field(spec.name, spec.stage, "differs", found.largest, found.detail), found


def _shared_refusal(theirs: Any) -> str:
    return "both refuse" if isinstance(theirs, Refusal) else ""


def _only_equal_scores_trade_places(ours: Any, theirs: Any, scores: Any) -> bool:
    if isinstance(scores, pd.DataFrame):
        scores = scores.get("z")
    comparable = type(ours) is type(theirs) and isinstance(ours, list | pd.Series | pd.DataFrame)
    if not comparable or not isinstance(scores, pd.Series) or not scores.index.is_unique:
        return False
    names, r_names = (
        side if isinstance(side, list) else list(side.index) for side in (ours, theirs)
    )
    if Counter(names) != Counter(r_names) or not set(names) <= set(scores.index):
        return False
    return _ROUNDING.allows(scores[names], scores[r_names])


def _within_reach(spec: Spec, found: Difference, unstable: Moves) -> bool:
    """Whether every number that differs has moved about as far in R."""
    if not spec.fragile or spec.name not in unstable:
        return False
    moves = np.atleast_1d(unstable[spec.name])
    reach = np.maximum.accumulate(moves) if spec.is_path else moves
    return bool(np.all(found.misses / _REACH <= reach))


def _tie(
    spec: Spec, port: Fields, r: Fields, earlier: Mapping[str, Field], moves_as_far: bool
) -> str:
    """Why this difference is a tie, or nothing if that has not been shown."""
    if spec.name == "best_tune" and _candidates_agree(port["best_tune"], r):
        return "the two candidates' scores agree to rounding in R"
    if spec.name == "predictions" and _classes_agree(port["predictions"], r):
        return "the two classes' probabilities agree to rounding in R"
    if moves_as_far:
        return "R's own value moves under one-ulp changes"
    tied = [name for name in spec.follows if name in earlier and earlier[name].status == "tie"]
    return f"computed from {tied[0]}, which is a tie" if tied else ""


def _classes_agree(our_classes: Any, r: Fields) -> bool:
    table = r.get("probabilities")
    if not isinstance(table, pd.DataFrame) or len(our_classes) != len(table):
        return False
    if not {*our_classes, *r["predictions"]} <= set(table.columns):
        return False
    ours, theirs = (
        [table[name].iloc[row] for row, name in enumerate(classes)]
        for classes in (our_classes, r["predictions"])
    )
    return _ROUNDING.allows(ours, theirs)


def _candidates_agree(our_choice: pd.Series, r: Fields) -> bool:
    table = r.get("results")
    if not isinstance(table, pd.DataFrame) or not isinstance(r["best_tune"], pd.Series):
        return False
    name = next(name for name in ("RMSE", "ROC", "Accuracy") if name in table)
    measure = table.set_index(["nprune", "degree"])[name]
    ours, theirs = (measure.get(tuple(choice)) for choice in (our_choice, r["best_tune"]))
    return ours is not None and _ROUNDING.allows(ours, theirs)
