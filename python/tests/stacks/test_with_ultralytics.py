"""Yolo and Letterbox against Ultralytics' own dataset and LetterBox."""

import cv2
import numpy as np
import pytest
from conftest import photo
from PIL import Image
from servers import isolated
from yolo_files import write_image, write_lists, write_roboflow, write_ultralytics

import framefeed

pytestmark = isolated

SIZE = 96


@pytest.fixture(scope="module")
def ultralytics(tmp_path_factory):
    """Importing it writes settings and looks for a network, so only a test that runs does that."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOLO_CONFIG_DIR", str(tmp_path_factory.mktemp("settings")))
        patch.setenv("YOLO_OFFLINE", "true")
        patch.setenv("YOLO_AUTOINSTALL", "false")
        # It replaces this function, which other tests must get back.
        patch.setattr(Image, "open", Image.open)
        import ultralytics.data.utils

        patch.setattr(ultralytics.data.utils, "check_font", lambda font: None)
        yield ultralytics


def their_dataset(ultralytics, data, split, task):
    described = ultralytics.data.utils.check_det_dataset(data, autodownload=False)
    settings = ultralytics.cfg.get_cfg(overrides={"mask_ratio": 1, "overlap_mask": False})
    return ultralytics.data.YOLODataset(
        img_path=described[split],
        data=described,
        task=task.removeprefix("flat_"),
        imgsz=SIZE,
        augment=False,
        hyp=settings,
    )


def our_dataset(data, split):
    return framefeed.Dataset(
        {
            "dataset": {"name": "Yolo", "data": data, "split": split},
            "transforms": [
                {"name": "Letterbox", "size": SIZE, "round_up": True},
                {"name": "ConvertBoundingBoxFormat", "format": "cxcywh", "normalize": True},
            ],
        }
    )


def assert_within_a_level(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found.astype(int) - expected).max() <= 1


def assert_differ_only_at_outlines(masks, expected):
    """OpenCV also fills every pixel that a polygon's outline touches, after truncating it."""
    for mask, wanted in zip(masks, expected, strict=True):
        square = np.ones((5, 5), np.uint8)
        assert (cv2.erode(wanted, square) <= mask).all() and mask.any()
        assert (mask <= cv2.dilate(wanted, square)).all()


@pytest.mark.parametrize("task", ["detect", "segment", "pose", "flat_pose"])
@pytest.mark.parametrize("write", [write_ultralytics, write_roboflow, write_lists])
def test_validation_samples_are_theirs(ultralytics, tmp_path, write, task):
    data = write(tmp_path / "pets", task)
    theirs, ours = their_dataset(ultralytics, data, "val", task), our_dataset(data, "val")
    assert ours.classes == list(theirs.data["names"].values())
    assert len(ours) == len(theirs) == 6
    for number, sample in enumerate(ours):
        wanted = theirs[number]
        assert sample["meta"]["img_path"] == wanted["im_file"]
        assert tuple(sample["original_size"]) == wanted["ori_shape"]
        assert_within_a_level(sample["image"], wanted["img"].permute(1, 2, 0).numpy())
        np.testing.assert_array_equal(sample["labels"], wanted["cls"][:, 0])
        np.testing.assert_allclose(sample["boxes"], wanted["bboxes"], atol=1e-5)
        if task == "segment":
            assert_differ_only_at_outlines(sample["masks"], wanted["masks"].numpy())
        if task.endswith("pose"):
            points, expected = sample["keypoints"] / (SIZE, SIZE, 1), wanted["keypoints"].numpy()
            np.testing.assert_array_equal(points[..., 2], expected[..., 2])
            seen = points[..., 2] > 0
            np.testing.assert_allclose(points[seen], expected[seen], atol=1e-5)


def test_turned_grey_and_transparent_photos_are_theirs(ultralytics, tmp_path):
    data = write_ultralytics(tmp_path)
    images = tmp_path / "images/train"
    for name, orientation in (("2.v1.jpg", 3), ("4.v1.jpg", 6)):
        exif = Image.Exif()
        exif[0x112] = orientation
        write_image(images / name, (50, 70), exif=exif)
    Image.fromarray(photo(40, 30)[..., 0]).save(images / "1.v1.png")
    Image.fromarray(np.dstack([photo(40, 30), photo(40, 30, 1)[..., 0]])).save(images / "3.v1.png")
    theirs = their_dataset(ultralytics, data, "train", "detect")
    for number, sample in enumerate(our_dataset(data, "train")):
        assert_within_a_level(sample["image"], theirs[number]["img"].permute(1, 2, 0).numpy())
        np.testing.assert_allclose(sample["boxes"], theirs[number]["bboxes"], atol=1e-5)


def test_letterbox_is_theirs(ultralytics):
    rng = np.random.default_rng(0)
    for seed in range(200):
        image = photo(*rng.integers(1, 150, 2), seed)
        size = rng.integers(8, 130, 2).tolist()
        options = {key: bool(rng.integers(2)) for key in ("auto", "scaleup", "center")}
        if options["auto"]:
            options["stride"] = int(rng.choice([8, 32]))
        step = {"name": "Letterbox", "size": size, **options}
        (sample,) = framefeed.Dataset({"dataset": [{"image": image}], "transforms": [step]})
        expected = ultralytics.data.augment.LetterBox(size, **options)(image=image)
        assert_within_a_level(sample["image"], expected)
