"""The tuning run (caret::train): its random draws in R's order, and its loop over resamples."""

from typing import NamedTuple

import numpy as np

from ...rbase.arguments import LARGEST_INTEGER
from ...rbase.random import Stream
from ...rbase.workers import run_jobs
from .candidates import Candidates, as_pairs, random_candidates
from .comparison import Comparison
from .folds import Resample, draw_resamples
from .resampling import Trouble, measure_names, score_resample
from .samples import Sample, Training, scaled_sample
from .seeds import FitSeeds, caret_seeds, featr_seeds
from .upsampling import upsample


class Search(NamedTuple):
    """What to compare, over `number` folds `repeats` times. No `grid` means a random search."""

    grid: Candidates | None
    random_length: int
    number: int
    repeats: int

    @property
    def kind(self) -> str:
        """caret's name for it."""
        return "random" if self.grid is None else "grid"

    @property
    def n_candidates(self) -> int:
        """How many are tried, or drawn."""
        return self.random_length if self.grid is None else len(as_pairs(self.grid))


class Plan(NamedTuple):
    """Everything that was drawn. From here on no result depends on the order of the work."""

    resamples: list[Resample]
    candidates: Candidates
    seeds: FitSeeds


def draw_plan(training: Training, search: Search, seed: int | None, stream: Stream) -> Plan:
    """Draw folds, candidates and seeds: afresh from `seed`, or else onward from `stream`."""
    if seed is not None:
        stream.set_seed(seed)
    fold_stream = Stream(1 + stream.sample_int(LARGEST_INTEGER, 1)[0])
    resamples = draw_resamples(training.target, search.number, search.repeats, fold_stream)
    candidates = search.grid or random_candidates(training, search.random_length, stream)
    if seed is None or not training.target.levels:  # a seeded regression never uses its seeds
        seeds = caret_seeds(len(resamples), len(candidates), stream)
    else:
        seeds = featr_seeds(search.number * search.repeats, search.n_candidates, Stream(seed))
    return Plan(resamples, candidates, seeds)


def compare_candidates(
    training: Training, plan: Plan, n_cores: int = 1, progress: str | None = None
) -> tuple[Comparison, Trouble]:
    """Score every candidate on every resample. `progress` names a bar to show."""
    pairs, names = as_pairs(plan.candidates), measure_names(training.target)
    measures = np.empty((len(pairs), len(names), len(plan.resamples)))
    trouble = Trouble(np.zeros(len(training.columns), bool))
    jobs = [
        (training, plan.candidates, resample, seeds)
        for resample, seeds in zip(plan.resamples, plan.seeds.by_resample, strict=False)
    ]
    for r, (scores, amiss) in enumerate(run_jobs(score_resample, jobs, n_cores, progress)):
        measures[:, :, r] = scores
        trouble.include(amiss)
    return Comparison(pairs, names, measures), trouble


def final_sample(training: Training, plan: Plan, stream: Stream) -> Sample:
    """All training rows, ready for the final fit. It leaves `stream` where R leaves its own."""
    stream.set_seed(plan.seeds.final)
    target = training.target
    rows = upsample(target.classes(), stream) if target.levels else np.arange(len(target.values))
    return scaled_sample(training, rows)
