"""Score each fold's path on its held-out rows, and choose lambda from the mean deviance."""

import math

from ..lanes import store
from .logistic import clipped, miss_probability
from .workspace import MIN_MEAN_FOLD_SIZE, WIDTH, Curve, Samples, Workspace, inner, load, padded

_SMALLEST_SCORED = 1e-5
_ROWS_PER_PRODUCT = 60  # so many of the smallest scored probability do not underflow


@inner
def _blend(work: Workspace) -> None:
    """Interpolate the fold's coefficients to the lambdas of the fit to all rows."""
    own, n_lambdas = work.fold_path, work.full_path.size[0].length
    n_slots, last = padded(n_lambdas), own.size[0].length - 1
    right = 0
    for place in range(n_lambdas):
        wanted = work.full_path.lambdas[place]
        while right < last and own.lambdas[right] > wanted:
            right += 1
        left, share = right, 0.0
        if right > 0 and own.lambdas[right] < wanted:
            left = right - 1
            share = (wanted - own.lambdas[right]) / (own.lambdas[left] - own.lambdas[right])
        for entry in range(work.descent.state[0].n_active + 1):
            column = work.descent.active[entry]
            low, high = own.coefficients[right, column], own.coefficients[left, column]
            work.curve.blended[entry * n_slots + place] = low + share * (high - low)


@inner
def _multiply_in_row(samples: Samples, row: int, work: Workspace) -> None:
    """Multiply each lambda's likelihood by the probability that it gives to the row's class."""
    blended, likelihood = work.curve.blended, work.curve.likelihood
    n_slots, n_active = padded(work.full_path.size[0].length), work.descent.state[0].n_active
    against = -1.0 if samples.is_event[row] else 1.0
    for place in range(0, n_slots, WIDTH):
        log_odds = load(blended, n_active * n_slots + place)
        for entry in range(n_active):
            value = samples.x[row, work.descent.active[entry]]
            log_odds = log_odds + value * load(blended, entry * n_slots + place)
        own = clipped(miss_probability(log_odds * against), _SMALLEST_SCORED, 1 - _SMALLEST_SCORED)
        store(likelihood, place, load(likelihood, place) * own)


@inner
def _add_to_group(curve: Curve, group: int, n_rows: int, n_lambdas: int) -> None:
    """Move the likelihood of the last `n_rows` rows into a group's deviance."""
    for place in range(n_lambdas):
        so_far = curve.group_loss[group, place] if curve.group_size[group] else 0.0
        curve.group_loss[group, place] = so_far - 2 * math.log(curve.likelihood[place])
        curve.likelihood[place] = 1.0
    curve.group_size[group] += n_rows


@inner
def start_curve(samples: Samples, sample: int, work: Workspace) -> None:
    cursor = work.cursor[0]
    cursor.n_folds = 0
    for row in range(samples.start[sample], samples.stop[sample]):
        cursor.n_folds = max(cursor.n_folds, samples.fold[row] + 1)
    n_rows = samples.stop[sample] - samples.start[sample]
    cursor.n_groups = n_rows if n_rows < MIN_MEAN_FOLD_SIZE * cursor.n_folds else cursor.n_folds
    for group in range(cursor.n_groups):
        work.curve.group_size[group] = 0
    for place in range(len(work.curve.likelihood)):
        work.curve.likelihood[place] = 1.0


@inner
def score_fold(samples: Samples, work: Workspace) -> None:
    cursor, n_lambdas = work.cursor[0], work.full_path.size[0].length
    start, stop = samples.start[cursor.sample], samples.stop[cursor.sample]
    by_row = cursor.n_groups == stop - start
    n_left, n_unscored = stop - start - work.descent.state[0].n_rows, 0
    _blend(work)
    for row in range(start, stop):
        if samples.fold[row] == cursor.fold:
            _multiply_in_row(samples, row, work)
            n_left, n_unscored = n_left - 1, n_unscored + 1
            if by_row or n_left == 0 or n_unscored == _ROWS_PER_PRODUCT:
                group = row - start if by_row else cursor.fold
                _add_to_group(work.curve, group, n_unscored, n_lambdas)
                n_unscored = 0


@inner
def summarise(curve: Curve, n_groups: int, n_rows: int, n_lambdas: int) -> None:
    for place in range(n_lambdas):
        loss = squares = 0.0
        for group in range(n_groups):
            loss += curve.group_loss[group, place]
        curve.cvm[place] = loss / n_rows
        for group in range(n_groups):
            gap = curve.group_loss[group, place] / curve.group_size[group] - curve.cvm[place]
            squares += curve.group_size[group] * gap * gap
        curve.cvsd[place] = math.sqrt(squares / n_rows / (n_groups - 1))


@inner
def choose_lambdas(curve: Curve, n_lambdas: int) -> tuple[int, int]:
    """The positions of lambda.min and lambda.1se."""
    best = sparsest = 0
    for place in range(n_lambdas):
        if curve.cvm[place] < curve.cvm[best]:
            best = place
    while curve.cvm[sparsest] > curve.cvm[best] + curve.cvsd[best]:
        sparsest += 1
    return best, sparsest
