"""Normalisation as the replaced libraries describe it."""

from collections.abc import Sequence

import numpy as np

from framefeed import _native
from framefeed._errors import ConfigError


class Normalizer:
    """Makes a uint8 picture float32 (3, H, W): (level - mean) / std."""

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        self._mean, self._std = (
            np.broadcast_to(np.asarray(values, float), 3).tolist() for values in (mean, std)
        )
        if 0 in self._std:
            raise ConfigError("std must not be 0")

    def __call__(self, picture: _native.Picture) -> None:
        picture.standardize(self._mean, self._std)
        picture.set_layout(_native.Layout.CTHW)
