"""torchcodec's decoders and their metadata."""

from framefeed.compat.torchcodec._audio_decoder import AudioDecoder
from framefeed.compat.torchcodec._images import ImageReadMode, decode_image
from framefeed.compat.torchcodec._lacking import stand_ins
from framefeed.compat.torchcodec._metadata import (
    AudioStreamHeaderMetadata,
    AudioStreamMetadata,
    ContainerMetadata,
    StreamMetadata,
    VideoStreamHeaderMetadata,
    VideoStreamMetadata,
    get_container_metadata,
)
from framefeed.compat.torchcodec._video_decoder import CpuFallbackStatus, VideoDecoder

__all__ = [
    "AudioDecoder",
    "AudioStreamHeaderMetadata",
    "AudioStreamMetadata",
    "ContainerMetadata",
    "CpuFallbackStatus",
    "ImageReadMode",
    "StreamMetadata",
    "VideoDecoder",
    "VideoStreamHeaderMetadata",
    "VideoStreamMetadata",
    "decode_image",
    "get_container_metadata",
]

SimpleVideoDecoder = VideoDecoder

globals().update(
    stand_ins(
        """
        AudioCodecParameters AudioConverter AudioPacketDecoder AudioStream ColorConverter Demuxer
        DemuxerMetadata FrameIndex ImageMetadata Packet RawAudioSamples RawFrame
        VideoCodecParameters VideoPacketDecoder VideoStream WavDecoder decode_avif decode_gif
        decode_heic decode_jpeg decode_png decode_webp get_image_metadata get_nvdec_cache_capacity
        set_cuda_backend set_nvdec_cache_capacity
        """
    )
)
