"""W4, W6 and the peers of W24. A round takes every file once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from comparison.tasks import MEAN, SIDE, STD, ImageTask, Work, normalize

CROP = {"name": "RandomResizedCrop", "size": SIDE}
TO_FLOATS = [{"name": "ImageToTensor"}, {"name": "Normalize", "mean": MEAN, "std": STD}]

# Reads the file of one number.
Reader = Callable[[int], Any]


def crops_of(sizes: list[tuple[int, int]]) -> list[tuple[int, int, int, int]]:
    """The windows that framefeed draws for each file, found by cropping a grid of coordinates."""
    from framefeed import registry

    crop = registry.Transform(["Identity", CROP | {"size": 1000, "interpolation": "nearest"}])
    windows = []
    for seed, (height, width) in enumerate(sizes):
        y, x = np.mgrid[:height, :width].astype(np.float32)
        rows, columns, _ = crop({"image": np.stack([y, x, x])}, seed)["image"].astype(int)
        windows.append(
            (int(rows.min()), int(columns.min()), int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1)
        )
    return windows


def _transformed(task: ImageTask, steps: list[Any]) -> Reader:
    from framefeed import registry

    transform = registry.Transform(["LoadImageFromFile", *steps])
    return lambda number: transform({"meta": {"img_path": task.paths[number]}}, number)["img"]


def framefeed(task: ImageTask) -> Reader:
    return _transformed(task, [CROP, *TO_FLOATS] if task.crops else TO_FLOATS)


def floor(task: ImageTask) -> Reader:
    """Reading, and libjpeg-turbo on the part that is needed."""
    return _transformed(
        task, [CROP | {"size": 16, "interpolation": "nearest"}] if task.crops else []
    )


def opencv(task: ImageTask) -> Reader:
    import cv2

    cv2.setNumThreads(1)
    planes = np.empty(
        (3, *((SIDE, SIDE) if task.crops else cv2.imread(task.paths[0]).shape[:2])), np.float32
    )

    def read(number: int) -> Any:
        image = cv2.imdecode(
            np.fromfile(task.paths[number], np.uint8),
            cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION,
        )
        if task.crops:
            top, left, height, width = task.crops[number]
            image = cv2.resize(image[top : top + height, left : left + width], (SIDE, SIDE))
        return normalize(image, planes, bgr=True)

    return read


def pillow(task: ImageTask) -> Reader:
    import torch
    from PIL import Image
    from torchvision.transforms import functional

    torch.set_num_threads(1)

    def read(number: int) -> Any:
        image = Image.open(task.paths[number])
        if task.crops:
            image = functional.resized_crop(image, *task.crops[number], [SIDE, SIDE])
        return functional.normalize(
            functional.to_tensor(image), MEAN.tolist(), STD.tolist(), inplace=True
        ).numpy()

    return read


def torchvision(task: ImageTask) -> Reader:
    import torch
    from torchvision import io
    from torchvision.transforms.v2 import functional

    torch.set_num_threads(1)
    scale, bias = (torch.tensor(values).view(3, 1, 1) for values in (1 / (255 * STD), -MEAN / STD))

    def read(number: int) -> Any:
        image = io.decode_jpeg(io.read_file(task.paths[number]), io.ImageReadMode.RGB)
        if task.crops:
            image = functional.resized_crop(
                image, *task.crops[number], [SIDE, SIDE], antialias=False
            )
        return image.contiguous().float().mul_(scale).add_(bias).numpy()

    return read


def dali(task: ImageTask) -> Reader:
    from nvidia.dali import Pipeline, fn

    pipeline = Pipeline(1, 1, None, prefetch_queue_depth=1)
    with pipeline:
        file = fn.external_source(name="file")
        if task.crops:
            image = fn.decoders.image_slice(
                file,
                start=fn.external_source(name="start"),
                shape=fn.external_source(name="shape"),
                axis_names="HW",
            )
            image = fn.resize(image, size=(SIDE, SIDE), antialias=False)
        else:
            image = fn.decoders.image(file)
        pipeline.set_outputs(
            fn.crop_mirror_normalize(image, mean=(255 * MEAN).tolist(), std=(255 * STD).tolist())
        )
    pipeline.build()

    def read(number: int) -> Any:
        inputs = {"file": [np.fromfile(task.paths[number], np.uint8)]}
        if task.crops:
            inputs |= {
                "start": [np.array(task.crops[number][:2], np.int32)],
                "shape": [np.array(task.crops[number][2:], np.int32)],
            }
        return pipeline.run(**inputs)[0].at(0)

    return read


def spdl(task: ImageTask) -> Reader:
    import spdl.io

    decoding = spdl.io.decode_config(decoder_options={"threads": "1"})

    def read(number: int) -> Any:
        filters = "format=rgb24"
        if task.crops:
            top, left, height, width = task.crops[number]
            crop = f"crop={width}:{height}:{left}:{top}:exact=1"
            filters = f"{crop},scale={SIDE}:{SIDE}:flags=fast_bilinear,{filters}"
        image = spdl.io.to_numpy(
            spdl.io.load_image(task.paths[number], decode_config=decoding, filter_desc=filters)
        )
        return normalize(image, np.empty((3, *image.shape[:2]), np.float32))

    return read


def _reduction_for(crop: tuple[int, int, int, int]) -> int:
    return next((factor for factor in (8, 4, 2) if min(crop[2:]) >= factor * SIDE), 1)


def opencv_crop(image: Any, crop: tuple[int, int, int, int], scale: float, planes: Any) -> Any:
    """Takes the crop from a BGR image that has `scale` times the size of the crop's source."""
    import cv2

    top, left, height, width = crop
    rows, columns = (
        slice(round(start * scale), round((start + length) * scale))
        for start, length in [(top, height), (left, width)]
    )
    return normalize(cv2.resize(image[rows, columns], (SIDE, SIDE)), planes, bgr=True)


def opencv_reduced(task: ImageTask) -> Reader:
    import cv2

    cv2.setNumThreads(1)
    planes = np.empty((3, SIDE, SIDE), np.float32)

    def read(number: int) -> Any:
        reduction = _reduction_for(task.crops[number])
        flags = getattr(cv2, f"IMREAD_REDUCED_COLOR_{reduction}", cv2.IMREAD_COLOR)
        image = cv2.imdecode(np.fromfile(task.paths[number], np.uint8), flags)
        return opencv_crop(image, task.crops[number], 1 / reduction, planes)

    return read


def pillow_reduced(task: ImageTask) -> Reader:
    from PIL import Image

    planes = np.empty((3, SIDE, SIDE), np.float32)

    def read(number: int) -> Any:
        reduction = _reduction_for(task.crops[number])
        top, left, height, width = (value / reduction for value in task.crops[number])
        image = Image.open(task.paths[number])
        image.draft("RGB", (image.width // reduction, image.height // reduction))
        box = left, top, left + width, top + height
        crop = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR, box)
        return normalize(np.asarray(crop), planes)

    return read


READERS: dict[str, Callable[[ImageTask], Reader]] = {
    "framefeed": framefeed,
    "floor": floor,
    "OpenCV": opencv,
    "Pillow": pillow,
    "torchvision": torchvision,
    "DALI": dali,
    "spdl-io": spdl,
}
# These decode a large photo at a fraction of its size.
REDUCING_READERS: dict[str, Callable[[ImageTask], Reader]] = {
    "OpenCV reduced": opencv_reduced,
    "Pillow reduced": pillow_reduced,
}


def contender(name: str, task: ImageTask) -> Work:
    read = (READERS | REDUCING_READERS)[name](task)

    def work(_: int) -> Any:
        for number in range(len(task.paths) - 1):
            read(number)
        return read(len(task.paths) - 1)

    return work
