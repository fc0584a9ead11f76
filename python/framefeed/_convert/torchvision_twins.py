"""The native twins of torchvision's transforms, old and v2, and of its weights' presets."""

from collections.abc import Callable
from typing import Any

from framefeed._convert.forms import Form, picture_entries
from framefeed._convert.origin import origin_of
from framefeed._convert.twins import (
    NoTwinError,
    Twin,
    filter_name,
    native,
    require_uint8,
    resizing,
    to_floats,
    to_levels,
)

# For each step whose twin has its name, the attributes that become options.
_FOR_ANY_TYPE = {
    "CenterCrop": "size",
    "FiveCrop": "size",
    "GaussianNoise": "mean sigma clip",
    "Grayscale": "num_output_channels",
    "Normalize": "mean std",
    "RGB": "",
    "Pad": "padding fill padding_mode",
    "RandomHorizontalFlip": "p",
    "RandomResizedCrop": "size scale ratio interpolation",
    "RandomShortestSize": "min_size max_size interpolation",
    "RandomVerticalFlip": "p",
    "RandomZoomOut": "fill side_range p",
    "Resize": "size max_size interpolation",
    "SanitizeBoundingBoxes": "min_size min_area",
    "ScaleJitter": "target_size scale_range interpolation",
    "TenCrop": "size vertical_flip",
    "UniformTemporalSubsample": "num_samples",
}
_FOR_UINT8 = {
    "AugMix": "severity mixture_width chain_depth alpha all_ops interpolation fill",
    "AutoAugment": "policy interpolation fill",
    "ColorJitter": "brightness contrast saturation hue",
    "GaussianBlur": "kernel_size sigma",
    "RandAugment": "num_ops magnitude num_magnitude_bins interpolation fill",
    "RandomAdjustSharpness": "sharpness_factor p",
    "RandomAffine": "degrees translate scale shear interpolation fill center",
    "RandomAutocontrast": "p",
    "RandomChannelPermutation": "",
    "RandomEqualize": "p",
    "RandomGrayscale": "p",
    "RandomInvert": "p",
    "RandomPerspective": "distortion_scale p interpolation fill",
    "RandomPhotometricDistort": "brightness contrast saturation hue p",
    "RandomPosterize": "bits p",
    "RandomRotation": "degrees interpolation expand center fill",
    "RandomSolarize": "threshold p",
    "TrivialAugmentWide": "num_magnitude_bins interpolation fill",
}


def twin_of(step: Any, name: str, form: Form) -> Twin:
    if name in _SPECIAL:
        return _SPECIAL[name](step, form)
    if name in _FOR_UINT8:
        require_uint8(form)
    elif name not in _FOR_ANY_TYPE:
        raise NoTwinError("it has no native twin")
    return native(name, **_options(step, (_FOR_ANY_TYPE | _FOR_UINT8)[name], form))


def _options(step: Any, keys: str, form: Form) -> dict[str, Any]:
    options = {key: getattr(step, key) for key in keys.split()}
    if "policy" in options:
        options["policy"] = step.policy.value
    if "fill" in options:
        options["fill"] = _fill(step.fill)
    if "interpolation" in options and hasattr(step, "antialias"):
        options |= _resizing(step, form)
    elif "interpolation" in options:
        options["interpolation"] = filter_name(step.interpolation).removesuffix("-exact")
    return options


def _resizing(step: Any, form: Form) -> dict[str, Any]:
    # An old step is for PIL images, unless it sets what only tensors heed.
    seems_pil = form is Form.LOADED and not origin_of(step).is_v2 and step.antialias is not False
    return resizing(step.interpolation, step.antialias, by_pillow=form is Form.PIL or seems_pil)


def _fill(fill: Any) -> Any:
    """None stands for the default of 0."""
    if isinstance(fill, dict):
        by_name = {getattr(kind, "__name__", kind): value for kind, value in fill.items()}
        if by_name.get("Mask"):
            raise NoTwinError("its twin pads masks with their own `ignore`, and not with a fill")
    first, *others = picture_entries(fill)
    if any(other != first for other in others):
        raise NoTwinError("its twin has one fill for all kinds of picture")
    return first or None


def _random_crop(step: Any, form: Form) -> Twin:
    options = _options(step, "size padding pad_if_needed fill padding_mode", form)
    if origin_of(step).is_v2 and step.padding:
        left, right, top, bottom = step.padding
        options["padding"] = [left, top, right, bottom]
    if not step.padding and not step.pad_if_needed:
        options = {"size": step.size}
    return native("RandomCrop", **options)


def _random_resize(step: Any, form: Form) -> Twin:
    return native("Resize", size_range=[step.min_size, step.max_size - 1], **_resizing(step, form))


def _random_erasing(step: Any, form: Form) -> Twin:
    is_noise = step.value is None or isinstance(step.value, str)
    if is_noise and form.is_uint8:
        raise NoTwinError("its twin gives uint8 pictures another noise")
    value = "random" if is_noise else step.value
    return native("RandomErasing", value=value, **_options(step, "p scale ratio", form))


def _random_iou_crop(step: Any, form: Form) -> Twin:
    options = _options(step, "min_scale max_scale min_aspect_ratio max_aspect_ratio trials", form)
    return native("RandomIoUCrop", sampler_options=[min(o, 1) for o in step.options], **options)


def _box_format(step: Any, form: Form) -> Twin:
    name = str(getattr(step.format, "value", step.format)).lower()
    return native("ConvertBoundingBoxFormat", format=name)


def _cast(step: Any, form: Form) -> Twin:
    dtypes = {str(dtype) for dtype in picture_entries(step.dtype)}
    if isinstance(step.dtype, dict) and any(
        dtype is not None and getattr(kind, "__name__", "") not in ("Image", "Video", "Tensor")
        for kind, dtype in step.dtype.items()
    ):
        raise NoTwinError("its twin changes the type of pictures alone")
    if dtypes not in ({"torch.uint8"}, {"torch.float32"}):
        raise NoTwinError("its twin makes uint8 or float32; `float_type` gives 16-bit floats")
    dtype = dtypes.pop().removeprefix("torch.")
    cast = native("ToDtype", dtype=dtype, scale=getattr(step, "scale", True))
    return cast if form in (Form.LEVELS, Form.FLOATS) else to_levels() + cast


def _to_pil(step: Any, form: Form) -> Twin:
    if form is not Form.TENSOR or step.mode is not None:
        raise NoTwinError("no native step puts the channels last again")
    return native("ToDtype", dtype="uint8", scale=True)


def _preset(step: Any, form: Form) -> Twin:
    twin: Twin = []
    if step.resize_size:
        twin += native("Resize", size=step.resize_size, **_resizing(step, form))
    if hasattr(step, "crop_size"):
        twin += native("CenterCrop", size=step.crop_size)
    return twin + to_floats() + native("Normalize", mean=step.mean, std=step.std)


def _video_preset(step: Any, form: Form) -> Twin:
    if form not in (Form.LOADED, Form.PIL, Form.TENSOR):
        raise NoTwinError("its twin takes a clip as it was loaded")
    return (
        native("Resize", size=step.resize_size, **resizing(step.interpolation, False, False))
        + native("CenterCrop", size=step.crop_size)
        + native("VideoToTensor")
        + native("Normalize", mean=step.mean, std=step.std)
    )


_SPECIAL: dict[str, Callable[[Any, Form], Twin]] = {
    "ConvertBoundingBoxFormat": _box_format,
    "ConvertImageDtype": _cast,
    "Identity": lambda step, form: [],
    "ImageClassification": _preset,
    "ObjectDetection": lambda step, form: to_floats(),
    "PILToTensor": lambda step, form: to_levels(),
    "RandomCrop": _random_crop,
    "RandomErasing": _random_erasing,
    "RandomIoUCrop": _random_iou_crop,
    "RandomResize": _random_resize,
    "SemanticSegmentation": _preset,
    "ToDtype": _cast,
    "ToImage": lambda step, form: to_levels(),
    "ToPILImage": _to_pil,
    "ToPureTensor": lambda step, form: [],
    "ToTensor": lambda step, form: to_floats(),
    "VideoClassification": _video_preset,
}
