"""What each contender is asked to do."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

MEAN = np.array([0.485, 0.456, 0.406], np.float32)
STD = np.array([0.229, 0.224, 0.225], np.float32)
SIDE = 224

# Does one round's work, given the round's number. It returns its last item's result.
Work: TypeAlias = Callable[[int], Any]


@dataclasses.dataclass
class VideoTask:
    """W1, W2 or W3 on a video of 300 frames, unless a subclass chooses the frames."""

    workload: str
    path: str
    height: int
    width: int
    key_frames: list[int]
    count: int
    fps: float = dataclasses.field(default=30, kw_only=True)

    def frames(self, round_: int) -> list[int]:
        if self.workload == "W1":
            # The rounds' starts are spread evenly over the video.
            start = (120 + 148 * round_) % 240
            return list(range(start, start + 64, 4))
        return [299 * k // (self.count - 1) for k in range(self.count)]

    @property
    def scaled(self) -> tuple[int, int]:
        """The height and width that a whole frame is scaled to."""
        sizes = {"W1": shrunk(self.height, self.width, 256), "W2": (SIDE, SIDE)}
        return sizes.get(self.workload, (self.height, self.width))

    @property
    def window(self) -> tuple[int, int, int, int]:
        """The top, left, height and width of the part of a frame that the result shows."""
        if self.workload != "W1":
            return 0, 0, self.height, self.width
        short = min(self.height, self.width)
        top, left = (round((side - SIDE) / 2) * short // 256 for side in self.scaled)
        return top, left, short * SIDE // 256, short * SIDE // 256

    def finish(self, frames: Any) -> Any:
        """From scaled (T, H, W, 3) frames to the workload's result."""
        if self.workload != "W1":
            return frames
        top, left = (round((side - SIDE) / 2) for side in frames.shape[1:3])
        result = np.empty((3, len(frames), SIDE, SIDE), np.float32)
        for index, frame in enumerate(frames):
            normalize(frame[top : top + SIDE, left : left + SIDE], result[:, index])
        return result


@dataclasses.dataclass
class ImageTask:
    """W4 with a crop for each file, as top, left, height and width, or W6 without."""

    paths: list[str]
    crops: list[tuple[int, int, int, int]]


@dataclasses.dataclass
class CocoTask:
    """W5 or W7."""

    annotations: str
    images: str


def shrunk(height: int, width: int, short_side: int) -> tuple[int, int]:
    """The height and width that `Resize` gives."""
    short = min(height, width)
    return height * short_side // short, width * short_side // short


def normalize(pixels: Any, planes: Any, bgr: bool = False) -> Any:
    """Into float32 planes, by the fastest of OpenCV's and NumPy's ways that were tried."""
    import cv2

    for channel, plane in enumerate(cv2.split(pixels)[:: -1 if bgr else 1]):
        scale, bias = 1 / (255 * STD[channel]), -MEAN[channel] / STD[channel]
        cv2.addWeighted(plane, float(scale), plane, 0, float(bias), planes[channel], cv2.CV_32F)
    return planes
