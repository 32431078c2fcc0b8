"""How much a selection owes to the seed and to the rows at hand."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from .display import html
from .display.axes import SHOWN
from .display.bars import draw_shares
from .featr.mars import fs_mars
from .featr.unsupervised import fs_unsupervised
from .rbase.arguments import LARGEST_INTEGER, count, flag, number, seed_value
from .rbase.arrays import Bools
from .rbase.conditions import muted, quoted, warn
from .rbase.frames import open_source
from .rbase.random import Stream, drawing
from .rbase.table import label_index
from .rbase.workers import run_jobs
from .varpro.importance import get_orgvimp
from .varpro.tree_scores import CUTOFF
from .varpro.uvarpro import uvarpro

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_RUNS = 10_000
_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class SelectionFrequency:
    """What `selection_frequency` returns.

    Attributes
    ----------
    selections : DataFrame
        Whether each finished run (a row) chose each variable (a column).
    selector : str
        The name of the function that was repeated.
    rows_per_run : int
        The size of each subsample.
    failures : dict
        The reason, by run, for each subsample that the selector refused.
    """

    selections: pd.DataFrame
    selector: str
    rows_per_run: int
    failures: dict[int, str]

    @property
    def frequency(self) -> pd.Series:
        """The share of finished runs that chose each variable, highest first."""
        return (
            self.selections.mean().sort_values(ascending=False, kind="stable").rename("frequency")
        )

    def plot(self, *, max_shown: int = SHOWN, ax: "Axes | None" = None) -> "Axes":
        """Draw each variable's share of the runs as a bar.

        Parameters
        ----------
        max_shown : int
            The most variables to name, up to 300, from the most frequent on.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, in a new figure.
        """
        label = f"Share of {len(self.selections):,} runs of {self.selector} that chose it"
        return draw_shares(self.frequency, label, max_shown, ax)

    def __repr__(self) -> str:
        frequency = self.frequency
        lines = [f"{share:6.2f}  {label}" for label, share in frequency.head(_ROWS_SHOWN).items()]
        if len(frequency) > _ROWS_SHOWN:
            lines.append(f"  ... ({len(frequency) - _ROWS_SHOWN} more)")
        return "\n".join([f"<{self._title()}>", *lines])

    def _repr_html_(self) -> str:
        rows = ((str(label), share) for label, share in self.frequency.items())
        return html.card(self._title(), html.table(("variable", "frequency"), rows))

    def _title(self) -> str:
        runs = f"{len(self.selections):,} runs on {self.rows_per_run:,} rows"
        failed = f", {len(self.failures):,} more refused" if self.failures else ""
        return f"selection frequency of {self.selector}: {runs}{failed}"


def selection_frequency(
    selector: Callable[..., Any],
    data: Any,
    *args: Any,
    n_runs: int = 100,
    subsample: float = 0.8,
    cutoff: float | None = None,
    seed: int | None = None,
    verbose: bool = False,
    n_cores: int = 1,
    **kwargs: Any,
) -> SelectionFrequency:
    """Repeat a selector over seeds and subsamples, and count how often it picks each variable.

    One selection reflects one split and one fit; this shows how much that matters. R has no such
    function. The selector first runs on all rows, which checks its arguments and gives its
    warnings once; that run is not counted.

    Parameters
    ----------
    selector : fs_mars, fs_unsupervised or uvarpro
        The function itself.
    data : data frame or 2-D array
        As the selector takes it, held in memory.
    *args, **kwargs
        The selector's other arguments, such as the target of ``fs_mars``.
    n_runs : int
        How many times to repeat it, up to 10,000.
    subsample : float
        The share of rows that each run draws, without replacement. With 1, only the seed varies.
    cutoff : float, optional
        For ``uvarpro``: the least z of `get_orgvimp` that counts as chosen. By default 0.79.
    seed : int, optional
        Fixes every run, and leaves the shared random stream alone.
    verbose : bool
        Whether to show a progress bar.
    n_cores : int
        How many runs to make at once, through joblib. It never changes the result.

    Returns
    -------
    SelectionFrequency
        Its ``frequency`` has each variable's share of the runs. A subsample that the selector
        refuses, say for leaving a class one row, is left out with a warning.

    Examples
    --------
    >>> import fs_port as fs
    >>> boston = fs.datasets.boston_housing()
    >>> counted = fs.selection_frequency(fs.fs_mars, boston, "medv", n_runs=5, seed=1)
    >>> float(counted.frequency["lstat"])
    1.0
    """
    call = _checked_call(selector, args, kwargs, cutoff)
    n_runs, n_cores = count("n_runs", n_runs, 1, MAX_RUNS), count("n_cores", n_cores)
    progress = "Runs" if flag("verbose", verbose) else None
    source = open_source(data, prefix="X" if selector is uvarpro else "V")
    size = _subsample_size(subsample, len(source.row_labels))
    with drawing(seed_value(seed)) as stream:
        seeds = stream.sample_int(LARGEST_INTEGER, 2 * n_runs, replace=True).reshape(-1, 2)
        whole = source.take(None, range(len(source.labels)))
        labels, _ = call.select(whole, int(seeds[0, 1]))
        jobs = [(call, whole, size, *pair) for pair in seeds.tolist()]
        outcomes = dict(enumerate(run_jobs(_run, jobs, n_cores, progress)))
        return _tally(outcomes, labels, selector.__name__, size)


class _Call(NamedTuple):
    selector: Callable[..., Any]
    arguments: dict[str, Any]
    cutoff: float

    def select(self, data: Any, seed: int) -> tuple[list[Hashable], Bools]:
        """The candidate variables, and which of them are chosen."""
        if self.selector is fs_unsupervised:
            chosen = fs_unsupervised(data, output="mask", **self.arguments)
            return chosen.index.tolist(), chosen.to_numpy()
        result = self.selector(data, **self.arguments | {"seed": seed})
        if self.selector is uvarpro:
            z = get_orgvimp(result, pretty=False).fillna(0)
            return z.index.tolist(), z.to_numpy() >= self.cutoff
        labels = [label for label in open_source(data).labels if label != self.arguments["target"]]
        return labels, np.array([label in result.selected for label in labels])


def _checked_call(
    selector: Any, args: tuple[Any, ...], kwargs: dict[str, Any], cutoff: float | None
) -> _Call:
    if not any(selector is known for known in (fs_mars, fs_unsupervised, uvarpro)):
        raise TypeError(
            "'selector' must be the function fs.fs_mars, fs.fs_unsupervised or fs.uvarpro, "
            f"not {quoted(selector)}."
        )
    if cutoff is not None and selector is not uvarpro:
        raise ValueError(f"'cutoff' is for uvarpro. Leave it out for {selector.__name__}.")
    arguments = inspect.signature(selector).bind(None, *args, **kwargs).arguments
    del arguments["data"]
    if taken := {"output", "seed"}.intersection(arguments):
        raise ValueError(f"selection_frequency sets {taken.pop()!r} for each run. Leave it out.")
    options = arguments.pop("options", {})
    return _Call(
        selector, arguments | options, number("cutoff", CUTOFF if cutoff is None else cutoff)
    )


def _subsample_size(subsample: float, n_rows: int) -> int:
    size = round(number("subsample", subsample, 0, 1) * n_rows)
    if size < 2:
        raise ValueError(
            f"'subsample' leaves {size} of the {n_rows:,} rows. Raise it, or supply more rows."
        )
    return size


def _run(call: _Call, data: Any, size: int, row_seed: int, fit_seed: int) -> Bools | str:
    """One run's choices, or the reason why its subsample was refused."""
    source = open_source(data)
    rows = np.sort(Stream(row_seed).sample_int(len(source.row_labels), size))
    try:
        with muted():
            return call.select(source.take(rows, range(len(source.labels))), fit_seed)[1]
    except ValueError as refusal:
        return str(refusal)


def _tally(
    outcomes: dict[int, Bools | str], labels: list[Hashable], selector: str, size: int
) -> SelectionFrequency:
    failures = {run: outcome for run, outcome in outcomes.items() if isinstance(outcome, str)}
    finished = [run for run in outcomes if run not in failures]
    if failures:
        message = (
            f"{selector} refused {len(failures):,} of {len(outcomes):,} subsamples; a larger "
            f"'subsample' may help. The first reason: {next(iter(failures.values()))}"
        )
        if not finished:
            raise ValueError(message)
        warn(message)
    chosen = np.array([outcomes[run] for run in finished])
    selections = pd.DataFrame(chosen, pd.Index(finished, name="run"), label_index(labels))
    return SelectionFrequency(selections, selector, size, failures)
