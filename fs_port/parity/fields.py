"""What is compared for each function, in the order that R computes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Spec:
    """One field of a result."""

    name: str
    stage: str
    tolerance: str = "exact"
    # Its labels are sorted by these scores of R's, so labels with equal scores may trade places.
    ranked_by: str | None = None
    # Rounding can decide it, in R too.
    fragile: bool = False
    # The fields that it is computed from: a tie in one of them carries over.
    follows: tuple[str, ...] = ()
    # Each entry starts from the one before, so a tie in one carries over to those after it.
    is_path: bool = False
    # What is compared of a list of messages, whose wording is each side's own.
    gist: Callable[[list[str]], Any] | None = None


# Each kind of warning from caret, earth and glmnet, with R's phrase where the port's differs.
_WARNINGS = {
    "two possible values": "",
    "standard deviation is zero": "",
    "zero variances": "",
    "model fit failed": "",
    "missing values in resampled performance measures": "",
    "did not converge": "",
    "numerically 0 or 1": "",
    "fewer than 8": "",
    "maxit=": "",
    "under 3 rows": "grouped=false",
}


def _kinds_of(messages: list[str]) -> list[str]:
    text = " ".join(messages).lower()
    return [kind for kind, in_r in _WARNINGS.items() if kind in text or (in_r or kind) in text]


REFUSAL = Spec("refusal", "input checks")
_STREAM = Spec("next_uniform", "random stream")
_MARS_MODEL = ("removed_corr", "best_tune", "dirs", "cuts", "coefficients")
_EARTH_MODEL = ("dirs", "cuts", "selected_terms")


def _fragile(name: str, stage: str, tolerance: str, *follows: str) -> Spec:
    return Spec(name, stage, tolerance, fragile=True, follows=follows)


def _warnings(*follows: str) -> Spec:
    return Spec("warnings", "warnings", fragile=True, follows=follows, gist=_kinds_of)


_OWN_FIELDS = {
    "fs_unsupervised": (
        Spec("n_features", "scores"),
        Spec("scores", "scores", "score"),
        Spec("mask", "selection"),
        Spec("selected", "selection"),
        Spec("warnings", "warnings", gist=len),
    ),
    "fs_mars": (
        Spec("task", "split"),
        Spec("train_index", "split"),
        Spec("removed_nzv", "filters"),
        _fragile("removed_corr", "filters", "exact"),
        Spec("n_features", "filters", follows=("removed_corr",)),
        Spec("resamples", "resamples"),
        _fragile("results", "tuning", "tuning", "removed_corr"),
        _fragile("best_tune", "tuning", "exact", "results"),
        _fragile("dirs", "final model", "exact", *_MARS_MODEL[:2]),
        _fragile("cuts", "final model", "knot", *_MARS_MODEL[:3]),
        _fragile("coefficients", "final model", "mars_model", *_MARS_MODEL[:4]),
        _fragile("scores", "selection", "mars_model", *_MARS_MODEL),
        Spec("selected", "selection", "exact", "scores", True, (*_MARS_MODEL, "scores")),
        _fragile("probabilities", "test set", "mars_model", *_MARS_MODEL),
        _fragile("predictions", "test set", "mars_model", *_MARS_MODEL),
        _fragile("metrics", "test set", "metric", *_MARS_MODEL, "predictions"),
        _fragile("confusion_matrix", "test set", "exact", "predictions"),
        _fragile("new_predictions", "prediction", "mars_model", *_MARS_MODEL),
        _warnings(*_MARS_MODEL, "results"),
    ),
    "earth": (
        _fragile("dirs", "forward pass", "exact"),
        _fragile("cuts", "forward pass", "knot", "dirs"),
        _fragile("termcond", "forward pass", "exact", "dirs", "cuts"),
        _fragile("selected_terms", "pruning", "exact", "dirs", "cuts"),
        _fragile("gcv", "pruning", "earth_error", *_EARTH_MODEL),
        _fragile("rss", "pruning", "earth_error", *_EARTH_MODEL),
        _fragile("coefficients", "fit", "earth_fit", *_EARTH_MODEL),
        _fragile("fitted", "fit", "earth_fit", *_EARTH_MODEL),
        _fragile("glm_coefficients", "fit", "mars_model", *_EARTH_MODEL),
        _fragile("evimp", "importance", "mars_model", *_EARTH_MODEL),
        _fragile("new_predictions", "prediction", "earth_fit", *_EARTH_MODEL),
        _warnings(*_EARTH_MODEL),
    ),
    "uvarpro": (
        Spec("xvar_names", "encoding"),
        Spec("x", "encoding"),
        Spec("nodesize", "forest"),
        Spec("forest", "forest"),
        Spec("n_rules", "rules"),
        Spec("rules_per_variable", "rules"),
        Spec("comp", "rules"),
        Spec("oob", "rules"),
        Spec("rules", "rules", "rule"),
        Spec("importance", "importance", "importance", "importance"),
        Spec("topvars", "importance", "exact", "importance"),
        Spec("vimp", "importance", "importance", "vimp"),
        Spec("vimp_all", "importance", "importance"),
        Spec("orgvimp", "importance", "importance", "orgvimp"),
        Spec("orgvimp_all", "importance", "importance"),
        Spec("rebuilt", "prediction", "reconstruction"),
        Spec("mse", "prediction", "reconstruction"),
        Spec("mse_all", "prediction", "reconstruction"),
        Spec("new_predictions", "prediction", "reconstruction"),
    ),
    "cv_glmnet": (
        _fragile("lambda", "path", "lasso"),
        Spec("nzero", "path", fragile=True, follows=("lambda",), is_path=True),
        _fragile("cvm", "cross-validation", "lasso", "lambda"),
        _fragile("cvsd", "cross-validation", "lasso", "lambda", "cvm"),
        _fragile("lambda_min", "cross-validation", "lasso", "lambda", "cvm"),
        _fragile("lambda_1se", "cross-validation", "lasso", "lambda", "cvm", "cvsd", "lambda_min"),
        _fragile("coef_min", "coefficients", "lasso", "lambda_min"),
        _fragile("coef_1se", "coefficients", "lasso", "lambda_1se"),
        _warnings("lambda"),
    ),
    "get_beta_entropy": (Spec("xvar_names", "encoding"), _fragile("beta", "lasso fits", "lasso")),
    "sdependent": (
        Spec("degree", "graph"),
        Spec("imp_score", "graph", "score", "imp_score"),
        Spec("signal_vars", "selection"),
    ),
    "clusterpro": (
        Spec("importance", "importance", "importance"),
        _fragile("n_points", "points", "exact"),
        _fragile("points", "points", "points", "n_points"),
        _fragile("first_points", "points", "points", "n_points", "points"),
        _fragile("point_means", "points", "points", "n_points", "points"),
    ),
}
FIELDS = {function: (REFUSAL, *own, _STREAM) for function, own in _OWN_FIELDS.items()}
