"""Who answered on R's side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

KINDS = {
    "original": "the original",
    "transcription": "a transcription of the original",
    "driver": "a driver standing in for the original",
}


@dataclass(frozen=True)
class Oracle:
    """The ``kind`` of code that answered, and the ``versions`` of R and the packages it ran on."""

    kind: str
    versions: Mapping[str, str]
    english_order: bool = True

    def __str__(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        return f"{KINDS[self.kind]} ({versions})"


@dataclass(frozen=True)
class StandIn:
    """R files that define functions with the originals' names, arguments and results.

    Parameters
    ----------
    files : sequence of paths
        Sourced in this order, into an environment of their own.
    kind : {"driver", "transcription"}
        How reports name them. A stand-in is never called the original.
    """

    files: Sequence[str | Path]
    kind: str = "driver"

    def __post_init__(self) -> None:
        if self.kind not in ("driver", "transcription"):
            raise ValueError(f"'kind' must be 'driver' or 'transcription', not {self.kind!r}.")
        if isinstance(self.files, str | Path):
            raise TypeError("'files' must be a list of paths; put a single one in brackets.")
