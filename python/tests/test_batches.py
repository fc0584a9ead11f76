"""Repeats, buckets, 16-bit floats, keypoints and prefetching."""

import json
import threading

import numpy as np
import PIL.Image
import pytest
from conftest import make_clip, mean_error, oracle_rgb, photo

import framefeed


def test_repeats_lie_together_or_are_spread(config):
    config |= {"batch_size": 3, "shuffle": True}
    together = list(framefeed.Loader(config | {"repeats": {"count": 3, "same_frames": True}}))
    assert len(together) == 6
    for batch in together:
        assert len(np.unique(batch["frame_indices"], axis=0)) == len(set(batch["index"])) == 1
        assert len(np.unique(batch["video"], axis=0)) > 1
    spread = list(framefeed.Loader(config | {"repeats": {"count": 2, "spread": True}}))
    assert spread[0]["index"].tolist() == spread[1]["index"].tolist() != spread[2]["index"].tolist()
    assert spread[0]["frame_indices"].tolist() != spread[1]["frame_indices"].tolist()
    with pytest.raises(framefeed.ConfigError, match="make it a multiple, or set spread"):
        framefeed.Loader(config | {"repeats": {"count": 2}})


def test_a_state_among_spread_repeats_and_buckets_is_json(config):
    buckets = [{"size": 32, "num_frames": 22, "batch_size": 1}, {"size": 32, "num_frames": 2}]
    config |= {"order": {"name": "Buckets", "buckets": buckets}, "transforms": "FitBucket"}
    config |= {"repeats": {"count": 3, "spread": True}}
    whole = list(framefeed.Loader(config))
    batches = iter(stopped := framefeed.Loader(config))
    for _ in range(4):
        next(batches)
    resumed = framefeed.Loader(config)
    resumed.load_state_dict(json.loads(json.dumps(stopped.state_dict())))
    np.testing.assert_equal(list(resumed), whole[4:])
    with pytest.raises(framefeed.ConfigError, match="another dataset"):
        framefeed.Loader(config | {"repeats": None}).load_state_dict(stopped.state_dict())


def test_videos_and_photos_with_captions_go_to_their_buckets(tmp_path):
    wide = make_clip(tmp_path / "wide.mp4", 20)
    make_clip(tmp_path / "short.mp4", 3, "64x96")
    PIL.Image.fromarray(photo(96, 64)).save(tmp_path / "photo.png")
    for name in ("wide", "short", "photo"):
        (tmp_path / f"{name}.txt").write_bytes(f"\ufeffa {name}\r\nthing é\r\n".encode())
    sampler = {"name": "Strided", "num_frames": 1, "stride": 2}
    dataset = {"name": "VideoClips", "root": tmp_path, "sampler": sampler}
    buckets = [
        {"size": [64, 80], "num_frames": 9},
        {"size": [80, 64], "num_frames": 1, "batch_size": 4},
    ]
    config = {
        "dataset": dataset | {"photos": True, "captions": True},
        "order": {"name": "Buckets", "buckets": buckets},
        "transforms": ["FitBucket"],
    }
    clips, stills = sorted(framefeed.Loader(config), key=lambda batch: len(batch["index"]))
    assert mean_error(clips["video"], oracle_rgb(wide)[clips["frame_indices"], :, 8:88]) < 1
    assert clips["meta"][0]["caption"] == "a wide\nthing é"
    assert stills["video"].shape == (2, 1, 80, 64, 3)
    np.testing.assert_array_equal(stills["video"][stills["index"] == 0][0, 0], photo(96, 64)[8:88])
    assert framefeed.check(config).findings == []


def test_float16_is_float32_rounded(config, clip):
    frame, half_frame = (
        framefeed.VideoReader(clip, dtype=name)[3] for name in ("float32", "float16")
    )
    np.testing.assert_array_equal(half_frame, frame.astype(np.float16), strict=True)
    config["transforms"].append({"name": "Normalize", "mean": 0.45, "std": 0.225})
    full = next(iter(framefeed.Loader(config)))["video"]
    half = next(iter(framefeed.Loader(config | {"float_type": "float16"})))["video"]
    assert half.dtype == np.float16
    np.testing.assert_array_equal(half, full.astype(np.float16))


def test_bfloat16_reaches_torch(config):
    torch = pytest.importorskip("torch")
    full = next(iter(framefeed.Loader(config)))["video"]
    half = next(iter(framefeed.Loader(config | {"float_type": "bfloat16"})))["video"]
    assert torch.equal(torch.from_dlpack(half), torch.from_numpy(full).bfloat16())
    with pytest.raises(TypeError, match="NumPy has no bfloat16"):
        np.asarray(half)


def test_coco_keypoints_change_sides_and_meta_follows_the_transforms(tmp_path):
    PIL.Image.fromarray(photo(40, 60)).save(tmp_path / "a.png")
    person = {"id": 1, "name": "person", "keypoints": ["nose", "left_eye", "right_eye"]}
    shared = {"image_id": 1, "category_id": 1, "bbox": [5, 5, 30, 30]}
    content = {
        "images": [{"id": 1, "file_name": "a.png", "height": 40, "width": 60}],
        "categories": [person],
        "annotations": [shared | {"keypoints": [10.25, 6, 2, 12, 7, 1, 0, 0, 0]}, shared],
    }
    (tmp_path / "a.json").write_text(json.dumps(content))
    dataset = {"name": "Coco", "annotations": tmp_path / "a.json", "with_keypoints": True}
    config = {"dataset": dataset | {"flip_ratio": 1}, "transforms": {"name": "Resize", "size": 80}}
    sample = framefeed.Dataset(config)[0]
    assert sample["keypoints"].tolist() == [[[99.5, 12, 2], [0, 0, 0], [96, 14, 1]], [[0] * 3] * 3]
    assert (sample["meta"]["flip"], sample["meta"]["scale_factor"]) == (1, 2)

    content["annotations"][1] = shared | {"id": 9, "keypoints": [1, 2, 2]}
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(framefeed.ConfigError, match=r"\(id 9\): it has 3 numbers for 3 keypoints"):
        framefeed.Dataset(config)


def test_label_maps_are_resized_as_pillow_does_and_padded_with_ignore(tmp_path):
    maps = [
        np.random.default_rng(0).integers(0, 20, size, np.uint8) for size in [(30, 45), (45, 30)]
    ]
    for number, labels in enumerate(maps):
        PIL.Image.fromarray(photo(*labels.shape)).save(tmp_path / f"{number}.jpg")
        PIL.Image.fromarray(labels).save(tmp_path / f"{number}_ids.png")
    dataset = {"name": "Segmentation", "images": tmp_path, "masks": tmp_path, "mask_suffix": "_ids"}
    steps = [{"name": "Resize", "size": 22}, lambda sample: sample]
    (batch,) = framefeed.Loader(
        {"dataset": dataset, "transforms": steps, "batch_size": 2, "pad": True}
    )
    expected = PIL.Image.fromarray(maps[0]).resize((33, 22), PIL.Image.Resampling.NEAREST)
    np.testing.assert_array_equal(
        batch["masks"][0], np.pad(expected, [(0, 11), (0, 0)], constant_values=255)
    )


class Gated:
    """Its first sample is ready only when a later one has been asked for."""

    def __init__(self, later):
        self.later = later
        self.asked = threading.Event()

    def __len__(self):
        return 200

    def get(self, index, rng):
        if index == self.later:
            self.asked.set()
        return {"in_time": index > 0 or self.asked.wait(self.patience), "load": np.zeros(1 << 14)}


@pytest.mark.parametrize(("memory", "looks_ahead"), [(None, True), (1, False)])
def test_other_threads_go_on_past_a_slow_sample_within_the_memory(memory, looks_ahead):
    dataset = Gated(later=150)
    dataset.patience = 30 if looks_ahead else 0.5
    config = {"dataset": dataset, "batch_size": 4, "threads": 2, "prefetch_memory": memory}
    assert next(iter(framefeed.Loader(config)))["in_time"][0] == looks_ahead


def test_prefetching_runs_on_into_the_next_epoch():
    calls = []
    begun = threading.Event()

    def count(sample):
        calls.append(None)
        if len(calls) > 4:
            begun.set()
        return sample

    config = {"dataset": [{"x": x} for x in range(4)], "transforms": [count], "shuffle": True}
    loader = framefeed.Loader(config | {"prefetch_next_epoch": True})
    list(loader)
    assert begun.wait(30)
    fresh = framefeed.Loader(config | {"prefetch_next_epoch": False})
    for epoch in (1, 5, 6):
        for each in (loader, fresh):
            each.set_epoch(epoch)
        np.testing.assert_equal(list(loader), list(fresh))
