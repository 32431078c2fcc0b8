"""Numbers in this file are what R's earth 5.3.5 gives for the same data."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs

i = np.arange(1, 121)
X = pd.DataFrame({"a": i * 37 % 101 / 10, "b": i * 53 % 89 / 7, "c": i * 7 % 5}, index=i + 500)
Y = (abs(X.a - 4) * (1 + (X.b > 6)) + X.c + i * 29 % 17 / 4).rename("y")
CLASSES = pd.cut(Y, [0, 5, 9, 99], labels=["p", "q", "r"])


def mixed_frame():
    levels = ["lo", "mid", "hi", "top"]
    x = pd.DataFrame(
        {
            "g": np.array(["b", "a", "C"])[i % 3],
            "o": pd.Categorical.from_codes(i * 3 % 4, levels, ordered=True),
            "l": i % 7 < 3,
            "a": X.a.to_numpy(),
        }
    )
    return x, Y.to_numpy() + 3 * (x.g == "C") + (x.o.cat.codes - 1) ** 2 + 4 * x.l


@pytest.mark.parametrize(
    ("options", "n_terms", "n_selected", "termcond", "gcv"),
    [
        ({}, 9, 6, 4, 2.69439513347),
        ({"degree": 2}, 18, 8, 7, 2.08448063749),
        ({"degree": 2, "nprune": 4}, 18, 4, 7, 4.26492186408),
        ({"degree": 2, "nk": 7}, 7, 6, 7, 3.05808525781),
        ({"nk": 2}, 1, 1, 1, 11.472155215),
        ({"penalty": -1}, 9, 9, 4, 2.13090838619),
        ({"degree": 2, "penalty": 0.5}, 18, 10, 7, 1.75839158275),
        ({"thresh": 0}, 14, 6, 7, 2.69510232772),
        ({"thresh": 0.05}, 7, 6, 4, 2.90691246803),
        ({"minspan": 1}, 14, 9, 7, 2.53130046062),
        ({"minspan": -3}, 10, 7, 4, 3.02140674956),
        ({"degree": 2, "endspan": 2}, 17, 8, 7, 2.12124628338),
        ({"degree": 3, "fast_k": 1}, 12, 7, 4, 2.19265789387),
        ({"degree": 3, "nk": 41, "thresh": 1e-5, "fast_k": 0}, 31, 7, 7, 2.1524219289),
    ],
    ids=str,
)
def test_options(options, n_terms, n_selected, termcond, gcv):
    model = fs.earth(X, Y, **options)
    assert (len(model.dirs), len(model.selected_terms)) == (n_terms, n_selected)
    assert model.termcond == termcond
    assert model.gcv == pytest.approx(gcv, rel=1e-10)


def test_terms_have_r_names_and_count_from_zero():
    model = fs.earth(X, Y, degree=2)
    assert model.selected_terms[0] == 0
    assert model.coefficients.y["h(4.1-a)*h(b-6.14286)"] == pytest.approx(-0.343172034518)
    assert model.dirs.loc["h(4.1-a)*h(b-6.14286)"].tolist() == [-1, 1, 0]
    assert (model.rsq, model.grsq) == pytest.approx((0.867812310138, 0.818300868632))
    assert model.rss == pytest.approx(np.square(model.residuals.y).sum())


def test_without_pruning_rss_is_still_that_of_the_best_subset():
    model = fs.earth(X, Y, degree=2, pmethod="none", nprune=6)
    assert model.selected_terms.tolist() == [0, 1, 2, 3, 4, 5]
    assert model.rss == pytest.approx(242.034154078)
    assert np.square(model.residuals.y).sum() == pytest.approx(357.339975825)


def test_text_ordered_factors_and_booleans_are_coded_as_in_r():
    model = fs.earth(*mixed_frame())
    assert model.dirs.columns.tolist() == ["gb", "gC", "o.L", "o.Q", "o.C", "lTRUE", "a"]
    assert model.coefficients.iloc[:, 0].to_dict() == pytest.approx(
        {
            "(Intercept)": 7.28283013123,
            "h(3.6-a)": 1.51897522243,
            "lTRUE": 3.94599469849,
            "h(0.223607-o.L)": -3.03229794065,
            "gC": 3.12725943383,
            "o.Q": 2.87895673735,
            "h(a-4.8)": 1.67653592998,
        }
    )


@pytest.mark.parametrize(
    ("k", "gcv"), [(1, 0.456254036673), (54, 5.460648590289), (327, 3.147703570865)]
)
def test_rounding_in_the_contrasts_of_ordered_factors_moves_knots_as_in_r(k, gcv):
    rows = np.arange(300)
    u, v = rows * rows % 101 % 6, (rows * rows + k * rows) % 103 % 5
    x = pd.DataFrame({"u": fs.factor(u, ordered=True), "v": fs.factor(v, ordered=True)})
    y = (u * k % 7) * (v * v % 5) + (v + k) % 4 * u + rows * 29 % 17 / 8
    assert fs.earth(x, y, degree=3).gcv == pytest.approx(gcv, rel=1e-10)


def test_several_responses():
    model = fs.earth(X, pd.DataFrame({"u": Y, "v": X.b**2 / 10 + Y / 2}), degree=2)
    assert model.coefficients.shape == (10, 2)
    assert model.gcv == pytest.approx(3.07061922205)
    assert model.predict(X).columns.tolist() == ["u", "v"]


def test_three_classes():
    predicted = fs.earth(X, CLASSES).predict(X, type="class")
    assert pd.crosstab(predicted, CLASSES).to_numpy().tolist() == [
        [10, 6, 0],
        [10, 44, 9],
        [0, 8, 33],
    ]


def test_a_text_response_is_read_as_a_factor():
    model = fs.earth(X, CLASSES.astype(str))
    assert model.levels == ["p", "q", "r"]
    assert model.gcv == fs.earth(X, CLASSES).gcv


def test_logistic_refit():
    model = fs.earth(X, Y > 7, glm="binomial")
    assert model.glm_coefficients.y["h(c-2)"] == pytest.approx(1.334690949814)
    assert model.logistic.iterations.tolist() == [6]
    chances = model.predict(X.head(3), type="response").y
    assert chances.tolist() == pytest.approx([0.0468315298571, 0.9463744061543, 0.7875425689656])
    np.testing.assert_allclose(model.predict(X.head(3)).y, np.log(chances / (1 - chances)))
    assert model.predict(X.head(3), type="class").tolist() == [False, True, True]
    assert model.predict(X.head(3), type="class", thresh=0.8).tolist() == [False, True, False]


def test_separable_classes_give_both_warnings_of_glm():
    with pytest.warns(fs.FsPortWarning) as caught:
        fs.earth(i, i > 50, glm={"family": "binomial", "maxit": 12})
    assert ["converge" in str(w.message) for w in caught] == [True, False]
    assert "numerically 0 or 1" in str(caught[1].message)
    assert caught[0].filename == __file__


def test_a_v_shape():
    x = np.arange(1, 31)
    assert fs.earth(x, abs(x - 12)).coefficients.y.to_dict() == pytest.approx(
        {
            "(Intercept)": 0.717236142749,
            "h(x-11)": 0.378587699317,
            "h(11-x)": 1.040394836750,
            "h(x-14)": 0.634776006074,
        }
    )


def test_a_binary_predictor_enters_linearly():
    assert fs.earth(i % 2, 2 * (i % 2) + np.cos(i)).dirs.x.tolist() == [0, 2]


def test_a_predictor_in_tiny_units_never_enters_linearly():
    slopes = fs.earth(X.a.to_numpy() / 1000, X.a).coefficients.a
    assert slopes.to_dict() == pytest.approx(
        {"(Intercept)": 0.532530456231, "h(x-0.0006)": 1010.699371247818}
    )


def test_a_constant_response_gives_the_intercept_alone():
    with pytest.warns(fs.FsPortWarning, match="constant"):
        model = fs.earth(X, np.full(120, 0.1))
    assert model.coefficients.y.to_dict() == {"(Intercept)": pytest.approx(0.1)}
    assert fs.evimp(model).empty
    assert model.predict(X).y.tolist() == pytest.approx([0.1] * 120)
    assert "1 of 1 terms" in repr(model)


def test_evimp():
    table = fs.evimp(fs.earth(X, Y, degree=2))
    assert table.index.tolist() == ["a", "c", "b"]
    assert table.nsubsets.tolist() == [7, 5, 4]
    assert table.gcv.tolist() == pytest.approx([100, 59.8846589690, 48.1940228471])
    assert table.rss.tolist() == pytest.approx([100, 59.1747916332, 47.3044192205])


def test_evimp_marks_unused_predictors_without_renaming_them():
    model = fs.earth(X, Y, pmethod="none", nprune=3)
    assert fs.evimp(model, trim=False).used.to_dict() == {"a": True, "b": False, "c": False}
    assert fs.evimp(model).index.tolist() == ["a"]


def test_evimp_leaves_a_lone_predictor_unscaled():
    assert fs.evimp(fs.earth(X[["a"]], Y)).gcv.a == pytest.approx(6.09968050457)


def test_frame_library_and_labels_change_no_number():
    expected = fs.earth(X, Y, degree=2).coefficients.to_numpy()
    for x in X.to_numpy(), pl.from_pandas(X), X.set_axis([3, ("t", 1), 3], axis=1):
        model = fs.earth(x, Y.tolist(), degree=2)
        np.testing.assert_array_equal(model.coefficients, expected)
        np.testing.assert_allclose(model.predict(x), model.fitted_values)


def test_prediction_finds_columns_by_label_and_keeps_row_labels():
    model = fs.earth(X, Y, degree=2)
    predicted = model.predict(X[["c", "b", "a"]].assign(extra="text").iloc[::-1])
    pd.testing.assert_frame_equal(predicted, model.fitted_values.iloc[::-1])
    assert model.predict(X.head(0)).shape == (0, 1)


def test_only_a_gap_in_a_used_column_makes_a_prediction_missing():
    x = X.assign(unused=1.0)
    gaps = x.head(3).assign(a=[np.nan, 1, 2], unused=[1, np.nan, 1])
    assert fs.earth(x, Y).predict(gaps).y.isna().tolist() == [True, False, False]
    assert fs.earth(x, CLASSES).predict(gaps, "class").isna().tolist() == [True, False, False]


def test_a_fit_on_one_vector_predicts_a_vector():
    assert fs.earth(i, 2 * i).predict([0.5, 200]).y.tolist() == pytest.approx([1, 400])


def test_a_pickled_model_predicts_the_same():
    x, y = mixed_frame()
    model = fs.earth(x, y, degree=2)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(x), model.predict(x))


def test_the_model_shares_no_memory_with_the_caller():
    x, y = X.to_numpy(copy=True), Y.to_numpy(copy=True)
    model = fs.earth(x, y)
    np.testing.assert_array_equal(x, X)
    before = model.residuals
    x[:], y[:], model.selected_terms[:] = 0, 0, 0
    pd.testing.assert_frame_equal(model.residuals, before)
