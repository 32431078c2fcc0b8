import itertools
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs
from fs_port.engines.forest import batches

METHODS = ["auto", "unsupv", "rnd"]


@pytest.fixture(scope="module")
def boston():
    return fs.datasets.boston_housing()


@pytest.fixture
def small_jobs(monkeypatch):
    monkeypatch.setattr(batches, "JOB_CYCLES", 500_000)


def assert_same_fit(one, other):
    pd.testing.assert_frame_equal(one.rf.nodes, other.rf.nodes, check_exact=True)
    pd.testing.assert_frame_equal(one.results, other.results, check_exact=True)


def test_boston_gives_rs_forest_and_rules(boston):
    o = fs.uvarpro(boston, seed=1)
    assert (o.rf.seed, len(o.rf.nodes), len(o.results)) == (372125, 2758, 4192)
    first_nodes = o.rf.nodes[["size", "variable", "cut"]].head(3).to_numpy().tolist()
    assert first_nodes == [[320, 0, 1.00245], [205, 12, 21.7], [87, 3, 0.585]]
    assert o.results.iloc[0].tolist() == pytest.approx([0, 1, 0, 5, 0.859191123454355], 1e-12)


def test_equal_seeds_give_equal_fits_and_others_do_not(boston):
    first, again, other = (fs.uvarpro(boston, ntree=5, seed=seed) for seed in (5, 5, 9))
    assert_same_fit(first, again)
    assert not first.results.equals(other.results)


@pytest.mark.parametrize(("method", "draws"), [("auto", 3), ("unsupv", 3), ("rnd", 3 + 2 * 506)])
def test_only_an_unseeded_call_draws_from_the_shared_stream(boston, method, draws):
    fs.set_seed(7)
    expected = fs.rng.runif(draws + 1)[-1]
    fs.set_seed(7)
    assert_same_fit(fs.uvarpro(boston, method, 5, seed=7), fs.uvarpro(boston, method, 5))
    assert fs.rng.runif(1)[0] == expected


@pytest.mark.parametrize(
    ("version", "method", "n", "p", "nodesize"),
    [
        ("0.0.75", "auto", 50, 3, 12),
        ("0.0.75", "auto", 300, 3, 20),
        ("0.0.75", "auto", 301, 3, 40),
        ("0.0.75", "auto", 2500, 3, 50),
        ("0.0.75", "unsupv", 20, 20, 5),
        ("0.0.75", "unsupv", 20, 21, 2),
        ("0.0.75", "rnd", 20, 20, 2),
        ("2.0.0", "auto", 99, 3, 10),
        ("2.0.0", "auto", 100, 3, 20),
        ("3.2.1", "auto", 506, 3, 51),
    ],
)
def test_defaults_follow_the_release(version, method, n, p, nodesize):
    data = np.random.default_rng(0).normal(size=(n, p))
    o = fs.uvarpro(data, method, 2, seed=1, varpro_version=version)
    assert (o.rf.nodesize, o.max_rules_tree) == (nodesize, 50 if version == "0.0.75" else 20)
    assert version in repr(o)


def test_forest_options_are_rounded_and_clamped_as_in_r(boston):
    options = {"mtry": 99, "nsplit": 2.5, "nodedepth": 2, "sampsize": lambda n: n / 2}
    rf = fs.uvarpro(boston, ntree=3, nodesize=12.5, samptype="swr", seed=1, **options).rf
    assert (rf.mtry, rf.nsplit, rf.nodesize, rf.sampsize) == (14, 2, 12, 253)
    assert rf.leaf_count.max() == 4
    assert rf.inbag.sum(0).tolist() == [253] * 3
    assert rf.inbag.max() > 1


def test_the_node_table_agrees_with_inbag_and_membership(boston):
    rf = fs.uvarpro(boston, ntree=4, seed=1).rf
    for tree, nodes in rf.nodes.groupby("tree"):
        leaves, inner = nodes[nodes.variable < 0], nodes[nodes.variable >= 0]
        sizes = np.bincount(rf.membership[:, tree], rf.inbag[:, tree])
        assert sizes[leaves.id].tolist() == leaves["size"].tolist()
        children = rf.nodes["size"][inner.index + 1].to_numpy() + nodes["size"].iloc[inner.right]
        assert children.tolist() == inner["size"].tolist()


def test_hot_encoding():
    data = pd.DataFrame(
        {
            "text": ["b", "B", "a"] * 4,
            "two": pd.Categorical(["y", "x"] * 6, ["y", "unused", "x"], ordered=True),
            "texta": np.arange(12),
            "flag": [True, False, False] * 4,
        }
    )
    o = fs.uvarpro(data, ntree=5, seed=1)
    assert o.xvar_names == ["texta", "flag", "texta.1", "textb", "textB", "two"]
    assert o.xvar_org_names == list(data)
    assert o.x.head(3).to_numpy().tolist() == [
        [0, 1, 0, 1, 0, 0],
        [1, 0, 0, 0, 1, 1],
        [2, 0, 1, 0, 0, 0],
    ]


def test_a_dummy_yields_its_name_to_the_callers_column():
    data = pd.DataFrame({"g": ["1", "2", "3"] * 4, "g1": ["u", "v"] * 6})
    assert fs.uvarpro(data, ntree=5, seed=1).xvar_names == ["g1.1", "g2", "g3", "g1"]


def test_a_factor_of_one_level_keeps_its_name(boston):
    o = fs.uvarpro(boston.assign(site="north"), ntree=3, seed=1)
    assert o.xvar_names[-1] == "site"
    assert not o.x["site"].any()


def test_dates_count_as_days(boston):
    days = np.arange(506) % 37
    dates = pd.Timestamp("1970-01-01") + pd.to_timedelta(days, "D")
    as_dates, as_days = (boston.assign(day=day) for day in (dates.date, days))
    assert_same_fit(fs.uvarpro(as_dates, ntree=5, seed=1), fs.uvarpro(as_days, ntree=5, seed=1))


def test_incomplete_rows_are_dropped_and_the_caller_is_told(boston):
    data = boston.head(153).set_axis([f"r{i}" for i in range(153)])
    data = data.assign(crim=data.crim.mask(np.arange(153) < 42))
    with pytest.warns(fs.FsPortWarning, match="111 of 153 rows are used") as caught:
        o = fs.uvarpro(data, ntree=5, seed=1)
    assert caught[0].filename == __file__
    assert o.rows_used.tolist() == list(range(42, 153))
    assert o.x.index[0] == "r42"
    assert "42 with missing values dropped" in repr(o)
    assert_same_fit(o, fs.uvarpro(data.dropna(), ntree=5, seed=1))


@pytest.mark.parametrize(
    "labels",
    [
        ["y.a", "a", "yxyz123", "if"],
        [3, 2, 1, 0],
        ["x"] * 4,
        ["", "a b", "a.b", "(+"],
        [(1, 2), None, 1.5, "é"],
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_renaming_columns_never_changes_a_number(boston, method, labels):
    data = boston[["nox", "chas", "dis"]].assign(rooms=fs.factor(boston.rm.round()))
    o, renamed = (fs.uvarpro(d, method, 20, seed=1) for d in (data, data.set_axis(labels, axis=1)))
    assert_same_fit(o, renamed)
    for summary in (fs.get_vimp, fs.get_orgvimp):
        assert summary(o, pretty=False).tolist() == summary(renamed, pretty=False).tolist()
    assert len(renamed.entropy) == len(o.entropy)


def test_the_frame_library_and_dtype_change_nothing(boston):
    data = boston.drop(columns="chas")
    o = fs.uvarpro(data, ntree=5, seed=1)
    for other in (data.convert_dtypes(), pl.from_pandas(data), data.to_numpy()):
        assert_same_fit(o, fs.uvarpro(other, ntree=5, seed=1))
    assert fs.uvarpro(data.to_numpy(), ntree=1).xvar_names[:2] == ["X1", "X2"]


def test_the_fit_shares_no_memory_with_the_caller(boston):
    data = boston.drop(columns="chas").to_numpy().copy(order="F")
    o = fs.uvarpro(data, ntree=3, seed=1)
    expected = o.predict()
    data[:] = 0
    o.x.iloc[:, :] = 0
    pd.testing.assert_frame_equal(o.predict(), expected)


@pytest.mark.usefixtures("small_jobs")
@pytest.mark.parametrize("method", METHODS)
def test_the_worker_count_changes_nothing(boston, method):
    assert_same_fit(*(fs.uvarpro(boston, method, seed=1, n_cores=n) for n in (1, 2)))


@pytest.mark.usefixtures("small_jobs")
def test_worker_processes_change_nothing(boston):
    expected = fs.uvarpro(boston, ntree=20, seed=1)
    with joblib.parallel_config("loky", max_nbytes=1000):
        assert_same_fit(expected, fs.uvarpro(boston, ntree=20, seed=1, n_cores=2))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("byte", [0x7F, 0xFF])
def test_what_fresh_memory_holds_changes_nothing(boston, monkeypatch, method, byte):
    def used_memory(shape, dtype=float):
        array = np.zeros(shape, dtype)
        array.view(np.uint8).fill(byte)
        return array

    expected = fs.uvarpro(boston, method, 5, 2, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(np, "empty", used_memory)
        o = fs.uvarpro(boston, method, 5, 2, seed=1)
    assert_same_fit(o, expected)


def test_seeded_calls_in_threads_equal_the_same_calls_in_turn(boston):
    def fit(seed):
        return fs.uvarpro(boston, ntree=30, seed=seed)

    with ThreadPoolExecutor(4) as pool:
        for seed, threaded in enumerate(pool.map(fit, range(8))):
            assert_same_fit(threaded, fit(seed))


def test_another_process_and_hash_seed_give_the_same_result():
    call = "fs.importance(fs.uvarpro(fs.datasets.glass(), ntree=9, seed=1)).to_csv()"
    command = [sys.executable, "-c", f"import fs_port as fs; print({call}, end='')"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "77"}, text=True)
    assert printed.splitlines() == eval(call).splitlines()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
def test_a_signal_stops_the_search_of_one_huge_node():
    def stop_at_the_tenth_turn_in_the_kernel(_signal, frame):
        if frame.f_code.co_name == "_grow_batch" and next(turns) == 10:
            raise InterruptedError

    turns, data = itertools.count(1), np.random.default_rng(0).normal(size=(50, 800))
    fs.uvarpro(data, ntree=1, seed=1)
    previous = signal.signal(signal.SIGVTALRM, stop_at_the_tenth_turn_in_the_kernel)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        with pytest.raises(InterruptedError):
            fs.uvarpro(data, ntree=1, nodedepth=1, mtry=800, samptype="swr", sampsize=20_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def test_progress_bars_show_only_when_asked_for(boston, capsys):
    fs.uvarpro(boston, ntree=3, verbose=True)
    shown = capsys.readouterr().err
    assert "Growing trees" in shown
    assert "Scoring rules" in shown
    fs.uvarpro(boston, ntree=3)
    assert capsys.readouterr() == ("", "")


def test_a_fit_pickles(boston):
    o = fs.uvarpro(boston, ntree=5, seed=1)
    copy = pickle.loads(pickle.dumps(o))
    assert_same_fit(o, copy)
    assert np.array_equal(copy.entropy["nox"][0].comp, o.entropy["nox"][0].comp)
    pd.testing.assert_frame_equal(copy.predict(), o.predict())


def test_views_are_short_and_show_labels_as_text(boston):
    o = fs.uvarpro(boston.rename(columns={"nox": "<b>x</b>"}), seed=1)
    assert len(repr(o).splitlines()) == 6
    assert "<b>x</b> 1." in repr(o)
    assert "&lt;b&gt;x&lt;/b&gt;" in o._repr_html_()
    assert "nodesize 40" in repr(o.rf)
    assert "nodesize" in o.rf._repr_html_()
