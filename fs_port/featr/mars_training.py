"""Tuning and the final fit of `fs_mars`, with the warnings that R gives on the way."""

from collections.abc import Hashable

import numpy as np

from ..engines.mars.fit import fit_mars
from ..engines.tuning.comparison import Comparison
from ..engines.tuning.folds import Resample
from ..engines.tuning.resampling import GLM_ITERATIONS, HIGHEST_DEGREE, Trouble
from ..engines.tuning.samples import Training
from ..engines.tuning.search import compare_candidates, draw_plan, final_sample
from ..engines.tuning.target import Target
from ..models.earth_input import Encoder
from ..models.earth_model import build_model, warn_of_logistic_trouble
from ..rbase.conditions import listed, quoted, warn
from ..rbase.named_list import NamedList
from ..rbase.random import Stream
from ..rbase.table import Table
from .mars_columns import Predictors
from .mars_model import Control, TunedMars
from .mars_rows import Rows
from .mars_settings import Settings

_WHY_FITS_FAIL = f"earth needs two rows to fit on, and a degree of at most {HIGHEST_DEGREE}."


def train(
    table: Table, rows: Rows, predictors: Predictors, settings: Settings, stream: Stream
) -> TunedMars:
    """Compare the candidates, and fit the best on all training rows."""
    search, design, response = settings.search, predictors.design, rows.response
    training = Training.of(predictors.columns.take(rows.train, axis=1), rows.target(rows.train))
    plan = draw_plan(training, search, settings.seed, stream)
    _refuse_folds_without_roc(training.target, plan.resamples)
    progress = "Resamples" if settings.verbose else None
    comparison, trouble = compare_candidates(training, plan, settings.n_cores, progress)
    degree, nprune = _best(comparison)

    sample = final_sample(training, plan, stream)
    row_labels = rows.predictors.row_labels.take(rows.train)
    encoder = Encoder(design, [rows.predictors.labels, table.labels])
    final_model = build_model(
        sample.problem,
        fit_mars(sample.problem, degree),
        nprune,
        response_names=_response_names(rows),
        levels=list(response.levels) or None,
        glm=bool(response.levels),
        max_iterations=GLM_ITERATIONS,
        center=sample.scaling.center,
        scale=sample.scaling.scale,
        encoder=encoder,
        row_labels=row_labels.take(sample.rows) if response.levels else row_labels,
    )
    trouble.constant_columns |= sample.scaling.constant
    if final_model.logistic is not None:
        trouble.include_logistic(final_model.logistic)
    _warn_of_target(training, response.label, trouble)
    _warn_of_fits(trouble, comparison, design.names)
    return TunedMars(
        finalModel=final_model,
        bestTune=NamedList(nprune=nprune, degree=degree),
        scaling=sample.scaling,
        control=Control(search.number, search.repeats, search.kind, plan.resamples),
        dropped=NamedList(
            incomplete_rows=table.n_rows - rows.n_complete,
            unsampled_rows=rows.n_complete - len(rows.used),
            failed_fits=trouble.failed_fits,
        ),
        comparison=comparison,
        encoder=encoder,
        response=response.take(rows.train[:0]),
        training_columns=training.columns,
        training_labels=row_labels,
    )


def _refuse_folds_without_roc(target: Target, resamples: list[Resample]) -> None:
    if len(target.levels) == 2 and not any(np.ptp(target.values[r.held_rows()]) for r in resamples):
        raise ValueError(
            "No fold holds both classes, so there is no ROC area to tune by. Lower 'number' or "
            "supply more rows."
        )


def _best(comparison: Comparison) -> tuple[int, int]:
    best = comparison.best()
    if best is None:
        raise ValueError(
            f"The model fit failed in every resample. {_WHY_FITS_FAIL} Raise 'train_ratio' or "
            "supply more rows."
        )
    return best


def _response_names(rows: Rows) -> list[Hashable]:
    levels = rows.response.levels
    return list(levels[1:] if len(levels) == 2 else levels) or [rows.response.label]


def _warn_of_target(training: Training, label: Hashable, trouble: Trouble) -> None:
    values = training.target.values
    if not training.target.levels and ((values == values.min()) | (values == values.max())).all():
        warn(
            f"The target {quoted(label)} has only two possible values, and is fitted by "
            "regression. To classify, convert it with fs.factor()."
        )
    if trouble.constant_target:
        warn(f"Cannot scale the target {quoted(label)} in some resample, where it is constant.")


def _warn_of_fits(trouble: Trouble, comparison: Comparison, names: list[Hashable]) -> None:
    if trouble.constant_columns.any():
        constant = (names[j] for j in trouble.constant_columns.nonzero()[0])
        warn(f"These variables have zero variances in some fit: {listed(constant)}.")
    warn_of_logistic_trouble(np.array([not trouble.not_converged]), np.array([trouble.saturated]))
    if trouble.failed_fits:
        warn(f"The model fit failed in {trouble.failed_fits:,} cases. {_WHY_FITS_FAIL}")
    undefined = np.asarray(np.isnan(comparison.measures).any(axis=(0, 2)))
    if undefined.any():
        missing = (name for name, gap in zip(comparison.names, undefined, strict=True) if gap)
        warn(f"There were missing values in resampled performance measures: {listed(missing)}.")
