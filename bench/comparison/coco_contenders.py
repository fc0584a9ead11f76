"""W5, in which a round takes every image that has objects once, and W7."""

import contextlib
import io
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from comparison.tasks import MEAN, STD, CocoTask, Work, normalize


def _dataset(task: CocoTask, **options: Any) -> Any:
    import framefeed

    return framefeed.Dataset(
        {
            "dataset": {
                "name": "Coco",
                "annotations": task.annotations,
                "root": task.images,
                **options,
            }
        }
    )


def _every(count: int, read: Callable[[int], Any]) -> Work:
    def work(_: int) -> Any:
        for index in range(count - 1):
            read(index)
        return read(count - 1)

    return work


def framefeed(task: CocoTask) -> Work:
    dataset = _dataset(task, scales=[1333, 800], size_divisor=32, mean=255 * MEAN, std=255 * STD)

    def read(index: int) -> Any:
        item = dataset[index]
        return item["image"], item["masks"]

    return _every(len(dataset), read)


def floor(task: CocoTask) -> Work:
    """Decoding, and filling as many bytes of a used buffer as the result has."""
    dataset = _dataset(task, with_mask=False)
    scaled = _dataset(task, scales=[1333, 800], size_divisor=32)
    sizes = [4 * item["image"].size + item["masks"].size for item in scaled]
    buffer = np.ones(max(sizes), np.uint8)

    def read(index: int) -> Any:
        buffer[: sizes[index]] = 0
        return dataset[index]

    return _every(len(dataset), read)


def samples_with_objects(coco: Any, task: CocoTask) -> list[tuple[str, list[Any]]]:
    """The path and the annotations of each image that a training run takes."""
    samples = []
    for number, info in coco.imgs.items():
        objects = [
            a
            for a in coco.imgToAnns[number]
            if not a["iscrowd"] and a["area"] > 0 and min(a["bbox"][2:]) >= 1
        ]
        if objects and min(info["height"], info["width"]) >= 32:
            samples.append((os.path.join(task.images, info["file_name"]), objects))
    return samples


def _by_pycocotools(task: CocoTask, render: Callable[..., Any]) -> Work:
    import cv2

    cv2.setNumThreads(1)
    coco = open_with_pycocotools(task)
    samples = samples_with_objects(coco, task)

    def read(index: int) -> Any:
        path, objects = samples[index]
        image = cv2.imread(path)
        factor = min(1333 / max(image.shape[:2]), 800 / min(image.shape[:2]))
        height, width = (int(side * factor + 0.5) for side in image.shape[:2])
        masks = [coco.annToMask(annotation) for annotation in objects]
        return render(
            cv2.resize(image, (width, height)), masks, (height + -height % 32, width + -width % 32)
        )

    return _every(len(samples), read)


def opencv(task: CocoTask) -> Work:
    """Tuned: every result is written once, into buffers that are reused."""
    import cv2

    floats, levels = np.zeros(3 * 1344 * 1344, np.float32), np.zeros(200 << 20, np.uint8)

    def render(image: Any, masks: list[Any], padded: tuple[int, int]) -> Any:
        height, width = image.shape[:2]
        area = padded[0] * padded[1]
        planes = floats[: 3 * area].reshape(3, *padded)
        stack = levels[: len(masks) * area].reshape(-1, *padded)
        for result in (planes, stack):
            result[:, height:] = result[:, :, width:] = 0
        normalize(image, planes[:, :height, :width], bgr=True)
        for mask, into in zip(masks, stack, strict=True):
            cv2.resize(
                cv2.transpose(mask.T),
                (width, height),
                into[:height, :width],
                interpolation=cv2.INTER_NEAREST,
            )
        return planes, stack

    return _by_pycocotools(task, render)


def numpy(task: CocoTask) -> Work:
    """Plain: an array for each step, as detectors' own loaders are written."""
    import cv2

    def render(image: Any, masks: list[Any], padded: tuple[int, int]) -> Any:
        height, width = image.shape[:2]
        margins = [(0, padded[0] - height), (0, padded[1] - width)]
        image = (cv2.cvtColor(image.astype(np.float32), cv2.COLOR_BGR2RGB) - 255 * MEAN) / (
            255 * STD
        )
        masks = [
            np.pad(cv2.resize(mask, (width, height), interpolation=cv2.INTER_NEAREST), margins)
            for mask in masks
        ]
        return np.ascontiguousarray(np.pad(image, [*margins, (0, 0)]).transpose(2, 0, 1)), np.stack(
            masks
        )

    return _by_pycocotools(task, render)


def open_with_pycocotools(task: CocoTask) -> Any:
    from pycocotools.coco import COCO

    with contextlib.redirect_stdout(io.StringIO()):
        return COCO(task.annotations)


def opening(name: str, task: CocoTask) -> Work:
    """Each round returns the number of images and the bytes that stay in use."""
    import psutil

    __import__("framefeed" if name == "framefeed" else "pycocotools.coco")
    process = psutil.Process()

    def work(_: int) -> Any:
        before = process.memory_info().rss
        kept.append(
            _dataset(task, keep_empty=True, min_size=0)
            if name == "framefeed"
            else open_with_pycocotools(task)
        )
        return len(getattr(kept[-1], "imgs", kept[-1])), process.memory_info().rss - before

    kept: list[Any] = []
    return work


CONTENDERS: dict[str, Callable[[CocoTask], Work]] = {
    "framefeed": framefeed,
    "floor": floor,
    "OpenCV": opencv,
    "NumPy": numpy,
}
