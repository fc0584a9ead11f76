"""Videos, images and annotations to training-ready tensors: the right frame or a clear error."""

from framefeed import _fsspec as _fsspec
from framefeed import (
    _native,
    batch_transforms,
    datasets,
    options,
    orders,
    registry,
    samplers,
    transforms,
)
from framefeed._audio_reader import AudioReader
from framefeed._clip_reader import ClipReader
from framefeed._config import Config
from framefeed._config_keys import Cache, ConfigKeys, Repeats
from framefeed._convert.conversion import Conversion, convert
from framefeed._dataset import Dataset
from framefeed._device_array import DeviceArray
from framefeed._errors import (
    ConfigError,
    DecodeError,
    Error,
    FileAccessError,
    FileError,
    LimitError,
    MissingFileError,
    OutOfRangeError,
    StateError,
    TransformError,
)
from framefeed._fields import Boxes, Clip, Image, Keypoints, Map, Masks, Rows
from framefeed._frame_folder_reader import FrameFolderReader
from framefeed._images import image_size, read_image
from framefeed._inspection import Finding, Preview, Report, check, preview
from framefeed._loader import BadSample, Loader
from framefeed._video_loader import VideoLoader
from framefeed._video_reader import VideoReader
from framefeed.registry import register_transform

__version__: str = _native.VERSION

__all__ = [
    "AudioReader",
    "BadSample",
    "Boxes",
    "Cache",
    "Clip",
    "ClipReader",
    "Config",
    "ConfigError",
    "ConfigKeys",
    "Conversion",
    "Dataset",
    "DecodeError",
    "DeviceArray",
    "Error",
    "FileAccessError",
    "FileError",
    "Finding",
    "FrameFolderReader",
    "Image",
    "Keypoints",
    "LimitError",
    "Loader",
    "Map",
    "Masks",
    "MissingFileError",
    "OutOfRangeError",
    "Preview",
    "Repeats",
    "Report",
    "Rows",
    "StateError",
    "TransformError",
    "VideoLoader",
    "VideoReader",
    "batch_transforms",
    "check",
    "convert",
    "datasets",
    "image_size",
    "options",
    "orders",
    "preview",
    "read_image",
    "register_transform",
    "registry",
    "samplers",
    "transforms",
]

# Tracebacks and pickles should carry the public names, which stay when files move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
