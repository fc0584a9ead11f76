"""Folders that are read from the disk, and not from the page cache."""

import contextlib
import os
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """An empty folder that is removed afterwards. It is refused if it cannot be made cold."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=parent) as name:
        probe = Path(name, "probe")
        probe.write_bytes(os.urandom(1 << 16))
        drop_pages(probe.parent)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_inblock
        probe.read_bytes()
        if resource.getrusage(resource.RUSAGE_SELF).ru_inblock == before:
            raise SystemExit(f"{parent} is read from memory; set XDG_CACHE_HOME to a local disk")
        probe.unlink()
        yield probe.parent


def drop_pages(folder: Path) -> float:
    """Returns the seconds that it waited for written pages to reach the disk."""
    waited = 0.0
    for path in _files_in(folder):
        with path.open("rb") as file:
            # The kernel keeps pages that have not been written back.
            start = time.perf_counter()
            os.fsync(file)
            waited += time.perf_counter() - start
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return waited


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in _files_in(folder))


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
