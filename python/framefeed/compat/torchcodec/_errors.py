"""framefeed's errors, with the built-in classes that torchcodec's callers catch."""

import contextlib
from collections.abc import Iterator

from framefeed import _errors


class ConfigError(_errors.ConfigError, RuntimeError):
    """An argument is wrong."""


class OutOfRangeError(_errors.OutOfRangeError, RuntimeError):
    """A time lies outside a stream."""


class DecodeError(_errors.DecodeError, ValueError):
    """A file is damaged, or lacks the kind of stream that was asked for."""


class FileError(_errors.FileError, RuntimeError):
    """A file cannot be read."""


class MissingFileError(_errors.MissingFileError, RuntimeError):
    """A file does not exist."""


class FileAccessError(_errors.FileAccessError, RuntimeError):
    """A file may not be read."""


_TWINS: dict[type, type[_errors.Error]] = {
    twin.__bases__[0]: twin
    for twin in (
        ConfigError,
        OutOfRangeError,
        DecodeError,
        FileError,
        MissingFileError,
        FileAccessError,
    )
}


@contextlib.contextmanager
def torchcodec_errors() -> Iterator[None]:
    """Raises each of framefeed's errors as its subclass from this module, if it has one."""
    try:
        yield
    except _errors.Error as error:
        if type(error) not in _TWINS:
            raise
        raise _TWINS[type(error)](*error.args) from error.__cause__
