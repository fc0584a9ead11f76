"""W16 and W17: frames at full size from a long video, opening included."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from comparison.tasks import VideoTask, Work


@dataclasses.dataclass
class LongTask(VideoTask):
    """`long_path` repeats the video at `path`. With 0 `threads`, each library takes all cores."""

    long_path: str
    wanted: list[int]
    threads: int

    def frames(self, round_: int) -> list[int]:
        return [index % 300 for index in self.wanted]

    def empty_batch(self) -> Any:
        return np.empty((len(self.wanted), self.height, self.width, 3), np.uint8)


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


def pyav(task: LongTask) -> Work:
    import av
    from av.video.reformatter import VideoReformatter

    def work(_: int) -> Any:
        frames = task.empty_batch()
        converter = VideoReformatter()
        with av.open(task.long_path) as container:
            stream: Any = container.streams.video[0]
            stream.thread_count, stream.thread_type = task.threads, "AUTO"
            for place, index in enumerate(task.wanted):
                container.seek(round((index + 0.5) / 30 / stream.time_base), stream=stream)
                frame = next(f for f in container.decode(stream) if round(f.time * 30) >= index)
                frames[place] = converter.reformat(frame, format="rgb24").to_ndarray()
        return frames

    return work


def opencv(task: LongTask) -> Work:
    import cv2

    def work(_: int) -> Any:
        frames = task.empty_batch()
        settings = [cv2.CAP_PROP_N_THREADS, task.threads]
        capture = cv2.VideoCapture(task.long_path, cv2.CAP_FFMPEG, settings)
        for place, index in enumerate(task.wanted):
            capture.set(cv2.CAP_PROP_POS_FRAMES, index)
            cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB, frames[place])
        return frames

    return work


def video_reader_rs(task: LongTask) -> Work:
    from video_reader import PyVideoReader

    def work(_: int) -> Any:
        reader = PyVideoReader(task.long_path, threads=task.threads)
        return reader.get_batch(task.wanted, with_fallback=False)

    return work


def spdl(task: LongTask) -> Work:
    import spdl.io

    decoding = spdl.io.decode_config(decoder_options={"threads": str(task.threads)})

    def work(_: int) -> Any:
        frames = task.empty_batch()
        packets = spdl.io.demux_video(task.long_path)
        # Asked for all frames at once, it holds every decoded frame, and runs out of memory.
        for place, index in enumerate(task.wanted):
            frame = spdl.io.sample_decode_video(packets.clone(), [index], decode_config=decoding)
            frames[place] = spdl.io.to_numpy(spdl.io.convert_frames(frame))[0]
        return frames

    return work


CONTENDERS: dict[str, Callable[[LongTask], Work]] = {
    "framefeed": framefeed,
    "framefeed on one thread": lambda task: framefeed(dataclasses.replace(task, threads=1)),
    "decord": decord,
    "torchcodec exact": functools.partial(torchcodec, seek_mode="exact"),
    "torchcodec approximate": functools.partial(torchcodec, seek_mode="approximate"),
    "PyAV": pyav,
    "OpenCV": opencv,
    "video-reader-rs": video_reader_rs,
    "spdl-io": spdl,
}
