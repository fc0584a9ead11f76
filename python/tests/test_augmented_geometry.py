"""On random chains of moves, a box, a mask and a keypoint must stay on their object."""

import numpy as np
import pytest

import framefeed

MOVES = [
    {"name": "RandomHorizontalFlip"},
    {"name": "RandomVerticalFlip"},
    {"name": "Pad", "padding": [3, 9, 0, 5]},
    {"name": "ScaleJitter", "target_size": 200, "scale_range": [0.8, 1.5]},
    {"name": "RandomShortestSize", "min_size": [150, 190], "max_size": 260},
    {"name": "RandomSizeCrop", "min_size": 110, "max_size": 170},
    {"name": "FixedSizeCrop", "size": [130, 190]},
    {"name": "RandomIoUCrop", "min_scale": 0.7},
    {"name": "RandomZoomOut", "side_range": [1, 1.3]},
    {"name": "SanitizeBoundingBoxes"},
]
WARPS = [
    {
        "name": "RandomAffine",
        "degrees": 40,
        "translate": [0.1, 0.1],
        "scale": [0.8, 1.3],
        "shear": 15,
    },
    {"name": "RandomPerspective", "distortion_scale": 0.4, "p": 1},
    {"name": "RandomRotation", "degrees": 180, "interpolation": "bicubic"},
    {"name": "RandomRotation", "degrees": 180, "expand": True, "interpolation": "bilinear"},
]
# Each object is a rectangle that is lit in a channel of its own.
BOXES = np.array([[40, 30, 90, 70], [100, 60, 140, 120], [20, 90, 70, 130]], np.float32)


class Rectangles:
    def __len__(self):
        return 4

    def __getitem__(self, index):
        masks = np.zeros((3, 150, 170), np.uint8)
        for mask, (left, top, right, bottom) in zip(masks, BOXES.astype(int), strict=True):
            mask[top:bottom, left:right] = 1
        centres = np.column_stack([(BOXES[:, :2] + BOXES[:, 2:]) / 2, [2, 2, 2]])
        return {
            "image": framefeed.Image(255 * np.dstack(masks)),
            "boxes": framefeed.Boxes(BOXES),
            "labels": np.arange(3),
            "masks": framefeed.Masks(masks),
            "keypoints": framefeed.Keypoints(centres[:, None].astype(np.float32)),
        }


def near(mask, reach):
    """The pixels within `reach` of one of the mask's."""
    for axis in (0, 1):
        padded = np.pad(mask, [(reach, reach) if a == axis else (0, 0) for a in (0, 1)])
        mask = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis).any(axis=-1)
    return mask


@pytest.mark.parametrize("seed", range(60))
def test_annotations_stay_on_their_objects(seed):
    rng = np.random.default_rng(seed)
    choices = MOVES + WARPS * (seed % 2)
    steps = [choices[number] for number in rng.integers(len(choices), size=4)]
    dataset = framefeed.Dataset({"dataset": Rectangles(), "transforms": steps, "seed": seed})
    for sample in dataset:
        rows = [sample[key] for key in ("labels", "boxes", "masks", "keypoints")]
        for label, box, mask, [(x, y, visibility)] in zip(*rows, strict=True):
            lit = sample["image"][..., label] > 127
            mask = mask.astype(bool)
            # Slivers at the picture's edge are too thin to judge.
            if mask.sum() < 200:
                continue
            assert (lit & ~near(mask, 3)).sum() + (mask & ~near(lit, 3)).sum() < 0.02 * mask.sum()
            lit_rows, lit_columns = np.nonzero(lit)
            extent = [lit_columns.min(), lit_rows.min(), lit_columns.max() + 1, lit_rows.max() + 1]
            margins = (extent - box) * [1, 1, -1, -1]
            assert margins.min() > -2
            # After a warp a box holds the turned box, which is more than its object.
            assert margins.max() < 2 or any(step in WARPS for step in steps)
            assert (
                not visibility
                or near(lit, 2)[min(int(y), len(lit) - 1), min(int(x), lit.shape[1] - 1)]
            )
