"""Tracks stay on objects that are painted into the video itself, and keep their ids."""

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pycocotools import mask as coco_mask

import framefeed
from framefeed import Boxes, Clip, Keypoints, Masks, Rows

SIDE = 96
FRAMES = 6
OBJECTS = 4
KINDS = ("boxes", "masks", "keypoints")
LEFT, RIGHT, BELOW = 100, 150, 200  # The blue of an object's parts, each of which has a keypoint.
FLIP = {"name": "RandomHorizontalFlip", "p": 1}
MIDDLE = {"name": "CenterCrop", "size": 32}


def encoded(mask):
    return coco_mask.encode(np.asfortranarray(mask, np.uint8)) if mask.any() else None


def scene(seed, first_id=1):
    """Squares that come, jump and go. Red is a square's id, and green the frame's number."""
    rng = np.random.default_rng(seed)
    ids = first_id + rng.permutation(OBJECTS)
    video = np.zeros((FRAMES, SIDE, SIDE, 3), np.uint8)
    boxes = np.zeros((FRAMES, OBJECTS, 4))
    masks = np.zeros((FRAMES, OBJECTS, SIDE, SIDE), bool)
    points = np.zeros((FRAMES, OBJECTS, 3, 3))
    for time in range(FRAMES):
        for number, cell in enumerate(rng.permutation(9)[:OBJECTS]):
            if rng.random() < 0.2 * number:
                continue
            top, left = 32 * np.array(divmod(cell, 3)) + 4
            square = video[time, top : top + 24, left : left + 24]
            square[:] = ids[number], time, BELOW
            square[:12, :12, 2], square[:12, 12:, 2] = LEFT, RIGHT
            boxes[time, number] = left, top, left + 24, top + 24
            masks[time, number, top : top + 24, left : left + 24] = True
            points[time, number] = np.add([[6, 6, 1], [18, 6, 1], [12, 18, 1]], [left, top, 0])
    return {"video": video, "boxes": boxes, "masks": masks, "keypoints": points, "track_ids": ids}


def annotated(drawn, kinds=KINDS, frames=slice(None), as_rles=False, absent=0):
    """The scene's annotations for some of its frames."""
    boxes, masks = drawn["boxes"][frames], drawn["masks"][frames]
    geometry = {
        "boxes": Boxes(np.where(boxes.any(-1, keepdims=True), boxes, absent)),
        "masks": [[encoded(mask) for mask in row] for row in masks] if as_rles else masks,
        "keypoints": Keypoints(drawn["keypoints"][frames], flip_pairs=[(0, 1)]),
    }
    times = np.arange(FRAMES)[frames]
    return {kind: geometry[kind] for kind in kinds} | {
        "track_ids": drawn["track_ids"],
        "labels": [f"class {id}" for id in drawn["track_ids"]],
        "stamps": Rows(100 * times[:, None] + drawn["track_ids"], axes=["time", "object"]),
    }


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    """Scenes whose ids differ, each with its frames in a folder too."""
    made = []
    for number in range(8):
        drawn = scene(number, first_id=1 + OBJECTS * number)
        drawn["folder"] = tmp_path_factory.mktemp("frames")
        for time, frame in enumerate(drawn["video"]):
            PIL.Image.fromarray(frame).save(drawn["folder"] / f"{time}.png")
        made.append(drawn)
    return made


def random_dataset(rng, scenes, kinds):
    """Clips of four frames, which are chosen in any way."""
    samples = []
    for drawn in scenes:
        form = {"as_rles": rng.random() < 0.5, "absent": rng.choice([0, np.nan])}
        if rng.random() < 0.5:
            frames = rng.integers(FRAMES, size=4)
            clip = Clip(drawn["folder"], frames)
        else:
            frames = slice(None)
            sampler = {"name": "Strided", "num_frames": 4, "stride": int(rng.integers(1, 3))}
            clip = Clip(drawn["folder"], sampler=sampler)
        samples.append({"video": clip} | annotated(drawn, kinds, frames, **form))
    if rng.random() < 0.3:
        return {"name": "Mosaic", "dataset": samples, "size": SIDE, "fill": 0}
    return samples


def mirror_in_python(sample):
    width = sample["video"].shape[2]
    sample["video"] = sample["video"][:, :, ::-1]
    if "masks" in sample:
        sample["masks"] = sample["masks"][..., ::-1]
    if "boxes" in sample:
        boxes = sample["boxes"]
        moved = boxes[..., [2, 1, 0, 3]] * [-1, 1, -1, 1] + [width, 0, width, 0]
        sample["boxes"] = np.where(boxes.any(-1, keepdims=True), moved, 0).astype(np.float32)
    if "keypoints" in sample:
        points = sample["keypoints"][..., [1, 0, 2], :]
        moved = points * [-1, 1, 1] + [width, 0, 0]
        sample["keypoints"] = np.where(points[..., 2:] > 0, moved, 0).astype(np.float32)
    return sample


def random_steps(rng, turns, count=2, is_whole_clip=True):
    """Steps that keep the size and blend no colours. With `turns`, boxes may become loose."""
    nearest = {"interpolation": "nearest"}
    choices = [
        {"name": "RandomHorizontalFlip"},
        {"name": "RandomVerticalFlip"},
        {"name": "RandomCrop", "size": SIDE, "padding": 40},
        {"name": "RandomResizedCrop", "size": SIDE, "scale": [0.4, 1], **nearest},
        {"name": "RandomAffine", "degrees": 0, "translate": [0.4, 0.4], **nearest},
        mirror_in_python,
    ]
    if turns:
        choices += [
            {"name": "RandomRotation", "degrees": 180, **nearest},
            {"name": "RandomAffine", "degrees": 20, "shear": 15, "scale": [0.9, 1.3], **nearest},
            {"name": "RandomPerspective", "p": 1, "distortion_scale": 0.3, **nearest},
        ]
    if is_whole_clip:
        inner = random_steps(rng, turns, 1, is_whole_clip=False)
        choices += [{"name": "PerFrame", "transforms": inner}] * 3
        choices += [{"name": "UniformTemporalSubsample", "num_samples": int(rng.integers(1, 4))}]
    return [choices[number] for number in rng.integers(len(choices), size=count)]


def check_boxes(pixels, boxes, is_tight):
    """`boxes` are those of one id, which a mosaic may show several times."""
    ys, xs = np.nonzero(pixels)
    left, top, right, bottom = boxes.T[..., None]
    is_inside = (left - 3 <= xs) & (xs <= right + 2) & (top - 3 <= ys) & (ys <= bottom + 2)
    is_covered = (is_inside & boxes.any(-1, keepdims=True)).any(0)
    is_sliver = len(xs) == 0 or min(np.ptp(xs), np.ptp(ys)) < 3
    assert is_sliver or len(boxes) > 1 or is_covered.all()
    if is_tight and len(boxes) == 1 and is_sliver:
        assert min(boxes[0, 2:] - boxes[0, :2]) < 7
    elif is_tight and len(boxes) == 1:
        assert_allclose(boxes[0], [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1], atol=3)


def check_points(frame, id, points):
    """Each lies on its part, and a mirror image has swapped left and right."""
    inner = points[(points[:, 2] > 0) & (np.abs(points[:, :2] - SIDE / 2).max(1) < SIDE / 2 - 3)]
    for x, y, _ in inner.astype(int):
        assert id in frame[y - 2 : y + 3, x - 2 : x + 3, 0]
    if len(inner) == 3:
        (ax, ay), (bx, by) = inner[1:, :2] - inner[0, :2]
        assert ax * by - ay * bx > 0
        x, y = inner[2, :2].astype(int)
        assert BELOW in frame[y - 2 : y + 3, x - 2 : x + 3, 2]


def check_clip(video, fields, is_tight):
    """Returns how often it saw an object."""
    ids = np.asarray(fields["track_ids"])
    assert fields["labels"] == [f"class {id}" for id in ids]
    assert_array_equal(fields["stamps"] % 100, np.tile(ids, (len(video), 1)))
    deciding = next(kind for kind in KINDS if kind in fields)
    assert all(fields[deciding][:, number].any() for number in range(len(ids)))
    if deciding != "keypoints":
        painted = np.bincount(video[..., 0].ravel())
        slivers = 0 if deciding == "masks" else 150
        assert set(np.flatnonzero(painted > slivers)) <= {0, *ids}
    seen = 0
    for time, frame in enumerate(video):
        for id in set(ids):
            pixels, own = frame[..., 0] == id, ids == id
            assert set(frame[pixels, 1]) <= set(fields["stamps"][time, own] // 100)
            if "masks" in fields:
                assert_array_equal(fields["masks"][time, own].any(0), pixels)
            if "boxes" in fields:
                check_boxes(pixels, fields["boxes"][time, own], is_tight)
            for points in fields["keypoints"][time, own] if "keypoints" in fields else ():
                check_points(frame, id, points)
            seen += pixels.any()
    return seen


@pytest.mark.parametrize("kinds", [KINDS, KINDS[1:], KINDS[:1], KINDS[2:]], ids="+".join)
def test_tracks_stay_on_their_objects_with_their_ids(scenes, kinds):
    seen = dropped = 0
    keys = [*kinds, "track_ids", "labels", "stamps"]
    for seed in range(50):
        rng = np.random.default_rng(seed)
        turns = seed % 2 == 1
        view = {"key": "v", "count": 2, "transforms": random_steps(rng, turns, 1)}
        steps = [{"name": "RandomCrop", "size": SIDE}, *random_steps(rng, turns)]
        config = {
            "dataset": random_dataset(rng, scenes, kinds),
            "transforms": [*steps, {"name": "Views", "views": [view]}, FLIP],
            "seed": seed,
        }
        sample = framefeed.Dataset(config)[seed % len(scenes)]
        for number, video in enumerate(sample["v"]):
            fields = {key: sample[f"v_{number}_{key}"] for key in keys}
            seen += check_clip(video, fields, is_tight=not turns)
            dropped += len(fields["track_ids"]) < OBJECTS
    assert seen > 400 and dropped > 20


def sample_of(sample, *steps):
    return framefeed.Dataset({"dataset": [sample], "transforms": list(steps)})[0]


@pytest.mark.parametrize("kinds", [KINDS, *[(kind,) for kind in KINDS]], ids="+".join)
@pytest.mark.parametrize("absent", [0, np.nan])
def test_a_track_that_no_chosen_frame_shows_is_dropped(scenes, kinds, absent):
    counts = set()
    for drawn in scenes:
        shown = drawn["masks"][[0, -1]].any(axis=(0, 2, 3))
        whole = annotated(drawn, kinds, absent=absent)
        ends = annotated(drawn, kinds, [0, -1], absent=absent)
        two = {"name": "UniformTemporalSubsample", "num_samples": 2}
        uniform = {"name": "Uniform", "num_frames": 2}
        for sample in (
            sample_of({"video": drawn["video"]} | whole, two),
            framefeed.registry.Transform(two)({"video": drawn["video"]} | whole),
            sample_of({"video": Clip(drawn["folder"], sampler=uniform)} | whole),
            sample_of({"video": Clip(drawn["folder"], [0, FRAMES - 1])} | ends),
        ):
            assert_array_equal(sample["track_ids"], drawn["track_ids"][shown])
            for kind in kinds:
                assert_array_equal(sample[kind], drawn[kind][[0, -1]][:, shown])
        counts.add(shown.sum())
    assert len(counts) > 1


def test_padding_shows_no_track():
    masks = np.zeros((2, 2, SIDE, SIDE), np.uint8)
    masks[1, 1, 40:50, 40:50] = 1
    for ignore in (255, -1):
        sample = {"video": scene(0)["video"][:2], "masks": Masks(masks, ignore=ignore)}
        padded = sample_of(sample | {"track_ids": [4, 9]}, {"name": "Pad", "padding": 2})
        assert padded["track_ids"] == [9]


def test_each_clip_of_a_sampler_gets_its_own_rows(scenes):
    drawn = scenes[0]
    sampler = {"name": "Strided", "num_frames": 2, "stride": 1, "num_clips": 3, "mode": "even"}
    sample = {"video": Clip(drawn["folder"], sampler=sampler)} | annotated(drawn, as_rles=True)
    sample = sample_of(sample | {"words": Rows(list("abcdef"), axes="time")}, FLIP)
    assert_array_equal(sample["video"], drawn["video"].reshape(3, 2, SIDE, SIDE, 3)[..., ::-1, :])
    assert sample["words"] == [["a", "b"], ["c", "d"], ["e", "f"]]
    ids = sample["track_ids"]
    assert_array_equal(sample["masks"], sample["video"][:, :, None, ..., 0] == ids[:, None, None])
    assert_array_equal(sample["stamps"] // 100, np.arange(6).repeat(len(ids)).reshape(3, 2, -1))
    for clip, time, number in np.ndindex(sample["boxes"].shape[:3]):
        check_boxes(
            sample["masks"][clip, time, number], sample["boxes"][clip, time, [number]], True
        )


def test_a_sampler_or_a_stretch_needs_rows_for_the_whole_video(scenes):
    drawn = scenes[0]
    clip = Clip(drawn["folder"], sampler={"name": "Uniform", "num_frames": 2})
    with pytest.raises(framefeed.ConfigError, match="each of the 6 frames of its video"):
        sample_of({"video": clip} | annotated(drawn, frames=[0, -1]))


@pytest.mark.parametrize("masks", [[[], []], np.zeros((2, 0, SIDE, SIDE))], ids=["lists", "array"])
def test_a_clip_may_have_no_tracks(masks):
    empty = {"boxes": [[], []], "masks": masks, "keypoints": [[], []], "track_ids": []}
    steps = [{"name": "PerFrame", "transforms": [{"name": "RandomCrop", "size": 32}]}, FLIP]
    sample = sample_of({"video": scene(0)["video"][:2]} | empty, *steps)
    assert sample["boxes"].shape == (2, 0, 4) and sample["masks"].shape == (2, 0, 32, 32)
    assert sample["keypoints"].shape[:2] == (2, 0) and sample["track_ids"] == []


def uncompressed(mask):
    flat = mask.ravel(order="F")
    changes = np.flatnonzero(np.diff(flat, prepend=0))
    return {"size": list(mask.shape), "counts": np.diff([0, *changes, flat.size]).tolist()}


@pytest.mark.parametrize("form", ["bytes", "str", "list", "array"])
def test_rles_equal_pycocotools(form):
    rng = np.random.default_rng(0)
    for _ in range(20):
        height, width = map(int, rng.integers(5, 70, 2))
        shares = np.reshape([0, 0.02, 0.5, 0.98, 1, 0.3], (2, 3, 1, 1))
        drawn = (rng.random((2, 3, height, width)) < shares).astype(np.uint8)
        packed = [[coco_mask.encode(np.asfortranarray(mask)) for mask in row] for row in drawn]
        expected = np.array([[coco_mask.decode(rle) for rle in row] for row in packed])
        rles = [[uncompressed(mask) for mask in row] for row in drawn]
        for time, number in np.ndindex(2, 3):
            rle, text = rles[time][number], packed[time][number]["counts"]
            forms = {"bytes": text, "str": text.decode(), "array": np.uint32(rle["counts"])}
            rle["counts"] = forms.get(form, rle["counts"])
        video = Clip(np.zeros((2, height, width, 3), np.uint8))
        for given, wanted in (
            (rles, expected),
            (rles[0], expected[0]),
            (rles[1][:2], expected[1, :2]),  # As many objects as frames are still objects.
            (Masks([None, rles[0][2]], axes="time"), expected[0, ::2]),
            (rles[0][2], expected[0, 2]),
        ):
            masks = sample_of({"video": video, "masks": given})["masks"]
            assert masks.dtype == np.uint8
            assert_array_equal(masks, wanted, strict=True)


@pytest.mark.parametrize("ignore", [0, 255])
def test_rles_move_as_their_arrays_do(ignore):
    drawn = scene(3)
    rles = [[encoded(mask) for mask in row] for row in drawn["masks"]]
    steps = [{"name": "RandomResizedCrop", "size": [50, 131]}, FLIP, {"name": "Pad", "padding": 3}]
    moved = [
        sample_of({"video": drawn["video"], "masks": Masks(masks, ignore=ignore)}, *steps)["masks"]
        for masks in (rles, drawn["masks"])
    ]
    assert_array_equal(*moved, strict=True)


def test_rles_stay_runs_until_they_are_rendered():
    """At their own size, these masks would take four times the limit on a field."""
    side, objects = 8192, 1024
    first_half = {"size": [side, side], "counts": [0, side * side // 2, side * side // 2]}
    image = framefeed.Image(np.zeros((side, side), np.uint8))
    sample = sample_of(
        {"image": image, "masks": [first_half] * objects}, {"name": "Resize", "size": 4}
    )
    assert_array_equal(sample["masks"], np.tile([1, 1, 0, 0], (objects, 4, 1)))


GOOD = {"size": [4, 6], "counts": [10, 4, 10]}


@pytest.mark.parametrize(
    ("masks", "cause"),
    [
        (
            [GOOD, GOOD | {"counts": [10, 4]}],
            r"masks: RLE \[1\]: .* total 14, but .* has 24 pixels",
        ),
        ([[GOOD], [GOOD | {"counts": [30, -6]}]], r"RLE \[1\]\[0\]: .* a run of -6 pixels"),
        ([GOOD | {"counts": "b'54'"}], "a character outside"),
        ([GOOD | {"counts": "é"}], "a character outside"),
        ([GOOD | {"counts": b"5P"}], "unfinished number"),
        ([GOOD | {"counts": [2**40]}], "a number beyond"),
        ([GOOD | {"counts": [10.5, 13.5]}], r"masks\[0\] is no RLE"),
        ([GOOD | {"size": [6, 4]}], "it is 4x6, but its picture is 6x4; .* height and then"),
        ([GOOD | {"size": [24]}], r"masks\[0\] is no RLE"),
        ([{"counts": [24]}], r"masks\[0\] is no RLE"),
        ([GOOD, [[0, 0, 3, 0, 3, 3]]], r"masks\[1\] is no RLE.*frPyObjects"),
        ([[GOOD, None], [GOOD]], r"masks\[1\] must list 2 objects"),
        ([[GOOD]] * 3, "rows for 3 frames, but 'video' has 2"),
        (Masks([GOOD], axes=["time", "object"]), "each of the 1 levels"),
        (Masks([GOOD], axes="view"), "no axis of views"),
        (Masks([GOOD], ignore=-1), "from 0 to 255"),
    ],
)
def test_a_bad_rle_is_an_error_that_names_it(masks, cause):
    with pytest.raises(framefeed.Error, match=cause):
        sample_of({"video": Clip(np.zeros((2, 4, 6, 3), np.uint8)), "masks": masks})


def strips_of(sample, *steps, frames):
    """The frames that a preview draws for each view. They are 172 pixels a side."""
    sheet = framefeed.preview({"dataset": [sample], "transforms": list(steps)}, samples=1).pixels
    width = frames * 173 + 5
    return [
        [sheet[6:178, left + 173 * time :][:, :172] for time in range(frames)]
        for left in range(6, sheet.shape[1], width)
    ]


def three_tracks(kind, ids, order):
    """Black frames, over which three tracks move right in lanes of their own."""
    boxes = np.array(
        [[[20 + 30 * t, 25 + 50 * n, 50 + 30 * t, 45 + 50 * n] for n in order] for t in range(3)]
    )
    masks = np.zeros((3, len(order), 172, 172), bool)
    for time, number in np.ndindex(boxes.shape[:2]):
        left, top, right, bottom = boxes[time, number]
        masks[time, number, top:bottom, left:right] = True
    points = np.dstack([boxes[..., 0] + 15, boxes[..., 3] - 1, np.ones(boxes.shape[:2])])
    geometry = {"boxes": boxes, "masks": masks, "keypoints": points[:, :, None]}
    own = [ids[number] for number in order]
    return {
        "video": np.zeros((3, 172, 172, 3), np.uint8),
        kind: geometry[kind],
        "track_ids": np.array(own) if isinstance(ids, np.ndarray) else own,
    }


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "ids", [[7, 3, 12], np.int32([7, 3, 12]), np.float64([7, 3, 12]), ["a", "b", "c"]], ids=repr
)
def test_a_preview_keeps_a_tracks_colour(kind, ids):
    def colours(order):
        (frames,) = strips_of(three_tracks(kind, ids, order), frames=3)
        return [
            {tuple(frame[44 + 50 * lane, 35 + 30 * time]) for time, frame in enumerate(frames)}
            for lane in range(3)
        ]

    first, second, third = colours([0, 1, 2])
    assert len(first) == len(second) == len(third) == 1
    assert len(first | second | third | {(0, 0, 0)}) == 4
    assert colours([2, 1]) == [{(0, 0, 0)}, second, third]


@pytest.mark.parametrize("kind", KINDS)
def test_a_preview_draws_each_view_with_its_own_tracks(kind):
    sample = three_tracks(kind, [7], [0])
    views = {"name": "Views", "views": [{"key": "v", "count": 2, "transforms": []}]}

    def move_second_down(fields):
        key = f"v_1_{kind}"
        shift = {"boxes": [0, 100, 0, 100], "keypoints": [0, 100, 0]}.get(kind)
        moved = fields[key] + np.float32(shift) if shift else np.roll(fields[key], 100, axis=-2)
        return fields | {key: moved}

    (plain,) = strips_of(sample, frames=3)
    first, second = strips_of(sample, views, move_second_down, frames=3)
    assert_array_equal(first, plain)
    assert_array_equal(second, np.roll(plain, 100, axis=1))
