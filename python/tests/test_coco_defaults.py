"""What Coco makes, with no key, of files that can be read in two ways."""

import json
import os

import numpy as np
import pytest
from conftest import command, photo
from numpy.testing import assert_array_equal
from PIL import Image
from pycocotools import mask as mask_tools

import framefeed

BOX = {"image_id": 1, "category_id": 1, "bbox": [10, 10, 20, 20]}
IMAGE = {"id": 1, "file_name": "a.jpg", "width": 64, "height": 48}
CAT = {"id": 1, "name": "cat"}
BRUSH = np.asfortranarray(photo(48, 64)[..., 0] > 128, np.uint8)
RUNS = {"size": [48, 64], "counts": mask_tools.encode(BRUSH)["counts"].decode()}
CROWD = {"iscrowd": 1, "segmentation": RUNS}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(photo(48, 64)).save("a.jpg")


def coco(annotations=({},), images=({},), categories=(CAT,), **options):
    content = {
        "images": [IMAGE | image for image in images],
        "annotations": [BOX | annotation for annotation in annotations],
        "categories": list(categories),
    }
    with open("a.json", "w") as file:
        json.dump(content, file)
    return {"name": "Coco", "annotations": "a.json"} | options


def opened(dataset, **config):
    return framefeed.Dataset({"dataset": dataset} | config)


def errors_of_check(dataset):
    with open("config.json", "w") as file:
        json.dump({"dataset": dataset}, file)
    findings = json.loads(command("check", "config.json", "--json").stdout)["findings"]
    return [f["message"] for f in findings if f["severity"] == "error"]


@pytest.mark.parametrize("ids", [(10, 1, 9), ("10", "1", "9"), ("c", "a", "b")])
def test_categories_whose_ids_do_not_ascend(ids):
    names = ["emu", "cat", "dog"]
    categories = [{"id": id, "name": name} for id, name in zip(ids, names, strict=True)]
    dataset = coco([{"category_id": ids[1]}], categories=categories)
    with pytest.raises(framefeed.ConfigError, match="set `classes` to by_id, to as_listed"):
        opened(dataset)
    for classes, expected in (("by_id", sorted(names)), ("as_listed", names), (["cat"], ["cat"])):
        chosen = opened(dataset | {"classes": classes})
        assert chosen.classes == ["background", *expected]
        assert chosen.classes[chosen[0]["labels"].item()] == "cat"
    ascending = coco([{"category_id": ids[1]}], categories=[*categories[1:], categories[0]])
    assert opened(ascending).classes[1:] == sorted(names)


def test_cvats_brushed_masks_are_objects():
    dataset = coco([CROWD | {"attributes": {"occluded": False}}] * 6)
    sample = opened(dataset)[0]
    assert_array_equal(sample["masks"], [BRUSH] * 6)
    assert len(sample["crowd_boxes"]) == 0
    assert len(opened(dataset | {"with_mask": False})[0]["boxes"]) == 6
    assert len(opened(dataset | {"crowds": "ignore", "keep_empty": True})[0]["crowd_boxes"]) == 6


@pytest.mark.parametrize(("objects", "crowds"), [(0, 1), (1, 5), (70, 30)])
def test_far_more_crowds_than_in_coco_are_an_error(objects, crowds):
    dataset = coco([{}] * objects + [CROWD] * crowds, keep_empty=True)
    with pytest.raises(framefeed.ConfigError, match=rf"{crowds} of its .* set `crowds`"):
        opened(dataset)
    assert len(opened(dataset | {"crowds": "objects"})[0]["boxes"]) == objects + crowds
    assert len(opened(dataset | {"crowds": "ignore"})[0]["crowd_boxes"]) == crowds


@pytest.mark.parametrize("area", [0, -1, "n/a"])
def test_a_sound_box_counts_whatever_its_area(area):
    assert opened(coco([{"area": area}]))[0]["boxes"].tolist() == [[10, 10, 30, 30]]


def test_boxes_that_are_corners_are_an_error():
    corners = [{"bbox": [x, 20, x + 20, 40]} for x in range(0, 40, 5)]
    with pytest.raises(framefeed.ConfigError, match=r"8 of its 8 boxes .* would fit as corners"):
        opened(coco(corners))
    assert len(opened(coco([*corners, {"bbox": [40, 20, 10, 10]}]))[0]["boxes"]) == 9


@pytest.mark.parametrize(
    ("orientation", "size", "stated", "bbox"),
    [
        (2, (64, 48), {}, [0, 0, 9, 9]),
        (3, (64, 48), {}, [0, 0, 9, 9]),
        (6, (48, 48), {"width": 48}, [0, 0, 9, 9]),
        (8, (64, 48), {"width": None, "height": None}, [0, 0, 9, 9]),
        (6, (64, 48), {}, [0, 50, 9, 9]),
    ],
)
def test_a_turn_that_no_size_settles(orientation, size, stated, bbox):
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", size).save("a.jpg", exif=exif)
    dataset = coco([{"bbox": bbox}], [stated, stated | {"id": 2}], keep_empty=True)
    with pytest.raises(framefeed.Error, match="set boxes_drawn_on to upright or stored"):
        opened(dataset)[0]
    assert len(opened(dataset)[1]["boxes"]) == 0
    (message,) = errors_of_check(dataset)
    assert f"EXIF orientation is {orientation}" in message
    assert opened(dataset | {"boxes_drawn_on": "stored"})[0]["image"].shape[:2] == size[::-1]


def skeleton(names, count=None, **options):
    points = [number for y in range(count or len(names)) for number in (12, y, 2)]
    categories = [CAT | {"keypoints": names}]
    return coco([{"keypoints": points}], categories=categories, with_keypoints=True, **options)


def order_of_points(dataset, **config):
    return opened(dataset, **config)[0]["keypoints"][0, :, 1].round().astype(int).tolist()


@pytest.mark.parametrize(
    "pair",
    [
        ("left_eye", "right_eye"),
        ("Ankle_Left ", "ankle right"),
        ("LWrist", "RWrist"),
        ("lwrist", "rwrist"),
        ("earL", "earR"),
        ("L_HIP", "R_HIP"),
    ],
)
def test_keypoints_find_their_partners_by_name(pair):
    assert order_of_points(skeleton([pair[0], "RUMP", pair[1]], flip_ratio=1)) == [2, 1, 0]


@pytest.mark.parametrize(
    "names",
    [[], ["1", "2", "3"], ["links", "mitte", "rechts"], ["left_eye", "right_eye", "left_ear"]],
)
def test_keypoints_with_unknown_sides_cannot_be_mirrored(names):
    dataset = skeleton(names, 3)
    assert order_of_points(dataset) == [0, 1, 2]
    with pytest.raises(framefeed.ConfigError, match="flip_pairs"):
        opened(dataset | {"flip_ratio": 0.1})
    flip = [{"name": "RandomHorizontalFlip", "p": 1}]
    with pytest.raises(framefeed.Error, match="flip_pairs"):
        order_of_points(dataset, transforms=flip)
    assert order_of_points(dataset | {"flip_pairs": [[0, 2]]}, transforms=flip) == [2, 1, 0]
    assert order_of_points(dataset | {"flip_pairs": [[0, 0]], "flip_ratio": 1}) == [0, 1, 2]


def test_flip_pairs_must_fit_the_keypoints():
    for pairs, cause in (([[1, 3]], "count from 0"), ([[0, 1], [1, 2]], "1 two partners")):
        with pytest.raises(framefeed.ConfigError, match=cause):
            opened(skeleton([], 3, flip_pairs=pairs))


def test_mean_and_std_of_the_other_scale():
    fractions = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}
    levels = {key: [255 * value for value in values] for key, values in fractions.items()}
    expected = ((np.array(Image.open("a.jpg")) / 255 - fractions["mean"]) / fractions["std"]).T

    def image(*transforms, **options):
        return opened(coco(**options), transforms=list(transforms))[0]["image"].transpose(0, 2, 1)

    np.testing.assert_allclose(image(**levels), expected, atol=1e-4)
    right = image("ImageToTensor", {"name": "Normalize"} | fractions)
    np.testing.assert_allclose(right, expected, atol=1e-4)
    assert image(mean=levels["mean"], std=1).max() > 100
    for wrong in (fractions, levels | {"std": fractions["std"]}, {"mean": 0.5, "std": 0.5}):
        with pytest.raises(framefeed.ConfigError, match="give them to Normalize after"):
            image(**wrong)
        with pytest.raises(framefeed.ConfigError, match="give them to Normalize after"):
            image({"name": "NormalizeLevels"} | wrong)
    for wrong in (levels, levels | {"std": 1}):
        with pytest.raises(framefeed.Error, match="give them to NormalizeLevels"):
            image("ImageToTensor", {"name": "CenterCrop", "size": 8}, {"name": "Normalize"} | wrong)


@pytest.mark.parametrize("in_mosaic", [False, True])
def test_evaluation_gives_every_image_once_and_draws_nothing(in_mosaic, capfd):
    Image.fromarray(photo(8, 8)).save("small.jpg")
    images = [
        {},
        {"id": 2},
        {"id": 3},
        {"id": 4, "file_name": "small.jpg", "width": 8, "height": 8},
    ]
    dataset = coco([{}, CROWD | {"image_id": 3}], images, scales=[64, 48])
    if in_mosaic:
        dataset = {"name": "Mosaic", "dataset": dataset, "size": 64}
    first, second = (
        list(framefeed.Loader({"dataset": dataset, "evaluation": True, "seed": seed}))
        for seed in range(2)
    )
    assert [batch["image_id"].item() for batch in first] == [1, 2, 3, 4]
    assert [len(batch["boxes"][0]) for batch in first] == [1, 0, 0, 0]
    for one, other in zip(first, second, strict=True):
        assert_array_equal(one["image"], other["image"])
    assert len(framefeed.Loader({"dataset": coco(test_mode=True), "evaluation": True})) == 1
    assert capfd.readouterr().err == ""


def test_check_reports_every_bad_record():
    bad_runs = {"segmentation": {"size": [48, 64], "counts": [1, 2]}}
    annotations = [
        {"bbox": [1, "x", [3], 4], "id": 50},
        {},
        {"image_id": 9},
        {"category_id": 9},
        {"bbox": [1, 2, 3]},
        bad_runs,
        {"image_id": 2},
    ]
    images = [
        {},
        {"id": 2, "width": "wide"},
        {"id": 1, "file_name": "b.jpg"},
        {"id": 4, "file_name": "absent.jpg", "width": None},
    ]
    categories = [{"id": 2, "name": "dog"}, {"name": "emu"}, CAT]
    messages = errors_of_check(coco(annotations, images, categories, keep_empty=True))
    expected = [
        'annotations[0] (id 50), bbox: "x" is not a number',
        "annotations[2]: its image_id 9",
        "annotations[3]: its category_id 9",
        "annotations[4]: its bbox has 3 numbers",
        "annotations[5]: its RLE run lengths total 3",
        "images[1] (id 2), width",
        "images[2] (id 1): 'a.jpg' has the same id",
        "images[3] (id 4) has no width and height",
        "categories[1]: it has no id",
        "its category 1 is listed after 2",
    ]
    assert [sum(message.startswith(part) for message in messages) for part in expected] == [1] * 10
    assert len(messages) == 10


def test_coco_opens_as_it_ships():
    names = ["nose"] + [
        f"{side}_{part}"
        for part in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        for side in ("left", "right")
    ]
    assert order_of_points(skeleton(names, flip_ratio=1)) == [0] + [
        number + (1 if number % 2 else -1) for number in range(1, 17)
    ]
    categories = [{"id": id, "name": str(id)} for id in (1, 2, 11, 13, 90)]
    sample = opened(coco([{"category_id": 13}] * 13 + [CROWD], categories=categories))[0]
    assert (sample["labels"].tolist(), len(sample["crowd_boxes"])) == ([4] * 13, 1)


def test_lvis_opens_as_it_ships():
    os.renames("a.jpg", "coco/val2017/000000000139.jpg")
    url = "http://127.0.0.1:9/val2017/000000000139.jpg"
    image = {"file_name": None, "coco_url": url, "neg_category_ids": [5]}
    categories = [{"id": id, "name": f"kind_{id}", "frequency": "c"} for id in range(1, 1204)]
    dataset = coco([{"category_id": 1203}], [image], categories, root="coco")
    assert opened(dataset)[0]["labels"].tolist() == [1203]
