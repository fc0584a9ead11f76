"""FFmpeg's own messages, which are off until a level is set."""

from framefeed import _native

QUIET = -8
PANIC = 0
FATAL = 8
ERROR = 16
WARNING = 24
INFO = 32
VERBOSE = 40
DEBUG = 48
TRACE = 56


def set_level(lvl: int = ERROR) -> None:
    """Shows FFmpeg's messages up to this level."""
    _native.set_ffmpeg_log_level(lvl)
