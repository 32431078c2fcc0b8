"""The order in which R sorts text in an English locale (ICU's root order)."""

import unicodedata
from functools import lru_cache

_NON_LETTERS = (
    "\t\n\v\f\r _-\u2010\u2013\u2014,;:!¡?¿.·'\"«»()[]{}"
    "§¶@*/\\&#%‰†•`\u00b4¨^¯°©®←→↑↓+±÷\u00d7<=>¬|¦~\u2212\u2044√∞≈≤≥¤¢$£¥€"
)
_OTHER_SYMBOLS = _NON_LETTERS.index("¤") - 1  # symbols that are not listed precede currencies
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
_LIGATURE = "\u036f"  # ranks after every accent

# Characters that sort as a plain one with a mark, though Unicode does not decompose them.
_SPELLED_OUT = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019", f"'{_LIGATURE}"),
        **dict.fromkeys("“”„", f'"{_LIGATURE}'),
        "ß": f"s{_LIGATURE}s",
        "æ": f"a{_LIGATURE}e",
        "Æ": f"A{_LIGATURE}E",
        "œ": f"o{_LIGATURE}e",
        "Œ": f"O{_LIGATURE}E",
        "ø": "o\u0338",
        "Ø": "O\u0338",
        "đ": "d\u0335",
        "Đ": "D\u0335",
        "ł": "l\u0335",
        "Ł": "L\u0335",
        "ð": f"d{_LIGATURE}",
        "Ð": f"D{_LIGATURE}",
    }
)

Letter = tuple[int, int, int]


def sort_key(text: str) -> tuple[list[Letter], list[int], list[int], str]:
    """Letters decide first, then accents, then case, with lower case ahead."""
    letters, accents, cases = [], [], []
    for written in text.translate(_SPELLED_OUT):
        for letter, accent, case in _weights(written):
            accents.append(accent)
            if letter:
                letters.append(letter)
                cases.append(case)
    return letters, accents, cases, text


@lru_cache(maxsize=4096)
def _weights(written: str) -> list[tuple[Letter | None, int, int]]:
    plain = written if written in _NON_LETTERS else unicodedata.normalize("NFKD", written)
    is_variant = written not in _NON_LETTERS and plain != unicodedata.normalize("NFD", written)
    weights: list[tuple[Letter | None, int, int]] = []
    for char in plain:
        if unicodedata.combining(char) or char == _LIGATURE:
            weights.append((None, _ACCENTS.find(char) + 1 or ord(char), 0))
        elif char in _NON_LETTERS or unicodedata.category(char) not in ("Cc", "Cf"):
            weights.append((_letter(char), 0, 2 * char.isupper() + is_variant))
    return weights


def _letter(char: str) -> Letter:
    if char in _NON_LETTERS:
        return 0, _NON_LETTERS.index(char), 0
    if char.isdigit():
        return 1, unicodedata.digit(char), 0
    if char.isalpha():
        return 2, ord(char.casefold()[0]), 0
    return 0, _OTHER_SYMBOLS, ord(char)
