"""Random access to the frames of one video."""

import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from framefeed import _native
from framefeed._arguments import as_index
from framefeed._audio_reader import AudioReader
from framefeed._errors import WrongArgumentError
from framefeed._frame_source import FrameSource
from framefeed._sources import Path, Source, SourceLike


def video_options(
    dtype: DTypeLike = "uint8",
    index_cache: Path | None = None,
    device: object = "cpu",
    **plain: Any,
) -> _native.VideoOptions:
    options = _native.VideoOptions()
    for name, value in plain.items():
        try:
            if value is not None:
                setattr(options, name, value)
        except TypeError:
            raise WrongArgumentError(f"{name} cannot be {value!r}") from None
    options.use_dtype(
        "bfloat16" if isinstance(dtype, str) and dtype == "bfloat16" else np.dtype(dtype).name
    )
    options.use_device(str(device))
    if index_cache is not None:
        options.use_index_cache(os.fsdecode(index_cache))
    return options


class VideoReader(FrameSource):
    """Exact random access to a video, as upright RGB arrays of shape (H, W, 3).

    Frame i is the i-th picture that a sequential decode shows; negative indices count from the end.
    A reader pickles, and may be shared between threads and used after a fork.

    Args:
        source: A path, a URL, bytes, or a seekable binary file.
        width: The output's width. By default the video's own, whatever `height` is.
        height: The output's height, likewise.
        threads: Decoder threads. 0 means the usable cores, up to 8.
        stream: The video stream's number among all streams. By default, the one ffmpeg picks.
        dtype: uint8, or float32, float16 or "bfloat16" from 0 to 1. Floats keep the depth of
            10-bit video.
        tone_map: Maps HDR video to BT.709.
        square_pixels: Stretches the picture by its sample aspect ratio.
        fault_tolerance: How many lost frames may be replaced by the last good one: a count, a
            fraction of the video, or -1 for any number. With 0, a lost frame is a DecodeError.
        index_cache: A folder that keeps the video's index between runs.
        index_by_decoding: Decodes the whole video to index it, trusting nothing else.
        device: "cpu" or, experimentally, a GPU such as "cuda:0". Frames are then DeviceArrays.
    """

    _held = ("_frames", "_video", "_source")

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
        device: object = "cpu",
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
            "device": str(device),
        }
        self.__setstate__((Source(source), options, 0))

    def __getstate__(self) -> tuple[Source, dict[str, Any], int]:
        return self._source, self._options, self.position

    def __setstate__(self, state: tuple[Source, dict[str, Any], int]) -> None:
        self._source, self._options, position = state
        self._video = _native.Video(self._source.native, video_options(**self._options))
        self._frames = self._video
        if position:
            self.skip(position)

    def __repr__(self) -> str:
        if self.closed:
            return "<VideoReader, closed>"
        return (
            f"<VideoReader {self._source.name!r}: {len(self)} frames of {self.width}x{self.height}>"
        )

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
        (self._video.seek_to_key_frame if key_frame else self._video.seek)(as_index(index))

    def skip(self, count: int = 1) -> None:
        """Moves the cursor forward, at most to the end."""
        self._video.skip(as_index(count))

    @property
    def key_frames(self) -> list[int]:
        """The frames that are cheapest to reach, ascending from 0."""
        return self._video.key_frames()

    def audio(self, sample_rate: int | None = None, channels: int | None = 1) -> AudioReader:
        """A reader for the file's sound, on the clock of these frames."""
        reader = AudioReader.__new__(AudioReader)
        reader._arguments = self._source, sample_rate, channels, self._video.start_time()
        reader._audio = self._video.audio(sample_rate or 0, channels or 0)
        return reader

    @property
    def substituted_frames(self) -> list[int]:
        """The lost frames that `fault_tolerance` has replaced so far in this process."""
        return self._video.substituted_frames()

    @property
    def frames_decoded_on_cpu(self) -> int:
        """With a GPU, how many frames so far NVDEC could not give."""
        return self._video.frames_uploaded()

    @property
    def cpu_fallback_reason(self) -> str | None:
        """Why NVDEC could not give them. None until it has failed to."""
        return self._video.cpu_fallback_reason() or None
