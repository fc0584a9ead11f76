"""Augmentations on uint8 (H, W, 3) images, each by OpenCV's fastest way that was tried."""

import functools
import math
import random
from collections.abc import Callable
from typing import Any, TypeAlias

import cv2
import numpy as np

Operation: TypeAlias = Callable[[Any], Any]
Window: TypeAlias = tuple[slice, slice]

_LEVELS = np.arange(256)
_SMOOTH = np.array([[1, 1, 1], [1, 5, 1], [1, 1, 1]], np.float32) / 13
_CENTRE = np.pad(np.ones((1, 1), np.float32), 1)
_GREY = np.array([0.299, 0.587, 0.114], np.float32)


def _mapping(levels: Any) -> Operation:
    table = np.clip(levels, 0, 255).astype(np.uint8)
    return lambda image: cv2.LUT(image, table)


def _each_channel(operation: Operation) -> Operation:
    return lambda image: cv2.merge([operation(plane) for plane in cv2.split(image)])


def _warp(matrix: Any, fill: tuple[int, ...]) -> Operation:
    matrix = np.asarray(matrix, float)
    return lambda image: cv2.warpAffine(
        image, matrix, image.shape[1::-1], flags=cv2.INTER_CUBIC, borderValue=fill
    )


def solarize(threshold: int) -> Operation:
    return _mapping(np.where(threshold > _LEVELS, _LEVELS, 255 - _LEVELS))


def brightness(factor: float) -> Operation:
    return lambda image: cv2.convertScaleAbs(image, alpha=factor)


def contrast(factor: float) -> Operation:
    return lambda image: cv2.addWeighted(
        image, factor, image, 0, (1 - factor) * float(_GREY @ cv2.mean(image)[:3])
    )


def saturation(factor: float) -> Operation:
    matrix = factor * np.eye(3, dtype=np.float32) + (1 - factor) * _GREY
    return lambda image: cv2.transform(image, matrix)


def hue(turn: float) -> Operation:
    table = np.dstack([(_LEVELS + round(256 * turn)) % 256, _LEVELS, _LEVELS]).astype(np.uint8)
    return lambda image: cv2.cvtColor(
        cv2.LUT(cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL), table), cv2.COLOR_HSV2RGB_FULL
    )


def draw_policy(
    count: int, magnitude: float, height: int, width: int, fill: tuple[int, ...]
) -> list[Operation]:
    """timm's increasing RandAugment, with noise of 0.5 on the magnitude."""
    return [
        _draw_step(min(random.gauss(magnitude, 0.5), 10) / 10, height, width, fill)
        for _ in range(count)
        if random.random() < 0.5
    ]


def _draw_step(strength: float, height: int, width: int, fill: tuple[int, ...]) -> Operation:
    amount = random.choice([-strength, strength])
    factor = 1 + 0.9 * amount
    stretch = functools.partial(cv2.normalize, dst=None, beta=255, norm_type=cv2.NORM_MINMAX)
    makers: list[Callable[[], Operation]] = [
        lambda: _each_channel(stretch),
        lambda: _each_channel(cv2.equalizeHist),
        lambda: cv2.bitwise_not,
        lambda: _mapping(_LEVELS & (0xFF00 >> (4 - int(4 * strength)))),
        lambda: solarize(256 - int(256 * strength)),
        lambda: _mapping(_LEVELS + int(110 * strength) * (_LEVELS < 128)),
        lambda: saturation(factor),
        lambda: contrast(factor),
        lambda: brightness(factor),
        lambda: lambda image: cv2.filter2D(image, -1, factor * _CENTRE + (1 - factor) * _SMOOTH),
        lambda: _warp(cv2.getRotationMatrix2D((width / 2, height / 2), 30 * amount, 1), fill),
        lambda: _warp([[1, 0.3 * amount, 0], [0, 1, 0]], fill),
        lambda: _warp([[1, 0, 0], [0.3 * amount, 1, 0]], fill),
        lambda: _warp([[1, 0, 0.45 * amount * width], [0, 1, 0]], fill),
        lambda: _warp([[1, 0, 0], [0, 1, 0.45 * amount * height]], fill),
    ]
    return random.choice(makers)()


def apply(operations: list[Operation], image: Any) -> Any:
    return functools.reduce(lambda result, operation: operation(result), operations, image)


def draw_window(
    height: int, width: int, scale: tuple[float, float], ratio: float = 4 / 3
) -> Window:
    """A share of the area within `scale`, with sides that differ by at most `ratio`."""
    for _ in range(10):
        area = height * width * random.uniform(*scale)
        shape = ratio ** random.uniform(-1, 1)
        rows, columns = round(math.sqrt(area / shape)), round(math.sqrt(area * shape))
        if rows <= height and columns <= width:
            return place_window(height, width, rows, columns)
    return np.s_[:, :]


def place_window(height: int, width: int, rows: int, columns: int) -> Window:
    top, left = random.randint(0, height - rows), random.randint(0, width - columns)
    return np.s_[top : top + rows, left : left + columns]


def draw_resized_crop(
    height: int, width: int, side: int, scale: tuple[float, float], interpolation: int
) -> list[Operation]:
    """With a flip half of the time. Nothing is antialiased."""
    window = draw_window(height, width, scale)
    operations = [
        lambda image: cv2.resize(image[window], (side, side), interpolation=interpolation)
    ]
    return operations + [lambda image: cv2.flip(image, 1)] * (random.random() < 0.5)
