"""scepter's kind of registry."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

_Entry = TypeVar("_Entry", bound=Callable[..., Any])


class Registry:
    """Classes and functions by name. A class wins over a function of the same name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._classes: dict[str, Any] = {}
        self._functions: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"Registry [{self.name}]: {', '.join(sorted({*self._classes, *self._functions}))}"

    def get(self, name: str) -> Any:
        """The entry, or None."""
        return self._classes.get(name, self._functions.get(name))

    def register_class(self, name: str | None = None) -> Callable[[_Entry], _Entry]:
        """A decorator. The name defaults to the class's own."""
        return lambda entry: self._add(self._classes, name, entry)

    def register_function(self, name: str | None = None) -> Callable[[_Entry], _Entry]:
        """A decorator. The name defaults to the function's own."""
        return lambda entry: self._add(self._functions, name, entry)

    def _add(self, entries: dict[str, Any], name: str | None, entry: _Entry) -> _Entry:
        name = name or entry.__name__
        if name in entries:
            warnings.warn(f"{name} replaces an earlier entry of {self.name}", stacklevel=3)
        entries[name] = entry
        return entry
