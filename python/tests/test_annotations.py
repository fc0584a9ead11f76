"""Annotations keep their picture, their objects and their frames through every wrapper."""

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import framefeed
from framefeed import Boxes, Clip, Image, Keypoints, Masks, Rows

FLIP = {"name": "RandomHorizontalFlip", "p": 1}
MIDDLE = {"name": "CenterCrop", "size": 8}
OUTER, INNER = [0, 0, 3, 3], [6, 7, 9, 10]  # MIDDLE keeps only INNER of 16 by 16 pixels.


def blank(*frames):
    return np.zeros((*frames, 16, 16, 3), np.uint8)


def batch_of(sample, *steps, **config):
    return next(iter(framefeed.Loader({"dataset": [sample], "transforms": list(steps), **config})))


class Named(list):
    """A dataset that names its classes."""

    def __init__(self, samples, classes):
        super().__init__(samples)
        self.classes = classes


# Scenes have as many frames as objects, and Views make as many views, so no length tells an axis.
COUNT = 3
SIDE = 96
FIT = {"name": "RandomCrop", "size": SIDE}
NAMES = ["ant", "bee", "cow", "doe", "elk"]


def level_of(name):
    return 50 + 40 * NAMES.index(name)


class Scenes:
    """Squares that jump from frame to frame. Red says their class, and green the frame."""

    def __init__(self, rng, is_clip):
        self.classes = [str(name) for name in rng.permutation(NAMES)]
        self.seed = int(rng.integers(1 << 30))
        self.is_clip = is_clip
        self.is_plain = bool(rng.integers(2))

    def __len__(self):
        return 2

    def get(self, index, _):
        rng = np.random.default_rng([self.seed, index])
        labels = rng.permutation(len(NAMES))[:COUNT]
        video = np.zeros((COUNT, SIDE, SIDE, 3), np.uint8)
        boxes = np.zeros((COUNT, COUNT, 4))
        masks = np.zeros((COUNT, COUNT, SIDE, SIDE), bool)
        label_map = np.full((COUNT, SIDE, SIDE), 255)
        for time in range(COUNT):
            for number, cell in enumerate(rng.permutation(9)[:COUNT]):
                top, left = 32 * np.array(divmod(cell, 3)) + 4
                square = slice(top, top + 24), slice(left, left + 24)
                video[time][square] = level_of(self.classes[labels[number]]), 80 * time + 40, 0
                boxes[time, number] = left, top, left + 24, top + 24
                masks[time, number][square] = True
                label_map[time][square] = labels[number]
        centres = (boxes[..., :2] + boxes[..., 2:]) / 2
        points = np.dstack([centres, np.ones((COUNT, COUNT))])[:, :, None]
        kept = slice(None) if self.is_clip else 0
        sample = {
            "video": Clip(video) if self.is_clip else Image(video[0]),
            "labels": labels.astype(np.int16),
            "names": Rows([self.classes[label] for label in labels]),
            "map": Masks(label_map[kept], ignore=255, axes="time" if self.is_clip else None),
        }
        if self.is_clip:
            sample["times"] = Rows(np.arange(COUNT), axes="time")
        geometry = {"boxes": boxes[kept], "masks": masks[kept], "keypoints": points[kept]}
        if self.is_plain:
            return sample | geometry
        kinds = {"boxes": Boxes, "masks": Masks, "keypoints": Keypoints}
        return sample | {key: kinds[key](array) for key, array in geometry.items()}


def random_steps(rng, depth=2):
    """Steps that keep the size and move by whole pixels, so that no rounding adds up."""
    choices = [
        lambda: [{"name": "RandomHorizontalFlip"}],
        lambda: [{"name": "RandomVerticalFlip"}],
        lambda: [{"name": "RandomCrop", "size": SIDE, "padding": 24}],
        lambda: [{"name": "RandomAffine", "degrees": 0, "translate": [0.3, 0.3]}],
        lambda: [lambda sample: dict(sample)],
    ]
    if depth > 0:
        choices += [
            lambda: [{"name": "PerFrame", "transforms": random_steps(rng, depth - 1)}],
            lambda: [{"name": "RandomApply", "transforms": random_steps(rng, depth - 1)}],
        ]
    return [step for _ in range(2) for step in choices[rng.integers(len(choices))]()]


def random_dataset(rng, is_clip, depth=2):
    """A dataset, and the side of its pictures."""
    kind = rng.integers(3) if depth > 0 else 0
    if kind == 0:
        return Scenes(rng, is_clip), SIDE
    if kind == 1:
        inner, side = random_dataset(rng, is_clip, depth - 1)
        return {"name": "Mosaic", "dataset": inner, "size": side, "fill": 0}, 2 * side
    parts = [
        {
            "dataset": random_dataset(rng, is_clip, depth - 1)[0],
            "transforms": [FIT, *random_steps(rng, 1)],
        }
        for _ in range(2)
    ]
    return {"name": "Mix", "parts": parts}, SIDE


def check_view(video, fields, classes, is_clip):
    """Asserts that each annotation lies on pixels of its class, and counts those that it saw."""
    lead = (lambda array: array) if is_clip else (lambda array: array[None])
    video, boxes, masks = lead(video), lead(fields("boxes")), lead(fields("masks"))
    points, label_map = lead(fields("keypoints")), lead(fields("map"))
    names = [classes[label] for label in fields("labels")]
    assert names == fields("names")
    assert boxes.shape[:2] == masks.shape[:2] == points.shape[:2] == (len(video), len(names))
    assert boxes.any(axis=(0, 2)).all()
    seen = 0
    for time, number in np.ndindex(boxes.shape[:2]):
        box, mask = boxes[time, number], masks[time, number]
        if not box.any():
            assert not mask.any()
            continue
        if min(box[2:] - box[:2]) < 5:  # The resize blends the pixels of a sliver.
            continue
        x, y = ((box[:2] + box[2:]) / 2).astype(int)
        assert_allclose(video[time, y, x, :2], [level_of(names[number]), 80 * time + 40], atol=8)
        assert classes[label_map[time, y, x]] == names[number]
        ys, xs = np.nonzero(mask)
        assert_allclose([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1], box, atol=1)
        x, y, visible = points[time, number, 0]
        assert not visible or (box[0] - 1 <= x <= box[2] + 1 and box[1] - 1 <= y <= box[3] + 1)
        seen += 1
    return seen


@pytest.mark.parametrize("is_clip", [False, True])
def test_every_annotation_lies_on_its_object_with_its_label(is_clip):
    seen = dropped = 0
    zoom = {"name": "RandomResizedCrop", "size": SIDE, "scale": [0.6, 1]}
    for seed in range(60):
        rng = np.random.default_rng(seed)
        views = [{"key": "v", "count": COUNT, "transforms": [*random_steps(rng), zoom]}]
        steps = [FIT, *random_steps(rng, 1)]
        steps += [{"name": "Views", "views": views}, {"name": "RandomHorizontalFlip"}]
        config = {"dataset": random_dataset(rng, is_clip)[0], "transforms": steps, "seed": seed}
        classes = framefeed.Dataset(config).classes
        batch = next(iter(framefeed.Loader(config | {"threads": 1, "prefetch": 0})))
        if is_clip:
            assert batch["times"].tolist() == [[0, 1, 2]]
        for view in range(COUNT):

            def fields(key, view=view, batch=batch):
                return batch[f"v_{view}_{key}"][0]

            seen += check_view(batch["v"][0, view], fields, classes, is_clip)
            dropped += len(fields("labels")) < COUNT
    assert seen > 200 and dropped > 3


@pytest.mark.parametrize(
    "labels",
    [[3, 5], (3.5, 5.5), ["cat", "dog"], np.array(["cat", "dog"]), [{"a": 1}, {"b": 2}], range(2)]
    + [np.array([3, 5], kind) for kind in ("u1", "u2", "u8", "i4", "f2", "f8", "O")],
    ids=repr,
)
def test_labels_follow_their_objects_in_any_container(labels):
    sample = {"image": blank(), "boxes": [OUTER, INNER], "labels": labels, "area": [9, 8]}
    batch = batch_of(sample, MIDDLE)
    assert batch["boxes"][0].tolist() == [[2, 3, 5, 6]]
    assert list(batch["labels"][0]) == [labels[1]] and batch["area"] == [[8]]


@pytest.mark.parametrize("value", [-100, 0.5])
def test_plain_masks_that_are_no_labels_are_an_error_only_if_their_picture_moves(value):
    sample = {"image": np.zeros((4, 6, 3), np.uint8), "masks": np.full((4, 6), value)}
    assert np.asarray(batch_of(sample)["masks"][0]).tolist() == sample["masks"].tolist()
    with pytest.raises(framefeed.Error, match="'masks'"):
        batch_of(sample, FLIP)


def test_a_track_is_marked_where_it_is_hidden():
    tracks = [[OUTER, OUTER, INNER], [INNER, OUTER, [np.nan] * 4]]
    sample = {
        "video": blank(2),
        "boxes": Boxes(tracks, rows=["ids", "occluded", "words"]),
        "ids": [10, 11, 12],
        "occluded": np.array([[1, 2, 3], [4, 5, 6]]),
        "words": Rows([["a", "b", "c"], ["d", "e", "f"]], axes=["time", "object"]),
    }
    batch = batch_of(sample, MIDDLE, FLIP)
    hidden, shown = [0, 0, 0, 0], [3, 3, 6, 6]
    assert batch["boxes"][0].tolist() == [[hidden, shown], [shown, hidden]]
    assert batch["ids"] == [[10, 12]] and batch["words"] == [[["a", "c"], ["d", "f"]]]
    assert batch["occluded"][0].tolist() == [[1, 3], [4, 6]]


@pytest.mark.parametrize("wrap", [Boxes, np.array])
@pytest.mark.parametrize("edge", [np.nan, np.inf])
def test_a_box_needs_finite_edges(wrap, edge):
    boxes = [OUTER, [2, 2, edge, 9]]
    with pytest.raises(framefeed.Error, match=f"boxes.*a box has {edge} for an edge"):
        batch_of({"image": blank(), "boxes": wrap(boxes)})
    with pytest.raises(framefeed.Error, match=f"boxes.*a box has {edge} for an edge"):
        batch_of({"image": blank()}, lambda sample: sample | {"boxes": Boxes(boxes)})


def test_a_track_may_have_nan_also_for_a_step_on_each_frame_but_no_infinity():
    copy = {"name": "PerFrame", "transforms": [lambda s: s | {"boxes": np.array(s["boxes"])}]}
    batch = batch_of({"video": blank(2), "boxes": [[INNER], [[np.nan] * 4]]}, copy)
    assert batch["boxes"][0].tolist() == [[list(INNER)], [[0, 0, 0, 0]]]
    with pytest.raises(framefeed.Error, match="inf for an edge"):
        batch_of({"video": blank(2), "boxes": [[INNER], [[2, 2, np.inf, 9]]]})


def test_axes_settle_whether_rows_are_of_frames_or_of_objects():
    masks = np.arange(2).repeat(256).reshape(2, 16, 16)
    sample = {"video": blank(2), "boxes": [OUTER, INNER]}
    with pytest.raises(framefeed.ConfigError, match='axes="time" or axes="object"'):
        batch_of(sample | {"masks": masks})
    for axes, kept in (("time", [0, 1]), ("object", [1])):
        batch = batch_of(sample | {"masks": Masks(masks, axes=axes)}, MIDDLE)
        assert batch["masks"][0][:, 0, 0].tolist() == kept


def test_a_bucket_shortens_whatever_belongs_to_frames():
    tracks = np.zeros((4, 2, 4))
    tracks[:, 0], tracks[3, 1] = INNER, OUTER
    sample = {
        "video": blank(4),
        "boxes": tracks,
        "labels": [7, 8],
        "keypoints": np.arange(8).reshape(4, 1, 2),
        "actions": Rows(np.arange(4), axes="time"),
    }
    order = {"name": "Buckets", "buckets": [{"size": [16, 16], "num_frames": 2, "batch_size": 1}]}
    batch = batch_of(sample, "FitBucket", order=order)
    assert batch["boxes"][0].tolist() == [[INNER], [INNER]] and batch["labels"] == [[7]]
    assert batch["keypoints"][0].tolist() == [[[0, 1]], [[2, 3]]]
    assert batch["actions"].tolist() == [[0, 1]]


def test_empty_lists_are_no_objects_also_in_a_mosaic():
    empty = {"image": blank(), "boxes": [], "labels": [], "masks": [], "keypoints": []}
    full = {"image": blank(), "boxes": [[0, 0, 16, 16]], "labels": np.array([4])}
    full |= {"masks": np.ones((1, 16, 16)), "keypoints": [[[8, 8]]]}
    config = {"dataset": {"name": "Mosaic", "dataset": [empty, full] * 8, "size": 16}}
    counts = set()
    for sample in framefeed.Dataset(config):
        (count,) = {len(sample[key]) for key in ("boxes", "labels", "masks", "keypoints")}
        assert list(sample["labels"]) == [4] * count and sample["masks"].shape[1:] == (32, 32)
        counts.add(count)
    assert len(counts) > 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"boxes": [OUTER], "labels": [1, 2]}, "'boxes' has 1 objects, but 'labels' has 2"),
        ({"boxes": [[OUTER]] * 3}, "rows for 3 frames, but 'video' has 2"),
        ({"boxes": [[8, 8, 2, 2]]}, "not x1, y1, x2 and y2"),
        ({"boxes": [[0.1, 0.1, 0.5, 0.5]]}, "in pixels"),
        ({"boxes": [[OUTER], [OUTER, INNER]]}, "differ in their length"),
        ({"boxes": [Boxes([OUTER])] * 2}, "axis of time"),
        ({"target": {"boxes": Boxes([OUTER])}}, "fields of the sample itself"),
        ({"boxes": [OUTER], "image": blank()}, "the sample has image, video"),
        ({"boxes": Boxes([[OUTER]] * 2, axes=["object", "time"])}, "in that order"),
        ({"boxes": Boxes([OUTER], rows="name"), "name": "x"}, "cannot share its objects"),
        ({"a": Boxes([OUTER]), "b": Boxes([INNER]), "labels": [1]}, "may belong to a or b"),
        ({"boxes": [[OUTER] * 2] * 2, "labels": np.eye(2)}, "frames or of objects"),
    ],
)
def test_what_is_in_doubt_is_an_error(fields, cause):
    with pytest.raises(framefeed.Error, match=cause):
        batch_of({"video": blank(2)} | fields)


def test_a_step_must_keep_a_group_and_a_clip_in_step():
    sample = {"video": blank(2), "boxes": [OUTER, INNER], "labels": [3, 5]}
    with pytest.raises(framefeed.Error, match="'boxes' has 1 objects, but 'labels' has 2"):
        batch_of(sample, lambda s: s | {"boxes": s["boxes"][1:]})
    with pytest.raises(framefeed.Error, match="'times' has rows for 2 frames"):
        batch_of(
            sample | {"times": Rows([0, 1], axes="time")}, lambda s: s | {"video": s["video"][:1]}
        )
    for smaller in (blank(2)[:, ::2, ::2], Clip(blank(2)[:, ::2, ::2])):
        with pytest.raises(framefeed.TransformError, match="left its 'boxes' behind"):
            batch_of(sample, lambda s, smaller=smaller: s | {"video": smaller})

    def add_object(fields):
        fields["labels"].append(6)
        return fields | {"boxes": Boxes([INNER, OUTER, INNER])}

    assert batch_of(sample, add_object, MIDDLE)["labels"] == [[3, 6]]


def pair():
    ys, xs = np.mgrid[:128, :128]
    large = np.dstack([xs, ys, xs]).astype(np.uint8)
    return {"large": Clip(large[None].repeat(2, 0)), "small": Clip(large[None, ::4, ::4])}


def test_pictures_of_different_sizes_get_one_crop_in_proportion():
    step = {"name": "RandomResizedCrop", "size": 8, "interpolation": "nearest"}
    batch = batch_of(pair(), step, repeats={"count": 32}, batch_size=32)
    assert_allclose(batch["large"][:, :1].astype(int), batch["small"], atol=3)
    assert len(np.unique(batch["small"][:, 0, 0, 0, 0])) > 4


@pytest.mark.parametrize(
    "step",
    [MIDDLE, {"name": "RandomCrop", "size": 8}, {"name": "PerFrame", "transforms": [MIDDLE]}],
)
def test_a_crop_of_one_size_cannot_serve_pictures_of_two(step):
    with pytest.raises(framefeed.ConfigError, match="different parts of the scene"):
        batch_of(pair(), step)
    harmless = [FLIP, {"name": "PadToMultiple", "multiple": 48}, {"name": "Resize", "size": 32}]
    assert batch_of(pair(), *harmless, step)["small"].shape == (1, 1, 8, 8, 3)
    assert batch_of(pair(), step | {"input_key": "small"})["large"].shape == (1, 2, 128, 128, 3)


def test_a_mix_renumbers_label_maps(tmp_path):
    parts = []
    for name, classes in (("a", ["sea", "land"]), ("b", ["land", "ice", "sea"])):
        for folder, pixels in (("images", blank()[:1, :3]), ("masks", np.uint8([[0, 1, 255]]))):
            (tmp_path / name / folder).mkdir(parents=True)
            PIL.Image.fromarray(pixels).save(tmp_path / name / folder / "1.png")
        folders = {key: tmp_path / name / key for key in ("images", "masks")}
        parts.append({"dataset": {"name": "Segmentation", "classes": classes, **folders}})
    own = {"image": blank()[:1, :3], "masks": [[0, 1, 0]], "front": Masks([[True, False, True]])}
    parts.append({"dataset": Named([own], ["ice", "sea"])})
    mix = framefeed.Dataset({"dataset": {"name": "Mix", "parts": parts}})
    assert mix.classes == ["sea", "land", "ice"]
    assert [sample["masks"].tolist() for sample in mix] == [
        [[0, 1, 255]],
        [[1, 2, 255]],
        [[2, 0, 2]],
    ]
    assert mix[2]["front"].tolist() == [[1, 0, 1]]
    with pytest.raises(framefeed.ConfigError, match="give its dataset `classes`"):
        framefeed.Dataset({"dataset": {"name": "Mix", "parts": [*parts, {"dataset": [own]}]}})[3]


def test_a_merged_class_must_fit_its_labels_type():
    many = Named([{"x": 1}], [f"class {number}" for number in range(300)])
    for labels, expected in (([0], [300]), (np.int16([0]), [300]), (np.uint8([0]), None)):
        few = Named([{"image": blank(), "boxes": [INNER], "labels": labels}], ["last"])
        parts = [{"dataset": many}, {"dataset": few}]
        mix = framefeed.Dataset({"dataset": {"name": "Mix", "parts": parts}})
        if expected:
            assert list(mix[1]["labels"]) == expected
        else:
            with pytest.raises(framefeed.ConfigError, match="300 does not fit uint8"):
                mix[1]


@pytest.mark.parametrize(
    ("key", "config"),
    [
        ("index", {}),
        ("image_size", {"pad": True}),
        ("image_matrix", {"matrices": True}),
        ("soft_label", {"batch_transforms": [{"name": "MixUp", "num_classes": 2}]}),
        ("a_boxes", {"transforms": [{"name": "Views", "views": [{"key": "a"}]}]}),
        ("padding_mask", {"transforms": ["PaddingMask"]}),
        ("part", None),
    ],
)
def test_a_users_field_is_never_replaced(key, config):
    samples = [{"image": blank(), "boxes": [INNER], "label": 1, key: 41}]
    if config is None:
        config = {"dataset": {"name": "Mix", "parts": [{"dataset": samples}]}}
    with pytest.raises(framefeed.ConfigError, match=f"already has '{key}'"):
        next(iter(framefeed.Loader({"dataset": samples} | config)))


def test_our_own_fields_and_equal_ones_are_no_clash():
    inner = {"name": "Mix", "parts": [{"dataset": [{"index": 1}]}]}
    parts = [{"dataset": [{"index": 0}]}, {"dataset": inner, "transforms": [dict]}]
    (batch,) = framefeed.Loader({"dataset": {"name": "Mix", "parts": parts}, "batch_size": 2})
    assert_array_equal([batch["index"], batch["part"]], [[0, 1], [0, 1]])


def views(count, *steps, key="image", **options):
    kind = {"key": key, "count": count, "transforms": list(steps)}
    return {"name": "Views", "views": [kind], **options}


def test_counts_that_multiply_are_refused_when_the_config_opens():
    crops = {"name": "CenterCrop", "size": 1, "num_crops": 16}
    data = [{"image": blank()}]
    part = {"dataset": data, "transforms": [views(256)]}
    clips = {"name": "Uniform", "num_frames": 1, "num_clips": 256}
    for config in (
        {"transforms": [views(256, views(256, views(2)))]},
        {"transforms": [views(256, key="a"), views(256, key="b", input_key="a"), crops]},
        {"transforms": [{"name": "RandomApply", "transforms": [crops] * 5}]},
        {"transforms": [views(256, crops)], "repeats": {"count": 32}, "batch_size": 32},
        {"transforms": [views(32, crops)], "dataset": {"name": "Mix", "parts": [part]}},
        {
            "transforms": [views(32, crops)],
            "dataset": {"name": "VideoClips", "root": "absent", "sampler": clips},
        },
    ):
        with pytest.raises(framefeed.LimitError, match="the limit is 65536"):
            framefeed.Loader({"dataset": data} | config)
    # Alternatives, and the views of different pictures, do not multiply.
    apart = [views(256, key=key, input_key=key) for key in "abc"]
    choice = {"name": "RandomChoice", "transforms": [views(256)] * 3}
    framefeed.Loader({"dataset": data, "transforms": apart})
    framefeed.Loader({"dataset": {"name": "Mix", "parts": [part] * 3}, "transforms": [choice]})
