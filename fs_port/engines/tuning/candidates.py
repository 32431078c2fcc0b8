"""The pairs of `degree` and `nprune` that tuning compares."""

from collections.abc import Iterable

import numpy as np

from ...rbase.random import Stream
from ..mars.fit import fit_mars
from .samples import Training, scaled_sample

#: For each degree, in the order of fitting, its values of `nprune`. One forward pass serves them.
Candidates = dict[int, list[int]]

_LARGEST_RANDOM_NPRUNE = 200


def grid_candidates(degree: Iterable[int], nprune: Iterable[int]) -> Candidates:
    """Every distinct pair."""
    return {value: _largest_first(sorted(set(nprune))) for value in sorted(set(degree))}


def random_candidates(training: Training, length: int, stream: Stream) -> Candidates:
    """The distinct pairs among `length` drawn ones. An additive fit bounds `nprune`."""
    sample = scaled_sample(training, np.arange(training.columns.shape[1]))
    n_terms = len(fit_mars(sample.problem, 1).dirs)
    largest = min(_LARGEST_RANDOM_NPRUNE, 3 * n_terms // 4 + 2)
    # R reads sample(2:2) as sample(1:2).
    lowest, span = (2, largest - 1) if largest > 2 else (1, 2)
    nprunes = lowest + stream.sample_int(span, length, replace=True)
    degrees = 1 + stream.sample_int(2, length, replace=True)
    drawn: Candidates = {}
    for degree, nprune in dict.fromkeys(zip(degrees.tolist(), nprunes.tolist(), strict=True)):
        drawn.setdefault(degree, []).append(nprune)
    return {degree: _largest_first(values) for degree, values in drawn.items()}


def as_pairs(candidates: Candidates) -> list[tuple[int, int]]:
    """(degree, nprune) in the order of fitting."""
    return [(degree, nprune) for degree, values in candidates.items() for nprune in values]


def _largest_first(nprunes: list[int]) -> list[int]:
    """The order of caret's `resample` table: it fits the largest and prunes that for the rest."""
    largest = max(nprunes)
    return [largest, *(value for value in nprunes if value != largest)]
