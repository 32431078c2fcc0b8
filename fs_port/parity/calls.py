"""A call that both sides can make: the function, its inputs, its arguments and the seed."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from ..rbase.arguments import LARGEST_INTEGER, count
from ..rbase.conditions import listed, quoted
from ..rbase.frames import is_vector, read_table, read_vector
from ..rbase.table import Table


class Original(NamedTuple):
    """The R function behind one of ours."""

    name: str
    # What the port and R call a matrix's unnamed columns, before their number.
    prefix: str = "V"


ORIGINALS = {
    "fs_unsupervised": Original("fs_unsupervised"),
    "fs_mars": Original("fs_mars"),
    "earth": Original("earth", "x"),
    "uvarpro": Original("uvarpro", "X"),
    "cv_glmnet": Original("cv.glmnet"),
    "get_beta_entropy": Original("get.beta.entropy", "X"),
    "sdependent": Original("sdependent"),
    "clusterpro": Original("clusterpro", "X"),
}
# These change how a result is shown or shaped, never its numbers.
_PRESENTATION = ("output", "plot")


@dataclass(frozen=True, eq=False)
class Call:
    """Arguments are spelt as in Python. ``uvarpro_args`` grow the fit for ``get_beta_entropy``."""

    function: str
    data: Any
    args: Mapping[str, Any] = field(default_factory=dict)
    uvarpro_args: Mapping[str, Any] = field(default_factory=dict)
    y: Any = None
    newdata: Any = None
    set_seed: int | None = None

    @property
    def forest_args(self) -> Mapping[str, Any]:
        """The arguments that grow the forest, for varPro's functions."""
        return self.uvarpro_args if self.function == "get_beta_entropy" else self.args

    def table(self, name: str = "data") -> Table:
        """``data``, ``y`` or ``newdata``, converted."""
        value = getattr(self, name)
        prefix = "y" if name == "y" else ORIGINALS[self.function].prefix
        if not is_vector(value):
            return read_table(value, name, prefix)
        column = read_vector(value, prefix)
        return Table((column,), pd.RangeIndex(len(column.values)))


def describe_call(
    function: Callable[..., Any],
    *args: Any,
    set_seed: int = 1,
    newdata: Any = None,
    **kwargs: Any,
) -> Call:
    """Bind the arguments of a call to one of the package's functions, without making it."""
    name = getattr(function, "__name__", "")
    if name not in ORIGINALS or not function.__module__.startswith("fs_port."):
        raise TypeError(
            f"{quoted(function)} cannot be compared with R. Pass one of fs_port's functions, "
            f"uncalled: {listed(ORIGINALS, most=len(ORIGINALS))}."
        )
    if newdata is not None and name not in ("fs_mars", "earth", "uvarpro"):
        raise TypeError(f"{name} predicts nothing, so leave out 'newdata'.")
    forest = kwargs.pop("uvarpro", {}) if name == "get_beta_entropy" else {}
    if not isinstance(forest, Mapping):
        raise TypeError(f"'uvarpro' must be a dict of uvarpro's arguments, not {quoted(forest)}.")
    given = _bound(function, args, kwargs)
    data, y = given.pop(next(iter(given))), given.pop("y", None)
    if hasattr(data, "xvar_names"):
        raise TypeError(
            "R has to grow its own forest, so pass the data in place of the fit, and uvarpro's "
            "arguments as uvarpro={...}."
        )
    if any(arguments.get("entropy") is not None for arguments in (given, forest)):
        raise ValueError("R cannot run a Python function, so compare the call without 'entropy'.")
    kept = {key: value for key, value in given.items() if key not in _PRESENTATION}
    return Call(name, data, kept, forest, y, newdata, count("set_seed", set_seed, -LARGEST_INTEGER))


def _bound(function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        raise TypeError(f"{function.__name__}(): {error}.") from None
    given: dict[str, Any] = {}
    for name, value in bound.items():
        is_group = signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
        given |= value if is_group else {name: value}
    return given
