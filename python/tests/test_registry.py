import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from peers import peer

from framefeed import registry

torch = peer("torch")
functional = peer("torchvision.transforms.v2.functional")
InterpolationMode = peer("torchvision.transforms").InterpolationMode


@pytest.mark.parametrize("mode", ["bilinear", "bicubic", "nearest"])
@pytest.mark.parametrize("antialias", [True, False])
def test_resize_matches_torchvision(mode, antialias):
    rng = np.random.default_rng(0)
    for _ in range(25):
        image = rng.random((3, *rng.integers(2, 90, 2)), np.float32)
        size = rng.integers(2, 90, rng.integers(1, 3)).tolist()
        expected = functional.resize(
            torch.tensor(image), size, InterpolationMode(mode), antialias=antialias
        )
        resize = registry.Transform(
            {"name": "Resize", "size": size, "interpolation": mode, "antialias": antialias}
        )
        assert_allclose(resize({"image": image})["image"], expected, atol=1e-4)


def test_center_crop_matches_torchvision():
    rng = np.random.default_rng(0)
    for _ in range(100):
        clip = rng.integers(0, 256, (2, *rng.integers(1, 20, 2), 3), np.uint8)
        size = rng.integers(1, 20, 2).tolist()
        expected = functional.center_crop(torch.tensor(clip).permute(0, 3, 1, 2), size).permute(
            0, 2, 3, 1
        )
        assert_array_equal(
            registry.Transform({"name": "CenterCrop", "size": size})({"video": clip})["video"],
            expected,
        )


def test_uniform_matches_torch_linspace():
    for length in range(1, 60):
        for count in (1, 2, 7, 15, 32):
            frames = registry.Sampler({"name": "Uniform", "num_frames": count})(length, 29.97)
            assert_array_equal(frames, torch.linspace(0, length - 1, count).long())


def test_names_and_templates():
    assert registry.names("sampler") == [
        "ApproximateKeyFrames",
        "ByRate",
        "Interval",
        "Segment",
        "Strided",
        "Uniform",
    ]
    assert "short_video: repeat_last\n" in registry.template("Strided")
