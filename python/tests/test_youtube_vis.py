"""YouTubeVis against pycocotools and Pillow, and with the rest of the loader."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import command
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from pycocotools import mask as mask_tools

import framefeed

CATEGORIES = [{"id": 2, "name": "dog"}, {"id": 5, "name": "cat"}, {"id": 6, "name": "ape"}]
SAMPLER = {"name": "Strided", "num_frames": 3, "stride": 2}
SHAPES = [(8, 36, 48), (9, 36, 48), (3, 50, 34), (7, 50, 34)]  # Frames, height and width.


def runs_of(mask):
    flat = [0, *mask.ravel("F")]
    counts = [len(list(run)) for _, run in itertools.groupby(flat)]
    return [counts[0] - 1, *counts[1:]]


def decoded(segmentation, height, width):
    if not segmentation:
        return np.zeros((height, width), np.uint8)
    if isinstance(segmentation, list):
        segmentation = mask_tools.merge(mask_tools.frPyObjects(segmentation, height, width))
    elif isinstance(segmentation["counts"], list):
        segmentation = mask_tools.frPyObjects(segmentation, height, width)
    return mask_tools.decode(segmentation)


def random_segmentation(rng, height, width):
    """In any of the three forms, and often touching the frame's edges."""
    corners = rng.uniform(-4, [width + 4, height + 4], (rng.integers(1, 3), 5, 2)).round(2)
    polygons = corners.reshape(len(corners), -1).tolist()
    mask = decoded(polygons, height, width)
    text = mask_tools.encode(mask)["counts"].decode()
    forms = [polygons, *({"size": [height, width], "counts": c} for c in (text, runs_of(mask)))]
    return forms[rng.integers(3)]


@pytest.fixture
def content(tmp_path, monkeypatch):
    """Each video has three tracks, and track k is drawn in its frames' channel k."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    videos, annotations = [], []
    for number, (length, height, width) in enumerate(SHAPES, 1):
        names = [f"v{number}/{5 * frame:05}.png" for frame in range(length)]
        videos.append(
            {"id": number, "length": length, "height": height, "width": width, "file_names": names}
        )
        frames = np.zeros((length, height, width, 3), np.uint8)
        for k in range(3):
            shown = (rng.random(length) < (1, 0.6, 0.2)[k]) | (np.arange(length) == k)
            shapes = [random_segmentation(rng, height, width) if s else None for s in shown]
            masks = [decoded(shape, height, width) for shape in shapes]
            frames[..., k] = 255 * np.stack(masks)
            boxes = [mask_tools.toBbox(mask_tools.encode(np.asfortranarray(m))) for m in masks]
            annotations.append(
                {
                    "id": 100 * number + k,
                    "video_id": number,
                    "category_id": CATEGORIES[(number + k) % 3]["id"],
                    "iscrowd": 0,
                    "length": 1,
                    "segmentations": shapes,
                    "bboxes": [box.tolist() if box.any() else None for box in boxes],
                    "areas": [int(mask.sum()) or None for mask in masks],
                }
            )
        Path(f"JPEGImages/v{number}").mkdir(parents=True)
        for name, frame in zip(names, frames, strict=True):
            Image.fromarray(frame).save(f"JPEGImages/{name}")
    return {"videos": videos, "annotations": annotations, "categories": CATEGORIES}


def vis(content, path="instances.json", **options):
    Path(path).write_text(json.dumps(content))
    return {"name": "YouTubeVis", "annotations": path} | options


def opened(dataset, **config):
    return framefeed.Dataset({"dataset": dataset} | config)


def assert_is_as_in_the_file(sample, content):
    video = content["videos"][sample["video_id"] - 1]
    frames, size = sample["frame_indices"], (video["height"], video["width"])
    pixels = [np.array(Image.open(f"JPEGImages/{video['file_names'][f]}")) for f in frames.flat]
    assert_array_equal(sample["video"], np.reshape(pixels, (*frames.shape, *size, 3)))
    tracks = [
        track
        for track in content["annotations"]
        if track["video_id"] == video["id"] and any(track["bboxes"][f] for f in frames.flat)
    ]
    assert sample["track_ids"].tolist() == [track["id"] for track in tracks]
    ids = [category["id"] for category in CATEGORIES]
    assert sample["labels"].tolist() == [1 + ids.index(track["category_id"]) for track in tracks]
    masks = [[decoded(t["segmentations"][f], *size) for t in tracks] for f in frames.flat]
    masks = np.array(masks, np.uint8).reshape(*frames.shape, len(tracks), *size)
    assert_array_equal(sample["masks"], masks, strict=True)
    boxes = np.float32([[t["bboxes"][f] or [0] * 4 for t in tracks] for f in frames.flat])
    boxes = boxes.reshape(*frames.shape, len(tracks), 4)
    boxes[..., 2:] += boxes[..., :2]
    assert_array_equal(sample["boxes"], boxes, strict=True)


@pytest.mark.parametrize("sampler", [None, SAMPLER, SAMPLER | {"num_clips": 2}])
def test_masks_equal_those_of_pycocotools(content, sampler):
    dataset = vis(content, **({"sampler": sampler} if sampler else {}))
    samples = [sample for seed in range(4) for sample in opened(dataset, seed=seed)]
    assert len(samples) == 16
    for sample in samples:
        assert_is_as_in_the_file(sample, content)
    if sampler == SAMPLER:
        assert {len(sample["labels"]) for sample in samples} >= {2, 3}


def test_missing_boxes_are_those_of_the_masks(content):
    tracks = [{k: v for k, v in a.items() if k != "bboxes"} for a in content["annotations"]]
    for sample in opened(vis(content | {"annotations": tracks})):
        assert_is_as_in_the_file(sample, content)


def assert_masks_lie_on_their_channels(video, masks, ids):
    for k in range(3):
        assert_array_equal(masks[:, ids % 100 == k].any(axis=1), video[..., k] == 255)


def test_tracks_follow_crops_and_flips_on_two_ranks(content):
    crop = {"name": "RandomResizedCrop", "size": 24, "interpolation": "nearest"}
    config = {
        "dataset": vis(content, sampler=SAMPLER),
        "transforms": [crop, "RandomHorizontalFlip"],
        "batch_size": 2,
        "shuffle": True,
        "world_size": 2,
    }
    batches = [batch for rank in (0, 1) for batch in framefeed.Loader(config | {"rank": rank})]
    assert sorted(id for batch in batches for id in batch["video_id"]) == [1, 2, 3, 4]
    for batch, row in itertools.product(batches, range(2)):
        ids = batch["track_ids"][row]
        assert batch["boxes"][row].shape == (3, len(ids), 4)
        assert_masks_lie_on_their_channels(batch["video"][row], batch["masks"][row], ids)


def test_a_clip_may_show_no_object(content):
    track = content["annotations"][0]
    for key in ("bboxes", "segmentations"):
        track[key][:-1] = [None] * 7
    sampler = {"name": "Uniform", "num_frames": 1}
    dataset = vis(content | {"annotations": [track]}, sampler=sampler)
    (batch,) = framefeed.Loader(
        {"dataset": dataset, "transforms": [{"name": "Resize", "size": 18}]}
    )
    assert batch["frame_indices"][0, 0] < 7
    shapes = [batch[key][0].shape for key in ("boxes", "masks", "labels", "crowd_boxes")]
    assert shapes == [(1, 0, 4), (1, 0, 18, 24), (0,), (1, 0, 4)]


def test_classes_are_numbered_and_merged(content):
    dataset = opened(vis(content, classes=["ape", "dog"], first_label=0))
    assert (dataset.classes, dataset.category_ids) == (["ape", "dog"], {0: 6, 1: 2})
    assert dataset[0]["track_ids"].tolist() == [101, 102]
    assert dataset[0]["labels"].tolist() == [0, 1]
    with pytest.raises(ValueError, match="set `classes` to by_id"):
        opened(vis(content | {"categories": CATEGORIES[::-1]}))

    parts = [vis(content, classes=["cat"]), vis(content, classes=["ape", "cat"])]
    mix = opened({"name": "Mix", "parts": [{"dataset": part} for part in parts]})
    assert mix.classes == ["background", "cat", "ape"]
    assert (mix[4]["track_ids"].tolist(), mix[4]["labels"].tolist()) == ([100, 101], [1, 2])


def test_ids_that_do_not_tell_tracks_apart_give_way_to_places(content):
    content["annotations"][3]["id"] = content["annotations"][4]["id"]
    content["annotations"][6]["id"] = "dog"
    ids = [sample["track_ids"].tolist() for sample in opened(vis(content))]
    assert ids == [[100, 101, 102], [3, 4, 5], [6, 7, 8], [400, 401, 402]]


def test_crowds(content):
    content["annotations"][0]["iscrowd"] = 1
    ignored, kept = opened(vis(content))[0], opened(vis(content, crowds="objects"))[0]
    assert ignored["track_ids"].tolist() == [101, 102]
    assert_array_equal(ignored["crowd_boxes"], kept["boxes"][:, :1])
    for track in content["annotations"]:
        track["iscrowd"] = 1
    with pytest.raises(ValueError, match="set `crowds`"):
        opened(vis(content))


@pytest.mark.parametrize("annotations", [{}, {"annotations": None}, {"annotations": []}])
def test_files_without_annotations(content, annotations):
    del content["annotations"]
    with pytest.raises(ValueError, match="needs test_mode"):
        opened(vis(content | annotations))
    samples = list(opened(vis(content | annotations, test_mode=True)))
    assert [sample["video"].shape[:3] for sample in samples] == SHAPES
    assert "boxes" not in samples[0]
    assert samples[2]["original_size"].tolist() == [50, 34]


def test_times_need_a_rate(content):
    assert np.isnan(opened(vis(content))[0]["frame_times"]).all()
    sampler = {"name": "Strided", "num_frames": 3, "fps": 3}
    with pytest.raises(ValueError, match=r"counts in seconds.*set fps"):
        opened(vis(content, sampler=sampler))
    sample = opened(vis(content, sampler=sampler, fps=6))[0]
    assert np.diff(sample["frame_indices"]).tolist() == [2, 2]
    assert_allclose(sample["frame_times"], sample["frame_indices"] / 6)


def test_buckets_go_by_the_file_and_set_the_length(content):
    buckets = [{"size": [18, 24], "num_frames": 4}, {"size": [24, 16], "num_frames": 2}]
    config = {
        "dataset": vis(content, sampler=SAMPLER),
        "order": {"name": "Buckets", "buckets": buckets},
        "transforms": ["FitBucket"],
    }
    shapes = {b["video_id"][0]: b["masks"][0][:, 0].shape for b in framefeed.Loader(config)}
    assert shapes == {1: (4, 18, 24), 2: (4, 18, 24), 3: (2, 24, 16), 4: (2, 24, 16)}


def test_a_filled_cache_serves_any_clip(content):
    config = {"dataset": vis(content, sampler=SAMPLER), "cache": {"folder": "cache"}}
    Path("config.json").write_text(json.dumps(config))
    assert command("cache", "config.json").returncode == 0
    filled = sorted(path.stat().st_size for path in Path("cache").rglob("*"))
    for seed in range(3):
        for sample in framefeed.Dataset(config | {"seed": seed}):
            assert_is_as_in_the_file(sample, content)
    assert sorted(path.stat().st_size for path in Path("cache").rglob("*")) == filled


def test_a_bad_rle_refuses_the_file_or_only_its_sample(content):
    content["annotations"][3]["segmentations"][2] = {"size": [48, 36], "counts": [1728]}
    message = r"annotations\[3\] \(id 200\), segmentations: frame 2: its RLE's size is \[48, 36\]"
    with pytest.raises(ValueError, match=message):
        opened(vis(content))
    dataset = opened(vis(content, check_masks_first=False))
    assert_is_as_in_the_file(dataset[0], content)
    with pytest.raises(ValueError, match=message):
        dataset[1]


def test_boxes_that_are_corners_are_refused(content):
    for track in content["annotations"]:
        track["bboxes"] = [[20, 20, 30, 30]] * len(track["bboxes"])
    with pytest.raises(ValueError, match="all would fit as corners"):
        opened(vis(content))


def test_check_reports_every_fault_once(content):
    tracks = content["annotations"]
    tracks[0]["video_id"] = 9
    tracks[1]["bboxes"].pop()
    tracks[3]["segmentations"][2] = {"size": [36, 48], "counts": [5]}
    tracks[6]["bboxes"] = [[30, 0, 9, 9]] * 3
    Path("JPEGImages/v1/00010.png").unlink()
    Image.new("RGB", (17, 25)).save("JPEGImages/v4/00030.png")
    Path("config.json").write_text(json.dumps({"dataset": vis(content, sampler=SAMPLER)}))
    result = command("check", "config.json", "--json")
    assert result.returncode == 1
    found = [f"{f['path']}: {f['message']}" for f in json.loads(result.stdout)["findings"]]
    for fault in (
        "annotations[0] (id 100): its video_id 9 is not among the videos",
        "annotations[1] (id 101): it has 7 bboxes, but 8 segmentations",
        "annotations[3] (id 200), segmentations: frame 2: its RLE run lengths total 5",
        "annotations[6] (id 300), bboxes: frame 0: [30, 0, 9, 9] reaches outside its 34x50 frame",
        "v1/00010.png: ",
        "v4/00030.png: it is 17x25, but videos[3] (id 4) says 34x50",
    ):
        assert sum(fault in line for line in found) == 1, (fault, found)
