"""Arrays that NumPy cannot hold: those in a GPU's memory, and those of bfloat16."""

from typing import Any, SupportsIndex

from numpy.typing import NDArray

from framefeed import _native
from framefeed._arguments import as_index

_DLPACK_CPU = 1
_DLPACK_CUDA = 2
_NO_STREAM = -1
_LEGACY_STREAM = 1
_PER_THREAD_STREAM = 2


class DeviceArray:
    """A contiguous array on a GPU or of bfloat16, which `torch.from_dlpack` takes without a copy.

    It is complete when framefeed returns it. Once it and everything made from it are dropped, its
    memory is used again only after the default stream, and the streams that took it, have done
    their work so far.
    """

    def __init__(self, tensor: _native.DeviceTensor) -> None:
        self._tensor = tensor

    def __repr__(self) -> str:
        return f"<DeviceArray {self.dtype} {self.shape} on {self.device}>"

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._tensor.shape()

    @property
    def dtype(self) -> str:
        """The type's name, such as "bfloat16"."""
        return self._tensor.dtype()

    @property
    def device(self) -> str:
        """Such as "cuda:0" or "cpu"."""
        return self._tensor.device()

    def __reduce__(self) -> tuple[Any, ...]:
        return _of_bfloat16, (self._tensor.bits(),)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: SupportsIndex) -> "DeviceArray":
        """One row, without a copy."""
        row = as_index(index)
        return self._tensor.row(row + len(self) if row < 0 else row)

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        values: NDArray[Any] = self._tensor.to("cpu")
        return values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if self.device == "cpu":
            raise TypeError("NumPy has no bfloat16; use torch.from_dlpack")
        raise TypeError(f"{self!r} is not on the host; use torch.from_dlpack, or numpy() to copy")

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CPU if self.device == "cpu" else _DLPACK_CUDA, self._tensor.device_index()

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"{self!r} can only be shared as it is")
        if self.device == "cpu":
            return self._tensor.capsule()
        if stream is not None and (stream == 0 or stream < _NO_STREAM):
            raise ValueError(f"DLPack has no CUDA stream {stream}")
        if stream is None or stream in (_NO_STREAM, _LEGACY_STREAM, _PER_THREAD_STREAM):
            # Any thread may drop the array. The legacy stream waits for all their default streams.
            self._tensor.record_stream(_LEGACY_STREAM)
        else:
            # The consumer may have destroyed its stream by the time that it drops the array.
            self._tensor.note_visitor(stream)
        return self._tensor.capsule()


def _of_bfloat16(bits: NDArray[Any]) -> DeviceArray:
    return _native.as_bfloat16(bits if bits.flags.writeable else bits.copy())
