"""Trains a small model through DeiT's recipe, by framefeed and by timm, and compares accuracies.

The images are generated shapes, and the recipe's crop is 32 pixels instead of 224.
"""

import itertools
import random
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import timm.data
import torch
import torchvision
import yaml
from PIL import Image, ImageDraw

import framefeed

RECIPE = Path(__file__).parents[1] / "examples/recipes/deit.yaml"
CORNERS = (3, 4, 5, 24)
CLASSES = 2 * len(CORNERS)
SIDE = 32
BATCH = 64
STEPS = 1000
SEEDS = 4


def write_shapes(folder, count, rng):
    """A class is a polygon, which is filled or an outline."""
    for number in range(count):
        label = number % CLASSES
        backdrop = Image.fromarray(rng.integers(0, 140, (4, 4, 3), np.uint8))
        image = backdrop.resize((48, 48), Image.Resampling.BICUBIC)
        colour = tuple(rng.integers(110, 256, 3).tolist())
        ImageDraw.Draw(image).regular_polygon(
            (*rng.uniform(19, 29, 2).tolist(), rng.uniform(10, 19)),
            CORNERS[label // 2],
            rng.uniform(0, 360),
            fill=colour if label % 2 else None,
            outline=colour,
            width=3,
        )
        (folder / str(label)).mkdir(parents=True, exist_ok=True)
        image.save(folder / str(label) / f"{number}.png")


def framefeed_batches(folder, seed):
    config = yaml.safe_load(RECIPE.read_text()) | {"batch_size": BATCH, "seed": seed, "threads": 1}
    config["dataset"]["root"] = folder
    config["transforms"][0]["size"] = SIDE
    loader = framefeed.Loader(config)
    while True:
        for batch in loader:
            yield torch.from_numpy(batch["image"]), torch.from_numpy(batch["soft_label"])


def timm_batches(folder, seed):
    random.seed(seed)
    np.random.seed(seed)
    transform = timm.data.create_transform(
        SIDE,
        is_training=True,
        auto_augment="rand-m9-mstd0.5-inc1",
        interpolation="bicubic",
        re_prob=0.25,
        re_mode="pixel",
    )
    dataset = torchvision.datasets.ImageFolder(folder, transform)
    mixup = timm.data.Mixup(0.8, 1.0, label_smoothing=0.1, num_classes=CLASSES)
    while True:
        # The three repeats of an image go to three batches in a row.
        visits = [
            part.tolist() for part in torch.randperm(len(dataset)).split(BATCH) for _ in range(3)
        ]
        for images, labels in torch.utils.data.DataLoader(dataset, batch_sampler=visits):
            yield mixup(images, labels)


def accuracy_after_training(batches, seed, held_out):
    torch.manual_seed(seed)
    layers = []
    for before, after, stride in [(3, 16, 2), (16, 32, 1), (32, 48, 2), (48, 64, 2)]:
        convolution = torch.nn.Conv2d(before, after, 3, stride, 1, bias=False)
        layers += [convolution, torch.nn.BatchNorm2d(after), torch.nn.ReLU()]
    head = [torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten(), torch.nn.Linear(64, CLASSES)]
    model = torch.nn.Sequential(*layers, *head)
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=STEPS)
    for images, soft_labels in itertools.islice(batches, STEPS):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(images), soft_labels).backward()
        optimizer.step()
        schedule.step()
    images, labels = held_out
    with torch.no_grad():
        return (model.eval()(images).argmax(1) == labels).float().mean().item()


def main(folder):
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    write_shapes(folder / "train", 50 * BATCH, rng)
    write_shapes(folder / "test", 2000, rng)
    plain = timm.data.create_transform(SIDE, interpolation="bicubic")
    tests = torchvision.datasets.ImageFolder(folder / "test", plain)
    held_out = next(iter(torch.utils.data.DataLoader(tests, len(tests))))

    results = []
    for batches in (framefeed_batches, timm_batches):
        accuracies = [
            accuracy_after_training(batches(folder / "train", seed), seed, held_out)
            for seed in range(SEEDS)
        ]
        print(
            f"{batches.__name__}: {', '.join(f'{value:.3f}' for value in accuracies)}", flush=True
        )
        results.append(accuracies)
    ours, theirs = results
    if statistics.mean(theirs) < 3 / CLASSES:
        sys.exit("the model learned too little for a comparison")
    if statistics.mean(ours) < statistics.mean(theirs) - (max(theirs) - min(theirs)):
        sys.exit("framefeed's mean is lower than timm's by more than the spread of timm's seeds")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
