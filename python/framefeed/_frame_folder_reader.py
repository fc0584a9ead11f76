"""A folder of images as the frames of a video."""

from typing import Any

from framefeed import _native
from framefeed._frame_source import FrameSource
from framefeed._sources import Path, absolute


class FrameFolderReader(FrameSource):
    """The images directly in a folder, read as VideoReader reads a video.

    Numbers in their names go by value, so 2.jpg precedes 10.jpg, and hidden files are left out. All
    must have one size. A reader pickles, and may be shared between threads and used after a fork.

    Args:
        folder: The folder.
        fps: The rate at which the frames were taken.
        suffix: Takes only names that end like this, in any letter case. By default, every image.
        cache_bytes: Keeps the latest frames decoded, up to this much.
        device: As for VideoReader. A GPU keeps no frames.
    """

    _opencv_flavour = False

    def __init__(
        self,
        folder: Path,
        fps: float = 30,
        *,
        suffix: str = "",
        cache_bytes: int = 256 << 20,
        device: object = "cpu",
    ) -> None:
        self._arguments = (
            absolute(folder),
            float(fps),
            suffix,
            cache_bytes,
            str(device),
        )
        self.__setstate__(self._arguments)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments = arguments
        # A stored pickle may lack the device.
        folder, fps, suffix, cache_bytes = arguments[:4]
        device = arguments[4] if len(arguments) > 4 else "cpu"
        self._frames = _native.open_frame_folder(
            folder, fps, suffix, cache_bytes, self._opencv_flavour, device
        )

    def __repr__(self) -> str:
        if self.closed:
            return "<FrameFolderReader, closed>"
        folder = _native.without_secrets(self._arguments[0])
        return f"<FrameFolderReader {folder!r}: {len(self)} frames>"
