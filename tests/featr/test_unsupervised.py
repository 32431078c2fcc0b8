import io
import tracemalloc
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import fs_port as fs

pytestmark = pytest.mark.filterwarnings("error", "ignore::fs_port.FsPortWarning")

METHODS = ["variance", "mad", "iqr", "range", "missing_prop", "n_unique"]
DATA = pd.DataFrame({"spread": [1, 2, 3, 4, 100], "flat": 2, "gappy": [1, None, 3, None, 5]})


def scores(data, method="variance", **options):
    return fs.fs_unsupervised(data, method, **options).scores.to_numpy()


def test_the_eight_outputs():
    def shaped(output):
        return fs.fs_unsupervised(DATA, threshold=0.5, output=output)

    kept = DATA[["spread", "gappy"]]
    result, parts = shaped("result"), shaped("list")
    assert result.scores.to_dict() == parts.scores.to_dict()
    assert result.scores.to_dict() == {"spread": 1902.5, "flat": 0, "gappy": 4}
    assert (result.method, result.task, result.model) == ("unsupervised_variance", None, None)
    assert result.selected == shaped("names") == parts.names == ["spread", "gappy"]
    for frame in (result.details.filtered, shaped("dt"), shaped("data.frame")):
        pd.testing.assert_frame_equal(frame, kept)
    for matrix in (shaped("matrix"), parts.filtered):
        assert_array_equal(matrix, kept.to_numpy())
    for mask in (result.details.mask, shaped("mask"), parts.mask):
        assert mask.to_dict() == {"spread": True, "flat": False, "gappy": True}
    for indices in (result.details.indices, shaped("indices"), parts.indices):
        assert indices.to_dict() == {"spread": 0, "gappy": 2}
    assert list(parts.meta.items()) == [
        ("method", "variance"),
        ("threshold", 0.5),
        ("direction", "above"),
        ("action", "keep"),
        ("include_equal", False),
        ("na_rm", True),
        ("n_input_cols", 3),
        ("n_kept_cols", 2),
    ]


@pytest.mark.parametrize(
    ("direction", "include_equal", "meeting"),
    [
        ("above", False, {"spread"}),
        ("above", True, {"spread", "gappy"}),
        ("below", False, {"flat"}),
        ("below", True, {"flat", "gappy"}),
    ],
)
def test_a_score_on_the_threshold(direction, include_equal, meeting):
    for action, expected in (("keep", meeting), ("remove", set(DATA) - meeting)):
        result = fs.fs_unsupervised(DATA, "variance", 4, direction, action, include_equal)
        assert set(result.selected) == expected


@pytest.mark.parametrize("column", [[-0.13725701] * 10, [0.1] * 3, [0.1] * 60_000])
def test_the_default_call_drops_a_constant(column):
    data = pd.DataFrame({"constant": column, "x": range(len(column))})
    assert fs.fs_unsupervised(data).selected == ["x"]


@pytest.mark.parametrize("action", ["keep", "remove"])
@pytest.mark.parametrize("dtype", ["float64", "Int64", "Float64", "double[pyarrow]", "object"])
def test_an_empty_column_is_never_selected(dtype, action):
    data = DATA.assign(empty=pd.Series([None] * 5, dtype=dtype))
    with pytest.warns(fs.FsPortWarning, match="1 feature.*'empty'") as caught:
        result = fs.fs_unsupervised(data, action=action)
    assert len(caught) == 1
    assert np.isnan(result.scores["empty"])
    assert "empty" not in result.selected


def test_an_infinite_value():
    column = np.array([[1, 1, 1, np.inf]]).T
    assert_array_equal([scores(column, m)[0] for m in METHODS[:4]], [np.nan, 0, np.inf, np.inf])


def test_mad_has_rs_rounded_constant():
    assert scores(DATA, "mad")[0] == 1.4826


@pytest.mark.parametrize("dtype", ["int32", "int64", "Int32"])
def test_integers_do_not_overflow(dtype):
    data = pd.DataFrame({"x": [-2_000_000_000, 2_000_000_000, 2_000_000_000]}, dtype=dtype)
    assert [scores(data, method)[0] for method in ("range", "mad", "iqr")] == [4e9, 0, 2e9]


@pytest.mark.parametrize("method", METHODS)
def test_na_rm_reaches_the_first_four_scores_only(method):
    expected = scores(DATA, method).copy()
    if method in METHODS[:4]:
        expected[2] = np.nan
    assert_array_equal(scores(DATA, method, na_rm=False), expected)


def test_warnings_come_in_order_and_point_at_the_caller():
    with pytest.warns(fs.FsPortWarning) as caught:
        fs.fs_unsupervised(np.empty((0, 7)), "missing_prop")
    advice, undefined, nothing = (str(warning.message) for warning in caught)
    assert "action='remove'" in advice
    assert undefined.startswith("7 feature")
    assert undefined.endswith("'V5' and 2 more.")
    assert nothing.startswith("No features")
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.parametrize("given", [{"threshold": 0}, {"direction": "above"}, {"action": "keep"}])
def test_passing_a_default_silences_the_advice(given):
    with warnings.catch_warnings(action="error"):
        assert fs.fs_unsupervised(DATA, "missing_prop", **given).selected == ["gappy"]


def test_verbose(capsys):
    fs.fs_unsupervised(DATA, "iqr", 2, "below", "remove", True, verbose=False)
    assert "features" not in capsys.readouterr().err
    fs.fs_unsupervised(DATA, "iqr", 1, "below", "remove", True, verbose=True)
    assert capsys.readouterr().err.splitlines() == [
        "Scoring 3 features by iqr.",
        "Rule: remove features with a score <= 1.0.",
        "Kept 2 of 3 features.",
    ]


@pytest.mark.parametrize("repeats", [1, 1_000])
@pytest.mark.parametrize(
    "labels",
    [
        ["x", "x", "y"],
        [2, 0, 1],
        ["a", 1, (2, 3)],
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.date_range("2020-01-01", periods=3),
    ],
)
def test_any_labels_are_kept_and_columns_go_by_position(labels, repeats):
    data = pd.concat([DATA] * repeats).set_axis(labels, axis=1)
    result = fs.fs_unsupervised(data)
    assert result.selected == [labels[0], labels[2]]
    assert list(result.scores.index) == list(labels)
    pd.testing.assert_frame_equal(result.details.filtered, data.iloc[:, [0, 2]], check_freq=False)


@pytest.mark.parametrize("label", ["*", "^s.*$"])
def test_polars_labels_are_no_patterns(label):
    data = pl.DataFrame({"spread": [1, 1], label: [1, 2]})
    result = fs.fs_unsupervised(data)
    assert result.scores.tolist() == [0, 0.5]
    assert result.details.filtered.columns == [label]


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table, np.array])
@pytest.mark.parametrize("shape", [(5, 3), (0, 3), (0, 0)])
def test_an_empty_selection(convert, shape):
    data = convert(DATA.iloc[: shape[0], : shape[1]])
    result = fs.fs_unsupervised(data, "mad", 9)
    assert result.selected == []
    assert result.details.filtered.shape[1] == 0
    assert fs.fs_unsupervised(data, "mad", 9, output="matrix").shape == (shape[0], 0)


def holders(values):
    frame = pd.DataFrame(values).add_prefix("x")
    gapless = {"x0": "int8", "x2": "uint64", "x3": "float32"}
    yield from (values, np.asfortranarray(values), values.astype(">f4"), values.astype(object))
    yield from (np.ma.masked_invalid(values), values.astype(np.longdouble))
    yield from (frame, frame.astype(gapless), frame.convert_dtypes())
    yield frame.convert_dtypes(dtype_backend="pyarrow")
    yield frame.astype(pd.SparseDtype(float, 0))
    yield frame.assign(x0=frame["x0"].map(Decimal))
    yield from (pl.from_pandas(frame.astype(gapless)), pl.from_pandas(frame.convert_dtypes()))
    yield pl.from_pandas(frame).cast({"x0": pl.Int128, "x2": pl.Decimal(9, 2)})
    yield pa.concat_tables([pa.table(frame.iloc[:3]), pa.table(frame.iloc[3:])]).select(list(frame))


@pytest.mark.parametrize("n_rows", [30, 26_000])
def test_dtype_and_library_never_change_a_number(n_rows):
    values = np.random.default_rng(1).integers(0, 100, (n_rows, 4)).astype(float)
    values[::7, 1], values[:, 2] = np.nan, 5
    expected = [scores(values, method) for method in METHODS]
    for data in holders(values):
        assert_array_equal([scores(data, method) for method in METHODS], expected)
        assert_array_equal(fs.fs_unsupervised(data, output="matrix"), values[:, [0, 1, 3]])


def test_a_wide_frame_of_separate_columns_and_mixed_dtypes():
    values = np.random.default_rng(1).integers(0, 99, (900, 700))
    frame = pd.DataFrame({f"x{j}": values[:, j] * (1.0 if j % 3 else 1) for j in range(700)})
    for data in (pd.concat([frame[label] for label in frame], axis=1), pl.from_pandas(frame)):
        assert_array_equal(scores(data), scores(values))


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_filtered_is_of_the_callers_library(convert):
    assert fs.fs_unsupervised(convert(DATA), output="dt").equals(
        convert(DATA).select(["spread", "gappy"])
    )


@pytest.mark.parametrize("n_rows", [5, 5_000])
@pytest.mark.parametrize("flat", [[], [1]])
@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize("output", ["dt", "matrix"])
def test_an_edit_to_the_data_or_the_selection_stays_there(n_rows, flat, as_frame, output):
    def cells(table):
        return getattr(table, "iloc", table)

    values = np.random.default_rng(1).normal(size=(n_rows, 3))
    values[:, flat] = 0
    data = pd.DataFrame(values.copy()) if as_frame else values.copy()
    kept = fs.fs_unsupervised(data, output=output)
    cells(data)[0, 0] = cells(kept)[1, 0] = 99
    assert (cells(kept)[0, 0], cells(data)[1, 0]) == (values[0, 0], values[1, 0])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(50_000, 40), (1_000, 2_000)])
def test_scoring_holds_no_second_copy(method, shape):
    values = np.random.default_rng(1).normal(size=shape)
    for data in (values, pd.DataFrame(values), pd.DataFrame(values).astype({0: "float32"})):
        fs.fs_unsupervised(data, method, output="mask")
        tracemalloc.start()
        fs.fs_unsupervised(data, method, output="mask")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < values.nbytes / 4


def test_filtered_shares_memory_exactly_where_pandas_copies_on_write():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(5_000, 4)) * [1, 1, 0, 1])
    kept = fs.fs_unsupervised(data, output="dt")
    copies_on_write = not pd.__version__.startswith("2.")
    assert np.shares_memory(kept[1].to_numpy(), data[1].to_numpy()) == copies_on_write


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("method", "m"),
        ("method", ["variance"]),
        ("direction", "up"),
        ("action", None),
        ("output", "d"),
        ("threshold", -1),
        ("threshold", np.inf),
        ("threshold", np.nan),
        ("threshold", "1"),
        ("threshold", True),
        ("include_equal", 1),
        ("na_rm", None),
        ("verbose", "yes"),
        ("treshold", 1),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"'{name}'"):
        fs.fs_unsupervised(DATA, **{name: value})


def csv(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA.assign(ok=True), "'ok' holds booleans"),
        (DATA.assign(g=pd.Categorical([1] * 5), h="a"), "'g' holds categories.*'h'"),
        (DATA.assign(day=pd.Timestamp("2020-01-01")), "'day' holds dates"),
        (DATA.assign(z=1j), "'z' holds complex"),
        (DATA.assign(mixed=[1, 2, "n/a", 4, 5]), "'mixed' mixes types"),
        (
            DATA.assign(big=pd.Series([10**400] * 5, dtype=object)),
            "'big' has whole numbers out of range",
        ),
        (csv('price\n"1,5"\n"2,5"'), "'price' holds text.*decimal="),
        (csv("Report,,\na,b,c\n1,2,3"), "a title .* skiprows"),
        (csv("a;b\n1;2"), "separator"),
        (pl.DataFrame({"x": [1], "ok": [True]}), "'ok' holds booleans"),
        (pl.DataFrame({"x": [[1]]}), "'x' holds list"),
        (pa.table({"name": ["a"]}), "'name' holds text"),
        (np.eye(2, dtype=bool), "'V1' holds booleans"),
        (np.arange(3), "reshape"),
        (scipy.sparse.eye(2), "toarray"),
        (DATA["flat"], "not Series"),
        ([[1, 2]], "not list"),
        (None, "not NoneType"),
        (DATA.set_axis(["a", "", "c"], axis=1), "position 1 .* no name"),
        (DATA.set_axis(["a", "b", None], axis=1), "position 2 .* no name"),
    ],
)
def test_bad_data_is_explained(data, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fs.fs_unsupervised(data)
