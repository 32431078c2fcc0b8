import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.engines.mars.fit import fit_mars
from fs_port.engines.mars.problem import prepare
from fs_port.models.earth_input import Encoder
from fs_port.models.earth_model import build_model
from fs_port.rbase.design import Design
from fs_port.rbase.frames import read_table

rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "cold": rng.normal(-40, 9, 200),
        "time": 1.7e9 + rng.random(200) * 50,
        "flag": rng.integers(0, 2, 200) * 1.0,
    }
)
Y = abs(X.cold + 40) * (1 + X.flag) + abs(X.time - 1.7e9 - 20) + 9 * X.flag + rng.normal(size=200)


def standardised_model(y, glm=False):
    center, scale = X.mean().to_numpy(), X.std().to_numpy()
    problem = prepare(((X - center) / scale).to_numpy().T.copy(), np.array([y], float))
    encoder = Encoder(Design.of(read_table(X)))
    names = {"encoder": encoder, "row_labels": X.index, "response_names": ["y"]}
    fit = fit_mars(problem, 2)
    return build_model(problem, fit, None, **names, glm=glm, center=center, scale=scale)


@pytest.fixture(params=["raw", "standardised"])
def model(request):
    return fs.earth(X, Y, degree=2) if request.param == "raw" else standardised_model(Y)


def test_the_formula_computes_the_predictions_from_raw_values(model):
    left, right = model.formula().split("=")
    assert left == "y "
    assert all(name in right for name in X)
    computed = eval(f"({right})", {"max": np.maximum, **X})
    np.testing.assert_allclose(computed, model.predict(X).y, atol=1e-3)


def test_basis_times_term_table_is_the_prediction(model):
    basis = model.basis(X)
    np.testing.assert_allclose(basis @ model.term_table(), model.fitted_values)
    np.testing.assert_allclose(basis, model.basis())
    for expression in basis.columns[1:]:
        np.testing.assert_allclose(
            basis[expression], eval(expression, {"max": np.maximum, **X}), atol=1e-3
        )


def test_statsmodels_gives_the_same_coefficients(model):
    result = model.to_statsmodels()
    pd.testing.assert_series_equal(result.params, model.term_table().y, check_names=False)
    assert result.ssr == pytest.approx(model.rss)


def test_a_logistic_refit_shows_as_log_odds():
    model = standardised_model(Y + rng.normal(0, 15, 200) > 30, glm=True)
    assert model.formula().startswith("logit(y) =")
    np.testing.assert_allclose(model.basis(X) @ model.term_table(), model.predict(X))
    np.testing.assert_allclose(model.to_statsmodels().params, model.term_table().y, rtol=1e-6)


def test_statsmodels_needs_to_know_which_response():
    model = fs.earth(X, pd.DataFrame({"u": Y, "v": -Y}))
    with pytest.raises(ValueError, match="'response' must be one of 'u', 'v'"):
        model.to_statsmodels()
    np.testing.assert_allclose(model.to_statsmodels("v").params, model.term_table().v)


def test_the_printed_model():
    x = np.arange(1, 31)
    assert repr(fs.earth(x, abs(x - 12))).splitlines()[:9] == [
        "<earth model>",
        "y =",
        "    0.7172361",
        "  + 0.3785877 * max(0, x - 11)",
        "  + 1.040395 * max(0, 11 - x)",
        "  + 0.634776 * max(0, x - 14)",
        "",
        "Selected: 4 of 4 terms, 1 of 1 predictors",
        "Forward pass ended: RSq rose by less than thresh",
    ]


def test_names_stay_text_in_html():
    view = fs.earth(X.rename(columns={"cold": "<b>x</b>"}), Y)._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in view
    assert "<b>" not in view
