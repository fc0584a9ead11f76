"""Every config of examples/recipes, on generated data."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from coco_reference import write_dataset
from conftest import make_clip, photo
from PIL import Image

import framefeed

RECIPES = Path(__file__).parents[2] / "examples/recipes"

# The shapes in each recipe's first batch. None stands for any length.
SHAPES = {
    "deit": {"image": (4, 3, 224, 224), "soft_label": (4, 2)},
    "detr": {"image": (2, 3, None, None), "padding_mask": (2, None, None)},
    "dino": {"first": (4, 3, 224, 224), "second": (4, 3, 224, 224), "local": (4, 8, 3, 96, 96)},
    "large_scale_jitter": {"image": (2, 3, 1024, 1024)},
    "mae_for_video": {"video": (8, 3, 16, 224, 224)},
    "rt_detr": {"image": (4, 3, None, None)},
    "sam2": {"video": (1, 8, 3, 1024, 1024), "masks": (1, 8, 1024, 1024)},
    "segmentation": {"image": (4, 3, 512, 512), "masks": (4, 512, 512)},
    "video_generation": {"video": (None, 3, None, None, None)},
    "videomae": {"video": (4, 3, 16, 224, 224), "soft_label": (4, 2)},
    "videomae_test": {"video": (1, 15, 3, 16, 224, 224)},
    "vjepa2": {"video": (6, 3, 16, 256, 256), "part": (6,)},
    "yolo": {"image": (4, 3, 640, 640)},
    "yolo_validation": {"image": (4, 3, 640, 640), "image_matrix": (4, 2, 3)},
}


def save(pixels, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    for recipe in RECIPES.glob("*.yaml"):
        shutil.copyfile(recipe, folder / recipe.name)
    for name in ("cat", "dog"):
        make_clip(folder / "videos" / name / "0.mp4", 100)
    for name in ("kinetics", "something_something", "howto100m"):
        shutil.copytree(folder / "videos", folder / name)
    for number in range(8):
        pixels = photo(60, 80, number)
        save(pixels, folder / f"vos/JPEGImages/a/{number}.jpg")
        save(pixels[..., 0] // 128, folder / f"vos/Annotations/a/{number}.png")
        if number < 4:
            save(pixels, folder / f"images/{number % 2}/{number}.jpg")
            save(pixels, folder / f"segmentation/images/{number}.jpg")
            save(pixels[..., 0] // 128, folder / f"segmentation/labels/{number}.png")
    shutil.copytree(folder / "segmentation/images", folder / "yolo/images")
    (folder / "yolo/labels").mkdir()
    for number in range(4):
        (folder / f"yolo/labels/{number}.txt").write_text("0 0.5 0.5 0.4 0.6\n")
    (folder / "yolo/data.yaml").write_text("train: images\nval: images\nnames: [cat]\n")
    save(photo(60, 80), folder / "media/photo.jpg")
    shutil.copy(folder / "videos/cat/0.mp4", folder / "media/clip.mp4")
    for name in ("photo", "clip"):
        (folder / f"media/{name}.txt").write_text(f"a {name}")
    (folder / "coco/images").mkdir(parents=True)
    objects = [{"image_id": number, "bbox": [20, 10, 30, 35]} for number in range(4)]
    annotations = write_dataset(folder / "coco/images", [(60, 80), (80, 60)] * 2, objects)
    annotations.rename(folder / "coco/instances.json")
    return folder


def test_every_recipe_is_tested():
    assert {recipe.stem for recipe in RECIPES.glob("*.yaml")} == SHAPES.keys()


@pytest.mark.parametrize("name", SHAPES)
def test_a_recipe_gives_its_shapes_and_repeats(folder, name):
    config = folder / f"{name}.yaml"
    batch, again = (next(iter(framefeed.Loader(config))) for _ in range(2))
    for key, wanted in SHAPES[name].items():
        shape = batch[key].shape
        assert shape == tuple(given or found for given, found in zip(wanted, shape, strict=True))
        if isinstance(batch[key], np.ndarray):
            assert np.array_equal(batch[key], again[key])
    assert framefeed.preview(config, samples=1).pixels.std() > 10


def test_detr_marks_its_padding_and_normalises_by_the_image_alone(folder):
    for batch in framefeed.Loader(folder / "detr.yaml"):
        for mask, (height, width), boxes in zip(
            batch["padding_mask"], batch["image_size"], batch["boxes"], strict=True
        ):
            assert not mask[:height, :width].any()
            assert mask.sum() == mask.size - height * width
            assert ((boxes > 0) & (boxes <= 1)).all()


def test_rt_detr_draws_a_size_for_each_batch_until_its_last_epoch(folder):
    loader = framefeed.Loader(folder / "rt_detr.yaml")
    sides = []
    for epoch in (*range(8), 71, 72, 73):
        loader.set_epoch(epoch)
        (batch,) = loader
        assert (batch["image_size"] == batch["image"].shape[-1]).all()
        assert not np.concatenate(batch["labels"]).any()
        sides.append(batch["image"].shape[-1])
    assert len(set(sides[:8])) > 2 and set(sides) <= set(range(480, 801, 32))
    assert sides[8:] == [640] * 3


def test_ranks_share_each_drawn_size_and_resume_with_it(folder):
    config = {
        "dataset": {"name": "Images", "root": folder / "vos/JPEGImages"},
        "transforms": ["FitBucket"],
        "order": {"name": "MultiScale", "sizes": [8, 16, 24, 32]},
        "world_size": 2,
    }

    def steps(batches):
        return [(batch["image"].shape[1], batch["index"].item()) for batch in batches]

    first, second = (steps(framefeed.Loader(config | {"rank": rank})) for rank in range(2))
    assert [side for side, _ in first] == [side for side, _ in second]
    assert sorted(index for _, index in first + second) == list(range(8))
    loader, resumed = (framefeed.Loader(config | {"rank": 0}) for _ in range(2))
    next(iter(loader))
    resumed.load_state_dict(loader.state_dict())
    assert steps(resumed) == first[1:]


def test_sam2_follows_three_objects_of_the_first_frame(folder, tmp_path):
    labels = np.zeros((60, 80), np.uint8)
    labels[:2, :2], labels[:2, -2:], labels[-2:, :2], labels[20:40, 30:50] = 1, 2, 3, 4
    labels[45, 30:50] = 255
    for number in range(10):
        save(photo(60, 80, number), tmp_path / f"vos/JPEGImages/a/{number}.jpg")
        save(labels * (number >= 2), tmp_path / f"vos/Annotations/a/{number}.png")
    config = tmp_path / "sam2.yaml"
    config.write_text((folder / config.name).read_text().replace("1024", "80"))
    dataset, chosen = framefeed.Dataset(config), set()
    for sample in (dataset[0] for _ in range(30)):
        assert sample["frame_indices"][0] == 2
        chosen.add(tuple(np.unique(sample["masks"][0])[1:-1]))
    assert chosen == {(1, 2, 3), (1, 2, 4), (1, 3, 4), (2, 3, 4)}


def test_steps_stop_at_their_epoch_also_when_it_is_prefetched(folder):
    crop = {"name": "CenterCrop", "size": 8}
    config = {
        "dataset": {"name": "Images", "root": folder / "images"},
        "transforms": [{"name": "DuringEpochs", "epochs": [1, 3], "transforms": [crop]}],
        "batch_size": 2,
    }
    loader = framefeed.Loader(config)
    heights = [{batch["image"].shape[1] for batch in loader} for _ in range(4)]
    assert heights == [{60}, {8}, {8}, {60}]
    dataset = framefeed.Dataset(config)
    dataset.set_epoch(2)
    assert dataset[0]["image"].shape[0] == 8


def test_a_preview_has_true_colours_after_erasing_and_mixing(folder):
    config = {
        "dataset": {"name": "Images", "root": folder / "images"},
        "transforms": ["ImageToTensor", {"name": "Normalize", "mean": [0, 1, 2], "std": 0.2}],
    }
    expected = framefeed.preview(config).pixels.astype(int)
    config["transforms"].append({"name": "RandomErasing", "p": 1, "scale": [0, 0]})
    assert np.abs(framefeed.preview(config).pixels - expected).max() <= 1
    config["batch_transforms"] = ["MixUp"]
    assert np.abs(framefeed.preview(config).pixels - expected).max() <= 1
