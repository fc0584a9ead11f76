"""What holds for a sample whichever way it is asked for, and when it is bad."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import photo
from PIL import Image

import framefeed


@pytest.fixture
def photos(tmp_path):
    for number in range(40):
        Image.fromarray(photo(12, 20, number)).save(tmp_path / f"{number:02}.png")
    return {"name": "Images", "root": tmp_path}


@pytest.mark.parametrize(
    "keys",
    [
        {"batch_size": 64, "drop_last": True},
        {"repeats": {"count": 2}},
        {"group_by_aspect_ratio": True},
        {"order": {"name": "Weighted", "balance_classes": True}},
        {"shuffle": True, "order": "Sequential"},
        {"rank": 3, "world_size": 2},
        {"device": "cuda", "float_type": "float16"},
    ],
    ids=str,
)
def test_a_dataset_ignores_keys_about_batches(photos, keys):
    config = {"dataset": photos, "transforms": [{"name": "RandomCrop", "size": 5}], "seed": 3}
    expected = framefeed.Dataset(config)[7]
    dataset = framefeed.Dataset(config | keys)
    np.testing.assert_equal(dataset[7], expected)
    np.testing.assert_equal(pickle.loads(pickle.dumps(dataset))[7], expected)


def test_a_dataset_still_gives_each_sample_its_bucket(photos):
    order = {"name": "Buckets", "buckets": [{"size": [6, 10]}, {"size": [10, 6]}]}
    config = {"dataset": photos, "order": order, "transforms": "FitBucket", "repeats": {"count": 2}}
    assert framefeed.Dataset(config)[0]["image"].shape == (6, 10, 3)


@pytest.mark.parametrize("on_error", ["replace", "skip"])
@pytest.mark.parametrize("fails_when", ["opened", "rendered"])
def test_a_mosaic_with_a_bad_partner_reports_only_that_file(photos, on_error, fails_when):
    bad = photos["root"] / "07.png"
    bad.write_bytes(b"no image" if fails_when == "opened" else bad.read_bytes()[:100])
    mosaic = {"name": "Mosaic", "size": 8, "dataset": photos}
    others = [{"image": photo(16, 16), "label": 0}] * 3
    mosaics = {"name": "Mix", "parts": [{"dataset": others}, {"dataset": mosaic}]}
    loader = framefeed.Loader(
        {"dataset": mosaics, "batch_size": 4, "on_error": on_error, "max_error_fraction": 0.5}
    )
    counts = []
    for _ in range(4):
        counts.append(sum(len(batch["index"]) for batch in loader))
        ((index, path, error),) = loader.bad_samples
        assert (index, Path(path).name, str(error).count(".png")) == (3 + 7, "07.png", 1)
    # Some of the 39 sound files draw the bad one as a partner.
    assert counts == [43] * 4 if on_error == "replace" else min(counts) < 42


def test_a_samples_own_field_is_never_overwritten():
    assert framefeed.Dataset({"dataset": [{"index": 0}, {"index": 1}]})[1]["index"] == 1
    with pytest.raises(framefeed.ConfigError, match=r"already has 'index'.*another key"):
        framefeed.Dataset({"dataset": [{"index": 5}]})[0]
    sample = {"image": photo(4, 4), "image_matrix": 2}
    with pytest.raises(framefeed.ConfigError, match=r"'image_matrix'.*`matrices`"):
        framefeed.Dataset({"dataset": [sample], "matrices": True})[0]
    own_bucket = [{"image": photo(4, 4), "meta": {"bucket_height": 9}}]
    order = {"name": "Buckets", "buckets": [{"size": [4, 4]}]}
    with pytest.raises(framefeed.ConfigError, match=r"'bucket_height'.*Buckets"):
        framefeed.Dataset({"dataset": own_bucket, "order": order})[0]
