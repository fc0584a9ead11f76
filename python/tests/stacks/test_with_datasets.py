"""Hugging Face's datasets give the pictures, labels and names that they give by themselves."""

import pickle

import datasets
import numpy as np
import pytest
from conftest import assert_same_batches, photo
from PIL import Image
from servers import isolated

import framefeed

pytestmark = isolated

NAMES = ["tabby", "beagle", "fox"]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    features = {
        "img": datasets.Image(),
        "labels": datasets.ClassLabel(names=NAMES),
        "number": datasets.Value("int32"),
    }
    columns = {
        "img": [Image.fromarray(photo(96, 128, number)) for number in range(30)],
        "labels": [number % 3 for number in range(30)],
        "number": range(30),
    }
    datasets.Dataset.from_dict(columns, datasets.Features(features)).save_to_disk(
        folder, num_shards=2
    )
    return datasets.load_from_disk(folder)


def listed(rows):
    return framefeed.Dataset({"dataset": {"name": "Images", "list": rows}})


def assert_same(ours, theirs):
    assert (len(ours), ours.classes) == (len(theirs), theirs.features["labels"].names)
    for sample, row in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(sample["image"], row["img"])
        assert (sample["label"], sample["meta"]["number"]) == (row["labels"], row["number"])


CHANGES = {
    "whole": lambda rows: rows,
    "a range": lambda rows: rows.select(range(5, 20)),
    "repeats": lambda rows: rows.select([7, 2, 7]),
    "all three": lambda rows: rows.shuffle(1).filter(lambda row: row["labels"]).select(range(2, 9)),
    "joined": lambda rows: datasets.concatenate_datasets([rows.shuffle(2), rows.take(4)]),
    "renamed": lambda rows: rows.cast_column("labels", datasets.ClassLabel(names=NAMES[::-1])),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_dataset_and_its_parquet_file(photos, change, tmp_path):
    theirs = CHANGES[change](photos)
    assert_same(listed(theirs), theirs)
    assert_same(framefeed.Dataset({"dataset": theirs}), theirs)
    theirs.to_parquet(tmp_path / "train.parquet")
    assert_same(listed(tmp_path / "train.parquet"), theirs)


def test_a_pickle_holds_no_images(photos):
    theirs = photos.shuffle(3)
    pickled = pickle.dumps(listed(theirs))
    assert len(pickled) < photos.data.nbytes / 20
    assert_same(pickle.loads(pickled), theirs)


def test_a_state_fits_only_the_same_rows(photos):
    def loader(rows):
        return framefeed.Loader({"dataset": rows, "batch_size": 2, "shuffle": True})

    state = loader(photos.shuffle(0)).state_dict()
    loader(photos.shuffle(0)).load_state_dict(state)
    with pytest.raises(framefeed.ConfigError):
        loader(photos.shuffle(1)).load_state_dict(state)


def test_videos_as_bytes_and_as_paths(videos, config, tmp_path):
    files = sorted(videos.glob("*/*"))
    cells = [
        {"bytes": f.read_bytes() if n % 2 else None, "path": str(f)} for n, f in enumerate(files)
    ]
    theirs = datasets.Dataset.from_dict({"video": cells, "label": [f.parent.name for f in files]})
    theirs = theirs.class_encode_column("label").cast_column("video", datasets.Video())
    theirs.to_parquet(tmp_path / "train.parquet")
    for rows in (theirs, tmp_path / "train.parquet"):
        assert_same_batches(config | {"dataset": config["dataset"] | {"list": rows}}, config)
    with pytest.raises(framefeed.ConfigError, match="needs a sampler"):
        framefeed.Dataset({"dataset": theirs})


def test_what_cannot_be_a_list_is_named(photos):
    for rows, message in [
        (datasets.DatasetDict(train=photos, test=photos), "the splits train, test"),
        (photos.to_iterable_dataset(), "give its files as `list`"),
        (photos.with_transform(dict), "would not run"),
    ]:
        with pytest.raises(framefeed.ConfigError, match=message):
            listed(rows)
