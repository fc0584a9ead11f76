"""The dict that a Python step gets."""

from typing import Any

from framefeed import _native


class UnreadList:
    """A list of pictures, or of what belongs to them, whose items are read together."""

    def __init__(self, items: list[Any]) -> None:
        self.items = items
        self.as_read: list[Any] = []

    def read(self) -> list[Any]:
        self.as_read = [v.read() if isinstance(v, _native.Unread) else v for v in self.items]
        return list(self.as_read)

    def is_unchanged(self, items: list[Any]) -> bool:
        """Whether they are the very objects that it holds or has handed out, in their order."""
        return list(map(id, items)) == list(map(id, self.as_read or self.items))


class LazySample(dict[str, Any]):
    """A sample whose pictures and annotations become arrays when they are first read."""

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        if isinstance(value, _native.Unread | UnreadList):
            value = self[key] = value.read()
        return value

    def __iter__(self) -> Any:
        # With this overridden, dict(sample) and ** go through __getitem__.
        return super().__iter__()

    def _read(self, *keys: str) -> "LazySample":
        for key in self.keys() & keys:
            self[key]
        return self

    def get(self, key: str, default: Any = None, /) -> Any:
        return dict.get(self._read(key), key, default)

    def pop(self, key: str, /, *default: Any) -> Any:
        return dict.pop(self._read(key), key, *default)

    def setdefault(self, key: str, default: Any = None, /) -> Any:
        return dict.setdefault(self._read(key), key, default)

    def popitem(self) -> tuple[str, Any]:
        return dict.popitem(self._read(*self))

    def items(self) -> Any:
        return dict.items(self._read(*self))

    def values(self) -> Any:
        return dict.values(self._read(*self))

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def __or__(self, other: Any) -> Any:
        return dict(self) | other

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def as_it_is(self) -> dict[str, Any]:
        """A plain dict in which what has not been read stays so."""
        return dict(dict.items(self))
