"""The order in which a folder's frames play."""

import numpy as np
import pytest
from PIL import Image

import framefeed

IN_ORDER = {
    "quarters": [f"{n / 4}" for n in range(9)],
    "three": ["0.0", "0.25", "0.5"],
    "without a point for whole seconds": [f"{n / 2:g}" for n in range(6)],
    "25 a second": [f"t{n / 25}s" for n in range(30)],
    "NTSC": [f"clip2_{round(n * 1001 / 30000, 3)}" for n in range(40)],
    "uneven": ["0.0", "0.375", "0.5", "2.0", "2.125", "2.5", "10.0"],
    "padded": [f"{n / 8:.3f}" for n in range(90)],
    "scene and frame": [f"{scene}.{n}" for scene in (1, 2) for n in range(12)],
    "after a video's name": [f"a.mp4.{n}" for n in range(1, 13)],
    "every fifth frame": [f"1.{n}" for n in range(1, 20, 5)],
}


def write(folder, stems):
    folder.mkdir(parents=True)
    for number, stem in enumerate(stems):
        Image.new("L", (4, 4), number).save(folder / f"{stem}.png")


@pytest.mark.parametrize("kind", IN_ORDER)
def test_frames_play_in_the_order_of_their_times_or_counters(tmp_path, kind):
    write(tmp_path / "v", IN_ORDER[kind])
    numbers = np.arange(len(IN_ORDER[kind]))
    frames = framefeed.FrameFolderReader(tmp_path / "v", 4).get_batch(numbers)
    assert (frames[:, 0, 0, 0] == numbers).all()


def test_names_that_can_be_read_both_ways_are_an_error(tmp_path):
    write(tmp_path / "v", ["1.3", "1.9", "1.12"])
    with pytest.raises(framefeed.ConfigError, match=r"'1\.12\.png' comes before '1\.3\.png' if"):
        framefeed.FrameFolderReader(tmp_path / "v", 4)


def test_a_vos_starts_with_its_earliest_mask(tmp_path):
    write(tmp_path / "JPEGImages/v", IN_ORDER["quarters"])
    write(tmp_path / "Annotations/v", ["0.25", "0.5"])
    samples = list(framefeed.Dataset({"dataset": {"name": "Vos", "root": tmp_path}}))
    assert [sample["image"][0, 0, 0] for sample in samples] == list(range(9))
    assert [len(sample["masks"]) for sample in samples[:3]] == [0, 1, 0]
