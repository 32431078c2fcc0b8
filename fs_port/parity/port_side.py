"""Making a call in the port, leaving the caller's random stream and warnings alone."""

import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd

import fs_port

from ..rbase.conditions import FsPortWarning
from ..rbase.random import drawing
from .calls import Call
from .port_fields import READERS, Outcome, attempt
from .values import Refusal


@dataclass(frozen=True, eq=False)
class PortRun:
    """The port's answer to a call. ``forest`` is the uvarpro fit behind a varPro result."""

    call: Call
    result: Any
    forest: Any
    warnings: list[str]
    next_uniform: float | None

    def fields(self, r: Mapping[str, Any]) -> dict[str, Any]:
        """The result as R would lay it out. ``r`` shows which fields and names R has."""
        if isinstance(self.result, Refusal):
            return {"refusal": self.result}
        outcome = Outcome(self.call, self.result, self.forest, self.warnings, r)
        with _isolated(self.call.set_seed):
            fields = READERS[self.call.function](outcome)
        return {"refusal": None, **fields, "next_uniform": self.next_uniform}

    def rules(self) -> pd.DataFrame | None:
        """Each rule's tree, leaf and variable, counted from 1, for drivers to recompute."""
        forest = self.forest
        if self.call.function == "clusterpro":  # its result does not keep the forest
            with _isolated(self.call.set_seed):
                forest = attempt(lambda: _forest_of_clusterpro(self.call))
        if forest is None or isinstance(forest, Refusal):
            return None
        return forest.results[["tree", "branch", "variable"]] + [1, 0, 1]


def run_port(call: Call) -> PortRun:
    """Make the call. A ``ValueError`` or ``TypeError`` becomes a `Refusal`."""
    with _isolated(call.set_seed) as caught:
        outcome = attempt(lambda: _result_and_forest(call))
        next_uniform = None if call.set_seed is None else float(fs_port.rng.runif(1)[0])
    result, forest = (outcome, None) if isinstance(outcome, Refusal) else outcome
    messages = [str(w.message) for w in caught if issubclass(w.category, FsPortWarning)]
    return PortRun(call, result, forest, messages, next_uniform)


@contextmanager
def _isolated(seed: int | None) -> Iterator[list[warnings.WarningMessage]]:
    with drawing(None) as stream, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        before = stream.state.copy()
        if seed is not None:
            stream.set_seed(seed)
        yield caught
        stream.state[:] = before


def _result_and_forest(call: Call) -> tuple[Any, Any]:
    function = getattr(fs_port, call.function)
    if call.function == "get_beta_entropy":
        forest = fs_port.uvarpro(call.data, **call.uvarpro_args)
        return function(forest, **call.args), forest
    inputs = [call.data] if call.y is None else [call.data, call.y]
    args = {**call.args, "plot": False} if call.function == "sdependent" else call.args
    result = function(*inputs, **args)
    return result, result if call.function == "uvarpro" else None


def _forest_of_clusterpro(call: Call) -> Any:
    parameters = inspect.signature(fs_port.clusterpro).parameters
    defaults = {name: parameters[name].default for name in ("ntree", "max_rules_tree", "max_tree")}
    return fs_port.uvarpro(call.data, **(defaults | dict(call.args)))
