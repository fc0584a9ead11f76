"""scepter's file-system clients. Registering one also makes every reader take its URLs."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterator
from typing import Any, ClassVar

import framefeed
from framefeed import _native
from framefeed._fsspec import Bridge

_CHUNK = 32 << 20


def _remove_if_ours(folder: str, process: int) -> None:
    if os.getpid() == process:
        shutil.rmtree(folder, ignore_errors=True)


class Client:
    """Reads whatever framefeed reads, by downloading it where a local path is wanted."""

    prefixes: tuple[str, ...] = ()
    required: ClassVar[tuple[str, ...]] = ()

    def __init__(self, cfg: Any, logger: Any = None) -> None:
        for key in self.required:
            if cfg.get(key) is None:
                raise framefeed.ConfigError(f"{type(self).__name__} needs {key}")
        self.cfg = cfg
        self._folder = cfg.get("TEMP_DIR")
        if self._folder is None or cfg.get("AUTO_CLEAN", False):
            # Only a folder of the client's own is ever removed.
            self._folder = os.path.join(self._folder or tempfile.gettempdir(), uuid.uuid4().hex)
            weakref.finalize(self, _remove_if_ours, self._folder, os.getpid())

    def install(self) -> None:
        """Makes native code follow this client's settings."""

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        """Downloads stay until the client goes."""

    def resolve(self, target_path: Any) -> str:
        """The path as framefeed's readers take it."""
        return os.fsdecode(target_path)

    def get_object(self, target_path: Any) -> bytes:
        """A whole file's bytes."""
        source = _native.Source.file(self.resolve(target_path))
        return source.read(0, source.size())

    def get_object_to_local_file(
        self, target_path: Any, local_path: Any = None, wait_finish: bool = False
    ) -> str:
        """Downloads a file, and returns where it is. It is never seen there in part."""
        path = self.resolve(target_path)
        source = _native.Source.file(path)
        if local_path is None:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            local_path = os.path.join(self._folder, self._local_name(path))
        local: str = os.fsdecode(local_path)
        os.makedirs(os.path.dirname(os.path.abspath(local)), exist_ok=True)
        partial = f"{local}.{uuid.uuid4().hex}"
        try:
            with open(partial, "wb") as file:
                for offset in range(0, source.size(), _CHUNK):
                    file.write(source.read(offset, _CHUNK))
            os.replace(partial, local)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.remove(partial)
        return local

    @contextlib.contextmanager
    def get_from(
        self, target_path: Any, local_path: Any = None, wait_finish: bool = False
    ) -> Iterator[str]:
        """The file at a local path."""
        yield self.get_object_to_local_file(target_path, local_path, wait_finish)

    def isfile(self, target_path: Any) -> bool:
        """Whether a file of that name can be opened. A failing network is an error."""
        try:
            _native.Source.file(self.resolve(target_path))
        except framefeed.FileError as error:
            if isinstance(error, FileNotFoundError) or self.isdir(target_path):
                return False
            raise
        return True

    def isdir(self, target_path: Any) -> bool:
        """Whether it is a folder."""
        return _native.is_folder(self.resolve(target_path))

    def exists(self, target_path: Any) -> bool:
        """Whether it is a file or a folder."""
        return self.isfile(target_path) or self.isdir(target_path)

    def size(self, target_path: Any) -> int:
        """A file's length in bytes."""
        return _native.Source.file(self.resolve(target_path)).size()

    def _local_name(self, path: str) -> str:
        name = _native.without_secrets(path).partition("?")[0].partition("#")[0].rpartition("/")[2]
        digest = hashlib.md5(os.fsencode(path), usedforsecurity=False).hexdigest()
        if self.cfg.get("ENABLE_MD5_PATH", True):
            return digest + os.path.splitext(name)[1]
        # Files of one name from different folders must not replace each other.
        return os.path.join(digest, name)


class LocalFs(Client):
    """Paths on this machine. Relative ones start where the process was when it was made."""

    prefixes = ("",)

    def __init__(self, cfg: Any, logger: Any = None, start: str | None = None) -> None:
        super().__init__(cfg, logger)
        self._start = os.getcwd() if start is None else start

    def resolve(self, target_path: Any) -> str:
        return _native.join_path(self._start, os.fsdecode(target_path).removeprefix("file://"))

    def get_object_to_local_file(
        self, target_path: Any, local_path: Any = None, wait_finish: bool = False
    ) -> str:
        """A file on disk is not copied, unless `local_path` names another place."""
        path = self.resolve(target_path)
        if local_path is None and os.path.exists(path):
            return path
        return super().get_object_to_local_file(path, local_path, wait_finish)


class HttpFs(Client):
    """http:// and https://."""

    prefixes = ("http://", "https://")

    def install(self) -> None:
        _native.set_http_retries(self.cfg.get("RETRY_TIMES", 10))


class _FsspecClient(Client):
    def _options(self) -> dict[str, Any]:
        return {}

    def _rewrite(self, url: str) -> tuple[str, dict[str, Any]]:
        return url, {}

    def install(self) -> None:
        bridge = Bridge(self._options(), self._rewrite, self.cfg.get("RETRY_TIMES", 10))
        _native.add_file_system(self.prefixes[0], bridge)


class AliyunOssFs(_FsspecClient):
    """oss://BUCKET/PREFIX, through fsspec and ossfs."""

    required = ("ENDPOINT", "BUCKET", "OSS_AK", "OSS_SK")

    def __init__(self, cfg: Any, logger: Any = None) -> None:
        super().__init__(cfg, logger)
        self.prefixes = (f"oss://{cfg.get('BUCKET')}/{cfg.get('PREFIX') or ''}",)

    def _options(self) -> dict[str, Any]:
        names = {"endpoint": "ENDPOINT", "key": "OSS_AK", "secret": "OSS_SK"}
        return {name: self.cfg.get(key) for name, key in names.items()}


class HuggingfaceFs(_FsspecClient):
    """hf://repo[:revision]@file, through fsspec and huggingface_hub."""

    prefixes = ("hf://",)

    def _rewrite(self, url: str) -> tuple[str, dict[str, Any]]:
        scheme, _, rest = url.partition("://")
        repository, at, file = rest.partition("@")
        if not at:
            return url, {}
        return f"{scheme}://{repository.replace(':', '@')}/{file}", {}


class ModelscopeFs(HuggingfaceFs):
    """ms://repo[:revision]@file[#token], through the fsspec file system registered as ms."""

    prefixes = ("ms://",)

    def _rewrite(self, url: str) -> tuple[str, dict[str, Any]]:
        address, _, token = url.partition("#")
        return super()._rewrite(address)[0], {"token": token} if token else {}


# No message may show the token, even before a client is made.
_native.hide_fragments_of(ModelscopeFs.prefixes[0])

CLIENTS = {
    kind.__name__: kind for kind in (LocalFs, HttpFs, AliyunOssFs, HuggingfaceFs, ModelscopeFs)
}
