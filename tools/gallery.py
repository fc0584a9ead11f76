"""Writes docs/transforms.md and its pictures, by running each transform in a loader.

Usage: python tools/gallery.py. It needs framefeed, Pillow and PyYAML.
"""

import dataclasses
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import framefeed

DOCS = Path(__file__).parents[1] / "docs"
HEIGHT, WIDTH = 96, 144
DRAWS, FRAMES, GAP, TILES_IN_ROW = 3, 4, 6, 5
HOUSE = [(18, 80), (18, 50), (41, 28), (64, 50), (64, 80)]
TREE = [(94, 76), (110, 38), (126, 76)]

Pixels: TypeAlias = NDArray[np.uint8]


@dataclasses.dataclass
class Step:
    """A transform, with its options as a config writes them."""

    name: str
    options: str = ""
    given: str = "image"  # The input: "image", "boxes" for an image with objects, or "video".
    after: str = ""  # A step that must come first for this one to have anything to do.
    keys: dict[str, Any] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass
class Section:
    title: str
    text: str
    steps: list[Step]
    given: str = ""  # It replaces that of each step.
    shows_numbers: bool = False


_TURN = "{name: RandomRotation, degrees: 40}"
_BUCKET = {"order": {"name": "MultiScale", "sizes": [72]}}

SECTIONS = [
    Section(
        "Size",
        "`FitBucket` takes its size from the [order](batches.md#buckets), here 72 by 72.",
        [
            Step("Resize", "size: 64"),
            Step("ResizeWithin", "scales: [[100, 80]]"),
            Step("ResizeToBudget", "multiple: 28, max_pixels: 6000"),
            Step("RandomShortestSize", "min_size: [48, 64, 80, 96]"),
            Step("ScaleJitter", "target_size: 96, scale_range: [0.5, 1.5]"),
            Step("Letterbox", "size: 96"),
            Step("FitBucket", keys=_BUCKET),
        ],
        given="boxes",
    ),
    Section(
        "Crops and padding",
        "Boxes are clipped, and an object that leaves the picture is dropped. `FiveCrop` and "
        "`TenCrop` give an axis of views, which masks follow but boxes cannot.",
        [
            Step("CenterCrop", "size: 80", "boxes"),
            Step("RandomCrop", "size: 72", "boxes"),
            Step("RandomResizedCrop", "size: 96", "boxes"),
            Step("RandomSizeCrop", "min_size: 48, max_size: 120", "boxes"),
            Step("FixedSizeCrop", "size: 112", "boxes"),
            Step("RandomIoUCrop", "sampler_options: [0.3]", "boxes"),
            Step("FiveCrop", "size: 64"),
            Step("TenCrop", "size: 64"),
            Step("Pad", "padding: 16, padding_mode: reflect", "boxes"),
            Step("PadToMultiple", "multiple: 64", "boxes"),
            Step("RandomZoomOut", "side_range: [1, 1.5], p: 1", "boxes"),
        ],
    ),
    Section(
        "Flips and warps",
        "A warped box holds its four warped corners, and so is loose.",
        [
            Step("RandomHorizontalFlip", "p: 1"),
            Step("RandomVerticalFlip", "p: 1"),
            Step("RandomRotation", "degrees: 40"),
            Step("RandomAffine", "degrees: 10, scale: [0.6, 1.2], shear: 20"),
            Step("RandomPerspective", "p: 1"),
        ],
        given="boxes",
    ),
    Section(
        "Boxes",
        "These [clean up](detection.md#cleaning-up-after-crops-and-warps) after a move.",
        [
            Step("FitBoxesToMasks", after=_TURN),
            Step(
                "SanitizeBoundingBoxes", "min_visibility: 0.6", after="{name: CenterCrop, size: 80}"
            ),
        ],
        given="boxes",
    ),
    Section(
        "Colour",
        "Most of these need 8-bit pictures, so they come before the step that makes floats.",
        [
            Step("ColorJitter", "brightness: 0.4, contrast: 0.4, hue: 0.2"),
            Step("RandomPhotometricDistort"),
            Step("RandomHSV"),
            Step("RandomChannelPermutation"),
            Step("Grayscale"),
            Step("RandomGrayscale", "p: 1"),
            Step("RandomInvert", "p: 1"),
            Step("RandomPosterize", "bits: 2, p: 1"),
            Step("RandomSolarize", "p: 1"),
            Step("RandomSolarizeAdd", "addition: 80, p: 1"),
            Step("RandomAutocontrast", "p: 1"),
            Step("RandomEqualize", "p: 1"),
            Step("RandomAdjustSharpness", "sharpness_factor: 6, p: 1"),
            Step("GaussianBlur", "sigma: [0.5, 3]"),
            Step("GaussianNoise"),
            Step("RandomErasing", "p: 1"),
        ],
    ),
    Section(
        "Policies",
        "A policy draws a few changes of colour and geometry for each sample. `RandAugment` takes "
        "timm's string or torchvision's keys.",
        [
            Step("RandAugment", "policy: rand-m9-n3-mstd0.5-inc1"),
            Step("TrivialAugmentWide"),
            Step("AutoAugment"),
            Step("AugMix", "severity: 8"),
        ],
    ),
    Section(
        "Clips and views",
        "The first two get the clip, and show the frames of one result.",
        [
            Step("UniformTemporalSubsample", "num_samples: 2", "video"),
            Step("PerFrame", "transforms: [{name: ColorJitter, hue: 0.3}]", "video"),
            Step(
                "Views",
                "views: [{key: image, count: 4, transforms: [{name: RandomCrop, size: 56}]}]",
            ),
        ],
    ),
    Section(
        "Across samples",
        "`MixUp` goes under `batch_transforms`, and here mixes the picture with itself upside "
        "down. `Mosaic` is a dataset that wraps another.",
        [Step("MixUp", "alpha: 4, cutmix_alpha: 4"), Step("Mosaic", "size: 72", "boxes")],
    ),
    Section(
        "Types and values",
        "These change a picture's numbers and the order of its axes, but not what it shows.",
        [
            Step("ImageToTensor"),
            Step("VideoToTensor", given="video"),
            Step("Normalize", "mean: 0.45, std: 0.225", after="ImageToTensor"),
            Step("NormalizeLevels", "mean: 127.5, std: 127.5"),
            Step("ToImage"),
            Step("ToDtype", "dtype: float32, scale: true"),
            Step("RGB", after="Grayscale"),
        ],
        shows_numbers=True,
    ),
    Section(
        "For scepter's configs",
        "These exist for [scepter's lists](configs.md#scepters-lists). A sample's `meta` can steer "
        "all but the last.",
        [
            Step("FlexibleResize", "size: 64"),
            Step("FlexibleCenterCrop", "size: 80"),
            Step("FlexibleCropXL", "size: 72"),
            Step("AutoResizedCropVideo", "size: 72, scale: [0.5, 0.8]", "video"),
            Step("ColorJitterGeneral", "brightness: 0.4, hue: 0.2"),
        ],
    ),
]

# Each name in braces becomes a link to the reference.
WITHOUT_PICTURES = """\
## Steps without a picture of their own

Some steps only decide how others run. {Compose} applies its steps in order, {RandomOrder} in a
random order, {RandomApply} all or none of them, and {RandomChoice} one or several.
{DuringEpochs} limits them to some epochs, {KeepObjects} undoes them if they lose an object, and
{Paired} keeps [pictures of two scales](maps.md#pairs-of-two-scales) aligned. {Identity} does
nothing.

Others work on a sample's fields. {Select} keeps some, {Rename} and {RenameMeta} rename them,
{ConvertBoundingBoxFormat} writes boxes in a model's form, and {PaddingMask} adds a mask of the
padding.

The rest are scepter's:

- {LoadImageFromFile}, {LoadImageFromFileList}, {LoadPILImageFromFile}, {LoadCvImageFromFile},
  {LoadVideoFromFile}, {LoadVideoFromFrameList} and {DecodeVideoToTensor} load the paths in `meta`.
- {TemplateStr} fills a text in, and {ToTensor}, {ToNumpy} and {TensorToGPU} convert fields.
- {ResizeVideo}, {CenterCropVideo}, {RandomResizedCropVideo}, {RandomHorizontalFlipVideo} and
  {NormalizeVideo} are steps from above with `video` as their default key.
"""

OPENING = f"""\
# Transforms

<!-- `python tools/gallery.py` writes this page and its pictures. Do not edit. -->

This page lists every transform, and shows what it does to one picture. Each name leads to its
options, and [Augmentation](augmentation.md) puts them together. A config names them in order:

```yaml
transforms:
  - {{name: RandomResizedCrop, size: 96}}
  - {{name: RandomHorizontalFlip, p: 1}}
```

The input is this picture of {WIDTH} by {HEIGHT} pixels, with two boxes where a step moves them, or
this clip:

![The picture with its boxes](gallery/picture.jpg) ![The clip's frames](gallery/clip.jpg)

A loader made every result, and each is shown at its own size. A random step shows up to {DRAWS}
draws.
"""


def scene(frame: int = 0) -> Pixels:
    """A house and a tree in muted colours, under a sun that moves with the frame's number."""
    fine = 4  # Pillow draws without antialiasing, so the scene is drawn larger and then reduced.
    sky = np.linspace((70, 120, 190), (200, 200, 185), HEIGHT * fine).astype(np.uint8)
    image = Image.fromarray(np.repeat(sky[:, None], WIDTH * fine, axis=1))
    draw = ImageDraw.Draw(image)

    def scaled(*numbers: int) -> list[int]:
        return [number * fine for number in numbers]

    sun = 122 - 22 * frame
    draw.ellipse(scaled(sun - 10, 6, sun + 10, 26), (215, 195, 80))
    draw.ellipse(scaled(50, 56, 200, 130), (110, 150, 85))
    draw.rectangle(scaled(0, 72, WIDTH, HEIGHT), (85, 130, 70))
    draw.rectangle(scaled(18, 50, 64, 80), (205, 185, 150))
    draw.polygon(scaled(18, 50, 41, 28, 64, 50), (170, 65, 55))
    draw.rectangle(scaled(24, 60, 35, 80), (95, 65, 50))
    for left in 43, 51:
        for top in 56, 64:
            draw.rectangle(scaled(left, top, left + 6, top + 6), (60, 95, 150))
    draw.polygon(scaled(*(number for corner in TREE for number in corner)), (45, 90, 60))
    for left in range(70, WIDTH, 6):
        draw.rectangle(scaled(left, 82, left + 2, 92), (210, 205, 195))
    return np.asarray(image.reduce(fine))


def sample_of(given: str) -> dict[str, Any]:
    if given == "video":
        return {"video": np.stack([scene(frame) for frame in range(FRAMES)])}
    if given == "image":
        return {"image": scene(), "label": 0}
    masks = []
    for outline in HOUSE, TREE:
        mask = Image.new("L", (WIDTH, HEIGHT))
        ImageDraw.Draw(mask).polygon(outline, 1)
        masks.append(np.asarray(mask))
    boxes = [[*np.min(outline, 0), *np.max(outline, 0)] for outline in (HOUSE, TREE)]
    return {"image": scene(), "boxes": np.array(boxes), "masks": np.stack(masks)}


def batches_of(step: Step, given: str) -> Iterator[dict[str, Any]]:
    """One batch for each draw."""
    component = {"name": step.name} | yaml.safe_load(f"{{{step.options}}}")
    sample = sample_of(given)
    # The first draws of this seed lie far apart, and so show a step's range.
    config: dict[str, Any] = {"dataset": [sample], "seed": 1, "threads": 1} | step.keys
    if step.name == "Mosaic":
        config["dataset"] = component | {"dataset": [sample]}
    elif step.name == "MixUp":
        config["dataset"] = [sample, {"image": scene()[::-1, ::-1], "label": 1}]
        config |= {"batch_transforms": [component | {"num_classes": 2}], "batch_size": 2}
    else:
        config["transforms"] = [*yaml.safe_load(f"[{step.after}]"), component]
    loader = framefeed.Loader(config)
    for _ in range(DRAWS):
        yield next(iter(loader))


def picture_in(batch: dict[str, Any]) -> Any:
    return batch["video" if "video" in batch else "image"][0]


def tile_of(pixels: Pixels, boxes: Any = ()) -> Image.Image:
    tile = Image.fromarray(np.broadcast_to(pixels, (*pixels.shape[:2], 3)).copy())
    for left, top, right, bottom in np.round(boxes):
        corners = left, top, max(left, right - 1), max(top, bottom - 1)
        ImageDraw.Draw(tile).rectangle(corners, outline=(255, 0, 255))
    return tile


def tiles_of(step: Step, given: str) -> list[Image.Image]:
    """The frames or views of the first draw, or else the draws that differ."""
    tiles: list[Image.Image] = []
    for batch in batches_of(step, given):
        pixels = picture_in(batch)
        if pixels.ndim == 4:
            return [tile_of(frame) for frame in pixels]
        tile = tile_of(pixels, batch["boxes"][0] if "boxes" in batch else ())
        if tile not in tiles:
            tiles.append(tile)
    return tiles


def strip_of(tiles: list[Image.Image]) -> Image.Image:
    rows = [tiles[first : first + TILES_IN_ROW] for first in range(0, len(tiles), TILES_IN_ROW)]
    height = max(tile.height for tile in tiles) + GAP
    width = max(sum(tile.width + GAP for tile in row) for row in rows)
    strip = Image.new("RGB", (width - GAP, height * len(rows) - GAP), "white")
    for number, row in enumerate(rows):
        left = 0
        for tile in row:
            strip.paste(tile, (left, number * height))
            left += tile.width + GAP
    return strip


class _Links(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return f"[`{name}`](reference.md#{name.lower()})"


def write(docs: Path) -> None:
    folder = docs / "gallery"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    def save(name: str, tiles: list[Image.Image]) -> None:
        strip_of(tiles).save(folder / f"{name}.jpg", quality=88, subsampling=0, optimize=True)

    save("picture", [tile_of(scene(), sample_of("boxes")["boxes"])])
    save("clip", [tile_of(scene(frame)) for frame in range(FRAMES)])
    lines = [OPENING]
    for section in SECTIONS:
        lines += [f"## {section.title}\n\n{section.text}\n", "| Step | Result |", "|---|---|"]
        for step in section.steps:
            given = section.given or step.given
            if section.shows_numbers:
                pixels = picture_in(next(batches_of(step, given)))
                result = f"{pixels.dtype} {pixels.shape}, {pixels.min():.3g} to {pixels.max():.3g}"
            else:
                save(step.name, tiles_of(step, given))
                result = f"![{step.name}](gallery/{step.name}.jpg)"
            options = f"<br>`{step.options}`" if step.options else ""
            after = f"<br>after `{step.after}`" if step.after else ""
            lines.append(f"| {_Links()[step.name]}{options}{after} | {result} |")
        lines.append("")
    lines.append(WITHOUT_PICTURES.format_map(_Links()))
    (docs / "transforms.md").write_text("\n".join(lines))


if __name__ == "__main__":
    write(DOCS)
