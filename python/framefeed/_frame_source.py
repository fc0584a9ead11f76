"""What videos and folders of frames have in common."""

import operator
from collections.abc import Iterable, Iterator
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._arguments import index_list
from framefeed._closing import Closing
from framefeed._errors import ConfigError

TimeMode = Literal["on_screen", "nearest"]


def _side(length: Any) -> int:
    if not (isinstance(length, SupportsIndex) and 0 < operator.index(length) < 2**31):
        raise ConfigError(f"a side must be a positive whole number, not {length!r}")
    return operator.index(length)


class FrameSource(Closing):
    """Numbered RGB frames of one size. Negative indices count from the end."""

    _frames: _native.Frames
    _held: tuple[str, ...] = ("_frames",)

    def __len__(self) -> int:
        return self._frames.size()

    @property
    def height(self) -> int:
        """The height of the output."""
        return self._frames.frame_size()[0]

    @property
    def width(self) -> int:
        """The width of the output."""
        return self._frames.frame_size()[1]

    @property
    def fps(self) -> float:
        """The average frame rate."""
        return self._frames.fps()

    @property
    def duration(self) -> float:
        """When the last frame ends, in seconds from the first."""
        return self._frames.duration()

    def __getitem__(self, index: SupportsIndex | slice) -> NDArray[Any]:
        """One frame, or a batch for a slice."""
        if isinstance(index, slice):
            return self.get_batch(range(len(self))[index])
        frame: NDArray[Any] = self.get_batch([operator.index(index)])[0]
        return frame

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """Every frame from the first, wherever the cursor is."""
        return (self[index] for index in range(len(self)))

    def get_batch(
        self,
        indices: Iterable[SupportsIndex],
        *,
        size: int | tuple[int, int] | None = None,
        short_side: int | None = None,
    ) -> NDArray[Any]:
        """Frames as (n, H, W, 3).

        Args:
            indices: They may come in any order and repeat.
            size: Resizes these frames to (height, width), or to a square.
            short_side: Instead, resizes them to this short side and keeps their shape.
        """
        if size is None and short_side is None:
            return self._frames.get_batch(index_list(indices))
        if size is not None and short_side is not None:
            raise ConfigError("give either size or short_side")
        if short_side is not None:
            size = _native.with_short_side(self._frames.frame_size(), _side(short_side))
        sides = list(size) if isinstance(size, Iterable) else [size, size]
        if len(sides) != 2:
            raise ConfigError(f"size must be a number or (height, width), not {size!r}")
        return self._frames.get_resized(index_list(indices), _side(sides[0]), _side(sides[1]))

    def get_clips(self, clips: Iterable[Iterable[SupportsIndex]]) -> list[NDArray[Any]]:
        """A batch for each list of indices, all from one decoding pass."""
        return self._frames.get_clips([index_list(clip) for clip in clips])

    def timestamps(self, indices: Iterable[SupportsIndex] | None = None) -> NDArray[np.float64]:
        """When frames start and end, as (n, 2) seconds from the first frame. By default, all."""
        return self._frames.timestamps(index_list(range(len(self)) if indices is None else indices))

    def index_at(
        self, seconds: float, *, mode: TimeMode = "on_screen", tolerance: float | None = None
    ) -> int:
        """The frame for a time.

        Args:
            seconds: From the first frame.
            mode: The frame that is "on_screen" then, or the one whose start is "nearest".
            tolerance: For "nearest": it is an error if no frame starts within this many seconds.
        """
        if mode == "nearest":
            return self._frames.index_nearest(seconds, tolerance)
        if mode != "on_screen":
            raise ConfigError(f"mode must be 'on_screen' or 'nearest', not {mode!r}")
        if tolerance is not None:
            raise ConfigError("tolerance needs mode='nearest'")
        return self._frames.index_at(seconds)

    def get_at(
        self,
        seconds: Iterable[float],
        *,
        mode: TimeMode = "on_screen",
        tolerance: float | None = None,
    ) -> NDArray[Any]:
        """The frames that `index_at` finds for these times."""
        return self.get_batch(
            [self.index_at(time, mode=mode, tolerance=tolerance) for time in seconds]
        )

    def indices_at_fps(self, fps: float, start: float = 0, end: float | None = None) -> list[int]:
        """The frames on screen every 1 / `fps` seconds, from `start` until `end` or the last."""
        return self._frames.indices_at_rate(fps, start, end)
