"""Writes a feature vector for each sliding window of long videos, and goes on after a kill.

Usage: python extract_features.py VIDEO_FOLDER OUTPUT_FOLDER

OUTPUT_FOLDER gets features.npy, with a record for each window, and videos.json, which names the
video of each record's number.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from torch import nn

import framefeed
from framefeed.datasets import VideoWindows
from framefeed.transforms import CenterCrop, Resize, VideoToTensor

WIDTH = 16
RECORD = np.dtype([("video", "i8"), ("frame_times", "f8", 16), ("features", "f4", WIDTH)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    saved = arguments.output / "state.json"

    loader = framefeed.Loader(
        dataset=VideoWindows(root=arguments.videos, num_frames=16, step=4),
        transforms=[Resize(size=64), CenterCrop(size=64), VideoToTensor()],
        batch_size=8,
        evaluation=True,
        prefetch_next_epoch=False,
    )
    if saved.exists():
        state = json.loads(saved.read_text())
        loader.load_state_dict(state)  # It refuses the state of other videos or windows.
        if state["epoch"] > 0:
            return
    videos = list(dict.fromkeys(loader.dataset.paths))
    (arguments.output / "videos.json").write_text(json.dumps(videos))
    records = np.lib.format.open_memmap(
        arguments.output / "features.npy",
        "r+" if saved.exists() else "w+",
        RECORD,
        (len(loader.dataset),),
    )

    torch.manual_seed(0)  # A trained model goes here.
    model = nn.Sequential(nn.Conv3d(3, WIDTH, 3, 2), nn.ReLU(), nn.AdaptiveAvgPool3d(1)).eval()
    for batch in loader:
        rows = batch["index"]
        with torch.no_grad():
            records["features"][rows] = model(torch.from_dlpack(batch["video"])).flatten(1).numpy()
        records["frame_times"][rows] = batch["frame_times"]
        records["video"][rows] = [meta["video_index"] for meta in batch["meta"]]
        # The state follows the records, and a rename replaces it whole. A kill at any moment then
        # costs at most one batch.
        records.flush()
        saved.with_suffix(".part").write_text(json.dumps(loader.state_dict()))
        saved.with_suffix(".part").replace(saved)
        print(f"{rows[-1] + 1} of {len(records)} windows", flush=True)


if __name__ == "__main__":
    main()
