"""From scikit-learn's way of passing data, seeds and workers to this package's."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.validation import validate_data

from ..rbase.arguments import LARGEST_INTEGER, count, refuse_vast_range
from ..rbase.frames import PandasSource, as_series, is_vector, open_source
from ..rbase.names import make_unique
from ..rbase.storage import workable_frame


@contextmanager
def naming(argument: str) -> Iterator[None]:
    """Add the argument's name to what scikit-learn's checks raise, which is often NumPy's error."""
    try:
        with np.errstate(all="ignore"):  # they cast before they check
            yield
    except (TypeError, ValueError, ArithmeticError, NotImplementedError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"'{argument}' cannot be used as it is. {error}") from error


def read_features(estimator: Any, X: Any, *, reset: bool, **array_checks: Any) -> pd.DataFrame:
    """``X`` under the estimator's feature names. A frame keeps its categories, text and dates."""
    if not is_frame(X):
        refuse_vast_range("X", X)
        with naming("X"):
            values = validate_data(estimator, X, reset=reset, **array_checks)
        return pd.DataFrame(values, columns=_feature_names(estimator), copy=False)
    frame = as_pandas(X)
    with naming("X"):
        validate_data(estimator, frame, reset=reset, skip_check_array=True)
    frame.columns = _feature_names(estimator)
    return frame


def is_frame(X: Any) -> bool:
    """Asks the class, since a lazy frame would work out its columns to answer.

    A grouped frame counts too, so that it is refused by name and not taken for an array.
    """
    return hasattr(type(X), "columns") or isinstance(X, pd.api.typing.DataFrameGroupBy)


def as_pandas(X: Any) -> pd.DataFrame:
    """Any library's frame as a shallow pandas copy."""
    source = open_source(X, "X")
    if isinstance(source, PandasSource):
        return workable_frame(source.frame).copy(deep=False)
    columns = source.frame.iter_columns()
    return pd.DataFrame({c.name: as_series(c.to_native(), "X") for c in columns}, copy=False)


def read_target(estimator: Any, y: Any, n_rows: int) -> pd.Series:
    """One value for each row, matched by position."""
    refuse_absent_target(estimator, y)
    with naming("y"):
        vector = y if is_vector(y) else column_or_1d(y, warn=True)
    target = as_series(vector, "y")
    if len(target) != n_rows:
        raise ValueError(f"'X' has {n_rows:,} rows but 'y' has {len(target):,}. Give one per row.")
    with naming("y"):
        return target.infer_objects().reset_index(drop=True)


def refuse_absent_target(estimator: Any, y: Any) -> None:
    """In the words that scikit-learn's own estimators use."""
    refuse_vast_range("y", y)
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")


def seed_from(random_state: Any) -> int:
    """A whole number is R's seed. None and a ``RandomState`` draw one from NumPy."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(LARGEST_INTEGER))
    seed = count("random_state", random_state, -LARGEST_INTEGER, 2**32 - 1)
    return seed if seed <= LARGEST_INTEGER else seed - 2**31  # NumPy's seeds run past R's.


def cores_from(n_jobs: Any) -> int:
    """None is one worker unless a joblib context says otherwise, and -1 is every core."""
    if n_jobs is not None and (n_jobs := count("n_jobs", n_jobs, -LARGEST_INTEGER)) == 0:
        raise ValueError("'n_jobs' cannot be 0. Give a number of workers, or -1 for every core.")
    return int(joblib.effective_n_jobs(n_jobs))


def _feature_names(estimator: Any) -> list[Hashable]:
    if hasattr(estimator, "feature_names_in_"):
        return make_unique(estimator.feature_names_in_)
    return [f"x{j}" for j in range(estimator.n_features_in_)]
