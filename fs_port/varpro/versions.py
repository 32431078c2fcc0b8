"""The defaults that differ between varPro's releases. The computation is the same in all."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..rbase.conditions import quoted


@dataclass(frozen=True)
class Release:
    """One row of the table of defaults."""

    version: str
    max_rules_tree: int
    nodesize: Callable[[int, int], float]  # of the numbers of rows and columns
    counts_empty_fits: bool  # in get_beta_entropy's means
    lists_bare_entropy: bool  # o.entropy after an entropy function that returns just numbers


def _early_nodesize(n: int, p: int) -> float:
    if n <= 300:
        return 2 if p > n else min(n / 4, 20)
    return 40 if n <= 2000 else n / 50


def _later_nodesize(n: int, _p: int) -> float:
    return n / 10 if n < 100 else max(n / 10, 20)


def release_named(version: object) -> Release:
    """The defaults of varPro 0.0.75, or of any release from 2.0.0 on."""
    wanted = f'\'varpro_version\' must be "0.0.75", or "2.0.0" or later, not {quoted(version)}.'
    if not isinstance(version, str):
        raise TypeError(wanted)
    if version == "0.0.75":
        return Release(version, 50, _early_nodesize, True, True)
    if re.fullmatch(r"([2-9]|[1-9][0-9]+)([.-][0-9]+)*", version):
        return Release(version, 20, _later_nodesize, False, False)
    raise ValueError(f'{wanted} In R, packageVersion("varPro") shows yours.')
