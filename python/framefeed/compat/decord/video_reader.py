"""decord's VideoReader."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

import framefeed
from framefeed._sources import Source
from framefeed.compat.decord._errors import decord_errors
from framefeed.compat.decord.bridge import bridge_out
from framefeed.compat.decord.ndarray import CPU, DECORDContext, device_of


def whole_source(uri: Any) -> Any:
    """A path as it is, and a file object read to its end."""
    return uri.read() if hasattr(uri, "read") else uri


class _NativeReader(framefeed.VideoReader):
    """It takes any of the native options, also those that only this package needs."""

    def __init__(self, source: Any, **options: Any) -> None:
        self.__setstate__((Source(source), options, 0))


class VideoReader:
    """Frames by index.

    A lost frame is an error, but for the last frames of a stream that is cut short. A `fault_tol`
    from 0 up is instead the count or fraction of lost frames that the last good one may replace.
    """

    def __init__(
        self,
        uri: Any,
        ctx: DECORDContext = CPU,
        width: int = -1,
        height: int = -1,
        num_threads: int = 0,
        fault_tol: float | str = -1,
    ) -> None:
        device = device_of(ctx)
        tolerance = float(fault_tol)
        # Natively, 0 makes a lost frame a plain error; here it is a limit, which no frame fits in.
        limit = 0 if tolerance < 0 else tolerance or 1e-18
        with decord_errors():
            self._reader = _NativeReader(
                whole_source(uri),
                width=width,
                height=height,
                threads=max(num_threads, 0),
                fault_tolerance=limit,
                tolerate_cut_end=True,
                device=str(device),
            )
        self._warned = False

    def _read(self, read: Callable[..., NDArray[Any]], *arguments: Any) -> Any:
        with decord_errors():
            frames = read(*arguments)
        if not self._warned and 4 * self.fault_count > len(self):
            self._warned = True
            logging.getLogger("framefeed").warning(
                "%r: over a quarter of its frames are lost", self._reader
            )
        return bridge_out(frames)

    @property
    def fault_count(self) -> int:
        """How many lost frames have been replaced so far."""
        return len(self._reader.substituted_frames)

    def __len__(self) -> int:
        return len(self._reader)

    def __getitem__(self, idx: SupportsIndex | slice) -> Any:
        return self._read(self._reader.__getitem__, idx)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def get_batch(self, indices: Iterable[SupportsIndex]) -> Any:
        """Frames as (n, H, W, 3), in the order asked."""
        return self._read(self._reader.get_batch, whole_numbers(indices))

    def next(self) -> Any:
        """The frame at the cursor, which moves on."""
        return self._read(self._reader.next)

    def seek(self, pos: int) -> None:
        """Moves the cursor to the last key frame up to `pos`."""
        self._reader.seek(pos, key_frame=True)

    def seek_accurate(self, pos: int) -> None:
        """Moves the cursor to `pos`."""
        self._reader.seek(pos)

    def skip_frames(self, num: int = 1) -> None:
        """Moves the cursor forward."""
        self._reader.skip(num)

    def get_key_indices(self) -> list[int]:
        """The key frames, ascending."""
        return self._reader.key_frames

    def get_avg_fps(self) -> float:
        """The average frame rate."""
        return self._reader.fps

    def get_frame_timestamp(self, idx: Any) -> NDArray[np.float32]:
        """Start and end in seconds: (2,) for one frame, and (n, 2) for several."""
        indices = np.asarray(range(len(self))[idx] if isinstance(idx, slice) else idx)
        times = self._reader.timestamps(whole_numbers(indices.ravel()))
        return times.astype(np.float32).reshape(*indices.shape, 2)


def whole_numbers(indices: Any) -> NDArray[np.int64]:
    """Truncates as decord does, since callers pass the floats of a linspace."""
    return np.array(indices.tolist() if hasattr(indices, "tolist") else list(indices), np.int64)
