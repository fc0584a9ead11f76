"""W16 and W17: frames at full size from a long video, opening included."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from comparison.tasks import VideoTask, Work


@dataclasses.dataclass
class LongTask(VideoTask):
    """`long_path` repeats the video at `path`. With 0 `threads`, each library takes all cores."""

    long_path: str
    wanted: list[int]
    threads: int

    def frames(self, round_: int) -> list[int]:
        return [index % 300 for index in self.wanted]


def framefeed(task: LongTask) -> Work:
    from framefeed import VideoReader

    return lambda _: VideoReader(task.long_path, threads=task.threads).get_batch(task.wanted)


def decord(task: LongTask) -> Work:
    from decord import VideoReader

    return lambda _: (
        VideoReader(task.long_path, num_threads=task.threads).get_batch(task.wanted).asnumpy()
    )


def torchcodec(task: LongTask, seek_mode: str) -> Work:
    from torchcodec.decoders import VideoDecoder

    def work(_: int) -> Any:
        decoder = VideoDecoder(
            task.long_path,
            seek_mode=seek_mode,
            num_ffmpeg_threads=task.threads,
            dimension_order="NHWC",
        )
        return decoder.get_frames_at(task.wanted).data.numpy()

    return work


CONTENDERS: dict[str, Callable[[LongTask], Work]] = {
    "framefeed": framefeed,
    "framefeed on one thread": lambda task: framefeed(dataclasses.replace(task, threads=1)),
    "decord": decord,
    "torchcodec exact": functools.partial(torchcodec, seek_mode="exact"),
    "torchcodec approximate": functools.partial(torchcodec, seek_mode="approximate"),
}
