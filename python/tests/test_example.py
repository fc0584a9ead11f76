import re
import subprocess
import sys
from pathlib import Path

from coco_reference import write_dataset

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
