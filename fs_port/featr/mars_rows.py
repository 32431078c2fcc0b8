"""The rows that `fs_mars` works on: cleaned, sampled, checked and split."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engines.tuning.split import split_rows
from ..engines.tuning.target import Target
from ..rbase import screening
from ..rbase.arguments import within_limit
from ..rbase.arrays import Ints
from ..rbase.conditions import inform, listed, quoted, warn
from ..rbase.misreading import layout_hint
from ..rbase.names import make_names
from ..rbase.random import Stream
from ..rbase.table import Column, Kind, Table, label_index
from .mars_settings import MAX_CLASSES, Settings

_SMALL_CLASS = 10


class Rows(NamedTuple):
    """The rows in use. `train` and `test` count among them; `used` places them in the data."""

    predictors: Table
    response: Column
    used: Ints
    n_complete: int
    train: Ints
    test: Ints

    def target(self, rows: Ints) -> Target:
        """The response in these rows, as the engine takes it."""
        return Target(self.response.values[rows], self.response.levels)


def target_position(table: Table, target: Hashable) -> int:
    """Where the target stands, after the checks that need no random draw."""
    screening.refuse_empty(table)
    screening.screen_misreading(table)
    _refuse_unusable_labels(table.labels)
    if len(table.columns) == 1:
        raise ValueError(
            f"'data' has only the column {quoted(table.labels[0])}, but it needs a target and at "
            f"least one predictor.{layout_hint(table.labels)}"
        )
    position = table.position(target, "target")
    kind = table.columns[position].kind
    if not (kind.is_numeric or kind.has_levels):
        way_out = "Make it classes with fs.factor(), or" if kind is Kind.LOGICAL else "First"
        raise TypeError(
            f"The target {quoted(target)} holds {kind.value}, but must hold numbers, categories "
            f"or text. {way_out} convert it to numbers."
        )
    return position


def choose_rows(table: Table, position: int, settings: Settings, stream: Stream) -> Rows:
    """Drop incomplete rows, sample the rest down, and split them."""
    used = screening.complete_rows(table)
    n_complete = len(used)
    if n_complete > settings.sample_size:
        used = used[stream.sample_int(n_complete, settings.sample_size)]
    kept = table if len(used) == table.n_rows else table.take(used)
    response = _with_valid_classes(kept.columns[position])
    screening.refuse_infinite(kept)
    _check_response(response, f"in use ({len(used):,} of {table.n_rows:,})", settings.verbose)

    if settings.seed is not None:
        stream.set_seed(settings.seed)
    train, test = split_rows(Target(response.values, response.levels), settings.train_ratio, stream)
    if not len(test):
        raise ValueError(
            f"All {len(used):,} rows in use fall in the training set, leaving none to test on. "
            "Lower 'train_ratio' or supply more rows."
        )
    _check_response(response.take(train), "that 'train_ratio' leaves to train on", settings.verbose)
    if settings.verbose:
        inform(
            f"Using {len(used):,} of {table.n_rows:,} rows ({table.n_rows - n_complete:,} are "
            f"incomplete): {len(train):,} to train on and {len(test):,} to test on."
        )
    predictors = kept.select(j for j in range(len(kept.columns)) if j != position)
    return Rows(predictors, response, used, n_complete, train, test)


def _refuse_unusable_labels(labels: list[Hashable]) -> None:
    screening.refuse_blank_labels(labels, label_index(labels))
    seen: set[Hashable] = set()
    for label in labels:
        if label in seen:
            raise ValueError(
                f"'data' has more than one column {quoted(label)}. Rename or drop one."
            )
        seen.add(label)


def _with_valid_classes(response: Column) -> Column:
    """R repairs the labels first, so a class that has lost its rows still holds on to its name."""
    if not response.kind.has_levels:
        return response
    return replace(response, levels=tuple(make_names(response.levels))).without_unused_levels()


def _check_response(response: Column, which_rows: str, verbose: bool) -> None:
    name, values = quoted(response.label), response.values
    if values.min() == values.max():
        raise ValueError(
            f"The target {name} has a single {'class' if response.levels else 'value'} in the "
            f"rows {which_rows}, so there is nothing to predict. Supply more varied rows."
        )
    if not response.levels:
        return
    within_limit(
        f"classes in {name}", len(response.levels), MAX_CLASSES, "Merge some, or pass numbers."
    )
    sizes = np.bincount(response.codes())
    if lonely := [response.levels[k] for k in (sizes < 2).nonzero()[0]]:
        raise ValueError(
            f"Each class of {name} needs two of the rows {which_rows}, but there is only one for "
            f"{listed(lonely)}. Merge or drop such classes, or supply more rows."
        )
    if verbose and sizes.min() < _SMALL_CLASS:
        warn(
            f"A class of {name} has fewer than {_SMALL_CLASS} of the rows {which_rows}. "
            "Each resample up-samples the smaller classes."
        )
