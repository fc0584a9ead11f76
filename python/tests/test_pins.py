"""Seeded configs keep giving the same batches, and stored states keep resuming at their places.

The expected values in tests/formats were written by the release that first had them. Whole numbers
must be equal. Pixels and other real numbers are compared through a few fixed projections, with room
for a CPU that rounds some of them differently.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import ffmpeg
from PIL import Image

import framefeed

FORMATS = Path(__file__).parents[2] / "tests/formats"
COUNT = 12


def pattern(height, width, seed):
    """Blocks of colour, from whole numbers only."""
    blocks = np.random.RandomState(seed).randint(0, 256, (height // 4, width // 4, 3), np.uint8)
    return blocks.repeat(4, 0).repeat(4, 1)


def size_of(number):
    return ((40, 56), (56, 40), (36, 64))[number % 3]


def save(pixels, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


def write_photos(root):
    rows, images, objects = ["path,label,weight"], [], []
    for number in range(COUNT):
        height, width = size_of(number)
        name = f"{'ab'[number // 9]}/{number:02}.png"
        for folder in ("photos", "faulty"):
            save(pattern(height, width, number), root / folder / name)
        save(pattern(height, width, 50 + number)[..., 0] % 3, root / "masks" / name)
        rows.append(f"photos/{name},{number // 9},{1 + number % 4}")
        images.append({"id": number, "file_name": name, "height": height, "width": width})
        for k in range(1 + number % 3):
            x, y, w, h = 3 + 7 * k, 2 + number, 14 + k, 12 + 3 * k
            objects.append(
                {"id": len(objects), "image_id": number, "category_id": 1 + k, "iscrowd": 0}
                | {"bbox": [x, y, w, h], "area": w * h / 2}
                | {"segmentation": [[x, y, x + w, y, x, y + h]]}
            )
    for name in ("a/01.png", "a/04.png", "b/10.png"):
        (root / "faulty" / name).write_text("no image")
    (root / "photos.csv").write_text("\n".join(rows))
    categories = [{"id": 1 + k, "name": name} for k, name in enumerate("xyz")]
    (root / "coco.json").write_text(
        json.dumps({"images": images, "annotations": objects, "categories": categories})
    )


def write_videos(root):
    rows = ["path,start,end"]
    for number in range(3):
        frames = [pattern(*size_of(number), 100 * number + time) for time in range(20)]
        for time, frame in enumerate(frames):
            save(frame, root / f"vos/JPEGImages/{number}/{time:02}.png")
            save(frame[..., 0] % 3, root / f"vos/Annotations/{number}/{time:02}.png")
        video = root / f"videos/{'ab'[number // 2]}/{number}.mkv"
        video.parent.mkdir(parents=True, exist_ok=True)
        # The codec is lossless, so that the pixels do not depend on the encoder's version.
        source = root / f"vos/JPEGImages/{number}/%02d.png"
        ffmpeg("-r", 10, "-i", source, "-c:v", "ffv1", "-pix_fmt", "bgr0", video)
        rows += [f"{video.relative_to(root)},{start},{start + 1}" for start in (0, 0.5, 1)]
    (root / "stretches.csv").write_text("\n".join(rows))


def write_inputs(root):
    write_photos(root)
    write_videos(root)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    root = tmp_path_factory.mktemp("pins")
    write_inputs(root)
    return root


class Patterns:
    def __len__(self):
        return COUNT

    def __getitem__(self, index):
        return {"image": pattern(*size_of(index), index), "label": index % 2}


PHOTOS = {"name": "Images", "root": "photos"}
FAULTY = {"name": "Images", "root": "faulty"}
LISTED = {"name": "Images", "list": "photos.csv"}
COCO = {"name": "Coco", "annotations": "coco.json", "root": "photos"}
MAPS = {"name": "Segmentation", "images": "photos", "masks": "masks"}
STRIDED = {"name": "Strided", "num_frames": 3, "stride": 2}
VIDEOS = {"name": "VideoClips", "root": "videos", "sampler": STRIDED}
STRETCHES = {"name": "VideoClips", "list": "stretches.csv", "sampler": STRIDED}
MIX = {"name": "Mix", "parts": [{"dataset": PHOTOS}, {"dataset": PHOTOS}]}
WEIGHTED_MIX = {"name": "Mix", "parts": [{"dataset": PHOTOS, "weight": w} for w in (1, 3)]}
CROP = [{"name": "RandomResizedCrop", "size": 16}, "RandomHorizontalFlip"]
BUCKETS = {"name": "Buckets", "buckets": [{"size": [16, 24], "batch_size": 4}, {"size": [24, 16]}]}
SHUFFLED = {"dataset": PHOTOS, "shuffle": True}
BUCKETED = {"dataset": PHOTOS, "order": BUCKETS, "transforms": ["FitBucket"]}
GROUPED = {"dataset": COCO, "transforms": [], "group_by_aspect_ratio": True}
TOLERANT = {"dataset": FAULTY, "shuffle": True, "max_error_fraction": 1}
SECOND_RANK = {"rank": 1, "world_size": 2}
VIEWS = [
    {"key": "big", "transforms": CROP},
    {"key": "small", "count": 2, "transforms": [{"name": "RandomResizedCrop", "size": 8}]},
]

# Every order, in each of its spellings. These have a stored state too.
ORDERS = {
    "default": {"dataset": PHOTOS},
    "shuffle_false": {"dataset": PHOTOS, "shuffle": False},
    "sequential": {"dataset": PHOTOS, "order": "Sequential"},
    "shuffle_true": SHUFFLED,
    "shuffle": {"dataset": PHOTOS, "order": "Shuffle"},
    "shuffle_twice": SHUFFLED | {"order": "Shuffle"},
    "weighted": {"dataset": PHOTOS, "order": "Weighted"},
    "balanced": {"dataset": PHOTOS, "order": {"name": "Weighted", "balance_classes": True}},
    "weight_column": {
        "dataset": LISTED,
        "order": {"name": "Weighted", "column": "weight", "samples_per_epoch": 14},
    },
    "mix": {"dataset": MIX, "shuffle": True},
    "weighted_mix": {"dataset": WEIGHTED_MIX},
    "weighted_mix_shuffle": {"dataset": WEIGHTED_MIX, "shuffle": True},
    "weighted_mix_order": {"dataset": WEIGHTED_MIX, "order": "Weighted"},
    "weighted_mix_evaluation": {"dataset": WEIGHTED_MIX, "evaluation": True},
    "group_true": GROUPED,
    "group": {"dataset": COCO, "transforms": [], "order": "GroupByAspectRatio"},
    "group_ranks": GROUPED | SECOND_RANK,
    "buckets": BUCKETED,
    "buckets_shuffle": BUCKETED | {"shuffle": True},
    "buckets_in_order": BUCKETED | {"shuffle": False},
    "buckets_ranks": BUCKETED | SECOND_RANK,
    "repeats": {"dataset": VIDEOS, "shuffle": True, "repeats": {"count": 2}},
    "same_frames": {"dataset": STRETCHES, "repeats": {"count": 2, "same_frames": True}},
    "spread": {"dataset": STRETCHES, "shuffle": True, "repeats": {"count": 3, "spread": True}},
    "stretches": {"dataset": STRETCHES, "shuffle": True},
    "ranks": SHUFFLED | SECOND_RANK,
    "evaluation_ranks": {"dataset": STRETCHES, "evaluation": True} | SECOND_RANK,
    "python": {"dataset": Patterns(), "shuffle": True},
}
WINDOWS = {"name": "VideoWindows", "root": "videos", "num_frames": 4, "step": 3}
BUDGET = {"name": "Budget", "column": "weight", "limit": 6}
# These came with version 4 of the state.
LATER_ORDERS = {
    "windows_ranks": {"dataset": WINDOWS} | SECOND_RANK,
    "windows_shuffle": {"dataset": WINDOWS, "shuffle": True},
    "runs": {"dataset": STRETCHES, "order": {"name": "Sequential", "runs": 2}},
    "budget": {"dataset": LISTED, "order": BUDGET, "batch_size": 4},
    "budget_padding": {"dataset": LISTED, "order": BUDGET | {"count_padding": True}} | SECOND_RANK,
}
CONFIGS = (
    ORDERS
    | LATER_ORDERS
    | {
        "drop_last": SHUFFLED | {"batch_size": 5, "drop_last": True},
        "padded": SHUFFLED | {"transforms": [], "pad": True},
        "matrices": SHUFFLED | {"matrices": True},
        "colours": SHUFFLED
        | {"transforms": [*CROP, {"name": "ColorJitter", "brightness": 0.4, "contrast": 0.4}]},
        "mix_up": SHUFFLED
        | {"transforms": [*CROP, "ImageToTensor"], "batch_transforms": ["MixUp"]},
        "views": {"dataset": VIDEOS, "transforms": [{"name": "Views", "views": VIEWS}]},
        "coco": {"dataset": COCO, "shuffle": True},
        "coco_steps": {
            "dataset": COCO | {"flip_ratio": 0.5, "mean": [9, 8, 7], "std": [1, 1, 1]},
            "transforms": [],
        },
        "segmentation": {"dataset": MAPS, "shuffle": True},
        "vos": {"dataset": {"name": "Vos", "root": "vos", "sampler": STRIDED}, "batch_size": 1},
        "mosaic": {"dataset": {"name": "Mosaic", "size": 24, "dataset": COCO}, "transforms": []},
        "mosaic_of_maps": {"dataset": {"name": "Mosaic", "size": 24, "p": 0.6, "dataset": MAPS}},
        "replace": TOLERANT | {"on_error": "replace"},
        "replace_ranks": TOLERANT | {"on_error": "replace", "repeats": {"count": 2}} | SECOND_RANK,
        "replace_buckets": TOLERANT | BUCKETED | {"dataset": FAULTY, "on_error": "replace"},
        "skip": TOLERANT | {"on_error": "skip"},
        "skip_ranks": TOLERANT | {"on_error": "skip", "batch_size": 1} | SECOND_RANK,
    }
)


def loader_of(name):
    defaults = {"transforms": CROP, "batch_size": 2, "seed": 7, "threads": 2}
    return framefeed.Loader(defaults | CONFIGS[name])


def indices_of(batches):
    return " | ".join(" ".join(map(str, batch["index"])) for batch in batches)


def summary_of(batches, key):
    """A hash of a field's shapes and whole numbers, and projections of its other numbers."""
    arrays = [np.asarray(row) for batch in batches for row in batch[key]]
    exact = hashlib.sha256(str([(array.dtype.name, array.shape) for array in arrays]).encode())
    numbers = np.concatenate([array.ravel() for array in arrays]).astype(float)
    if arrays[0].dtype.kind != "f" and key not in ("image", "video", "rgb", "big", "small"):
        exact.update(numbers.astype("<i8").tobytes())
        return [exact.hexdigest()[:12]]
    # Each projection has the spread 1 when the numbers are replaced by unrelated ones.
    signs = np.random.RandomState(0).choice([-1, 1], (3, len(numbers)))
    projections = signs @ numbers / max(np.linalg.norm(numbers), 1)
    return [exact.hexdigest()[:12], *projections.round(4).tolist()]


def stored(name):
    return json.loads((FORMATS / name).read_text())


@pytest.mark.parametrize("name", CONFIGS)
def test_a_seeded_config_gives_the_batches_that_it_always_gave(inputs, monkeypatch, name):
    monkeypatch.chdir(inputs)
    expected = stored("batches_v1.json")[name]
    loader = loader_of(name)
    batches = [*loader, *loader]
    assert indices_of(batches) == expected.pop("index")
    for key, (exact, *projections) in expected.items():
        found_exact, *found = summary_of(batches, key)
        assert found_exact == exact, key
        assert found == pytest.approx(projections, abs=0.005), key


@pytest.mark.parametrize(
    ("name", "version"),
    [(name, 3) for name in ORDERS] + [(name, 4) for name in ORDERS | LATER_ORDERS],
)
def test_a_stored_state_of_every_order_resumes_at_its_place(inputs, monkeypatch, name, version):
    monkeypatch.chdir(inputs)
    expected = stored(f"loader_states_v{version}.json")[name]
    loader = loader_of(name)
    loader.load_state_dict(expected["state"])
    assert indices_of(loader) == expected["rest"]
