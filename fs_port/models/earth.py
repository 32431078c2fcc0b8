"""R's ``earth``: multivariate adaptive regression splines."""

from collections.abc import Mapping
from typing import Any

from ..engines.mars.fit import Options, fit_mars
from ..engines.mars.logistic import USUAL_ITERATIONS
from ..engines.mars.problem import prepare
from ..rbase.arguments import choice, count, number
from ..rbase.conditions import listed, quoted, warn
from ..rbase.design import Design
from . import earth_input
from .earth_model import EarthModel, build_model, warn_of_logistic_trouble


def earth(
    x: Any,
    y: Any,
    *,
    pmethod: str = "backward",
    glm: str | Mapping[str, Any] | None = None,
    degree: int = 1,
    nprune: int | None = None,
    penalty: float | None = None,
    nk: int | None = None,
    thresh: float = 0.001,
    minspan: int = 0,
    endspan: int = 0,
    fast_k: int = 20,
) -> EarthModel:
    """Fit a MARS model with the terms and coefficients of R's ``earth`` 5.3.5.

    Parameters
    ----------
    x : data frame, array or vector
        The predictors, without missing values. Factors, text and booleans become dummies, and
        ordered factors polynomial contrasts, as in R.
    y : vector, data frame or array
        One response or several, matched to ``x`` by position. Two classes give one 0/1 response,
        for the second; more give one each.
    pmethod : {"backward", "none"}
        Prune by backward elimination, or keep the first ``nprune`` terms. As in R, ``rss`` and
        ``gcv`` are either way those of the best subset of that size.
    glm : "binomial" or dict, optional
        Refit the selected terms by logistic regression. ``{"family": "binomial", "maxit": 100}``
        also raises the limit of 25 iterations.
    degree : int
        The most predictors in one term, up to 10.
    nprune : int, optional
        The most terms after pruning, the intercept included.
    penalty : float, optional
        GCV's cost per knot: by default 2 at degree 1 and 3 above. With -1, terms are free too.
    nk : int, optional
        The most terms before pruning, up to 1,000. By default twice the encoded columns, held
        between 20 and 200, plus 1.
    thresh : float
        Stop adding terms when R-squared rises by less, or comes this close to 1.
    minspan : int
        The rows between knots. 0 chooses by the data's size; -k asks for k knots per predictor.
    endspan : int
        The rows without a knot at each end, tripled in interactions. 0 chooses.
    fast_k : int
        How many terms are tried as parents in each step. 0 tries all.

    Returns
    -------
    EarthModel
        It prints as a formula. See also `evimp`.

    Notes
    -----
    Unlike in R, ``selected_terms`` counts from 0, and a text ``y`` is read as a factor. Weights,
    cross-validation, variance models, ``linpreds``, ``allowed``, the other pruning methods and
    the other GLM families are not ported.

    Examples
    --------
    >>> import fs_port as fs
    >>> x = list(range(1, 31))
    >>> model = fs.earth(x, [abs(value - 12) for value in x])
    >>> list(model.coefficients.index)
    ['(Intercept)', 'h(x-11)', 'h(11-x)', 'h(x-14)']
    """
    pruned = choice("pmethod", pmethod, ("backward", "none")) == "backward"
    iterations = _glm_iterations(glm)
    degree = count("degree", degree, 1, 10)
    nprune = None if nprune is None else count("nprune", nprune)
    if isinstance(y, str):
        raise TypeError(f"'y' must be the values of a response, such as data[{quoted(y)}].")
    predictors, targets = earth_input.read_complete(x, "x"), earth_input.read_complete(y, "y")
    n_rows = predictors.n_rows
    earth_input.refuse_unfit_shapes(n_rows, targets.n_rows)
    options = checked_options(n_rows, nk, penalty, thresh, minspan, endspan, fast_k)
    design = Design.of(predictors)
    width, n_responses = len(design.names), earth_input.count_responses(targets)
    earth_input.refuse_oversized(n_rows, width, n_responses, options.max_terms(width))
    columns, responses = design.matrix(predictors).T, earth_input.code_responses(targets)
    earth_input.refuse_extreme_scales(columns, design.names, degree, responses)
    if iterations:
        earth_input.refuse_non_binary(responses)
    if n_responses == 1 and responses.values.min() == responses.values.max():
        warn(f"Response {quoted(targets.labels[0])} is constant, so the model is its intercept.")
    problem = prepare(columns, responses.values)
    model = build_model(
        problem,
        fit_mars(problem, degree, options),
        nprune,
        response_names=responses.names,
        levels=responses.levels,
        pruned=pruned,
        glm=iterations > 0,
        max_iterations=iterations,
        encoder=earth_input.Encoder(design),
        row_labels=predictors.row_labels,
    )
    if model.logistic is not None:
        warn_of_logistic_trouble(model.logistic.converged, model.logistic.saturated)
    return model


def checked_options(
    n_rows: int, nk: Any, penalty: Any, thresh: Any, minspan: Any, endspan: Any, fast_k: Any
) -> Options:
    """The options of the forward pass, within R's bounds."""
    if penalty is not None:
        penalty = number("penalty", penalty, -1, 1000)
        if -1 < penalty < 0:
            raise ValueError(f"'penalty' must be at least 0, or exactly -1, not {penalty:g}.")
    if (thresh := number("thresh", thresh, 0, 1)) == 1:
        raise ValueError("'thresh' must be below 1, which would allow no term.")
    return Options(
        None if nk is None else count("nk", nk, 1, 1000),
        penalty,
        thresh,
        count("minspan", minspan, -(2**31) + 1, n_rows),
        count("endspan", endspan, 0, n_rows),
        count("fast_k", fast_k, 0),
    )


def _glm_iterations(glm: Any) -> int:
    """The limit on the logistic refit's iterations, or 0 for no refit."""
    if glm is None:
        return 0
    settings = glm if isinstance(glm, Mapping) else {"family": glm}
    if unknown := [key for key in settings if key not in ("family", "maxit")]:
        raise ValueError(f"'glm' takes 'family' and 'maxit' only, not {listed(unknown)}.")
    choice("glm", settings.get("family"), ("binomial",))
    return count("maxit", settings.get("maxit", USUAL_ITERATIONS), 1, 10_000)
