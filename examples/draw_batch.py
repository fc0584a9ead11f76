"""Draws every other frame of a batch that clips.yaml made. Usage: draw_batch.py IN.npy OUT.png"""

import subprocess
import sys
from pathlib import Path

import numpy as np

clips = np.load(sys.argv[1])[:, :, ::2].transpose(0, 3, 2, 4, 1)  # (clip, y, frame, x, channel)
levels = (clips * [0.229, 0.224, 0.225] + [0.485, 0.456, 0.406]) * 255
sheet = levels.round().astype(np.uint8).reshape(clips.shape[0] * clips.shape[1], -1, 3)
ffmpeg = Path(sys.executable).with_name("ffmpeg")
raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{sheet.shape[1]}x{sheet.shape[0]}", "-i", "-"]
subprocess.run(
    [ffmpeg, "-v", "error", *raw, f"file:{sys.argv[2]}"], input=sheet.tobytes(), check=True
)
