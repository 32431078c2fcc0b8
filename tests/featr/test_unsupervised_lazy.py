import os
import subprocess
import sys

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fs_port as fs
from fs_port.rbase import blocks

LAZY = [lambda frame: pl.from_pandas(frame).lazy(), lambda frame: dd.from_pandas(frame, 3)]
DATA = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 3)), columns=["a", "*", "c"]).assign(
    flat=1, gappy=pd.array([1, None, 4, 9] * 10, "Int64")
)


def loaded(lazy):
    return lazy.collect().to_pandas() if isinstance(lazy, pl.LazyFrame) else lazy.compute()


@pytest.mark.parametrize("make_lazy", LAZY)
@pytest.mark.parametrize("method", ["variance", "mad", "iqr", "range", "missing_prop", "n_unique"])
def test_a_lazy_frame_gives_what_the_loaded_one_does(make_lazy, method, monkeypatch):
    monkeypatch.setattr(blocks, "LOADED_CELLS", 2 * len(DATA))
    lazy, eager = (fs.fs_unsupervised(d, method, 0, output="list") for d in (make_lazy(DATA), DATA))
    pd.testing.assert_series_equal(lazy.scores, eager.scores, check_exact=True)
    np.testing.assert_array_equal(lazy.filtered, eager.filtered)


@pytest.mark.filterwarnings("ignore:No features")
@pytest.mark.parametrize("make_lazy", LAZY)
@pytest.mark.parametrize(("threshold", "kept"), [(0, ["a", "*", "c", "gappy"]), (99, [])])
def test_the_selection_stays_lazy(make_lazy, threshold, kept):
    lazy = make_lazy(DATA)
    filtered = fs.fs_unsupervised(lazy, threshold=threshold).details.filtered
    assert type(filtered) is type(lazy)
    assert list(loaded(filtered)) == kept


@pytest.mark.parametrize("make_lazy", LAZY)
def test_text_is_refused(make_lazy):
    with pytest.raises(TypeError, match="'name' holds text"):
        fs.fs_unsupervised(make_lazy(DATA.assign(name="x")))


def test_dask_series_and_repeated_labels_are_refused():
    with pytest.raises(TypeError, match="must be a data frame"):
        fs.fs_unsupervised(dd.from_pandas(DATA["a"], 2))
    with pytest.raises(ValueError, match="columns 'a' of 'data'"):
        fs.fs_unsupervised(dd.from_pandas(DATA[["a", "a"]], 2))


def test_dask_labels_need_not_be_text():
    frame = DATA.set_axis([4, 3, 2, 1, 0], axis=1)
    assert fs.fs_unsupervised(dd.from_pandas(frame, 2)).selected == [4, 3, 2, 0]


N_ROWS, N_COLUMNS, HEADROOM = 1_000_000, 80, 400 * 2**20  # 640 MB of doubles
UNDER_CAP = """
import re, resource, sys
import numpy as np
import fs_port as fs

library, path, headroom = sys.argv[1:]
if library == "polars":
    import polars
    lazy = polars.scan_parquet(path)
else:
    import dask, dask.dataframe
    dask.config.set(scheduler="synchronous")
    lazy = dask.dataframe.read_parquet(path)
fs.fs_unsupervised(np.eye(300))
in_use = 1024 * int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_DATA, (in_use + int(headroom),) * 2)
print(*fs.fs_unsupervised(lazy).scores)
"""


@pytest.fixture(scope="module")
def large_parquet(tmp_path_factory):
    path = tmp_path_factory.mktemp("lazy") / "large.parquet"
    signs = np.repeat([-1.0, 1.0], N_ROWS // 20)
    rows = pa.table({f"x{j}": signs * j for j in range(N_COLUMNS)})
    with pq.ParquetWriter(path, rows.schema, write_statistics=False) as writer:
        for _ in range(10):
            writer.write_table(rows)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("library", ["polars", "dask"])
def test_parquet_larger_than_the_memory_allowed(large_parquet, library):
    threads = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Arrow's own allocator reserves a gigabyte at a time, which the cap counts as used.
    environment = os.environ | threads | {"ARROW_DEFAULT_MEMORY_POOL": "system"}
    command = [sys.executable, "-c", UNDER_CAP, library, str(large_parquet), str(HEADROOM)]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    expected = [j * j * N_ROWS / (N_ROWS - 1) for j in range(N_COLUMNS)]
    assert list(map(float, run.stdout.split())) == expected
