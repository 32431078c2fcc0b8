"""Generated data and arguments, good and bad. Everything follows from one seed."""

import datetime
import decimal
import fractions
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy import sparse

ODD_LABELS = [
    *("y", "(Intercept)", "a b", "<b>x</b>", "$a$", "é", "^.*$", "a-unused", "c0a", "c1TRUE", ""),
    *("Unnamed: 3", 0, 1, -1, 2.5, 2**70, True, None, np.nan, pd.NA, ("a", 1), b"a", "c0"),
    *(pd.Timestamp("2020-01-01"), frozenset([1]), "\ud800"),
]
ODD_CELLS = [
    *(None, np.nan, pd.NA, pd.NaT, np.inf, -np.inf, 1e308, -1e308, 5e-324, 10**400, 2**63, 1j),
    *("n/a", "", " ", "1,5", b"a", True, [1], {"a": 1}, (1, 2), np.arange(2), {1}, len),
    *(decimal.Decimal("sNaN"), decimal.Decimal("1.5"), fractions.Fraction(1, 3), "\ud800"),
    *(datetime.date(1, 1, 1), datetime.time(1), datetime.timedelta.max, datetime.datetime.max),
]
ODD_ARGUMENTS = [
    *(*ODD_CELLS, 0, 1, -1, 2, 0.5, 0.999999, 1e-300, 2.5, 2**31 - 1, 2**31, False, "a", "3"),
    *([], (), {}, [None], [[1, 2]], [1, "a"], [0.5, 2], ["a", "b"], range(10**12), range(10**30)),
    *(np.array(3), np.array([]), np.ones((2, 2)), np.array(["a"]), np.int8(100), np.uint64(3)),
    *(np.float16(2), np.True_, np.timedelta64(1, "s"), np.ma.masked, np.str_("a"), slice(2)),
    *(pd.Series([2, 3]), pd.DataFrame({"a": [2]}), pd.Index([2]), pl.Series([2]), pa.array([2])),
    *(Ellipsis, object(), int, sparse.eye(2).tocsr(), pa.scalar(2), pl.col("a")),
]
SCALES = [1e-320, 1e-200, 1e-149, 1e-80, 1e-30, 1e-6, 1e12, 1e30, 1e44, 1e80, 1e139, 1e149, 1e300]


class Draw:
    """The source of every choice in one scenario. ``malice`` is the chance of each bad one."""

    def __init__(self, seed):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.malice = self.one([0, 0.1, 0.3, 0.6])

    def one(self, choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def is_bad(self):
        return self.chance(self.malice)

    def arguments(self, always=None, **good):
        """Some of the good values, and now and then a bad one or a misspelt name."""
        always = always or {}
        chosen = always | {k: self.one(v) for k, v in good.items() if self.chance(0.35)}
        if self.is_bad():
            name = self.one([*always, *good])
            chosen[name + "x" if self.chance(0.05) else name] = self.one(ODD_ARGUMENTS)
        return chosen

    def maybe_odd(self, value):
        return self.one(ODD_ARGUMENTS) if self.chance(self.malice / 5) else value

    def numbers(self, signal):
        n, rng = len(signal), self.rng
        noisy = signal + rng.normal(size=n) * self.one([0, 0.01, 0.5, 3])
        return self.one(
            [
                *(noisy, noisy, noisy, np.abs(noisy), noisy.round(), noisy.astype("float32")),
                *(rng.integers(0, self.one([2, 5, 1000]), n), np.arange(n), rng.normal(size=n)),
                *(np.full(n, self.one([0, 0.1])), (rng.random(n) < 0.05) * 1.0, noisy + 1e9),
            ]
        )

    def classes(self, signal, n_classes=None):
        labels = self.one([list("abcde"), ["0", "1", "a b", "a.b", "TRUE"], ["", "NA", *"é<$"]])
        noisy = signal + self.rng.normal(size=len(signal)) * self.one([0, 1, 1])
        cuts = self.rng.normal(size=(n_classes or self.one([2, 2, 3, 5])) - 1) / 2
        text = np.array(labels, object)[np.searchsorted(np.sort(cuts), noisy)]
        return self.one([text, pd.Categorical(text), pd.Categorical(text, labels, True)])

    def times(self, signal):
        days = self.rng.integers(0, 999, len(signal))
        return days.astype(self.one(["datetime64[D]", "timedelta64[D]"]))

    def column(self, signal):
        makers = [*[self.numbers] * 7, *[self.classes] * 3, *[self.times] * 2, np.signbit]
        return self.one(makers)(signal)

    def frame(self, numeric=False):
        """Related columns, and the signal that they share."""
        n = self.one([1, 2, 3, 5, 8, 9, 16, 17, 31, 33, 40, 50, 63, 64, 65, 80, 100, 129, 300])
        signal, make = self.rng.normal(size=n), self.numbers if numeric else self.column
        width = self.one([1, 2, 3, 3, 4, 4, 5, 7, 8, 9, 17])
        return pd.DataFrame({f"c{j}": make(signal) for j in range(width)}), signal

    def spoiled(self, frame):
        """``frame`` as a caller might hold it, perhaps damaged."""
        frame = frame.copy()
        while self.is_bad() and frame.size:
            frame = self.one(FRAME_FAULTS)(self, frame)
        return self._held(frame, BAD_HOLDERS if self.chance(self.malice / 3) else HOLDERS)

    def vector(self, values):
        series = pd.Series(values)
        if self.is_bad():
            series = self.one(COLUMN_FAULTS)(self, series)
        return self.maybe_odd(self._held(series, VECTOR_HOLDERS))

    def _held(self, data, holders):
        try:
            return self.one(holders)(data)
        except Exception:  # that library cannot hold this data, so no caller could pass it
            return data


def _with_cells(draw, series):
    cells, odd = series.to_numpy(object, copy=True), draw.one(ODD_CELLS)
    for row in draw.rng.integers(0, len(cells), draw.one([1, 1, 5, 20 * len(cells)])):
        cells[row] = odd
    spoiled = pd.Series(cells, series.index, object)
    return spoiled.infer_objects() if isinstance(odd, float) else spoiled


def _with_gaps(draw, series):
    dense = series.sparse.to_dense() if isinstance(series.dtype, pd.SparseDtype) else series
    return dense.where(draw.rng.random(len(series)) > draw.one([0.05, 0.5, 1]))


def _rescaled(draw, series):
    values = series if series.dtype == float else draw.rng.normal(size=len(series))
    return pd.Series(np.clip(values, -1e7, 1e7) * draw.one(SCALES), series.index)


def _of_odd_dtype(draw, series):
    n, whole = len(series), draw.rng.integers(0, 4, len(series))
    days = pd.date_range("2020-01-01", periods=n)
    choices = [
        *(whole * 1j, whole.astype("float16"), whole.astype(np.longdouble), whole.astype("S1")),
        *(whole.astype("uint64") << np.uint64(62), pd.arrays.SparseArray(whole), pd.cut(whole, 2)),
        *(pd.arrays.SparseArray(whole > 1), pd.arrays.IntervalArray(pd.cut(whole, 2))),
        *(days.to_period(), days.tz_localize("Asia/Tokyo"), days.date, days.time, days.astype(str)),
        *((whole * 10**14).astype("datetime64[s]"), (whole * 10**18).astype("timedelta64[s]")),
        *(pd.Categorical(days), pd.Categorical([None] * n), pd.Categorical(range(n), ordered=True)),
        *(pd.Categorical(["a"] * n), pd.Categorical([1, "1"] * n)[:n], ["a"] * n),
        *([f"id{i}" for i in range(n)], [f"{i},5" for i in range(n)]),
        *(pd.arrays.ArrowExtensionArray(array) for array in _arrow_arrays(whole)),
    ]
    return pd.Series(draw.one(choices), series.index)


def _arrow_arrays(whole):
    small = pa.array(whole, pa.int32(), mask=whole == 3)
    types = (pa.date32(), pa.time32("s"), pa.decimal128(12, 2), pa.bool_(), pa.string())
    nested = (pa.array([[i] for i in whole]), pa.array([{"a": i} for i in whole]))
    coded = (small.dictionary_encode(), small.cast(pa.string()).dictionary_encode())
    return [*(small.cast(kind) for kind in types), *nested, *coded, pa.nulls(len(whole))]


COLUMN_FAULTS = [_with_cells, _with_gaps, _rescaled, _of_odd_dtype]


def _with_bad_columns(draw, frame):
    fault, width = draw.one(COLUMN_FAULTS), frame.shape[1]
    for j in range(width) if draw.chance(0.15) else [draw.one([0, -1]) % width]:
        frame.isetitem(j, fault(draw, frame.iloc[:, j]))
    return frame


def _with_odd_labels(draw, frame):
    labels = [draw.one(ODD_LABELS) if draw.chance(0.4) else label for label in frame.columns]
    return frame.set_axis(pd.Index(labels, object, tupleize_cols=False), axis=1)


def _with_odd_index(draw, frame):
    axis = draw.one([0, 1])
    steps = np.arange(frame.shape[axis])
    indexes = [steps * 0, -steps, steps * np.nan, pd.to_datetime(steps), pd.CategoricalIndex(steps)]
    return frame.set_axis(draw.one([*indexes, pd.MultiIndex.from_arrays([steps] * 2)]), axis=axis)


def _reshaped(draw, frame):
    every, backward = slice(None), slice(None, None, -1)
    cuts = [slice(0), slice(1), slice(1, None), backward, [0, 0], [*range(min(frame.shape)), 0]]
    return frame.iloc[draw.one([(draw.one(cuts), every), (every, draw.one(cuts))])].copy()


FRAME_FAULTS = [*[_with_bad_columns] * 5, _with_odd_labels, _with_odd_index, _reshaped]
HOLDERS = [
    *[lambda frame: frame] * 6,
    lambda frame: frame.convert_dtypes(),
    lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    lambda frame: frame.astype(object),
    lambda frame: frame.to_numpy(),
    pl.from_pandas,
    pa.Table.from_pandas,
]
BAD_HOLDERS = [
    lambda frame: frame.to_dict("list"),
    lambda frame: frame.to_numpy().tolist(),
    lambda frame: frame.iloc[:, 0],
    lambda frame: frame.to_records(index=False),
    lambda frame: frame.to_numpy()[None],
    lambda frame: frame.to_numpy().astype(str),
    lambda frame: frame.to_numpy(">f8"),
    lambda frame: frame.to_numpy(complex),
    lambda frame: frame.to_numpy(float).view(np.matrix),
    lambda frame: np.ma.masked_less(frame.to_numpy(float), -1),
    lambda frame: sparse.csr_array(frame.to_numpy(float)),
    lambda frame: sparse.dok_matrix(frame.to_numpy(float)),
    lambda frame: pl.from_pandas(frame).lazy(),
    lambda frame: pl.DataFrame({"c0": pl.Series([len] * len(frame), dtype=pl.Object)}),
    pa.RecordBatch.from_pandas,
    lambda frame: frame.groupby(frame.index),
    lambda frame: "data.csv",
    lambda frame: None,
]
VECTOR_HOLDERS = [
    *[lambda series: series] * 4,
    *(list, np.asarray, pd.Index, pl.from_pandas, pa.array, pd.Series.to_frame),
    lambda series: series.array,
]
