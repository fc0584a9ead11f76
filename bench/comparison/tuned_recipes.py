"""W11 to W14 as a user would tune them: OpenCV for everything, into buffers that are reused."""

import random
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from comparison import opencv_operations as operations
from comparison.tasks import MEAN, SIDE, STD, Work, normalize
from comparison.whole_recipes import FILL, RecipeTask, detection_samples, draw_clip

_NOISE = np.random.default_rng(0)


def _rounds(make_batch: Callable[[Any], Any], batches: list[Any]) -> Work:
    cv2.setNumThreads(1)

    def work(round_: int) -> Any:
        random.seed(round_)
        for batch in batches:
            pictures = make_batch(batch)
        return pictures

    return work


def _read(path: str) -> Any:
    return cv2.imread(path, cv2.IMREAD_COLOR_RGB)


def _erase(sample: Any) -> None:
    if random.random() < 0.25:
        window = sample[..., *operations.draw_window(SIDE, SIDE, (0.02, 1 / 3), 3.3)]
        window[...] = _NOISE.standard_normal(window.shape, np.float32)


def _mix(batch: Any) -> Any:
    cuts = random.random() < 0.5
    share = random.random() if cuts else random.betavariate(0.8, 0.8)
    half = int(SIDE * share**0.5) // 2
    y, x = random.randrange(SIDE), random.randrange(SIDE)
    cut = np.s_[..., max(y - half, 0) : y + half, max(x - half, 0) : x + half]
    for first, second in zip(batch[: len(batch) // 2], batch[::-1], strict=False):
        if cuts:
            first[cut], second[cut] = second[cut], first[cut].copy()
            continue
        for own, other in zip(first, second, strict=True):
            own, other = own.reshape(-1, SIDE), other.reshape(-1, SIDE)
            blend = cv2.addWeighted(own, 1 - share, other, share, 0)
            cv2.addWeighted(other, 1 - share, own, share, 0, other)
            own[...] = blend
    return batch


def _read_clip(path: str) -> list[Any]:
    capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    wanted = draw_clip(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)))
    capture.set(cv2.CAP_PROP_POS_FRAMES, wanted[0])
    frames = []
    for number in range(wanted[0], wanted[-1] + 1):
        capture.grab()
        if number in wanted:
            frames.append(capture.retrieve()[1])
    return frames


def _videomae(task: RecipeTask) -> Work:
    clips = np.zeros((2 * task.batch, 3, 16, SIDE, SIDE), np.float32)

    def make_batch(paths: list[str]) -> Any:
        for visit, path in enumerate(paths):
            frames = _read_clip(path)
            height, width = frames[0].shape[:2]
            for clip in clips[2 * visit : 2 * visit + 2]:
                steps = operations.draw_policy(4, 7, height, width, (128, 128, 128))
                steps += operations.draw_resized_crop(
                    height, width, SIDE, (0.08, 1), cv2.INTER_LINEAR
                )
                for time, frame in enumerate(frames):
                    normalize(operations.apply(steps, frame), clip[:, time], bgr=True)
                _erase(clip)
        return _mix(clips[: 2 * len(paths)])

    return _rounds(make_batch, list(task.batches()))


def _deit(task: RecipeTask) -> Work:
    images = np.zeros((task.batch, 3, SIDE, SIDE), np.float32)

    def make_batch(paths: list[str]) -> Any:
        for path, planes in zip(paths, images, strict=False):
            image = _read(path)
            height, width = image.shape[:2]
            steps = operations.draw_resized_crop(height, width, SIDE, (0.08, 1), cv2.INTER_CUBIC)
            steps += operations.draw_policy(2, 9, SIDE, SIDE, FILL)
            _erase(normalize(operations.apply(steps, image), planes))
        return _mix(images[: len(paths)])

    return _rounds(make_batch, list(task.batches()))


def _dino_view(image: Any, planes: Any, blurred: float, solarized: float = 0) -> None:
    height, width = image.shape[:2]
    side = planes.shape[-1]
    scale = (0.4, 1) if side == SIDE else (0.05, 0.4)
    steps = operations.draw_resized_crop(height, width, side, scale, cv2.INTER_CUBIC)
    if random.random() < 0.8:
        jitter = [
            operations.brightness(random.uniform(0.6, 1.4)),
            operations.contrast(random.uniform(0.6, 1.4)),
            operations.saturation(random.uniform(0.8, 1.2)),
            operations.hue(random.uniform(-0.1, 0.1)),
        ]
        steps += random.sample(jitter, 4)
    if random.random() < 0.2:
        steps.append(operations.saturation(0))
    if random.random() < blurred:
        steps.append(lambda view: cv2.GaussianBlur(view, (0, 0), random.uniform(0.1, 2)))
    if random.random() < solarized:
        steps.append(operations.solarize(128))
    normalize(operations.apply(steps, image), planes)


def _dino(task: RecipeTask) -> Work:
    large = np.zeros((task.batch, 2, 3, SIDE, SIDE), np.float32)
    small = np.zeros((task.batch, 8, 3, 96, 96), np.float32)

    def make_batch(paths: list[str]) -> Any:
        for row, path in enumerate(paths):
            image = _read(path)
            _dino_view(image, large[row, 0], blurred=1)
            _dino_view(image, large[row, 1], blurred=0.1, solarized=0.2)
            for planes in small[row]:
                _dino_view(image, planes, blurred=0.5)
        return small[: len(paths)]

    return _rounds(make_batch, list(task.batches()))


def _in_batches(task: RecipeTask, samples: list[Any]) -> list[Any]:
    return [samples[first : first + task.batch] for first in range(0, len(samples), task.batch)]


def _scaled(image: Any, factor: float, interpolation: int = cv2.INTER_LINEAR) -> Any:
    height, width = (int(side * factor) for side in image.shape[:2])
    return cv2.resize(image, (width, height), interpolation=interpolation)


def _detr(task: RecipeTask) -> Work:
    """Boxes cost too little to matter, and are left out here and below."""
    floats = np.zeros(task.batch * 3 * 1333 * 1333, np.float32)

    def read(path: str) -> Any:
        image = cv2.flip(_read(path), 1) if random.random() < 0.5 else _read(path)
        if random.random() < 0.5:
            image = _scaled(image, random.choice([400, 500, 600]) / min(image.shape[:2]))
            height, width = image.shape[:2]
            rows, columns = (random.randint(384, min(600, side)) for side in (height, width))
            image = image[operations.place_window(height, width, rows, columns)]
        short, long = sorted(image.shape[:2])
        return _scaled(image, min(random.randrange(480, 801, 32) / short, 1333 / long))

    def make_batch(samples: list[Any]) -> Any:
        images = [read(path) for path, _ in samples]
        size = [max(image.shape[axis] for image in images) for axis in (0, 1)]
        batch = floats[: len(images) * 3 * size[0] * size[1]].reshape(-1, 3, *size)
        padding = np.ones((len(images), *size), np.uint8)
        for image, planes, mask in zip(images, batch, padding, strict=True):
            height, width = image.shape[:2]
            planes[:, height:] = planes[:, :, width:] = mask[:height, :width] = 0
            normalize(image, planes[:, :height, :width])
        return batch

    return _rounds(make_batch, _in_batches(task, detection_samples(task)[1]))


def _large_scale_jitter(task: RecipeTask) -> Work:
    """The part that the crop keeps is cut out first, and scaled straight into place."""
    coco, samples = detection_samples(task)
    batch = np.zeros((task.batch, 3, 1024, 1024), np.float32)
    masks = np.zeros((100, 1024, 1024), np.uint8)
    fill = ((np.array(FILL) / 255 - MEAN) / STD)[:, None, None]

    def make_batch(chosen: list[Any]) -> Any:
        for (path, objects), planes in zip(chosen, batch, strict=False):
            image = _read(path)
            factor = random.uniform(0.1, 2) * 1024 / max(image.shape[:2])
            height, width = (min(int(side * factor), 1024) for side in image.shape[:2])
            window = operations.place_window(
                image.shape[0], image.shape[1], int(height / factor), int(width / factor)
            )
            flips = random.random() < 0.5
            part = cv2.flip(image[window], 1) if flips else image[window]
            planes[:, height:] = planes[:, :, width:] = fill
            normalize(cv2.resize(part, (width, height)), planes[:, :height, :width])
            for annotation, mask in zip(objects, masks, strict=False):
                part = cv2.transpose(coco.annToMask(annotation)[window].T)
                part = cv2.flip(part, 1) if flips else part
                mask[height:] = mask[:, width:] = 0
                cv2.resize(
                    part, (width, height), mask[:height, :width], interpolation=cv2.INTER_NEAREST
                )
        return batch[: len(chosen)]

    return _rounds(make_batch, _in_batches(task, samples))


TUNED: dict[str, Callable[[RecipeTask], Work]] = {
    "videomae": _videomae,
    "deit": _deit,
    "dino": _dino,
    "detr": _detr,
    "large_scale_jitter": _large_scale_jitter,
}
