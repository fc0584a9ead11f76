"""W26: YOLO's recipe. A round is one shuffled epoch, and returns the images of its last batch."""

import dataclasses
import os
import random
from pathlib import Path
from typing import Any

from comparison.tasks import Work
from comparison.whole_recipes import RECIPES, seed

BATCH = 16
# Both contenders keep 128 photos in memory, which must be only a small part of the dataset.
PHOTOS = 512


@dataclasses.dataclass
class YoloTask:
    data: Path  # The dataset's data.yaml.
    cache: Path | None  # framefeed's folder. Ultralytics then caches in memory.


def _framefeed(task: YoloTask) -> Work:
    import yaml

    import framefeed

    config = yaml.safe_load((RECIPES / "yolo.yaml").read_text())
    config["dataset"]["dataset"]["data"] = str(task.data)
    config |= {"batch_size": BATCH, "threads": 1, "prefetch_next_epoch": False}
    if task.cache:
        config["cache"] = {"folder": str(task.cache), "size_gb": 1}
    loader = framefeed.Loader(config)

    def work(_: int) -> Any:
        for batch in loader:
            images = batch["image"]
        return images

    return work


def _ultralytics(task: YoloTask) -> Work:
    """The training dataset and its collation, as a worker of its DataLoader runs them."""
    # It would otherwise install what it misses, and write its settings into the user's folder.
    os.environ.update(
        YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(task.data.parent)
    )
    import yaml
    from ultralytics.cfg import get_cfg
    from ultralytics.data import build_yolo_dataset

    settings = get_cfg(overrides={"cache": "ram" if task.cache else False})
    data = yaml.safe_load(task.data.read_text())
    dataset = build_yolo_dataset(settings, str(task.data.parent / data["train"]), BATCH, data)
    if task.cache and dataset.cache != "ram":
        raise MemoryError("it found too little memory for its cache")

    def work(round_: int) -> Any:
        seed(round_)
        order = random.sample(range(len(dataset)), len(dataset))
        for first in range(0, len(order), BATCH):
            batch = dataset.collate_fn([dataset[index] for index in order[first : first + BATCH]])
        return batch["img"].numpy()

    return work


def contender(name: str, task: YoloTask) -> Work:
    return _framefeed(task) if name == "framefeed" else _ultralytics(task)
