"""A step that reads pixels early leaves their frames for the sample's other views and repeats."""

import numpy as np
import PIL.Image
import pytest
from conftest import photo

import framefeed
from framefeed import Clip, Image

FRAMES = [3, 9, 5]
LAYOUTS = {
    "repeats": lambda rows, step: {"dataset": rows, "transforms": [step], "repeats": {"count": 3}},
    "part of a mix": lambda rows, step: {
        "dataset": {"name": "Mix", "parts": [{"dataset": rows, "transforms": [step]}]},
        "repeats": {"count": 3},
    },
    "views": lambda rows, step: {
        "dataset": rows,
        "transforms": [
            {"name": "Views", "views": [{"key": "seen", "count": 3, "transforms": [step]}]}
        ],
    },
}


def run(config):
    loader = framefeed.Loader(config | {"batch_size": 3, "prefetch_next_epoch": False})
    (batch,) = loader
    return batch["seen"], loader.stats()["frames_decoded"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("inverts", [False, True])
@pytest.mark.parametrize("is_clip", [False, True])
def test_three_readers_cost_one_decode(clip, tmp_path, layout, inverts, is_clip):
    PIL.Image.fromarray(photo(30, 40)).save(tmp_path / "photo.png")
    rows = [{"seen": Clip(clip, FRAMES) if is_clip else Image(tmp_path / "photo.png")}]
    expected = framefeed.VideoReader(clip).get_batch(FRAMES) if is_clip else photo(30, 40)
    expected = 255 - expected if inverts else expected

    def step(sample):
        pixels = sample["seen"]
        return sample | {"seen": 255 - pixels if inverts else pixels}

    pixels, decoded = run(LAYOUTS[layout](rows, step))
    np.testing.assert_array_equal(pixels.reshape(3, *expected.shape), [expected] * 3)
    assert decoded == run({"dataset": rows})[1]


def test_subsampling_asks_only_for_its_frames_and_two_pathways_share_them(clip):
    def subsample(count):
        return {"name": "UniformTemporalSubsample", "num_samples": count}

    rows = [{"seen": Clip(clip, range(41))}]
    few = [{"seen": Clip(clip, [0, 20, 40])}]
    grey, decoded = run({"dataset": few, "transforms": ["Grayscale"]})
    pixels, cost = run({"dataset": rows, "transforms": ["Grayscale", subsample(3)]})
    np.testing.assert_array_equal(pixels, grey)
    assert cost == decoded < 41

    views = [
        {"key": "seen", "transforms": [subsample(3)]},
        {"key": "fast", "transforms": ["Identity"]},
    ]
    pixels, cost = run({"dataset": rows, "transforms": [{"name": "Views", "views": views}]})
    np.testing.assert_array_equal(pixels, run({"dataset": few})[0])
    assert cost == run({"dataset": rows})[1]
