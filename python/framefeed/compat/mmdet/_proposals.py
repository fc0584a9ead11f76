"""Region proposals from files that run no code."""

import io
import math
import os
import pickle
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._errors import ConfigError, DecodeError
from framefeed._sources import Path, Source


def load_proposals(path: Path) -> list[NDArray[Any]]:
    """An (n, 4) or (n, 5) array for each image, from an .npz file or a pickled list.

    A pickle may hold only lists and numeric arrays.
    """
    name = os.fsdecode(path)
    source = Source(name).native
    return _from_npz(source) if source.read(0, 2) == b"PK" else _from_pickle(name, source)


def _from_npz(source: _native.Source) -> list[NDArray[Any]]:
    try:
        file = _native.ProposalArrays(source)
        return [
            np.frombuffer(bytearray(data), dtype).reshape(shape, order="F" if by_column else "C")
            for dtype, shape, by_column, data in map(file.read, range(file.size()))
        ]
    except DecodeError as error:
        raise ConfigError(str(error)) from error


def _from_pickle(name: str, source: _native.Source) -> list[NDArray[Any]]:
    with _open(name, source) as file:
        try:
            entries = _Unpickler(file).load()
            if not isinstance(entries, list):
                raise pickle.UnpicklingError("it is not a list")
            arrays = [
                entry.array if isinstance(entry, _Array) else np.asarray(entry) for entry in entries
            ]
        except Exception as error:
            raise ConfigError(f"{name}: cannot read proposals: {error}") from error
    for number, array in enumerate(arrays):
        try:
            arrays[number] = array.reshape(_native.proposal_shape(array.dtype.str, array.shape))
        except ConfigError as error:
            raise ConfigError(f"{name}: entry {number} is wrong: {error}") from None
    return arrays


def _open(name: str, source: _native.Source) -> BinaryIO:
    # Proposals run to gigabytes, so a local file is not held in memory beside its arrays.
    return open(name, "rb") if os.path.isfile(name) else io.BytesIO(source.read(0, source.size()))


class _Type:
    """Stands in for numpy.dtype, whose own unpickling admits Python objects."""

    def __init__(self, code: str, *_: object) -> None:
        self.dtype = np.dtype(code)
        if self.dtype.kind not in "fiu":
            raise pickle.UnpicklingError(f"it holds an array of {self.dtype}")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array:
    """Stands in for numpy.ndarray, so that an array is only ever a view of the file's bytes."""

    def __init__(self, *_: object) -> None:
        self.array: NDArray[Any] = np.zeros(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, kind, by_column, data = state[-4:]
        self._fill(data, kind, shape, "F" if by_column else "C")

    def _fill(
        self, data: Any, kind: _Type, shape: tuple[int, ...], order: Any, *_: object
    ) -> "_Array":
        # Python 2 wrote bytes as text.
        values = np.frombuffer(
            _latin1(data) if isinstance(data, str) else data, kind.dtype, math.prod(shape)
        )
        self.array = values.reshape(shape, order=order).astype(kind.dtype.newbyteorder("="))
        return self


def _latin1(text: str, *_: object) -> bytes:
    return text.encode("latin1")


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file, encoding="latin1")

    def find_class(self, module: str, name: str) -> Any:
        stand_ins = {
            ("numpy", "dtype"): _Type,
            ("numpy", "ndarray"): _Array,
            ("numpy", "_reconstruct"): _Array,
            ("numpy", "_frombuffer"): lambda *parts: _Array()._fill(*parts),
            ("_codecs", "encode"): _latin1,
            ("__builtin__", "bytes"): lambda: b"",
        }
        found = stand_ins.get((module.partition(".")[0], name))
        if found is None:
            raise pickle.UnpicklingError(
                f"it holds a {module}.{name}, and only lists and numeric arrays are allowed"
            )
        # A fresh function, so that the file cannot set attributes of these classes.
        return lambda *arguments: found(*arguments)  # type: ignore[operator]
