"""Signs that a file was misread: numbers, dates or IDs held as text, or a wrong layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from .conditions import listed
from .table import Column, Kind

_SAMPLED_LEVELS = 200
_LONGEST_SYMBOL = 3  # of a unit with a capital, such as Hz; North is a name
_SHORTEST_WORD = 3  # case often means something in a shorter code, such as the genotype Aa

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|m[aä]r(ch|z)?|apr(il)?|ma[iy]|june?|july?|aug(ust)?|sept?(ember)?"
    r"|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)\.?"
)
_DAY = r"\d\d?(st|nd|rd|th|\.)?"
_YEAR = r"(19|20)\d\d"
_ZONE = r"(z|[a-z]{3,4})? ?([+-]\d\d?(:?\d\d)?)? ?(\[?[a-z]+/[a-z_/]+\]?|[a-z]{3,4})?"
_TIME = rf"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?{_ZONE}"
_DURATION = r"-?(\d+ ?d(ays?)?,? \+?)?\d+:\d\d:\d\d([.,]\d+)?|p(\d+d)?t([\d.]+[hms])+"
_CALENDAR_DATE = (
    r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?[.日]?|\d\d?([-/]|\. ?)\d\d?([-/]|\. ?)(\d\d){1,2}"
    rf"|{_YEAR}[-/]\d\d|\d\d?[-/]{_YEAR}|{_YEAR}[- ]?[qw]\d\d?|q[1-4][- /]?{_YEAR}"
    rf"|({_DAY}[- /]?)?{_MONTH}[- /,]*\d{{1,4}}|{_DAY}[- /]?{_MONTH}"
    rf"|{_MONTH} +{_DAY},?( {_TIME})? \d{{2,4}}|{_YEAR}[- ]{_MONTH}([- ]{_DAY})?"
    rf"|{_DAY} (de |of )?[^\W\d]{{3,10}}\.? (de )?{_YEAR}"
)
_DATE = re.compile(
    rf"([a-z]{{3,9}},? )?({_CALENDAR_DATE})(([ t,:_-]+| at ){_TIME})?|{_TIME}|{_DURATION}"
    rf"|{_YEAR}\d{{4}}[t_]\d{{4,6}}{_ZONE}",
    re.IGNORECASE,
)
_SIGN = r"[-+\u2212\u2013(<>~]?"
_CURRENCY = r"[$€£¥₹]|USD|EUR|GBP|CHF|R\$|kr\.?"
_UNIT = r"%|[kKM]|[kmµ]?g|[kcmµ]?m|m?[lL]|lbs?|°[CF]?|m?s|min|h|days?|years?"
_NUMBER = re.compile(
    rf"{_SIGN}({_CURRENCY})?\s?{_SIGN}[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)?"
    rf"({_CURRENCY}|{_UNIT})?[-)]?"
)
_AMOUNT = re.compile(r"-?([^\d-]{0,5})-?(\d(?:[\d.,'\s]*\d)?)((?:\s?[^\d\s]{1,10}[23]?)?)")
_PRICE_AFTER_CODE = re.compile(r"([A-Z]{3}|Rs\.?)\s.+[.,]\d\d")
_PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_NO_VALUE = re.compile(r"[-\u2013\u2014.?]*|n[./]?a\.?|nan|null|missing|#[a-z/0]+[!?]?", re.I)
_UNNAMED = re.compile(r"Unnamed: \d+|_duplicated_\d+|__UNNAMED__\d+|")
_ROW_NUMBER_LABELS = ("Unnamed: 0", "", "__UNNAMED__0")

READ_AS_NUMBERS = "read the file again with the right decimal=, thousands= and na_values="
SKIP_TITLE = "so a title or a second header row may have been read too: see skiprows=."


def looks_like_a_number(text: str) -> bool:
    """Whether a spreadsheet could show a number so, with its separators and its unit."""
    return _NUMBER.fullmatch(text.strip()) is not None


def text_diagnosis(column: Column) -> str:
    """What a text column looks like and how to mend it, or nothing if it looks like categories."""
    stride = -(-len(column.levels) // _SAMPLED_LEVELS)
    sample = column.levels[::stride]
    dates = [text for text in sample if _DATE.fullmatch(text.strip())]
    unit = _shared_unit(sample)

    def is_number(text: str) -> bool:
        return looks_like_a_number(text) or (unit is not None and _unit_of(text) == unit)

    numbers = [text for text in sample if is_number(text) and text not in dates]
    if 2 * (len(dates) + len(numbers)) > len(sample):
        if len(dates) > len(numbers):
            return (
                f"They look like dates, such as {listed(dates[:2])}: convert them with "
                "pandas.to_datetime(..., format=...) or drop the column."
            )
        strays = [text for text in column.levels if not is_number(text)]
        beside = f", beside {listed(strays, 3)}" if strays else ""
        return (
            f"They look like numbers, such as {listed(numbers[:2])}{beside}: {READ_AS_NUMBERS}, "
            "or use pandas.to_numeric."
        )
    if 2 * len(column.levels) > np.count_nonzero(~np.isnan(column.values)):
        return f"They look like IDs or free text, such as {listed(sample[:2])}: drop the column."
    return ""


def _shared_unit(texts: Sequence[str]) -> tuple[str, str] | None:
    """No list holds every unit and currency, but one that most values share shows itself."""
    unit, n = Counter(map(_unit_of, texts)).most_common(1)[0]
    return unit if 2 * n > len(texts) else None


def _unit_of(text: str) -> tuple[str, str] | None:
    """What stands before and after a number. A code such as site12, 12B or C50.1 has none."""
    found = _AMOUNT.fullmatch(text.strip())
    if found is None:
        return None
    before, digits, after = found.groups()
    has_currency = any(unicodedata.category(sign) == "Sc" for sign in before + after)
    if before:
        is_amount = _PRICE_AFTER_CODE.fullmatch(before + digits) is not None
    else:
        is_name = after.istitle() and len(after.strip()) > _LONGEST_SYMBOL
        is_amount = not digits.isdigit() or (after[:1].isspace() and not is_name)
    return (before, after) if has_currency or is_amount else None


def doubt_about_levels(column: Column) -> str:
    """Why text that passes for categories may not hold the ones that were meant, or nothing."""
    return _doubt_about_numbers(column) or _doubt_about_spelling(column.levels)


def _doubt_about_numbers(column: Column) -> str:
    levels = column.levels
    numbers = [text for text in levels if _PLAIN_NUMBER.fullmatch(text.strip())]
    gaps = [text for text in levels if _NO_VALUE.fullmatch(text.strip())]
    others = list(set(levels).difference(numbers, gaps))
    if len(numbers) < 2 or len(others) > 1:
        return ""
    if others:
        only_on_top = np.flatnonzero(column.values == levels.index(others[0])).tolist() == [0]
        return f"has numbers under {listed(others)}, {SKIP_TITLE}" if only_on_top else ""
    signs = gaps or [text for text in numbers if "," in text]
    return (
        f"looks like numbers that {listed(signs, 2)} made text: {READ_AS_NUMBERS}." if signs else ""
    )


def _doubt_about_spelling(levels: Sequence[str]) -> str:
    first_spelling: dict[str, str] = {}
    for text in levels:
        word = unicodedata.normalize("NFKC", " ".join(text.split()))
        first = first_spelling.setdefault(word.casefold() if _is_word(word) else word, text)
        if first != text:
            return f"has the two levels {listed([first, text])}: spell them alike if they are one."
    return ""


def _is_word(text: str) -> bool:
    whole_word_case = text.islower() or text.isupper() or text.istitle()
    return whole_word_case and sum(map(str.isalpha, text)) >= _SHORTEST_WORD


def holds_whole_lines(label: Hashable, texts: Sequence[str]) -> bool:
    """Whether a frame's only column has a file's separator in its label and in each text."""
    return any(mark in str(label) and all(mark in text for text in texts) for mark in ";\t|")


def holds_row_numbers(column: Column) -> bool:
    """Whether a reader made this column of the row numbers from ``write.csv`` or ``to_csv``."""
    is_unnamed = isinstance(column.label, str) and column.label in _ROW_NUMBER_LABELS
    values = column.values
    return is_unnamed and column.kind is Kind.INTEGER and np.unique(values).size == values.size


def layout_hint(labels: Sequence[Hashable]) -> str:
    """A sentence on column labels that show a file was split wrongly, or nothing."""
    unnamed = sum(bool(_UNNAMED.fullmatch(str(label))) for label in labels[1:])
    if unnamed and 2 * unnamed >= len(labels):
        return f" Most columns are unnamed, {SKIP_TITLE}"
    if len(labels) == 1 and re.search(r"[;\t|]|,\S| .* ", str(labels[0])):
        return " There is only one column, so the file may have another separator: see sep=."
    return ""
