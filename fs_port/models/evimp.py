"""R's ``evimp``: the importance of each predictor in a MARS model."""

import numpy as np
import pandas as pd

from ..rbase.arguments import flag
from ..rbase.table import label_index
from .earth_model import EarthModel


def evimp(object: EarthModel, trim: bool = True) -> pd.DataFrame:
    """Rank predictors as ``evimp`` of R's earth 5.3.5 does.

    Pruning finds a best subset of terms for every size. A predictor is credited for each subset
    that uses it, up to the size of the final model.

    Parameters
    ----------
    object : EarthModel
        From `earth`, or the ``model.finalModel`` of an ``fs_mars`` result.
    trim : bool
        Leave out the predictors that no subset uses.

    Returns
    -------
    DataFrame
        A row per encoded column, by falling ``nsubsets`` (the subsets that use it) and then
        ``gcv``. ``gcv`` and ``rss`` are the square roots of how much those subsets improved on
        the next smaller ones, scaled so that the largest is 100; they can be negative, and with
        a single column they stay unscaled. ``used`` says whether the final model has it.

    Notes
    -----
    R marks a predictor outside the final model by adding ``-unused`` to its name; here the labels
    stay as they are. R's ``col`` and ``match`` columns are left out.

    Examples
    --------
    >>> import numpy as np, fs_port as fs
    >>> x = np.column_stack([np.sin(np.arange(40)), np.arange(40)])
    >>> fs.evimp(fs.earth(x, abs(x[:, 1] - 20))).round()[["gcv", "used"]]
          gcv  used
    x2  100.0  True
    """
    if not isinstance(object, EarthModel):
        raise TypeError(
            "'object' must be a model from earth(), or the model.finalModel of an fs_mars result, "
            f"not {type(object).__name__}."
        )
    trim = flag("trim", trim)
    scores = object.importance()
    order = np.lexsort((-scores.gcv, -scores.nsubsets))
    table = pd.DataFrame(scores._asdict(), label_index(object.column_names))
    return table.take(order[scores.nsubsets[order] > 0] if trim else order)
