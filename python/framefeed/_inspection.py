"""The commands `check` and `preview` as functions, for configs that hold Python objects."""

import dataclasses
import json
import logging
import os
import pathlib
import tempfile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._config import ConfigLike, lending, prepare
from framefeed._errors import ConfigError
from framefeed._sources import Path


class Finding(NamedTuple):
    """Something wrong with a file or the config. Its `severity` is "error" or "warning"."""

    severity: str
    kind: str
    path: str
    message: str
    remedy: str


class BucketCount(NamedTuple):
    """The samples that a bucket gives in an epoch. Its `num_frames` is 0 if the sampler decides."""

    height: int
    width: int
    num_frames: int
    samples: int


@dataclasses.dataclass(frozen=True, repr=False)
class Report:
    """What `check` found. It prints as `text`, which is the command's report."""

    samples: int
    errors: int
    warnings: int
    findings: list[Finding]
    text: str
    buckets: list[BucketCount]

    def __repr__(self) -> str:
        return self.text.rstrip()


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Preview:
    """A contact sheet, which a notebook shows. Its `pixels` are uint8 (H, W, 3)."""

    pixels: NDArray[np.uint8]

    def save(self, path: Path) -> None:
        """Writes it as a PNG file."""
        _native.write_png(os.fsdecode(path), self.pixels, [])

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "sheet.png")
            self.save(path)
            return path.read_bytes()


def check(config: ConfigLike) -> Report:
    """Examines every sample of a config, as `framefeed check` does."""
    prepared = prepare(config)
    name = os.fsdecode(config) if isinstance(config, str | os.PathLike) else "the config"
    with lending(prepared.objects):
        text, as_json = _native.check(prepared.message, name)
    report = json.loads(as_json)
    findings = [Finding(**finding) for finding in report["findings"]]
    buckets = [BucketCount(**bucket) for bucket in report["buckets"]]
    return Report(report["samples"], report["errors"], report["warnings"], findings, text, buckets)


def preview(config: ConfigLike, samples: int = 8) -> Preview:
    """Draws a config's first samples with their annotations, as `framefeed preview` does."""
    if samples < 1:
        raise ConfigError(f"a preview needs at least one sample, not {samples}")
    prepared = prepare(config)
    with lending(prepared.objects):
        pixels, errors = _native.preview(prepared.message, samples)
    for error in errors:
        logging.getLogger("framefeed").warning("bad sample: %s", error)
    return Preview(pixels)
