"""R's accidents, which the port does not copy: telling a user that a call meets one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..rbase.arguments import LARGEST_INTEGER
from ..rbase.conditions import listed
from ..rbase.design import Design
from ..rbase.names import make_names
from ..rbase.table import Column, Kind, Table
from .calls import Call
from .oracles import Oracle
from .values import Refusal


@dataclass(frozen=True)
class Accident:
    """A fault of R's that a call meets. The port gives the right answer instead."""

    name: str
    explanation: str


class _Known(NamedTuple):
    name: str
    functions: tuple[str, ...]
    shows_first_in: tuple[str, ...]
    culprits: Callable[[Call], list[str]]
    explanation: str
    r_error: str = ""  # a part of R's message, if only one message shows this accident


def accidents_met(
    call: Call, oracle: Oracle, first_differing: str, r_refusal: Refusal | None
) -> tuple[Accident, ...]:
    """The accidents whose trigger is in the call, and that would show first in this field."""
    if first_differing == "refusal" and r_refusal is None:
        return ()  # the port refused, and its message says why
    met = [
        Accident(known.name, known.explanation.format(listed(culprits)))
        for known in _KNOWN
        if call.function in known.functions and first_differing in known.shows_first_in
        if known.r_error in (r_refusal.message if r_refusal else "")
        if (culprits := known.culprits(call))
    ]
    if not oracle.english_order:
        explanation = (
            "This R sorted text by code point, which changes the order of levels and folds. "
            'Run icuSetCollate(locale = "en_US") in R and record the call again.'
        )
        met.append(Accident("text order", explanation))
    return tuple(met)


def _predictors(call: Call) -> list[Column]:
    return [c for c in call.table().columns if c.label != call.args.get("target")]


def _design_names(call: Call) -> Iterator[tuple[str, str]]:
    """Each predictor's name, with the name of each design column that it makes."""
    table = call.table()
    for column in _predictors(call):
        try:
            names = Design.of(Table((column,), table.row_labels)).names
        except ValueError:  # a column that cannot be coded makes none
            continue
        yield from ((str(column.label), str(name)) for name in names)


def _named_like_a_prefix(call: Call) -> list[str]:
    labels = {str(column.label) for column in _predictors(call)}
    return [
        name
        for owner, name in _design_names(call)
        if any(name[:end] in labels for end in range(len(owner) + 1, len(name) + 1))
    ]


def _clashing_dummies(call: Call) -> list[str]:
    names, counts = np.unique([name for _, name in _design_names(call)], return_counts=True)
    return [str(name) for name in names[counts > 1]]


def _predictor_called_y(call: Call) -> list[str]:
    target = [c for c in call.table().columns if c.label == call.args.get("target")]
    classifies = any(column.kind.has_levels for column in target)
    return [name for _, name in _design_names(call) if classifies and name == "y"]


def _containing(text: str) -> Callable[[Call], list[str]]:
    return lambda call: [name for _, name in _design_names(call) if text in name]


def _merged_by_printing(call: Call) -> list[str]:
    def merges(column: Column) -> bool:
        distinct = np.unique(column.values)
        return len({f"{value:.7g}" for value in distinct}) < len(distinct)

    predictors = _predictors(call)
    prints = any(column.kind.has_levels for column in predictors)
    return [str(c.label) for c in predictors if prints and c.kind is Kind.DOUBLE and merges(c)]


def _overflowing(call: Call) -> list[str]:
    def overflows(values: np.ndarray) -> bool:
        return bool(np.fmax.reduce(values) - np.fmin.reduce(values) > LARGEST_INTEGER)

    method = call.args.get("method", "variance")
    if not any(subtracting.startswith(method) for subtracting in ("range", "mad")):
        return []
    integers = (c for c in call.table().columns if c.kind is Kind.INTEGER and len(c.values))
    return [str(column.label) for column in integers if overflows(column.values)]


def _unfiltered_constants(call: Call) -> list[str]:
    if call.args.get("remove_nzv", True):
        return []
    numeric = (column for column in _predictors(call) if column.kind.is_numeric)
    return [str(c.label) for c in numeric if len(np.unique(c.values[~np.isnan(c.values)])) == 1]


def _text_predictors(call: Call) -> list[str]:
    return [str(column.label) for column in _predictors(call) if column.kind is Kind.TEXT]


def _text_with_other_values(call: Call) -> list[str]:
    if call.newdata is None:
        return []
    new = {column.label: column.levels for column in call.table("newdata").columns}
    texts = (column for column in call.table().columns if column.kind is Kind.TEXT)
    return [str(c.label) for c in texts if new.get(c.label, c.levels) != c.levels]


def _matching_as_patterns(call: Call) -> list[str]:
    columns = call.table().columns
    if not any(column.kind.has_levels for column in columns):
        return []
    names = make_names([str(column.label) for column in columns])
    spellings = [
        "\n".join(name + level for level in ("", *column.levels))
        for name, column in zip(names, columns, strict=True)
    ]
    return [
        str(column.label)
        for j, (name, column) in enumerate(zip(names, columns, strict=True))
        if any(re.search(name, other) for k, other in enumerate(spellings) if k != j)
    ]


def _repaired_names(call: Call) -> list[str]:
    names = [str(label) for label in call.table().labels]
    return [name for name, fixed in zip(names, make_names(names), strict=True) if name != fixed]


def _without_a_row(call: Call) -> list[str]:
    table = call.table()
    return [str(label) for label in table.labels if label not in table.row_labels]


def _single_levels(call: Call) -> list[str]:
    table = call.table()
    complete = table.take(np.flatnonzero(table.is_complete())).columns
    return [str(c.label) for c in complete if c.kind.has_levels and len(c.used_levels()) == 1]


_MARS = ("fs_mars",)
_RENAME = " Rename it and the two agree."
_KNOWN = (
    _Known(
        "name prefix",
        _MARS,
        ("scores", "selected"),
        _named_like_a_prefix,
        "R credits the design column {} to another predictor, whose name it starts with." + _RENAME,
    ),
    _Known(
        "dummy name clash",
        _MARS,
        ("refusal", "results"),
        _clashing_dummies,
        "R cannot train when two design columns are both called {}." + _RENAME,
    ),
    _Known(
        "predictor called y",
        _MARS,
        ("refusal", "results"),
        _predictor_called_y,
        "R up-samples by the predictor {} in place of the classes, then deletes it." + _RENAME,
    ),
    _Known(
        "Intercept in a name",
        _MARS,
        ("refusal", "results", "dirs"),
        _containing("Intercept"),
        "R deletes the design column {}, taking it for the intercept." + _RENAME,
    ),
    _Known(
        "seven digits",
        _MARS,
        ("refusal", "removed_nzv"),
        _merged_by_printing,
        "Beside a factor, R's variance filter sees the values of {} as printed to 7 digits. "
        "With remove_nzv=False the two agree.",
    ),
    _Known(
        "-unused in a name",
        _MARS,
        ("scores", "selected"),
        _containing("-unused"),
        "R scores {} as 0, reading its name as earth's mark for a dropped column." + _RENAME,
    ),
    _Known(
        "constant beside correlated columns",
        _MARS,
        ("refusal",),
        _unfiltered_constants,
        "R's correlation filter can fail on the constant column {}. Drop it and the two agree.",
        r_error="TRUE/FALSE needed",
    ),
    _Known(
        "text value only in the test rows",
        _MARS,
        ("refusal",),
        _text_predictors,
        "R fails after training if a value of a text column ({}) falls only in the test rows. "
        "Make the column a factor and the two agree.",
        r_error="new level",
    ),
    _Known(
        "text value lacking in new rows",
        ("earth",),
        ("new_predictions",),
        _text_with_other_values,
        "R codes the text column {} by the values in the new rows, not by those of the fit. "
        "Make it a factor and the two agree.",
    ),
    _Known(
        "integer overflow",
        ("fs_unsupervised",),
        ("scores",),
        _overflowing,
        "Differences within {} overflow R's integers. Make it a double and the two agree.",
    ),
    _Known(
        "names as patterns",
        ("uvarpro",),
        ("orgvimp", "orgvimp_all"),
        _matching_as_patterns,
        "R's get.orgvimp gives {} the score of any column whose name contains its own." + _RENAME,
    ),
    _Known(
        "names in new data",
        ("uvarpro",),
        ("new_predictions",),
        _repaired_names,
        "R repairs the name {} in the fit but not in the new rows, so it cannot predict them."
        + _RENAME,
    ),
    _Known(
        "one-level factor",
        ("uvarpro", "get_beta_entropy", "clusterpro"),
        ("refusal", "xvar_names", "x", "orgvimp", "orgvimp_all", "new_predictions"),
        _single_levels,
        "R loses the name of the one-level factor {}. Drop it and the two agree.",
    ),
    _Known(
        "mislabelled rows",
        ("sdependent",),
        ("degree", "imp_score", "signal_vars"),
        _without_a_row,
        "The matrix has no row for {}, and R then puts the wrong names on the other rows. "
        "Add rows of zeros, in column order, and the two agree.",
    ),
)
