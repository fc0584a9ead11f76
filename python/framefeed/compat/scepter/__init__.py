"""scepter's video readers and frame samplers."""

from framefeed.compat.scepter._frame_samplers import FRAME_SAMPLERS, do_frame_sample
from framefeed.compat.scepter._video_readers import EasyVideoReader, VideoReaderWrapper

__all__ = ["FRAME_SAMPLERS", "EasyVideoReader", "VideoReaderWrapper", "do_frame_sample"]
