"""The port's results, laid out as record.R lays out R's: R's names, and positions from 1."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

import fs_port

from ..rbase.names import make_names
from .calls import Call
from .values import Refusal

Value = TypeVar("Value")
_FIRST_POINTS = 12


class Outcome(NamedTuple):
    """What a reader has to hand. ``r`` holds R's fields."""

    call: Call
    result: Any
    forest: Any
    warnings: list[str]
    r: Mapping[str, Any]


def attempt(compute: Callable[[], Value]) -> Value | Refusal:
    """The value, or the refusal to give one. Errors of other kinds are faults, and are raised."""
    try:
        return compute()
    except (ValueError, TypeError) as error:
        return Refusal(str(error))


def _names(labels: Iterable[Hashable]) -> list[str]:
    return [str(label) for label in labels]


def _named(values: pd.Series | None) -> pd.Series | None:
    return None if values is None else values.set_axis(_names(values.index))


def _numbers(entries: Mapping[str, Any]) -> pd.Series:
    return pd.Series({name: entries[name] for name in entries}, dtype=float)


def _predictions(values: Any) -> Any:
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        return list(values)
    return np.asarray(values)


def _new_predictions(outcome: Outcome, predict: Callable[[Any], Any]) -> dict[str, Any]:
    if outcome.call.newdata is None:
        return {}
    return {"new_predictions": attempt(lambda: _predictions(predict(outcome.call.newdata)))}


def _as_columns(values: Any) -> Any:
    return None if values is None else np.asarray(values).reshape(len(values), -1)


def _unsupervised(outcome: Outcome) -> dict[str, Any]:
    result = outcome.result
    return {
        "n_features": result.details["n_features"],
        "scores": _named(result.scores),
        "mask": np.asarray(result.details["mask"]),
        "selected": _names(result.selected),
        "warnings": outcome.warnings,
    }


def _mars(outcome: Outcome) -> dict[str, Any]:
    result = outcome.result
    details, model, final = result.details, result.model, result.model.finalModel
    confusion = details["confusion_matrix"]
    return {
        "task": [result.task],
        "train_index": np.asarray(details["train_index"]) + 1,
        "removed_nzv": _names(details["removed_predictors"]["nzv"]),
        "removed_corr": _names(details["removed_predictors"]["corr"]),
        "n_features": details["n_features"],
        "resamples": [rows + 1 for rows in model.control.index.values()],
        "results": model.results,
        "best_tune": _numbers(model.bestTune)[["nprune", "degree"]],
        "dirs": np.asarray(final.dirs)[final.selected_terms],
        "cuts": np.asarray(final.cuts)[final.selected_terms],
        "coefficients": _as_columns(final.coefficients)[:, 0],
        "scores": _named(result.scores),
        "selected": _names(result.selected),
        "probabilities": model.predict(details["test_data"], "prob") if model.levels else None,
        "predictions": _predictions(details["predictions"]),
        "metrics": _numbers(details["metrics"]),
        "confusion_matrix": None if confusion is None else np.asarray(confusion),
        "warnings": outcome.warnings,
        # R leaves out the rows that it cannot predict.
        **_new_predictions(outcome, lambda rows: model.predict(rows).dropna()),
    }


def _earth(outcome: Outcome) -> dict[str, Any]:
    model = outcome.result
    return {
        "dirs": np.asarray(model.dirs),
        "cuts": np.asarray(model.cuts),
        "termcond": model.termcond,
        "selected_terms": np.asarray(model.selected_terms) + 1,
        "gcv": model.gcv,
        "rss": model.rss,
        "coefficients": _as_columns(model.coefficients),
        "fitted": _as_columns(model.fitted_values),
        "warnings": outcome.warnings,
        "glm_coefficients": _as_columns(model.glm_coefficients),
        "evimp": fs_port.evimp(model, trim=False).loc[
            model.dirs.columns, ["nsubsets", "gcv", "rss"]
        ],
        **_new_predictions(outcome, lambda rows: _as_columns(model.predict(rows, type="response"))),
    }


def _encoded_names(outcome: Outcome) -> dict[Hashable, str]:
    """R's name for each encoded column."""
    ours, theirs = outcome.forest.xvar_names, outcome.r.get("xvar_names", ())
    labels = _names(outcome.call.table().labels)
    # R repairs names before encoding too. Where that changes one, columns are followed by position.
    by_position = make_names(labels) != labels and len(theirs) == len(ours)
    return dict(zip(ours, theirs if by_position else make_names(_names(ours)), strict=True))


def _uvarpro(outcome: Outcome) -> dict[str, Any]:
    fit, names = outcome.result, _encoded_names(outcome)
    fields = {
        "xvar_names": list(names.values()),
        "x": np.asarray(fit.x),
        "nodesize": fit.rf.nodesize,
        "forest": _nodes(fit.rf),
        "n_rules": len(fit.results),
        "rules": np.asarray(
            fit.results[["tree", "branch", "variable", "n_oob", "imp"]] + [1, 0, 1, 0, 0]
        ),
        "rules_per_variable": _numbers({names[v]: len(rules) for v, rules in fit.entropy.items()}),
        **_summaries(outcome, names),
    }
    if "comp" in outcome.r:
        members = [rule for rules in fit.entropy.values() for rule in rules]
        fields |= {"comp": [m.comp + 1 for m in members], "oob": [m.oob + 1 for m in members]}
    if "rebuilt" in outcome.r:
        fields |= _reconstruction(fit, names)
        fields |= _new_predictions(outcome, lambda rows: fit.predict(rows).dropna())
    return fields


def _nodes(forest: Any) -> Any:
    return np.asarray(forest.nodes[["tree", "id", "size", "variable", "cut"]] + [1, 0, 0, 1, 0])


def _summaries(outcome: Outcome, names: Mapping[Hashable, str]) -> dict[str, Any]:
    fit = outcome.result
    repaired = make_names(_names(outcome.call.table().labels))
    originals = dict(zip(fit.xvar_org_names, repaired, strict=True))
    return {
        "importance": fs_port.importance(fit).rename(index=names),
        "topvars": [names[label] for label in fs_port.get_topvars(fit)],
        "vimp": fs_port.get_vimp(fit).rename(index=names),
        "vimp_all": fs_port.get_vimp(fit, pretty=False).rename(index=names),
        "orgvimp": fs_port.get_orgvimp(fit).set_index("variable")["z"].rename(index=originals),
        "orgvimp_all": fs_port.get_orgvimp(fit, pretty=False).rename(index=originals),
    }


def _reconstruction(fit: Any, names: Mapping[Hashable, str]) -> dict[str, Any]:
    rebuilt = attempt(fit.predict)
    if isinstance(rebuilt, Refusal):
        return {"rebuilt": rebuilt}
    return {
        "rebuilt": np.asarray(rebuilt),
        "mse": rebuilt.attrs["mse"],
        "mse_all": pd.Series(rebuilt.attrs["mse_all"]).rename(index=names),
    }


def _lasso(outcome: Outcome) -> dict[str, Any]:
    fit = outcome.result
    return {
        **{
            name: getattr(fit, name)
            for name in ("nzero", "cvm", "cvsd", "lambda_min", "lambda_1se")
        },
        "lambda": fit.lambda_,
        "warnings": outcome.warnings,
        "coef_min": np.asarray(fit.coef("lambda.min")),
        "coef_1se": np.asarray(fit.coef("lambda.1se")),
    }


def _beta(outcome: Outcome) -> dict[str, Any]:
    beta, names = outcome.result, _encoded_names(outcome)
    return {
        "xvar_names": list(names.values()),
        "beta": None if beta is None else beta.rename(index=names, columns=names),
    }


def _dependence(outcome: Outcome) -> dict[str, Any]:
    graph = outcome.result
    fields = {
        "degree": _named(graph.degree),
        "imp_score": _named(graph.imp_score),
        "signal_vars": _names(graph.signal_vars),
    }
    return dict.fromkeys(fields) if graph.degree.empty else fields


def _clusters(outcome: Outcome) -> dict[str, Any]:
    fit = outcome.result
    panels = [np.asarray(points) for points in fit.x.values() if points is not None]

    def stacked(part: Callable[[Any], Any]) -> Any:
        return np.vstack([part(points) for points in panels]) if panels else None

    return {
        "importance": np.asarray(fit.importance),
        "n_points": np.array([0 if points is None else len(points) for points in fit.x.values()]),
        "first_points": stacked(lambda points: points[:_FIRST_POINTS]),
        "point_means": stacked(lambda points: points.mean(axis=0)),
        "points": stacked(lambda points: points),
    }


READERS: dict[str, Callable[[Outcome], dict[str, Any]]] = {
    "fs_unsupervised": _unsupervised,
    "fs_mars": _mars,
    "earth": _earth,
    "uvarpro": _uvarpro,
    "cv_glmnet": _lasso,
    "get_beta_entropy": _beta,
    "sdependent": _dependence,
    "clusterpro": _clusters,
}
