"""scepter's frame samplers, over the native ones."""

import functools
from typing import Any

from framefeed import registry
from framefeed.compat._tensors import as_tensor
from framefeed.compat.scepter._registry import Registry

FRAME_SAMPLERS = Registry("FRAME_SAMPLERS")


def do_frame_sample(
    sampling_type: str, vid_len: int, vid_fps: float, num_frames: int, **kwargs: Any
) -> Any:
    """The frames of one clip, as int64. A `clip_id` of -1 draws at random.

    An entry of FRAME_SAMPLERS is a function of (vid_len, vid_fps, num_frames, **kwargs), or a class
    whose instances are.
    """
    entry = FRAME_SAMPLERS.get(sampling_type)
    if entry is None:
        raise KeyError(f"{sampling_type!r} is not in {FRAME_SAMPLERS}")
    return (entry() if isinstance(entry, type) else entry)(vid_len, vid_fps, num_frames, **kwargs)


def _native(
    name: str, keys: tuple[str, ...], length: int, fps: float, num_frames: int, **options: Any
) -> Any:
    clip = int(options.get("clip_id", 0))
    config = {key: options[key] for key in keys if key in options}
    config |= {"name": name, "num_frames": num_frames, "mode": "random" if clip == -1 else "even"}
    return as_tensor(registry.Sampler(config)(length, fps, max(clip, 0)))


for _name, _keys in {
    "Uniform": ("start_sec", "end_sec"),
    "Interval": ("clip_duration", "num_clips"),
    "Segment": ("num_clips",),
}.items():
    FRAME_SAMPLERS.register_function(_name.lower())(functools.partial(_native, _name, _keys))
