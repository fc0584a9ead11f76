import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_training_lowers_the_loss(tmp_path):
    subprocess.run([EXAMPLES / "make_videos", tmp_path], check=True)
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / "train_video.py", tmp_path], text=True
    )
    losses = [float(line.split()[-1]) for line in printed.splitlines()]
    assert losses[-1] < losses[0] / 4
