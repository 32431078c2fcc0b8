import numpy as np
import pandas as pd
import pytest

import fs_port as fs


@pytest.fixture(scope="module")
def fit():
    return fs.uvarpro(fs.datasets.glass(), ntree=60, nodesize=18, seed=1)


@pytest.mark.parametrize("trim", [0, 0.1, 0.3])
def test_rules_without_a_score_still_weigh_in(fit, trim):
    rules = fit.results.eval("weighted = imp * n_oob")
    assert (rules.imp.isna() & (rules.n_oob > 0)).any()
    sums = rules.groupby(["tree", "variable"]).sum()
    by_tree = (sums.weighted / sums.n_oob).unstack().fillna(0)
    clipped = by_tree.clip(by_tree.quantile(trim), by_tree.quantile(1 - trim), axis=1)
    table = fs.importance(fit, trim=trim, sort=False)
    assert list(table.index) == [fit.xvar_names[j] for j in clipped]
    expected = np.column_stack([clipped.mean(), clipped.std(), clipped.mean() / clipped.std()])
    np.testing.assert_allclose(table[["mean", "std", "z"]], expected, rtol=1e-12)


def test_rows_fall_by_z_and_no_cutoff_removes_any(fit):
    table = fs.importance(fit, cutoff=5)
    assert table.z.fillna(0).is_monotonic_decreasing
    assert table.z.isna().any()
    assert fs.get_topvars(fit) == list(table.index)
    pd.testing.assert_series_equal(fs.get_vimp(fit), table.z.fillna(0).rename(None))
    everything = table.z.reindex(fit.xvar_names).fillna(0).rename(None)
    pd.testing.assert_series_equal(fs.get_vimp(fit, pretty=False), everything)


def test_one_tree_gives_no_z_and_so_text_order():
    table = fs.importance(fs.uvarpro(fs.datasets.glass(), ntree=1, nodesize=5, seed=1))
    assert table[["std", "z"]].isna().all(axis=None)
    assert list(table.index) == sorted(table.index, key=str.lower)


def test_a_factor_takes_the_largest_z_of_its_dummies(fit):
    z = fs.get_vimp(fit, pretty=False)
    assert fs.get_orgvimp(fit, pretty=False)["Type"] == z.filter(like="Type").max()
    table = fs.get_orgvimp(fit)
    assert table.z.is_monotonic_decreasing
    assert table.sort_index().variable.tolist() == [
        c for c in fit.xvar_org_names if c in set(table.variable)
    ]


def test_a_missing_z_stays_missing_for_purely_numeric_data():
    o = fs.uvarpro(fs.datasets.glass().drop(columns="Type"), ntree=1, seed=1)
    assert fs.get_orgvimp(o).z.isna().all()
    assert fs.get_orgvimp(o, pretty=False).isna().sum() == len(fs.get_topvars(o))


def test_a_name_within_another_does_not_take_its_z():
    i = np.arange(1, 61)
    data = pd.DataFrame({"x1": 0, "x10": i, "w": i % 7, "g": ["u", "v"] * 30})
    o = fs.uvarpro(data, ntree=20, nodesize=10, seed=1)
    assert "x1" not in set(fs.get_orgvimp(o).variable)
    assert fs.get_orgvimp(o, pretty=False)[["x1", "x10"]].tolist() == pytest.approx([0, 0.8756829])


@pytest.mark.parametrize("summary", [fs.importance, fs.get_topvars, fs.get_vimp, fs.get_orgvimp])
def test_only_a_fit_is_accepted(summary):
    with pytest.raises(TypeError, match="result of uvarpro"):
        summary(fs.datasets.glass())


@pytest.mark.parametrize(
    "arguments", [{"trim": 0.5}, {"trim": -0.1}, {"cutoff": np.nan}, {"sort": 1}]
)
def test_bad_arguments(fit, arguments):
    with pytest.raises((ValueError, TypeError), match=f"'{next(iter(arguments))}'"):
        fs.importance(fit, **arguments)
