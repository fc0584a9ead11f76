"""One video's frames and masks."""

import collections
import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, SupportsIndex

import numpy as np

from framefeed import _native
from framefeed._arguments import as_index
from framefeed._errors import ConfigError
from framefeed._sources import Path
from framefeed.compat._choices import number_of_choice
from framefeed.compat._normalizing import Normalizer
from framefeed.compat._reopening import Reopening
from framefeed.compat._tensors import as_tensor, to_array

_PREFETCH = 4
_normalize = Normalizer(
    [255 * mean for mean in (0.485, 0.456, 0.406)], [255 * std for std in (0.229, 0.224, 0.225)]
)


class VideoReader(Reopening):
    """A video's frames by index, each as {"rgb", "info"}, with "mask" where there is one.

    Iterating decodes a few frames ahead in the background.

    Args:
        vid_name: The video's name.
        image_dir: The folder of frames.
        mask_dir: The folder of PNG masks, named as their frames.
        size: The short side to scale frames to. A negative one keeps their size.
        to_save: The stems of the frames whose predictions count. By default, all.
        use_all_mask: Gives every mask, not only the first.
        size_dir: Frames of the size to predict at. By default, `image_dir`.
        antialias: Widens the filter when shrinking, as torchvision does from 0.17 on.
        soft_edges: "keep" or "threshold", as for the dataset Vos.
    """

    _native_attribute = "_video"

    def __init__(
        self,
        vid_name: str,
        image_dir: Path,
        mask_dir: Path,
        size: int = -1,
        to_save: Collection[str] | None = None,
        use_all_mask: bool = False,
        size_dir: Path | None = None,
        antialias: bool = False,
        soft_edges: str | None = None,
    ) -> None:
        if size == 0:
            raise ConfigError("size must be positive, or negative to keep the frames' own")
        self.vid_name = vid_name
        self.image_dir = image_dir
        self.mask_dir = mask_dir
        self.size = size
        self.to_save = to_save
        self.use_all_mask = use_all_mask
        self.size_dir = image_dir if size_dir is None else size_dir
        self.antialias = antialias
        self.soft_edges = soft_edges
        self._open()

    def _open(self) -> None:
        self._video = _native.VosVideo(
            os.fsdecode(self.image_dir),
            os.fsdecode(self.mask_dir),
            "" if self.size_dir == self.image_dir else os.fsdecode(self.size_dir),
            None if self.to_save is None else list(self.to_save),
            bool(self.use_all_mask),
        )

    def __len__(self) -> int:
        return self._video.size()

    def __getitem__(self, idx: SupportsIndex) -> dict[str, Any]:
        index = as_index(idx)
        picture, shape, save, mask_path = self._video.frame(index)
        _normalize(picture)
        if self.size >= 0:
            kernel = _native.Filter.ANTIALIAS_LINEAR if self.antialias else _native.Filter.LINEAR
            picture.resize(_native.with_short_side(picture.size(), self.size), kernel)
        info = {
            "frame": self._video.file_name(index),
            "save": save,
            "shape": shape,
            "need_resize": self.size >= 0,
        }
        item = {"rgb": as_tensor(picture.render()), "info": info}
        if mask_path is not None:
            rule = number_of_choice("soft_edges", self.soft_edges, "keep", "threshold")
            item["mask"] = _native.read_labels(mask_path, rule)
        return item

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with ThreadPoolExecutor(2) as threads:
            ahead: collections.deque[Future[dict[str, Any]]] = collections.deque()
            for index in range(len(self)):
                ahead.append(threads.submit(self.__getitem__, index))
                if len(ahead) > _PREFETCH:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()

    @property
    def frames(self) -> list[str]:
        """The frames' file names, in order."""
        return [self._video.file_name(index) for index in range(len(self))]

    def resize_mask(self, mask: Any) -> Any:
        """Scales float (n, c, H, W) masks with the nearest filter, to the size of the frames."""
        if self.size < 0:
            return mask
        array = to_array(mask).astype(np.float32, copy=False)
        planes = _native.Picture(array.reshape(-1, *array.shape[-2:]), _native.Layout.THW, True)
        planes.resize(_native.with_short_side(planes.size(), self.size), _native.Filter.NEAREST)
        resized = as_tensor(planes.render().reshape(*array.shape[:-2], *planes.size()))
        return resized.to(mask) if hasattr(mask, "to") else resized

    def get_palette(self) -> list[int] | None:
        """The first mask's palette as r, g, b, r and so on, or None if it has none."""
        return _native.read_palette(self._video.first_mask_path()) or None


def save_prediction(path: Path, mask: Any, palette: Sequence[int] | None = None) -> None:
    """Saves (H, W) labels from 0 to 255 as a PNG with a palette, or as grey without one."""
    labels = to_array(mask)
    levels = labels.astype(np.uint8)
    if labels.ndim != 2 or not np.array_equal(labels, levels):
        raise ConfigError(f"{path}: a prediction must be (H, W) whole numbers from 0 to 255")
    _native.write_png(
        os.fsdecode(path), levels, [] if palette is None else [int(level) for level in palette]
    )
