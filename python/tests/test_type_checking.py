"""What `mypy --strict` makes of users' programs."""

import re
import subprocess
import sys

from peers import needs_peers
from typed_recipes import RECIPES, ROOT, source_of

pytestmark = needs_peers

PRELUDE = """
from pathlib import Path
from typing import Any

import numpy as np

import framefeed
import framefeed.torch
from framefeed import Config, Dataset, Loader, batch_transforms, datasets, orders, samplers
from framefeed import transforms as T


class Pairs:
    def __getitem__(self, index: int) -> tuple[Any, int]:
        return None, index


class Episodes:
    def get(self, index: int, rng: np.random.Generator) -> dict[str, float]:
        return {"x": rng.random()}


class Foreign:
    def __call__(self, *inputs: Any) -> Any: ...


def darken(sample: dict[str, Any], rng: np.random.Generator) -> dict[str, Any]:
    return sample


images = datasets.Images(Path("photos"))
"""

RIGHT = [
    'Loader("a.yaml", batch_size=2, cache=None).config.save(Path("b.yaml"))',
    'Loader({"dataset": images, "transforms": ["Identity"]})',
    "Dataset(dataset=Pairs(), transforms=Foreign())",
    "Loader(dataset=Episodes(), transforms=[darken, T.Resize(8), Foreign(), lambda s: s])",
    'Loader(dataset=[{"x": 1}], batch_transforms=[batch_transforms.MixUp(), lambda batch: batch])',
    "Dataset(dataset=[np.zeros((2, 2, 3), np.uint8)])",
    "datasets.Mosaic(Pairs(), size=640)",
    "datasets.Mix([datasets.Mix.Part(Episodes(), transforms=[darken]), datasets.Mix.Part(images)])",
    'datasets.Images(list=[("a.jpg", 0)], columns={"path": "file"}, classes=Path("train"))',
    'datasets.Segmentation("a", "b", label_map={255: 1})',
    'T.Views([T.Views.View("a", transforms=[Foreign(), [darken, T.Identity()]])])',
    "T.RandomErasing(value=0), T.ResizeWithin([(1333, 640), (1333, 800)])",
    "steps: list[framefeed.options.TransformLike] = [darken, T.Identity()]; T.Compose(steps)",
    'T.Compose([framefeed.registry.Transform({"name": "Darken"})])',
    "stride: int = samplers.Strided(4).stride",
    "framefeed.registry.Sampler(samplers.Uniform(4)), framefeed.check(Config(dataset=images))",
    'framefeed.torch.Loader(dataset=images, order=orders.Weighted(), fields=["a"], device=0)',
]

WRONG = [
    'datasets.Imagse("photos")',
    'Loader(dataset={"name": "Imagse"})',
    'Loader(dataset="photos")',
    "Loader(dataset=images, batchsize=2)",
    'Dataset(dataset=images, seed="1")',
    'Config(dataset=images, on_error="ignore")',
    "framefeed.torch.Loader(dataset=images, shufle=True)",
    "Loader(dataset=T.Resize(8))",
    "Loader(dataset=images, transforms=[images])",
    'Loader(dataset=images, transforms=["Resise"])',
    'Loader(dataset=images, transforms=[{"name": "Resise"}])',
    "Loader(dataset=images, batch_transforms=[T.Identity()])",
    "Loader(dataset=images, order=samplers.Uniform(4))",
    "Loader(dataset=images, repeats=framefeed.Repeats(2, sprad=True))",
    "T.Resize(sise=8)",
    'T.Resize("8")',
    "T.Resize(8.5)",
    'T.Resize(8, interpolation="cubic")',
    "T.Resize(8).sise",
    "T.RandomResizedCrop(8, scale=0.5)",
    "T.CenterCrop()",
    'T.Views([T.Views.View("a", count="2")])',
    'datasets.VideoClips("videos")',
]


def test_mypy_rejects_each_mistake_and_nothing_else(tmp_path):
    lines = [*PRELUDE.splitlines(), *RIGHT, *map(source_of, RECIPES), *WRONG]
    (tmp_path / "program.py").write_text("\n".join(lines))
    # The project's settings are strict, and spare mypy the reading of torch.
    command = [sys.executable, "-m", "mypy", "--config-file", ROOT / "pyproject.toml", "program.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    numbers = re.findall(r"^program\.py:(\d+): error", report, re.M)
    assert {lines[int(number) - 1] for number in numbers} == set(WRONG), report
