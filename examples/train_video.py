"""Trains a tiny 3D convolutional network on the CPU.

Usage: python train_video.py VIDEO_FOLDER, with a sub-folder of videos for each class.
"""

import argparse

import torch
from torch import nn

import framefeed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos")
    parser.add_argument("--epochs", type=int, default=15)
    arguments = parser.parse_args()

    loader = framefeed.Loader(
        {
            "dataset": {
                "name": "VideoClips",
                "root": arguments.videos,
                "sampler": {"name": "Strided", "num_frames": 8, "stride": 2},
            },
            "transforms": [
                {"name": "RandomResizedCrop", "size": 32, "scale": [0.5, 1]},
                {"name": "RandomHorizontalFlip"},
                {"name": "VideoToTensor"},
                {"name": "Normalize", "mean": 0.45, "std": 0.225},
            ],
            "batch_size": 4,
            "shuffle": True,
        }
    )
    if len(loader.dataset.classes) < 2:
        parser.error("the folder needs a sub-folder for each of at least two classes")
    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Conv3d(3, 8, 3, stride=2),
        nn.ReLU(),
        nn.Conv3d(8, 16, 3),
        nn.ReLU(),
        nn.AdaptiveAvgPool3d(1),
        nn.Flatten(),
        nn.Linear(16, len(loader.dataset.classes)),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for epoch in range(arguments.epochs):
        total = 0.0
        for batch in loader:
            video, label = torch.from_dlpack(batch["video"]), torch.from_dlpack(batch["label"])
            loss = nn.functional.cross_entropy(model(video), label, ignore_index=-1)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / len(loader):.4f}")


if __name__ == "__main__":
    main()
