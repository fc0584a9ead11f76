"""What torchcodec tells about a file and its streams."""

import dataclasses
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from framefeed._sources import Source
from framefeed.compat.torchcodec._errors import torchcodec_errors
from framefeed.compat.torchcodec._sources import plain_source


@dataclasses.dataclass
class StreamMetadata:
    """What a header says about any stream."""

    duration_seconds_from_header: float | None
    begin_stream_seconds_from_header: float | None
    bit_rate: float | None
    codec: str | None
    time_base: Fraction | None
    stream_index: int
    media_type: str


@dataclasses.dataclass
class VideoStreamHeaderMetadata(StreamMetadata):
    """What it says about video. The size is that of the upright picture."""

    width: int | None
    height: int | None
    num_frames_from_header: int | None
    average_fps_from_header: float | None
    pixel_aspect_ratio: Fraction | None
    rotation: float | None
    color_primaries: str | None
    color_space: str | None
    color_transfer_characteristic: str | None
    pixel_format: str | None


@dataclasses.dataclass
class VideoStreamMetadata(VideoStreamHeaderMetadata):
    """That, and what the frames themselves show. Times are on the stream's own clock."""

    begin_stream_seconds_from_content: float | None
    end_stream_seconds_from_content: float | None
    num_frames_from_content: int | None
    duration_seconds: float
    begin_stream_seconds: float
    end_stream_seconds: float
    num_frames: int
    average_fps: float

    @classmethod
    def _lazily(cls, from_header: Callable[[], StreamMetadata], **known: Any) -> Any:
        """Probing the header decodes a frame, so it waits until one of its fields is read."""
        metadata = cls.__new__(cls)
        vars(metadata).update(known, _from_header=from_header)
        return metadata

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dataclass_fields__:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        vars(self).update(vars(self._from_header()) | vars(self))
        return vars(self)[name]

    def __getstate__(self) -> dict[str, Any]:
        fields = dataclasses.asdict(self)
        return fields | {key: value for key, value in vars(self).items() if key != "_from_header"}


@dataclasses.dataclass
class AudioStreamHeaderMetadata(StreamMetadata):
    """What a header says about sound."""

    sample_rate: int | None
    num_channels: int | None
    sample_format: str | None


@dataclasses.dataclass
class AudioStreamMetadata(AudioStreamHeaderMetadata):
    """That, with the container's duration where the stream states none."""

    duration_seconds: float | None
    begin_stream_seconds: float | None


@dataclasses.dataclass
class ContainerMetadata:
    """What a header says about the whole file."""

    duration_seconds_from_header: float | None
    bit_rate_from_header: float | None
    best_video_stream_index: int | None
    best_audio_stream_index: int | None
    streams: list[StreamMetadata]


@torchcodec_errors()
def get_container_metadata(source: Any) -> ContainerMetadata:
    """Reads a file's header."""
    return header_of(Source(plain_source(source)))


def header_of(source: Source) -> ContainerMetadata:
    facts, streams = source.native.header()
    return ContainerMetadata(
        facts.get("duration"),
        facts.get("bit_rate"),
        facts.get("video_stream"),
        facts.get("audio_stream"),
        [_stream_of(number, stream) for number, stream in enumerate(streams)],
    )


def _stream_of(number: int, facts: dict[str, Any]) -> StreamMetadata:
    def fraction(key: str) -> Fraction | None:
        return Fraction(facts[key]) if key in facts else None

    common: dict[str, Any] = {
        "duration_seconds_from_header": facts.get("duration"),
        "begin_stream_seconds_from_header": facts.get("start"),
        "bit_rate": facts["bit_rate"],
        "codec": facts.get("codec"),
        "time_base": fraction("time_base"),
        "stream_index": number,
        "media_type": facts.get("type", "unknown"),
    }
    if common["media_type"] == "audio":
        return AudioStreamHeaderMetadata(
            **common,
            sample_rate=facts["sample_rate"],
            num_channels=facts["channels"],
            sample_format=facts.get("sample_format"),
        )
    if common["media_type"] != "video":
        return StreamMetadata(**common)
    is_on_its_side = round(facts.get("rotation", 0) / 90) % 2 == 1
    return VideoStreamHeaderMetadata(
        **common,
        width=facts["height" if is_on_its_side else "width"],
        height=facts["width" if is_on_its_side else "height"],
        num_frames_from_header=facts.get("frames"),
        average_fps_from_header=facts.get("fps"),
        pixel_aspect_ratio=fraction("pixel_aspect"),
        rotation=facts.get("rotation"),
        color_primaries=facts.get("color_primaries"),
        color_space=facts.get("color_space"),
        color_transfer_characteristic=facts.get("color_transfer"),
        pixel_format=facts.get("pixel_format"),
    )
