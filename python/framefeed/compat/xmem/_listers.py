"""The videos of each benchmark."""

import os
from collections.abc import Iterator

from framefeed import _native
from framefeed._sources import Path
from framefeed.compat.xmem._video_reader import VideoReader


class _Lister:
    def __init__(self, videos: "list[_native.VosFolders]", size: int) -> None:
        self._videos = videos
        self.size = size
        self.vid_list = [video[0] for video in videos]

    def __len__(self) -> int:
        return len(self._videos)

    def get_datasets(self) -> Iterator[VideoReader]:
        """A reader for each video, in order of name, made when it is needed."""
        for name, images, masks, sizes, to_save, all_masks in self._videos:
            yield VideoReader(name, images, masks, self.size, to_save, all_masks, sizes or None)


class DAVISTestDataset(_Lister):
    """The videos that `ImageSets/<imset>` names: at 480p if `size` is 480, else at full size."""

    def __init__(self, data_root: Path, imset: str = "2017/val.txt", size: int = -1) -> None:
        super().__init__(_native.list_davis(os.fsdecode(data_root), imset, size), size)


class YouTubeVOSTestDataset(_Lister):
    """All frames of a split. Those that its meta.json lists are the ones to save."""

    def __init__(self, data_root: Path, split: str, size: int = 480) -> None:
        super().__init__(_native.list_youtube_vos(os.fsdecode(data_root), split), size)


class LongTestDataset(_Lister):
    """JPEGImages and Annotations. The frames that have masks are the ones to save."""

    def __init__(self, data_root: Path, size: int = -1) -> None:
        super().__init__(_native.list_plain_vos(os.fsdecode(data_root)), size)
