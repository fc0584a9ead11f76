"""The dataset Yolo. `stacks/test_with_ultralytics.py` compares it with Ultralytics' own."""

import functools
import http.server
import shutil
import tarfile
import threading

import fsspec
import numpy as np
import pytest
from coco_reference import write_dataset
from PIL import Image
from pycocotools import mask as coco_masks
from servers import isolated
from yolo_files import NAMES, write, write_image, write_lists, write_roboflow, write_ultralytics

import framefeed

LETTERBOX = {"name": "Letterbox", "size": 64}
ROW = "1 0.5 0.5 0.5 0.5\n"


def yolo(data, **options):
    return {"name": "Yolo", "data": str(data)} | options


def samples(data, *transforms, **options):
    config = {"dataset": yolo(data, **options), "transforms": list(transforms)}
    return list(framefeed.Dataset(config))


def assert_same(found, expected):
    for sample, wanted in zip(found, expected, strict=True):
        assert sample.keys() == wanted.keys()
        for key in sample.keys() - {"meta"}:
            np.testing.assert_equal(sample[key], wanted[key])


def rows_of(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return [np.array(line.split(), float) for line in lines]


def small_set(root, rows=ROW, more=""):
    write_image(root / "images/a.png")
    write(root / "labels/a.txt", rows)
    return write(root / "data.yaml", "train: images\n" + NAMES + more)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return samples(write_ultralytics(tmp_path_factory.mktemp("plain")))


def test_boxes_are_in_pixels_and_labels_from_0(tmp_path):
    data = write_ultralytics(tmp_path)
    assert framefeed.Dataset({"dataset": yolo(data)}).classes == ["cat", "dog", "bird"]
    found = samples(data)
    assert [len(sample["boxes"]) for sample in found] == [0, 1, 2, 3, 4, 0]
    for number, sample in enumerate(found):
        image = Image.open(sample["meta"]["img_path"])
        np.testing.assert_array_equal(sample["image"], image)
        rows = np.reshape(rows_of(tmp_path / f"labels/train/{number}.v1.txt"), (-1, 5))
        centres, sizes = rows[:, 1:3] * image.size, rows[:, 3:] * image.size
        corners = np.hstack([centres - sizes / 2, centres + sizes / 2])
        np.testing.assert_allclose(sample["boxes"], corners, atol=1e-3)
        np.testing.assert_array_equal(sample["labels"], rows[:, 0])
    assert len(samples(data, keep_empty=False)) == 4
    validation = framefeed.Dataset({"dataset": yolo(data), "evaluation": True})
    assert "/val/" in validation[0]["meta"]["img_path"]


def test_polygons_are_filled_as_pycocotools_fills_them(tmp_path):
    data = write_ultralytics(tmp_path, "segment")
    for number, sample in enumerate(samples(data)):
        height, width = sample["original_size"]
        rows = rows_of(tmp_path / f"labels/train/{number}.v1.txt")
        assert sample["masks"].shape == (len(rows), height, width)
        for row, mask, box in zip(rows, sample["masks"], sample["boxes"], strict=True):
            corners = row[1:].reshape(-1, 2) * (width, height)
            (runs,) = coco_masks.frPyObjects([corners.ravel().tolist()], height, width)
            np.testing.assert_array_equal(mask, coco_masks.decode(runs))
            np.testing.assert_allclose(box, [*corners.min(0), *corners.max(0)], atol=1e-3)
    assert "masks" not in samples(data, with_mask=False)[1]


def test_boxes_among_polygons_give_no_masks(tmp_path, capfd):
    data = small_set(tmp_path, ROW + "0 0.1 0.1 0.5 0.1 0.5 0.9\n")
    (sample,) = samples(data)
    np.testing.assert_allclose(sample["boxes"], [[10, 5, 30, 15], [4, 2, 20, 18]], atol=1e-4)
    assert "masks" not in sample and "no sample of the split has masks" in capfd.readouterr().err
    with pytest.raises(ValueError, match=r"a\.txt: it has a box without a polygon"):
        samples(data, with_mask=True)


def test_keypoints_change_places_only_where_that_is_known(tmp_path):
    flip = {"name": "RandomHorizontalFlip", "p": 1}
    row, shape = "0 0.5 0.5 1 1 0.25 0.5 2 0 0 0", "kpt_shape: [2, 3]\n"
    data = small_set(tmp_path, row, shape + "flip_idx: [1, 0]")
    assert samples(data, flip)[0]["keypoints"].tolist() == [[[0, 0, 0], [30, 10, 2]]]
    small_set(tmp_path, row, shape)
    assert samples(data)[0]["keypoints"].tolist() == [[[10, 10, 2], [0, 0, 0]]]
    with pytest.raises(ValueError, match="flip_pairs"):
        samples(data, flip)
    assert samples(data, flip, flip_pairs=[[0, 0]])[0]["keypoints"][0, 0].tolist() == [30, 10, 2]
    assert samples(data, flip, with_keypoints=False)[0]["boxes"].tolist() == [[0, 0, 40, 20]]


def test_other_meanings_of_a_row_are_refused(tmp_path):
    small, large = "0 0.7 0.7 0.1 0.2 0.68 0.7 0.72 0.75", "0 0.5 0.5 0.7 0.6 0.2 0.3 0.8 0.7"
    for pose in (small, large, "0 0.5 0.5 0.7 0.6 0.4 0.4 1 0 0 0"):
        with pytest.raises(ValueError, match="add kpt_shape"):
            samples(small_set(tmp_path, pose))
    assert len(samples(small_set(tmp_path, small), with_mask=True)[0]["masks"]) == 1
    for row, meaning in (
        ("0 0.1 0.{} 0.9 0.95\n", "two corners"),
        ("0 0 0.{} 0.5 0.05\n", "a size"),
    ):
        data = small_set(tmp_path, "".join(map(row.format, range(1, 9))))
        with pytest.raises(ValueError, match=meaning):
            samples(data)


@pytest.mark.parametrize(
    ("splits", "root"),
    [
        ("path: .\ntrain: ./images/train/", None),
        ("path: pets\ntrain: images/train", None),
        ("path: ../datasets/pets\ntrain: images\\train", None),
        ("path: /no/such/folder\ntrain: [images/train]", None),
        ("train: pets/images/train", None),
        ("train: C:\\Users\\me\\pets\\images\\train", None),
        ("train: /content/other/images/train", "."),
    ],
)
def test_a_moved_dataset_is_found(tmp_path, expected, splits, root):
    data = write(write_ultralytics(tmp_path / "pets"), f"{splits}\n{NAMES}")
    assert_same(samples(data, **({"root": data.parent / root} if root else {})), expected)


@pytest.mark.parametrize("start", ["./", "", "data/", "/content/pets/", ".\\", "{root}/"])
def test_the_lines_of_a_list(tmp_path, expected, start):
    data = write_lists(tmp_path / "pets")
    listed = data.with_name("train.txt")
    lines = listed.read_text().replace("./", start.format(root=data.parent))
    listed.write_bytes(lines.replace("\n", "\r\n").encode("utf-8-sig"))
    assert_same(samples(data), expected)


def test_a_path_that_means_two_folders_or_none(tmp_path, expected, monkeypatch):
    data = write_roboflow(tmp_path / "pets")
    shutil.copytree(tmp_path / "pets/valid", tmp_path / "train")
    assert_same(samples(data), expected)
    write(data, "train: ../train/images\n" + NAMES)
    with pytest.raises(ValueError, match=r"may mean .* set root"):
        samples(data)
    assert_same(samples(data, root=data.parent), expected)
    write(data, "train: other/train/images\n" + NAMES)
    with pytest.raises(FileNotFoundError, match="set root"):
        samples(data)
    monkeypatch.chdir(tmp_path)
    assert_same(
        samples(write(tmp_path / "a/b.yaml", "path: pets\ntrain: train/images\nnc: 3")), expected
    )


@pytest.mark.parametrize(
    "name", ["labels/A.TXT", "labels/a.png.txt", "labels/a.txt.txt", "images/a.txt"]
)
def test_label_files_under_other_names(tmp_path, name):
    data = small_set(tmp_path)
    (tmp_path / "labels/a.txt").rename(tmp_path / name)
    assert samples(data)[0]["labels"].tolist() == [1]


def test_labels_that_are_missing_or_shared(tmp_path):
    data = small_set(tmp_path)
    write_image(tmp_path / "images/a.jpg")
    with pytest.raises(ValueError, match=r"labels of a\.jpg or of a\.png"):
        samples(data)
    shutil.rmtree(tmp_path / "labels")
    with pytest.raises(ValueError, match=r"labels/a\.txt; .* set test_mode"):
        samples(data)
    assert ["boxes" in sample for sample in samples(data, test_mode=True)] == [False, False]


def test_check_lists_every_fault(tmp_path):
    data = small_set(tmp_path, ROW + ROW + "0 0.9 0.5 0.5 0.5")
    for name, rows in (("b", "3 0.5 0.5 0.1 0.1"), ("c", "\n0 5 5 2 2"), ("d", "")):
        write_image(tmp_path / f"images/{name}.png")
        write(tmp_path / f"labels/{name}.txt", rows)
    write(tmp_path / "images/d.png", "no image")
    write(tmp_path / "labels/e.txt", ROW)
    with pytest.raises(ValueError, match=r"b\.txt: line 1: its class is 3.* skip_bad_labels"):
        samples(data)
    assert len(framefeed.Dataset({"dataset": yolo(data, skip_bad_labels=True)})) == 2
    report = framefeed.check({"dataset": yolo(data)})
    assert sorted((found.path[-5:], found.kind) for found in report.findings) == [
        ("a.txt", "bad_annotation"),
        ("a.txt", "bad_annotation"),
        ("b.txt", "bad_annotation"),
        ("c.txt", "bad_annotation"),
        ("d.png", "unreadable"),
        ("e.txt", "left_out"),
    ]
    assert report.errors == 3


def test_a_preview_draws_the_objects(tmp_path):
    data = write_ultralytics(tmp_path, "segment")
    sheets = [
        framefeed.preview({"dataset": yolo(data, **options), "transforms": [LETTERBOX]}).pixels
        for options in ({}, {"with_mask": False}, {"test_mode": True})
    ]
    assert (sheets[0] != sheets[1]).any() and (sheets[1] != sheets[2]).any()


def test_a_mix_merges_classes_by_name(tmp_path):
    other = write(small_set(tmp_path / "other"), "train: images\nnames: [fox, cat]")
    (tmp_path / "coco").mkdir()
    coco = write_dataset(tmp_path / "coco", [(60, 80)], [{"image_id": 0, "bbox": [2, 1, 30, 35]}])
    datasets = [yolo(small_set(tmp_path)), yolo(other), {"name": "Coco", "annotations": coco}]
    shared = [{"name": "Select", "keys": ["image", "boxes", "labels"]}]
    parts = [{"dataset": dataset, "transforms": shared} for dataset in datasets]
    config = {"dataset": {"name": "Mix", "parts": parts}, "batch_size": 3}
    classes = framefeed.Dataset(config).classes
    (batch,) = framefeed.Loader(config)
    assert [classes[labels[0]] for labels in batch["labels"][:2]] == ["dog", "cat"]


@pytest.mark.parametrize("task", ["segment", "pose"])
def test_a_mosaic_is_the_same_from_the_cache(tmp_path, task):
    mosaic = {"name": "Mosaic", "size": 64, "dataset": yolo(write_ultralytics(tmp_path, task))}
    config = {"dataset": mosaic, "transforms": ["RandomHorizontalFlip"], "batch_size": 3}
    plain = list(framefeed.Loader(config))
    for batch in plain:
        extras = batch["masks" if task == "segment" else "keypoints"]
        assert list(map(len, extras)) == list(map(len, batch["boxes"]))
    assert max(len(boxes) for batch in plain for boxes in batch["boxes"]) > 4
    for _ in range(2):
        assert_same(framefeed.Loader(config | {"cache": {"folder": tmp_path / "cache"}}), plain)


def test_in_an_archive_and_an_object_store(tmp_path, expected):
    write_roboflow(tmp_path / "pets")
    with tarfile.open(tmp_path / "pets.tar", "w") as archive:
        archive.add(tmp_path / "pets", "pets")
    assert_same(samples(tmp_path / "pets.tar/pets/data.yaml"), expected)
    fsspec.filesystem("memory").put(str(tmp_path / "pets"), "/yolo/pets", recursive=True)
    assert_same(samples("memory://yolo/pets/data.yaml"), expected)


@isolated
def test_over_http(tmp_path, expected):
    write_lists(tmp_path / "lists")
    write_roboflow(tmp_path / "folders")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            found = samples(f"{url}/lists/data.yaml?token=secret")
            with pytest.raises(OSError, match="HTTP cannot list a folder"):
                samples(f"{url}/folders/data.yaml")
        finally:
            server.shutdown()
    assert_same(found, expected)
    assert found[1]["meta"]["img_path"] == f"{url}/lists/images/train/1.v1.png"
