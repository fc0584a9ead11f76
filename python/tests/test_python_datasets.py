"""Datasets, transforms and batch transforms that are written in Python."""

import gc
import pickle
import weakref

import numpy as np
import PIL.Image
import pytest
from conftest import ffmpeg, mean_error, oracle_rgb, photo

import framefeed
from framefeed import Boxes, Clip, Image, Keypoints, Masks

FLIP = {"name": "RandomHorizontalFlip", "p": 1}


class Episodes:
    def __init__(self, clip, goal):
        self.clip, self.goal = clip, goal
        self.labels = [0, 0, 0, 1]
        self.priority = np.array([0, 1, 0, 3])

    def __len__(self):
        return 4

    def get(self, index, rng):
        return {
            "top": Clip(self.clip, [index + 4, index]),
            "wrist": Clip(self.clip.read_bytes(), times=[1.0]),
            "goal": Image(self.goal),
            "boxes": Boxes([[0, 0, 10, 20]], picture="goal"),
            "action": np.full(3, index, np.int32),
            "done": index == 3,
            "noise": rng.random(),
            "task": "fold the towel",
        }


@pytest.fixture
def episodes(clip, tmp_path):
    PIL.Image.fromarray(photo(30, 40)).save(tmp_path / "goal.png")
    return Episodes(clip, tmp_path / "goal.png")


def first_batch(dataset, **keys):
    return next(iter(framefeed.Loader({"dataset": dataset, "batch_size": 4} | keys)))


def test_described_fields_are_decoded_and_moved_natively(episodes, clip):
    batch = first_batch(episodes, transforms=[FLIP], matrices=True)
    frames = oracle_rgb(clip)[:, :, ::-1]
    assert mean_error(batch["top"][2], frames[[6, 2]]) < 1
    assert mean_error(batch["wrist"][2], frames[[30]]) < 1
    np.testing.assert_array_equal(batch["goal"][0], photo(30, 40)[:, ::-1])
    assert batch["boxes"][0].tolist() == [[30, 0, 40, 20]]
    assert batch["goal_matrix"][0].tolist() == [[-1, 0, 40], [0, 1, 0]]
    assert batch["action"].dtype == np.int32 and batch["action"][:, 0].tolist() == [0, 1, 2, 3]
    assert batch["done"].tolist() == [False, False, False, True]
    assert batch["task"] == ["fold the towel"] * 4
    assert len(set(batch["noise"])) == 4
    np.testing.assert_array_equal(batch["noise"], first_batch(episodes, threads=3)["noise"])


def test_samples_of_one_file_share_a_pass(clip):
    def decoded(rows):
        config = {"dataset": rows, "batch_size": 8, "prefetch_next_epoch": False}
        list(loader := framefeed.Loader(config))
        return loader.stats()["frames_decoded"]

    together = decoded([{"a": Clip(clip, [frame]), "b": Clip(clip, [15])} for frame in range(8)])
    assert together == decoded([{"a": Clip(clip, [*range(8), 15])}])


def test_orders_and_mixes_ask_for_attributes(episodes):
    assert framefeed.Dataset({"dataset": episodes}).labels.tolist() == [0, 0, 0, 1]
    order = {"name": "Weighted", "column": "priority"}
    assert sorted(first_batch(episodes, order=order)["index"]) == [1, 3, 3, 3]
    order = {"name": "Weighted", "balance_classes": True}
    assert list(first_batch(episodes, order=order)["index"]).count(3) == 2
    parts = [{"weight": 1, "dataset": [{"x": 1}] * 3}, {"weight": 3, "dataset": [{"x": 2}]}]
    batch = first_batch({"name": "Mix", "parts": parts})
    assert sorted(zip(batch["part"], batch["x"], strict=True)) == [(0, 1), (1, 2), (1, 2), (1, 2)]


def test_masks_and_keypoints_follow_and_rows_leave_with_their_box():
    labels = np.arange(24).reshape(4, 6)
    sample = {
        "image": Image(photo(4, 6)),
        "map": Masks(labels, ignore=255),
        "boxes": Boxes([[0, 0, 1, 1], [1, 1, 5, 3]]),
        "labels": np.array([7, 8]),
        "masks": Masks([labels == 0, labels == 8]),
        "keypoints": Keypoints([[[0, 0], [1, 1]], [[2, 1], [4, 3]]], flip_pairs=[(0, 1)]),
    }
    steps = [FLIP, {"name": "CenterCrop", "size": 4}, {"name": "PadToMultiple", "multiple": 5}]
    batch = first_batch([sample], transforms=steps)
    expected = np.pad(labels[:, 4:0:-1], (0, 1), constant_values=255)
    np.testing.assert_array_equal(batch["map"], [expected])
    np.testing.assert_array_equal(batch["masks"], [[expected == 8]])
    assert batch["labels"][0].tolist() == [8]
    assert batch["keypoints"][0].tolist() == [[[1, 3], [3, 1]]]


def test_keypoints_are_mirrored_only_if_their_sides_are_known():
    def mirrored(**pairs):
        sample = {"image": photo(4, 6), "keypoints": Keypoints([[1, 1], [2, 3]], **pairs)}
        return first_batch([sample], transforms=[FLIP])["keypoints"][0].tolist()

    assert mirrored(flip_pairs=()) == mirrored(flip_pairs=[[0, 0]]) == [[5, 1], [4, 3]]
    with pytest.raises(framefeed.Error, match="flip_pairs"):
        mirrored()


def test_a_transform_moves_plain_annotations():
    sample = {"image": photo(4, 6), "boxes": np.float32([[0, 0, 1, 2]])}
    sample["masks"] = sample["image"][None, ..., 0].copy()
    result = framefeed.registry.Transform(FLIP)(sample)
    assert result["boxes"].tolist() == [[5, 0, 6, 2]]
    np.testing.assert_array_equal(result["masks"][0], result["image"][..., 0])


@pytest.mark.parametrize(
    "step",
    [
        lambda sample: sample,
        lambda sample: {**sample},
        lambda sample, rng: {key: value for key, value in sample.items()},
        lambda sample: sample | {"video": sample["video"].copy()},
    ],
)
def test_a_step_that_changes_nothing_changes_nothing(config, step):
    bucket = {"size": [24, 32], "num_frames": 3}
    config |= {"order": {"name": "Buckets", "buckets": [bucket]}, "prefetch_next_epoch": False}
    plain, stepped = (
        framefeed.Loader(config | {"transforms": [first, "FitBucket"], "matrices": True})
        for first in ("Identity", step)
    )
    np.testing.assert_equal(list(stepped), list(plain))
    assert stepped.stats()["frames_decoded"] == plain.stats()["frames_decoded"]


def test_functions_work_inside_views_and_on_batches(config):
    def invert(sample):
        sample["video"][:] = 255 - sample["video"]
        return sample

    def summarize(batch, rng):
        return batch | {"total": batch["label"].sum(), "draw": rng.random(), "words": ["a"]}

    views = [{"key": "plain"}, {"key": "inverted", "count": 2, "transforms": [invert]}]
    config |= {"transforms": [{"name": "Views", "views": views}], "batch_transforms": [summarize]}
    batches = list(framefeed.Loader(config))
    for batch in batches:
        np.testing.assert_array_equal(batch["inverted"][:, 1], 255 - batch["plain"])
        assert (batch["total"], batch["words"]) == (batch["label"].sum(), ["a"])
    assert len({float(batch["draw"]) for batch in batches}) == 3
    np.testing.assert_equal(list(framefeed.Loader(config | {"threads": 1})), batches)


def test_errors_name_the_sample_and_blame_the_guilty(clip, damaged):
    def error_of(sample, **keys):
        with pytest.raises(framefeed.Error, match=r"^list\[0\]: ") as caught:
            first_batch([sample], **keys)
        return caught.value

    def swallow(sample):
        try:
            return {"mean": sample["video"].mean()}
        except framefeed.Error:
            return {}

    assert isinstance(error_of({"video": Clip(clip, [60])}), framefeed.OutOfRangeError)
    assert isinstance(
        error_of({"video": Clip(damaged, [25])}, transforms=swallow), framefeed.DecodeError
    )
    assert "no-such.png" in str(error_of({"image": Image("no-such.png")}))
    assert "a dict of fields, not tuple" in str(error_of((1, 2)))
    assert "the sample has none" in str(error_of({"boxes": Boxes([])}))
    assert "whole numbers" in str(error_of({"image": photo(1, 1), "masks": Masks([[0.5]])}))
    assert "its picture is 2x2" in str(error_of({"image": photo(2, 2), "masks": Masks([[1]])}))
    assert first_batch([(), {"x": 1}], on_error="skip", max_error_fraction=1)["x"].tolist() == [1]
    with pytest.raises(framefeed.ConfigError, match="needs __len__"):
        first_batch(object())


def test_a_dataset_pickles_with_its_objects(episodes):
    dataset = framefeed.Dataset({"dataset": episodes, "transforms": [dict]})
    np.testing.assert_equal(pickle.loads(pickle.dumps(dataset))[2], dataset[2])


def test_an_object_that_holds_its_loader_is_collected():
    class Module:
        def step(self, sample):
            return sample

    module = Module()
    module.loader = framefeed.Loader({"dataset": [{"x": 1}], "transforms": [module.step]})
    batches = iter(framefeed.Loader({"dataset": [{"x": 2}] * 9, "transforms": [lambda s: s]}))
    assert len(list(module.loader)) == 1
    alive = weakref.ref(module)
    del module
    for _ in range(100):  # A worker may be in the step, for the next epoch.
        gc.collect()
    assert alive() is None
    assert len(list(batches)) == 9


def test_check_and_preview_take_python_objects(episodes, tmp_path):
    def picky(sample):
        return sample if sample["action"][0] != 2 else 1 / 0

    report = framefeed.check({"dataset": episodes, "transforms": [picky]})
    assert (report.samples, report.errors, report.findings[0].path) == (4, 1, "Episodes[2]")
    assert "ZeroDivisionError" in repr(report)
    report = framefeed.check({"dataset": episodes, "batch_transforms": [lambda batch: None]})
    assert "must return the batch" in report.findings[0].message

    def blacken(batch):
        return batch | {"top": np.zeros_like(batch["top"])}

    plain = framefeed.preview({"dataset": episodes}, samples=2)
    dark = framefeed.preview({"dataset": episodes, "batch_transforms": [blacken]}, samples=2)
    assert dark.pixels.shape == plain.pixels.shape and dark.pixels.mean() < plain.pixels.mean()
    plain.save(tmp_path / "sheet.png")
    assert plain._repr_png_() == (tmp_path / "sheet.png").read_bytes()
    np.testing.assert_array_equal(PIL.Image.open(tmp_path / "sheet.png"), plain.pixels)


def test_an_image_may_be_a_frame_of_a_video(clip):
    class Stills:
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return {"still": framefeed.Image(clip, time=[0.5, 0.51][index], tolerance=0.001)}

    dataset = framefeed.Dataset({"dataset": Stills()})
    assert mean_error(dataset[0]["still"], oracle_rgb(clip)[15]) < 1
    with pytest.raises(framefeed.OutOfRangeError, match="no frame starts within"):
        dataset[1]


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_video_is_tone_mapped(tmp_path, transfer):
    # ITU-R BT.2408 puts the white of paper at 58% of PQ's range and at 75% of HLG's.
    signal = 0.58 if transfer == "smpte2084" else 0.75
    path, raw = tmp_path / "white.mp4", tmp_path / "white.yuv"
    np.repeat(np.uint16([64 + round(876 * signal), 512]), [32 * 32, 32 * 16]).tofile(raw)
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020:colorspace=bt2020nc"
    ffmpeg(
        "-s", "32x32", "-pix_fmt", "yuv420p10le", "-i", raw, "-vf", tags, "-c:v", "libx264", path
    )
    assert framefeed.VideoReader(path)[0].mean() == pytest.approx(255 * signal, abs=2)
    mapped = framefeed.VideoReader(path, tone_map=True)[0]
    assert mapped.mean() > 200
    sample = {"a": Clip(path), "b": Clip(path.read_bytes()), "c": Image(path, time=0)}
    batch = first_batch([sample])
    for key in sample:
        np.testing.assert_array_equal(batch[key].squeeze(), mapped)


@pytest.mark.parametrize(
    ("key", "array"),
    [
        ("bboxes", np.float32([[0, 0, 1, 2]])),
        ("mask", np.eye(4, 6, dtype=np.int64)),
    ],
)
def test_a_plain_annotation_cannot_stay_behind_its_picture(key, array):
    sample = {"image": photo(4, 6), key: array}
    with pytest.raises(framefeed.ConfigError, match=f"'{key}' is a plain array"):
        first_batch([sample], transforms=[FLIP])
    np.testing.assert_array_equal(first_batch([sample], transforms=["ImageToTensor"])[key], [array])


def test_masks_that_a_step_has_made_for_a_loss_cannot_stay_behind_either():
    def widen(sample):
        return sample | {"masks": sample["masks"].astype(np.int64)}

    samples = [{"image": photo(4, 6), "masks": np.eye(4, 6)}]
    masks = first_batch(samples, transforms=[FLIP, widen])["masks"]
    np.testing.assert_array_equal(masks, [np.eye(4, 6, dtype=np.int64)[:, ::-1]], strict=True)
    with pytest.raises(framefeed.ConfigError, match="'masks' is a plain array"):
        first_batch(samples, transforms=[widen, FLIP])


def test_a_mask_of_patches_is_no_annotation():
    batch = first_batch([{"image": photo(4, 6), "mask": np.eye(2)}], transforms=[FLIP])
    assert batch["mask"].tolist() == [[[1, 0], [0, 1]]]


@pytest.mark.parametrize(
    ("key", "field"),
    [
        ("boxes", Boxes([[0, 0, 1, 2]])),
        ("masks", Masks(np.eye(4, 6))),
        ("keypoints", Keypoints([[1, 1]])),
    ],
)
def test_a_step_cannot_leave_annotations_behind(key, field):
    def result_of(change, keeps=False):
        def step(sample):
            sample["image"] = change(sample["image"])
            if keeps:
                sample[key] = sample[key]
            return sample

        return first_batch([{"image": photo(4, 6), key: field}], transforms=[step])

    with pytest.raises(framefeed.TransformError, match=f"mirrored 'image' and left its '{key}'"):
        result_of(np.fliplr)
    with pytest.raises(framefeed.TransformError, match="changed the size of 'image'"):
        result_of(lambda image: image[1:])
    assert result_of(lambda image: image[:3], keeps=True)["image"].shape == (1, 3, 6, 3)
    np.testing.assert_array_equal(result_of(np.invert)["image"], [255 - photo(4, 6)])


def test_named_labels_are_numbered_by_the_datasets_classes(episodes):
    episodes.classes, episodes.labels = ["wash", "dry", "fold"], ["fold", "wash", "wash", "fold"]
    assert framefeed.Dataset({"dataset": episodes}).labels.tolist() == [2, 0, 0, 2]
    episodes.labels = [2.0, 0.0, 0.0, 2.0]
    assert framefeed.Dataset({"dataset": episodes}).labels.tolist() == [2, 0, 0, 2]
