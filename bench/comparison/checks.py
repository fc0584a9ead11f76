"""Whether a contender returned what was asked for. Each check gives the reason if it did not."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from comparison.inputs import raw_frames
from comparison.tasks import MEAN, STD, VideoTask

Check: TypeAlias = Callable[[Any], str | None]

_THUMBNAIL = 56


def same_frames(task: VideoTask) -> Check:
    """Filters differ, so each frame need only be more like the right one than its neighbours."""
    oracle = _thumbnails(task.path, task.window)

    def check(result: Any) -> str | None:
        wanted = task.frames(0)
        if task.workload == "W1":
            result = _levels(result.transpose(1, 2, 3, 0))
        elif task.workload == "W3":
            result, wanted = [result], wanted[-1:]
        if len(result) != len(wanted):
            return f"it returned {len(result)} frames instead of {len(wanted)}"
        for index, frame in zip(wanted, result, strict=True):
            thumbnail = (
                Image.fromarray(np.ascontiguousarray(frame))
                .convert("L")
                .resize((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BOX)
            )
            distances = np.square(
                oracle - _standardized(np.asarray(thumbnail).reshape(1, -1))
            ).mean(axis=1)
            if (
                distances[index] > 0.1
                or distances[index] > 1.1 * distances[max(index - 8, 0) : index + 9].min()
            ):
                return f"for frame {index} it returned one more like frame {distances.argmin()}"
        return None

    return check


def same_image(reference: Any) -> Check:
    """Within a few levels on average, since not all antialias."""

    def check(result: Any) -> str | None:
        if result.shape != reference.shape:
            return f"it returned the shape {result.shape}"
        difference = levels_between(result, reference)
        return f"it differs by {difference:.1f} levels" if difference > 8 else None

    return check


def same_kind_of_batch(reference: Any) -> Check:
    """Contenders draw for themselves, so only the axes and the scale of the values can agree."""

    def check(result: Any) -> str | None:
        if (result.dtype, result.shape[:-2]) != (reference.dtype, reference.shape[:-2]):
            return f"it returned {result.dtype} {result.shape}"
        return None if 0.1 < result.std() < 3 else "its values are not normalised"

    return check


def same_levels(reference: Any, levels_per_unit: int) -> Check:
    """Within two levels on average."""

    def check(result: Any) -> str | None:
        if reason := same_form(reference)(result):
            return reason
        difference = np.abs(result - reference).mean() * levels_per_unit
        return f"it differs by {difference:.1f} levels" if difference > 2 else None

    return check


def same_form(reference: Any) -> Check:
    def check(result: Any) -> str | None:
        fits = (result.dtype, result.shape) == (reference.dtype, reference.shape)
        return None if fits else f"it returned {result.dtype} {result.shape}"

    return check


def same_sample(reference: Any) -> Check:
    image = same_image(reference[0])
    return lambda result: (
        image(result[0]) if np.array_equal(result[1], reference[1]) else "its masks differ"
    )


def levels_between(one: Any, other: Any) -> float:
    """The mean difference of two normalised pictures, in levels of 255."""
    return float(np.abs(one - other).mean() * 255 * STD.mean())


@functools.cache
def _thumbnails(path: str, window: tuple[int, int, int, int]) -> Any:
    top, left, height, width = window
    filters = f"crop={width}:{height}:{left}:{top}:exact=1,"
    filters += f"scale={_THUMBNAIL}:{_THUMBNAIL}:flags=area,format=gray"
    return _standardized(raw_frames(path, filters).reshape(-1, _THUMBNAIL * _THUMBNAIL))


def _levels(normalized: Any) -> Any:
    return ((normalized * STD + MEAN) * 255).round().clip(0, 255).astype(np.uint8)


def _standardized(rows: Any) -> Any:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / (centred.std(axis=1, keepdims=True) + 1)
