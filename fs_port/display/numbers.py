"""A column of numbers as text."""

import math
from collections.abc import Sequence

DIGITS = 4

_WORDS = {"nan": "NA", "inf": "Inf", "-inf": "-Inf"}


def format_column(values: Sequence[float]) -> list[str]:
    """As an R data frame prints: in the narrower notation that shows four digits of each value."""
    finite = [value for value in values if math.isfinite(value)]
    parts = [f"{abs(value):.{DIGITS - 1}e}".split("e") for value in finite]
    # The digits that each value needs after its first, and its power of ten.
    needs = [(len(digits[2:].rstrip("0")), int(power)) for digits, power in parts]
    fixed = f".{max([0, *(digits - power for digits, power in needs)])}f"
    scientific = f".{max([0, *(digits for digits, _ in needs)])}e"

    def width(notation: str) -> int:
        return max((len(format(value, notation)) for value in finite), default=0)

    notation = min(fixed, scientific, key=width)
    return [_WORDS.get(str(value)) or format(value, notation) for value in values]
