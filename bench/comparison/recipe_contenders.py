"""W10 and W15, which are more than one clip's decoding."""

import dataclasses
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from comparison import video_contenders
from comparison.tasks import VideoTask, Work

REPEATS = 4
GENERATED = 49, 480, 832


def _first_batch(task: VideoTask, round_: int, sampler: dict[str, Any], keys: Any) -> Any:
    """From a new loader, so that no index is remembered."""
    import framefeed

    dataset = {"name": "VideoClips", "root": os.path.dirname(task.path), "sampler": sampler}
    config = {"dataset": dataset, "seed": round_, "threads": 1, "prefetch_next_epoch": False}
    return next(iter(framefeed.Loader(config | keys)))


def repeats(task: VideoTask, round_: int) -> Any:
    keys = {
        "transforms": video_contenders.W1_TRANSFORMS,
        "repeats": {"count": REPEATS},
        "batch_size": REPEATS,
    }
    return _first_batch(task, round_, video_contenders.W1_SAMPLER, keys)


def generation(task: VideoTask, round_: int) -> Any:
    bucket = {"num_frames": GENERATED[0], "size": GENERATED[1:]}
    keys = {
        "order": {"name": "Buckets", "buckets": [bucket]},
        "transforms": ["FitBucket", {"name": "NormalizeLevels", "mean": 127.5, "std": 127.5}],
        "float_type": "bfloat16",
    }
    return _first_batch(task, round_, {"name": "Strided", "num_frames": 1, "stride": 2}, keys)


@dataclasses.dataclass
class ClipsTask(VideoTask):
    """For each round, the clips that framefeed draws. Its result is the last of them."""

    clips: list[list[list[int]]]

    def frames(self, round_: int) -> list[int]:
        return self.clips[round_][-1]


@dataclasses.dataclass
class _OnePass(ClipsTask):
    """Asks for the frames of all clips at once, and sorts them into clips afterwards."""

    current: int = 0

    def frames(self, round_: int) -> list[int]:
        self.current = round_
        return sorted({frame for clip in self.clips[round_] for frame in clip})

    def finish(self, frames: Any) -> Any:
        places = {frame: place for place, frame in enumerate(self.frames(self.current))}
        for clip in self.clips[self.current]:
            result = super().finish(frames[[places[frame] for frame in clip]])
        return result


def w10(name: str, task: ClipsTask, one_pass: bool) -> Work:
    if name == "framefeed":
        return lambda round_: repeats(task, round_)["video"][-1]
    peer = video_contenders.CONTENDERS[name]
    if one_pass:
        return peer(_OnePass(**vars(task)))
    each = [
        peer(dataclasses.replace(task, clips=[[clips[number]] for clips in task.clips]))
        for number in range(REPEATS)
    ]
    return lambda round_: [work(round_) for work in each][-1]


def _cover(task: VideoTask) -> tuple[int, int, int]:
    """The height and width that cover the bucket, and where its window starts."""
    width = round(task.width * GENERATED[1] / task.height)
    return GENERATED[1], width, round((width - GENERATED[2]) / 2)


def _framefeed(task: ClipsTask) -> Work:
    import torch

    return lambda round_: torch.from_dlpack(generation(task, round_)["video"])[0]


def _reference(task: ClipsTask) -> Work:
    """Whole frames from decord, which torch makes floats, scales, crops, normalises and casts."""
    import torch
    from decord import VideoReader

    torch.set_num_threads(1)
    height, width, left = _cover(task)

    def work(round_: int) -> Any:
        frames = VideoReader(task.path, num_threads=1).get_batch(task.frames(round_)).asnumpy()
        video = torch.from_numpy(frames).permute(0, 3, 1, 2).float() / 255
        video = torch.nn.functional.interpolate(video, (height, width), mode="bilinear")
        video = (video[..., left : left + GENERATED[2]] - 0.5) / 0.5
        return video.permute(1, 0, 2, 3).to(torch.bfloat16, memory_format=torch.contiguous_format)

    return work


def _tuned(task: ClipsTask) -> Work:
    """decord scales as it converts, and torch casts one frame at a time."""
    import torch
    from decord import VideoReader

    torch.set_num_threads(1)
    height, width, left = _cover(task)

    def work(round_: int) -> Any:
        reader = VideoReader(task.path, height=height, width=width, num_threads=1)
        frames = torch.from_numpy(reader.get_batch(task.frames(round_)).asnumpy())
        video = torch.empty((3, *GENERATED), dtype=torch.bfloat16)
        for time, frame in enumerate(frames[:, :, left : left + GENERATED[2]]):
            video[:, time] = frame.permute(2, 0, 1).contiguous().float().div_(127.5).sub_(1)
        return video

    return work


W15: dict[str, Callable[[ClipsTask], Work]] = {
    "framefeed": _framefeed,
    "reference": _reference,
    "tuned": _tuned,
}


def w15(name: str, task: ClipsTask) -> Work:
    work = W15[name](task)
    # Only three frames are sent back to be compared, with NumPy's type.
    return lambda round_: np.asarray(work(round_)[:, ::24].float())
