"""The forest tree for tree, on more data than whole calls can afford, and custom entropies."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fs_port.parity import TOLERANCES
from fs_port.parity.calls import Call
from fs_port.parity.port_side import run_port
from parity_tests import frames
from parity_tests.calls import growth_options
from parity_tests.frames import SEEDS
from parity_tests.oracles import among_drivers, stand_in_for

pytestmark = pytest.mark.live_r

METHODS = st.sampled_from(["auto", "unsupv", "rnd"])


@given(frames.frames(frames.NUMBERS, st.integers(50, 3000), st.integers(2, 20), 0), st.data())
def test_every_node_of_every_tree(data, drawing):
    n, p = data.shape
    weights = st.lists(st.floats(0.1, 1), min_size=p, max_size=p)
    options = drawing.draw(growth_options(n, p, split_wt=weights))
    basics = {
        "method": drawing.draw(METHODS),
        "ntree": 5,
        "nodesize": drawing.draw(st.integers(1, 20)),
    }
    seed = drawing.draw(SEEDS)
    ours = run_port(Call("uvarpro", data, basics | options, set_seed=seed)).fields({})
    theirs = among_drivers(
        """function(seed, ...) {
          set.seed(seed)
          runif(1)
          nodes <- grown_forest(...)$forest$nativeArray
          unname(as.matrix(nodes[c("treeID", "nodeID", "nodeSZ", "parmID", "contPT")]))
        }"""
    )(seed, x=data, **basics, options={k.replace("_", "."): v for k, v in options.items()})
    if ours["refusal"] is None:
        assert_array_equal(ours["forest"], theirs)
    else:
        assert len(theirs) == basics["ntree"], (
            f"R splits a tree, but the port says {ours['refusal']}"
        )


def entropy(xC, xO, **given):
    """It depends on the order of the columns, on their scaling, and on which set is which."""
    gaps = np.asarray(xC).mean(axis=0) - 2 * np.asarray(xO)[0]
    rows = np.max(given["compMembership"]) - np.min(given["oobMembership"])
    return abs(gaps) @ np.arange(1, len(gaps) + 1) + abs(rows)


SCORES_IN_R = """function(original, port_rules, seed, ...) {
  entropy <- function(xC, xO, ...) {
    gaps <- colMeans(xC) - 2 * xO[1, ]
    rows <- max(list(...)$compMembership) - min(list(...)$oobMembership)
    sum(abs(gaps) * seq_along(gaps)) + abs(rows)
  }
  environment(uvarpro)$port_rules <- port_rules
  set.seed(seed)
  (if (original) varPro::uvarpro else uvarpro)(..., entropy = entropy)$results$imp
}"""


@settings(max_examples=settings().max_examples // 4)
@given(frames.frames(frames.MIXED, st.integers(40, 90), st.integers(2, 5)), METHODS, SEEDS)
def test_a_custom_entropy_is_given_what_r_gives_it(policy, data, method, seed):
    args = {"method": method, "ntree": 5, "nodesize": 6}
    call = Call("uvarpro", data, args | {"entropy": entropy}, set_seed=seed)
    ours = run_port(call)
    assume(ours.forest is not None)
    original = stand_in_for(call, policy) is None
    theirs = among_drivers(SCORES_IN_R)(original, ours.rules(), seed, data=data, **args)
    assert TOLERANCES["rule"].allows(ours.result.results["imp"], theirs)
