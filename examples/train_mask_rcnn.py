"""Takes a few training steps of torchvision's Mask R-CNN, from random weights, on a COCO file."""

import argparse
from typing import Any

import torch
import torchvision

import framefeed


def inputs_of(batch: dict[str, Any]) -> tuple[list[torch.Tensor], list[dict[str, torch.Tensor]]]:
    """torchvision pads for itself, so it gets a view of each image at its own size."""
    images = [
        image[:, :height, :width]
        for image, (height, width) in zip(
            torch.from_dlpack(batch["image"]), batch["image_size"], strict=True
        )
    ]
    targets = [
        {key: torch.from_dlpack(batch[key][i]) for key in ("boxes", "labels", "masks")}
        for i in range(len(images))
    ]
    return images, targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotations", help="the COCO file")
    parser.add_argument("images", help="where its file names start")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--short-edge", type=int, default=256)
    arguments = parser.parse_args()

    scale = [arguments.short_edge * 5 // 3, arguments.short_edge]
    loader = framefeed.Loader(
        {
            "dataset": {
                "name": "Coco",
                "annotations": arguments.annotations,
                "root": arguments.images,
                "scales": scale,
                "flip_ratio": 0.5,
            },
            "transforms": ["ImageToTensor"],
            "batch_size": 2,
            "group_by_aspect_ratio": True,
        }
    )
    torch.manual_seed(0)
    model = torchvision.models.detection.maskrcnn_resnet50_fpn(
        weights=None,
        weights_backbone=None,
        num_classes=len(loader.dataset.classes),
        max_size=scale[0],
        min_size=scale[1],
        box_batch_size_per_image=32,
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    for step, batch in zip(range(arguments.steps), loader, strict=False):
        losses = model(*inputs_of(batch))
        optimizer.zero_grad()
        sum(losses.values()).backward()
        optimizer.step()
        print(
            f"step {step}:", ", ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
        )


if __name__ == "__main__":
    main()
