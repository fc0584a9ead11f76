"""Scaling, flipping and padding of images, boxes and masks."""

import functools
import numbers
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._arguments import config_text, seed_or_fresh
from framefeed._errors import ConfigError
from framefeed.compat._normalizing import Normalizer

Shape: TypeAlias = tuple[int, int, int]


def edge_pair(scale: Any) -> tuple[int, int]:
    """A long and a short edge, from any pair."""
    if np.shape(scale) != (2,) or min(scale) < 1:
        raise ConfigError(f"a scale is a pair of positive edges, not {scale!r}")
    return int(scale[0]), int(scale[1])


def random_scale(img_scales: Sequence[Sequence[int]], mode: str = "range") -> tuple[int, int]:
    """Draws a (long, short) scale between two with "range", or one of several with "value"."""
    if mode not in ("range", "value"):
        raise ConfigError(f"mode is 'range' or 'value', not {mode!r}")
    pairs = [edge_pair(scale) for scale in img_scales]
    if len(pairs) == 1:
        return pairs[0]
    drawn = _native.choose_scale(pairs, mode == "range", seed_or_fresh(None))
    return drawn[::-1] if mode == "value" and drawn not in pairs else drawn


class ImageTransform:
    """Scales, normalises, flips and pads a BGR image, giving float32 (3, H, W)."""

    def __init__(
        self,
        mean: Sequence[float] = (0, 0, 0),
        std: Sequence[float] = (1, 1, 1),
        to_rgb: bool = True,
        size_divisor: int | None = None,
    ) -> None:
        if size_divisor is not None and size_divisor < 1:
            raise ConfigError("size_divisor must be positive")
        self.mean = np.array(mean, np.float32)
        self.std = np.array(std, np.float32)
        self.to_rgb = to_rgb
        self.size_divisor = size_divisor
        self._normalize = Normalizer(mean, std)
        # The native transform refuses values that are meant for the scale from 0 to 1.
        levels = {"mean": self.mean.tolist(), "std": np.abs(self.std).tolist()}
        _native.Transform(config_text({"name": "NormalizeLevels", **levels}))

    def __call__(
        self, img: NDArray[Any], scale: Any, flip: bool = False
    ) -> tuple[NDArray[Any], Shape, Shape, float]:
        """The image, its shapes before and after padding, and the factor, which `scale` may be."""
        pixels = img[..., ::-1] if self.to_rgb else img
        picture = _native.Picture(pixels, _native.Layout.THWC, False)
        view, shape, padded, factor = self._render(picture, None, scale, flip)
        return view["image"], shape, padded, factor

    def _render(
        self, picture: _native.Picture, masks: _native.Picture | None, scale: Any, flip: bool
    ) -> tuple[dict[str, Any], Shape, Shape, float]:
        """As a call, but the first result has `image` and any `masks`."""
        factor = (
            float(scale)
            if isinstance(scale, numbers.Real)
            else _native.scale_factor(picture.size(), edge_pair(scale))
        )
        size = _native.scaled(picture.size(), factor)
        self._normalize(picture)
        view = _steps(size, bool(flip), self.size_divisor or 1).apply_with_masks(picture, masks)
        _, height, width = view["image"].shape
        return view, (*size, 3), (height, width, 3), factor


@functools.lru_cache(maxsize=4096)
def _steps(size: tuple[int, int], flip: bool, divisor: int) -> _native.Transform:
    steps = [
        {"name": "Resize", "size": size, "antialias": False},
        {"name": "RandomHorizontalFlip", "p": int(flip)},
        {"name": "PadToMultiple", "multiple": divisor},
    ]
    return _native.Transform(config_text(steps))


class BboxTransform:
    """Scales, flips and clamps boxes with inclusive corners.

    Args:
        max_num_gts: Pads the rows with zeros to this many.
        clamp_inside: Clamps to width - 1 and height - 1, as later releases of mmdetection do.
    """

    def __init__(self, max_num_gts: int | None = None, clamp_inside: bool = False) -> None:
        self.max_num_gts = max_num_gts
        self.clamp_inside = clamp_inside

    def __call__(
        self,
        bboxes: NDArray[Any],
        img_shape: Sequence[int],
        scale_factor: float,
        flip: bool = False,
    ) -> NDArray[Any]:
        height, width = int(img_shape[0]), int(img_shape[1])
        boxes: NDArray[Any] = bboxes * float(scale_factor)
        if flip:
            boxes[:, 0::2] = (width - boxes[:, 2::-2]) - 1
        limits = np.array([width, height] * 2, boxes.dtype) - int(self.clamp_inside)
        np.minimum(np.maximum(boxes, 0), limits, out=boxes)
        if self.max_num_gts is None:
            return boxes
        if len(boxes) > self.max_num_gts:
            raise ConfigError(
                f"there are {len(boxes)} boxes, but max_num_gts is {self.max_num_gts}"
            )
        padded = np.zeros((self.max_num_gts, 4), np.float32)
        padded[: len(boxes)] = boxes
        return padded


class MaskTransform:
    """Scales masks with the nearest filter, flips them, and pads them into uint8 (n, H, W)."""

    def __call__(
        self,
        masks: Sequence[NDArray[Any]],
        pad_shape: Sequence[int],
        scale_factor: float,
        flip: bool = False,
    ) -> NDArray[Any]:
        if len(masks) == 0:
            return np.zeros((0, *pad_shape[:2]), np.uint8)
        picture = _native.Picture(np.asarray(masks, np.uint8), _native.Layout.THW, True)
        picture.resize(_native.scaled(picture.size(), scale_factor), _native.Filter.NEAREST_OPENCV)
        if flip:
            picture.flip()
        picture.pad((pad_shape[0], pad_shape[1]))
        return picture.render()
