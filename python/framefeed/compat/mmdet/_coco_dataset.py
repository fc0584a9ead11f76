"""mmdetection's CocoDataset, over the native annotations and kernels."""

import functools
import os
import random
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._arguments import as_index
from framefeed._errors import ConfigError
from framefeed._sources import Path, absolute
from framefeed.compat._choices import number_of_choice
from framefeed.compat._reopening import Reopening
from framefeed.compat._tensors import as_tensor
from framefeed.compat.mmdet._collate import DataContainer
from framefeed.compat.mmdet._proposals import load_proposals
from framefeed.compat.mmdet._transforms import (
    BboxTransform,
    ImageTransform,
    MaskTransform,
    edge_pair,
    random_scale,
)


class CocoDataset(Reopening):
    """COCO images with their boxes, labels and masks, as mmdetection's detectors take them.

    Args:
        ann_file: The JSON file.
        img_prefix: Where its file names start.
        img_scale: Limits on the long and the short edge: one pair, or a list of them.
        img_norm_cfg: `mean`, `std` and `to_rgb`, for levels from 0 to 255.
        size_divisor: Pads to multiples of this.
        proposal_file: What `load_proposals` reads, with an array for each of the file's images.
        num_max_proposals: Takes only the first ones of each image.
        flip_ratio: The probability of mirroring.
        with_mask: Includes `gt_masks`.
        with_crowd: Includes `gt_bboxes_ignore`.
        with_label: Includes `gt_labels`.
        test_mode: Keeps every image, and gives lists with every scale and flip.
        debug: True adds what `draw` gives to training items, as `debug_img`. A folder saves it.
        multiscale_mode: As for `random_scale`. By default "range" for two scales, else "value".
        clamp_inside: As for BboxTransform.
        allow_truncated: Reads what there is of an image that is cut short.
        crowds: "ignore" or "objects", as for the dataset Coco.
        boxes_drawn_on: "upright" or "stored", as for the dataset Coco.
    """

    _native_attribute = "_images"

    def __init__(
        self,
        ann_file: Path,
        img_prefix: Path,
        img_scale: Any,
        img_norm_cfg: Mapping[str, Any],
        size_divisor: int | None = None,
        proposal_file: Path | None = None,
        num_max_proposals: int = 1000,
        flip_ratio: float = 0,
        with_mask: bool = True,
        with_crowd: bool = True,
        with_label: bool = True,
        test_mode: bool = False,
        debug: bool | Path = False,
        *,
        multiscale_mode: str | None = None,
        clamp_inside: bool = False,
        allow_truncated: bool = False,
        crowds: str | None = None,
        boxes_drawn_on: str | None = None,
    ) -> None:
        if not 0 <= flip_ratio <= 1:
            raise ConfigError(f"flip_ratio must be from 0 to 1, not {flip_ratio}")
        self.img_prefix = img_prefix
        self.img_scales = [
            edge_pair(scale) for scale in (img_scale if np.ndim(img_scale) == 2 else [img_scale])
        ]
        self.multiscale_mode = multiscale_mode or (
            "range" if len(self.img_scales) <= 2 else "value"
        )
        self.img_norm_cfg = img_norm_cfg
        self.size_divisor = size_divisor
        self.num_max_proposals = num_max_proposals
        self.flip_ratio = flip_ratio
        self.with_mask = with_mask
        self.with_crowd = with_crowd
        self.with_label = with_label
        self.test_mode = test_mode
        self.debug = debug
        self.img_transform = ImageTransform(size_divisor=size_divisor, **img_norm_cfg)
        self.bbox_transform = BboxTransform(clamp_inside=clamp_inside)
        self.mask_transform = MaskTransform()

        annotations, root = (absolute(path) for path in (ann_file, img_prefix))
        self._opening = (
            annotations,
            root,
            bool(test_mode),
            bool(with_mask and not test_mode),
            bool(allow_truncated),
            number_of_choice(
                "crowds", crowds or ("ignore" if test_mode else None), "ignore", "objects"
            ),
            number_of_choice("boxes_drawn_on", boxes_drawn_on, "upright", "stored"),
        )
        self._open()
        self.cat_ids = self._images.category_ids()
        self.cat2label = {category: number + 1 for number, category in enumerate(self.cat_ids)}
        self.flag = np.array(self._images.groups(), np.uint8)
        self._proposals = None if proposal_file is None else load_proposals(proposal_file)
        if self._proposals is not None and len(self._proposals) != self._images.records():
            raise ConfigError(
                f"{proposal_file}: it has {len(self._proposals)} arrays for "
                f"{self._images.records()} images"
            )
        self._usable: dict[int, list[int]] = {}

    def _open(self) -> None:
        self._images = _native.CocoImages(*self._opening)

    def __len__(self) -> int:
        return self._images.size()

    @functools.cached_property
    def img_infos(self) -> list[dict[str, Any]]:
        """Each image's `id`, `file_name`, `height` and `width`."""
        keys = "id", "file_name", "height", "width"
        return [
            dict(zip(keys, self._images.describe(index), strict=False))
            for index in range(len(self))
        ]

    @functools.cached_property
    def img_ids(self) -> list[int | str]:
        """Each image's id."""
        return [self._images.describe(index)[0] for index in range(len(self))]

    def __getitem__(self, idx: SupportsIndex) -> dict[str, Any]:
        index = as_index(idx)
        if self.test_mode:
            return self._test_item(index)
        return self._training_item(index if self._is_usable(index) else self._substitute(index))

    def draw(self, idx: SupportsIndex, path: Path | None = None) -> NDArray[np.uint8]:
        """The untransformed RGB image with all its annotations. With a path, also saved as PNG."""
        drawing = self._images.draw(as_index(idx))
        if path is not None:
            _native.write_png(os.fsdecode(path), drawing, [])
        return drawing

    def _proposals_of(self, index: int) -> NDArray[Any] | None:
        if self._proposals is None:
            return None
        return self._proposals[self._images.describe(index)[4]][: self.num_max_proposals]

    def _is_usable(self, index: int) -> bool:
        proposals = self._proposals_of(index)
        return len(self._images.objects(index)[1]) > 0 and (proposals is None or len(proposals) > 0)

    def _substitute(self, index: int) -> int:
        flag = int(self.flag[index])
        if flag not in self._usable:
            self._usable[flag] = list(
                filter(self._is_usable, np.flatnonzero(self.flag == flag).tolist())
            )
        if not self._usable[flag]:
            _, name, *_ = self._images.describe(index)
            raise ConfigError(
                f"{self._opening[0]}: {name} has no box or no proposal, and neither has any "
                "image of its group"
            )
        return random.choice(self._usable[flag])

    def _view(
        self, index: int, scale: tuple[int, int], flip: bool, with_masks: bool = False
    ) -> tuple[Any, dict[str, Any], Any, Any]:
        """The image, its meta, its proposals and its masks."""
        picture = self._images.picture(index, not self.img_transform.to_rgb)
        original = (*picture.size(), 3)
        masks = self._images.masks(index) if with_masks else None
        view, shape, padded, factor = self.img_transform._render(picture, masks, scale, flip)
        meta = {
            "ori_shape": original,
            "img_shape": shape,
            "pad_shape": padded,
            "scale_factor": factor,
            "flip": flip,
        }
        proposals = self._proposals_of(index)
        if proposals is not None:
            corners = self.bbox_transform(proposals[:, :4], shape, factor, flip)
            proposals = as_tensor(np.hstack([corners, proposals[:, 4:]]))
        return as_tensor(view["image"]), meta, proposals, view.get("masks")

    def _test_item(self, index: int) -> dict[str, Any]:
        flips = [False, True] if self.flip_ratio > 0 else [False]
        images, metas, proposals, _ = zip(
            *(self._view(index, scale, flip) for scale in self.img_scales for flip in flips),
            strict=True,
        )
        item = {
            "img": list(images),
            "img_meta": [DataContainer(meta, cpu_only=True) for meta in metas],
        }
        return item if self._proposals is None else item | {"proposals": list(proposals)}

    def _training_item(self, index: int) -> dict[str, Any]:
        flip = random.random() < self.flip_ratio
        image, meta, proposals, masks = self._view(
            index, random_scale(self.img_scales, self.multiscale_mode), flip, self.with_mask
        )

        def transformed(boxes: NDArray[np.float64]) -> DataContainer:
            boxes[:, 2:] = boxes[:, :2] + boxes[:, 2:] - 1
            return DataContainer(
                as_tensor(
                    self.bbox_transform(
                        boxes.astype(np.float32), meta["img_shape"], meta["scale_factor"], flip
                    )
                )
            )

        boxes, labels, crowds = self._images.objects(index)
        item = {
            "img": DataContainer(image, stack=True),
            "img_meta": DataContainer(meta, cpu_only=True),
            "gt_bboxes": transformed(boxes),
        }
        if proposals is not None:
            item["proposals"] = DataContainer(proposals)
        if self.with_label:
            item["gt_labels"] = DataContainer(as_tensor(labels))
        if self.with_crowd:
            item["gt_bboxes_ignore"] = transformed(crowds)
        if self.with_mask:
            item["gt_masks"] = DataContainer(masks, cpu_only=True)
        if self.debug is True:
            item["debug_img"] = DataContainer(self.draw(index), cpu_only=True)
        elif self.debug:
            self.draw(index, os.path.join(self.debug, f"{index % len(self)}.png"))
        return item
