"""torchvision's datasets in a config, against what they give when they are indexed."""

import json

import numpy as np
import pytest
import torch
from conftest import photo
from PIL import Image
from torch.utils.data import Subset
from torchvision import datasets, tv_tensors
from torchvision.transforms import v2

import framefeed

MIRROR = [v2.RandomHorizontalFlip(1)]


def batch_of(dataset, transforms=(), **keys):
    config = {"dataset": dataset, "transforms": list(transforms), "batch_size": len(dataset)}
    return next(iter(framefeed.Loader(config | keys)))


@pytest.fixture
def folder(tmp_path):
    for name in ("cat", "dog"):
        (tmp_path / name).mkdir()
    image, turned = Image.fromarray(photo(24, 32)), Image.Exif()
    turned[0x0112] = 6
    image.save(tmp_path / "cat/turned.jpg", exif=turned)
    image.convert("L").save(tmp_path / "cat/grey.png")
    image.save(tmp_path / "dog/portable.ppm")
    image.putalpha(100)
    image.save(tmp_path / "dog/clear.png")
    return tmp_path


def test_an_image_folder_gives_pillows_pixels_but_decodes_natively(folder, monkeypatch):
    dataset = datasets.ImageFolder(folder)
    images, labels = zip(*dataset, strict=True)
    batch = batch_of(dataset)
    np.testing.assert_array_equal(batch["image"], np.stack(images))
    assert batch["label"].tolist() == list(labels)
    assert framefeed.Dataset({"dataset": dataset}).classes == ["cat", "dog"]
    monkeypatch.delattr(Image, "open")
    np.testing.assert_array_equal(
        batch_of(Subset(dataset, [2, 0]))["image"], batch["image"][[2, 0]]
    )


@pytest.mark.parametrize(
    "last", [v2.Identity(), v2.PILToTensor(), v2.ToImage(), v2.functional.to_tensor]
)
@pytest.mark.filterwarnings("ignore:The function `to_tensor")
def test_a_datasets_own_transforms_still_apply(folder, last):
    dataset = datasets.ImageFolder(folder, v2.Compose([v2.CenterCrop(9), last]), lambda n: n + 5)
    batch = batch_of(dataset, MIRROR)
    np.testing.assert_array_equal(batch["image"], [MIRROR[0](image) for image, _ in dataset])
    assert batch["label"].tolist() == [5, 5, 6, 6]


def test_grey_images_keep_their_one_channel():
    dataset = datasets.FakeData(3, (1, 28, 28))
    steps = [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.13], [0.31])]
    batch = batch_of(dataset, steps)
    expected = torch.stack([v2.Compose(steps)(dataset[index][0]) for index in range(3)])
    np.testing.assert_allclose(batch["image"], expected, atol=1e-5)
    assert batch["label"].tolist() == [dataset[index][1] for index in range(3)]


@pytest.fixture
def coco(tmp_path):
    Image.fromarray(photo(24, 32)).save(tmp_path / "a.png")
    images = [{"id": number, "file_name": "a.png", "height": 24, "width": 32} for number in (1, 2)]
    box = {"id": 1, "image_id": 1, "category_id": 7, "bbox": [2, 3, 10, 5]}
    box["segmentation"] = [[2, 3, 12, 3, 12, 8, 2, 8]]
    (tmp_path / "a.json").write_text(json.dumps({"images": images, "annotations": [box]}))
    return datasets.CocoDetection(tmp_path, tmp_path / "a.json")


def test_cocos_objects_move_with_their_image(coco):
    wrapped = datasets.wrap_dataset_for_transforms_v2(
        coco, ["image_id", "boxes", "labels", "masks"]
    )
    for dataset in (coco, Subset(coco, [0, 1]), wrapped):
        batch = batch_of(dataset, MIRROR)
        assert [boxes.tolist() for boxes in batch["boxes"]] == [[[20, 3, 30, 8]], []]
        assert [labels.tolist() for labels in batch["labels"]] == [[7], []]
    np.testing.assert_array_equal(batch["masks"][0], wrapped[0][1]["masks"].flip(-1))


def test_pascal_voc(tmp_path):
    root = tmp_path / "VOCdevkit/VOC2012"
    for task in ("Main", "Segmentation"):
        (root / "ImageSets" / task).mkdir(parents=True)
        (root / "ImageSets" / task / "train.txt").write_text("a\n")
    for name in ("JPEGImages", "SegmentationClass", "Annotations"):
        (root / name).mkdir()
    Image.fromarray(photo(24, 32)).save(root / "JPEGImages/a.jpg")
    labels = photo(24, 32)[..., 0] // 13
    mask = Image.fromarray(labels)
    mask.putpalette(bytes(range(255, 0, -1)))
    mask.save(root / "SegmentationClass/a.png")
    box = "<bndbox><xmin>2</xmin><ymin>3</ymin><xmax>12</xmax><ymax>8</ymax></bndbox>"
    text = f"<annotation><object><name>cat</name>{box}</object></annotation>"
    (root / "Annotations/a.xml").write_text(text)

    batch = batch_of(datasets.VOCSegmentation(tmp_path), MIRROR)
    np.testing.assert_array_equal(batch["masks"][0], labels[:, ::-1])
    batch = batch_of(datasets.VOCDetection(tmp_path), MIRROR)
    assert (batch["boxes"][0].tolist(), batch["labels"]) == ([[20, 3, 30, 8]], [["cat"]])


def test_other_shapes_of_sample():
    pixels = photo(24, 32)
    image, planes = Image.fromarray(pixels), torch.tensor(pixels).movedim(-1, 0)
    boxes = tv_tensors.BoundingBoxes([[2, 3, 10, 5]], format="XYWH", canvas_size=(24, 32))
    for sample in [(image, boxes), (image, {"boxes": boxes}), {"image": image, "boxes": boxes}]:
        batch = batch_of([sample], MIRROR)
        np.testing.assert_array_equal(batch["image"][0], pixels[:, ::-1])
        assert batch["boxes"][0].tolist() == [[20, 3, 30, 8]]
    batch = batch_of([(image, (3, image.convert("L")))], MIRROR)
    np.testing.assert_array_equal(batch["masks"][0], np.fliplr(image.convert("L")))
    assert batch["label"].tolist() == [3]
    np.testing.assert_array_equal(batch_of([(image, image)], MIRROR)["target"][0], pixels[:, ::-1])
    np.testing.assert_array_equal(
        batch_of([(planes, planes[0])], MIRROR)["masks"][0], planes[0].flip(-1)
    )
    clip = torch.stack([planes] * 5)
    for video in (clip, clip.movedim(1, -1), clip.movedim(1, 0) / 255):
        batch = batch_of([(video, torch.zeros(1, 9), 4)], MIRROR)
        np.testing.assert_array_equal(batch["video"][0], video.flip(video.shape.index(32)))
        assert batch["label"].tolist() == [4]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ([1, 2], "3 parts without names"),
        ([[{"bbox": [1, 2, 3, 4]}]], "may hold geometry"),
        ([{"bbox": [[1, 2, 3, 4]]}], "may hold geometry"),
        ([torch.ones(2, 4)], "may hold geometry"),
    ],
)
def test_a_target_whose_meaning_is_in_doubt_is_an_error(target, message):
    with pytest.raises(framefeed.Error, match=message):
        batch_of([(Image.new("RGB", (8, 8)), *target)])
