"""decord's exceptions."""

import contextlib
from collections.abc import Iterator

import framefeed


class DECORDError(framefeed.Error, RuntimeError):
    """A file cannot be opened or decoded."""


class DECORDLimitReachedError(framefeed.Error, RuntimeError):
    """More frames are lost than `fault_tol` allows."""


@contextlib.contextmanager
def decord_errors() -> Iterator[None]:
    """Raises native failures as decord's. Bad indices and arguments keep their classes."""
    try:
        yield
    except (framefeed.DecodeError, framefeed.LimitError, framefeed.FileError) as error:
        kind = DECORDLimitReachedError if "fault_tolerance allows" in str(error) else DECORDError
        raise kind(str(error)) from error
