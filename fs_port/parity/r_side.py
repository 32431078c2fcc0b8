"""Making a call in R, through the same record.R that writes cases."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from .calls import ORIGINALS, Call
from .cases import read_result
from .errors import RUnavailable
from .oracles import Oracle, StandIn
from .session import r_session

RECORDER = Path(__file__).with_name("record.R")
_PORT_ONLY = ("n_cores", "varpro_version", "entropy")

# Runs a function of live.R. It and record.R are read once per R process.
_DISPATCH = """function(files, name, ...) {
  if (is.null(getOption("fs_port.live"))) {
    holder <- new.env()
    sys.source(files[1], holder)
    live <- new.env(parent = environment(holder$record_case))
    sys.source(files[2], live)
    options(fs_port.live = live)
  }
  getOption("fs_port.live")[[name]](...)
}"""


def find_oracle(function: str, stand_in: StandIn | None = None) -> Oracle:
    """Who would answer a call to this function, or an error that says what to install."""
    name = ORIGINALS[function].name
    found = _live("describe_oracle", name, _files(stand_in))
    if found["missing"]:
        packages = ", ".join(f'"{package}"' for package in found["missing"])
        raise RUnavailable(
            f"Comparing {function} needs R packages that are not installed. "
            f"In R, run: install.packages(c({packages}))"
        )
    kind = stand_in.kind if stand_in else found["kind"][0]
    oracle = Oracle(kind, found["versions"].to_dict())
    if not found["defined"][0]:
        way_out = ' Its last release is 0.0.75: remotes::install_version("varPro", "0.0.75").'
        raise RUnavailable(
            f"There is no {name} in {oracle}." + (way_out if name == "clusterpro" else "")
        )
    return oracle


def r_fields(
    call: Call,
    stand_in: StandIn | None = None,
    port_rules: pd.DataFrame | None = None,
    trial: int = 0,
) -> dict[str, Any]:
    """R's result, field by field. Each ``trial`` after 0 makes other one-ulp changes first.

    Stand-ins are told ``port_rules`` and the varPro version.
    """
    given = {
        "port_rules": port_rules,
        "varpro_version": call.forest_args.get("varpro_version", "0.0.75"),
    }
    return read_result(json.loads(_live("answer", _job(call), _files(stand_in), given, trial)[0]))


def record(
    call: Call, r_code: str, path: Path, data_file: str | None, max_rows: int, nudges: int
) -> None:
    """Have the installed original write a case, which holds its data or names ``data_file``."""
    find_oracle(call.function)
    _live("record", _job(call), r_code, str(path), data_file, max_rows, nudges)


def _live(name: str, *args: Any) -> Any:
    files = [str(RECORDER), str(RECORDER.with_name("live.R"))]
    return r_session().function(_DISPATCH)(files, name, *args)


def _files(stand_in: StandIn | None) -> list[str] | None:
    return None if stand_in is None else [str(Path(file).resolve()) for file in stand_in.files]


def _job(call: Call) -> dict[str, Any]:
    data = call.table()
    keeps_row_names = call.function == "sdependent"
    rows = pd.Index(map(str, data.row_labels)) if keeps_row_names else pd.RangeIndex(data.n_rows)
    return {
        "fun": ORIGINALS[call.function].name,
        "data": replace(data, row_labels=rows),
        "y": None if call.y is None else call.table("y"),
        "newdata": None if call.newdata is None else call.table("newdata"),
        "args": _r_arguments(call.function, call.args),
        "uvarpro_args": _r_arguments("uvarpro", call.uvarpro_args),
        "set_seed": call.set_seed,
    }


def _r_arguments(function: str, args: Mapping[str, Any]) -> dict[str, Any]:
    sent = {name: value for name, value in args.items() if name not in _PORT_ONLY}
    if "target" in sent:
        sent["target"] = str(sent["target"])  # R's column names are always text
    if function.startswith("fs_"):
        return sent
    return {name.replace("_", "."): value for name, value in sent.items()}
