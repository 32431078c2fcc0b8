"""Independent jobs, run in turn or through joblib."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

Result = TypeVar("Result")


def run_jobs(
    function: Callable[..., Result],
    jobs: Iterable[tuple[Any, ...]],
    n_cores: int = 1,
    progress: str | None = None,
    total: int | None = None,
) -> Iterator[Result]:
    """Yield ``function(*job)`` for each job, in order. ``progress`` names a bar to show.

    ``jobs`` may be a generator, read only a few jobs ahead; the bar then needs ``total``.
    Several cores mean threads, unless the caller chose another backend in ``parallel_config``.
    """
    results: Iterable[Result]
    if n_cores == 1:
        results = (function(*job) for job in jobs)
    else:
        import joblib

        workers = min(n_cores, max(joblib.cpu_count(), 2))
        parallel = joblib.Parallel(workers, prefer="threads", return_as="generator")
        results = parallel(joblib.delayed(_run)(function, job) for job in jobs)
    if progress is not None:
        from tqdm.auto import tqdm

        results = tqdm(results, progress, total=len(jobs) if isinstance(jobs, Sized) else total)
    return iter(results)


def _run(function: Callable[..., Result], job: tuple[Any, ...]) -> Result:
    """A job travels whole: Dask would keep bare arrays on one worker, and lose them with it."""
    return function(*job)
