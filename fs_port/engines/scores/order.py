"""The two values between which a quantile lies. A sample narrows the search in a long column."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...rbase.arrays import Floats, Ints
from ...rbase.compiled import kernel
from ...rbase.quantiles import quantile_ranks
from .tiles import CALL_CELLS

LONG_COLUMN = 25_000
_REACH = 1.75  # Times 1 / sqrt(sample size), this is 3.5 standard errors of a median's rank.
_WORD = 64


class Neighbours(NamedTuple):
    """A row for each probability, an entry for each column; NaN where it has no values."""

    lower: Floats
    upper: Floats
    weight: Floats


def neighbours(
    columns: Floats, probabilities: Sequence[float], centres: Floats | None = None
) -> Neighbours:
    """Rank each row of ``columns``, or its distances from its centre, without missing values.

    ``probabilities`` must ascend.
    """
    if columns.shape[1] < LONG_COLUMN:
        return _by_reordering(columns, probabilities, centres)
    found = np.empty((3, len(probabilities), len(columns)))
    for j, column in enumerate(columns):
        centre = None if centres is None else centres[j : j + 1]
        sample = np.sort(_to_rank(column[None, _sample_rows(len(column))], centre)[0])
        sample = sample[: np.searchsorted(sample, np.nan)]
        for k, probability in enumerate(probabilities):
            bracketed = _by_bracket(column, probability, centre, sample)
            found[:, k, j] = bracketed or np.ravel(
                _by_reordering(column[None], [probability], centre)
            )
    return Neighbours(*found)


def _to_rank(columns: Floats, centres: Floats | None) -> Floats:
    """A copy that may be reordered."""
    if centres is None:
        return columns.copy()
    distances = columns - centres[:, None]
    return np.abs(distances, out=distances)


def _by_reordering(
    columns: Floats, probabilities: Sequence[float], centres: Floats | None
) -> Neighbours:
    values = _to_rank(columns, centres)
    if not np.isnan(values.max()):
        return _by_partition(values, probabilities)
    values.sort()
    present = values.shape[1] - np.isnan(values).sum(axis=1)
    below, above, weight = quantile_ranks(present, np.reshape(probabilities, (-1, 1)))
    each = np.arange(len(values))
    return Neighbours(values[each, below], values[each, above], weight)


def _by_partition(values: Floats, probabilities: Sequence[float]) -> Neighbours:
    """One rank at a time, as NumPy vectorises only that. No value may be missing."""
    found = np.empty((3, len(probabilities), len(values)))
    below, above, weight = quantile_ranks(values.shape[1], probabilities)
    settled = 0
    for k, rank in enumerate(above.tolist()):
        values[:, settled:].partition(rank - settled)
        settled = rank
        found[0, k] = values[:, : below[k] + 1].max(axis=1)
        found[1, k], found[2, k] = values[:, rank], weight[k]
    return Neighbours(*found)


@lru_cache(maxsize=1)
def _sample_rows(n_rows: int) -> Ints:
    """Steps of the golden ratio spread evenly, and fall in with no period that data may have."""
    steps = np.arange(round(n_rows ** (2 / 3))) * (math.sqrt(5) - 1) / 2
    return np.sort(steps % 1 * n_rows).astype(np.int64)


def _by_bracket(
    column: Floats, probability: float, centre: Floats | None, sample: Floats
) -> tuple[float, float, float] | None:
    """Order only the values between two of the sample. None if the quantile is not among them."""
    reach = _REACH * math.sqrt(len(sample)) + 1
    first, last = (int(probability * len(sample) + side * reach) for side in (-1, 1))
    low = sample[first] if first >= 0 and len(sample) else -np.inf
    high = sample[last] if last < len(sample) else np.inf
    inside, tallies, n_inside = np.empty(len(column)), np.zeros(4, np.int64), 0
    fold, origin = (False, 0.0) if centre is None else (True, centre[0])
    for top in range(0, len(column), CALL_CELLS):
        part = column[top : top + CALL_CELLS]
        n_inside += _sift(part, fold, origin, low, high, inside[n_inside:], tallies)
    present, under_low, up_to_low, up_to_high = tallies.tolist()
    below, above, weight = quantile_ranks(present, probability)
    if below < under_low or above >= up_to_high:
        return None
    lower, upper = (
        low if rank < 0 else high if rank >= n_inside else _nth(inside[:n_inside], rank)
        for rank in (int(below) - up_to_low, int(above) - up_to_low)
    )
    return lower, upper, float(weight)


def _nth(values: Floats, rank: int) -> float:
    values.partition(rank)
    return float(values[rank])


@kernel
def _sift(
    values: Floats,
    fold: bool,
    centre: float,
    low: float,
    high: float,
    inside: Floats,
    tallies: Ints,
) -> int:
    """Collect the values strictly between the bounds, and count those up to each bound."""
    n_inside = 0
    for start in range(0, len(values), _WORD):
        word = values[start : start + _WORD]
        hits = counts = 0
        for i in range(len(word)):
            value = abs(word[i] - centre) if fold else word[i]
            hits |= ((value > low) & (value < high)) << i
            # A byte for each tally: summing one integer is cheaper than summing four.
            counts += (value == value) | (value < low) << 8
            counts += (value <= low) << 16 | (value <= high) << 24
        for k in range(4):
            tallies[k] += counts >> 8 * k & 0xFF
        while hits:
            value = word[trailing_zeros(hits)]
            inside[n_inside] = abs(value - centre) if fold else value
            n_inside += 1
            hits &= hits - 1
    return n_inside
