"""Batches of evenly spaced frames from a list of videos."""

import os
from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from framefeed import _native, _ranks
from framefeed._arguments import seed_or_fresh
from framefeed._errors import ConfigError
from framefeed._sources import Path
from framefeed._video_reader import video_options

Shuffle = Literal["none", "interleave", "all", "within_video"]
SHUFFLES: tuple[Shuffle, ...] = get_args(Shuffle)


class VideoLoader:
    """Walks a grid over each video, and yields (frames, indices), each batch from one video.

    `frames` is (B, H, W, 3), and `indices` is int64 (B, 2): the video's position in `paths`, and
    the frame. It is its own iterator, and stays exhausted until `reset`.

    Args:
        paths: The videos. One that is too short gives no batch.
        batch_size: Frames per batch.
        interval: Frames left out between neighbours in a batch.
        skip: Frames left out between batches.
        shuffle: "none"; "interleave", where videos take turns but each moves forward; "all"; or
            "within_video", where videos keep their order.
        seed: Decides the orders.
        prefetch: Batches decoded ahead in the background.
        max_open: How many videos stay open.
        device: As for VideoReader, or a list of devices that take the videos in turn.
        rank: This process's number among those that share these videos and this seed.
        world_size: How many do. They take the batches in turn, and wrap around so that all get as
            many. A process that is one of several ranks must give it; with 1 it gets every batch.
        **reader_options: VideoReader's, such as `width` and `height`.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        batch_size: int,
        *,
        interval: int = 0,
        skip: int = 0,
        shuffle: Shuffle = "none",
        seed: int = 0,
        prefetch: int = 2,
        max_open: int = 16,
        device: object = "cpu",
        rank: int | None = None,
        world_size: int | None = None,
        **reader_options: Any,
    ) -> None:
        if shuffle not in SHUFFLES:
            raise ConfigError(f"shuffle must be one of {SHUFFLES}, not {shuffle!r}")
        if isinstance(paths, str):
            raise ConfigError("paths must be a list of videos")
        self._loader = _native.VideoLoader(
            [os.fsdecode(path) for path in paths],
            batch_size,
            interval,
            skip,
            SHUFFLES.index(shuffle),
            seed_or_fresh(seed),
            prefetch,
            max_open,
            video_options(**reader_options),
            [str(one) for one in (device if isinstance(device, list | tuple) else [device])],
            rank,
            world_size,
            _ranks.as_far_as_known().world_size,
        )

    def __len__(self) -> int:
        return self._loader.size()

    def __iter__(self) -> "VideoLoader":
        return self

    def __next__(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        batch = self._loader.next()
        if batch is None:
            raise StopIteration
        return batch

    def reset(self) -> None:
        """Discards pending work, rewinds, and draws a new order."""
        self._loader.reset()
