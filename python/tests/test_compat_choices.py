"""The arguments by which the compatible classes settle what a file leaves open."""

import numpy as np
import pytest
from coco_reference import NORM, write_dataset
from numpy.testing import assert_array_equal
from PIL import Image, ImageFilter

import framefeed
from framefeed.compat import mmdet, xmem


def test_crowds(tmp_path):
    path = write_dataset(tmp_path, [(40, 50)], [{"image_id": 0, "iscrowd": 1}] * 2)
    arguments = path, tmp_path, (50, 40), NORM
    with pytest.raises(framefeed.ConfigError, match="set `crowds`"):
        mmdet.CocoDataset(*arguments)
    assert len(mmdet.CocoDataset(*arguments, crowds="objects")[0]["gt_bboxes"].data) == 2
    assert len(mmdet.CocoDataset(*arguments, test_mode=True)) == 1
    with pytest.raises(framefeed.ConfigError, match="ignore or objects, not 'keep'"):
        mmdet.CocoDataset(*arguments, crowds="keep")


def test_boxes_drawn_on(tmp_path):
    path = write_dataset(tmp_path, [(40, 50)], [{"image_id": 0}])
    stored, exif = Image.open(tmp_path / "0.png").copy(), Image.Exif()
    exif[274] = 3
    stored.save(tmp_path / "0.png", exif=exif)

    def image(**options):
        item = mmdet.CocoDataset(path, tmp_path, (50, 40), {}, **options)[0]
        return np.asarray(item["img"].data).transpose(1, 2, 0)

    with pytest.raises(framefeed.Error, match="set boxes_drawn_on"):
        image()
    assert_array_equal(image(boxes_drawn_on="stored"), stored)
    assert_array_equal(image(boxes_drawn_on="upright"), np.rot90(stored, 2))


def test_soft_edges(tmp_path):
    hard = Image.new("L", (64, 48))
    hard.paste(255, (10, 10, 40, 30))
    soft = hard.filter(ImageFilter.BoxBlur(1))
    soft.save(tmp_path / "0.png")
    with pytest.raises(framefeed.Error, match="set soft_edges"):
        xmem.VideoReader("v", tmp_path, tmp_path)[0]
    reader = xmem.VideoReader("v", tmp_path, tmp_path, soft_edges="threshold")
    assert_array_equal(reader[0]["mask"], 255 * (np.array(soft) >= 128))
