# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""The samplers of a config, as typed classes."""

from __future__ import annotations

from typing import Literal

from framefeed.options import SamplerOptions, _keeps_arguments

__all__ = [
    "ApproximateKeyFrames",
    "ByRate",
    "Interval",
    "Segment",
    "Strided",
    "Uniform",
]


@_keeps_arguments
class ApproximateKeyFrames(SamplerOptions):
    """Cuts the video into equal segments, and takes the key frame that is nearest to a
    place in each. A key frame decodes by itself, so this is the quickest way to look
    over a long video. It is approximate: which frames it takes depends on how the file
    was encoded, and with few key frames they repeat. frame_indices says which they
    were.

    Args:
        num_frames: Frames in a clip.
        mode: Whether each place lies at random in its segment (training) or in the middle
            (evaluation). One of: random, even. With evaluation the default is even.
    """

    num_frames: int
    mode: Literal["random", "even"]

    def __init__(
        self,
        num_frames: int,
        *,
        mode: Literal["random", "even"] = "random",
    ) -> None: ...


@_keeps_arguments
class ByRate(SamplerOptions):
    """Spreads frames evenly over a whole video, more for a longer one, as video-language
    models take them.

    Args:
        fps: Frames for each second of the video. Clips then differ in length, so set
            collate or use batches of one.
        min_frames: The fewest frames, unless the video has fewer.
        max_frames: The most frames.
        multiple: Their number is a multiple of this. A video with fewer frames repeats
            some.
    """

    fps: float
    min_frames: int
    max_frames: int
    multiple: int

    def __init__(
        self,
        *,
        fps: float = 2,
        min_frames: int = 4,
        max_frames: int = 768,
        multiple: int = 2,
    ) -> None: ...


@_keeps_arguments
class Interval(SamplerOptions):
    """Spreads frames evenly over a clip of fixed duration. A short video repeats its last
    frame.

    Args:
        num_frames: Frames in a clip.
        mode: Whether clips start at random (training) or are spread from first to last
            frame (evaluation). One of: random, even. With evaluation the default is even.
        num_clips: Clips per video. More than one adds an axis of views to the batch.
        clip_duration: The clip's length in seconds.
    """

    num_frames: int
    mode: Literal["random", "even"]
    num_clips: int
    clip_duration: float

    def __init__(
        self,
        num_frames: int,
        *,
        mode: Literal["random", "even"] = "random",
        num_clips: int = 1,
        clip_duration: float,
    ) -> None: ...


@_keeps_arguments
class Segment(SamplerOptions):
    """Cuts the video into equal segments and takes one frame from each. Positions round to
    the nearest frame, ties to even, so neighbours can coincide; the last of several
    even clips reads the edge of the next segment.

    Args:
        num_frames: Frames in a clip.
        mode: Whether each frame lies at random in its segment (training) or at a fixed
            place (evaluation). One of: random, even. With evaluation the default is even.
        num_clips: Clips per video. More than one adds an axis of views to the batch.
    """

    num_frames: int
    mode: Literal["random", "even"]
    num_clips: int

    def __init__(
        self,
        num_frames: int,
        *,
        mode: Literal["random", "even"] = "random",
        num_clips: int = 1,
    ) -> None: ...


@_keeps_arguments
class Strided(SamplerOptions):
    """Takes frames a fixed step apart: start + k x stride.

    Args:
        num_frames: Frames in a clip.
        mode: Whether clips start at random (training) or are spread from first to last
            frame (evaluation). One of: random, even. With evaluation the default is even.
        num_clips: Clips per video. More than one adds an axis of views to the batch.
        stride: The step between frames.
        fps: Counts the stride at this frame rate instead of the video's own.
        short_video: What to do when the video is shorter than the clip. One of:
            repeat_last, loop, error.
    """

    num_frames: int
    mode: Literal["random", "even"]
    num_clips: int
    stride: int
    fps: float | None
    short_video: Literal["repeat_last", "loop", "error"]

    def __init__(
        self,
        num_frames: int,
        *,
        mode: Literal["random", "even"] = "random",
        num_clips: int = 1,
        stride: int = 1,
        fps: float | None = None,
        short_video: Literal["repeat_last", "loop", "error"] = "repeat_last",
    ) -> None: ...


@_keeps_arguments
class Uniform(SamplerOptions):
    """Spreads frames evenly from the first to the last frame of a time window.

    Args:
        num_frames: Frames in a clip.
        mode: Nothing is drawn, so both modes give the same frames. One of: random, even.
        num_clips: Clips per video, each from an equal part of the window. More than one
            adds an axis of views to the batch.
        start_sec: Where the window starts, in seconds.
        end_sec: Where it ends, in seconds. A negative value means the end of the video.
    """

    num_frames: int
    mode: Literal["random", "even"]
    num_clips: int
    start_sec: float
    end_sec: float

    def __init__(
        self,
        num_frames: int,
        *,
        mode: Literal["random", "even"] = "random",
        num_clips: int = 1,
        start_sec: float = 0,
        end_sec: float = -1,
    ) -> None: ...
