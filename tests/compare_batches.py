"""Runs seeded configs through two framefeed commands, whose batches must be the same bytes."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(os.environ["FRAMEFEED_TEST_DATA"])
SEEDS = 120

SAMPLERS = [
    {"name": "Strided", "num_frames": 4, "stride": 3},
    {"name": "Strided", "num_frames": 2, "mode": "even", "num_clips": 2},
    {"name": "Uniform", "num_frames": 3},
    {"name": "Segment", "num_frames": 3},
    {"name": "Interval", "num_frames": 3, "clip_duration": 0.4},
]
SIZINGS = [
    [{"name": "RandomResizedCrop", "size": 40}],
    [{"name": "Resize", "size": 48}, {"name": "RandomCrop", "size": 40}],
    [
        {"name": "Resize", "size": 70},
        {"name": "Resize", "size": [33, 40], "interpolation": "bicubic"},
    ],
    [
        {"name": "Resize", "size": 40},
        {"name": "RandomCrop", "size": 40, "padding": 4, "padding_mode": "reflect"},
    ],
    [{"name": "CenterCrop", "size": 90}, {"name": "Resize", "size": 32}],
]
EXTRAS = [
    [],
    ["RandomHorizontalFlip"],
    [{"name": "ColorJitterGeneral", "brightness": 0.4, "contrast": 0.4, "hue": 0.1}],
]


def make_videos(folder):
    ffmpeg = Path(os.environ["FRAMEFEED_PREFIX"], "bin/ffmpeg")
    for number in range(9):
        path = folder / f"{number % 2}" / f"{number}.{('mp4', 'mkv', 'avi')[number % 3]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        source = f"testsrc2=size={96 + 16 * number}x112:rate=30:duration=1.{number}"
        subprocess.run(
            [ffmpeg, *f"-nostdin -v error -f lavfi -i {source} -c:v libx264 -g 12".split(), path],
            check=True,
        )
    (folder / "0/empty.mp4").touch()


def draw_config(rng, videos):
    coco = {
        "name": "Coco",
        "annotations": str(DATA / "coco/val50/instances.json"),
        "root": str(DATA / "coco/val50/images"),
        "scales": rng.choice([[[133, 64], [133, 80]], [[99, 50], [120, 60], [80, 80]], [100, 70]]),
        "flip_ratio": rng.choice([0, 0.5]),
        "size_divisor": rng.choice([1, 32]),
        "test_mode": rng.random() < 0.3,
    }
    steps = rng.choice(SIZINGS) + rng.choice(EXTRAS)
    floats = rng.choice([[], [{"name": "Normalize", "mean": 0.4, "std": 0.2}]])
    choices = [
        {
            "dataset": {"name": "VideoClips", "root": str(videos), "sampler": rng.choice(SAMPLERS)},
            "transforms": [*steps, "VideoToTensor", *floats],
            "on_error": rng.choice(["replace", "skip"]),
            "max_error_fraction": 1,
        },
        {
            "dataset": {"name": "Images", "root": coco["root"]},
            "transforms": [*steps, "ImageToTensor", *floats],
        },
        {
            "dataset": coco | rng.choice([{}, {"mean": [120, 110, 100], "std": 58}]),
            "transforms": rng.choice([[], [{"name": "CenterCrop", "size": 48}]]),
            "group_by_aspect_ratio": rng.random() < 0.6,
        },
    ]
    ranks = rng.randint(1, 3)
    sharing = {"world_size": ranks, "rank": rng.randrange(ranks), "batch_size": rng.randint(1, 3)}
    drawing = {
        "shuffle": rng.random() < 0.7,
        "drop_last": rng.random() < 0.3,
        "seed": rng.randrange(99),
    }
    return rng.choice(choices) | sharing | drawing


def files_from(command, config, output):
    arguments = ["run", config, "--epochs", "2", "--output", output]
    subprocess.run([command, *arguments], check=True, capture_output=True)
    return {path.name: path.read_bytes() for path in output.iterdir()}


def main(old, new):
    compared = 0
    differing = 0
    with tempfile.TemporaryDirectory() as videos:
        make_videos(Path(videos))
        for seed in range(SEEDS):
            with tempfile.TemporaryDirectory() as scratch:
                config = Path(scratch, "config.json")
                config.write_text(json.dumps(draw_config(random.Random(seed), videos)))
                before = files_from(old, config, Path(scratch, "old"))
                after = files_from(new, config, Path(scratch, "new"))
                names = sorted(
                    name for name in before | after if before.get(name) != after.get(name)
                )
                if names:
                    print(f"Seed {seed}: {names[0]} differs, for {config.read_text()}")
                compared += len(before)
                differing += len(names)
    print(f"{SEEDS} configs gave {compared} files, of which {differing} differ.")
    return differing > 0


sys.exit(main(*sys.argv[1:]))
