"""What a COCO sample should be, from pycocotools, OpenCV and NumPy alone."""

import json

import cv2
import numpy as np
from conftest import photo
from pycocotools import mask as mask_tools

NORM = {"mean": [123.675, 116.28, 103.53], "std": [58.395, 57.12, 57.375], "to_rgb": True}


def mask_of(annotation, height, width):
    shape = annotation["segmentation"]
    if isinstance(shape, list):
        shape = mask_tools.merge(mask_tools.frPyObjects(shape, height, width))
    elif isinstance(shape["counts"], list):
        shape = mask_tools.frPyObjects(shape, height, width)
    return mask_tools.decode(shape)


def split(coco, image_id):
    """The objects and the crowds."""
    kept = [a for a in coco.imgToAnns[image_id] if not a.get("ignore") and min(a["bbox"][2:]) >= 1]
    return [a for a in kept if not a["iscrowd"]], [a for a in kept if a["iscrowd"]]


def view(path, scale, flip, divisor):
    """The normalised image, its size before padding, and the factor."""
    image = cv2.imread(str(path))
    factor = min(max(scale) / max(image.shape[:2]), min(scale) / min(image.shape[:2]))
    size = [int(side * factor + 0.5) for side in image.shape[:2]]
    image = cv2.resize(image, size[::-1], interpolation=cv2.INTER_LINEAR)[..., ::-1]
    image = (image.astype(np.float32) - np.float32(NORM["mean"])) / np.float32(NORM["std"])
    return placed(image.transpose(2, 0, 1), flip, divisor), size, factor


def placed(planes, flip, divisor):
    height, width = planes.shape[1:]
    return np.pad(
        planes[..., ::-1] if flip else planes,
        [(0, 0), (0, -height % divisor), (0, -width % divisor)],
    )


def masks(objects, info, size, flip, divisor):
    planes = [
        cv2.resize(
            mask_of(a, info["height"], info["width"]), size[::-1], interpolation=cv2.INTER_NEAREST
        )
        for a in objects
    ]
    return placed(np.stack(planes), flip, divisor)


def inclusive_boxes(annotations, size, factor, flip):
    corners = np.float32(
        [[x, y, x + w - 1, y + h - 1] for x, y, w, h in (a["bbox"] for a in annotations)]
    ).reshape(-1, 4) * np.float32(factor)
    if flip:
        corners[:, [0, 2]] = size[1] - corners[:, [2, 0]] - 1
    return corners.clip(0, np.float32(size[::-1] * 2))


def half_open_boxes(annotations, info, size, flip):
    corners = np.float32(
        [[x, y, x + w, y + h] for x, y, w, h in (a["bbox"] for a in annotations)]
    ).reshape(-1, 4)
    corners *= np.float32([size[1] / info["width"], size[0] / info["height"]] * 2)
    if flip:
        corners[:, [0, 2]] = size[1] - corners[:, [2, 0]]
    return corners


def level_error(image, reference):
    assert tuple(image.shape) == reference.shape
    return (np.abs(np.asarray(image) - reference) * np.float32(NORM["std"])[:, None, None]).max()


def write_dataset(folder, sizes, annotations, dog=9):
    """An image of each (height, width), with ids from 0. Annotations get what they lack."""
    images = []
    for number, (height, width) in enumerate(sizes):
        images.append(
            {"id": number, "file_name": f"{number}.png", "height": height, "width": width}
        )
        cv2.imwrite(str(folder / f"{number}.png"), photo(height, width, number))
    usual = {
        "category_id": 7,
        "bbox": [2, 3, 10, 12],
        "area": 50,
        "iscrowd": 0,
        "segmentation": [[2, 3, 12, 3, 12, 15]],
    }
    content = {
        "images": images,
        "annotations": [
            usual | {"id": number + 1} | given for number, given in enumerate(annotations)
        ],
        "categories": [{"id": 7, "name": "cat", "skeleton": [[1, 2]]}, {"id": dog, "name": "dog"}],
    }
    (folder / "coco.json").write_text(json.dumps(content))
    return folder / "coco.json"


def write_small_dataset(folder):
    """Images of three sizes, with one, two and one objects."""
    annotations = [{"image_id": image} for image in (0, 1, 1, 2)]
    return write_dataset(folder, [(40, 50), (60, 40), (45, 45)], annotations)
