"""torchcodec's kinds of source."""

from typing import Any

import torch

from framefeed._errors import ConfigError
from framefeed._sources import SourceLike


def plain_source(source: Any) -> SourceLike:
    """torchcodec also takes a file's bytes as a tensor."""
    if not isinstance(source, torch.Tensor):
        return source  # type: ignore[no-any-return]
    if source.dtype != torch.uint8 or source.ndim != 1:
        raise ConfigError("a tensor that holds a file must be uint8, with one axis")
    return bytes(source.numpy().data)
