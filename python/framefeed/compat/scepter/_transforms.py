"""scepter's transform classes. docs/reference.md has the keys of each."""

import importlib
import numbers
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from framefeed import _native
from framefeed.compat._tensors import as_tensor, to_array
from framefeed.compat.scepter._pending import Pending, backend_of
from framefeed.compat.scepter._step import Item, PictureStep, Step, VideoStep
from framefeed.compat.scepter._transform_registry import TRANSFORMS

_register = TRANSFORMS.register_class()


class _Loader(Step):
    """Gives the pictures that it adds the type of one backend."""

    def _backend(self) -> str:
        return "torchvision"

    def _defer(self, item: Item) -> Item:
        return {
            key: self._pending(value) if isinstance(value, _native.Picture) else value
            for key, value in super()._defer(item).items()
        }

    def _pending(self, picture: _native.Picture) -> Pending:
        return Pending(picture, self._backend())


@_register
class LoadImageFromFile(_Loader):
    """Loads meta's `img_path` as `img`: a PIL image, an array or a (3, H, W) tensor."""

    _defaults: ClassVar[dict[str, Any]] = {"ALLOW_TRUNCATED": True}

    def _backend(self) -> str:
        return str(self._options.get("BACKEND", "pillow")).lower()

    def _pending(self, picture: _native.Picture) -> Pending:
        if self._backend() == "torchvision":
            picture.set_layout(_native.Layout.CTHW)
        return super()._pending(picture)


@_register
class LoadImageFromFileList(LoadImageFromFile):
    """Loads each of meta's FILE_KEYS."""


@_register
class LoadPILImageFromFile(LoadImageFromFile):
    """Loads a PIL image, dropping any alpha."""


@_register
class LoadCvImageFromFile(LoadImageFromFile):
    """Loads an array, as OpenCV does."""

    _defaults: ClassVar[dict[str, Any]] = LoadImageFromFile._defaults | {"BACKEND": "cv2"}


@_register
class LoadVideoFromFile(_Loader):
    """Samples a uint8 (T, H, W, 3) tensor from meta's `video_path`."""


@_register
class DecodeVideoToTensor(_Loader):
    """Samples a clip whose frames lie SAMPLE_INTERVAL apart at TARGET_FPS."""


@_register
class LoadVideoFromFrameList(_Loader):
    """Samples a uint8 (T, H, W, 3) array from the paths in meta's `frames`."""

    def _backend(self) -> str:
        return "cv2"


@_register
class Resize(PictureStep):
    """Scales to a short side or an exact size."""


@_register
class CenterCrop(PictureStep):
    """Cuts out the middle."""


@_register
class RandomCrop(PictureStep):
    """Cuts out a window at a random place."""


@_register
class RandomResizedCrop(PictureStep):
    """Cuts out a window of random area and shape, and scales it."""


@_register
class RandomHorizontalFlip(PictureStep):
    """Mirrors with the probability P."""


@_register
class FlexibleResize(PictureStep):
    """Scales until the picture covers meta's `image_size`."""

    def _defer(self, item: Item) -> Item:
        given = "image_size" in item.get("meta", {})
        result = super()._defer(item)
        if not given:
            result["meta"]["image_size"] = result["meta"]["image_size"].tolist()
        return result


@_register
class FlexibleCenterCrop(PictureStep):
    """Cuts out the middle, at meta's `image_size`."""


@_register
class FlexibleCropXL(PictureStep):
    """Crops to meta's `image_size`, and records the sizes and the place."""

    def _defer(self, item: Item) -> Item:
        result = super()._defer(item)
        for key in self._keys("OUTPUT_KEY"):
            for record in (
                "original_size_as_tuple",
                "target_size_as_tuple",
                "crop_coords_top_left",
            ):
                result[f"{key}_{record}"] = as_tensor(result[f"{key}_{record}"])
        return result


@_register
class ImageToTensor(PictureStep):
    """Makes a float32 (C, H, W) tensor from 0 to 1."""

    _checks_backend = False

    def _result(self, picture: _native.Picture, source: Pending) -> Pending:
        return Pending(picture, "torchvision", source.leading)


@_register
class Normalize(PictureStep):
    """Subtracts MEAN from each channel and divides by STD."""

    _checks_backend = False
    _channels_first = True


@_register
class ResizeVideo(VideoStep):
    """Resize for `video`."""


@_register
class CenterCropVideo(VideoStep):
    """CenterCrop for `video`."""


@_register
class RandomResizedCropVideo(VideoStep):
    """RandomResizedCrop for `video`."""


@_register
class RandomHorizontalFlipVideo(VideoStep):
    """RandomHorizontalFlip for `video`."""


@_register
class AutoResizedCropVideo(VideoStep):
    """Cuts out a square of random size where meta's `crop_mode` says, and scales it."""


@_register
class NormalizeVideo(VideoStep):
    """Normalize for `video`."""


@_register
class ColorJitterGeneral(VideoStep):
    """Changes brightness, contrast, saturation and hue at random."""


@_register
class VideoToTensor(VideoStep):
    """Turns uint8 (T, H, W, C) into a float32 (C, T, H, W) tensor from 0 to 1."""

    def _result(self, picture: _native.Picture, source: Pending) -> Pending:
        return Pending(picture, "torchvision")


@_register
class Select(Step):
    """Makes a new item of KEYS, and of META_KEYS in its meta."""

    _in_place = False


@_register
class Rename(Step):
    """Renames keys, all at once."""

    _in_place = False


@_register
class RenameMeta(Step):
    """Renames keys of meta, or copies their values to the item."""


@_register
class TemplateStr(Step):
    """Puts text into a template."""


@_register
class ToTensor(Step):
    """Makes tensors of KEYS, without scaling. A number becomes a tensor of one."""

    def _defer(self, item: Item) -> Item:
        torch = importlib.import_module("torch")
        for key in self._keys("KEYS"):
            value = _value(item, key)
            if isinstance(value, numbers.Real):
                item[key] = torch.tensor(
                    [value],
                    dtype=torch.int64 if isinstance(value, numbers.Integral) else torch.float32,
                )
            elif isinstance(value, np.ndarray):
                item[key] = torch.from_numpy(np.require(value, requirements=["C", "W"]))
            elif isinstance(value, list | tuple | torch.Tensor):
                item[key] = torch.as_tensor(value)
            else:
                raise TypeError(
                    f"{key!r} is a {type(value).__name__}, which cannot become a tensor"
                )
        return item


@_register
class ToNumpy(Step):
    """Makes arrays of tensors, PIL images, numbers and sequences."""

    _defaults: ClassVar[dict[str, Any]] = {"INPUT_KEY": "img", "OUTPUT_KEY": "img"}

    def _defer(self, item: Item) -> Item:
        values = {key: _value(item, key) for key in self._keys("INPUT_KEY")}
        for source, key in zip(self._keys("INPUT_KEY"), self._keys("OUTPUT_KEY"), strict=True):
            value = values[source]
            backend = backend_of(value)
            if backend is None and (
                isinstance(value, str) or not isinstance(value, numbers.Number | Sequence)
            ):
                raise TypeError(
                    f"{source!r} is a {type(value).__name__}, which cannot become an array"
                )
            item[key] = np.array(to_array(value))
        return item


@_register
class TensorToGPU(Step):
    """Moves the tensors of KEYS to the current GPU, if there is one."""

    def _defer(self, item: Item) -> Item:
        if importlib.import_module("torch").cuda.is_available():
            for key in self._keys("KEYS"):
                if backend_of(item[key]) == "torchvision":
                    item[key] = _value(item, key).cuda(non_blocking=True)
        return item


def _value(item: Item, key: str) -> Any:
    return item[key].render() if isinstance(item[key], Pending) else item[key]
