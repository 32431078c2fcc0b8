"""Where the dependence graph puts its variables, under the names of igraph's layouts."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..rbase.arguments import choice
from ..rbase.arrays import Bools, Floats
from ..rbase.conditions import require_extra

_LAYER_WIDTH = 5


def layout_name(layout: object) -> str:
    """The checked ``layout``. As in R, case is ignored and a prefix is enough."""
    return choice("layout", layout.lower() if isinstance(layout, str) else layout, list(_LAYOUTS))


def place_vertices(layout: str, joined: Bools, signal: Bools) -> Floats:
    """A point in the unit square for each row of the adjacency matrix."""
    places = _LAYOUTS[layout](joined | joined.T, signal)
    extent = np.ptp(places, axis=0)
    middle = places.min(axis=0) + extent / 2
    return np.asarray(0.5 + (places - middle) / np.where(extent > 1e-9, extent, 1))


def _networkx() -> Any:
    return require_extra("networkx", "plot")


def _grid(joined: Bools, signal: Bools) -> Floats:
    rows, columns = np.divmod(np.arange(len(joined)), math.ceil(math.sqrt(len(joined))))
    return np.column_stack([columns, -rows]).astype(float)


def _ring(n: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _circle(joined: Bools, signal: Bools) -> Floats:
    return _ring(len(joined))


def _star(joined: Bools, signal: Bools) -> Floats:
    return np.insert(_ring(len(joined) - 1), joined.sum(axis=1).argmax(), 0, axis=0)


def _random(joined: Bools, signal: Bools) -> Floats:
    return np.random.default_rng(0).random((len(joined), 2))


def _springs(joined: Bools, signal: Bools) -> Floats:
    graph = _networkx().from_numpy_array(joined)
    return np.array([*_networkx().spring_layout(graph, k=2 / len(joined) ** 0.5, seed=0).values()])


def _steps_apart(joined: Bools) -> Floats:
    """Path lengths, with unconnected variables one step beyond the longest path."""
    steps = _networkx().floyd_warshall_numpy(_networkx().from_numpy_array(joined))
    return np.asarray(np.minimum(steps, steps[np.isfinite(steps)].max() + 1))


def _kamada_kawai(joined: Bools, signal: Bools) -> Floats:
    steps = {i: dict(enumerate(row)) for i, row in enumerate(_steps_apart(joined))}
    graph = _networkx().from_numpy_array(joined)
    return np.array([*_networkx().kamada_kawai_layout(graph, steps).values()])


def _layers(depths: Any) -> Floats:
    places = np.zeros((len(depths), 2))
    for depth in np.unique(depths):
        members = np.flatnonzero(depths == depth)
        order = np.arange(len(members))
        # A crowded layer is staggered, which leaves room for its names and its own edges.
        tiers = -(-len(members) // _LAYER_WIDTH)
        places[members, 0] = (order + 0.5) / len(members)
        places[members, 1] = -depth - 0.6 * (order % tiers) / tiers
    return places


def _tree(joined: Bools, signal: Bools) -> Floats:
    return _layers(_steps_apart(joined)[joined.sum(axis=1).argmax()])


def _bipartite(joined: Bools, signal: Bools) -> Floats:
    return _layers((~signal).astype(int))


# igraph's methods without a counterpart here take the nearest of their kind.
_LAYOUTS: dict[str, Callable[[Bools, Bools], Floats]] = {
    "grid": _grid,
    "star": _star,
    "random": _random,
    "bipartite": _bipartite,
    **dict.fromkeys(["circle", "sphere"], _circle),
    **dict.fromkeys(["fr", "nicely", "dh", "gem", "graphopt", "lgl"], _springs),
    **dict.fromkeys(["kk", "mds"], _kamada_kawai),
    **dict.fromkeys(["tree", "sugiyama"], _tree),
}
