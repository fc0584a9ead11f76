"""What torchcodec has and this package has not."""

from typing import Any, NoReturn

from framefeed._errors import Error


class LackingError(Error, NotImplementedError):
    """Only the real torchcodec can do this."""


def refuse(what: str) -> NoReturn:
    raise LackingError(f"framefeed.compat.torchcodec lacks torchcodec's {what}")


class _Lacking:
    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        refuse(cls.__name__)


def stand_ins(names: str) -> dict[str, type]:
    """They raise only when called, since packages import some that they may never use."""
    return {name: type(name, (_Lacking,), {}) for name in names.split()}
