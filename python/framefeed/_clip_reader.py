"""Consecutive clips of one video."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, SupportsIndex, TypeAlias

from framefeed import _native
from framefeed._arguments import as_index
from framefeed._closing import Closing
from framefeed._errors import WrongArgumentError
from framefeed._frame_source import FrameSource

Seconds: TypeAlias = Fraction | float | str


class ClipReader(Closing):
    """Cuts a video into clips of one duration, and spreads frames evenly over each.

    Each item has `video` (T, H, W, 3), `frame_indices`, `frame_times`, `is_real_frame`, `fps`,
    `start_sec` and `end_sec`. A last clip that would run past the end is left out.

    Args:
        video: A VideoReader or FrameFolderReader.
        num_frames: Frames per clip.
        duration: Exact seconds, such as 2, 0.1 or "1001/500". A float counts as it prints.
        overlap: How long before a clip's end the next one starts. A negative value leaves gaps.
    """

    _held = ("_clips", "_frames", "_arguments")

    def __init__(
        self, video: FrameSource, num_frames: int, duration: Seconds, overlap: Seconds = 0
    ) -> None:
        if not isinstance(video, FrameSource):
            raise WrongArgumentError(
                f"ClipReader takes a VideoReader or a FrameFolderReader, not {type(video).__name__}"
            )
        self._arguments = video, num_frames, duration, overlap
        len(video)  # A closed reader raises here.
        self._frames = video._frames
        self._clips = _native.Clips(self._frames, num_frames, str(duration), str(overlap))

    def __reduce__(self) -> tuple[Any, ...]:
        return ClipReader, tuple(self._arguments)

    def __len__(self) -> int:
        return self._clips.size()

    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]:
        number = as_index(index)
        frames, indices, start, end = self._clips.get(number + len(self) if number < 0 else number)
        return {
            "video": frames,
            **self._frames.fields_of_clip(indices),
            "start_sec": start,
            "end_sec": end,
        }

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))
