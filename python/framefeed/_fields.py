"""What a Python dataset puts in a sample. framefeed decodes and moves these natively."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from framefeed import _native
from framefeed._arguments import index_list
from framefeed._errors import ConfigError
from framefeed._sources import Source, SourceLike

_UNKNOWN_PARTNER = -1


def _origin(source: SourceLike) -> str | _native.Source:
    """A path stays text, so that a native thread opens it."""
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else Source(source).native


def _is_pixels(source: object) -> bool:
    return hasattr(source, "__array_interface__") or hasattr(source, "__array__")


@dataclasses.dataclass
class Clip:
    """Frames of a video, which become uint8 (T, H, W, 3). Nothing is opened or decoded yet.

    PQ and HLG video is tone-mapped to BT.709, as in VideoClips.

    Args:
        source: A path, a URL, bytes, a folder of frames, or uint8 pixels of that shape.
        frames: Their numbers, in any order. Without these or `times`, all of them.
        times: Instead, the frames on screen at these seconds.
        tolerance: Takes the frame that starts nearest to each time, which must be this near.
    """

    source: SourceLike | NDArray[np.uint8]
    frames: Iterable[SupportsIndex] | None = None
    _: dataclasses.KW_ONLY
    times: Iterable[SupportsFloat] | None = None
    tolerance: float | None = None

    def _describe_for_framefeed(self, as_image: bool = False) -> _native.Described:
        frames = None if self.frames is None else index_list(self.frames)
        times = None if self.times is None else [float(time) for time in self.times]
        if frames is not None and times is not None:
            raise ConfigError("a Clip takes frames or times, not both")
        if frames == [] or times == []:
            raise ConfigError("a Clip needs at least one frame")
        if self.tolerance is not None and times is None:
            raise ConfigError("a Clip's tolerance is for its times")
        source: Any = self.source
        if not _is_pixels(source):
            return _native.describe_clip(_origin(source), frames, times, self.tolerance, as_image)
        if times is not None:
            raise ConfigError("an array has no times, so give the Clip frames")
        pixels = np.asarray(source)
        return _native.describe_pixels(pixels if frames is None else pixels[frames], True)


@dataclasses.dataclass
class Image:
    """An image as `read_image` gives it, uint8 (H, W, 3). Nothing is opened or decoded yet.

    Args:
        source: A path, a URL, bytes, uint8 pixels of that shape, or a PIL image.
        time: Makes the source a video, and the image its frame at these seconds.
        tolerance: For that time, as in a Clip.
    """

    source: SourceLike | NDArray[np.uint8]
    _: dataclasses.KW_ONLY
    time: SupportsFloat | None = None
    tolerance: float | None = None

    def _describe_for_framefeed(self) -> _native.Described:
        source: Any = self.source
        if self.time is not None:
            clip = Clip(source, times=[self.time], tolerance=self.tolerance)
            return clip._describe_for_framefeed(as_image=True)
        if self.tolerance is not None:
            raise ConfigError("an Image's tolerance is for its time")
        if not _is_pixels(source):
            return _native.describe_image(_origin(source))
        pixels = np.asarray(source.convert("RGB") if hasattr(source, "convert") else source)
        return _native.describe_pixels(pixels, False)


@dataclasses.dataclass
class Boxes:
    """Boxes that move with a picture. A batch has a float32 (n, 4) array for each sample.

    Args:
        xyxy: Their left, top, right and bottom edges, in pixels.
        picture: The key of their Clip or Image, unless there is only one.
        rows: The keys of fields with a row for each box, which a dropped box takes along. By
            default, those of `labels`, `masks` and `keypoints` that have as many rows.
    """

    xyxy: ArrayLike
    picture: str | None = None
    rows: Sequence[str] | None = None

    def _describe_for_framefeed(self) -> _native.Described:
        corners = np.asarray(self.xyxy, np.float32)
        return _native.describe_boxes(
            corners if corners.size else corners.reshape(0, 4),
            self.picture or "",
            [self.rows] if isinstance(self.rows, str) else self.rows,
        )


@dataclasses.dataclass
class Masks:
    """Labels from 0 to 255 for each pixel of a picture, which move with it and stay uint8.

    Args:
        labels: One label map (H, W), or (n, H, W) with one for each object of an Image or each
            frame of a Clip. A batch has a list of those of objects, and stacks the others.
        picture: The key of their Clip or Image, unless there is only one.
        ignore: The label that padding gets.
    """

    labels: ArrayLike
    picture: str | None = None
    ignore: int = 0

    def _describe_for_framefeed(self) -> _native.Described:
        given = np.asarray(self.labels)
        labels = given.astype(np.uint8, copy=False)
        if not 0 <= self.ignore <= 255 or not (labels is given or np.array_equal(labels, given)):
            raise ConfigError("Masks and their `ignore` must be whole numbers from 0 to 255")
        return _native.describe_masks(labels, self.picture or "", self.ignore)


@dataclasses.dataclass
class Keypoints:
    """Points that move with a picture. A batch has a float32 array for each sample.

    Args:
        points: (..., k, 2) of x and y, or (..., k, 3) with a visibility. A crop sets all three
            numbers of a point that it cuts off to 0.
        picture: The key of their Clip or Image, unless there is only one.
        flip_pairs: The numbers of points that change places in a mirror image, as (left, right),
            or `()` if none do. Without it, mirroring objects of several points is an error.
    """

    points: ArrayLike
    picture: str | None = None
    flip_pairs: Iterable[tuple[int, int]] | None = None

    def _describe_for_framefeed(self) -> _native.Described:
        points = np.asarray(self.points, np.float32)
        mirrored = list(range(points.shape[-2] if points.ndim > 1 else 0))
        if self.flip_pairs is None and len(mirrored) > 1:
            mirrored = [_UNKNOWN_PARTNER] * len(mirrored)
        for left, right in () if self.flip_pairs is None else self.flip_pairs:
            if not (0 <= left < len(mirrored) and 0 <= right < len(mirrored)):
                raise ConfigError(f"there is no pair ({left}, {right}) of {len(mirrored)} points")
            mirrored[left], mirrored[right] = int(right), int(left)
        return _native.describe_keypoints(points, self.picture or "", mirrored)
