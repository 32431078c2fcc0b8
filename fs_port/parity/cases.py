"""Reading a recorded case. docs/case-format.md defines the format."""

import json
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Any

from ..rbase.arguments import seed_value
from ..rbase.conditions import listed, quoted
from .calls import ORIGINALS, Call
from .comparison import Moves, with_moves
from .fields import FIELDS
from .oracles import KINDS, Oracle
from .values import Refusal, entry, labels, read_frame, read_value

FORMAT = "fs_port case"
NEWEST_VERSION = 1
_BY_R_NAME = {original.name: function for function, original in ORIGINALS.items()}


@dataclass(frozen=True, eq=False)
class Case:
    """A call and what R answered.

    ``partial`` names the fields of ``result`` that hold only their first rows, and ``unstable``
    has, for those that moved in R under one-ulp changes, how far each number did.
    """

    call: Call
    result: Mapping[str, Any]
    oracle: Oracle
    r_code: str
    partial: frozenset[str]
    unstable: Moves


def read_case(path: str | Path) -> Case:
    """Read a case that R's ``record_case`` wrote.

    Parameters
    ----------
    path : str or Path
        The JSON file.

    Raises
    ------
    ValueError
        If the file is damaged, is not a case, or is in a newer version of the format.
    """
    if not isinstance(path, str | PathLike):
        raise TypeError(f"'path' must be the path of a recorded case, not {quoted(path)}.")
    path = Path(path)
    content = path.read_bytes()
    try:
        document = json.loads(content)
        if entry(document, "format", str) != FORMAT:
            raise ValueError(f"its format is {quoted(document['format'])}")
        version = entry(document, "version", int)
        if version < 1:
            raise ValueError(f"there is no version {version}")
        if version <= NEWEST_VERSION:
            return _case(document, path.parent)
    except (ValueError, TypeError, OverflowError, RecursionError, OSError) as error:
        raise ValueError(
            f"{path} is damaged or is not a recorded case: {str(error).rstrip('.')}. "
            "Record it again with record_case() in R."
        ) from None
    raise ValueError(
        f"{path} is in version {version} of the case format, and this fs_port reads up to "
        f"version {NEWEST_VERSION}. Upgrade fs_port, or record it with this release's record.R."
    )


def read_result(result: Any) -> dict[str, Any]:
    """The fields of a result, whether recorded or just answered by R."""
    if not isinstance(result, dict):
        raise ValueError(f"{quoted(result)} stands where a result should")
    return {name: read_value(value) for name, value in result.items()}


def _case(document: dict[str, Any], folder: Path) -> Case:
    call = _call(document, folder)
    result = read_result(entry(document, "result", dict))
    partial, unstable = (frozenset(labels(document, key) or ()) for key in ("partial", "unstable"))
    nudged = [read_result(trial) for trial in entry(document, "nudged", list, NoneType) or ()]
    unknown = partial.union(result, unstable, *nudged) - {
        spec.name for spec in FIELDS[call.function]
    }
    if unknown:
        raise ValueError(f"{call.function} has no field {listed(sorted(unknown))}")
    refusal = result.get("refusal", False)
    if not isinstance(refusal, Refusal) and (refusal is not None or len(result) == 1):
        raise ValueError("'result' holds neither a refusal nor values")
    for name in partial:
        if not isinstance(result.get(name), Sized) or not len(result[name]):
            raise ValueError(f"{quoted(name)} is not a part of a field, as 'partial' says")
    moves: Moves = dict.fromkeys(unstable, float("inf"))
    for trial in nudged:
        moves = with_moves(moves, call.function, result, trial)
    oracle = _oracle(entry(document, "oracle", dict))
    r_code = entry(document, "r_code", str)
    return Case(call, result, oracle, r_code, partial, moves)


def _call(document: dict[str, Any], folder: Path) -> Call:
    name = entry(document, "function", str)
    if name not in _BY_R_NAME:
        raise ValueError(f"{quoted(name)} is not a function that fs_port has")
    data = entry(document, "data", dict, str)
    if isinstance(data, str):
        data = json.loads(_data_file(folder / data).read_bytes())
    takes_y = name in ("earth", "cv.glmnet")
    y = read_frame(entry(document, "y", dict)) if takes_y else None
    newdata = entry(document, "newdata", dict, NoneType)
    return Call(
        _BY_R_NAME[name],
        read_frame(data),
        _keywords(entry(document, "args", dict)),
        _keywords(entry(document, "uvarpro_args", dict, NoneType) or {}),
        y.squeeze(axis="columns") if y is not None else None,
        None if newdata is None else read_frame(newdata),
        seed_value(entry(document, "set_seed", int, NoneType), "set_seed"),
    )


def _data_file(path: Path) -> Path:
    if path.suffix != ".json" or not path.is_file():
        raise ValueError(f"its data should be in the JSON file {path}, which is not there")
    return path


def _keywords(args: dict[str, Any]) -> dict[str, Any]:
    return {name.replace(".", "_"): value for name, value in args.items()}


def _oracle(oracle: dict[str, Any]) -> Oracle:
    kind, versions = entry(oracle, "kind", str), entry(oracle, "versions", dict)
    if kind not in KINDS:
        raise ValueError(f"{quoted(kind)} is not a kind of oracle")
    checked = {name: entry(versions, name, str) for name in versions}
    return Oracle(kind, checked, entry(oracle, "english_order", bool))
