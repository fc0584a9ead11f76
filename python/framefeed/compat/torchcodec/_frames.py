"""What the decoders return."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from torch import Tensor


@dataclasses.dataclass(repr=False)
class _Decoded:
    data: Tensor

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, field.name) for field in dataclasses.fields(self))

    def __repr__(self) -> str:
        shown = vars(self) | {"data": self.data.shape}
        return f"{type(self).__name__}({', '.join(f'{k}={v}' for k, v in shown.items())})"


@dataclasses.dataclass(repr=False)
class Frame(_Decoded):
    """One frame, with when it starts and how long it lasts. It unpacks into these three."""

    pts_seconds: float
    duration_seconds: float


@dataclasses.dataclass(repr=False)
class FrameBatch(_Decoded):
    """Frames with their times, which share the leading axes. Indexing applies to all three."""

    pts_seconds: Tensor
    duration_seconds: Tensor

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, key: Any) -> "FrameBatch":
        return FrameBatch(self.data[key], self.pts_seconds[key], self.duration_seconds[key])

    def __iter__(self) -> Iterator["FrameBatch"]:
        return (self[row] for row in range(len(self)))


@dataclasses.dataclass(repr=False)
class AudioSamples(_Decoded):
    """Float32 (channels, samples), with when they start and how long they last."""

    pts_seconds: float
    duration_seconds: float
    sample_rate: int
