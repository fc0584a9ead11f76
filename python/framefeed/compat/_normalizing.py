"""Normalisation as the replaced libraries describe it."""

from collections.abc import Sequence

import numpy as np

from framefeed import _native
from framefeed._errors import ConfigError


class Normalizer:
    """Makes a uint8 picture float32 (3, H, W): (level - mean) / std."""

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        means, deviations = (
            np.broadcast_to(np.asarray(values, float), 3) for values in (mean, std)
        )
        if not deviations.all():
            raise ConfigError("std must not be 0")
        self._affine = (1 / deviations).tolist(), (-means / deviations).tolist()

    def __call__(self, picture: _native.Picture) -> None:
        picture.affine(*self._affine)
        picture.set_layout(_native.Layout.CTHW)
