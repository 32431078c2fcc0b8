"""How a tuned MARS model's prediction moves with one predictor: its partial dependence."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ..engines.tuning.class_measures import class_probabilities
from ..rbase.arrays import Floats, Ints
from ..rbase.design import Design
from ..rbase.table import Column, Kind, Table

if TYPE_CHECKING:
    from .mars_model import TunedMars

_MOST_ROWS = 2_000
_MOST_LEVELS = 20
_GRID_POINTS = 40


class Shape(NamedTuple):
    """The mean prediction, a row per class or one for a number, at values of a predictor."""

    at: Column
    means: Floats
    knots: Floats  # empty for levels, like the deciles
    deciles: Floats
    n_hidden_levels: int


def fitted_shape(model: TunedMars, position: int) -> Shape:
    """Set the predictor to each value in all training rows, and average their predictions."""
    design = model.encoder.design
    column, encoded = design.schema[position], np.flatnonzero(design.owners == position)
    if column.kind is Kind.LOGICAL:
        column = replace(column, kind=Kind.FACTOR, levels=("False", "True"))
    if column.kind.has_levels:
        return _shape_over_levels(model, column, encoded)
    seen, knots = model.training_columns[encoded[0]], _knots(model, encoded[0])
    even = np.linspace(seen.min(), seen.max(), _GRID_POINTS)
    grid = np.union1d(np.union1d(even, knots), np.quantile(seen, np.linspace(0, 1, _GRID_POINTS)))
    means = _mean_predictions(model, encoded, grid[:, None])
    deciles = np.quantile(seen, np.arange(1, 10) / 10)
    return Shape(replace(column, values=grid), means, knots, deciles, 0)


def _shape_over_levels(model: TunedMars, column: Column, encoded: Ints) -> Shape:
    """At the levels that stand out most. The model knows nothing of one without a training row."""
    every = replace(column, values=np.arange(len(column.levels), dtype=float))
    table = Table((every,), pd.RangeIndex(len(column.levels)))
    codings = Design.of(table).matrix(table)
    trained = {coding.tobytes() for coding in model.training_columns[encoded].T}
    seen = np.flatnonzero([coding.tobytes() in trained for coding in codings])
    # Levels that differ only in columns outside the model share one prediction.
    used = model.finalModel.importance().used[encoded]
    distinct, which = np.unique(codings[np.ix_(seen, used)], axis=0, return_inverse=True)
    means = _mean_predictions(model, encoded[used], distinct)[:, which.ravel()]
    offsets = np.abs(means - np.median(means, axis=1, keepdims=True)).max(axis=0)
    shown = np.sort(np.argsort(-offsets, kind="stable")[:_MOST_LEVELS])
    none = np.empty(0)
    return Shape(every.take(seen[shown]), means[:, shown], none, none, len(seen) - len(shown))


def _knots(model: TunedMars, encoded: int) -> Floats:
    final, scaling = model.finalModel, model.scaling
    is_hinge = np.abs(final.dirs.to_numpy()[final.selected_terms, encoded]) == 1
    cuts = np.unique(final.cuts.to_numpy()[final.selected_terms, encoded][is_hinge])
    return np.asarray(cuts * scaling.scale[encoded] + scaling.center[encoded])


def _mean_predictions(model: TunedMars, encoded: Ints, codings: Floats) -> Floats:
    sample = np.random.default_rng(0).permutation(model.training_columns.shape[1])[:_MOST_ROWS]
    columns, means = model.training_columns.take(sample, axis=1), []
    for coding in codings:
        columns[encoded] = coding[:, None]
        fitted = model.fitted(columns)
        means.append((class_probabilities(fitted) if model.levels else fitted)[0].mean(axis=1))
    return np.array(means).T
