"""What a Python dataset puts in a sample. framefeed decodes and moves these natively."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from framefeed import _native
from framefeed._arguments import config_text, index_list
from framefeed._errors import ConfigError
from framefeed._pixels import Mode, image_array, native_mode, picture_array
from framefeed._rles import are_rles, flattened
from framefeed._sources import Source, SourceLike

_UNKNOWN_PARTNER = -1
_LARGEST_LABEL = 2**24


def _origin(source: SourceLike) -> str | _native.Source:
    """A path stays text, so that a native thread opens it."""
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else Source(source).native


def _is_pixels(source: object) -> bool:
    return hasattr(source, "__array_interface__") or hasattr(source, "__array__")


def _real(number: SupportsFloat | None) -> float | None:
    return None if number is None else float(number)


@dataclasses.dataclass
class Clip:
    """Frames of a video, which become uint8 (T, H, W, 3). Nothing is opened or decoded yet.

    The sample also gets `frame_indices`, `frame_times`, `is_real_frame` and `fps`. Under another
    key than `video`, such as `top`, their keys and that of `audio` start with `top_`. PQ and HLG
    video is tone-mapped to BT.709, as in VideoClips.

    Annotations over time have a row for each of `frames` or `times`. Without those, they have one
    for each frame of the whole video, and the chosen frames' rows are kept.

    Args:
        source: A path, a URL, bytes, a folder of frames, or an array of (T, H, W, C), which
            keeps its channels and its type as in an Image.
        frames: Their numbers from 0, in any order. By default, all from `start` to `end`.
        times: Instead, the frames on screen at these seconds.
        tolerance: Takes the frame that starts nearest to each time, which must be this near.
        sampler: Instead, a class of `framefeed.samplers` or a dict, which chooses as in VideoClips.
        start: The second at which the stretch to take frames from starts.
        end: The second at which it ends.
        audio: Adds the clip's sound as float32 (channels, samples). It is True, or a dict as the
            `audio` of VideoClips.
        source_fps: The rate of a folder of frames or an array, which have no times without it.
    """

    source: SourceLike | NDArray[Any]
    frames: Iterable[SupportsIndex] | None = None
    _: dataclasses.KW_ONLY
    times: Iterable[SupportsFloat] | None = None
    tolerance: float | None = None
    sampler: Mapping[str, Any] | str | None = None
    start: SupportsFloat | None = None
    end: SupportsFloat | None = None
    audio: Mapping[str, Any] | bool | None = None
    source_fps: SupportsFloat | None = None

    def _choice(self, frames: list[int] | None) -> _native.ClipChoice:
        audio = {} if self.audio is True else self.audio
        return _native.ClipChoice(
            frames,
            None if self.times is None else [float(time) for time in self.times],
            self.tolerance,
            _real(self.start),
            _real(self.end),
            _real(self.source_fps),
            "" if self.sampler is None else config_text(self.sampler),
            "" if audio is None or audio is False else config_text(audio),
        )

    def _describe_for_framefeed(self, as_image: bool = False) -> _native.Described:
        frames = None if self.frames is None else index_list(self.frames)
        choice = self._choice(frames)
        source: Any = self.source
        if not _is_pixels(source):
            return _native.describe_clip(_origin(source), choice, as_image)
        if as_image or (self.times is not None and self.source_fps is None):
            raise ConfigError("an array has no times, so give the Clip frames or source_fps")
        pixels = picture_array(source)
        options = (frames, self.times, self.sampler, self.start, self.end, self.audio)
        if self.source_fps is None and all(option is None for option in options):
            return _native.describe_pixels(pixels, True, None)
        if frames and pixels.ndim and all(0 <= frame < len(pixels) for frame in frames):
            # Only these frames are copied.
            return _native.describe_array_clip(pixels[frames], choice, len(pixels))
        return _native.describe_array_clip(pixels, choice, None)


@dataclasses.dataclass
class Image:
    """An image as `read_image` gives it, (H, W, C). Nothing is opened or decoded yet.

    Args:
        source: A path, a URL, bytes, a PIL image, or an array of two or three axes. An array keeps
            its channels, and becomes the nearest of uint8, uint16, int16, int32 and float32.
        time: Makes the source a video, and the image its frame at these seconds.
        tolerance: For that time, as in a Clip.
        mode: As in `read_image`. Under "auto", a PIL image of more than 8 bits keeps its values.
        channels_first: Whether an array is (C, H, W). By default its shape must tell.
    """

    source: SourceLike | NDArray[Any]
    _: dataclasses.KW_ONLY
    time: SupportsFloat | None = None
    tolerance: float | None = None
    mode: Mode = "auto"
    channels_first: bool | None = None

    def _describe_for_framefeed(self) -> _native.Described:
        source: Any = self.source
        if self.time is not None:
            clip = Clip(source, times=[self.time], tolerance=self.tolerance)
            return clip._describe_for_framefeed(as_image=True)
        if self.tolerance is not None:
            raise ConfigError("an Image's tolerance is for its time")
        if not _is_pixels(source):
            if self.channels_first is not None:
                raise ConfigError("an Image's channels_first is for an array")
            return _native.describe_image(_origin(source), native_mode(self.mode))
        return _native.describe_pixels(image_array(source, self.mode), False, self.channels_first)


def _names(names: str | Sequence[str] | None) -> list[str] | None:
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)


@dataclasses.dataclass
class Boxes:
    """Boxes that move with a picture. A batch has a float32 array for each sample.

    Args:
        xyxy: Their left, top, right and bottom edges, in pixels: (N, 4), or (T, N, 4) for tracks
            through a Clip. A track is four zeros in the frames that do not show it.
        picture: The key of their Clip or Image, unless there is only one.
        rows: The keys of fields with a row for each object, which a dropped object takes along.
            By default `labels`, `track_ids`, `area`, `iscrowd`, `masks` and `keypoints`.
        axes: The leading axes: some of "view", "time" and "object", in that order.
    """

    xyxy: ArrayLike
    picture: str | None = None
    rows: Sequence[str] | None = None
    _: dataclasses.KW_ONLY
    axes: Sequence[str] | None = None

    def _describe_for_framefeed(self) -> _native.AnnotationSpec:
        corners = np.asarray(self.xyxy, np.float32)
        if corners.ndim > 1 and corners.shape[-1] == 0:  # An empty list for each frame.
            corners = corners.reshape(*corners.shape, 4)
        return _native.describe_boxes(
            corners, self.picture or "", _names(self.axes), _names(self.rows)
        )


def _exactly_as(array: NDArray[Any], *types: type[np.generic]) -> NDArray[Any] | None:
    """The array in the first of the types that holds all its values."""
    for dtype in types:
        with np.errstate(invalid="ignore"):
            converted = array.astype(dtype, copy=False)
        if converted is array or np.array_equal(converted, array):
            return converted
    return None


@dataclasses.dataclass
class Masks:
    """A whole number for each pixel of a picture, which moves with it.

    They become uint8 if that holds them and `ignore`, and otherwise int32. A batch stacks label
    maps, as int32 if any is, and has a list of the masks of objects.

    Args:
        labels: A label map (H, W), the masks of objects (N, H, W), or those of tracks
            (T, N, H, W). On a Clip of T frames, (T, H, W) is a label map for each frame. Or COCO's
            RLEs: a list for objects, or such a list for each frame, with None for an absent object.
        picture: The key of their Clip or Image, unless there is only one.
        ignore: The label that padding gets.
        axes: The leading axes, as in Boxes. They are needed if there are as many boxes as frames.
        rows: As in Boxes, for objects that have no boxes.
        classes: Whether a label map's values are the dataset's classes, which a Mix renumbers.
            By default they are, unless they are bool or an RLE.
    """

    labels: ArrayLike | Mapping[str, Any] | Sequence[Any]
    picture: str | None = None
    ignore: int = 0
    _: dataclasses.KW_ONLY
    axes: Sequence[str] | None = None
    rows: Sequence[str] | None = None
    classes: bool | None = None

    def _describe_for_framefeed(self) -> _native.AnnotationSpec:
        about = self.picture or "", _names(self.axes), _names(self.rows), self.ignore
        if are_rles(self.labels):
            if self.ignore not in range(256):
                raise ConfigError(f"the `ignore` of RLEs must be from 0 to 255, not {self.ignore}")
            rles, shape = flattened(self.labels)
            return _native.describe_rles(rles, shape, *about, bool(self.classes))
        given = np.asarray(self.labels)
        types = (np.uint8, np.int32) if 0 <= self.ignore <= 255 else (np.int32,)
        labels = _exactly_as(given, *types)
        if labels is None or self.ignore % 1 != 0 or abs(self.ignore) > _LARGEST_LABEL:
            raise ConfigError(
                f"Masks and their `ignore` must be whole numbers within {_LARGEST_LABEL} of 0; "
                "give fractions as a Map"
            )
        classes = given.dtype.kind != "b" if self.classes is None else self.classes
        return _native.describe_masks(labels, *about, classes)


@dataclasses.dataclass
class Map:
    """Numbers for each pixel of a picture, which move with it and which no colour step touches.

    A batch stacks them. They keep their axes and, if it is uint8, uint16, int16, int32 or float32,
    their type. Other types become the nearest of those, and flow is always float32.

    Args:
        source: An array of (H, W), (H, W, C) or (C, H, W), on a Clip also with a leading axis of
            frames. Or the path, URL or bytes of a PNG, TIFF or NPY.
        kind: "depth" has one channel, and "values" any number. "flow" has x and y in pixels, which
            are scaled, mirrored and turned as vectors.
        picture: The key of their Clip or Image, unless there is only one.
        fill: What padding gets. A map of integers that cannot hold it becomes float32.
        interpolation: By default "bilinear" for values that are floats, and otherwise "nearest",
            which invents nothing at edges or beside missing values.
        axes: "time" or `()`, for an array that has as many channels as its Clip has frames.
    """

    source: SourceLike | ArrayLike
    kind: Literal["depth", "flow", "values"] = "values"
    picture: str | None = None
    _: dataclasses.KW_ONLY
    fill: float = 0
    interpolation: Literal["nearest", "bilinear"] | None = None
    axes: Sequence[str] | None = None

    def _describe_for_framefeed(self) -> _native.AnnotationSpec:
        if self.kind not in _native.MapKind.__members__:
            raise ConfigError(f"a Map's kind is depth, flow or values, not {self.kind!r}")
        if self.interpolation not in (None, "nearest", "bilinear"):
            raise ConfigError(
                f"a Map's interpolation is nearest or bilinear, not {self.interpolation!r}"
            )
        source: Any = self.source
        is_array = _is_pixels(source) or isinstance(source, list | tuple)
        return _native.describe_map(
            picture_array(source) if is_array else _origin(source),
            is_array,
            self.picture or "",
            _names(self.axes),
            _native.MapKind[self.kind],
            float(self.fill),
            None if self.interpolation is None else self.interpolation == "bilinear",
        )


@dataclasses.dataclass
class Keypoints:
    """Points that move with a picture. A batch has a float32 array for each sample.

    Args:
        points: (K, 3) of x, y and a visibility, (N, K, 3) for objects, or (T, N, K, 3) for tracks.
            On a Clip of T frames, (T, K, 3) has a row for each frame. A crop sets all three numbers
            of a point that it cuts off to 0. The visibility may be left out.
        picture: The key of their Clip or Image, unless there is only one.
        flip_pairs: The numbers of points that change places in a mirror image, as (left, right),
            or `()` if none do. Without it, mirroring objects of several points is an error.
        axes: The leading axes, as in Boxes. They are needed if there are as many boxes as frames.
        rows: As in Boxes, for objects that have no boxes.
    """

    points: ArrayLike
    picture: str | None = None
    flip_pairs: Iterable[tuple[int, int]] | None = None
    _: dataclasses.KW_ONLY
    axes: Sequence[str] | None = None
    rows: Sequence[str] | None = None

    def _describe_for_framefeed(self) -> _native.AnnotationSpec:
        points = np.asarray(self.points, np.float32)
        if points.ndim == 2 and points.shape[1] == 0:  # An empty list for each frame.
            points = points.reshape(len(points), 0, 0, 3)
        mirrored = list(range(points.shape[-2] if points.ndim > 1 else 0))
        if self.flip_pairs is None and len(mirrored) > 1:
            mirrored = [_UNKNOWN_PARTNER] * len(mirrored)
        for left, right in () if self.flip_pairs is None or not mirrored else self.flip_pairs:
            if not (0 <= left < len(mirrored) and 0 <= right < len(mirrored)):
                raise ConfigError(f"there is no pair ({left}, {right}) of {len(mirrored)} points")
            mirrored[left], mirrored[right] = int(right), int(left)
        return _native.describe_keypoints(
            points, self.picture or "", _names(self.axes), _names(self.rows), mirrored
        )


@dataclasses.dataclass
class Rows:
    """Values that belong to a picture's objects or frames, and go wherever those go.

    Args:
        values: An array, or lists of anything with a level for each axis.
        picture: The key of their Clip or Image, unless there is only one.
        axes: The leading axes: some of "view", "time" and "object", in that order.
    """

    values: ArrayLike | Sequence[Any]
    picture: str | None = None
    _: dataclasses.KW_ONLY
    axes: Sequence[str] = "object"

    def _describe_for_framefeed(self) -> _native.AnnotationSpec:
        return _native.describe_rows(self.values, self.picture or "", _names(self.axes) or [])


def wrap_plain(key: str, value: Any) -> Boxes | Masks | Keypoints | None:
    """What a plain field called boxes, masks or keypoints means. None if it cannot be moved."""
    remedy = f"give it as framefeed.{key.title()}, or under another key if it is to stay as it is"
    if key == "masks" and are_rles(value):
        return Masks(value)
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        raise ConfigError(f"'{key}' holds dicts, which cannot move with the picture; {remedy}")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ConfigError(f"the rows of '{key}' differ in their length; {remedy}") from None
    is_flat = array.ndim == 0 or (key == "masks" and array.ndim == 1 and array.size > 0)
    if array.dtype.kind not in "biuf" or is_flat:
        return None
    if key == "masks":
        # Other values cannot be moved, which is an error only if their picture is.
        # A negative label hints at an `ignore` that padding would miss.
        are_labels = array.dtype.kind != "f" and array.min(initial=0) >= 0
        return Masks(array) if are_labels or _exactly_as(array, np.uint8) is not None else None
    if key == "keypoints":
        return Keypoints(array)
    if array.shape[-1] == 4:
        are_fractions = array.max(initial=0) <= 1 and np.any(array % 1 > 0)
        if are_fractions or np.any(array[..., 2:] < array[..., :2]):
            raise ConfigError(
                f"'boxes' are not x1, y1, x2 and y2 in pixels; once they are, {remedy}"
            )
    return Boxes(array)
