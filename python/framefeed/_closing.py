"""`close` and `with` for readers."""

from typing import Any, NoReturn, Self

from framefeed._errors import StateError


class _Closed:
    """Takes the place of what a closed reader held."""

    def _refuse(self, *arguments: Any) -> NoReturn:
        raise StateError("the reader is closed")

    __getattr__ = __iter__ = __reduce__ = _refuse


class Closing:
    """A reader closes by dropping its native objects. A call that still runs keeps its own."""

    _held: tuple[str, ...]  # The names of the attributes that hold a file or a decoder.

    def close(self) -> None:
        """Releases the file and the decoder. Using the reader afterwards is a StateError."""
        for name in self._held:
            setattr(self, name, _Closed())

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return isinstance(getattr(self, self._held[0]), _Closed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()
