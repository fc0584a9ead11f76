"""decord's VideoLoader."""

from collections.abc import Sequence
from typing import Any

import framefeed
from framefeed._arguments import seed_or_fresh
from framefeed._video_loader import SHUFFLES
from framefeed.compat.decord._errors import decord_errors
from framefeed.compat.decord.bridge import bridge_out
from framefeed.compat.decord.ndarray import DECORDContext, device_of


class VideoLoader:
    """Yields (frames, indices) of `shape` (B, H, W, 3), until `reset`.

    `shuffle` is 0 for none, 1 for videos that take turns, 2 for all, and 3 for within each video.
    The order follows Python's `random`.
    """

    def __init__(
        self,
        uris: Sequence[Any],
        ctx: DECORDContext | Sequence[DECORDContext],
        shape: Sequence[int],
        interval: int,
        skip: int,
        shuffle: int,
        prefetch: int = 0,
    ) -> None:
        devices = [device_of(one) for one in (ctx if isinstance(ctx, Sequence) else [ctx])]
        if len(shape) != 4 or shape[3] != 3:
            raise framefeed.ConfigError(f"shape must be (B, H, W, 3), not {shape}")
        if shuffle not in range(len(SHUFFLES)):
            raise framefeed.ConfigError(f"shuffle must be 0, 1, 2 or 3, not {shuffle}")
        with decord_errors():
            self._loader = framefeed.VideoLoader(
                uris,
                shape[0],
                interval=interval,
                skip=skip,
                shuffle=SHUFFLES[shuffle],
                seed=seed_or_fresh(None),
                prefetch=prefetch,
                device=devices,
                world_size=1,  # decord gives every process all the batches.
                height=shape[1],
                width=shape[2],
            )

    def __len__(self) -> int:
        return len(self._loader)

    def __iter__(self) -> "VideoLoader":
        return self

    def __next__(self) -> tuple[Any, Any]:
        with decord_errors():
            frames, indices = next(self._loader)
        return bridge_out(frames), bridge_out(indices)

    next = __next__

    def reset(self) -> None:
        """Rewinds, and draws a new order."""
        self._loader.reset()
