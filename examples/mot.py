"""Reads MOTChallenge's sequences as a Python dataset of tracks, and draws its first samples.

Usage: python mot.py MOT17/train, where each folder has seqinfo.ini, gt/gt.txt and the frames.
"""

import argparse
import configparser
from pathlib import Path

import numpy as np

import framefeed
from framefeed import transforms

PEDESTRIAN = 1


def read_tracks(path):
    """The rows that count, as frame from 0, id, x1, y1, x2, y2 and visibility."""
    rows = np.loadtxt(path, delimiter=",", ndmin=2, encoding="utf-8-sig")
    if rows.shape[1] != 9:
        raise ValueError(f"{path} must have the 9 columns of MOT16 and later")
    # A flag of 0 marks a box to ignore. Other classes are vehicles, reflections and the like.
    rows = rows[(rows[:, 6] != 0) & (rows[:, 7] == PEDESTRIAN)]
    # The file counts frames and pixels from 1, and has widths and heights.
    corners = rows[:, 2:4] - 1
    return np.column_stack(
        [rows[:, 0] - 1, rows[:, 1], corners, corners + rows[:, 4:6], rows[:, 8]]
    )


class Mot:
    """A sample is `num_frames` frames that lie `stride` apart, with the tracks that they show."""

    def __init__(self, root, num_frames=8, stride=4):
        self.steps = np.arange(num_frames) * stride
        self.clips = []
        for path in sorted(Path(root).glob("*/seqinfo.ini")):
            info = configparser.ConfigParser()
            info.read(path, encoding="utf-8-sig")
            folder = path.parent / info["Sequence"]["imDir"]
            tracks = read_tracks(path.parent / "gt/gt.txt")
            starts = range(info["Sequence"].getint("seqLength") - self.steps[-1])
            self.clips += [(folder, tracks, start) for start in starts]
        if not self.clips:
            raise ValueError(f"no folder in {root} has a seqinfo.ini and enough frames for a clip")

    def __len__(self):
        return len(self.clips)

    def get(self, index, rng):
        folder, tracks, start = self.clips[index]
        frames = start + self.steps
        rows = tracks[np.isin(tracks[:, 0], frames)]
        ids, objects = np.unique(rows[:, 1].astype(np.int64), return_inverse=True)
        # A track stays zeros in the frames that have no row for it.
        values = np.zeros((len(frames), len(ids), 5), np.float32)
        values[np.searchsorted(frames, rows[:, 0]), objects] = rows[:, 2:]
        return {
            "video": framefeed.Clip(folder, frames),
            "boxes": framefeed.Boxes(values[..., :4]),
            "visibility": framefeed.Rows(values[..., 4], axes=["time", "object"]),
            "track_ids": ids,
            "meta": {"sequence": folder.parent.name, "first_frame": start + 1},
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root")
    parser.add_argument("--preview", default="mot.png")
    arguments = parser.parse_args()

    config = framefeed.Config(
        dataset=Mot(arguments.root),
        transforms=[
            transforms.RandomResizedCrop(size=[288, 512], scale=[0.5, 1], ratio=[1.6, 2]),
            transforms.RandomHorizontalFlip(),
        ],
        batch_size=2,
        shuffle=True,
    )
    framefeed.preview(config, samples=4).save(arguments.preview)
    batch = next(iter(framefeed.Loader(config)))
    print("video", batch["video"].shape)
    for meta, boxes, ids in zip(batch["meta"], batch["boxes"], batch["track_ids"], strict=True):
        print(meta["sequence"], meta["first_frame"], "boxes", boxes.shape, "ids", ids)


if __name__ == "__main__":
    main()
