"""W27: sliding windows over a whole video. A round is one walk, and returns the last window."""

import collections
import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from comparison.tasks import SIDE, VideoTask, Work

FRAMES, STEP = 16, 4


@dataclasses.dataclass
class WindowsTask(VideoTask):
    def frames(self, round_: int) -> list[int]:
        return list(range(300 - FRAMES, 300))

    @property
    def scaled(self) -> tuple[int, int]:
        return SIDE, SIDE


def _loader(path: str, step: dict[str, Any], **keys: Any) -> Any:
    from framefeed import Loader

    dataset = {"name": "VideoWindows", "list": [path], "num_frames": FRAMES, "step": STEP}
    config = {"dataset": dataset, "transforms": [step], "batch_size": 8, "evaluation": True}
    return Loader(config | {"prefetch_next_epoch": False} | keys)


def _last(items: Iterable[Any]) -> Any:
    return collections.deque(items, maxlen=1)[0]


def passes(path: str, ranks: int, threads: int) -> float:
    """How often all ranks together decode each frame."""
    from framefeed import VideoReader

    decoded = 0
    for rank in range(ranks):
        step = {"name": "Resize", "size": [SIDE, SIDE]}
        loader = _loader(path, step, rank=rank, world_size=ranks, threads=threads)
        _last(loader)
        decoded += loader.stats()["frames_decoded"]
    return decoded / len(VideoReader(path))


def framefeed(task: VideoTask) -> Work:
    step = {"name": "Resize", "size": [SIDE, SIDE]}
    return lambda _: _last(_loader(task.path, step, threads=1))["video"][-1]


def floor(task: VideoTask) -> Work:
    return lambda _: _last(_loader(task.path, {"name": "CenterCrop", "size": 2}, threads=1))


def _through_a_ring(frames: Iterable[Any]) -> Any:
    """The best that a user can write by hand: each frame is decoded and scaled once."""
    ring: collections.deque[Any] = collections.deque(maxlen=FRAMES)
    for count, frame in enumerate(frames, 1):
        ring.append(frame)
        if count >= FRAMES and (count - FRAMES) % STEP == 0:
            window = np.stack(ring)
    return window


def decord(task: VideoTask) -> Work:
    from decord import VideoReader

    def work(_: int) -> Any:
        reader = VideoReader(task.path, height=SIDE, width=SIDE, num_threads=1)
        return _through_a_ring(reader.next().asnumpy() for _ in range(len(reader)))

    return work


def torchcodec(task: VideoTask) -> Work:
    from torchcodec.decoders import VideoDecoder
    from torchcodec.transforms import Resize

    def work(_: int) -> Any:
        steps = [Resize((SIDE, SIDE))]
        decoder = VideoDecoder(task.path, transforms=steps, dimension_order="NHWC")
        return _through_a_ring(decoder[index].numpy() for index in range(len(decoder)))

    return work


def pyav(task: VideoTask) -> Work:
    import av
    from av.video.reformatter import VideoReformatter

    def work(_: int) -> Any:
        converter = VideoReformatter()
        with av.open(task.path) as container:
            container.streams.video[0].thread_count = 1
            return _through_a_ring(
                converter.reformat(frame, SIDE, SIDE, "rgb24").to_ndarray()
                for frame in container.decode(video=0)
            )

    return work


CONTENDERS: dict[str, Callable[[VideoTask], Work]] = {
    "framefeed": framefeed,
    "floor": floor,
    "decord": decord,
    "torchcodec": torchcodec,
    "PyAV": pyav,
}
