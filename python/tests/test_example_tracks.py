"""The examples for AVA's and MOT's files, on files that are written as those sets write theirs."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from conftest import ffmpeg
from numpy.testing import assert_allclose, assert_array_equal

import framefeed

EXAMPLES = Path(__file__).parents[2] / "examples"
FLIP = {"name": "RandomHorizontalFlip", "p": 1}

AVA_ROWS = """\
-5KQ66BBWC4,0902,0.100,0.250,0.400,0.750,12,0
-5KQ66BBWC4,0902,0.100,0.250,0.400,0.750,80,0
-5KQ66BBWC4,0902,0.500,0.000,1.000,0.500,1,7
-5KQ66BBWC4,0903,0.200,0.250,0.500,0.750,12,0
-5KQ66BBWC4,0904,0.200,0.250,0.500,0.750,12,0
zC5Fh2tTS1U,0902
zC5Fh2tTS1U,0903,0.000,0.000,0.500,1.000,14,2
"""


def run(script, *arguments, folder):
    command = [sys.executable, EXAMPLES / script, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=120)


@pytest.fixture
def ava(tmp_path):
    """Six seconds from second 900 on. A frame's grey level is four times its number."""
    (tmp_path / "videos").mkdir()
    for name, size in (("-5KQ66BBWC4.mkv", "160x120"), ("zC5Fh2tTS1U.mp4", "200x100")):
        source = f"color=size={size}:rate=10:duration=6,format=gray,geq=lum=4*N"
        ffmpeg("-f", "lavfi", "-i", source, "-pix_fmt", "yuv420p", tmp_path / "videos" / name)
    (tmp_path / "ava.csv").write_text(AVA_ROWS)
    (tmp_path / "excluded.csv").write_text("-5KQ66BBWC4,0904\n")
    return tmp_path


def test_ava_gives_a_key_frames_people_with_all_their_actions(ava):
    make = runpy.run_path(str(EXAMPLES / "ava.py"))["Ava"]
    dataset = make(ava / "ava.csv", ava / "videos", ava / "excluded.csv", 900, num_frames=20)
    samples = list(framefeed.Dataset({"dataset": dataset, "transforms": [FLIP]}))
    assert [sample["meta"]["timestamp"] for sample in samples] == [902, 903, 902, 903]
    for sample in samples:
        middle = 10 * (sample["meta"]["timestamp"] - 900)
        levels = sample["video"].mean(axis=(1, 2, 3))
        assert_allclose(levels, 4 * np.arange(middle - 10, middle + 10), atol=1.9)
    two, _, nobody, wide = samples
    assert_allclose(two["boxes"], [[96, 30, 144, 90], [0, 0, 80, 60]], atol=1e-4)
    assert two["track_ids"].tolist() == [0, 7]
    assert np.argwhere(two["actions"]).tolist() == [[0, 11], [0, 79], [1, 0]]
    assert nobody["boxes"].shape == (0, 4) and nobody["actions"].shape == (0, 80)
    assert wide["boxes"].tolist() == [[100, 0, 200, 100]]

    # The middle 24 pixels show only the second person.
    crop = {"name": "CenterCrop", "size": 24}
    cropped = framefeed.Dataset({"dataset": dataset, "transforms": [crop]})[0]
    assert cropped["track_ids"].tolist() == [7]
    assert np.argwhere(cropped["actions"]).tolist() == [[0, 0]]


def test_the_ava_script_runs(ava):
    options = ["--excluded=excluded.csv", "--offset=900"]
    printed = run("ava.py", "ava.csv", "videos", *options, folder=ava)
    assert printed.startswith("video (2, 32, 224, 224, 3)") and " person " in printed
    assert PIL.Image.open(ava / "ava.png").width > 1000


# By id: the frames from 1 that show it, its flag and its class.
MOT_TRACKS = {
    2: (range(1, 31), 1, 1),
    11: (range(4, 7), 1, 1),
    12: (range(1, 31), 0, 1),
    13: (range(1, 31), 1, 3),
}


@pytest.fixture
def mot(tmp_path):
    """Each track is a rectangle that walks right in a lane of its own. Its red is its id."""
    folder = tmp_path / "train/MOT17-02"
    (folder / "gt").mkdir(parents=True)
    (folder / "img1").mkdir()
    (folder / "seqinfo.ini").write_text(
        "[Sequence]\nname=MOT17-02\nimDir=img1\nframeRate=30\nseqLength=30\nimWidth=160\n"
        "imHeight=90\nimExt=.png\n"
    )
    video = np.zeros((30, 90, 160, 3), np.uint8)
    rows = []
    for lane, (id, (frames, flag, kind)) in enumerate(MOT_TRACKS.items()):
        for frame in frames:
            left, top = 3 * frame, 20 * lane
            video[frame - 1, top : top + 18, left : left + 10, 0] = id
            rows.append(f"{frame},{id},{left + 1},{top + 1},10,18,{flag},{kind},{frame / 100}\n")
    (folder / "gt/gt.txt").write_text("".join(rows))
    for number, frame in enumerate(video, 1):
        PIL.Image.fromarray(frame).save(folder / f"img1/{number:06}.png")
    return tmp_path


def test_mot_gives_tracks_that_lie_on_their_pedestrians(mot):
    dataset = runpy.run_path(str(EXAMPLES / "mot.py"))["Mot"](mot / "train", num_frames=3, stride=2)
    samples = list(framefeed.Dataset({"dataset": dataset, "transforms": [FLIP]}))
    assert [sample["meta"]["first_frame"] for sample in samples] == list(range(1, 27))
    for first, sample in enumerate(samples, 1):
        assert sample["track_ids"].tolist() == ([2, 11] if first <= 6 else [2])
        for time, number in np.ndindex(3, len(sample["track_ids"])):
            ys, xs = np.nonzero(sample["video"][time, ..., 0] == sample["track_ids"][number])
            box = [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1] if len(xs) else [0] * 4
            assert_array_equal(sample["boxes"][time, number], box)
            visibility = (first + 2 * time) / 100 if len(xs) else 0
            assert sample["visibility"][time, number] == pytest.approx(visibility)


def test_the_mot_script_runs(mot):
    printed = run("mot.py", "train", folder=mot)
    assert printed.startswith("video (2, 8, 288, 512, 3)") and printed.count("MOT17-02") == 2
    assert PIL.Image.open(mot / "mot.png").width > 1000
