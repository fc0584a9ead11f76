"""decord's contexts and its own array type."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import typing as npt

from framefeed import ConfigError, DeviceArray, _native
from framefeed.compat.decord._errors import DECORDError


@dataclass(frozen=True)
class DECORDContext:
    """A device, by DLPack's numbers."""

    device_type: int
    device_id: int

    def __repr__(self) -> str:
        return f"{'cpu' if self.device_type == 1 else 'gpu'}({self.device_id})"


def cpu(dev_id: int = 0) -> DECORDContext:
    """The context that decodes on the CPU."""
    return DECORDContext(1, dev_id)


def gpu(dev_id: int = 0) -> DECORDContext:
    """The context of a GPU. Using it is an error in a build without CUDA."""
    return DECORDContext(2, dev_id)


CPU = cpu(0)


def device_of(ctx: DECORDContext) -> str:
    """framefeed's name for a context. A GPU that is not there is an error."""
    if ctx.device_type == CPU.device_type:
        return "cpu"
    try:
        return str(_native.upload(np.empty(0, np.uint8), f"cuda:{ctx.device_id}").device)
    except ConfigError as error:
        raise DECORDError(f"{ctx}: {error}") from error


class NDArray:
    """What the native bridge returns."""

    ctx = CPU

    def __init__(self, values: npt.NDArray[Any] | DeviceArray) -> None:
        self._values = values
        if isinstance(values, DeviceArray):
            self.ctx = DECORDContext(*values.__dlpack_device__())

    def __repr__(self) -> str:
        return f"<decord.NDArray shape={self.shape}, {self.ctx}>\n{self._values!r}"

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._values.shape

    @property
    def dtype(self) -> str:
        """The type's name."""
        return str(self._values.dtype)

    def asnumpy(self) -> npt.NDArray[Any]:
        """The values, without a copy unless they are on a GPU."""
        return self._values.numpy() if isinstance(self._values, DeviceArray) else self._values

    def copyto(self, target: "NDArray | DECORDContext") -> "NDArray":
        """Copies into an array of the same shape, or into a new one on a context."""
        if not isinstance(target, NDArray):
            return array(self.asnumpy(), target)
        if isinstance(target._values, DeviceArray):
            raise DECORDError("an array on a GPU cannot be written to; copy to its context instead")
        np.copyto(target._values, self.asnumpy())
        return target

    def to_dlpack(self) -> Any:
        """A DLPack capsule over the same memory."""
        return self._values.__dlpack__()

    def __dlpack__(self, **options: Any) -> Any:
        return self._values.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._values.__dlpack_device__()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.array(self.asnumpy(), dtype) if copy else np.asarray(self.asnumpy(), dtype)


def array(arr: npt.ArrayLike, ctx: DECORDContext = CPU) -> NDArray:
    """A copy of the values as an NDArray."""
    device, values = device_of(ctx), np.array(arr)
    return NDArray(values if device == "cpu" else _native.upload(values, device))
