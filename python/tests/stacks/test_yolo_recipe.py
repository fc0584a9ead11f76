"""The recipe yolo.yaml against Ultralytics' dataset, by the distributions of their samples."""

import random
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import photo
from PIL import Image
from servers import isolated
from test_augmentation_draws import distance

import framefeed

pytestmark = isolated

RECIPE = Path(__file__).parents[3] / "examples/recipes/yolo.yaml"
SIZE = 96
PHOTOS = 200
EPOCHS = 10
# Two samples of 2,000 from one distribution exceed this once in about 100,000 times.
LIMIT = 0.078


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    (folder / "yolo/images").mkdir(parents=True)
    (folder / "yolo/labels").mkdir()
    (folder / "yolo/data.yaml").write_text("train: images\nval: images\nnames: [cat, dog]\n")
    (folder / RECIPE.name).write_text(RECIPE.read_text().replace("640", str(SIZE)))
    rng = np.random.default_rng(0)
    for number in range(PHOTOS):
        pixels = photo(*[(72, 96), (96, 64)][number % 2], number) * [0.9, 0.6, 0.4]
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"yolo/images/{number}.png")
        boxes = np.hstack([rng.uniform(0.25, 0.75, (2, 2)), rng.uniform(0.05, 0.5, (2, 2))])
        np.savetxt(folder / f"yolo/labels/{number}.txt", np.c_[[0, 1], boxes], "%.4g")
    return folder


def features(image, boxes):
    """Of a uint8 (3, H, W) image, and its normalised centres and sizes."""
    image, boxes = np.asarray(image, float), np.asarray(boxes)
    chroma = np.ptp(image, axis=0)
    bare = chroma == 0
    return [
        *image.mean(axis=(1, 2)) / 255,
        chroma.mean() / 255,
        np.abs(np.diff(image)).mean() / 10,
        bare.mean(),
        bare[:, : SIZE // 2].mean(),
        bare[: SIZE // 2].mean(),
        len(boxes),
        *boxes.sum(axis=0),
    ]


@pytest.mark.parametrize("with_mosaic", [True, False])
def test_samples_are_distributed_as_theirs(folder, monkeypatch, with_mosaic):
    monkeypatch.setenv("YOLO_CONFIG_DIR", str(folder))
    monkeypatch.setenv("YOLO_OFFLINE", "true")
    monkeypatch.setenv("YOLO_AUTOINSTALL", "false")
    # Importing it replaces this function, which other tests must get back.
    monkeypatch.setattr(Image, "open", Image.open)
    from ultralytics.cfg import get_cfg
    from ultralytics.data import build_yolo_dataset

    random.seed(0)
    np.random.seed(0)
    settings = get_cfg(overrides={"imgsz": SIZE})
    data = yaml.safe_load((folder / "yolo/data.yaml").read_text())
    dataset = build_yolo_dataset(settings, str(folder / "yolo/images"), 16, data)
    if not with_mosaic:
        dataset.close_mosaic(settings)
    samples = (dataset[index % PHOTOS] for index in range(EPOCHS * PHOTOS))
    theirs = [features(sample["img"].numpy(), sample["bboxes"].numpy()) for sample in samples]

    loader = framefeed.Loader(folder / RECIPE.name)
    loader.set_epoch(0 if with_mosaic else 90)
    batches = (batch for _ in range(EPOCHS) for batch in loader)
    ours = [features(*row) for b in batches for row in zip(b["image"], b["boxes"], strict=True)]
    assert distance(ours, theirs, 0.01) < LIMIT
