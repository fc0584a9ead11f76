"""W1, W2, W3 and W8, each on one thread at its best settings."""

import bisect
import functools
import os
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from comparison.tasks import MEAN, SIDE, STD, VideoTask, Work

W1_TRANSFORMS = [
    {"name": "Resize", "size": 256},
    {"name": "CenterCrop", "size": SIDE},
    {"name": "VideoToTensor"},
    {"name": "Normalize", "mean": MEAN, "std": STD},
]
W1_SAMPLER = {"name": "Strided", "num_frames": 16, "stride": 4}


def _through_a_dataset(task: VideoTask, transforms: list[Any]) -> Work:
    import framefeed

    folder = tempfile.TemporaryDirectory()
    samplers = {"W1": W1_SAMPLER, "W2": {"name": "Uniform", "num_frames": task.count}}
    sampler = samplers.get(task.workload, {"name": "Strided", "num_frames": 300, "stride": 1})

    # A new dataset each time, so that no index is remembered.
    def work(round_: int) -> Any:
        frames = task.frames(round_)
        rows = os.path.join(folder.name, f"{os.getpid()}.csv")
        with open(rows, "w") as file:
            quoted = task.path.replace('"', '""')
            file.write(f'path,start,end\n"{quoted}",{frames[0] / 30},{(frames[-1] + 1) / 30}')
        dataset = {"name": "VideoClips", "list": rows, "sampler": sampler}
        return framefeed.Dataset({"dataset": dataset, "transforms": transforms})[0]["video"]

    return work


def framefeed(task: VideoTask) -> Work:
    from framefeed import VideoReader

    if task.workload == "W1":
        return _through_a_dataset(task, W1_TRANSFORMS)
    if task.workload == "W2":
        return lambda round_: VideoReader(task.path, SIDE, SIDE, 1).get_batch(task.frames(round_))
    return lambda _: _last(iter(VideoReader(task.path, threads=1)))


def floor(task: VideoTask) -> Work:
    """Opening, and libavcodec on the packets that cannot be left out. Four pixels are converted."""
    return _through_a_dataset(task, [{"name": "CenterCrop", "size": 2}])


def decord(task: VideoTask) -> Work:
    from decord import VideoReader

    def work(round_: int) -> Any:
        reader = VideoReader(task.path, height=task.scaled[0], width=task.scaled[1], num_threads=1)
        if task.workload == "W3":
            return _last(reader.next() for _ in range(300)).asnumpy()
        return task.finish(reader.get_batch(task.frames(round_)).asnumpy())

    return work


def torchcodec(task: VideoTask, seek_mode: str, own_resize: bool = False) -> Work:
    import torch
    from torchcodec.decoders import VideoDecoder
    from torchcodec.transforms import Resize
    from torchvision.transforms.v2 import functional

    torch.set_num_threads(1)
    top, left, height, width = task.window

    def work(round_: int) -> Any:
        transforms = [Resize(task.scaled)] if own_resize and task.workload != "W3" else None
        decoder = VideoDecoder(
            task.path, seek_mode=seek_mode, num_ffmpeg_threads=1, transforms=transforms
        )
        if task.workload == "W3":
            return _last(decoder[index] for index in range(300)).permute(1, 2, 0).numpy()
        frames = decoder.get_frames_at(task.frames(round_)).data
        if not own_resize:
            frames = functional.resize(
                frames[..., top : top + height, left : left + width], [SIDE, SIDE], antialias=False
            )
        return task.finish(frames.permute(0, 2, 3, 1).numpy())

    return work


def pyav(task: VideoTask) -> Work:
    import av
    from av.video.reformatter import VideoReformatter

    def frames_of(wanted: list[int]) -> Iterator[Any]:
        converter = VideoReformatter()
        with av.open(task.path) as container:
            stream: Any = container.streams.video[0]
            stream.thread_count = 1
            position = -1
            for index in wanted:
                if _needs_seek(task, position, index):
                    container.seek(
                        round((index + 0.5) / task.fps / stream.time_base), stream=stream
                    )
                    decoded = container.decode(stream)
                frame = next(frame for frame in decoded if round(frame.time * task.fps) >= index)
                position = index
                yield converter.reformat(
                    frame, *task.scaled[::-1], "rgb24", interpolation="FAST_BILINEAR", threads=1
                ).to_ndarray()

    return functools.partial(_gather, task, frames_of)


def opencv(task: VideoTask) -> Work:
    import cv2

    cv2.setNumThreads(1)
    top, left, height, width = task.window

    def frames_of(wanted: list[int]) -> Iterator[Any]:
        capture = cv2.VideoCapture(task.path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        position = -1
        for index in wanted:
            # It seeks to 16 frames before the one asked for.
            if _needs_seek(task, max(position, 0), max(index - 16, 0)):
                capture.set(cv2.CAP_PROP_POS_FRAMES, index)
                position = index - 1
            for _ in range(index - position):
                capture.grab()
            position = index
            frame = capture.retrieve()[1]
            if task.workload != "W3":
                frame = cv2.resize(frame[top : top + height, left : left + width], (SIDE, SIDE))
            yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB, frame)

    return functools.partial(_gather, task, frames_of)


def video_reader_rs(task: VideoTask, sequential: bool | None = None) -> Work:
    from video_reader import PyVideoReader

    def work(round_: int) -> Any:
        if task.workload == "W3":
            return _last(PyVideoReader(task.path, threads=1))
        reader = PyVideoReader(
            task.path,
            threads=1,
            target_height=task.scaled[0],
            target_width=task.scaled[1] + task.scaled[1] % 2,  # It fails on an odd width.
            resize_algo="fast_bilinear",
        )
        return task.finish(reader.get_batch(task.frames(round_), with_fallback=sequential))

    return work


def spdl(task: VideoTask) -> Work:
    import spdl.io

    top, left, height, width = task.window
    filters = (
        f"crop={width}:{height}:{left}:{top},scale={SIDE}:{SIDE}:flags=fast_bilinear,format=rgb24"
    )
    decoding = spdl.io.decode_config(decoder_options={"threads": "1"})

    def stream() -> Iterator[Any]:
        demuxer = spdl.io.Demuxer(task.path)
        decoder = spdl.io.Decoder(demuxer.video_codec, decode_config=decoding)
        for packets in demuxer.streaming_demux(demuxer.video_stream_index, num_packets=1):
            yield from decoder.streaming_decode_packets(packets)
        yield from decoder.flush()

    def work(round_: int) -> Any:
        if task.workload == "W3":
            return _last(spdl.io.to_numpy(spdl.io.convert_frames(frames)) for frames in stream())[
                -1
            ]
        frames = spdl.io.sample_decode_video(
            spdl.io.demux_video(task.path),
            task.frames(round_),
            decode_config=decoding,
            filter_desc=filters,
        )
        return task.finish(spdl.io.to_numpy(spdl.io.convert_frames(frames)))

    return work


def dali(task: VideoTask) -> Work:
    from nvidia.dali import Pipeline, fn

    pipeline = Pipeline(1, 1, None, prefetch_queue_depth=1)
    with pipeline:
        frames = fn.decoders.video(
            fn.external_source(name="file"), frames=fn.external_source(name="frames"), device="cpu"
        )
        pipeline.set_outputs(fn.resize(frames, size=task.scaled, antialias=False))
    pipeline.build()

    def work(round_: int) -> Any:
        (output,) = pipeline.run(
            file=[np.fromfile(task.path, np.uint8)],
            frames=[np.array(task.frames(round_), np.int32)],
        )
        return output.at(0)[-1] if task.workload == "W3" else task.finish(output.at(0))

    return work


def _needs_seek(task: VideoTask, position: int, index: int) -> bool:
    return (
        position < 0
        or task.key_frames[bisect.bisect_right(task.key_frames, index) - 1] > position + 1
    )


def _gather(task: VideoTask, frames_of: Callable[[list[int]], Iterator[Any]], round_: int) -> Any:
    frames = frames_of(task.frames(round_))
    return _last(frames) if task.workload == "W3" else task.finish(np.stack(list(frames)))


def _last(items: Iterator[Any]) -> Any:
    return functools.reduce(lambda _, item: item, items)


CONTENDERS: dict[str, Callable[[VideoTask], Work]] = {
    "framefeed": framefeed,
    "floor": floor,
    "decord": decord,
    "torchcodec exact": functools.partial(torchcodec, seek_mode="exact"),
    "torchcodec approximate": functools.partial(torchcodec, seek_mode="approximate"),
    "torchcodec approximate with its Resize": functools.partial(
        torchcodec, seek_mode="approximate", own_resize=True
    ),
    "PyAV": pyav,
    "OpenCV": opencv,
    "video-reader-rs": video_reader_rs,
    "video-reader-rs sequential": functools.partial(video_reader_rs, sequential=True),
    "spdl-io": spdl,
    "DALI": dali,
}
