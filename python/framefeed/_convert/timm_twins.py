"""The native twins of the steps that timm's create_transform puts together."""

import math
import sys
from collections.abc import Callable
from typing import Any

from framefeed._convert.forms import Form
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

# In a policy's text, any deviation above 100 draws the magnitude uniformly.
_UNIFORM_MAGNITUDE = 101


def twin_of(step: Any, name: str, form: Form) -> Twin:
    if name not in _TWINS:
        raise NoTwinError("it has no native twin")
    return _TWINS[name](step, form)


def _random_resized_crop(step: Any, form: Form) -> Twin:
    modes = step.interpolation
    crops: Twin = []
    for mode in modes if isinstance(modes, list | tuple) else [modes]:
        filters = resizing(mode, by_pillow=form in (Form.LOADED, Form.PIL))
        crops += native(
            "RandomResizedCrop", size=step.size, scale=step.scale, ratio=step.ratio, **filters
        )
    return crops if len(crops) == 1 else native("RandomChoice", transforms=crops)


def _center_crop(step: Any, form: Form) -> Twin:
    if step.fill != 0 or step.padding_mode != "constant":
        raise NoTwinError("its twin pads with zeros")
    return native("CenterCrop", size=step.size)


def _rand_augment(step: Any, form: Form) -> Twin:
    require_uint8(form)
    module = sys.modules["timm.data.auto_augment"]
    names = [op.name for op in step.ops]
    is_increasing = names == module._RAND_INCREASING_TRANSFORMS
    if step.choice_weights is not None or not (is_increasing or names == module._RAND_TRANSFORMS):
        raise NoTwinError("its twin has only timm's two usual sets of operations")

    def settings_of(op: Any) -> tuple[Any, ...]:
        own = op.prob, op.magnitude, op.magnitude_std, op.magnitude_max, op.kwargs
        return *own, op.hparams.get("translate_pct", 0.45), origin_of(op).exact_name

    first = step.ops[0]
    usual = (*settings_of(first)[:-2], 0.45, "AugmentOp")
    if any(settings_of(op) != usual for op in step.ops):
        raise NoTwinError("its operations have settings of their own")
    deviation = _UNIFORM_MAGNITUDE if math.isinf(first.magnitude_std) else first.magnitude_std
    policy = f"rand-m{first.magnitude}-n{step.num_layers}-p{first.prob}-mstd{deviation}"
    policy += f"-mmax{first.magnitude_max}" if first.magnitude_max else ""
    policy += "-inc1" if is_increasing else ""
    mode = first.kwargs["resample"]
    if isinstance(mode, list | tuple) and list(map(filter_name, mode)) != ["bilinear", "bicubic"]:
        raise NoTwinError("its twin draws only between bilinear and bicubic")
    interpolation = None if isinstance(mode, list | tuple) else filter_name(mode)
    fill = first.kwargs["fillcolor"]
    return native("RandAugment", policy=policy, interpolation=interpolation, fill=fill)


def _random_erasing(step: Any, form: Form) -> Twin:
    if step.rand_color or (step.min_count, step.max_count) != (1, 1) or form.is_uint8:
        raise NoTwinError("its twin paints one rectangle of floats, with zeros or with noise")
    return native(
        "RandomErasing",
        p=step.probability,
        scale=[step.min_area, step.max_area],
        ratio=[math.exp(bound) for bound in step.log_aspect_ratio],
        value="random" if step.per_pixel else None,
    )


_TWINS: dict[str, Callable[[Any, Form], Twin]] = {
    "CenterCropOrPad": _center_crop,
    "MaybePILToTensor": lambda step, form: to_levels(),
    "MaybeToTensor": lambda step, form: [] if form in (Form.LEVELS, Form.FLOATS) else to_floats(),
    "RandAugment": _rand_augment,
    "RandomErasing": _random_erasing,
    "RandomResizedCropAndInterpolation": _random_resized_crop,
    "ToNumpy": lambda step, form: to_levels(),
}
