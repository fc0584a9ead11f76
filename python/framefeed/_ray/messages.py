"""What travels between a loader and its workers."""

import hashlib
import io
import pickle
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from ray import cloudpickle

from framefeed import _native
from framefeed._errors import ConfigError

# A smaller array costs less within the pickle than as a buffer of its own.
_LEAST_BUFFER = 1 << 16


class Job(NamedTuple):
    """All that a worker needs to open a loader's config."""

    version: str
    config: bytes
    fingerprint: int
    code: bytes  # The config's Python objects, and the registered transforms that it names.

    def key(self) -> bytes:
        """Loaders with one key, such as a run's ranks, share one open dataset on each worker."""
        return hashlib.sha256(repr(self[:-1]).encode() + self.code).digest()


def job_of(config: bytes, fingerprint: int, objects: list[Any], named: dict[str, Any]) -> Job:
    try:
        code = cloudpickle.dumps((objects, named))
    except Exception as error:
        raise ConfigError(
            f"the config's Python objects must reach the workers, but cannot be pickled: {error}"
        ) from error
    return Job(_native.VERSION, config, fingerprint, code)


class Packed(NamedTuple):
    """A pickle, with its large arrays apart so that Ray moves them as they are."""

    pickled: bytes
    buffers: list[NDArray[np.uint8]]


def pack(value: object) -> Packed:
    buffers = []

    def stays_within(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < _LEAST_BUFFER:
            return True
        buffers.append(np.frombuffer(buffer.raw(), np.uint8))
        return False

    file = io.BytesIO()
    try:
        _Pickler(file, protocol=5, buffer_callback=stays_within).dump(value)
    except Exception as error:
        raise ConfigError(
            f"a batch must travel from its worker, but cannot be pickled: {error}"
        ) from error
    return Packed(file.getvalue(), buffers)


def unpack(packed: Packed, allocate: Callable[[int], NDArray[np.uint8]]) -> Any:
    """The arrays are copied, since Ray's are read-only, and a kept one would fill its store."""
    copies = [allocate(len(buffer)) for buffer in packed.buffers]
    for copy, buffer in zip(copies, packed.buffers, strict=True):
        np.copyto(copy, buffer)
    return pickle.loads(packed.pickled, buffers=copies)


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    """It keeps an exception's cause and the text of its traceback, which pickle leaves out."""

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, BaseException):
            return super().reducer_override(value)
        try:
            bare = cloudpickle.dumps(value)
            pickle.loads(bare)  # It fails for a class whose __init__ has other arguments.
        except Exception:
            bare = pickle.dumps(RuntimeError(repr(value)))
        frames = "".join(traceback.format_tb(value.__traceback__))
        return _restored_error, (bare, value.__cause__, frames)


def _restored_error(bare: bytes, cause: BaseException | None, frames: str) -> BaseException:
    error: BaseException = pickle.loads(bare)
    error.__cause__ = cause
    if frames:
        error.add_note(f"Traceback on the worker:\n{frames.rstrip()}")
    return error
