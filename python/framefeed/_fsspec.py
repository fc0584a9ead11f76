"""URLs of every scheme that framefeed does not read by itself."""

import importlib
import os
import time
from collections.abc import Callable, Mapping
from typing import Any

from framefeed import _native

_Answer = tuple[str, Any]
# File systems differ in what they call it.
_VERSION_KEYS = ("etag", "ETag", "generation", "blob_id", "mtime", "LastModified", "created")


def _read_range(file_system: Any, path: str, start: int, end: int) -> bytes:
    """Fetches those bytes and no others."""
    fsspec = importlib.import_module("fsspec")
    if getattr(file_system.cat_file, "__func__", None) is not fsspec.AbstractFileSystem.cat_file:
        return bytes(file_system.cat_file(path, start=start, end=end))
    # The inherited cat_file opens a buffered file, which reads megabytes ahead. Not every file
    # system passes `cache_type` on to its files, so the file's cache is replaced instead.
    with file_system.open(path, "rb") as file:
        if isinstance(file, fsspec.spec.AbstractBufferedFile):
            file.cache = fsspec.caching.BaseCache(file.blocksize, file._fetch_range, file.size)
        file.seek(start)
        return bytes(file.read(end - start))


class Bridge:
    """An fsspec file system for native code, which caches blocks and notices changed objects.

    Args:
        options: The file system's storage options. fsspec's own configuration applies too.
        rewrite: From a URL as users write it to fsspec's form.
        retries: How often a failure that may pass is tried again.
    """

    def __init__(
        self,
        options: Mapping[str, Any] | None = None,
        rewrite: Callable[[str], tuple[str, dict[str, Any]]] = lambda url: (url, {}),
        retries: int = 3,
    ) -> None:
        self._options = dict(options or {})
        self._rewrite = rewrite
        self._retries = retries

    def fetch(self, url: str, first: int, count: int, is_open: bool) -> _Answer:
        """The object's size and version, and some of its bytes."""

        def read(file_system: Any, path: str) -> tuple[int, str, bytes]:
            # The version is asked for before the first bytes and after any others, so that no
            # change between two reads goes unnoticed.
            if is_open:
                data = _read_range(file_system, path, first, first + count)
                info = file_system.info(path)
            elif (info := file_system.info(path))["type"] == "directory":
                raise FileNotFoundError
            else:
                end = min(count, info["size"])
                data = _read_range(file_system, path, 0, end) if end else b""
            version = next((str(info[key]) for key in _VERSION_KEYS if info.get(key)), "")
            return int(info["size"]), version, data

        return self._ask(url, read)

    def names(self, folder: str, recursive: bool) -> _Answer:
        """As FileSystem::List."""

        def read(file_system: Any, path: str) -> list[str]:
            depth = None if recursive else 1
            found = file_system.find(path, maxdepth=depth, withdirs=not recursive, detail=True)
            prefix = path.rstrip("/") + "/"
            return [
                name.removeprefix(prefix).rstrip("/") + "/" * (info["type"] == "directory")
                for name, info in found.items()
                if name.startswith(prefix) and name != prefix
            ]

        return self._ask(folder, read)

    def _ask(self, url: str, read: Callable[[Any, str], Any]) -> _Answer:
        address, own_options = self._rewrite(url)
        options = self._options | own_options
        scheme = address.partition(":")[0].lower()
        try:
            fsspec = importlib.import_module("fsspec")
            kind = fsspec.get_filesystem_class(scheme)
        except (ImportError, ValueError) as error:
            return "failed", f"{scheme}:// needs fsspec and a package for that scheme: {error}"
        for attempt in range(self._retries + 1):
            time.sleep(min(0.125 * 2**attempt, 15) if attempt else 0)
            try:
                # Unlike url_to_fs, this takes "::" in a name as text.
                file_system = kind(**kind._get_kwargs_from_urls(address) | options)
                return "", read(file_system, kind._strip_protocol(address))
            except FileNotFoundError:
                return "missing", "there is no such file"
            except PermissionError:
                return "denied", "access is denied"
            except Exception as error:
                failure = f"{type(error).__name__}: {error}"
        for secret in (options.get(name) for name in ("key", "secret", "token", "password")):
            failure = failure.replace(str(secret), "...") if secret else failure
        return "failed", os.fsdecode(failure.encode(errors="replace"))


_native.add_file_system("", Bridge())
