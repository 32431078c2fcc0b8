"""The outcome of a comparison with R."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ..display import html
from ..rbase.conditions import listed
from .accidents import Accident
from .comparison import Field
from .oracles import Oracle

_HEADER = ("stage", "field", "status", "largest gap")


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """How the port's result stands to R's.

    Attributes
    ----------
    function : str
        The function that was compared.
    oracle : Oracle
        Who answered in R: the original, a transcription or a driver, with versions.
    fields : tuple of Field
        A verdict per field in stage order. ``report["scores"]`` gives one by name.
    accidents : tuple of Accident
        Known faults of R's that this call meets and that can explain what differs.
    port, r : dict
        Each side's value of every field. Positions in them count from 1, as in R.
    subject : str
        What was compared with the oracle: the port, unless ``replay`` was given a stand-in.
    """

    function: str
    oracle: Oracle
    fields: tuple[Field, ...]
    accidents: tuple[Accident, ...]
    port: Mapping[str, Any]
    r: Mapping[str, Any]
    subject: str = "the port"

    @property
    def ok(self) -> bool:
        """Whether every field is equal, or differs only by a tie."""
        return not self.differences

    @property
    def differences(self) -> tuple[Field, ...]:
        """The fields that differ and were not shown to be ties."""
        return tuple(field for field in self.fields if field.status == "differs")

    @property
    def ties(self) -> tuple[Field, ...]:
        """The fields that differ only where rounding decides R's own answer."""
        return tuple(field for field in self.fields if field.status == "tie")

    @property
    def first_divergence(self) -> str | None:
        """The first stage with a tie or a difference."""
        return next((field.stage for field in self.fields if field.status != "equal"), None)

    @property
    def refused(self) -> bool:
        """Whether both sides refused the call."""
        return self.port["refusal"] is not None and self.r["refusal"] is not None

    def to_frame(self) -> pd.DataFrame:
        """The verdicts, a row per field."""
        return pd.DataFrame(map(asdict, self.fields)).set_index("name")

    def assert_ok(self) -> None:
        """Raise an ``AssertionError`` that shows this report, unless it is ok."""
        __tracebackhide__ = True  # pytest then points at the caller's line
        if not self.ok:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        return self.ok  # or `assert compare_with_r(...)` could never fail

    def __getitem__(self, name: str) -> Field:
        by_name = {field.name: field for field in self.fields}
        if name not in by_name:
            raise KeyError(f"{name!r} was not compared; these were: {listed(by_name, 30)}.")
        return by_name[name]

    def __repr__(self) -> str:
        return f"<Report {self._verdict()}>"

    def __str__(self) -> str:
        rows = [_HEADER, *self._rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        notes = [textwrap.fill(note, 100, subsequent_indent="  ") for note in self._notes()]
        parts = [[self._verdict(), self._source()], table, notes]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _repr_html_(self) -> str:
        rows = [[cell.upper() if cell == "differs" else cell for cell in r] for r in self._rows()]
        notes = map(html.paragraph, self._notes())
        table = html.table(_HEADER, rows, most=len(rows))
        return html.card(self._verdict(), html.paragraph(self._source()), table, *notes)

    def _verdict(self) -> str:
        total, ties = len(self.fields), len(self.ties)
        if self.refused:
            return f"{self.function}: matches R, as both refuse the call"
        if self.ok:
            counts = f"{total - ties} fields equal" + (f", {ties} tied" if ties else "")
            return f"{self.function}: matches R ({counts})"
        return (
            f"{self.function}: DIFFERS from R in {len(self.differences)} of {total} fields, "
            f"first at stage '{self.differences[0].stage}'"
        )

    def _source(self) -> str:
        return f"Compared {self.subject} with {self.oracle}"

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (f.stage, f.name, f.status, "" if math.isnan(f.largest) else f"{f.largest:.2g}")
            for f in self.fields
        ]

    def _notes(self) -> list[str]:
        if self.refused:
            return [f"Port: {self.port['refusal'].message}", f"R: {self.r['refusal'].message}"]
        return [
            *(f"{f.name} ({f.status}): {f.detail}" for f in self.fields if f.status != "equal"),
            *(f"Known fault of R's ({a.name}): {a.explanation}" for a in self.accidents),
        ]
