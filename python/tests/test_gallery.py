"""The manual's gallery shows every transform, as the product gives it today."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import mean_error
from PIL import Image

import framefeed

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
GALLERY = runpy.run_path(ROOT / "tools/gallery.py")
REGISTERED = {*framefeed.registry.names("transform"), *framefeed.registry.names("batch transform")}

# A new transform needs a result in the gallery unless it belongs to one of these kinds.
ONLY_RUN_OTHERS = """Compose DuringEpochs Identity KeepObjects Paired RandomApply RandomChoice
    RandomOrder"""
CHANGE_NO_PICTURE = """ConvertBoundingBoxFormat PaddingMask Rename RenameMeta Select TemplateStr
    TensorToGPU ToNumpy ToTensor"""
LOAD_FILES = """DecodeVideoToTensor LoadCvImageFromFile LoadImageFromFile LoadImageFromFileList
    LoadPILImageFromFile LoadVideoFromFile LoadVideoFromFrameList"""
OTHER_NAMES = """CenterCropVideo NormalizeVideo RandomHorizontalFlipVideo RandomResizedCropVideo
    ResizeVideo"""


def test_every_transform_that_changes_pictures_has_a_result():
    shown = set(re.findall(r"^\| \[`(\w+)`\]", (DOCS / "transforms.md").read_text(), re.M))
    exempt = f"{ONLY_RUN_OTHERS} {CHANGE_NO_PICTURE} {LOAD_FILES} {OTHER_NAMES}".split()
    assert REGISTERED - shown == set(exempt)


def test_every_transform_is_listed_once():
    listed = re.findall(r"\[`(\w+)`\]\(reference", (DOCS / "transforms.md").read_text())
    assert sorted(listed) == sorted(REGISTERED | {"Mosaic"})


@pytest.mark.parametrize("section", GALLERY["SECTIONS"], ids=lambda section: section.title)
def test_each_result_differs_from_its_input(section):
    for step in section.steps:
        given = section.given or step.given
        before = type(step)("Identity", after=step.after)
        unchanged = next(GALLERY["batches_of"](before, given))
        assert any(
            not np.array_equal(batch[key][0], unchanged[key][0])
            for batch in GALLERY["batches_of"](step, given)
            for key in unchanged.keys() & {"image", "video", "boxes"}
        ), step.name


def test_the_gallery_is_current(tmp_path):
    remedy = "run `python tools/gallery.py`"
    GALLERY["write"](tmp_path)
    assert (tmp_path / "transforms.md").read_text() == (DOCS / "transforms.md").read_text(), remedy
    names = sorted(path.name for path in (DOCS / "gallery").iterdir())
    assert sorted(path.name for path in (tmp_path / "gallery").iterdir()) == names, remedy
    for name in names:
        made, kept = (np.asarray(Image.open(root / "gallery" / name)) for root in (tmp_path, DOCS))
        # Another processor's kernels may round a level differently.
        assert mean_error(made, kept) < 0.5, f"{name}: {remedy}"
