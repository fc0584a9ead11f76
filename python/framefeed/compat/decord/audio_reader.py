"""decord's AudioReader."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np

import framefeed
from framefeed.compat.decord._errors import decord_errors
from framefeed.compat.decord.bridge import bridge_out
from framefeed.compat.decord.ndarray import CPU, DECORDContext, device_of
from framefeed.compat.decord.video_reader import whole_numbers, whole_source


class AudioReader:
    """A file's whole sound as float32 (channels, samples), indexed by sample."""

    def __init__(
        self, uri: Any, ctx: DECORDContext = CPU, sample_rate: int = -1, mono: bool = True
    ) -> None:
        device_of(ctx)  # It must exist, though sound stays on the host.
        with decord_errors():
            reader = framefeed.AudioReader(whole_source(uri), sample_rate, 1 if mono else None)
            self._array = reader.read_all()
        self.sample_rate = reader.sample_rate
        self._padding = max(round(reader.start_time * reader.sample_rate), 0)

    def __len__(self) -> int:
        return self.shape[1]

    def __getitem__(self, idx: SupportsIndex | slice) -> Any:
        return bridge_out(self._array[:, idx].copy())

    def get_batch(self, indices: Iterable[SupportsIndex]) -> Any:
        """The samples at these indices, as (channels, n)."""
        return bridge_out(self._array.take(whole_numbers(indices), axis=1))

    @property
    def shape(self) -> tuple[int, ...]:
        """(channels, samples)."""
        return self._array.shape

    def duration(self) -> float:
        """In seconds."""
        return len(self) / self.sample_rate

    def add_padding(self) -> None:
        """Puts silence in front for the time by which the sound starts after the video."""
        self._array = np.pad(self._array, ((0, 0), (self._padding, 0)))
        self._padding = 0

    def get_info(self) -> None:
        """Prints the stream's layout."""
        print(f"{self.shape[0]} channels, {len(self)} samples at {self.sample_rate} Hz")
