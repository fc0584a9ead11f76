"""XMem's readers for video object segmentation."""

from framefeed.compat.xmem._listers import DAVISTestDataset, LongTestDataset, YouTubeVOSTestDataset
from framefeed.compat.xmem._mask_mapper import MaskMapper
from framefeed.compat.xmem._video_reader import VideoReader, save_prediction

__all__ = [
    "DAVISTestDataset",
    "LongTestDataset",
    "MaskMapper",
    "VideoReader",
    "YouTubeVOSTestDataset",
    "save_prediction",
]
