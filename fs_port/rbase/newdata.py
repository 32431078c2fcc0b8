"""Reading new rows the way a fit read its own."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .conditions import listed, quoted, suggestion
from .factors import as_factor, respell_numbers
from .frames import open_source
from .misreading import layout_hint
from .table import SECONDS_PER_DAY, Column, Kind, Table

_AS_NUMBERS = {Kind.DOUBLE, Kind.INTEGER, Kind.LOGICAL}
_RESCALING = {
    (Kind.DATE, Kind.DATETIME): SECONDS_PER_DAY,
    (Kind.DATETIME, Kind.DATE): 1 / SECONDS_PER_DAY,
}


def align(
    data: Any,
    schema: Sequence[Column],
    layouts: Sequence[Sequence[Hashable]] = (),
    argument: str = "newdata",
) -> Table:
    """Convert the columns of ``data`` that ``schema`` names, in its order and with its kinds.

    Other columns are not read. Levels that the fit never saw follow the fit's own. A plain array
    has no labels, so it takes those of the first layout of its width, or else of ``schema``.
    """
    source = open_source(data, argument)
    wanted = [column.label for column in schema]
    if isinstance(data, np.ndarray) and not data.dtype.names:
        source.labels = _array_labels(len(source.labels), [*layouts, wanted], argument)
    columns = source.columns(_positions(wanted, source.labels, argument))
    conformed = (conform(new, old, argument) for new, old in zip(columns, schema, strict=True))
    return Table(tuple(conformed), source.row_labels)


def conform(new: Column, fitted: Column, argument: str = "newdata") -> Column:
    """``new`` with the kind, unit and levels of ``fitted``, and then any levels of its own."""
    if fitted.kind.has_levels:
        was_text = new.kind is Kind.TEXT
        new = as_factor(new)
        if not was_text:
            new = replace(new, levels=tuple(respell_numbers(new.levels, fitted.levels)))
        new = new.with_levels(list(dict.fromkeys([*fitted.levels, *new.used_levels()])))
        return replace(new, kind=fitted.kind)
    if (new.kind, fitted.kind) in _RESCALING:
        return replace(fitted, values=new.values * _RESCALING[new.kind, fitted.kind])
    alike = new.kind is fitted.kind or {new.kind, fitted.kind} <= _AS_NUMBERS
    if not alike and not np.isnan(new.values).all():
        raise TypeError(
            f"Column {quoted(new.label)} of '{argument}' holds {new.kind.value}, but the fit had "
            f"{fitted.kind.value} there. Convert it."
        )
    if fitted.kind is Kind.LOGICAL and not np.isin(np.nan_to_num(new.values), (0, 1)).all():
        raise ValueError(
            f"Column {quoted(new.label)} of '{argument}' held booleans in the fit. "
            "Give it True and False, or 1 and 0."
        )
    return replace(fitted, values=new.values)


def refuse_unseen_levels(table: Table, schema: Sequence[Column], argument: str = "newdata") -> None:
    """Refuse an aligned table in which a column has levels that the fit never saw."""
    for new, fitted in zip(table.columns, schema, strict=True):
        if unseen := new.levels[len(fitted.levels) :]:
            raise ValueError(
                f"Column {quoted(new.label)} of '{argument}' has {listed(unseen)}, which the fit "
                f"never saw; its levels are {listed(fitted.levels, 10)}."
                f"{suggestion(unseen[0], fitted.levels)} Recode or drop those rows."
            )


def _array_labels(width: int, layouts: list[Sequence[Hashable]], argument: str) -> list[Hashable]:
    for layout in layouts:
        if len(layout) == width:
            return list(layout)
    raise ValueError(
        f"'{argument}' has {width} columns, but the fit had {len(layouts[0])}. "
        "Give the same columns in the same order, or a data frame with their labels."
    )


def _positions(wanted: list[Hashable], labels: list[Hashable], argument: str) -> list[int]:
    """A label that the fit had several times is matched occurrence by occurrence."""
    places = defaultdict(list)
    for position, label in enumerate(labels):
        places[label].append(position)
    positions = [places[label].pop(0) if places[label] else -1 for label in wanted]
    if absent := [label for label, j in zip(wanted, positions, strict=True) if j < 0]:
        spare = [label for label in labels if places[label]]
        raise ValueError(
            f"'{argument}' lacks {listed(absent)}, which the fit needs."
            f"{suggestion(absent[0], spare)} Add or rename those columns.{layout_hint(labels)}"
        )
    if repeated := [label for label in dict.fromkeys(wanted) if places[label]]:
        raise ValueError(f"'{argument}' has more than one column {listed(repeated)}. Keep one.")
    return positions
