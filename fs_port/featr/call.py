"""The text of a call, kept by its result as R keeps `match.call()`."""

import functools
import inspect
import reprlib
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from .result import fs_result

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80
_BRIEF.maxlist = _BRIEF.maxtuple = 20


def records_call(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Make `function` write the arguments it was passed into the `call` of its `fs_result`."""
    names = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    def recording(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        result = function(*args, **kwargs)
        if isinstance(result, fs_result):
            passed = dict(zip(names, args, strict=False)) | kwargs
            shown = (f"{name}={_describe(name, passed[name])}" for name in names if name in passed)
            result.call = f"{function.__name__}({', '.join(shown)})"
        return result

    return recording


def _describe(name: str, value: object) -> str:
    if name == "data":
        return f"<{type(value).__name__}>"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return _BRIEF.repr(value)
