"""scepter's video readers, over the native ones."""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import framefeed
from framefeed._clip_reader import Seconds
from framefeed._frame_source import FrameSource
from framefeed._sources import Path
from framefeed.compat._tensors import as_tensor


class _Wrapper:
    _reader: FrameSource

    @property
    def len(self) -> int:
        """The number of frames."""
        return len(self._reader)

    @property
    def fps(self) -> float:
        """The average frame rate."""
        return self._reader.fps

    @property
    def duration(self) -> float:
        """`len` over `fps`."""
        return self.len / self.fps

    def sample_frames(self, decode_list: Iterable[SupportsIndex]) -> Any:
        """Frames as uint8 (T, H, W, 3)."""
        return as_tensor(self._reader.get_batch(decode_list))


class VideoReaderWrapper(_Wrapper):
    """A video as a source of frames."""

    def __init__(self, video_path: Path) -> None:
        self.video_path = video_path
        self._reader = framefeed.VideoReader(video_path)


class _OpenCvFrames(framefeed.FrameFolderReader):
    _opencv_flavour = True


class FramesReaderWrapper(_Wrapper):
    """A folder of images as a source of frames, in natural order."""

    def __init__(self, frame_dir: Path, extract_fps: float, suffix: str = ".jpg") -> None:
        self.frame_dir = frame_dir
        self._reader = _OpenCvFrames(frame_dir, extract_fps, suffix=suffix)


class EasyVideoReader:
    """Iterates once over a video's clips, each as {"video": ..., "meta": ...}."""

    def __init__(
        self,
        video_path: Path,
        num_frames: int,
        clip_duration: Seconds,
        overlap: Seconds = 0,
        transforms: Callable[[dict[str, Any]], Any] | None = None,
    ) -> None:
        self._video_path = video_path
        self._clips = framefeed.ClipReader(
            framefeed.VideoReader(video_path), num_frames, clip_duration, overlap
        )
        self._transforms = transforms
        self._next = 0

    def __iter__(self) -> "EasyVideoReader":
        return self

    def __next__(self) -> Any:
        if self._next == len(self._clips):
            raise StopIteration
        self._next += 1
        clip = self._clips[self._next - 1]
        meta = {
            "video_path": self._video_path,
            "start_sec": clip["start_sec"],
            "end_sec": clip["end_sec"],
        }
        item = {"video": as_tensor(clip["video"]), "meta": meta}
        return self._transforms(item) if self._transforms else item
