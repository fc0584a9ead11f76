"""torchcodec's samplers. Under one seed of torch's, they draw the same clips as the real ones.

Each gives a FrameBatch with the axes (clips, frames) in front. The sampling range is where clips
may start, and `policy` fills a clip that runs past the end: "repeat_last", "wrap" or "error".
"""

from collections.abc import Callable
from typing import Any

import torch

from framefeed._errors import ConfigError
from framefeed.compat.torchcodec._frames import FrameBatch
from framefeed.compat.torchcodec._video_decoder import VideoDecoder

__all__ = [
    "clips_at_random_indices",
    "clips_at_random_timestamps",
    "clips_at_regular_indices",
    "clips_at_regular_timestamps",
]


def clips_at_random_indices(
    decoder: VideoDecoder,
    *,
    num_clips: int = 1,
    num_frames_per_clip: int = 1,
    num_indices_between_frames: int = 1,
    sampling_range_start: int = 0,
    sampling_range_end: int | None = None,
    policy: str = "repeat_last",
) -> FrameBatch:
    """Clips that start at random frames."""
    clips = _Clips(decoder, num_frames_per_clip, num_indices_between_frames, policy)
    first, end = clips.index_range(sampling_range_start, sampling_range_end)
    return clips.at_indices(torch.randint(first, end, (_positive("num_clips", num_clips),)))


def clips_at_regular_indices(
    decoder: VideoDecoder,
    *,
    num_clips: int = 1,
    num_frames_per_clip: int = 1,
    num_indices_between_frames: int = 1,
    sampling_range_start: int = 0,
    sampling_range_end: int | None = None,
    policy: str = "repeat_last",
) -> FrameBatch:
    """Clips that start at evenly spaced frames."""
    clips = _Clips(decoder, num_frames_per_clip, num_indices_between_frames, policy)
    first, end = clips.index_range(sampling_range_start, sampling_range_end)
    count = _positive("num_clips", num_clips)
    return clips.at_indices(torch.linspace(first, end - 1, count, dtype=torch.int))


def clips_at_random_timestamps(
    decoder: VideoDecoder,
    *,
    num_clips: int = 1,
    num_frames_per_clip: int = 1,
    seconds_between_frames: float | None = None,
    sampling_range_start: float | None = None,
    sampling_range_end: float | None = None,
    policy: str = "repeat_last",
) -> FrameBatch:
    """Clips that start at random times."""
    clips = _Clips(decoder, num_frames_per_clip, seconds_between_frames, policy)
    first, end = clips.time_range(sampling_range_start, sampling_range_end)
    draws = torch.rand(_positive("num_clips", num_clips), dtype=torch.float64)
    return clips.at_times(draws * (end - first) + first)


def clips_at_regular_timestamps(
    decoder: VideoDecoder,
    *,
    seconds_between_clip_starts: float,
    num_frames_per_clip: int = 1,
    seconds_between_frames: float | None = None,
    sampling_range_start: float | None = None,
    sampling_range_end: float | None = None,
    policy: str = "repeat_last",
) -> FrameBatch:
    """Clips that start at a fixed interval."""
    clips = _Clips(decoder, num_frames_per_clip, seconds_between_frames, policy)
    first, end = clips.time_range(sampling_range_start, sampling_range_end)
    interval = _positive("seconds_between_clip_starts", seconds_between_clip_starts)
    starts = torch.arange(first, end, interval, dtype=torch.float64)
    return clips.at_times(starts[starts < end])


class _Clips:
    """Clips of one length. `step` is in frames or in seconds, and None means one frame's time."""

    def __init__(self, decoder: VideoDecoder, length: int, step: float | None, policy: str) -> None:
        if policy not in ("repeat_last", "wrap", "error"):
            raise ConfigError(f"policy must be repeat_last, wrap or error, not {policy}")
        if step is None:
            step = 1 / decoder.metadata.average_fps
        self._decoder, self._policy = decoder, policy
        self._length: int = _positive("num_frames_per_clip", length)
        self._step = _positive("the distance between frames", step)
        self._reach = (length - 1) * self._step  # From a clip's first frame to its last.

    def index_range(self, first: int, end: int | None) -> tuple[int, int]:
        frames = len(self._decoder)
        if end is None:
            end = max(frames - self._reach, 1)
        first, end = (bound + frames if bound < 0 else bound for bound in (first, end))
        _check_range(first, min(end, frames), 0)
        return first, min(end, frames)

    def time_range(self, first: float | None, end: float | None) -> tuple[float, float]:
        video = self._decoder.metadata
        first = video.begin_stream_seconds if first is None else first
        end = video.end_stream_seconds - self._reach if end is None else end
        end = min(end, video.end_stream_seconds)
        _check_range(first, end, video.begin_stream_seconds)
        return first, end

    def at_indices(self, starts: torch.Tensor) -> FrameBatch:
        return self._read(starts, len(self._decoder), self._decoder.get_frames_at)

    def at_times(self, starts: torch.Tensor) -> FrameBatch:
        end = self._decoder.metadata.end_stream_seconds
        return self._read(starts, end, self._decoder.get_frames_played_at)

    def _read(
        self, starts: torch.Tensor, end: float, get: Callable[[Any], FrameBatch]
    ) -> FrameBatch:
        frames = get([place for start in starts.tolist() for place in self._places(start, end)])
        parts = frames.data, frames.pts_seconds, frames.duration_seconds
        return FrameBatch(*(part.unflatten(0, (len(starts), self._length)) for part in parts))

    def _places(self, start: float, end: float) -> list[float]:
        wanted = (start + number * self._step for number in range(self._length))
        inside = [place for place in wanted if place < end]
        if len(inside) < self._length and self._policy == "error":
            raise ConfigError(f"the clip from {start} runs past the end, and the policy is error")
        if self._policy == "wrap":
            return [inside[number % len(inside)] for number in range(self._length)]
        return inside + inside[-1:] * (self._length - len(inside))


def _positive(name: str, value: Any) -> Any:
    if not value > 0:
        raise ConfigError(f"{name} must be positive, not {value}")
    return value


def _check_range(first: float, end: float, earliest: float) -> None:
    if not earliest <= first < end:
        raise ConfigError(f"no clip can start in the sampling range from {first} up to {end}")
