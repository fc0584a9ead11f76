"""W11 to W14: the configs of examples/recipes, and the pipelines that their authors ship.

A round visits every file once, and returns the pictures of its last sample or batch.
"""

import dataclasses
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from comparison import coco_contenders
from comparison.tasks import MEAN, SIDE, STD, CocoTask, Work

RECIPES = Path(__file__).parents[2] / "examples/recipes"
CLASSES = 400
FILL = 124, 116, 104


@dataclasses.dataclass
class RecipeTask:
    recipe: str
    paths: list[str]
    batch: int  # Visits in a batch.
    coco: CocoTask | None = None

    def batches(self) -> Iterator[list[str]]:
        for first in range(0, len(self.paths), self.batch):
            yield self.paths[first : first + self.batch]


def seed(round_: int) -> None:
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(round_)
    random.seed(round_)
    np.random.seed(round_)


def draw_clip(length: int) -> list[int]:
    """Sixteen frames at stride 4."""
    start = random.randrange(length - 60)
    return list(range(start, start + 64, 4))


def config_of(task: RecipeTask) -> dict[str, Any]:
    """The example's own config, on the task's files. DeiT's repeats are left out on both sides."""
    import yaml

    config: dict[str, Any] = yaml.safe_load((RECIPES / f"{task.recipe}.yaml").read_text())
    dataset = config["dataset"]
    if task.coco:
        dataset |= {"annotations": task.coco.annotations, "root": task.coco.images}
    else:
        dataset |= {"root": "/", "list": [{"path": path, "label": 1} for path in task.paths]}
    if task.recipe == "deit":
        del config["repeats"]
    for step in config.get("batch_transforms", []):
        step["num_classes"] = CLASSES
    repeats = config.get("repeats", {}).get("count", 1)
    config |= {"batch_size": task.batch * repeats, "threads": 1, "prefetch_next_epoch": False}
    # In turn no batch has a file twice, whose visits would share a pass.
    config["shuffle"] = False
    return config


def framefeed(task: RecipeTask) -> Work:
    import framefeed

    loader = framefeed.Loader(config_of(task))
    key = {"videomae": "video", "dino": "local"}.get(task.recipe, "image")

    def work(_: int) -> Any:
        for batch in loader:
            pictures = batch[key]
        return pictures

    return work


def _mixed(task: RecipeTask, samples_of: Callable[[str], list[Any]]) -> Work:
    import torch
    from timm.data import Mixup

    mixup = Mixup(0.8, 1.0, label_smoothing=0.1, num_classes=CLASSES)

    def work(round_: int) -> Any:
        seed(round_)
        for paths in task.batches():
            batch = torch.stack([sample for path in paths for sample in samples_of(path)])
            # A clip's frames count as channels, so that timm cuts all of them alike.
            mixup(batch.flatten(1, -3), torch.ones(len(batch), dtype=torch.int64))
        return batch.numpy()

    return work


def _videomae(task: RecipeTask) -> Work:
    """decord, timm's operations on Pillow's frames, and torch for the rest."""
    import torch
    from decord import VideoReader
    from PIL import Image
    from timm.data import rand_augment_transform
    from timm.data.random_erasing import RandomErasing
    from torchvision import transforms

    policy = rand_augment_transform(
        "rand-m7-n4-mstd0.5-inc1", {"interpolation": Image.Resampling.BICUBIC}
    )
    erase = RandomErasing(0.25, mode="pixel", device="cpu")
    mean, std = (torch.from_numpy(values).view(3, 1, 1, 1) for values in (MEAN, STD))

    def view_of(frames: Any) -> Any:
        images = [Image.fromarray(frame) for frame in frames]
        for operation in random.choices(policy.ops, k=policy.num_layers):
            state = random.getstate()
            for time, image in enumerate(images):
                random.setstate(state)
                images[time] = operation(image)
        clip = torch.stack([transforms.functional.to_tensor(image) for image in images], dim=1)
        clip = (clip - mean) / std
        top, left, height, width = transforms.RandomResizedCrop.get_params(
            clip, [0.08, 1], [3 / 4, 4 / 3]
        )
        window = clip[..., top : top + height, left : left + width]
        clip = torch.nn.functional.interpolate(window, (SIDE, SIDE), mode="bilinear")
        clip = clip.flip(-1) if random.random() < 0.5 else clip
        return erase(clip.flatten(0, 1)).view(clip.shape)

    def samples_of(path: str) -> list[Any]:
        reader = VideoReader(path, num_threads=1)
        frames = reader.get_batch(draw_clip(len(reader))).asnumpy()
        return [view_of(frames), view_of(frames)]

    return _mixed(task, samples_of)


def _deit(task: RecipeTask) -> Work:
    from PIL import Image
    from timm.data import create_transform

    transform = create_transform(
        SIDE,
        is_training=True,
        auto_augment="rand-m9-mstd0.5-inc1",
        interpolation="bicubic",
        re_prob=0.25,
        re_mode="pixel",
    )
    return _mixed(task, lambda path: [transform(Image.open(path).convert("RGB"))])


def _dino(task: RecipeTask) -> Work:
    """torchvision on Pillow's images, with Pillow's own blur."""
    import torch
    from PIL import Image, ImageFilter, ImageOps
    from torchvision import transforms as t

    def blur(image: Any) -> Any:
        return image.filter(ImageFilter.GaussianBlur(random.uniform(0.1, 2)))

    def view(size: int, scale: tuple[float, float], blurred: float, solarized: float = 0) -> Any:
        return t.Compose(
            [
                t.RandomResizedCrop(size, scale, interpolation=t.InterpolationMode.BICUBIC),
                t.RandomHorizontalFlip(),
                t.RandomApply([t.ColorJitter(0.4, 0.4, 0.2, 0.1)], 0.8),
                t.RandomGrayscale(0.2),
                t.RandomApply([blur], blurred),
                t.RandomApply([ImageOps.solarize], solarized),
                t.ToTensor(),
                t.Normalize(MEAN, STD),
            ]
        )

    views = [view(SIDE, (0.4, 1), 1), view(SIDE, (0.4, 1), 0.1, 0.2)]
    views += [view(96, (0.05, 0.4), 0.5)] * 8

    def work(round_: int) -> Any:
        seed(round_)
        for paths in task.batches():
            images = [Image.open(path).convert("RGB") for path in paths]
            batch = [torch.stack([transform(image) for image in images]) for transform in views]
        return np.stack(batch[2:], axis=1)

    return work


def detection_samples(task: RecipeTask) -> tuple[Any, list[tuple[str, list[Any]]]]:
    assert task.coco
    coco = coco_contenders.open_with_pycocotools(task.coco)
    return coco, coco_contenders.samples_with_objects(coco, task.coco)


def _detection(task: RecipeTask, steps: list[Any], with_masks: bool) -> Work:
    """torchvision on Pillow's images, pycocotools for masks, and a padded batch with its mask."""
    import torch
    from PIL import Image
    from torchvision import tv_tensors
    from torchvision.transforms import v2

    coco, samples = detection_samples(task)
    to_floats = [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD)]
    transform = v2.Compose([v2.RandomHorizontalFlip(), *steps, *to_floats])

    def read(path: str, objects: list[Any]) -> Any:
        image = Image.open(path).convert("RGB")
        boxes = [annotation["bbox"] for annotation in objects]
        target = [tv_tensors.BoundingBoxes(boxes, format="XYWH", canvas_size=image.size[::-1])]
        if with_masks:
            target.append(tv_tensors.Mask(np.stack([coco.annToMask(a) for a in objects])))
        return transform(image, *target)[0]

    def work(round_: int) -> Any:
        seed(round_)
        for first in range(0, len(samples), task.batch):
            images = [read(*sample) for sample in samples[first : first + task.batch]]
            height, width = (max(image.shape[axis] for image in images) for axis in (1, 2))
            batch = torch.zeros(len(images), 3, height, width)
            padding = torch.ones(len(images), height, width, dtype=torch.bool)
            for row, image in enumerate(images):
                batch[row, :, : image.shape[1], : image.shape[2]] = image
                padding[row, : image.shape[1], : image.shape[2]] = False
        return batch.numpy()

    return work


def _detr(task: RecipeTask) -> Work:
    from torchvision.transforms import v2

    def crop(*inputs: Any) -> Any:
        sides = [random.randint(min(384, side), min(600, side)) for side in inputs[0].size[::-1]]
        return v2.RandomCrop(sides)(*inputs)

    steps = [
        v2.RandomApply([v2.RandomShortestSize([400, 500, 600]), crop]),
        v2.RandomShortestSize(list(range(480, 801, 32)), 1333),
    ]
    return _detection(task, steps, with_masks=False)


def _large_scale_jitter(task: RecipeTask) -> Work:
    from torchvision import tv_tensors
    from torchvision.transforms import v2

    def crop_or_pad(*inputs: Any) -> Any:
        width, height = (min(side, 1024) for side in inputs[0].size)
        pad = v2.Pad([0, 0, 1024 - width, 1024 - height], {tv_tensors.Mask: 0, "others": FILL})
        return pad(v2.RandomCrop([height, width])(*inputs))

    return _detection(task, [v2.ScaleJitter((1024, 1024)), crop_or_pad], with_masks=True)


REFERENCES: dict[str, Callable[[RecipeTask], Work]] = {
    "videomae": _videomae,
    "deit": _deit,
    "dino": _dino,
    "detr": _detr,
    "large_scale_jitter": _large_scale_jitter,
}
