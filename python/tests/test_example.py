import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from coco_reference import write_dataset
from conftest import make_clip

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_training_lowers_the_loss(tmp_path):
    subprocess.run([EXAMPLES / "make_videos", tmp_path], check=True)
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / "train_video.py", tmp_path], text=True
    )
    losses = [float(line.split()[-1]) for line in printed.splitlines()]
    assert losses[-1] < losses[0] / 4


def test_mask_rcnn_takes_training_steps(tmp_path):
    annotations = write_dataset(
        tmp_path, [(40, 50), (44, 50), (50, 40)], [{"image_id": i} for i in range(3)]
    )
    script = EXAMPLES / "train_mask_rcnn.py"
    output = subprocess.check_output(
        [sys.executable, script, annotations, tmp_path, "--steps=2", "--short-edge=64"],
        text=True,
        timeout=200,
    )
    losses = [float(loss) for loss in re.findall(r"loss_mask (\S+),", output)]
    assert len(losses) == 2
    assert all(0 < loss < 100 for loss in losses)


def test_feature_extraction_survives_a_kill(tmp_path):
    paths = [
        make_clip(tmp_path / "videos" / name, frames)
        for name, frames in [("a.mp4", 900), ("b.mp4", 50)]
    ]
    script = [sys.executable, EXAMPLES / "extract_features.py", tmp_path / "videos"]
    subprocess.run([*script, tmp_path / "whole"], check=True, stdout=subprocess.DEVNULL)
    with subprocess.Popen([*script, tmp_path / "killed"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert json.loads((tmp_path / "killed/state.json").read_text())["epoch"] == 0
    resumed = subprocess.check_output([*script, tmp_path / "killed"], text=True)
    assert not resumed.startswith("8 of") and resumed.endswith("232 of 232 windows\n")

    records = np.load(tmp_path / "killed/features.npy")
    np.testing.assert_array_equal(records, np.load(tmp_path / "whole/features.npy"))
    assert json.loads((tmp_path / "killed/videos.json").read_text()) == list(map(str, paths))
    assert np.bincount(records["video"]).tolist() == [222, 10]
    np.testing.assert_allclose(records["frame_times"][-1], np.arange(34, 50) / 30)
    assert len(np.unique(records["features"][:222], axis=0)) == 222
