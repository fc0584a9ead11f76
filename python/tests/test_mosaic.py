"""Mosaics that share their photos' decodes, and paint only what later steps read."""

import collections

import numpy as np
import pytest
from conftest import photo
from PIL import Image

import framefeed

COUNT = 240
SIZE = 32
BUFFER = 16


class Photos:
    """Each photo has one object, whose label is the photo's number."""

    def __init__(self, folder, numbers=range(COUNT)):
        self.folder, self.numbers = folder, numbers

    def __len__(self):
        return len(self.numbers)

    def __getitem__(self, index):
        number = self.numbers[index]
        height, width = shape_of(number)
        return {
            "image": framefeed.Image(self.folder / f"{number}.png"),
            "boxes": framefeed.Boxes(np.array([[0, 0, width, height]], np.float32)),
            "labels": np.array([number]),
        }


def shape_of(number):
    """Two in three fit the mosaic's size as they are."""
    return [(24, 32), (32, 20), (45, 60)][number % 3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for number in range(COUNT):
        Image.fromarray(photo(*shape_of(number), number)).save(folder / f"{number}.png")
    return folder


def mosaic_of(dataset, **keys):
    return {"name": "Mosaic", "dataset": dataset, "size": SIZE, "buffer": BUFFER, **keys}


def loader_of(dataset, **keys):
    config = {"dataset": dataset, "shuffle": True, "batch_size": 4, "threads": 1}
    return framefeed.Loader(config | {"prefetch_next_epoch": False} | keys)


def samples_of(batches):
    """The numbers of each sample's four photos, and its pixels."""
    return [
        (labels.tolist(), image.tobytes())
        for batch in batches
        for labels, image in zip(batch["labels"], batch["image"], strict=True)
    ]


@pytest.mark.parametrize("buffer", [0, BUFFER])
def test_each_photo_lies_in_its_corner(folder, buffer):
    for batch in loader_of(mosaic_of(Photos(folder), buffer=buffer)):
        for image, labels, boxes in zip(
            batch["image"], batch["labels"], batch["boxes"], strict=True
        ):
            x, y = boxes[0, 2:].round().astype(int)
            expected = Image.new("RGB", (2 * SIZE, 2 * SIZE), (114, 114, 114))
            for corner, number in enumerate(labels):
                tile = Image.open(folder / f"{number}.png")
                if number % 3 == 2:
                    tile = tile.resize((32, 24), Image.Resampling.BILINEAR)
                left = x if corner % 2 else x - tile.width
                expected.paste(tile, (left, y if corner > 1 else y - tile.height))
            assert np.abs(image.astype(int) - np.asarray(expected)).max() <= 1


@pytest.mark.parametrize("world_size", [1, 2])
def test_a_rank_decodes_each_of_its_photos_about_once(folder, world_size):
    loader = loader_of(mosaic_of(Photos(folder)), rank=world_size - 1, world_size=world_size)
    numbers = [labels for labels, _ in samples_of(loader)]
    assert len(numbers) <= loader.stats()["frames_decoded"] <= 1.1 * len(numbers)
    own = [labels[0] for labels in numbers]
    for place, labels in enumerate(numbers):
        assert all(abs(own.index(partner) - place) <= BUFFER / 2 for partner in labels[1:])


def test_threads_batch_size_resuming_and_the_cache_change_no_sample(folder, tmp_path):
    dataset = mosaic_of(Photos(folder))
    expected = samples_of(loader_of(dataset))
    assert samples_of(loader_of(dataset, threads=4, batch_size=7)) == expected
    for _ in range(2):
        assert samples_of(loader_of(dataset, cache={"folder": tmp_path, "size_gb": 1})) == expected

    interrupted = loader_of(dataset)
    batches = iter(interrupted)
    for _ in range(20):
        next(batches)
    resumed = loader_of(dataset, batch_size=3)
    resumed.load_state_dict(interrupted.state_dict())
    assert samples_of(resumed) == expected[80:]


ZOOM = {"name": "RandomAffine", "degrees": 0, "scale": [0.5, 1.5], "interpolation": "bilinear"}
CROP = {"name": "RandomCrop", "size": 20}


@pytest.mark.parametrize(
    "steps",
    [
        [ZOOM, CROP],
        [CROP, {"name": "Pad", "padding": 30, "fill": 9}, CROP, {"name": "RandomInvert"}],
        [{"name": "RandomResizedCrop", "size": 24}, "RandomHorizontalFlip", "ImageToTensor"],
        [{"name": "Views", "views": [{"key": "image", "count": 3, "transforms": [ZOOM, CROP]}]}],
    ],
)
def test_a_part_has_the_pixels_of_the_whole_canvas_whether_shared_or_not(folder, steps):
    def with_pixels_made(sample, rng):
        return {"image": sample["image"].copy()}

    def without_boxes(sample, rng):
        return {"image": sample["image"]}

    def images(buffer, first_step):
        # So few photos are drawn alike with any buffer.
        dataset = mosaic_of(Photos(folder, range(24)), buffer=buffer)
        loader = loader_of(dataset, transforms=[first_step, *steps])
        return np.concatenate([batch["image"] for batch in loader])

    expected = images(0, with_pixels_made)
    assert np.array_equal(images(0, without_boxes), expected)
    assert np.array_equal(images(128, without_boxes), expected)


def test_partners_come_from_anywhere_without_shuffling_or_a_buffer(folder):
    for buffer, shuffle in [(BUFFER, False), (0, True)]:
        loader = loader_of(mosaic_of(Photos(folder), buffer=buffer), shuffle=shuffle)
        numbers = [labels for labels, _ in samples_of(loader)]
        own = [labels[0] for labels in numbers]
        gaps = [abs(own.index(labels[1]) - place) for place, labels in enumerate(numbers)]
        assert np.mean(gaps) == pytest.approx(COUNT / 3, rel=0.15)


def test_partners_follow_the_weights_of_a_mix(folder):
    thirds = [Photos(folder, range(first, first + 80)) for first in (0, 80, 160)]
    parts = [{"dataset": d, "weight": w} for d, w in zip(thirds, (1, 0, 3), strict=True)]
    loader = loader_of(mosaic_of({"name": "Mix", "parts": parts}))
    drawn = collections.Counter(n // 80 for labels, _ in samples_of(loader) for n in labels[1:])
    assert drawn[1] == 0
    assert drawn[2] / drawn.total() == pytest.approx(0.75, abs=0.08)


def test_a_part_of_a_mix_joins_only_its_own_photos(folder):
    halves = [Photos(folder, range(first, first + 120)) for first in (0, 120)]
    mix = {"name": "Mix", "parts": [{"dataset": mosaic_of(half)} for half in halves]}
    loader = loader_of(mix)
    assert all(len({number // 120 for number in labels}) == 1 for labels, _ in samples_of(loader))
    assert loader.stats()["frames_decoded"] < 1.5 * COUNT


def test_a_bad_partner_is_the_only_file_reported_and_is_read_again_once_mended(folder, tmp_path):
    for path in folder.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes()[: 100 if path.stem == "7" else None])
    loader = loader_of(mosaic_of(Photos(tmp_path)), on_error="replace", max_error_fraction=0.1)
    numbers = [labels for labels, _ in samples_of(loader)]
    assert len(numbers) == COUNT
    assert not any(7 in labels for labels in numbers)
    assert [index for index, _, _ in loader.bad_samples] == [7]

    (tmp_path / "7.png").write_bytes((folder / "7.png").read_bytes())
    assert sorted(labels[0] for labels, _ in samples_of(loader)) == list(range(COUNT))
