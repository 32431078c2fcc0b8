"""The one conversion of the caller's data."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from fs_port.rbase.frames import read_table, read_vector
from fs_port.rbase.table import Kind

DAYS = [dt.date(1970, 1, 3), None, dt.date(1969, 12, 31)]
TIMES = [dt.datetime(1970, 1, 1, 1, 0, 0, 100000), None, dt.datetime(1969, 12, 31, 23, 59, 59)]
SPANS = [dt.timedelta(minutes=1), None, dt.timedelta(seconds=-0.5)]
WORDS = ["B", None, "a"]


def holders(values, *pandas_dtypes):
    arrow = pa.chunked_array([pa.array(values)])
    return [
        values,
        np.array(values, dtype=object),
        pd.Series(values, dtype=object),
        pd.Series(arrow, dtype=pd.ArrowDtype(arrow.type)),
        pl.Series(values),
        arrow,
        pa.array(values),
        *(pd.Series(values, dtype=dtype) for dtype in pandas_dtypes),
    ]


def spellings():
    for x in holders([1.5, None, -2.0], "float64", "float32", "Float64", "Sparse[float]"):
        yield x, Kind.DOUBLE, [1.5, -2], ()
    for x in holders([Decimal("1.5"), None, Decimal(-2)]):
        yield x, Kind.DOUBLE, [1.5, -2], ()
    for x in holders([1, None, 2], "Int64", "UInt8"):
        yield x, Kind.INTEGER, [1, 2], ()
    for x in holders([True, None, False], "boolean"):
        yield x, Kind.LOGICAL, [1, 0], ()
    for x in holders(DAYS, "datetime64[ns]", "datetime64[s]"):
        yield x, Kind.DATE, [2, -1], ()
    for x in holders(TIMES, "datetime64[ns]", "datetime64[ms]", "datetime64[us, UTC]"):
        yield x, Kind.DATETIME, [3600.1, -1], ()
    for x in holders(SPANS, "timedelta64[ns]"):
        yield x, Kind.DURATION, [60, -0.5], ()
    coded = pa.chunked_array([pa.array(WORDS).dictionary_encode()])
    for x in [
        *holders(WORDS, "string", "string[pyarrow]", None),
        pl.Series(WORDS, dtype=pl.Categorical),
        coded,
        pd.Series(coded, dtype=pd.ArrowDtype(coded.type)),
    ]:
        yield x, Kind.TEXT, [1, 0], ("a", "B")
    for x in [
        pd.Categorical(WORDS, ["B", "a", "c"]),
        pl.Series(WORDS, dtype=pl.Enum(["B", "a", "c"])),
    ]:
        yield x, Kind.FACTOR, [0, 1], ("B", "a", "c")
    yield pd.Categorical([6.0, None, 12.5], ordered=True), Kind.ORDERED, [0, 1], ("6", "12.5")
    yield np.ma.masked_array([1.0, 7.0, 2.0], [False, True, False]), Kind.DOUBLE, [1, 2], ()


@pytest.mark.parametrize(("x", "kind", "ends", "levels"), list(spellings()))
def test_every_holder_of_the_same_values_gives_the_same_column(x, kind, ends, levels):
    column = read_vector(x, "x")
    assert (column.kind, column.levels) == (kind, levels)
    np.testing.assert_array_equal(column.values, [ends[0], np.nan, ends[1]])


@pytest.mark.parametrize("x", [*holders([None, None], "string", "Float64"), [pd.NA, pd.NaT]])
def test_an_empty_column_is_missing_numbers(x):
    column = read_vector(x, "x")
    assert column.kind is Kind.DOUBLE
    assert np.isnan(column.values).all()


def test_a_time_zone_changes_no_instant():
    utc = pd.Series(pd.to_datetime(TIMES, utc=True))
    expected = read_vector(utc, "x").values
    local = utc.dt.tz_convert("Asia/Tokyo")
    for x in (local, pl.from_pandas(local), pa.chunked_array([pa.array(local)])):
        np.testing.assert_array_equal(read_vector(x, "x").values, expected)


def test_labels_stay_the_callers():
    frame = pd.DataFrame([[1, 2, 3]], index=["row"], columns=pd.Index([0, ("a", 1), 0]))
    table = read_table(frame)
    assert (table.labels, list(table.row_labels)) == ([0, ("a", 1), 0], ["row"])
    assert [column.values[0] for column in table.columns] == [1, 2, 3]
    assert read_table(np.ones((1, 2), ">f8"), prefix="X").labels == ["X1", "X2"]
    assert read_table(pa.table([[1], [2]], names=["a", "a"])).labels == ["a", "a"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"m": [1.5, "n/a"]}), "'m' mixes types.*'n/a'"),
        (pd.DataFrame({"z": [1j]}), "'z' holds complex"),
        (pd.DataFrame({"big": [10**400]}, dtype=object), "'big' has whole numbers out of range"),
        (pd.DataFrame({"p": pd.period_range("2020", periods=1, freq="M")}), "'p' holds Period"),
        (pl.DataFrame({"l": [[1, 2]]}), "'l' holds list"),
        (pl.LazyFrame({"a": [1]}), "lazy frame"),
        (sparse.eye(2), "sparse matrix"),
        (np.ones(3), r"shape is \(3,\)"),
        ("data.csv", "must be a data frame"),
    ],
)
def test_what_cannot_be_read_is_named(data, message):
    with pytest.raises((TypeError, ValueError), match=message):
        read_table(data)
