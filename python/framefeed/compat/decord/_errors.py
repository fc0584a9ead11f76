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
        lost_frames = isinstance(error, framefeed.LimitError) and error._too_many_lost_frames
        raise (DECORDLimitReachedError if lost_frames else DECORDError)(str(error)) from error
