"""A model's terms as text: by R's names, and as a formula in the data's own units."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..engines.mars.terms import ABOVE, LINEAR
from ..rbase.arrays import Floats
from ..rbase.names import make_unique

INTERCEPT = "(Intercept)"


class Factor(NamedTuple):
    """One predictor's part in a term. ``cut`` is on the scale of the fit."""

    name: Hashable
    direction: int
    cut: float
    center: float
    scale: float
    spread: float  # the predictor's range, on the scale of the fit
    is_count: bool  # whole numbers from 0 to under 100

    def r_name(self) -> str:
        """As R's earth writes it."""
        if self.direction == LINEAR or (self.direction == ABOVE and self.is_count and not self.cut):
            return str(self.name)
        cut = f"{self.cut + 0.0:g}"
        return f"h({self.name}-{cut})" if self.direction == ABOVE else f"h({cut}-{self.name})"

    def in_own_units(self, digits: int) -> str:
        """An expression for this factor times ``scale``."""
        knot = self.center + (0.0 if self.direction == LINEAR else self.cut * self.scale)
        if abs(knot) <= 1e-14 * abs(self.center):  # what standardising and back leaves of 0
            knot = 0.0
        if abs(knot) > self.spread * self.scale > 0.0:  # leading digits that all values share
            digits += math.ceil(math.log10(abs(knot) / (self.spread * self.scale)))
        digits = min(digits, 17)
        shifted = f"{self.name} {'-' if knot > 0 else '+'} {abs(knot):.{digits}g}"
        if self.direction == LINEAR:
            return f"({shifted})" if knot else str(self.name)
        if self.direction == ABOVE:
            return f"max(0, {shifted if knot else self.name})"
        return f"max(0, {knot:.{digits}g} - {self.name})"


Term = tuple[Factor, ...]


def is_count(ascending: Floats) -> bool:
    """Whether R names a hinge at 0 of this predictor like the predictor itself."""
    return bool(
        ascending[0] == 0 and ascending[-1] < 100 and (ascending.round() == ascending).all()
    )


def r_names(terms: Sequence[Term]) -> list[Hashable]:
    """R's row names, such as ``h(x-3)*z``. Two that print alike are numbered."""
    return make_unique("*".join(f.r_name() for f in term) or INTERCEPT for term in terms)


def expressions(terms: Sequence[Term], digits: int = 7) -> list[str]:
    """The terms in the data's own units, such as ``max(0, x - 3) * z``."""
    return [" * ".join(f.in_own_units(digits) for f in term) or INTERCEPT for term in terms]


def formula(response: str, terms: Sequence[Term], coefficients: Floats, digits: int) -> str:
    """One response's equation, a term to a line. The first term is the intercept."""
    lines = [f"{response} =", f"    {coefficients[0]:.{digits}g}"]
    for value, term in zip(coefficients[1:], expressions(terms[1:], digits), strict=True):
        lines.append(f"  {'-' if value < 0 else '+'} {abs(value):.{digits}g} * {term}")
    return "\n".join(lines)
