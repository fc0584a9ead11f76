"""Paths, URLs, bytes and file objects as native byte sources."""

import io
import os
import threading
import weakref
from typing import IO, Any, TypeAlias

from framefeed import _native
from framefeed._errors import ConfigError

Path: TypeAlias = str | os.PathLike[str]
SourceLike: TypeAlias = Path | bytes | bytearray | memoryview | IO[bytes]


def absolute(path: Path) -> str:
    """A URL as it is, and a path so that it outlasts a change of the working folder."""
    return _native.join_path(os.getcwd(), os.fsdecode(path))


class _FileObject:
    """Positional reads from a seekable object."""

    # One lock for all, as several readers may share an object and its position.
    _lock = threading.RLock()

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._descriptor = None
        with self._lock:
            file.seek(0, os.SEEK_END)
            self.size = file.tell()
        # Forked processes share a real file's position, so that one is read without using it.
        if isinstance(getattr(file, "raw", file), io.FileIO):
            self._descriptor = os.dup(file.fileno())
            # A daemon thread may still read while the interpreter exits.
            weakref.finalize(self, os.close, self._descriptor).atexit = False

    def read(self, offset: int, count: int) -> bytes:
        parts = []
        while count > 0 and (part := self._read_some(offset, count)):
            parts.append(part)
            offset += len(part)
            count -= len(part)
        return b"".join(parts)

    def _read_some(self, offset: int, count: int) -> bytes:
        if self._descriptor is not None:
            return os.pread(self._descriptor, count, offset)
        with self._lock:
            self._file.seek(offset)
            return self._file.read(count)


os.register_at_fork(after_in_child=lambda: setattr(_FileObject, "_lock", threading.RLock()))


class Source:
    """An open source. A path pickles as its absolute form, and anything else as its bytes."""

    def __init__(self, source: SourceLike) -> None:
        self._stored: str | bytes | _FileObject
        if isinstance(source, str | os.PathLike):
            path = os.fsdecode(source)
            self.name = _native.without_secrets(_native.join_path("", path))
            self.native = _native.Source.file(path)
            self._stored = path if _native.is_url(path) else os.path.realpath(path)
        elif isinstance(source, bytes | bytearray | memoryview | io.BytesIO):
            self.name = "<bytes>"
            self._stored = source.getvalue() if isinstance(source, io.BytesIO) else bytes(source)
            self.native = _native.Source.memory(self.name, self._stored)
        elif _is_seekable_binary(source):
            self.name = str(getattr(source, "name", "<file object>"))
            self._stored = _FileObject(source)
            self.native = _native.Source.callback(self.name, self._stored.size, self._stored.read)
        else:
            raise ConfigError(
                f"a source is a path, bytes or a seekable binary file, not {source!r}"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        stored = self._stored
        return Source, (stored.read(0, stored.size) if isinstance(stored, _FileObject) else stored,)


def _is_seekable_binary(file: Any) -> bool:
    if isinstance(file, io.TextIOBase) or not (hasattr(file, "read") and hasattr(file, "seek")):
        return False
    return not hasattr(file, "seekable") or bool(file.seekable())
