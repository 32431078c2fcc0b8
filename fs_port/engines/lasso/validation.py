"""Cross-validate the lasso on one sample after another."""

from ...rbase.arrays import Ints
from ...rbase.compiled import lean_kernel
from ...rbase.random import Stream
from .curve import choose_lambdas, score_fold, start_curve, summarise
from .design import choose_rows, standardise
from .path import advance_path, start_path
from .workspace import (
    ALL_CONSTANT,
    FITTED,
    NO_FOLD,
    SMALL_CLASS,
    Outcomes,
    Path,
    Samples,
    Settings,
    Workspace,
    inner,
    new_outcomes,
    new_workspace,
)

MIN_CLASS_SIZE = 2
MIN_COLUMNS = 2
MIN_FOLDS = 3
_CELLS_PER_CALL = 100_000_000  # about a tenth of a second between looks at Ctrl-C
_CELLS_PER_PASS = 200  # what a pass costs apart from its cells


def draw_folds(stream: Stream, n_rows: int, n_folds: int) -> Ints:
    """The fold numbers repeated to the number of rows, then shuffled as R's ``sample`` does."""
    return stream.sample_int(n_rows, n_rows) % n_folds


def cross_validate(samples: Samples, settings: Settings) -> tuple[Outcomes, Workspace]:
    """Return each sample's outcome, and the workspace, with the last sample's path and curve."""
    work, outcomes = new_workspace(samples, settings), new_outcomes(samples)
    while not _work_a_while(samples, settings, work, outcomes, _CELLS_PER_CALL):
        pass
    return outcomes, work


@inner
def _start_fold(samples: Samples, settings: Settings, work: Workspace, path: Path) -> int:
    cursor = work.cursor[0]
    n_rows, n_events = choose_rows(samples, cursor.sample, cursor.fold, work.design)
    if min(n_events, n_rows - n_events) < MIN_CLASS_SIZE:
        return SMALL_CLASS
    if standardise(samples, work.design, n_rows) == 0:
        return ALL_CONSTANT
    start_path(work.design, work.descent, path, settings, (n_rows, n_events))
    return FITTED


@inner
def _report(samples: Samples, work: Workspace, outcomes: Outcomes) -> None:
    sample, n_lambdas = work.cursor[0].sample, work.full_path.size[0].length
    n_rows = samples.stop[sample] - samples.start[sample]
    summarise(work.curve, work.cursor[0].n_groups, n_rows, n_lambdas)
    best, sparsest = choose_lambdas(work.curve, n_lambdas)
    outcomes.best[sample], outcomes.sparsest[sample] = best, sparsest
    for term in range(outcomes.coefficients.shape[1]):
        outcomes.coefficients[sample, term] = work.full_path.coefficients[sparsest, term]


@inner
def _finish_fold(samples: Samples, work: Workspace, outcomes: Outcomes) -> None:
    cursor = work.cursor[0]
    outcomes.cut_short[cursor.sample] += work.descent.state[0].cut_short
    if cursor.fold == NO_FOLD:
        start_curve(samples, cursor.sample, work)
    else:
        score_fold(samples, work)
    cursor.descending, cursor.fold = False, cursor.fold + 1
    if cursor.fold == cursor.n_folds:
        _report(samples, work, outcomes)
        cursor.sample, cursor.fold = cursor.sample + 1, NO_FOLD


@lean_kernel
def _work_a_while(
    samples: Samples, settings: Settings, work: Workspace, outcomes: Outcomes, budget: int
) -> bool:
    """Go on from the cursor for about `budget` cells; return whether all samples are done."""
    cursor, state = work.cursor[0], work.descent.state[0]
    state.effort = 0
    while cursor.sample < len(samples.start) and state.effort < budget:
        path = work.full_path if cursor.fold == NO_FOLD else work.fold_path
        state.effort += _CELLS_PER_PASS
        if cursor.descending:
            if advance_path(work.design, work.descent, path, settings.maxit):
                _finish_fold(samples, work, outcomes)
            continue
        status = _start_fold(samples, settings, work, path)
        outcomes.status[cursor.sample], outcomes.last_fold[cursor.sample] = status, cursor.fold
        if status == FITTED:
            cursor.descending = True
        else:
            cursor.sample, cursor.fold = cursor.sample + 1, NO_FOLD
    return bool(cursor.sample == len(samples.start))
