"""R's named list."""

from itertools import islice
from typing import Any

from .conditions import listed

_MOST_SHOWN = 20


class NamedList(dict[str, Any]):
    """A dict whose entries can also be read as attributes. Large ones print as their size."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"No entry {name!r}; there are {listed(self, 20)}.") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        if len(self) <= _MOST_SHOWN and not any(map(_size_in_place_of, self.values())):
            return super().__repr__()
        lines = [
            f"{name!r}: {_size_in_place_of(value) or repr(value)}"
            for name, value in islice(self.items(), _MOST_SHOWN)
        ]
        if len(self) > _MOST_SHOWN:
            lines.append(f"... and {len(self) - _MOST_SHOWN:,} more")
        return "{" + ",\n".join(lines).replace("\n", "\n ") + "}"


def _size_in_place_of(value: Any) -> str:
    """What stands for an array, a frame or a long list. Other values speak for themselves."""
    kind = type(value).__name__
    if isinstance(value, list | tuple):
        return f"<{kind} of {len(value):,}>" if len(value) > _MOST_SHOWN else ""
    if hasattr(type(value), "collect") or hasattr(type(value), "compute"):
        return f"<{kind}, not loaded>"  # its size would take a pass over the data
    shape = getattr(value, "shape", ())
    return f"<{kind} of {' x '.join(f'{n:,}' for n in shape)}>" if shape else ""
