"""W9: whole loaders, by wall time. A round is an epoch."""

import dataclasses
import os
import tempfile
from collections.abc import Callable
from typing import Any

from comparison import image_contenders, video_contenders
from comparison.tasks import ImageTask, VideoTask, Work


@dataclasses.dataclass
class LoaderTask:
    item: VideoTask | ImageTask
    samples: int
    batch_size: int
    peer: str  # What torch's DataLoader runs.


def contender(name: str, task: LoaderTask) -> Work:
    """`name` ends with the number of threads or workers. A round returns the memory it added."""
    import psutil
    import torch  # A training process has it either way.

    torch.set_num_threads(1)
    process = psutil.Process()

    def memory() -> int:
        """Proportional, so that pages which workers share count once."""
        return sum(member.memory_full_info().pss for member in [process, *process.children()])

    before = memory()
    workers = int(name.split()[-1])
    loader = (
        _framefeed(task, workers) if name.startswith("framefeed") else _data_loader(task, workers)
    )

    # Reading the memory takes time, so only the first round, which is not timed, does.
    def work(round_: int) -> Any:
        peak = 0
        for _ in loader:
            peak = max(peak, memory() if round_ == 0 else 0)
        return peak - before

    return work


def _framefeed(task: LoaderTask, threads: int) -> Any:
    import framefeed

    with tempfile.TemporaryDirectory() as folder:
        dataset: dict[str, Any] = {"list": os.path.join(folder, "list.tsv")}
        if isinstance(task.item, VideoTask):
            clips = [task.item.frames(number) for number in range(task.samples)]
            rows = ["path\tstart\tend"]
            folder_of_video, name = os.path.split(task.item.path)
            for number, frames in enumerate(clips):
                # Rows that spell the path alike would share a pass, as other files could not.
                path = f"{folder_of_video}/{'./' * (number % task.batch_size)}{name}"
                rows.append(f"{path}\t{frames[0] / 30}\t{(frames[-1] + 1) / 30}")
            dataset |= {"name": "VideoClips", "sampler": video_contenders.W1_SAMPLER}
            transforms = video_contenders.W1_TRANSFORMS
        else:
            rows = [
                task.item.paths[number % len(task.item.paths)] for number in range(task.samples)
            ]
            dataset |= {"name": "Images"}
            transforms = [image_contenders.CROP, *image_contenders.TO_FLOATS]
        with open(dataset["list"], "w") as file:
            file.write("\n".join(rows))
        return framefeed.Loader(
            {
                "dataset": dataset,
                "transforms": transforms,
                "batch_size": task.batch_size,
                "threads": threads,
                "prefetch_next_epoch": False,  # It would work between the timed rounds.
            }
        )


class _Samples:
    def __init__(self, task: LoaderTask) -> None:
        self._task = task
        self._read: Callable[[int], Any] | None = None

    def __len__(self) -> int:
        return self._task.samples

    def __getitem__(self, number: int) -> Any:
        item, peer = self._task.item, self._task.peer
        if isinstance(item, VideoTask):
            self._read = self._read or video_contenders.CONTENDERS[peer](item)
            return self._read(number)
        self._read = self._read or image_contenders.READERS[peer](item)
        return self._read(number % len(item.paths)).copy()  # The reader reuses its buffer.


def _data_loader(task: LoaderTask, workers: int) -> Any:
    from torch.utils.data import DataLoader

    samples: Any = _Samples(task)
    return DataLoader(samples, task.batch_size, num_workers=workers, persistent_workers=True)
