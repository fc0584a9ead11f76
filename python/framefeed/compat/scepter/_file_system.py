"""scepter's file-system layer."""

import contextlib
import os
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import framefeed
from framefeed import _native
from framefeed.compat.scepter._file_clients import CLIENTS, Client, LocalFs


class FileSystem:
    """Hands each path to the client with the longest matching prefix.

    A URL without a client is read as everywhere else in framefeed.
    """

    def __init__(self) -> None:
        self._clients: dict[str, Client] = {}
        self._unregistered = Client({})
        self._local = LocalFs({}, start="")

    def init_fs_client(self, cfg: Any = None, logger: Any = None, overwrite: bool = True) -> str:
        """Registers the client that a config's NAME names, or a list's. Returns the last prefix."""
        if isinstance(cfg, Iterable) and not hasattr(cfg, "get"):
            return ["", *(self.init_fs_client(one, logger, overwrite) for one in cfg)][-1]
        cfg = cfg or {"NAME": "LocalFs"}
        if cfg.get("NAME") not in CLIENTS:
            raise framefeed.ConfigError(
                f"there is no client {cfg.get('NAME')!r}; choose from {list(CLIENTS)}"
            )
        client = CLIENTS[cfg.get("NAME")](cfg, logger)
        prefix = client.prefixes[0]
        if prefix in self._clients:
            if not overwrite:
                return prefix
            warnings.warn(f"{cfg.get('NAME')} replaces the client for {prefix!r}", stacklevel=2)
        client.install()
        self._clients |= dict.fromkeys(client.prefixes, client)
        return prefix

    def get_fs_client(self, target_path: Any, safe: bool = False) -> Client:
        """The client for a path. Clients are thread-safe, so `safe` changes nothing."""
        path = os.fsdecode(target_path)
        prefix = max((p for p in self._clients if path.startswith(p)), key=len, default="")
        if prefix:
            return self._clients[prefix]
        if _native.is_url(path) and not path.startswith("file://"):
            return self._unregistered
        return self._clients.get("", self._local)

    def get_from(
        self, target_path: Any, local_path: Any = None, wait_finish: bool = False
    ) -> AbstractContextManager[str]:
        """A context manager that gives the file at a local path."""
        return self.get_fs_client(target_path).get_from(target_path, local_path, wait_finish)

    def get_object(self, target_path: Any) -> AbstractContextManager[bytes]:
        """A context manager that gives the file's bytes."""
        return contextlib.nullcontext(self.get_fs_client(target_path).get_object(target_path))

    def exists(self, target_path: Any) -> bool:
        """Whether it is a file or a folder."""
        return self.get_fs_client(target_path).exists(target_path)

    def isfile(self, target_path: Any) -> bool:
        """Whether it is a file."""
        return self.get_fs_client(target_path).isfile(target_path)

    def isdir(self, target_path: Any) -> bool:
        """Whether it is a folder."""
        return self.get_fs_client(target_path).isdir(target_path)

    def size(self, target_path: Any) -> int:
        """A file's length in bytes."""
        return self.get_fs_client(target_path).size(target_path)


FS = FileSystem()
