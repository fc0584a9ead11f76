"""A folder of images as the frames of a video."""

import os
from typing import Any

from framefeed import _native
from framefeed._frame_source import FrameSource
from framefeed._sources import Path


class FrameFolderReader(FrameSource):
    """The images directly in a folder, read as VideoReader reads a video.

    Numbers in their names go by value, so 2.jpg precedes 10.jpg, and hidden files are left out. All
    must have one size. A reader pickles, and may be shared between threads and used after a fork.

    Args:
        folder: The folder.
        fps: The rate at which the frames were taken.
        suffix: Takes only names that end like this, in any letter case. By default, every image.
        cache_bytes: Keeps the latest frames decoded, up to this much.
    """

    _opencv_flavour = False

    def __init__(
        self, folder: Path, fps: float = 30, *, suffix: str = "", cache_bytes: int = 256 << 20
    ) -> None:
        self._arguments = (
            os.path.join(os.getcwd(), os.fsdecode(folder)),
            float(fps),
            suffix,
            cache_bytes,
        )
        self.__setstate__(self._arguments)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[str, float, str, int]) -> None:
        self._arguments = arguments
        self._frames = _native.open_frame_folder(*arguments, self._opencv_flavour)

    def __repr__(self) -> str:
        return f"<FrameFolderReader {self._arguments[0]!r}: {len(self)} frames>"
