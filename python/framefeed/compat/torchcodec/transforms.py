"""The transforms that a VideoDecoder folds into its decoding."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import torch

from framefeed import _native
from framefeed._errors import ConfigError

__all__ = ["CenterCrop", "DecoderTransform", "RandomCrop", "Resize"]

_Pair: TypeAlias = tuple[int, int]


class DecoderTransform:
    """The base of the three. Each takes a (height, width)."""

    def __init__(self, size: Sequence[int]) -> None:
        if size is None or len(size) != 2 or min(size) < 1:
            raise ConfigError(f"{type(self).__name__} needs a (height, width), not {size}")
        self.size = int(size[0]), int(size[1])

    def _corner_in(self, given: _Pair) -> _Pair | None:
        """Where it crops, or None if it resizes."""
        raise NotImplementedError

    def _room_in(self, given: _Pair) -> _Pair:
        if given[0] < self.size[0] or given[1] < self.size[1]:
            raise ConfigError(f"a crop of {self.size} does not fit in frames of {given}")
        return given[0] - self.size[0], given[1] - self.size[1]


class Resize(DecoderTransform):
    """Bilinear, with antialiasing."""

    def _corner_in(self, given: _Pair) -> None:
        return None


class CenterCrop(DecoderTransform):
    """The middle of each frame."""

    def _corner_in(self, given: _Pair) -> _Pair:
        rows, columns = self._room_in(given)
        return round(rows / 2), round(columns / 2)


class RandomCrop(DecoderTransform):
    """One place for all frames, which torch draws when the decoder is made."""

    def _corner_in(self, given: _Pair) -> _Pair:
        top, left = (int(torch.randint(room + 1, ())) for room in self._room_in(given))
        return top, left


class _Edits:
    """A decoder's transforms, with their places drawn."""

    def __init__(self, transforms: Sequence[Any], size: _Pair) -> None:
        self._steps = []
        for transform in map(_own_kind, transforms):
            self._steps.append((transform._corner_in(size), transform.size))
            size = transform.size

    def apply(self, picture: _native.Picture) -> None:
        for corner, size in self._steps:
            if corner is None:
                picture.resize(size, _native.Filter.ANTIALIAS_LINEAR)
            else:
                picture.crop(corner, size)


def _own_kind(transform: Any) -> DecoderTransform:
    """torchvision's transforms of the same names count too, at their default settings."""
    if isinstance(transform, DecoderTransform):
        return transform
    kinds = {kind.__name__: kind for kind in (CenterCrop, RandomCrop, Resize)}
    interpolation = getattr(transform, "interpolation", "bilinear")
    is_plain = (
        getattr(interpolation, "value", interpolation) == "bilinear"
        and getattr(transform, "antialias", True)
        and not getattr(transform, "padding", None)
        and not getattr(transform, "pad_if_needed", False)
    )
    if type(transform).__name__ not in kinds or not is_plain:
        raise ConfigError(
            f"a decoder takes a plain Resize, CenterCrop or RandomCrop, not {transform}"
        )
    return kinds[type(transform).__name__](transform.size)
