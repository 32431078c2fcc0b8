"""Feature selection with a tuned MARS model."""

from collections.abc import Hashable, Iterable
from typing import Any

from ..rbase import arguments
from ..rbase.frames import open_source
from ..rbase.random import drawing
from .call import records_call
from .mars_columns import choose_predictors
from .mars_report import report
from .mars_rows import choose_rows, target_position
from .mars_settings import Settings, checked_search
from .mars_training import train
from .result import fs_result


@records_call
def fs_mars(
    data: Any,
    target: Hashable,
    train_ratio: float = 0.8,
    degree: int | Iterable[int] = (1, 2, 3),
    nprune: int | Iterable[int] = (5, 10, 15),
    tuneLength: int = 10,
    search: str = "grid",
    number: int = 5,
    repeats: int = 3,
    sample_size: int = 10_000,
    corr_cut: float = 0.95,
    remove_nzv: bool = True,
    seed: int | None = None,
    verbose: bool = False,
    n_cores: int = 1,
) -> fs_result:
    """Select the predictors that a tuned MARS model uses, as featR 0.1.0's ``fs_mars``.

    Incomplete rows are dropped and the rest are split. The training rows filter the predictors
    and tune earth 5.3.5 by repeated cross-validation, as caret 7.0.1 does; classes are balanced
    by up-sampling within each fit. The test rows score the final model.

    Parameters
    ----------
    data : data frame or 2-D array
        The target and the predictors, with unique column labels. An array's are V1, V2, ...
    target : column label
        Numbers mean regression. Categories or text mean classification, in which the first
        level is the positive class.
    train_ratio : float
        The share of rows to train on, strictly between 0 and 1.
    degree : int or sequence of int
        The most hinges in a term, for the grid search to try. Fits above 10 fail.
    nprune : int or sequence of int
        The most terms, the intercept included, for the grid search to try. Each is at least 2.
    tuneLength : int
        How many candidates the random search draws.
    search : {"grid", "random"}
        Try each pair of ``degree`` and ``nprune``, or ignore both and draw the pairs.
    number : int
        Folds in the cross-validation.
    repeats : int
        How many times it is run.
    sample_size : int
        The most complete rows to use. A random sample is taken if there are more.
    corr_cut : float
        Of two numeric predictors with an absolute correlation above this, one is dropped.
        0 turns the filter off.
    remove_nzv : bool
        Whether to drop predictors that are constant or nearly so.
    seed : int, optional
        Gives R's result for the same ``seed``, and leaves the shared random stream alone.
        Without it the call draws from that stream, as R does after ``set.seed``.
    verbose : bool
        Whether to report what is dropped, show a progress bar and warn of small classes.
    n_cores : int
        How many resamples to fit at once, through joblib. It never changes the result.

    Returns
    -------
    fs_result
        ``selected`` holds the predictors in the final model's terms, best first. ``scores`` has
        each candidate's GCV importance: 0 outside the model, and possibly negative inside it. It
        is None if the model is an intercept alone. ``model`` is a ``TunedMars``. ``details`` has:

        - ``predictions`` and ``test_data``: the test rows, under the caller's row labels.
        - ``metrics``: RMSE, MAE and R2 (the squared correlation), or Accuracy and Kappa, and
          for two classes ROC_AUC and PR_AUC.
        - ``confusion_matrix``: predicted classes down, true ones across; None in regression.
        - ``varimp``: the scores of the encoded columns, in ``varimp.importance``.
        - ``removed_predictors``: the labels that the ``nzv`` and ``corr`` filters dropped.
        - ``train_index``: the training rows, as positions in the result's ``rows_used``.
        - ``n_features``: the number of candidates left by the filters.

    Notes
    -----
    Class labels are repaired as in R, so "0" becomes "X0". These things differ from R:

    - Positions are 0-based.
    - No column's name changes a number, and the near-zero-variance filter never rounds to 7 digits.
    - Text found only in the test rows, and a constant column in the correlation filter, are no
      errors.
    - Text that looks like numbers, dates or IDs is refused unless it is made a ``factor``.

    Examples
    --------
    >>> import pandas as pd
    >>> import fs_port as fs
    >>> fs.set_seed(1)
    >>> df = pd.DataFrame({name: fs.rng.rnorm(150) for name in ["x1", "x2", "x3"]})
    >>> df["y"] = 2 * df["x1"] - df["x2"] + fs.rng.rnorm(150) / 2
    >>> fs.fs_mars(df, "y", degree=1, seed=42).selected
    ['x1', 'x2']
    """
    settings = Settings(
        train_ratio=arguments.number("train_ratio", train_ratio, 0, 1, exclusive=True),
        search=checked_search(search, degree, nprune, tuneLength, number, repeats),
        sample_size=arguments.count("sample_size", sample_size),
        corr_cut=arguments.number("corr_cut", corr_cut, 0, 1),
        remove_nzv=arguments.flag("remove_nzv", remove_nzv),
        seed=arguments.seed_value(seed),
        verbose=arguments.flag("verbose", verbose),
        n_cores=arguments.count("n_cores", n_cores),
    )
    source = open_source(data)
    table = source.table()
    position = target_position(table, target)
    with drawing(settings.seed) as stream:
        rows = choose_rows(table, position, settings, stream)
        predictors = choose_predictors(rows, settings)
        model = train(table, rows, predictors, settings, stream)
        return report(source, rows, predictors, model)
