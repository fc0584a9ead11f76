"""qwen-vl-utils' `fetch_video` in one pass. That package still chooses the frames and the size."""

from typing import Any

import qwen_vl_utils
import torch
from qwen_vl_utils import vision_process as qwen

from framefeed import VideoReader, _native

__all__ = ["fetch_video", "install"]

_original_fetch_video = qwen.fetch_video


def fetch_video(
    ele: dict[str, Any],
    image_patch_size: int = 14,
    return_video_sample_fps: bool = False,
    return_video_metadata: bool = False,
) -> Any:
    """Float32 levels (T, 3, H, W). Each frame is resized as it is decoded.

    The video may be a path, a URL, bytes or a binary file. A list of images goes to the original.
    """
    if isinstance(ele["video"], list | tuple):
        return _original_fetch_video(
            ele, image_patch_size, return_video_sample_fps, return_video_metadata
        )
    with VideoReader(ele["video"]) as video:
        fps = len(video) / video.duration
        first, last, available = qwen.calculate_video_frame_range(ele, len(video), fps)
        count = qwen.smart_nframes(ele, total_frames=available, video_fps=fps)
        indices = torch.linspace(first, last, count).round().long().tolist()
        clip = video._frames.defer(indices)
        size = _size_for(ele, clip.size(), count, image_patch_size * qwen.SPATIAL_MERGE_SIZE)
        clip.resize(size, _native.Filter.ANTIALIAS_CUBIC)
        clip.standardize([0, 0, 0], [1, 1, 1])
        clip.set_layout(_native.Layout.TCHW)
        result: Any = torch.from_numpy(clip.render()).round_()
    if return_video_metadata:
        metadata = {
            "fps": fps,
            "frames_indices": indices,
            "total_num_frames": available,
            "video_backend": "framefeed",
        }
        result = result, metadata
    return (result, count / available * fps) if return_video_sample_fps else result


def _size_for(ele: dict[str, Any], size: tuple[int, int], frames: int, side: int) -> Any:
    """`side` is that of the square that one token covers."""
    if "resized_height" in ele and "resized_width" in ele:
        return qwen.smart_resize(ele["resized_height"], ele["resized_width"], side)
    token = side * side
    fewest = ele.get("min_pixels", qwen.VIDEO_MIN_TOKEN_NUM * token)
    of_clip = ele.get("total_pixels", qwen.MODEL_SEQ_LEN * token * 0.9)
    share = min(of_clip / frames * qwen.FRAME_FACTOR, qwen.VIDEO_MAX_TOKEN_NUM * token)
    limit = max(share, int(fewest * 1.05))
    return qwen.smart_resize(*size, side, fewest, min(limit, ele.get("max_pixels", limit)))


def install() -> None:
    """Makes the package's `process_vision_info` use this `fetch_video`."""
    qwen_vl_utils.fetch_video = qwen.fetch_video = fetch_video
