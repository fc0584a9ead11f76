"""Small datasets in YOLO's format."""

import numpy as np
from conftest import photo
from PIL import Image

SIZES = [(60, 80), (97, 41), (50, 50), (33, 131), (200, 150), (64, 48)]
NAMES = "names:\n  0: cat\n  1: dog\n  2: bird\n"
KEYPOINTS = {
    "pose": "kpt_shape: [3, 3]\nflip_idx: [0, 2, 1]\n",
    "flat_pose": "kpt_shape: [3, 2]\nflip_idx: [0, 2, 1]\n",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_image(path, size=(20, 40), seed=0, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(photo(*size, seed)).save(path, **options)
    return path


def draw_row(rng, task):
    centre, size = rng.uniform(0.3, 0.7, 2), rng.uniform(0.3, 0.55, 2)
    numbers = [*centre, *size]
    if task == "segment":
        corners = rng.integers(4, 9)
        angles = (np.arange(corners) + rng.uniform(0, 0.5, corners)) * 2 * np.pi / corners
        numbers = (centre + size / 2 * np.stack([np.cos(angles), np.sin(angles)], 1)).ravel()
    for _ in range(3 if task in KEYPOINTS else 0):
        point, visibility = centre + size * rng.uniform(-0.5, 0.5, 2), rng.integers(3)
        numbers += [*point] if task == "flat_pose" else [*point * (visibility > 0), visibility]
    return " ".join([str(rng.integers(3)), *(f"{number:.6f}" for number in numbers)])


def write_split(images, labels, task="detect", seed=0):
    """The first image has an empty label file, and the last has none."""
    rng = np.random.default_rng(seed)
    for number, size in enumerate(SIZES):
        write_image(images / f"{number}.v1.{('jpg', 'png')[number % 2]}", size, seed + number)
        if number < len(SIZES) - 1:
            rows = [draw_row(rng, task) + "\n" for _ in range(number)]
            write(labels / f"{number}.v1.txt", "".join(rows))


def write_ultralytics(root, task="detect"):
    for seed, split in enumerate(["train", "val"]):
        write_split(root / "images" / split, root / "labels" / split, task, seed)
    splits = "train: images/train # 6 images\nval: images/val\ntest: # optional\n"
    return write(root / "data.yaml", splits + NAMES + KEYPOINTS.get(task, ""))


def write_roboflow(root, task="detect"):
    for seed, split in enumerate(["train", "valid"]):
        write_split(root / split / "images", root / split / "labels", task, seed)
    return write(
        root / "data.yaml",
        "train: ../train/images\nval: ../valid/images\ntest: ../test/images\n\n"
        + KEYPOINTS.get(task, "")
        + "nc: 3\nnames: ['cat', 'dog', 'bird']\n\nroboflow:\n  workspace: pets\n  version: 1\n",
    )


def write_lists(root, task="detect"):
    write_ultralytics(root, task)
    for split in ("train", "val"):
        paths = sorted((root / "images" / split).iterdir(), reverse=True)
        write(root / f"{split}.txt", "".join(f"./{path.relative_to(root)}\n" for path in paths))
    splits = "train: train.txt\nval: [val.txt]\n"
    return write(root / "data.yaml", splits + NAMES + KEYPOINTS.get(task, ""))
