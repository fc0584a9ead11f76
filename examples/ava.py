"""Reads AVA's CSV files as a Python dataset, and draws its first samples.

Usage: python ava.py ava_train_v2.2.csv VIDEO_FOLDER --excluded EXCLUDED_TIMESTAMPS.csv
"""

import argparse
import csv
import functools
from pathlib import Path

import numpy as np

import framefeed
from framefeed import samplers, transforms

ACTIONS = 80


def rows_of(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [row for row in csv.reader(file) if any(row)]


@functools.cache
def size_of(path):
    with framefeed.VideoReader(path) as video:
        return video.width, video.height


class Ava:
    """A sample is the two seconds around a key frame, with the people whom that frame shows.

    `offset` is the second of the movie at which the files start: 900 if they are cut to AVA's part.
    """

    def __init__(self, annotations, videos, excluded=None, offset=0, num_frames=32):
        self.files = {path.stem: path for path in Path(videos).iterdir()}
        self.offset = offset
        self.sampler = samplers.Uniform(num_frames)
        left_out = {(row[0], int(row[1])) for row in rows_of(excluded)} if excluded else set()
        key_frames = {}
        for video, second, *fields in rows_of(annotations):
            if video not in self.files:
                raise FileNotFoundError(f"{videos} has no video called {video}")
            people = key_frames.setdefault((video, int(second)), {})
            if not any(fields):  # The key frame shows nobody.
                continue
            # A person has a row for each of their actions, which count from 1.
            *box, action, person = fields
            if not 1 <= int(action) <= ACTIONS:
                raise ValueError(f"{annotations}: {video} has the unknown action {action}")
            people.setdefault((int(person), *map(float, box)), []).append(int(action) - 1)
        self.key_frames = [item for item in key_frames.items() if item[0] not in left_out]

    def __len__(self):
        return len(self.key_frames)

    def get(self, index, rng):
        (video, second), people = self.key_frames[index]
        path, middle = self.files[video], second - self.offset
        actions = np.zeros((len(people), ACTIONS), np.float32)
        for row, own in zip(actions, people.values(), strict=True):
            row[own] = 1
        # The file's corners are fractions of the width and the height.
        corners = np.reshape([box for _, *box in people], (-1, 4)) * np.tile(size_of(path), 2)
        return {
            "video": framefeed.Clip(path, sampler=self.sampler, start=middle - 1, end=middle + 1),
            "boxes": framefeed.Boxes(corners),
            "actions": framefeed.Rows(actions),
            "track_ids": np.array([person for person, *_ in people], np.int64),
            "meta": {"video_id": video, "timestamp": second},
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotations")
    parser.add_argument("videos")
    parser.add_argument("--excluded")
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--preview", default="ava.png")
    arguments = parser.parse_args()

    config = framefeed.Config(
        dataset=Ava(arguments.annotations, arguments.videos, arguments.excluded, arguments.offset),
        transforms=[
            transforms.Resize(size=256),
            transforms.RandomCrop(size=224),
            transforms.RandomHorizontalFlip(),
        ],
        batch_size=2,
        shuffle=True,
    )
    framefeed.preview(config, samples=4).save(arguments.preview)
    batch = next(iter(framefeed.Loader(config)))
    print("video", batch["video"].shape)
    for meta, people, actions in zip(
        batch["meta"], batch["track_ids"], batch["actions"], strict=True
    ):
        for person, own in zip(people, actions, strict=True):
            print(meta["video_id"], meta["timestamp"], "person", person, np.flatnonzero(own) + 1)


if __name__ == "__main__":
    main()
