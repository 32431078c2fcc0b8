"""What must never change a number, for every fitting function."""

import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import fs_port as fs
from tests.generated.fits import FITTERS, every_result, sample_frame

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")
every_fitter = pytest.mark.parametrize("fitter", FITTERS.values(), ids=FITTERS)
PARALLEL = {name: fitter for name, fitter in FITTERS.items() if fitter.parallel}

NAMINGS = [
    ["y", "(Intercept)", "a-unused", "gMid", "g", "Intercept_age", "gtop", ".outcome"],
    ["x10", "x1", "^.*$", "x", "a b", "a.b", "<b>é</b>", "`"],
    [7, 6, 5, 4, 3, 2, 1, 0],
    [("b", 1), ("a", 2), ("a", 1), ("c", 0), ("d", 0), ("b", 0), ("e", 1), ("e", 0)],
    [2.5, 0, pd.Timestamp("2020-01-01"), ("a",), -1, 1e300, 3, 4],
]


def recast(**dtypes):
    return lambda frame: frame.astype({k: v for k, v in dtypes.items() if k in frame})


def with_text_as_factor(frame):
    return frame.assign(text=fs.factor(frame["text"])) if "text" in frame else frame


HOLDERS = {
    "nullable": lambda frame: frame.convert_dtypes(),
    "Arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "narrow": recast(a="float32", b="int8", c="float16", target="Float32", day="datetime64[s]"),
    "objects": lambda frame: frame.astype(object),
    "big-endian": recast(a=">f8", b=">i4"),
    "string": recast(text="string[python]", b=float),
    "sparse": recast(a=pd.SparseDtype(float, 0), b=pd.SparseDtype(int, 0)),
    "categorical": with_text_as_factor,
    "repeated index": lambda frame: frame.set_axis(["row"] * len(frame)),
    "reversed index": lambda frame: frame.set_axis(frame.index[::-1]),
    "MultiIndex": lambda frame: frame.set_index([frame.index % 3, -frame.index]),
    "strided": lambda frame: frame.loc[frame.index.repeat(2)].iloc[::2],
    "Polars": pl.from_pandas,
    "Polars in chunks": lambda frame: pl.concat(
        pl.from_pandas(frame).iter_slices(50), rechunk=False
    ),
    "PyArrow": pa.Table.from_pandas,
    "PyArrow in chunks": lambda frame: pa.Table.from_batches(
        pa.Table.from_pandas(frame).to_batches(50)
    ),
}
ARRAYS = {
    "by rows": np.ascontiguousarray,
    "by columns": np.asfortranarray,
    "float32": lambda array: array.astype("float32"),
    "big-endian": lambda array: array.astype(">f8"),
    "objects": lambda array: array.astype(object),
    "read-only": lambda array: np.broadcast_to(array, array.shape),
    "backward": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
}


@every_fitter
@pytest.mark.parametrize("seed", range(len(NAMINGS)))
def test_renaming_columns_changes_no_number(fitter, seed):
    frame = sample_frame(seed, fitter.mixed)
    names = pd.Index(NAMINGS[seed][: frame.shape[1]], tupleize_cols=False)
    assert_array_equal(fitter(frame.set_axis(names, axis=1)), fitter(frame))


@every_fitter
@pytest.mark.parametrize(("seed", "hold"), list(enumerate(HOLDERS.values())), ids=HOLDERS)
def test_dtype_index_and_library_change_no_number(fitter, seed, hold):
    frame = sample_frame(seed, fitter.mixed)
    assert_array_equal(fitter(hold(frame)), fitter(frame))


@every_fitter
@pytest.mark.parametrize(("seed", "hold"), list(enumerate(ARRAYS.values())), ids=ARRAYS)
def test_an_array_gives_the_frames_numbers(fitter, seed, hold):
    frame = sample_frame(seed, mixed=False)
    assert_array_equal(fitter(hold(frame.to_numpy())), fitter(frame))


@pytest.mark.parametrize("name", ["fs_mars", "uvarpro auto"])
@pytest.mark.parametrize("holder", ["nullable", "Arrow-backed", "objects", "Polars", "PyArrow"])
def test_gaps_of_every_kind_are_the_same_gaps(name, holder):
    frame = sample_frame(1, mixed=True).astype({"b": "Int64", "flag": "boolean"})
    frame = frame.mask(np.eye(*frame.shape, dtype=bool))
    assert_array_equal(FITTERS[name](HOLDERS[holder](frame)), FITTERS[name](frame))


@pytest.mark.parametrize("fitter", PARALLEL.values(), ids=PARALLEL)
@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_change_no_number(fitter, backend):
    frame = sample_frame(2, fitter.mixed)
    with joblib.parallel_config(backend):
        assert_array_equal(fitter(frame, n_cores=3), fitter(frame))


def test_another_process_and_hash_seed_change_no_number(tmp_path):
    script = (
        "import sys, numpy, tests.generated.fits as fits\n"
        "numpy.savez(sys.argv[1], *fits.every_result())"
    )
    path, root = tmp_path / "numbers.npz", Path(__file__).parents[2]
    variables = os.environ | {"PYTHONHASHSEED": "12345"}
    subprocess.run([sys.executable, "-c", script, path], check=True, cwd=root, env=variables)
    with np.load(path) as theirs:
        for other, ours in zip(theirs.values(), every_result(), strict=True):
            assert_array_equal(other, ours)


def test_seeded_calls_in_threads_equal_the_same_calls_in_turn():
    jobs = [(f, sample_frame(seed, f.mixed)) for seed in (3, 4) for f in FITTERS.values()] * 2
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda job: job[0](job[1]), jobs))
    for numbers, (fitter, frame) in zip(together, jobs, strict=True):
        assert_array_equal(numbers, fitter(frame))


@every_fitter
def test_the_callers_data_and_random_states_are_left_alone(fitter):
    def next_draws_after(action):
        for seeder in (fs.set_seed, np.random.seed, random.seed):
            seeder(1)
        action()
        return fs.rng.runif(1)[0], np.random.random(), random.random()

    frame = sample_frame(5, fitter.mixed)
    assert next_draws_after(lambda: fitter.fit(frame)) == next_draws_after(lambda: None)
    pd.testing.assert_frame_equal(frame, sample_frame(5, fitter.mixed), check_exact=True)


@every_fitter
@pytest.mark.parametrize("hold", [pd.DataFrame.copy, np.array, np.asfortranarray])
def test_a_later_edit_of_the_data_changes_no_result(fitter, hold):
    frame = sample_frame(6, mixed=False).astype(float)
    data = hold(frame).copy(order="K") if hold is np.asfortranarray else hold(frame)
    result = fitter.fit(data)
    getattr(data, "iloc", data)[:, :] = 0.0
    assert_array_equal(fitter.numbers(result, hold(frame)), fitter(frame))


@every_fitter
@pytest.mark.parametrize("hold", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_every_result_pickles(fitter, hold):
    data = hold(sample_frame(7, fitter.mixed))
    result = fitter.fit(data)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert_array_equal(fitter.numbers(copy, data), fitter.numbers(result, data))
