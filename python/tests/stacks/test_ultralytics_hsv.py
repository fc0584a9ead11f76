"""RandomHSV against Ultralytics' own step."""

import numpy as np
import pytest
from ultralytics.data.augment import RandomHSV

from framefeed import registry

LIMITS = {"hue": 0.5, "saturation": 0.7, "value": 0.4}


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("width", [640, 333])
def test_the_same_gains_give_the_same_pixels(seed, width):
    pixels = np.random.default_rng(seed).integers(256, size=(100, width, 3), dtype=np.uint8)
    np.random.seed(seed)
    gains = {key: [np.random.uniform(-1, 1) * limit] * 2 for key, limit in LIMITS.items()}
    found = registry.Transform({"name": "RandomHSV", **gains})({"image": pixels})["image"]

    np.random.seed(seed)
    expected = RandomHSV(*LIMITS.values())({"img": pixels[..., ::-1].copy()})["img"][..., ::-1]
    differences = np.abs(found.astype(int) - expected)
    assert differences.max() <= 1
    # OpenCV rounds down in whole vectors, and to the nearest in the rest of a row.
    assert differences[:, : width // 64 * 64].mean() < 0.001
