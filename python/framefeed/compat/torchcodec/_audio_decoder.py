"""torchcodec's AudioDecoder."""

from typing import Any

import torch

from framefeed import _native
from framefeed._errors import ConfigError, OutOfRangeError
from framefeed._sources import Source
from framefeed.compat.torchcodec._errors import torchcodec_errors
from framefeed.compat.torchcodec._frames import AudioSamples
from framefeed.compat.torchcodec._lacking import refuse
from framefeed.compat.torchcodec._metadata import AudioStreamMetadata, header_of
from framefeed.compat.torchcodec._sources import plain_source

_AFTER_ANY_SOUND = 1e8  # In seconds.


class AudioDecoder:
    """A file's best audio stream, on the stream's own clock."""

    @torchcodec_errors()
    def __init__(
        self,
        source: Any,
        *,
        stream_index: int | None = None,
        sample_rate: int | None = None,
        num_channels: int | None = None,
    ) -> None:
        opened = Source(plain_source(source))
        header = header_of(opened)
        if header.best_audio_stream_index is None:
            raise ConfigError(f"{opened.name}: it has no audio stream")
        self.stream_index = header.best_audio_stream_index
        kinds = dict(enumerate(stream.media_type for stream in header.streams))
        if stream_index is not None and kinds.get(stream_index) != "audio":
            raise ConfigError(f"{opened.name}: stream {stream_index} is not an audio stream")
        if stream_index not in (None, self.stream_index):
            refuse(f"choice of an audio stream other than the best, number {self.stream_index}")
        self._name = opened.name
        self._audio = _native.Audio(opened.native, sample_rate or 0, num_channels or 0, 0.0, False)
        stream = header.streams[self.stream_index]
        duration = stream.duration_seconds_from_header or header.duration_seconds_from_header
        self.metadata = AudioStreamMetadata(
            **vars(stream),
            duration_seconds=duration,
            begin_stream_seconds=stream.begin_stream_seconds_from_header or 0.0,
        )

    def get_all_samples(self) -> AudioSamples:
        """The samples from time 0 on."""
        return self.get_samples_played_in_range()

    @torchcodec_errors()
    def get_samples_played_in_range(
        self, start_seconds: float = 0.0, stop_seconds: float | None = None
    ) -> AudioSamples:
        """The samples from the start up to the stop, as far as there is sound."""
        stop = _AFTER_ANY_SOUND if stop_seconds is None else min(stop_seconds, _AFTER_ANY_SOUND)
        if not start_seconds <= stop:
            raise ConfigError(f"the start, {start_seconds} s, is after the stop, {stop_seconds} s")
        rate, first = self._audio.sample_rate(), self._audio.start_time()
        start = max(start_seconds, first)

        def sample_time(seconds: float) -> float:
            """When the nearest sample sounds, on the reader's grid."""
            return (round(first * rate) + int((seconds - first) * rate + 0.5)) / rate

        samples = self._audio.read_at_most(sample_time(start), sample_time(max(start, stop)))
        count = samples.shape[1]
        if count == 0 and stop - start > 1 / rate:
            raise OutOfRangeError(f"{self._name}: it has no sound from {start_seconds} s on")
        return AudioSamples(
            torch.from_numpy(samples), start if count else start_seconds, count / rate, rate
        )
