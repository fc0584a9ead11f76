"""A sample's pictures as the PIL images and tensors that other libraries take, and back."""

from typing import Any

import numpy as np
import PIL.Image
import torch
from numpy.typing import NDArray

from framefeed._errors import ConfigError
from framefeed._lazy_sample import LazySample
from framefeed._native import Layout, Unread

_MOST_CHANNELS = 4  # Of a PIL image, and of an array that is taken to have its channels last.


class LentPicture:
    """One picture of a sample, with the annotations that move with it, during a Python step."""

    def __init__(self, sample: LazySample, key: str, fields: dict[str, Unread]) -> None:
        self.key = key
        self._sample = sample
        self._unread = fields[key]
        facts = self._unread.facts()
        self._layout: Layout = facts["layout"]
        self.is_clip: bool = facts["is_clip"]
        self.object_rows: list[str] = facts["object_rows"]
        others = {name: field.facts() for name, field in fields.items()}
        # By key: boxes, converted boxes, masks, map or keypoints.
        self.annotations: dict[str, str] = {
            name: facts["kind"] for name, facts in others.items() if facts.get("picture") == key
        }
        self._pixels: NDArray[Any] = sample[key]

    @staticmethod
    def all_in(sample: LazySample) -> list["LentPicture"]:
        fields = {k: field for k, field in sample.as_it_is().items() if isinstance(field, Unread)}
        keys = [key for key, field in fields.items() if field.facts()["kind"] == "picture"]
        doubtful = [key for key in ("image", "img", "video") if _is_filled(dict.get(sample, key))]
        if doubtful and not keys:
            raise ConfigError(
                f"the sample has no picture; give '{doubtful[0]}' as an Image or Clip"
            )
        return [LentPicture(sample, key, fields) for key in keys]

    @property
    def frames_shape(self) -> tuple[int, ...]:
        """The lengths of its axes of views and time."""
        return tuple(self.as_tensor().shape[:-3])

    @property
    def has_channels_last(self) -> bool:
        return self._layout is Layout.THWC

    @property
    def can_be_pil(self) -> bool:
        return bool(self._pixels.dtype == np.uint8 and self.as_tensor().shape[-3] <= _MOST_CHANNELS)

    def as_pil_images(self) -> list[PIL.Image.Image]:
        frames = self.as_tensor().movedim(-3, -1).numpy()
        frames = frames.reshape(-1, *frames.shape[-3:])
        return [PIL.Image.fromarray(f[..., 0] if f.shape[-1] == 1 else f) for f in frames]

    def as_tensor(self) -> Any:
        """As (C, H, W) or (T, C, H, W), after any axis of views."""
        tensor = torch.from_numpy(self._pixels)
        if self._layout is Layout.THWC:
            return tensor.movedim(-1, -3)
        return tensor.movedim(-4, -3) if self._is_by_channel else tensor

    @property
    def _is_by_channel(self) -> bool:
        return self._layout is Layout.CTHW and self.is_clip

    def replace(self, result: Any, was_pil: bool, frames_shape: tuple[int, ...] = ()) -> None:
        """Takes a step's result. With `frames_shape`, it is a list with a result for each frame."""
        tensor, has_channels_last = _tensor_of(result)
        if frames_shape:
            tensor = tensor.unflatten(0, frames_shape)
        layout = Layout.THWC
        if not has_channels_last:
            tensor, layout = self._laid_out(tensor, was_pil)
        if layout is not self._layout:
            self._unread.set_layout(layout)
        self._sample[self.key] = plain(tensor)

    def _laid_out(self, tensor: Any, was_pil: bool) -> tuple[Any, Layout]:
        """A picture that was rearranged only to be lent gets its order of axes back."""
        lent = self.as_tensor()
        if was_pil or tensor.ndim < lent.ndim:
            return tensor, Layout.TCHW
        if self.is_clip and lent.shape[-4:-2] != tensor.shape[-4:-2] == lent.shape[-4:-2][::-1]:
            return tensor, Layout.CTHW  # The step has swapped time and channels.
        has_its_channels = tensor.shape[-3] in (1, 3, lent.shape[-3])
        if has_its_channels and self._is_by_channel:
            return tensor.movedim(-3, -4), Layout.CTHW
        if has_its_channels and self.has_channels_last and tensor.dtype == lent.dtype:
            return tensor.movedim(-3, -1), Layout.THWC
        return tensor, Layout.TCHW


def _is_filled(value: Any) -> bool:
    return value is not None and not (isinstance(value, list) and not value)


def plain(tensor: Any) -> Any:
    """A tensor of any subclass, in a form that a sample takes."""
    return tensor.detach().as_subclass(torch.Tensor).contiguous()


def _tensor_of(result: Any) -> tuple[Any, bool]:
    """It also says whether the channels are last. Several results, as of FiveCrop, become views."""
    if isinstance(result, list | tuple) and result:
        parts = [_tensor_of(part) for part in result]
        if len({(part.shape, part.dtype, last) for part, last in parts}) > 1:
            raise ConfigError("a step gave pictures of several shapes; make those with Views")
        return torch.stack([part for part, _ in parts]), parts[0][1]
    if isinstance(result, torch.Tensor):
        return plain(result), False
    if not isinstance(result, PIL.Image.Image | np.ndarray):
        raise ConfigError(f"a step must give a picture, and not {type(result).__name__}")
    if isinstance(result, PIL.Image.Image) and result.mode in ("1", "P"):
        result = result.convert("L" if result.mode == "1" else "RGB")
    array = np.array(result)
    if array.ndim == 2:
        array = array[..., None]
    return torch.from_numpy(array), array.ndim > 2 and array.shape[-1] <= _MOST_CHANNELS
