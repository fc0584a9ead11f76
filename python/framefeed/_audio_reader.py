"""The sound of a video or audio file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._closing import Closing
from framefeed._sources import Source, SourceLike


class AudioReader(Closing):
    """A file's best audio stream, as float32 arrays of shape (channels, samples).

    Time 0 is when the file's video starts or, without one, its sound.

    Args:
        source: A path, bytes, or a seekable binary file.
        sample_rate: Samples per second. By default the stream's own.
        channels: 1 mixes down to mono. None keeps the stream's own.
    """

    _held = ("_audio", "_arguments")

    def __init__(
        self, source: SourceLike, sample_rate: int | None = None, channels: int | None = 1
    ) -> None:
        self._open(Source(source), sample_rate, channels, None)

    @staticmethod
    def _of(*arguments: Any) -> "AudioReader":
        reader = AudioReader.__new__(AudioReader)
        reader._open(*arguments)
        return reader

    def _open(
        self, source: Source, rate: int | None, channels: int | None, origin: float | None
    ) -> None:
        self._arguments = source, rate, channels, origin
        self._audio = _native.Audio(source.native, rate or 0, channels or 0, origin, True)

    def __reduce__(self) -> tuple[Any, ...]:
        return AudioReader._of, tuple(self._arguments)

    @property
    def sample_rate(self) -> int:
        """Samples per second of the output."""
        return self._audio.sample_rate()

    @property
    def channels(self) -> int:
        """Channels of the output."""
        return self._audio.channels()

    @property
    def start_time(self) -> float:
        """When the first sample sounds, in seconds."""
        return self._audio.start_time()

    def read(self, start: float, end: float) -> NDArray[np.float32]:
        """The samples from `start` up to `end` seconds, with silence where there is no sound."""
        return self._audio.read(start, end)

    def read_all(self) -> NDArray[np.float32]:
        """The whole stream, from its first sample."""
        return self._audio.read_all()
