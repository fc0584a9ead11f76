"""A picture's annotations as the dict of tv_tensors that torchvision's v2 moves, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision import tv_tensors

from framefeed._convert.pictures import LentPicture, plain
from framefeed._errors import ConfigError
from framefeed._lazy_sample import LazySample


class LentTarget:
    """The boxes, masks and keypoints of one picture, and the rows of its objects."""

    def __init__(self, sample: LazySample, picture: LentPicture) -> None:
        self._sample = sample
        self._kinds = picture.annotations
        self._size = tuple(picture.as_tensor().shape[-2:])
        # Steps that look for boxes take the first that they find.
        keys = sorted([*self._kinds, *picture.object_rows], key=lambda key: key != "boxes")
        self._given = {key: sample[key] for key in keys}

    def as_dict(self) -> dict[str, Any]:
        return {key: self._wrapped(key, value) for key, value in self._given.items()}

    def _wrapped(self, key: str, value: Any) -> Any:
        kind = self._kinds.get(key)
        if kind == "converted boxes":
            raise ConfigError(f"'{key}' can no longer move; convert their format after this step")
        if kind == "map":
            raise ConfigError(f"torchvision has no type for the Map '{key}', so it cannot move it")
        if kind is None and not isinstance(value, np.ndarray):
            # Numbers stand in for a list's items, since steps drop objects only from tensors.
            return torch.arange(len(value))
        tensor = torch.tensor(value)
        if kind == "boxes":
            corners = tensor.reshape(-1, 4)
            return tv_tensors.BoundingBoxes(corners, format="XYXY", canvas_size=self._size)
        if kind == "keypoints":
            return tv_tensors.KeyPoints(tensor[..., :2].contiguous(), canvas_size=self._size)
        return tv_tensors.Mask(tensor) if kind == "masks" else tensor

    def replace(self, target: Any) -> None:
        if not isinstance(target, Mapping) or not target.keys() >= self._given.keys():
            raise ConfigError(f"a step must give back a target with {', '.join(self._given)}")
        for key, value in target.items():
            self._sample[key] = self._unwrapped(key, value) if key in self._given else value

    def _unwrapped(self, key: str, value: Any) -> Any:
        kind, given = self._kinds.get(key), self._given[key]
        array = plain(torch.as_tensor(value)).numpy()
        if kind == "boxes":
            if getattr(value, "format", None) not in (None, tv_tensors.BoundingBoxFormat.XYXY):
                raise ConfigError(f"'{key}' must stay XYXY; end with ConvertBoundingBoxFormat")
            return _moved_boxes(given, array.astype(np.float32))
        if kind == "keypoints":
            return _moved_points(given, array, getattr(value, "canvas_size", self._size))
        is_list = kind is None and not isinstance(given, np.ndarray)
        return [given[number] for number in array] if is_list else array


def _moved_boxes(given: NDArray[Any], moved: NDArray[Any]) -> NDArray[Any]:
    if given.ndim == 2:
        return moved
    if moved.size != given.size:
        raise ConfigError("a step of torchvision cannot drop boxes from tracks")
    # A track is four zeros in the frames that do not show it.
    moved = moved.reshape(given.shape)
    has_area = np.all(moved[..., 2:] > moved[..., :2], axis=-1, keepdims=True)
    return np.where(given.any(axis=-1, keepdims=True) & has_area, moved, 0)


def _moved_points(given: NDArray[Any], moved: NDArray[Any], size: Any) -> NDArray[Any]:
    if given.shape[-1] == 2:
        return moved
    if moved.shape[:-1] != given.shape[:-1]:
        raise ConfigError("a step of torchvision cannot drop keypoints that have a visibility")
    points = np.concatenate([moved, given[..., 2:]], axis=-1)
    is_inside = np.all((moved >= 0) & (moved <= size[::-1]), axis=-1, keepdims=True)
    return np.where(is_inside & (given[..., 2:] > 0), points, 0)
