"""What a cache or a packed folder holds, and whether it is right. None of this is timed."""

import bisect
import dataclasses
import hashlib
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import framefeed
from comparison import checks, cold_disk
from comparison.inputs import LARGE_PHOTO, raw_frames
from comparison.recipe_contenders import ClipsTask
from comparison.run_contenders import pictures_of
from comparison.tasks import VideoTask, shrunk

# Beyond this a shrunk sample is not slightly off, but another picture.
_MOST_LEVELS = 8


@dataclasses.dataclass
class CacheTrial:
    """The first epochs of a run. `frames` has each epoch's frames, by the number of their file."""

    frames: list[dict[int, set[int]]] = dataclasses.field(default_factory=list)
    levels: list[float] = dataclasses.field(default_factory=list)
    digests: list[bytes] = dataclasses.field(default_factory=list)
    size: int = 0

    def same_last_batch(self, batch: dict[str, Any]) -> str | None:
        return None if _digest(batch) == self.digests[-1] else "its batch is not that of the trial"


def try_cache(config: dict[str, Any], epochs: int) -> CacheTrial:
    """Raises unless the batches are those without the cache, and the same from the full cache."""
    is_lossy = "short_side" in config["cache"]
    plain = {key: value for key, value in config.items() if key != "cache"}
    repeats = config.get("repeats", {}).get("count", 1)
    trial = CacheTrial([{} for _ in range(epochs)])
    for (epoch, first, batch), (*_, expected) in zip(
        _batches(config, epochs), _batches(plain, epochs), strict=True
    ):
        trial.digests.append(_digest(batch))
        trial.levels.append(checks.levels_between(pictures_of(batch), pictures_of(expected)))
        if trial.levels[-1] > _MOST_LEVELS if is_lossy else trial.digests[-1] != _digest(expected):
            raise RuntimeError(f"the cache changed a batch by {trial.levels[-1]:.2g} levels")
        for sample, frames in enumerate(batch.get("frame_indices", []), first):
            trial.frames[epoch].setdefault(sample // repeats, set()).update(frames.tolist())
    trial.size = cold_disk.bytes_in(Path(config["cache"]["folder"]))
    if [_digest(batch) for *_, batch in _batches(config, epochs)] != trial.digests:
        raise RuntimeError("the full cache gave other batches than the empty one")
    return trial


def groups_of(path: str, frames: set[int]) -> list[range]:
    """The groups of pictures that hold the frames. Those that follow one another are joined."""
    reader = framefeed.VideoReader(path)
    edges = [*reader.key_frames, len(reader)]
    groups: list[range] = []
    for later in sorted({bisect.bisect_right(edges, frame) for frame in frames}):
        joins = groups and groups[-1].stop == edges[later - 1]
        groups.append(range(groups.pop().start if joins else edges[later - 1], edges[later]))
    return groups


def cache_findings(
    trial: CacheTrial, config: dict[str, Any], videos: list[VideoTask], files: int
) -> dict[str, float | None]:
    """Raw planes are those of the frames that the trial had to keep: 4:2:0, or a photo's RGB."""
    short_side = config["cache"].get("short_side")
    raw = 0.0 if videos else 3.0 * files * math.prod(shrunk(*LARGE_PHOTO, short_side))
    for number, video in enumerate(videos):
        frames = set().union(*(epoch[number] for epoch in trial.frames))
        count = (
            len(frames)
            if config.get("evaluation")
            else sum(map(len, groups_of(video.path, frames)))
        )
        size = shrunk(video.height, video.width, short_side or min(video.height, video.width))
        raw += 1.5 * count * math.prod(size)
    found: dict[str, float | None] = {"Of the raw planes": trial.size / raw}
    return found | ({"Levels from no cache": float(np.mean(trial.levels))} if short_side else {})


def pack_findings(pairs: list[tuple[str, Path]]) -> dict[str, float | None]:
    """The PSNR is over all planes of all sources, which FFmpeg scales to the packed size.

    Its filter is the one of `pack` and of Resize, so that the figure is the encoder's loss.
    """
    squares = samples = 0
    for source, packed in pairs:
        reader = framefeed.VideoReader(packed)
        scale = f"scale={reader.width}:{reader.height}:flags=bilinear+accurate_rnd,format=yuv420p"
        ours, theirs = raw_frames(str(packed), "format=yuv420p"), raw_frames(source, scale)
        if ours.size != theirs.size:
            raise RuntimeError(f"{source} has another number of frames when packed")
        squares += int(np.square(ours.astype(np.int32) - theirs).sum(dtype=np.int64))
        samples += ours.size
    sizes = [sum(map(os.path.getsize, paths)) for paths in zip(*pairs, strict=True)]
    return {
        "Of the source's size": sizes[1] / sizes[0],
        "PSNR": 10 * math.log10(255**2 * samples / max(squares, 1)),
    }


def one_clip(video: VideoTask, frames: list[int]) -> ClipsTask:
    return ClipsTask(**vars(video), clips=[[frames]])


def same_last_clip(video: VideoTask) -> checks.Check:
    """Compares a batch's last clip with FFmpeg's frames of the numbers that the batch names."""
    return lambda batch: checks.same_frames(one_clip(video, batch["frame_indices"][-1].tolist()))(
        batch["video"][-1]
    )


def _batches(config: dict[str, Any], epochs: int) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Each batch after its epoch and the place of its first sample. They use all cores."""
    loader = framefeed.Loader(config | {"threads": 0})
    for epoch in range(epochs):
        for number, batch in enumerate(loader):
            yield epoch, number * config.get("batch_size", 1), batch


def _digest(batch: dict[str, Any]) -> bytes:
    digest = hashlib.sha256()
    for key in sorted(batch.keys() - {"meta"}):
        digest.update(np.ascontiguousarray(batch[key]).data)
    return digest.digest()
