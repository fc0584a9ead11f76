"""decord's interface. Import this in its place, or call `install` for code that imports decord."""

import sys

from framefeed.compat.decord import (
    _errors,
    audio_reader,
    av_reader,
    bridge,
    logging,
    ndarray,
    video_loader,
    video_reader,
)
from framefeed.compat.decord._errors import DECORDError, DECORDLimitReachedError
from framefeed.compat.decord.audio_reader import AudioReader
from framefeed.compat.decord.av_reader import AVReader
from framefeed.compat.decord.ndarray import cpu, gpu
from framefeed.compat.decord.video_loader import VideoLoader
from framefeed.compat.decord.video_reader import VideoReader

# The release whose interface this is.
__version__ = "0.6.0"

__all__ = [
    "AVReader",
    "AudioReader",
    "DECORDError",
    "DECORDLimitReachedError",
    "VideoLoader",
    "VideoReader",
    "bridge",
    "cpu",
    "gpu",
    "install",
    "logging",
    "ndarray",
]

nd = ndarray


def install() -> None:
    """Makes `import decord` and `importlib.util.find_spec("decord")` give this package."""
    sys.modules["decord"] = sys.modules[__name__]
    for module in (audio_reader, av_reader, bridge, logging, ndarray, video_loader, video_reader):
        sys.modules["decord." + module.__name__.rpartition(".")[2]] = module
    # Programs import the error classes from decord's private modules.
    for name in ("decord.base", "decord._ffi", "decord._ffi.base"):
        sys.modules[name] = _errors
