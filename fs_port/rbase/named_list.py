"""R's named list."""

from typing import Any

from .conditions import listed


class NamedList(dict[str, Any]):
    """A dict whose entries can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"No entry {name!r}; there are {listed(self, 20)}.") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]
