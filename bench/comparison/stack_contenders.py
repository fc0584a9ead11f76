"""W18 and W19: a call of another package's, beside its replacement."""

import dataclasses
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from comparison.tasks import Work

CAMERAS = ["observation.images.top", "observation.images.wrist"]


@dataclasses.dataclass
class FetchTask:
    path: str


@dataclasses.dataclass
class RobotTask:
    root: str
    augment: bool
    samples: int = 100

    def rows(self, round_: int, length: int) -> list[int]:
        return random.Random(round_).sample(range(length), self.samples)


def fetch_video(name: str, task: FetchTask) -> Work:
    """Each round gives a few frames, and the bytes that the process took beyond the result."""
    import torch
    from qwen_vl_utils import vision_process

    import framefeed.compat.qwen_vl_utils

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    fetch: Callable[..., Any] = framefeed.compat.qwen_vl_utils.fetch_video
    if name != "framefeed":
        fetch = vision_process.fetch_video
        vision_process.FORCE_QWENVL_VIDEO_READER = name.split()[0]

    def work(_: int) -> Any:
        Path("/proc/self/clear_refs").write_text("5")  # This resets the peak.
        before = _peak_bytes()
        video = fetch({"video": task.path})
        return video[::40].numpy().copy(), _peak_bytes() - before - video.nbytes

    return work


def _peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def robot_samples(name: str, task: RobotTask) -> Work:
    dataset = _ours(task) if name == "framefeed" else _lerobots(task, name.split()[-1])

    def work(round_: int) -> Any:
        for row in task.rows(round_, len(dataset)):
            sample = dataset[row]
        return np.stack([sample[key] for key in CAMERAS])

    return work


def _ours(task: RobotTask) -> Any:
    import framefeed.lerobot

    dataset = framefeed.lerobot.Dataset(task.root)
    return framefeed.Dataset({"dataset": dataset, "transforms": dataset.transforms(task.augment)})


def _lerobots(task: RobotTask, backend: str) -> Any:
    import torch
    from lerobot.datasets.lerobot_dataset import LeRobotDataset
    from lerobot.transforms import ImageTransforms, ImageTransformsConfig

    torch.set_num_threads(1)
    transforms = ImageTransforms(ImageTransformsConfig(enable=True)) if task.augment else None
    return LeRobotDataset(
        "local/bench", task.root, image_transforms=transforms, video_backend=backend
    )


def record(root: Path, frames: Any) -> Work:
    """Has LeRobot write two episodes of the frames, with its own encoder and settings."""
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    def work(_: int) -> None:
        camera = {
            "dtype": "video",
            "shape": frames.shape[1:],
            "names": ["height", "width", "channels"],
        }
        action = {"dtype": "float32", "shape": (6,), "names": None}
        dataset = LeRobotDataset.create(
            "local/bench", 30, dict.fromkeys(CAMERAS, camera) | {"action": action}, root
        )
        for episode in np.array_split(frames, 2):
            for top, wrist in zip(episode, episode[::-1], strict=True):
                pictures = dict(zip(CAMERAS, (top, wrist), strict=True))
                dataset.add_frame(pictures | {"action": np.zeros(6, np.float32), "task": "walk"})
            dataset.save_episode()
        dataset.finalize()

    return work
