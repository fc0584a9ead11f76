"""`decode_image`, which transformers calls for every image once torchcodec is there."""

import enum
from typing import Any

import torch

from framefeed._images import read_image
from framefeed.compat.torchcodec._errors import torchcodec_errors
from framefeed.compat.torchcodec._lacking import refuse
from framefeed.compat.torchcodec._sources import plain_source


class ImageReadMode(enum.Enum):
    """Only RGB is decoded."""

    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = 4
    RGBA = 4


@torchcodec_errors()
def decode_image(
    source: Any, *, mode: str | ImageReadMode = "RGB", output_dtype: Any = torch.uint8
) -> torch.Tensor:
    """An upright image as uint8 (3, H, W), without its alpha."""
    name = mode.upper() if isinstance(mode, str) else mode.name
    if name != "RGB" or output_dtype != torch.uint8:
        refuse(f"images in the mode {name} as {output_dtype}")
    return torch.from_numpy(read_image(plain_source(source), mode="rgb", alpha="drop")).permute(
        2, 0, 1
    )
