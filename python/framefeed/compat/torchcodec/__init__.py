"""torchcodec's interface. Import this in its place, or call `install` for code that imports it."""

from framefeed.compat.torchcodec import decoders, encoders, samplers, transforms
from framefeed.compat.torchcodec._frames import AudioSamples, Frame, FrameBatch
from framefeed.compat.torchcodec._installing import VERSION, install

# The release whose interface this is.
__version__ = VERSION

# transformers takes a missing value to mean that FFmpeg could not be loaded.
ffmpeg_major_version = 8

__all__ = [
    "AudioSamples",
    "Frame",
    "FrameBatch",
    "decoders",
    "encoders",
    "install",
    "samplers",
    "transforms",
]
