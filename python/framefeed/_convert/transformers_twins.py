"""The native twins of Hugging Face's image and video processors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from framefeed._convert.forms import Form
from framefeed._convert.origin import overridden_in
from framefeed._convert.twins import (
    NoTwinError,
    Twin,
    native,
    require_uint8,
    resizing,
    to_floats,
    to_levels,
)

# These resize, crop, rescale and normalise, and most processors only give them their settings.
_BACKENDS = ("BaseVideoProcessor", "TorchvisionBackend", "PilBackend")
_BILINEAR = 2  # As Pillow numbers it.
# ConvNeXt's processor crops only below this side.
_CONVNEXT_WARPS_FROM = 384


def twin_of(processor: Any, name: str, form: Form) -> Twin:
    backend = next((base for base in type(processor).__mro__ if base.__name__ in _BACKENDS), None)
    twin = _OWN_WAYS.get(name.removesuffix("Pil"))
    if backend is None or (twin is None and overridden_in(processor, backend)):
        raise NoTwinError("it has no native twin")
    require_uint8(form)
    if getattr(processor, "do_reduce_labels", False):
        raise NoTwinError("its twin does not reduce labels")
    to_rgb = native("RGB") if getattr(processor, "do_convert_rgb", False) else []
    return to_rgb + (twin or _usual)(processor)


def _usual(processor: Any) -> Twin:
    if getattr(processor, "do_pad", False) and processor.pad_size:
        raise NoTwinError("its twin does not pad to a size")
    return _resize(processor) + _crop(processor) + _normalize(processor)


def _filter(processor: Any) -> dict[str, Any]:
    return resizing(_BILINEAR if processor.resample is None else processor.resample)


def _resize(processor: Any) -> Twin:
    if not processor.do_resize:
        return []
    size, filters = processor.size, _filter(processor)
    if size.shortest_edge and size.longest_edge:
        limit = {"max_size": size.longest_edge, "max_size_rounding": "transformers"}
        return native("Resize", size=size.shortest_edge, **limit, **filters)
    if size.shortest_edge:
        return native("Resize", size=size.shortest_edge, **filters)
    if size.max_height and size.max_height == size.max_width:
        side = size.max_height
        return native("RandomShortestSize", min_size=side, max_size=side, **filters)
    if size.height and size.width:
        return native("Resize", size=[size.height, size.width], **filters)
    raise NoTwinError(f"no native resize is to {dict(size)}")


def _crop(processor: Any) -> Twin:
    if not getattr(processor, "do_center_crop", False):
        return []
    crop, size = processor.crop_size, processor.size
    if processor.backend == "pil":
        # Where a crop needs an odd number of rows or columns of padding, this backend's lie first.
        side = 0 if not processor.do_resize or size.longest_edge else size.shortest_edge or 0
        height, width = (size.height, size.width) if processor.do_resize else (0, 0)
        if crop.height > (height or side) or crop.width > (width or side):
            raise NoTwinError("its crop may need padding, which its twin places otherwise")
    return native("CenterCrop", size=[crop.height, crop.width], round_down=True)


def _normalize(processor: Any, offset: float = 0) -> Twin:
    """Gives (level * rescale_factor - offset - mean) / std, with the channels first."""
    if not processor.do_rescale and not processor.do_normalize:
        return to_levels()
    mean, std = (processor.image_mean, processor.image_std) if processor.do_normalize else (0, 1)
    white = 255 * (processor.rescale_factor if processor.do_rescale else 1)
    mean, std = (np.asarray(mean) + offset) / white, np.asarray(std) / white
    if np.all(mean == 0) and np.all(std == 1):
        return to_floats()
    return to_floats() + native("Normalize", mean=mean, std=std)


def _convnext(processor: Any) -> Twin:
    side = processor.size.shortest_edge
    if not processor.do_resize or not side:
        return _usual(processor)
    if side >= _CONVNEXT_WARPS_FROM:
        twin = native("Resize", size=[side, side], **_filter(processor))
    else:
        twin = native("Resize", size=int(side / processor.crop_pct), **_filter(processor))
        twin += native("CenterCrop", size=side, round_down=True)
    return twin + _crop(processor) + _normalize(processor)


def _detr(processor: Any) -> Twin:
    twin = _resize(processor) + _normalize(processor)
    if processor.do_pad:
        twin += native("PaddingMask", key="pixel_mask", invert=True)
    if processor.do_pad and (canvas := processor.pad_size):
        size = processor.size
        height = size.longest_edge or size.max_height or size.height
        width = size.longest_edge or size.max_width or size.width
        if not (processor.do_resize and height) or height > canvas.height or width > canvas.width:
            raise NoTwinError("a picture may be larger than its pad_size")
        twin += native("FixedSizeCrop", size=[canvas.height, canvas.width])
    if processor.do_convert_annotations:
        twin += native("ConvertBoundingBoxFormat", format="cxcywh", normalize=True, missing_ok=True)
    return twin


def _vivit(processor: Any) -> Twin:
    offset = 1 if processor.do_rescale else 0
    return _resize(processor) + _crop(processor) + _normalize(processor, offset)


# These have code of their own, and tests compare each with its twin.
_OWN_WAYS: dict[str, Callable[[Any], Twin]] = {
    "BeitImageProcessor": _usual,
    "ConditionalDetrImageProcessor": _detr,
    "ConvNextImageProcessor": _convnext,
    "DINOv3ViTImageProcessor": _usual,
    "DeformableDetrImageProcessor": _detr,
    "DetrImageProcessor": _detr,
    "GroundingDinoImageProcessor": _detr,
    "MobileNetV2ImageProcessor": _usual,
    "RTDetrImageProcessor": _detr,
    "SegformerImageProcessor": lambda processor: _resize(processor) + _normalize(processor),
    "TimesformerVideoProcessor": _usual,
    "VideoMAEImageProcessor": _usual,
    "VideoMAEVideoProcessor": _usual,
    "VivitVideoProcessor": _vivit,
}
