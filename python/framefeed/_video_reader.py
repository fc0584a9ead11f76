"""Random access to the frames of one video."""

import operator
import os
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from framefeed import _native
from framefeed._arguments import index_list
from framefeed._audio_reader import AudioReader
from framefeed._errors import ConfigError
from framefeed._sources import Path, Source, SourceLike


def video_options(
    dtype: DTypeLike = "uint8", index_cache: Path | None = None, **plain: Any
) -> _native.VideoOptions:
    options = _native.VideoOptions()
    for name, value in plain.items():
        if value is not None:
            setattr(options, name, value)
    if np.dtype(dtype) == np.float32:
        options.use_floats()
    elif np.dtype(dtype) != np.uint8:
        raise ConfigError(f"dtype must be uint8 or float32, not {dtype}")
    if index_cache is not None:
        options.use_index_cache(os.fsdecode(index_cache))
    return options


class VideoReader:
    """Exact random access to a video, as upright RGB arrays of shape (H, W, 3).

    Frame i is the i-th picture that a sequential decode shows; negative indices count from the end.
    A reader pickles, and may be shared between threads and used after a fork.

    Args:
        source: A path, bytes, or a seekable binary file.
        width: The output's width. By default the video's own, whatever `height` is.
        height: The output's height, likewise.
        threads: Decoder threads. 0 means the usable cores, up to 8.
        stream: The video stream's number among all streams. By default, the one ffmpeg picks.
        dtype: uint8, or float32 from 0 to 1, which keeps the depth of 10-bit video.
        tone_map: Maps HDR video to BT.709.
        square_pixels: Stretches the picture by its sample aspect ratio.
        fault_tolerance: How many lost frames may be replaced by the last good one: a count, a
            fraction of the video, or -1 for any number. With 0, a lost frame is a DecodeError.
        index_cache: A folder that keeps the video's index between runs.
        index_by_decoding: Decodes the whole video to index it, trusting nothing else.
    """

    def __init__(
        self,
        source: SourceLike,
        width: int | None = None,
        height: int | None = None,
        threads: int = 0,
        *,
        stream: int | None = None,
        dtype: DTypeLike = "uint8",
        tone_map: bool = False,
        square_pixels: bool = False,
        fault_tolerance: float = 0,
        index_cache: Path | None = None,
        index_by_decoding: bool = False,
    ) -> None:
        options = {
            "width": width,
            "height": height,
            "threads": threads,
            "stream": stream,
            "dtype": dtype,
            "tone_map": tone_map,
            "square_pixels": square_pixels,
            "fault_tolerance": fault_tolerance,
            "index_cache": index_cache,
            "index_by_decoding": index_by_decoding,
        }
        self.__setstate__((Source(source), options, 0))

    def __getstate__(self) -> tuple[Source, dict[str, Any], int]:
        return self._source, self._options, self.position

    def __setstate__(self, state: tuple[Source, dict[str, Any], int]) -> None:
        self._source, self._options, position = state
        self._video = _native.Video(self._source.native, video_options(**self._options))
        if position:
            self.skip(position)

    def __repr__(self) -> str:
        return (
            f"<VideoReader {self._source.name!r}: {len(self)} frames of {self.width}x{self.height}>"
        )

    def __len__(self) -> int:
        return self._video.size()

    @property
    def height(self) -> int:
        """The height of the output."""
        return self._video.frame_size()[0]

    @property
    def width(self) -> int:
        """The width of the output."""
        return self._video.frame_size()[1]

    @property
    def fps(self) -> float:
        """The average frame rate."""
        return self._video.fps()

    @property
    def duration(self) -> float:
        """When the last frame ends, in seconds from the first."""
        return self._video.duration()

    def __getitem__(self, index: SupportsIndex | slice) -> NDArray[Any]:
        """One frame, or a batch for a slice."""
        if isinstance(index, slice):
            return self.get_batch(range(len(self))[index])
        frame: NDArray[Any] = self.get_batch([operator.index(index)])[0]
        return frame

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """Every frame from the first, wherever the cursor is."""
        return (self[index] for index in range(len(self)))

    def get_batch(self, indices: Iterable[SupportsIndex]) -> NDArray[Any]:
        """Frames as (n, H, W, 3). Indices may come in any order and repeat."""
        return self._video.get_batch(index_list(indices))

    def get_clips(self, clips: Iterable[Iterable[SupportsIndex]]) -> list[NDArray[Any]]:
        """A batch for each list of indices, all from one decoding pass."""
        return self._video.get_clips([index_list(clip) for clip in clips])

    @property
    def position(self) -> int:
        """The cursor: the frame that `next` returns. Any read leaves it after its last frame."""
        return self._video.position()

    def next(self) -> NDArray[Any]:
        """The frame at the cursor, which moves on. Raises StopIteration at the end."""
        frame = self._video.next()
        if frame is None:
            raise StopIteration
        return frame

    def seek(self, index: int, *, key_frame: bool = False) -> None:
        """Moves the cursor to a frame or, with `key_frame`, to the last key frame up to it."""
        (self._video.seek_to_key_frame if key_frame else self._video.seek)(operator.index(index))

    def skip(self, count: int = 1) -> None:
        """Moves the cursor forward, at most to the end."""
        self._video.skip(operator.index(count))

    @property
    def key_frames(self) -> list[int]:
        """The frames that are cheapest to reach, ascending from 0."""
        return self._video.key_frames()

    def timestamps(self, indices: Iterable[SupportsIndex] | None = None) -> NDArray[np.float64]:
        """When frames start and end, as (n, 2) seconds from the first frame. By default, all."""
        return self._video.timestamps(index_list(range(len(self)) if indices is None else indices))

    def index_at(self, seconds: float) -> int:
        """The frame that is on screen at a time."""
        return self._video.index_at(seconds)

    def get_at(self, seconds: Iterable[float]) -> NDArray[Any]:
        """The frames that are on screen at these times."""
        return self.get_batch([self.index_at(time) for time in seconds])

    def indices_at_fps(self, fps: float, start: float = 0, end: float | None = None) -> list[int]:
        """The frames on screen every 1 / `fps` seconds, from `start` until `end` or the last."""
        return self._video.indices_at_rate(fps, start, end)

    def audio(self, sample_rate: int | None = None, channels: int | None = 1) -> AudioReader:
        """A reader for the file's sound, on the clock of these frames."""
        return AudioReader._of(self._source, sample_rate, channels, self._video.start_time())

    @property
    def substituted_frames(self) -> list[int]:
        """The lost frames that `fault_tolerance` has replaced so far in this process."""
        return self._video.substituted_frames()
