"""The seeds from which each fit up-samples its rows."""

from typing import NamedTuple

from ...rbase.random import Stream

_SEED_RANGE = 1_000_000


class FitSeeds(NamedTuple):
    """A seed for each resample and degree, and one for the final fit."""

    by_resample: list[list[int]]
    final: int


def featr_seeds(n_resamples: int, n_candidates: int, stream: Stream) -> FitSeeds:
    """What featR draws for a seeded call: one for each candidate, though only a degree uses one."""
    by_resample = [_draw(n_candidates, stream) for _ in range(n_resamples)]
    return FitSeeds(by_resample, _draw(1, stream)[0])


def caret_seeds(n_resamples: int, n_degrees: int, stream: Stream) -> FitSeeds:
    """What caret draws when it is given none."""
    *seeds, final = _draw(n_resamples * n_degrees + 1, stream)
    return FitSeeds([seeds[i : i + n_degrees] for i in range(0, len(seeds), n_degrees)], final)


def _draw(size: int, stream: Stream) -> list[int]:
    return [seed + 1 for seed in stream.sample_int(_SEED_RANGE, size).tolist()]
