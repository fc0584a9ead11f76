import json

import coco_reference as reference
import numpy as np
import pytest
from conftest import DATA, needs_data
from numpy.testing import assert_array_equal
from PIL import Image
from pycocotools import mask as mask_tools
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import framefeed

SETS = [
    ("val50/instances.json", "val50/images"),
    ("compressed_rle/annotations.json", "compressed_rle/images"),
    ("exports/labelme2coco/annotations.json", "exports/labelme2coco"),
]


def coco(annotations, **options):
    return {"name": "Coco", "annotations": annotations, **options}


@needs_data
@pytest.mark.parametrize(("annotations", "root"), SETS)
def test_batches_match_the_reference(annotations, root):
    annotations, root = DATA / "coco" / annotations, DATA / "coco" / root
    truth = COCO(annotations)
    options = {
        "root": root,
        "scales": [700, 400],
        "flip_ratio": 0.5,
        "size_divisor": 32,
        "mean": reference.NORM["mean"],
        "std": reference.NORM["std"],
    }
    loader = framefeed.Loader(
        {"dataset": coco(annotations, **options), "batch_size": 3, "threads": 3}
    )
    seen = []
    for batch in loader:
        for i, image_id in enumerate(batch["image_id"].tolist()):
            info, flip = truth.imgs[image_id], batch["meta"][i]["flip"]
            objects, crowds = reference.split(truth, image_id)
            image, size, _ = reference.view(root / info["file_name"], (700, 400), flip, 32)
            margins = [
                (0, whole - own)
                for whole, own in zip(batch["image"].shape[1:], image.shape, strict=True)
            ]
            assert reference.level_error(batch["image"][i], np.pad(image, margins)) <= 1
            assert batch["image_size"][i].tolist() == size
            assert batch["original_size"][i].tolist() == [info["height"], info["width"]]
            assert_array_equal(
                batch["boxes"][i], reference.half_open_boxes(objects, info, size, flip)
            )
            assert_array_equal(
                batch["crowd_boxes"][i], reference.half_open_boxes(crowds, info, size, flip)
            )
            assert_array_equal(batch["masks"][i], reference.masks(objects, info, size, flip, 32))
            assert [loader.dataset.category_ids[label] for label in batch["labels"][i]] == [
                a["category_id"] for a in objects
            ]
            seen.append(image_id)
    assert seen == [image_id for image_id in truth.imgs if reference.split(truth, image_id)[0]]


@needs_data
def test_ground_truth_mapped_back_scores_a_box_ap_of_one():
    annotations = DATA / "coco/val50/instances.json"
    options = {
        "root": DATA / "coco/val50/images",
        "scales": [[333, 200], [500, 300]],
        "flip_ratio": 0.5,
        "with_mask": False,
    }
    loader = framefeed.Loader(
        {"dataset": coco(annotations, **options), "batch_size": 4, "shuffle": True}
    )
    results = []
    for batch in loader:
        for i, meta in enumerate(batch["meta"]):
            boxes = batch["boxes"][i].astype(float)
            if meta["flip"]:
                boxes[:, [0, 2]] = batch["image_size"][i, 1] - boxes[:, [2, 0]]
            boxes *= np.tile(batch["original_size"][i] / batch["image_size"][i], 2)[::-1]
            boxes[:, 2:] -= boxes[:, :2]
            for box, label in zip(boxes.tolist(), batch["labels"][i], strict=True):
                results.append(
                    {
                        "image_id": int(batch["image_id"][i]),
                        "category_id": loader.dataset.category_ids[label],
                        "bbox": box,
                        "score": 1,
                    }
                )
    truth = COCO(annotations)
    evaluation = COCOeval(truth, truth.loadRes(results), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1, abs=1e-9)


@needs_data
@pytest.mark.parametrize(
    "name", ["cvat_potato_polygons", "label_studio_polygons", "roboflow_chess_boxes"]
)
def test_exports_open_with_every_box(name, tmp_path):
    path = DATA / "coco/exports" / f"{name}.json"
    content = json.loads(path.read_text(encoding="utf-8-sig"))
    dataset = framefeed.Dataset({"dataset": coco(path, root=tmp_path)})
    by_image = {
        image["id"]: [
            a
            for a in content["annotations"]
            if a["image_id"] == image["id"] and min(a["bbox"][2:]) >= 1 and not a["iscrowd"]
        ]
        for image in content["images"]
    }
    images = [image for image in content["images"] if by_image[image["id"]]]
    assert len(dataset) == len(images)
    assert dataset.classes[1:] == [category["name"] for category in content["categories"]]
    for index, info in list(enumerate(images))[:3]:
        # The exports come without their pictures.
        file = tmp_path / info["file_name"].replace("\\", "/")
        assert file.resolve().is_relative_to(tmp_path)
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.new("1", (info["width"], info["height"])).save(file, "png")
        item, objects = dataset[index], by_image[info["id"]]
        assert_array_equal(
            item["boxes"],
            reference.half_open_boxes(objects, info, [info["height"], info["width"]], False),
        )
        for mask, annotation in zip(item["masks"], objects, strict=True):
            assert (
                mask
                == (reference.mask_of(annotation, *mask.shape) if annotation["segmentation"] else 0)
            ).all()


def test_random_polygons_and_run_lengths_equal_pycocotools(tmp_path):
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 70, (40, 2)).tolist()
    annotations = []
    for number, (height, width) in enumerate(sizes):
        for _ in range(60):
            reach = rng.choice([0, 0.3, 20])
            points = [
                rng.uniform(-reach, 1 + reach, (rng.integers(3, 9), 2)) * (width, height)
                for _ in range(rng.integers(1, 4))
            ]
            annotations.append(
                {
                    "image_id": number,
                    "segmentation": [
                        ring.round(rng.integers(0, 4)).ravel().tolist() for ring in points
                    ],
                }
            )
        for density in (0, 0.02, 0.5, 0.98, 1):
            mask = np.asfortranarray(rng.random((height, width)) < density, np.uint8)
            edges = np.flatnonzero(np.diff(mask.ravel("F"), prepend=0))
            for counts in (
                mask_tools.encode(mask)["counts"].decode(),
                np.diff(edges, prepend=0, append=mask.size).tolist(),
            ):
                annotations.append(
                    {
                        "image_id": number,
                        "segmentation": {"counts": counts, "size": [height, width]},
                    }
                )
                assert_array_equal(reference.mask_of(annotations[-1], height, width), mask)
    path = reference.write_dataset(tmp_path, sizes, annotations)
    plain = framefeed.Dataset({"dataset": coco(path, min_size=0)})
    scaled = framefeed.Dataset(
        {
            "dataset": coco(
                path, min_size=0, scales=[[20, 10], [200, 150]], flip_ratio=0.5, size_divisor=8
            )
        }
    )
    for number, (height, width) in enumerate(sizes):
        own = [a for a in annotations if a["image_id"] == number]
        assert_array_equal(
            plain[number]["masks"], [reference.mask_of(a, height, width) for a in own]
        )
        item = scaled[number]
        assert_array_equal(
            item["masks"],
            reference.masks(
                own,
                {"height": height, "width": width},
                item["image_size"].tolist(),
                item["meta"]["flip"],
                8,
            ),
        )


def test_transforms_move_boxes_and_masks_before_the_padding(tmp_path):
    square = {
        "image_id": 0,
        "bbox": [20, 16, 8, 8],
        "segmentation": [[20, 16, 28, 16, 28, 24, 20, 24]],
        "category_id": 9,
    }
    path = reference.write_dataset(
        tmp_path, [(40, 48)], [{"image_id": 0, "bbox": [0, 0, 5, 5]}, square]
    )
    transforms = [
        {"name": "CenterCrop", "size": [20, 24]},
        {"name": "Resize", "size": 40},
        "ImageToTensor",
    ]
    item = framefeed.Dataset({"dataset": coco(path, size_divisor=32), "transforms": transforms})[0]
    assert (item["image"].shape, item["image_size"].tolist()) == ((3, 64, 64), [40, 48])
    assert (item["boxes"].tolist(), item["labels"].tolist()) == ([[16, 12, 32, 28]], [2])
    assert_array_equal(item["masks"], np.pad(np.ones((1, 16, 16)), [(0, 0), (12, 36), (16, 32)]))


def test_exif_is_followed_where_the_stated_size_says_so(tmp_path):
    path = reference.write_dataset(
        tmp_path, [(40, 50), (50, 40), (33, 33)], [{"image_id": i} for i in range(3)]
    )
    stored = Image.open(tmp_path / "0.png").copy()
    exif = Image.Exif()
    exif[274] = 6
    for number in range(3):
        stored.save(tmp_path / f"{number}.png", exif=exif)
    dataset = framefeed.Dataset({"dataset": coco(path)})
    assert_array_equal(dataset[0]["image"], stored)
    assert_array_equal(dataset[1]["image"], np.rot90(stored, -1))
    with pytest.raises(
        framefeed.DecodeError, match=r"2.png: it is 50x40, but images\[2\] \(id 2\) .* says 33x33"
    ):
        dataset[2]


def test_grouped_batches_never_mix_shapes_and_resume(tmp_path):
    sizes = [(40, 50)] * 7 + [(50, 40)] * 2
    config = {
        "dataset": coco(
            reference.write_dataset(tmp_path, sizes, [{"image_id": i} for i in range(9)])
        ),
        "batch_size": 2,
        "group_by_aspect_ratio": True,
        "world_size": 2,
    }
    ranks = [
        [batch["index"].tolist() for batch in framefeed.Loader(config | {"rank": rank})]
        for rank in range(2)
    ]
    assert [len(batches) for batches in ranks] == [3, 3]
    assert all(sizes[a] == sizes[b] for batches in ranks for a, b in batches)
    assert set(np.ravel(ranks)) == set(range(9))
    first, second = framefeed.Loader(config), framefeed.Loader(config)
    next(iter(first))
    second.load_state_dict(first.state_dict())
    assert [batch["index"].tolist() for batch in second] == ranks[0][1:]


def test_the_drawing_shows_every_annotation(tmp_path):
    crowd = {"image_id": 0, "iscrowd": 1, "segmentation": {"size": [40, 60], "counts": [2000, 400]}}
    dropped = {
        "image_id": 0,
        "ignore": 1,
        "segmentation": [[20, 5, 40, 5, 40, 20, 20, 20]],
        "keypoints": [5, 32, 2, 35, 32, 1, 45, 32, 0],
    }
    path = reference.write_dataset(tmp_path, [(40, 60)], [{"image_id": 0}, crowd, dropped])
    Image.new("RGB", (60, 40)).save(tmp_path / "0.png")
    drawing = framefeed.Dataset({"dataset": coco(path, debug=True, debug_folder=tmp_path / "out")})[
        0
    ]["meta"]["drawing"]
    assert_array_equal(Image.open(tmp_path / "out/0.png"), drawing)
    assert np.abs(drawing[20, 55] - [1, 83, 50.5]).max() <= 0.5
    outline = drawing[5, 30].astype(int)
    assert outline.min() >= 102
    assert np.abs(drawing[12, 30] - 0.4 * outline).max() <= 1
    assert np.abs(drawing[32, 20] - outline).max() <= 1
    assert not drawing[32, 45].any()
