"""How the package speaks to its caller: warnings, messages and lists of names in errors."""

import importlib
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from types import FrameType, ModuleType

_LONGEST_QUOTE = 60
_muted = ContextVar("muted", default=False)


class FsPortWarning(UserWarning):
    """The category of every warning that fs_port issues."""


def warn(message: str) -> None:
    """Warn, pointing at the first line outside this package."""
    if _muted.get():
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "fs_port":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FsPortWarning, stacklevel=level)


@contextmanager
def muted() -> Iterator[None]:
    """Drop this thread's warnings. ``warnings.catch_warnings`` would drop every thread's."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


def inform(message: str) -> None:
    """R's ``message``: a line on standard error."""
    print(message, file=sys.stderr, flush=True)


def quoted(value: object) -> str:
    """A value's repr, cut to fit in a sentence."""
    text = " ".join(repr(value).splitlines())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def listed(values: Iterable[object], most: int = 5) -> str:
    """The first few values, quoted, and how many more there are."""
    every = list(values)
    shown = ", ".join(quoted(value) for value in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most} more"


def suggestion(given: object, known: Iterable[object]) -> str:
    """A sentence that offers the known name nearest to a misspelt one, or nothing."""
    by_text = {str(name).casefold(): name for name in known}
    nearest = get_close_matches(str(given).casefold(), by_text, n=1)
    return f" Did you mean {quoted(by_text[nearest[0]])}?" if nearest else ""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {module.partition('.')[0]}, which comes with fs_port's '{extra}' extra. "
            f'Install that with: pip install "fs_port[{extra}]"'
        ) from error
