"""W20 to W25. For a contender that keeps something on disk, a round is the epoch of that number."""

import dataclasses
import functools
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from comparison import image_contenders, video_contenders
from comparison.recipe_contenders import ClipsTask
from comparison.tasks import SIDE, ImageTask, VideoTask, Work, normalize, shrunk
from comparison.whole_recipes import draw_clip


@dataclasses.dataclass
class RawTask:
    """The cache that users write themselves: OpenCV's shrunk pixels, in a plain file for each."""

    sources: list[VideoTask] | ImageTask
    short_side: int
    folder: Path


def pictures_of(batch: dict[str, Any]) -> Any:
    return batch["video" if "video" in batch else "image"]


def _epochs(_: str, config: dict[str, Any]) -> Work:
    """A round returns its last batch. The first one also makes the loader."""
    import framefeed

    loader = functools.cache(lambda: framefeed.Loader(config))

    def work(epoch: int) -> Any:
        loader().set_epoch(epoch)
        for batch in loader():
            last = batch
        return last

    return work


def _pack(_: str, folders: tuple[Path, Path]) -> Work:
    command = [sys.executable, "-m", "framefeed", "pack", *map(str, folders)]

    def work(_: int) -> None:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(" ".join(done.stderr.split()))

    return work


def _clips(name: str, tasks: list[ClipsTask]) -> Work:
    """Every round takes the one clip of each task, and returns the last."""
    works = [video_contenders.CONTENDERS[name](task) for task in tasks]

    def work(_: int) -> Any:
        for read in works:
            clip = read(0)
        return clip

    return work


def _groups(_: str, groups: list[tuple[VideoTask, range]]) -> Work:
    """Opening, and libavcodec on every frame of the groups. Four pixels of each are converted."""
    import framefeed

    def dataset_of(video: VideoTask, frames: range) -> Any:
        row = {
            "path": video.path,
            "start": frames.start / video.fps,
            "end": frames.stop / video.fps,
        }
        sampler = {"name": "Strided", "num_frames": len(frames), "stride": 1}
        dataset = {"name": "VideoClips", "root": "/", "list": [row], "sampler": sampler}
        crop = {"name": "CenterCrop", "size": 2}
        return framefeed.Dataset({"dataset": dataset, "transforms": [crop]})

    def work(_: int) -> None:
        for video, frames in groups:
            if dataset_of(video, frames)[0]["frame_indices"].tolist() != list(frames):
                raise RuntimeError(f"the frames of {video.path} are not evenly timed")

    return work


def _raw_clips(_: str, task: RawTask) -> Work:
    import cv2

    assert isinstance(task.sources, list)
    sources = task.sources
    cv2.setNumThreads(1)
    clip = np.empty((3, 16, SIDE, SIDE), np.float32)

    def write(source: VideoTask, path: Path) -> None:
        capture = cv2.VideoCapture(source.path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        with path.open("wb") as file:
            while (frame := capture.read()[1]) is not None:
                fits = frame.shape[:2] == source.scaled
                file.write(frame if fits else cv2.resize(frame, source.scaled[::-1]))

    def read(source: VideoTask, path: Path) -> list[int]:
        """Asks the disk for all frames at once, and only for the rows of the crop."""
        height, width = source.scaled
        top, left = (round((side - SIDE) / 2) for side in source.scaled)
        rows = np.empty((SIDE, width, 3), np.uint8)
        frames = draw_clip(path.stat().st_size // (height * width * 3))
        offsets = [(frame * height + top) * width * 3 for frame in frames]
        with path.open("rb", buffering=0) as file:
            for offset in offsets:
                os.posix_fadvise(file.fileno(), offset, rows.nbytes, os.POSIX_FADV_WILLNEED)
            for time, offset in enumerate(offsets):
                os.preadv(file.fileno(), [rows.data], offset)
                normalize(rows[:, left : left + SIDE], clip[:, time], bgr=True)
        return frames

    def work(epoch: int) -> Any:
        random.seed(epoch)
        for number, source in enumerate(sources):
            if not (path := task.folder / str(number)).exists():
                write(source, path)
            frames = read(source, path)
        return {"video": clip[None], "frame_indices": np.array([frames])}

    return work


def _raw_photos(_: str, task: RawTask) -> Work:
    import cv2
    from PIL import Image

    assert isinstance(task.sources, ImageTask)
    photos = task.sources
    cv2.setNumThreads(1)
    planes = np.empty((3, SIDE, SIDE), np.float32)
    width, height = Image.open(photos.paths[0]).size
    size = shrunk(height, width, task.short_side)

    def work(_: int) -> Any:
        for number, (source, crop) in enumerate(zip(photos.paths, photos.crops, strict=True)):
            if not (path := task.folder / f"{number}.npy").exists():
                half = cv2.imread(source, cv2.IMREAD_REDUCED_COLOR_2)
                np.save(path, cv2.resize(half, size[::-1]))
            image_contenders.opencv_crop(np.load(path), crop, size[0] / height, planes)
        return {"image": planes[None]}

    return work


KINDS: dict[str, Callable[[str, Any], Work]] = {
    "epochs": _epochs,
    "pack": _pack,
    "clips": _clips,
    "groups": _groups,
    "raw clips": _raw_clips,
    "raw photos": _raw_photos,
}
