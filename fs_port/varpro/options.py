"""The arguments that uvarpro passes on to the forest, checked and given rfsrc's defaults."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..engines.forest.structures import AUTO, RND, UNSUPV, Settings
from ..rbase.arguments import LARGEST_INTEGER, choice, count, flag, items, number
from ..rbase.arrays import Floats
from ..rbase.conditions import listed, quoted, suggestion

METHODS = {"auto": AUTO, "unsupv": UNSUPV, "rnd": RND}

_PORTED = ("mtry", "ytry", "nsplit", "nodedepth", "samptype", "sampsize", "split_wt", "membership")
_NOT_PORTED = (
    *("block_size", "bootstrap", "case_depth", "case_wt", "cause", "distance", "do_trace"),
    *("forest", "forest_wt", "importance", "na_action", "nimpute", "ntime", "object", "perf_type"),
    *("proximity", "samp", "save_memory", "split_depth", "splitrule", "use_uno", "var_used"),
    *("xvar_wt", "yvar_wt"),
)
_OWN = "method ntree nodesize max_rules_tree max_tree verbose seed entropy varpro_version n_cores"

_IN_BAG_SHARE = 0.632
_LARGEST_WEIGHT = 1e100


def refuse_unknown(names: Iterable[str]) -> None:
    """R drops an argument it does not know, and with it what the caller meant."""
    for name in names:
        if name in _NOT_PORTED:
            raise ValueError(
                f"The forest option {quoted(name)} is not ported. Leave it out; "
                f"the ported ones are {listed(_PORTED, len(_PORTED))}."
            )
        if name not in _PORTED:
            hint = suggestion("n_cores" if name == "papply" else name, [*_OWN.split(), *_PORTED])
            raise TypeError(
                f"There is no argument {quoted(name)}.{hint} "
                f"The forest's options are {listed(_PORTED, len(_PORTED))}."
            )


def forest_settings(
    method: int, nodesize: int, n: int, p: int, options: Mapping[str, Any]
) -> Settings:
    """The settings for ``n`` rows and ``p`` encoded columns. An option set to None is not given."""
    given = {name: value for name, value in options.items() if value is not None}
    flag("membership", given.get("membership", False))
    replace = choice("samptype", given.get("samptype", "swor"), ("swor", "swr")) == "swr"
    usual_mtry = math.ceil(p / 3 if method == AUTO else math.sqrt(p))
    mtry = _rounded("mtry", given.get("mtry", usual_mtry), 0)
    most_ytry = p - 1 if method == UNSUPV else p
    usual_ytry = min(usual_mtry, most_ytry) if method == UNSUPV else p
    ytry = count(
        "ytry", given.get("ytry", usual_ytry), 1, LARGEST_INTEGER if method == RND else most_ytry
    )
    nsplit = _rounded("nsplit", given.get("nsplit", 10), 0)
    if method == RND:
        mtry = ytry = nsplit = 1
    return Settings(
        method=method,
        mtry=min(max(mtry, 1), p),
        ytry=ytry,
        nsplit=nsplit,
        nodesize=nodesize,
        nodedepth=_rounded("nodedepth", given.get("nodedepth", -1), -LARGEST_INTEGER),
        sampsize=_sample_size(given.get("sampsize"), n, replace),
        replace=replace,
    )


def split_weights(given: Any, p: int) -> Floats:
    """``split_wt`` as one weight for each encoded column."""
    if given is None:
        return np.ones(p)
    is_listed = np.iterable(given) and not isinstance(given, str | bytes | Mapping)
    every = items("split_wt", given) if is_listed else [given]
    weights = [number("split_wt", weight, 0, _LARGEST_WEIGHT) for weight in every]
    if len(weights) != p:
        raise ValueError(
            f"'split_wt' has {len(weights)} weights for {p} encoded columns. "
            "Give one for each, in the order of a fit's xvar_names."
        )
    return np.array(weights)


def _rounded(name: str, value: object, minimum: int) -> int:
    return round(number(name, value, minimum, LARGEST_INTEGER))


def _sample_size(given: Any, n: int, replace: bool) -> int:
    if given is None:
        return n if replace else round(n * _IN_BAG_SHARE)
    if callable(given):
        try:
            given = given(n)
        except TypeError as error:
            raise TypeError(f"'sampsize' must be a number or a function of n: {error}") from error
        return _rounded("sampsize", given, 1)
    # rfsrc goes by way of the share of rows, which can move a half to either side.
    return round(n * (number("sampsize", given, 1, LARGEST_INTEGER) / n))
