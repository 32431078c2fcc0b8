import pickle

import numpy as np
import pytest

import fs_port as fs


@pytest.fixture(scope="module")
def glass():
    return fs.datasets.glass()


def mean_sd(x):
    return (x - x[0]).std(axis=0, ddof=1).mean() if len(x) > 1 else np.nan


def spread_ratio(xC, xO, **kw):
    imp = 0.5 * (mean_sd(xC) + mean_sd(xO)) / mean_sd(np.vstack([xO, xC]))
    return imp, (kw["compMembership"], kw["oobMembership"])


def conditions_by_leaf(nodes):
    """For each leaf id of a tree, the (variable, cut, goes left) on the way there."""
    paths, pending = {}, [(0, [])]
    while pending:
        place, path = pending.pop()
        _, leaf, _, variable, cut, right = nodes[place]
        if variable < 0:
            paths[leaf] = path
        else:
            pending += [
                (place + 1, [*path, (variable, cut, True)]),
                (right, [*path, (variable, cut, False)]),
            ]
    return paths


@pytest.mark.parametrize("method", ["auto", "unsupv", "rnd"])
def test_rules_and_their_rows_follow_from_the_trees(glass, method):
    o = fs.uvarpro(glass, method, ntree=4, nodesize=4, max_rules_tree=12, seed=2)
    x, expected = o.x.to_numpy(), {}
    for (tree, branch), rules in o.results.groupby(["tree", "branch"], sort=False):
        path = conditions_by_leaf(
            list(o.rf.nodes.query(f"tree == {tree}").itertuples(index=False))
        )[branch]
        assert rules.variable.tolist() == list(dict.fromkeys(v for v, _, _ in path))
        meets = np.array([(x[:, v] <= cut) == left for v, cut, left in path])
        out_of_bag = o.rf.inbag[:, tree] == 0
        for rule in rules.itertuples():
            others = meets[[v != rule.variable for v, _, _ in path]].all(0)
            comp = np.flatnonzero(out_of_bag & others & ~meets.all(0)).tolist()
            assert rule.n_oob == len(comp)  # R's name for the size of comp
            if comp:
                oob = np.flatnonzero(out_of_bag & meets.all(0)).tolist()
                expected.setdefault(o.xvar_names[rule.variable], []).append([comp, oob])
    found = {
        name: [[rows.tolist() for rows in rule] for rule in rules]
        for name, rules in o.entropy.items()
    }
    assert found == expected
    assert list(found) == [name for name in o.xvar_names if name in found]


def test_the_rules_of_a_variable_read_like_a_list(glass):
    rules = fs.uvarpro(glass, ntree=20, seed=1).entropy["Mg"]
    listed = list(rules)
    assert np.array_equal(rules[-1].comp, listed[-1][0])
    assert np.array_equal(rules[2:5][0].oob, listed[2][1])
    assert rules.sizes.tolist() == [comp.size + oob.size for comp, oob in listed]
    with pytest.raises(IndexError):
        rules[len(rules)]


@pytest.mark.parametrize("method", ["auto", "rnd"])
def test_the_vignettes_function_gives_the_default(glass, method):
    usual, custom = (fs.uvarpro(glass, method, 10, seed=1, entropy=f) for f in (None, spread_ratio))
    np.testing.assert_allclose(custom.results, usual.results, rtol=1e-12)
    assert list(custom.entropy) == list(usual.entropy)
    for kept, rule in zip(custom.entropy["Mg"], usual.entropy["Mg"], strict=True):
        assert np.array_equal(np.concatenate(kept), np.concatenate(rule))


def test_the_function_gets_scaled_rows_with_the_released_column_first(glass):
    def check(xC, xO, released, factor, **kw):
        assert set(kw) == {"xvar_names", "data", "compMembership", "oobMembership"}
        assert kw["xvar_names"] == list(kw["data"])
        scaled = (kw["data"] / kw["data"].std()).to_numpy()
        order = [released, *(j for j in range(scaled.shape[1]) if j != released)]
        np.testing.assert_allclose(xC, scaled[kw["compMembership"]][:, order])
        np.testing.assert_allclose(xO, scaled[kw["oobMembership"]][:, order])
        return factor * released

    results = fs.uvarpro(glass, ntree=2, seed=1, entropy=check, factor=3).results
    assert results.imp.equals((3.0 * results.variable).where(results.n_oob > 0))


def test_a_bare_number_keeps_nothing(glass):
    early, later = (
        fs.uvarpro(glass, ntree=5, seed=1, entropy=lambda xC, xO: len(xC), varpro_version=version)
        for version in ("0.0.75", "2.0.0")
    )
    assert early.results.dropna().eval("imp == n_oob").all()
    assert early.entropy["Mg"] == []
    assert later.entropy is None


def test_a_dict_stands_for_rs_named_list_and_the_fit_still_pickles(glass):
    o = fs.uvarpro(glass, ntree=5, seed=1, entropy=lambda xC, xO: {"imp": 1, "note": "kept"})
    assert set(pickle.loads(pickle.dumps(o)).entropy["Mg"]) == {"kept"}


def test_an_exception_reaches_the_caller_and_names_the_rule(glass):
    with pytest.raises(ZeroDivisionError, match=r"rule \d+ \(tree 0, branch 1\), which releases '"):
        fs.uvarpro(glass, ntree=5, seed=1, entropy=lambda xC, xO: 1 / 0)
