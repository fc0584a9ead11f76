"""torchcodec's VideoDecoder."""

import dataclasses
import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import torch

from framefeed._arguments import index_list
from framefeed._current_gpu import current_gpu
from framefeed._errors import ConfigError, OutOfRangeError
from framefeed._video_reader import VideoReader
from framefeed.compat.torchcodec._errors import torchcodec_errors
from framefeed.compat.torchcodec._frames import Frame, FrameBatch
from framefeed.compat.torchcodec._lacking import refuse
from framefeed.compat.torchcodec._metadata import VideoStreamMetadata, header_of
from framefeed.compat.torchcodec._sources import plain_source
from framefeed.compat.torchcodec.transforms import _Edits

# What arithmetic with doubles may cost a time, in seconds.
_SLACK = 1e-9


@dataclasses.dataclass
class CpuFallbackStatus:
    """True once a decoder for a GPU has had to use the CPU."""

    status_known: bool = False
    _reason: str | None = None

    def __bool__(self) -> bool:
        return self._reason is not None

    def __str__(self) -> str:
        return f"the CPU decodes: {self._reason}" if self else "no fallback"


class VideoDecoder:
    """Frames as torch tensors, by index or by time on the stream's own clock.

    Every seek is exact, whatever `seek_mode` says.
    """

    @torchcodec_errors()
    def __init__(
        self,
        source: Any,
        *,
        stream_index: int | None = None,
        dimension_order: str = "NCHW",
        num_ffmpeg_threads: int = 1,
        device: Any = None,
        seek_mode: str = "exact",
        transforms: Sequence[Any] | None = None,
        output_dtype: Any = torch.uint8,
        custom_frame_mappings: Any = None,
    ) -> None:
        _check_choice("dimension_order", dimension_order, ("NCHW", "NHWC"))
        _check_choice("seek_mode", seek_mode, ("exact", "approximate"))
        _check_choice("output_dtype", output_dtype, (torch.uint8, torch.float32, "auto"))
        if custom_frame_mappings is not None:
            refuse("custom_frame_mappings, since it makes its own index")
        self._channels_first = dimension_order == "NCHW"
        self._device = str(torch.get_default_device() if device is None else device)
        if self._device == "cuda":
            self._device = f"cuda:{current_gpu()}"
        open_as = functools.partial(
            VideoReader,
            plain_source(source),
            threads=num_ffmpeg_threads,
            stream=stream_index,
            device=self._device,
        )
        self._reader = open_as(dtype="float32" if output_dtype == torch.float32 else "uint8")
        self.stream_index = self._reader._video.stream()
        if output_dtype == "auto":
            _, streams = self._reader._source.native.header()
            if streams[self.stream_index].get("bit_depth", 8) > 8:
                self._reader = open_as(dtype="float32")
        size = self._reader.height, self._reader.width
        self._edits = _Edits(transforms, size) if transforms else None
        self._begin = self._reader._video.start_time()
        self._end = self._begin + self._reader.duration
        self.metadata = self._describe()

    def _describe(self) -> VideoStreamMetadata:
        reader, stream = self._reader, self.stream_index
        metadata: VideoStreamMetadata = VideoStreamMetadata._lazily(
            lambda: header_of(reader._source).streams[stream],
            stream_index=stream,
            width=reader.width,
            height=reader.height,
            num_frames=len(reader),
            num_frames_from_content=len(reader),
            begin_stream_seconds=self._begin,
            begin_stream_seconds_from_content=self._begin,
            end_stream_seconds=self._end,
            end_stream_seconds_from_content=self._end,
            duration_seconds=reader.duration,
            average_fps=len(reader) / reader.duration,
        )
        return metadata

    @property
    def cpu_fallback(self) -> CpuFallbackStatus:
        """Whether the CPU has decoded frames for a GPU so far."""
        return CpuFallbackStatus(True, self._reader.cpu_fallback_reason)

    def __len__(self) -> int:
        return len(self._reader)

    def __getitem__(self, key: SupportsIndex | slice) -> torch.Tensor:
        if isinstance(key, slice):
            return self._pixels(list(range(len(self))[key]))
        return self._pixels([operator.index(key)])[0]

    def get_frame_at(self, index: SupportsIndex) -> Frame:
        """A negative index counts from the end."""
        frame = self.get_frames_at([int(index) if torch.is_tensor(index) else index])[0]
        return Frame(frame.data, float(frame.pts_seconds), float(frame.duration_seconds))

    def get_frames_at(self, indices: Iterable[SupportsIndex]) -> FrameBatch:
        """They may come in any order and repeat. A tensor's floats are truncated."""
        numbers = index_list(indices.long() if isinstance(indices, torch.Tensor) else indices)
        starts, ends = torch.from_numpy(self._reader.timestamps(numbers)).T
        return FrameBatch(self._pixels(numbers), starts + self._begin, ends - starts)

    def get_frames_in_range(self, start: int, stop: int, step: int = 1) -> FrameBatch:
        """The frames of that slice."""
        return self.get_frames_at(range(len(self))[start:stop:step])

    def get_frame_played_at(self, seconds: float) -> Frame:
        """The frame on screen then."""
        return self.get_frame_at(self._index_at(float(seconds)))

    @torchcodec_errors()
    def get_frames_played_at(self, seconds: Iterable[float]) -> FrameBatch:
        """The frame on screen at each time."""
        return self.get_frames_at([self._index_at(float(time)) for time in seconds])

    def get_frames_played_in_range(
        self, start_seconds: float, stop_seconds: float, fps: float | None = None
    ) -> FrameBatch:
        """The frames on screen from the start up to the stop or, with `fps`, at that rate."""
        starts_inside = self._begin - _SLACK <= start_seconds < self._end
        if not (starts_inside and start_seconds <= stop_seconds <= self._end + _SLACK):
            raise ConfigError(
                f"{self._reader._source.name}: {start_seconds} s to {stop_seconds} s is no span "
                f"within its {self._begin} s to {self._end} s"
            )
        if fps is not None:
            return self._resampled(start_seconds, stop_seconds, fps)
        first = self._index_at(start_seconds)
        if stop_seconds == start_seconds:
            return self.get_frames_at([])
        last = self._index_at(max(start_seconds, stop_seconds - 3 * _SLACK))
        return self.get_frames_in_range(first, last + 1)

    def get_all_frames(self, fps: float | None = None) -> FrameBatch:
        """Every frame or, with `fps`, those on screen at that rate."""
        return self.get_frames_played_in_range(self._begin, self._end, fps)

    @torchcodec_errors()
    def _resampled(self, start: float, stop: float, fps: float) -> FrameBatch:
        # This refuses a rate that is not positive, or that asks for too many frames.
        self._reader.indices_at_fps(fps, 0, stop - start)
        count = int((stop - start) * fps + 0.5)
        times = start + torch.arange(count, dtype=torch.float64) / fps
        pixels = self._pixels([self._index_at(time) for time in times.tolist()])
        return FrameBatch(pixels, times, torch.full_like(times, 1 / fps))

    def _index_at(self, seconds: float) -> int:
        if not self._begin - _SLACK <= seconds < self._end:
            raise OutOfRangeError(
                f"{self._reader._source.name}: {seconds} s is outside its span from "
                f"{self._begin} s up to {self._end} s"
            )
        elapsed = min(max(seconds - self._begin, 0), self._reader.duration - _SLACK)
        index = self._reader.index_at(elapsed)
        # The reader forgives a time that was rounded to milliseconds, and torchcodec does not.
        is_early = self._reader.timestamps([index])[0, 0] > elapsed + _SLACK
        return index - 1 if is_early else index

    @torchcodec_errors()
    def _pixels(self, indices: list[int]) -> torch.Tensor:
        if self._edits is None:
            frames = self._reader.get_batch(indices)
        else:
            clip = self._reader._frames.defer(indices)
            self._edits.apply(clip)
            frames = clip.render_on(self._device)
        pixels = torch.from_dlpack(frames)
        return pixels.permute(0, 3, 1, 2) if self._channels_first else pixels


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ConfigError(f"{name} must be one of {', '.join(map(str, choices))}, not {value}")
