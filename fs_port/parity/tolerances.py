"""How far a number may stand from R's, and why. Every comparison uses this one table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..rbase.arrays import Bools


@dataclass(frozen=True)
class Tolerance:
    """A value may be off by ``relative`` times R's, plus ``of_largest`` times the largest of
    R's values in the field, plus ``absolute``. Missing and infinite values must be the same.
    """

    relative: float
    of_largest: float
    absolute: float
    reason: str

    def accepts(self, ours: ArrayLike, theirs: ArrayLike) -> Bools:
        """Whether each of our values is near enough to R's."""
        reference = np.asarray(theirs, dtype=float)
        largest = np.abs(reference[np.isfinite(reference)]).max(initial=0)
        margin = self.absolute + self.of_largest * largest
        with np.errstate(over="ignore"):
            near = np.isclose(np.asarray(ours, dtype=float), reference, self.relative, margin, True)
        return np.asarray(near)

    def allows(self, ours: ArrayLike, theirs: ArrayLike) -> bool:
        """Whether the shapes are equal and every value is near enough."""
        return np.shape(ours) == np.shape(theirs) and bool(self.accepts(ours, theirs).all())


TOLERANCES = {
    "exact": Tolerance(0, 0, 0, "Names, positions, counts and copied values involve no rounding."),
    "score": Tolerance(
        1e-12, 0, 0, "R sums in 80-bit floats, the port in pairs of doubles; zero must be zero."
    ),
    "knot": Tolerance(
        1e-12, 1e-12, 0, "A knot is a value from the data, at most centred and scaled."
    ),
    "earth_fit": Tolerance(
        1e-7, 1e-7, 0, "Least squares by another factorisation, on hinges that are near-collinear."
    ),
    "earth_error": Tolerance(
        1e-8, 0, 1e-10, "Sums of squared residuals; earth itself counts one below 1e-10 as zero."
    ),
    "tuning": Tolerance(
        1e-6, 0, 1e-8, "Means over resamples of iterated logistic fits, which stop at 1e-8."
    ),
    "metric": Tolerance(
        1e-6,
        0,
        1e-9,
        "Test measures of the final model; those of a perfect fit are rounding noise.",
    ),
    "mars_model": Tolerance(
        1e-6, 1e-6, 0, "Importance is a root of differences of GCV values, which loses digits."
    ),
    "rule": Tolerance(1e-10, 0, 0, "A ratio of standard deviations, summed in another order."),
    "reconstruction": Tolerance(1e-10, 1e-10, 0, "Leaf means, averaged in another order."),
    "importance": Tolerance(
        1e-9, 0, 1e-12, "Rule scores averaged, clipped and divided by their own spread."
    ),
    "lasso": Tolerance(
        1e-8,
        1e-8,
        1e-15,
        "Rounding builds up over thousands of passes; equal classes give an intercept of noise.",
    ),
    "points": Tolerance(
        1e-8, 1e-10, 0, "Column means weighted by squared lasso slopes; columns differ in scale."
    ),
}
