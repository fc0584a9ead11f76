"""Vos with video files in place of folders of frames."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import command, make_clip, mean_error, oracle_rgb
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import framefeed

FRAMES = 24
SAMPLER = {"name": "Strided", "num_frames": 3}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("vos") / "a.mp4", FRAMES)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(video, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(video, path)


def write_masks(folder, numbers, size=(96, 64)):
    """Every label of a mask is the number in its name plus 1."""
    Path(folder).mkdir(parents=True)
    for number in numbers:
        Image.new("L", size, number + 1).save(f"{folder}/{number:05}.png")


def vos(**options):
    return {"dataset": {"name": "Vos", "root": "."} | options}


def masked_frames(**options):
    samples = framefeed.Dataset(vos(use_all_mask=True, **options))
    return {s["frame_index"]: s["masks"].max() - 1 for s in samples if len(s["masks"])}


def assert_shows(pixels, frame, oracle):
    errors = [mean_error(pixels, other) for other in oracle]
    assert (np.argmin(errors), errors[frame] < 2) == (frame, True)


def test_each_frame_is_a_sample_beside_those_of_folders(video):
    put(video, "JPEGImages/a.mp4")
    write_masks("Annotations/a", [0, 4, 20])
    write_masks("JPEGImages/b.mp4", [7, 8])
    write_masks("Annotations/b.mp4", [7])
    batches = list(framefeed.Loader(vos() | {"threads": 3}))
    assert [b["meta"][0]["video_name"] for b in batches] == ["a"] * FRAMES + ["b.mp4"] * 2
    oracle = oracle_rgb(video)
    for frame, batch in enumerate(batches[:FRAMES]):
        assert_shows(batch["image"][0], frame, oracle)
        assert (batch["frame_index"][0], batch["save"][0]) == (frame, frame in (0, 4, 20))
        assert batch["masks"][0].shape == (frame == 0, 64, 96)


def test_a_clip_has_its_frames_masks_and_times(video):
    put(video, "JPEGImages/a.mkv")
    write_masks("Annotations/a", range(0, FRAMES, 3))
    oracle = oracle_rgb(video)
    for seed in range(3):
        # The masks come at 10 a second.
        (sample,) = framefeed.Dataset(vos(sampler=SAMPLER | {"fps": 5}) | {"seed": seed})
        frames = sample["frame_indices"]
        assert np.diff(frames).tolist() == [6, 6]
        assert_array_equal(sample["masks"][:, 0, 0], frames + 1)
        assert_allclose(sample["frame_times"], frames / 30)
        for pixels, frame in zip(sample["video"], frames, strict=True):
            assert_shows(pixels, frame, oracle)


def test_a_folder_has_times_only_with_a_rate():
    write_masks("JPEGImages/a", range(9))
    write_masks("Annotations/a", [0, 4, 8])
    assert np.isnan(framefeed.Dataset(vos(sampler=SAMPLER))[0]["frame_times"]).all()
    sample = framefeed.Dataset(vos(sampler=SAMPLER, fps=6))[0]
    assert_allclose(sample["frame_times"], np.arange(3) / 6)
    assert sample["fps"] == 24


@pytest.mark.parametrize(
    ("numbers", "keys", "frames"),
    [
        (range(1, FRAMES + 1), {}, range(FRAMES)),
        ([1, 6], {"first_frame_number": 1}, [0, 5]),
        ([1, 6], {"first_frame_number": 0}, [1, 6]),
        (range(6), {"frames_per_number": 4}, range(0, FRAMES, 4)),
        (range(6), {"frames_per_number": 1}, range(6)),
    ],
)
def test_masks_get_no_silent_offset(video, numbers, keys, frames):
    put(video, "JPEGImages/a.mp4")
    write_masks("Annotations/a", numbers)
    for key in keys:
        with pytest.raises(ValueError, match=f"Annotations/a: .*set {key}"):
            masked_frames()
    assert masked_frames(**keys) == dict(zip(frames, numbers, strict=True))


def test_a_folder_comes_before_a_file_and_two_files_are_an_error(video):
    for name in ("a.mp4", "a.mkv", "without_masks.mp4"):
        put(video, f"JPEGImages/{name}")
    write_masks("Annotations/a", [0])
    with pytest.raises(ValueError, match=r"both 'a\.mkv' and 'a\.mp4'"):
        framefeed.Dataset(vos())
    write_masks("JPEGImages/a", [0, 1])
    assert len(framefeed.Dataset(vos())) == 2


def test_the_layouts_of_davis_and_youtube_vos(video):
    put(video, "JPEGImages/1080p/a.mp4")
    make_clip(Path("JPEGImages/480p/a.mp4"), FRAMES, size="48x32")
    write_masks("Annotations/1080p/a", [0])
    sample = framefeed.Dataset(vos(layout="davis"))[3]
    assert (sample["image"].shape, sample["original_size"].tolist()) == ((64, 96, 3), [32, 48])

    put(video, "all_frames/valid_all_frames/JPEGImages/a.mp4")
    write_masks("valid/Annotations/a", [0, 10])
    meta = {"videos": {"a": {"objects": {"1": {"frames": ["00000", "00005", "00010"]}}}}}
    Path("valid/meta.json").write_text(json.dumps(meta))
    samples = framefeed.Dataset(vos(layout="youtube_vos"))
    assert [sample["frame_index"] for sample in samples if sample["save"]] == [0, 5, 10]


def test_check_reports_videos_and_masks(video, damaged):
    for name, source in {"a": video, "b": video, "c": damaged}.items():
        put(source, f"JPEGImages/{name}.mp4")
    write_masks("Annotations/a", [0, FRAMES])
    write_masks("Annotations/b", [0], size=(64, 96))
    write_masks("Annotations/c", [0])
    Path("config.json").write_text(json.dumps(vos(sampler=SAMPLER)))
    result = command("check", "config.json", "--json")
    found = [f"{f['path']}: {f['message']}" for f in json.loads(result.stdout)["findings"]]
    for fault in (
        "Annotations/a: the mask '00024' would be for frame 24",
        "b/00000.png: it is 64x96, but its frame is 96x64",
        "c.mp4: 20 of its 60 frames are lost",
    ):
        assert any(fault in line for line in found), (fault, found)
