"""What the tables of native twins share. A twin is the list of native steps that equals a step."""

from typing import Any, TypeAlias

import numpy as np

from framefeed._convert.forms import Form

Twin: TypeAlias = list[dict[str, Any]]

_PILLOW_FILTERS = ("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")


class NoTwinError(Exception):
    """A step must run in Python, for the reason that this holds."""


def native(name: str, **options: Any) -> Twin:
    """Leaves out the options that are None, and makes tuples and tensors lists."""
    given = {key: _plain(value) for key, value in options.items() if value is not None}
    return [{"name": name, **given}]


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if not hasattr(value, "tolist"):
        return value
    # Through text, a float32 of 0.485 stays 0.485.
    array = np.asarray(value)
    return (array.astype(str).astype(float) if array.dtype == np.float32 else array).tolist()


def to_floats() -> Twin:
    """From 0 to 1, as (C, H, W) or (T, C, H, W)."""
    return to_levels() + native("ToDtype", dtype="float32", scale=True)


def to_levels() -> Twin:
    """As uint8 (C, H, W) or (T, C, H, W)."""
    return native("ToImage")


def require_uint8(form: Form) -> None:
    if form is Form.FLOATS:
        raise NoTwinError("its twin takes uint8, so put it before the step that makes floats")
    if not form.is_uint8:
        raise NoTwinError("its twin takes uint8, and a Python step before it may give floats")


def filter_name(mode: Any) -> str:
    """From torchvision's enum or text, or Pillow's enum or number."""
    value = getattr(mode, "value", mode)
    name = _PILLOW_FILTERS[value] if isinstance(value, int) else str(value)
    if name not in ("nearest", "nearest-exact", "bilinear", "bicubic"):
        raise NoTwinError(f"no native filter is {name}")
    return name


def resizing(mode: Any, antialias: bool | None = True, by_pillow: bool = True) -> dict[str, Any]:
    """The options of a resize. Pillow always antialiases, and its nearest pixel is not torch's."""
    name = filter_name(mode)
    if name == "nearest-exact" or (name == "nearest" and by_pillow):
        return {"interpolation": "nearest", "backend": "pillow"}
    return {"interpolation": name, "antialias": None if by_pillow or antialias else False}
