"""Arrays and PIL images in the types that pictures have."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._errors import ConfigError

Mode = Literal["auto", "rgb", "unchanged"]


def native_mode(mode: Mode) -> _native.ImageMode:
    if str(mode).upper() not in _native.ImageMode.__members__:
        raise ConfigError(f"mode is 'auto', 'rgb' or 'unchanged', not {mode!r}")
    return _native.ImageMode[mode.upper()]


def picture_array(source: Any) -> NDArray[Any]:
    """The array in the nearest type that pictures have, as the same numbers in a .npy file get."""
    array = np.asarray(source)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "f":
        return array.astype(np.float32, copy=False)
    if kind not in "biu":
        raise ConfigError(f"pixels must be real numbers, not {array.dtype}")
    if size <= 2:
        return array.astype(np.int16 if kind == "i" else f"u{size}", copy=False)
    narrow = array.astype(np.int32, copy=False)
    if narrow is not array and not np.array_equal(narrow, array):
        raise ConfigError(f"pixels of {array.dtype} must be within the range of int32")
    return narrow


def image_array(source: Any, mode: Mode) -> NDArray[Any]:
    """The pixels of an array or a PIL image."""
    chosen = native_mode(mode)
    if hasattr(source, "convert"):
        source = _pil_pixels(source, chosen)
    array = picture_array(source)
    if chosen is _native.ImageMode.RGB and (array.dtype != np.uint8 or array.shape[-1:] != (3,)):
        raise ConfigError(f"{array.dtype} {array.shape} has no form as 8-bit RGB; leave out mode")
    return array


def _pil_pixels(image: Any, mode: _native.ImageMode) -> Any:
    if image.mode.startswith("I;16") and mode is _native.ImageMode.RGB:
        return np.dstack([(np.asarray(image) >> 8).astype(np.uint8)] * 3)
    if image.mode.startswith(("I", "F")):
        return image  # Pillow would clip these at 255.
    if mode is not _native.ImageMode.UNCHANGED:
        return image.convert("RGB")
    if image.mode in ("L", "LA", "RGB", "RGBA"):
        return image
    has_alpha = image.mode == "PA" or "transparency" in image.info
    return image.convert("L" if image.mode == "1" else "RGBA" if has_alpha else "RGB")
