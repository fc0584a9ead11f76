"""mmdetection's COCO dataset of October 2018, with its transforms, samplers and collation."""

from framefeed.compat.mmdet._coco_dataset import CocoDataset
from framefeed.compat.mmdet._collate import DataContainer, collate
from framefeed.compat.mmdet._proposals import load_proposals
from framefeed.compat.mmdet._samplers import DistributedGroupSampler, GroupSampler, build_dataloader
from framefeed.compat.mmdet._transforms import (
    BboxTransform,
    ImageTransform,
    MaskTransform,
    random_scale,
)

__all__ = [
    "BboxTransform",
    "CocoDataset",
    "DataContainer",
    "DistributedGroupSampler",
    "GroupSampler",
    "ImageTransform",
    "MaskTransform",
    "build_dataloader",
    "collate",
    "load_proposals",
    "random_scale",
]
