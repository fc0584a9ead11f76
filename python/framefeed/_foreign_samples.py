"""Makes fields of what torchvision's datasets give: tuples, PIL images and tv_tensors."""

import dataclasses
import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from framefeed import _native
from framefeed._errors import ConfigError
from framefeed._fields import Boxes, Clip, Image, Keypoints, Masks

_NATIVE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp")
_ONE_NUMBER_MODES = ("L", "I", "F", "I;16", "I;16L", "I;16B")
_MOST_CHANNELS = 4
# In a list under one of these keys, an array of so many axes is a picture.
_AXES_IN_LISTS = {"image": 3, "images": 3, "video": 4, "videos": 4}
_MIGHT_STAY_BEHIND = (
    "a sample's target may hold geometry, in a form that cannot move with the picture; use "
    "torchvision's wrap_dataset_for_transforms_v2, or give a dict of fields"
)


@dataclasses.dataclass
class _Ready:
    """A picture that has been described already."""

    described: _native.Described

    def _describe_for_framefeed(self) -> _native.Described:
        return self.described


def _is(value: object, module: str, name: str) -> bool:
    """No library is imported for this, since a value of its class would have brought it."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_pil(value: object) -> bool:
    return _is(value, "PIL.Image", "Image")


def _is_tv(value: object, name: str) -> bool:
    return _is(value, "torchvision.tv_tensors", name)


def _is_picture(value: Any) -> bool:
    is_field = hasattr(value, "_describe_for_framefeed")
    return is_field or _is_pil(value) or getattr(value, "ndim", 0) in (3, 4)


def photo_file_of(dataset: Any, index: int) -> dict[str, Any] | None:
    """The sample of a plain ImageFolder, or of a Subset of one, with its file still to decode."""
    while type(dataset) is getattr(sys.modules.get("torch.utils.data"), "Subset", None):
        dataset, index = dataset.dataset, int(dataset.indices[index])
    folder = sys.modules.get("torchvision.datasets.folder")
    getitem = getattr(type(dataset), "__getitem__", None)
    if folder is None or getitem is not folder.DatasetFolder.__getitem__:
        return None
    has_own_code = dataset.transform is not None or dataset.target_transform is not None
    if has_own_code or dataset.loader not in (folder.default_loader, folder.pil_loader):
        return None
    path, label = dataset.samples[index]
    if not os.fsdecode(path).lower().endswith(_NATIVE_SUFFIXES):
        return None
    allow_truncated = getattr(sys.modules.get("PIL.ImageFile"), "LOAD_TRUNCATED_IMAGES", False)
    image = _native.describe_stored_image(os.fsdecode(path), bool(allow_truncated))
    return {"image": _Ready(image), "label": label}


def as_fields(sample: Any, dataset: Any) -> Any:
    """A dict of fields, if the sample is a dict, a picture, or a picture with its target."""
    if isinstance(sample, Mapping):
        return {key: _field(key, value) for key, value in sample.items()}
    parts = list(sample) if isinstance(sample, tuple | list) else [sample]
    if not parts or not _is_picture(parts[0]):
        return sample
    is_clip = getattr(parts[0], "ndim", 0) == 4 or type(parts[0]).__name__ == "Clip"
    if is_clip and len(parts) == 3:
        del parts[1]  # A clip's sound differs in length from the next one's, so no batch holds it.
    if len(parts) > 2:
        raise ConfigError(f"a sample has {len(parts)} parts without names; give a dict of fields")
    fields = {"video" if is_clip else "image": as_picture(parts[0])}
    for target in parts[1:]:
        _add(_target_fields(target, parts[0], dataset), fields)
    return fields


def _add(new: dict[str, Any], fields: dict[str, Any]) -> None:
    for key in new.keys() & fields.keys():
        raise ConfigError(f"two parts of a sample would be its '{key}'; give a dict of fields")
    fields.update(new)


def _field(key: str, value: Any) -> Any:
    if _is_tv(value, "BoundingBoxes"):
        return Boxes(_corners(value))
    if _is_tv(value, "Mask"):
        return Masks(value.numpy())
    if _is_tv(value, "KeyPoints"):
        return Keypoints(value.numpy())
    if _is_tv(value, "Image") or _is_tv(value, "Video") or (key == "image" and _is_pil(value)):
        return as_picture(value)
    if isinstance(value, list | tuple) and key in _AXES_IN_LISTS:
        axes = _AXES_IN_LISTS[key]
        if any(getattr(item, "ndim", 0) == axes for item in value):
            return [
                as_picture(item) if getattr(item, "ndim", 0) == axes else item for item in value
            ]
    return value


def listed_pictures(items: list[Any] | tuple[Any, ...]) -> list[Any] | None:
    """The items with each picture of another library described. None if none is a picture."""
    foreign = [_is_pil(item) or _is_tv(item, "Image") or _is_tv(item, "Video") for item in items]
    if not any(foreign) and not any(isinstance(item, Clip | Image | _Ready) for item in items):
        return None
    return [as_picture(item) if flag else item for item, flag in zip(items, foreign, strict=True)]


def _corners(boxes: Any) -> Any:
    if boxes.shape[-1] != 4:
        raise ConfigError("rotated boxes cannot move with their picture")
    from torchvision.transforms.v2.functional import convert_bounding_box_format

    return convert_bounding_box_format(boxes.to(float), new_format="XYXY").numpy()


def as_picture(value: Any) -> Any:
    """Tensors keep their order of axes, and grey images their one channel."""
    if hasattr(value, "_describe_for_framefeed"):
        return value
    if _is_pil(value):
        value = value.convert("L") if value.mode == "1" else value
        return Image(np.asarray(value) if value.mode in _ONE_NUMBER_MODES else value)
    pixels = np.ascontiguousarray(value)
    *_, third, _, last = pixels.shape
    is_tensor = not isinstance(value, np.ndarray)
    layout = _native.Layout.TCHW
    if last <= _MOST_CHANNELS and (third > _MOST_CHANNELS or not is_tensor):
        layout = _native.Layout.THWC
    elif pixels.ndim == 4 and third > _MOST_CHANNELS:
        layout = _native.Layout.CTHW
    return _Ready(_native.describe_picture(_native.Picture(pixels, layout, pixels.ndim == 4)))


def _target_fields(target: Any, picture: Any, dataset: Any) -> dict[str, Any]:
    if target is None:
        return {}
    if _is_pil(target):
        if len(target.getbands()) > 1:
            return {"target": as_picture(target)}
        return {"masks": Masks(np.asarray(target))}
    if _is_tv(target, "BoundingBoxes"):
        return {"boxes": _field("boxes", target)}
    if _is_tv(target, "Mask"):
        return {"masks": _field("masks", target)}
    if _covers(target, picture):
        # Floats with channels are a second picture, as for denoising.
        is_picture = target.ndim > 2 and "float" in str(target.dtype)
        return {"target": as_picture(target)} if is_picture else {"masks": target}
    if isinstance(target, Mapping):
        return _dict_fields(target, picture, dataset)
    if getattr(target, "ndim", 0) > 1:
        raise ConfigError(_MIGHT_STAY_BEHIND)
    if not isinstance(target, tuple | list):
        return {"label": target}
    if _are_coco_objects(target, dataset):
        return _coco_fields(target)
    if any(isinstance(part, Mapping) for part in target):
        raise ConfigError(_MIGHT_STAY_BEHIND)
    if not any(_is_pil(part) or _is_tv(part, "TVTensor") for part in target):
        return {"label": target}
    fields: dict[str, Any] = {}
    for part in target:
        _add(_target_fields(part, picture, dataset), fields)
    return fields


def _size_of(picture: Any) -> tuple[int, ...]:
    if _is_pil(picture):
        return picture.height, picture.width
    shape = tuple(getattr(picture, "shape", (0, 0, 0)))
    return shape[-3:-1] if shape[-1] <= _MOST_CHANNELS < shape[-3] else shape[-2:]


def _covers(target: Any, picture: Any) -> bool:
    """Whether it is an array with a value for each of the picture's pixels."""
    shape = tuple(getattr(target, "shape", ()))
    return _size_of(picture) in (shape[-2:], shape[-3:-1])


def _coco_dataset_in(dataset: Any) -> Any:
    while _is(dataset, "torch.utils.data", "Subset"):
        dataset = dataset.dataset
    is_coco = _is(dataset, "torchvision.datasets", "CocoDetection")
    return dataset if is_coco and not _is(dataset, "torchvision.datasets", "CocoCaptions") else None


def _are_coco_objects(target: Any, dataset: Any) -> bool:
    if not target:
        return _coco_dataset_in(dataset) is not None
    return all(isinstance(o, Mapping) and {"bbox", "category_id"} <= o.keys() for o in target)


def _coco_fields(objects: Any) -> dict[str, Any]:
    boxes = np.array([entry["bbox"] for entry in objects], np.float32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return {
        "boxes": Boxes(boxes),
        "labels": np.array([entry["category_id"] for entry in objects], np.int64),
        "iscrowd": np.array([entry.get("iscrowd", 0) for entry in objects], np.int64),
    }


def _dict_fields(target: Mapping[str, Any], picture: Any, dataset: Any) -> dict[str, Any]:
    if target.keys() == {"annotation"} and "object" in target["annotation"]:
        objects = target["annotation"]["object"]  # As VOCDetection reads them from its XML.
        edges = ("xmin", "ymin", "xmax", "ymax")
        corners = [[float(entry["bndbox"][edge]) for edge in edges] for entry in objects]
        return {"boxes": Boxes(corners), "labels": [entry["name"] for entry in objects]}
    if target.keys() == {"image_id"} and (coco := _coco_dataset_in(dataset)) is not None:
        # torchvision's wrapper leaves out the keys of an image that has no objects.
        empty = _coco_fields([]) | {"masks": Masks(np.zeros((0, *_size_of(picture)), np.uint8))}
        keys = getattr(coco, "_target_keys", None) or ("image_id", "boxes", "labels")
        return {key: {**empty, **target}.get(key, np.zeros(0)) for key in keys}
    if "bbox" in target and "boxes" not in target and not _is_tv(target["bbox"], "BoundingBoxes"):
        raise ConfigError(_MIGHT_STAY_BEHIND)
    return {key: _field(key, value) for key, value in target.items()}
