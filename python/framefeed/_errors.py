"""The exceptions that framefeed raises."""

from framefeed import _native


class Error(Exception):
    """The base of all of them. The message names the file and the cause."""

    def __init__(self, *args: object) -> None:
        if args and isinstance(args[0], str) and "://" in args[0]:
            args = (_native.without_secrets(args[0]), *args[1:])
        super().__init__(*args)


class ConfigError(Error, ValueError):
    """A config, list or argument is wrong."""


class MissingKeyError(ConfigError, KeyError):
    """A sample lacks a key that a transform needs."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put quotes around it.


class WrongArgumentError(ConfigError, TypeError):
    """An argument has a type or size that native code cannot take."""


class OutOfRangeError(Error, IndexError):
    """An index or time lies outside a video or dataset."""


class DecodeError(Error, RuntimeError):
    """A file is damaged, or is no video or image."""


class LimitError(Error, RuntimeError):
    """A limit was passed: on sizes, lost frames or bad samples, or on what the machine has."""

    _too_many_lost_frames = False


class _OutOfMemoryError(LimitError, MemoryError):
    """Memory ran out."""


class FileError(Error, OSError):
    """A file cannot be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder does not exist."""


class FileAccessError(FileError, PermissionError):
    """A file or folder may not be read, or a server refuses the credentials."""


class TransformError(Error, RuntimeError):
    """A Python transform raised an exception, which is this one's `__cause__`."""


class StateError(Error, RuntimeError):
    """An object is of no more use: a closed reader, a running loader after a fork, a failed GPU."""


class RaisedForUserError(Exception):
    """Carries its cause through native code, so that the user gets that very exception."""

    def __repr__(self) -> str:
        return repr(self.__cause__)


_BY_CODE: dict[str, type[Error]] = {
    "INVALID_ARGUMENT": ConfigError,
    "MISSING_KEY": MissingKeyError,
    "OUT_OF_RANGE": OutOfRangeError,
    "DATA_LOSS": DecodeError,
    "RESOURCE_EXHAUSTED": LimitError,
    "TOO_MANY_LOST_FRAMES": LimitError,
    "NO_MEMORY": _OutOfMemoryError,
    "NOT_FOUND": MissingFileError,
    "PERMISSION_DENIED": FileAccessError,
    "UNAUTHENTICATED": FileAccessError,
    "ABORTED": StateError,
    "INTERNAL": StateError,
    "CANCELLED": StateError,
}


def from_status(code: str, message: str, cause: BaseException | None) -> BaseException:
    """The exception for a native status."""
    if cause is not None and not isinstance(cause, Exception):
        return cause  # Such as KeyboardInterrupt.
    if isinstance(cause, RaisedForUserError) and cause.__cause__ is not None:
        return cause.__cause__
    from_transform = code == "UNKNOWN" and cause is not None
    error = (TransformError if from_transform else _BY_CODE.get(code, FileError))(message)
    error.__cause__ = cause
    if isinstance(error, LimitError):
        error._too_many_lost_frames = code == "TOO_MANY_LOST_FRAMES"
    return error
