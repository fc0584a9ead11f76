"""decord's AVReader."""

from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex

from framefeed.compat.decord._errors import decord_errors
from framefeed.compat.decord.bridge import bridge_out
from framefeed.compat.decord.ndarray import CPU, DECORDContext
from framefeed.compat.decord.video_reader import VideoReader, whole_numbers


class AVReader:
    """Frames with the sound that goes with each: an item is (samples, frame)."""

    def __init__(
        self,
        uri: Any,
        ctx: DECORDContext = CPU,
        sample_rate: int = 44100,
        mono: bool = True,
        width: int = -1,
        height: int = -1,
        num_threads: int = 0,
        fault_tol: float | str = -1,
    ) -> None:
        self._video = VideoReader(uri, ctx, width, height, num_threads, fault_tol)
        frames = self._video._reader
        times = frames.timestamps()
        with decord_errors():
            audio = frames.audio(sample_rate, 1 if mono else None)
            self._sound = audio.read(0, times.max())
        self._spans = [slice(*map(audio._audio.sample_at, span)) for span in times.tolist()]

    def __len__(self) -> int:
        return len(self._video)

    def __getitem__(self, idx: SupportsIndex | slice) -> tuple[Any, Any]:
        if isinstance(idx, slice):
            return self.get_batch(range(len(self))[idx])
        frame = self._video[idx]
        return self._piece(idx), frame

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return (self[index] for index in range(len(self)))

    def get_batch(self, indices: Iterable[SupportsIndex]) -> tuple[list[Any], Any]:
        """A piece of sound for each frame, and the frames as one batch."""
        numbers = whole_numbers(indices)
        frames = self._video.get_batch(numbers)
        return [self._piece(number) for number in numbers], frames

    def _piece(self, index: SupportsIndex) -> Any:
        return bridge_out(self._sound[:, self._spans[index]].copy())
