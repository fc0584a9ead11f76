"""Pictures that transforms have described but not yet rendered, with the Python type to return."""

import dataclasses
import importlib
import sys
from typing import Any

import numpy as np

from framefeed import _native
from framefeed.compat._tensors import as_tensor, to_array

_Layout = _native.Layout


@dataclasses.dataclass
class Pending:
    """`backend` is pillow, cv2 or torchvision, for a PIL image, an array or a tensor.

    A picture with other than 1 or 3 channels is held as a stack of planes. `leading` then has its
    axes before the height and width, and `channels_last` says that they came after those.
    """

    picture: _native.Picture
    backend: str
    leading: tuple[int, ...] | None = None
    channels_last: bool = False

    @staticmethod
    def of(value: Any, key: str, channels_first: bool) -> "Pending":
        """`channels_first` is for arrays of three axes. Tensors always are."""
        if isinstance(value, Pending):
            return value
        backend = backend_of(value)
        if backend is None:
            raise TypeError(
                f"{key!r} is a {type(value).__name__}, not a PIL image, array or tensor"
            )
        if backend == "pillow" and value.mode not in ("RGB", "L", "F"):
            raise TypeError(f"{key!r} has the mode {value.mode}; convert it to RGB or L")
        array = to_array(value)
        if array.dtype not in (np.uint8, np.float32) or array.ndim < 2:
            raise TypeError(
                f"{key!r} is {array.dtype} {array.shape}, not a uint8 or float32 picture"
            )
        if channels_first and array.ndim == 3 and array.shape[0] > 3 and array.shape[2] == 3:
            raise TypeError(f"{key!r} is {array.shape}, not (C, H, W); put ImageToTensor first")
        if array.ndim == 4:
            last = array.dtype == np.uint8 and array.shape[3] in (1, 3)
        else:
            last = array.ndim == 3 and backend != "torchvision" and not channels_first
        if array.ndim in (3, 4) and array.shape[-1 if last else 0] in (1, 3):
            return Pending(
                _native.Picture(array, _Layout.THWC if last else _Layout.CTHW, array.ndim == 4),
                backend,
            )
        if array.ndim == 2:
            return Pending(_native.Picture(array, _Layout.THW, False), backend)
        array = np.moveaxis(array, -1, 0) if last else array
        planes = _native.Picture(array.reshape(-1, *array.shape[-2:]), _Layout.THW, True)
        return Pending(planes, backend, array.shape[:-2], last)

    def render(self) -> Any:
        """The pixels, as the backend's type."""
        array = self.picture.render()
        if self.leading is not None:
            array = array.reshape(*self.leading, *array.shape[-2:])
        if self.channels_last:
            array = np.ascontiguousarray(np.moveaxis(array, 0, -1))
        if self.backend == "pillow":
            return importlib.import_module("PIL.Image").fromarray(array)
        return as_tensor(array) if self.backend == "torchvision" else array


def backend_of(value: Any) -> str | None:
    """The backend whose type a value has."""
    if isinstance(value, Pending):
        return value.backend
    for backend, module, name in [
        ("cv2", "numpy", "ndarray"),
        ("pillow", "PIL.Image", "Image"),
        ("torchvision", "torch", "Tensor"),
    ]:
        if isinstance(value, getattr(sys.modules.get(module), name, ())):
            return backend
    return None


def rendered(item: dict[str, Any]) -> dict[str, Any]:
    """The item with nothing pending."""
    return {
        key: value.render() if isinstance(value, Pending) else value for key, value in item.items()
    }
