"""Arrow's text views and dictionaries, which Polars writes, give the numbers of plain text."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fs_port as fs
from fs_port.estimators import MarsClassifier, UVarProSelector
from fs_port.rbase.frames import open_source, read_table

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

A, B, NOISE = np.random.default_rng(1).normal(size=(3, 90))
PLAIN = pd.DataFrame(
    {"a": A, "b": B, "side": np.where(A + NOISE > 0, "up", "down"), "code": np.arange(90) % 3}
).astype({"code": str})
VIEWS = pa.table(
    {
        "a": A,
        "b": B,
        "side": pa.array(PLAIN["side"].tolist(), pa.string_view()),
        "code": pa.array(np.arange(90) % 3).dictionary_encode(),
    }
)
HELD = {"table": VIEWS, "pandas": VIEWS.to_pandas(types_mapper=pd.ArrowDtype)}
CALLS = {
    "fs_mars": lambda data: fs.fs_mars(data, "a", seed=1, repeats=1).scores,
    "uvarpro": lambda data: fs.get_vimp(fs.uvarpro(data, ntree=9, seed=1), pretty=False),
    "frequency": lambda data: fs.selection_frequency(fs.uvarpro, data, n_runs=2, seed=1).frequency,
    "classes": lambda data: pd.Series(MarsClassifier().fit(data, data["side"]).predict(data)),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("data", HELD.values(), ids=HELD)
def test_the_result_is_that_of_plain_text(data, call):
    pd.testing.assert_series_equal(call(data), call(PLAIN))


@pytest.mark.parametrize("data", [*HELD.values(), pl.from_pandas(PLAIN)], ids=[*HELD, "polars"])
def test_a_selector_gives_pandas_output_with_numbers_as_numbers(data):
    selector = UVarProSelector(cutoff=0, ntree=9, random_state=1).set_output(transform="pandas")
    kept = selector.fit_transform(data)
    assert kept["a"].dtype.kind == "f"
    assert kept[["a", "side"]].to_numpy().tolist() == PLAIN[["a", "side"]].to_numpy().tolist()


@pytest.mark.parametrize("types", [None, pd.ArrowDtype], ids=["table", "pandas"])
def test_a_dictionarys_unused_and_missing_entries_are_no_levels(types):
    coded = pa.array(["b", None, "a", "unused"]).dictionary_encode(null_encoding="encode")
    table = pa.table({"g": coded[:3]})
    (column,) = read_table(table.to_pandas(types_mapper=types) if types else table).columns
    assert column.levels == ("a", "b")
    np.testing.assert_array_equal(column.values, [1, np.nan, 0])


def test_rows_are_taken_from_a_field_that_has_gaps_against_its_word():
    table = pa.table({"a": [1, None, 2]}, pa.schema([pa.field("a", pa.int64(), nullable=False)]))
    assert open_source(table).take(np.array([1, 2]), [0])["a"].to_pylist() == [None, 2]
