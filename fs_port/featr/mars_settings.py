"""The arguments of `fs_mars`, checked, and the limits on the size of a call."""

from typing import Any, NamedTuple

from ..engines.tuning.candidates import grid_candidates
from ..engines.tuning.resampling import HIGHEST_DEGREE
from ..engines.tuning.search import Search
from ..rbase.arguments import choice, count, counts, within_limit

MAX_RESAMPLES = 10_000
MAX_CANDIDATES = 1_000
MAX_SCORED_FITS = 1_000_000
MAX_CLASSES = 100
MAX_ENCODED_COLUMNS = 10_000
MAX_ROWS = 5_000_000
MAX_CELLS = 50_000_000
MAX_CELLS_TIMES_CLASSES = 500_000_000


class Settings(NamedTuple):
    """What `fs_mars` was asked for, apart from the data and the target."""

    search: Search
    train_ratio: float
    sample_size: int
    corr_cut: float
    remove_nzv: bool
    seed: int | None
    verbose: bool
    n_cores: int


def checked_search(
    search: Any, degree: Any, nprune: Any, tune_length: Any, number: Any, repeats: Any
) -> Search:
    """The tuning arguments. As in R, those of the other kind of search must be valid too."""
    degrees, nprunes = _distinct("degree", degree, 1), _distinct("nprune", nprune, 2)
    tune_length = count("tuneLength", tune_length)
    is_grid = _search_kind(search) == "grid"
    number, repeats = count("number", number, 2), count("repeats", repeats)

    if is_grid and min(degrees) > HIGHEST_DEGREE:
        raise ValueError(f"earth fits no 'degree' above {HIGHEST_DEGREE}. Give a lower one.")
    n_candidates = len(degrees) * len(nprunes) if is_grid else tune_length
    fewer = "Give fewer values of 'degree' or 'nprune'." if is_grid else "Lower 'tuneLength'."
    within_limit("candidates", n_candidates, MAX_CANDIDATES, fewer)
    within_limit("resamples", number * repeats, MAX_RESAMPLES, "Lower 'number' or 'repeats'.")
    n_scored = number * repeats * n_candidates
    within_limit("candidates times resamples", n_scored, MAX_SCORED_FITS, fewer)
    grid = grid_candidates(degrees, nprunes) if is_grid else None
    return Search(grid, tune_length, number, repeats)


def _distinct(name: str, values: Any, minimum: int) -> set[int]:
    return set(counts(name, values, minimum))


def _search_kind(search: Any) -> str:
    kind = choice("search", search, ("grid", "random"))
    if kind != search:
        raise ValueError(f"'search' takes no abbreviation. Write {kind!r}.")
    return kind
