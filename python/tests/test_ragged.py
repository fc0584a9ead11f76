"""Lists of pictures, and samples that have none."""

import numpy as np
import pytest
from conftest import mean_error, oracle_rgb, photo
from peers import peer
from PIL import Image as Pillow

import framefeed
from framefeed import Boxes, Clip, Image
from framefeed.registry import Transform

v2 = peer("torchvision.transforms.v2")

SIZES = [(40, 60), (50, 36), (32, 32)]
PHOTOS = [photo(*size, seed) for seed, size in enumerate(SIZES)]


class Rows:
    def __init__(self, *rows):
        self.rows = rows

    def __len__(self):
        return len(self.rows)

    def get(self, index, rng):
        return self.rows[index]


def batch_of(*rows, **keys):
    return next(iter(framefeed.Loader(dataset=Rows(*rows), batch_size=len(rows), **keys)))


def made(row, *transforms, **keys):
    return framefeed.Dataset(dataset=Rows(row), transforms=list(transforms), **keys)[0]


def images():
    return [Image(pixels) for pixels in PHOTOS]


def assert_lists_equal(found, expected):
    assert isinstance(found, list)
    for item, wanted in zip(found, expected, strict=True):
        np.testing.assert_array_equal(item, wanted, strict=True)


def test_files_pil_images_and_arrays_are_resized_as_pillow_does(tmp_path):
    Pillow.fromarray(PHOTOS[0]).save(tmp_path / "a.png")
    items = (Image(tmp_path / "a.png"), Pillow.fromarray(PHOTOS[1]), PHOTOS[2], None, "text")
    *resized, nothing, text = made({"images": items}, {"name": "Resize", "size": [20, 24]})[
        "images"
    ]
    assert (nothing, text) == (None, "text")
    for item, pixels in zip(resized, PHOTOS, strict=True):
        expected = np.asarray(Pillow.fromarray(pixels).resize((24, 20), Pillow.BILINEAR))
        assert np.abs(item.astype(int) - expected).max() <= 1


CROP = {"name": "RandomResizedCrop", "size": 16}
STEPS = [
    CROP,
    {"name": "RandomCrop", "size": 20},
    {"name": "RandomHorizontalFlip", "p": 1},
    {"name": "ColorJitter", "brightness": 0.5, "hue": 0.2},
    {"name": "RandomRotation", "degrees": 30},
    {"name": "RandAugment", "policy": "rand-n3"},
    {"name": "FiveCrop", "size": 16},
    {"name": "Letterbox", "size": 48},
    {"name": "PerFrame", "transforms": [CROP]},
    {"name": "RandomChoice", "transforms": [CROP, "Grayscale"]},
    {"name": "Views", "views": [{"key": "a"}, {"key": "b", "count": 2, "transforms": [CROP]}]},
    {"name": "Resize", "size": 8, "input_key": "pictures", "output_key": "small"},
    [{"name": "PaddingMask"}, {"name": "Pad", "padding": 3}],
    ["ImageToTensor", {"name": "Normalize", "mean": 0.5, "std": 0.2}],
    [{"name": "Rename", "input_key": "pictures", "output_key": "photos"}, CROP],
    [{"name": "Select", "keys": ["pictures"]}, CROP],
]


@pytest.mark.parametrize("step", STEPS, ids=str)
def test_each_item_is_as_if_it_were_the_only_picture(step):
    together = made({"pictures": images(), "text": "a"}, step, matrices=True)
    alone = [made({"pictures": image, "text": "a"}, step, matrices=True) for image in images()]
    assert together.keys() == alone[0].keys()
    for key in together.keys() - {"text", "index", "meta"}:
        assert_lists_equal(together[key], [sample[key] for sample in alone])


@pytest.mark.parametrize(
    "step",
    [
        *STEPS[:-2],
        "SanitizeBoundingBoxes",
        "FitBoxesToMasks",
        "RandomIoUCrop",
        "VideoToTensor",
        {"name": "Paired", "transforms": [CROP]},
        {"name": "KeepObjects", "transforms": [CROP]},
    ],
    ids=str,
)
@pytest.mark.parametrize("rest", [{}, {"pictures": []}, {"pictures": None}], ids=str)
def test_a_step_passes_over_a_sample_without_a_picture(step, rest):
    sample = made({"text": "a", "ids": np.arange(3), **rest}, step)
    assert (sample["text"], sample["ids"].tolist()) == ("a", [0, 1, 2])
    assert rest.items() <= sample.items()


def test_a_misspelt_key_is_caught_where_the_sample_has_a_picture():
    step = {"name": "Resize", "size": [8, 8], "input_key": "video"}
    with pytest.raises(KeyError, match=r"no 'video'.*None"):
        made({"images": images()}, step)
    for absent in (None, []):
        assert_lists_equal(made({"images": images(), "video": absent}, step)["images"], PHOTOS)


@pytest.mark.parametrize(
    "row",
    [
        {"pixels": PHOTOS[0]},
        {"image": "a.jpg"},
        {"img": object()},
        {"images": ["a.jpg"]},
        {"videos": ["a.mp4"]},
    ],
)
def test_what_seems_meant_as_a_picture_is_not_passed_over(row):
    with pytest.raises(framefeed.ConfigError, match=f"no picture; if '{next(iter(row))}' is one"):
        made(row, CROP)


@pytest.mark.parametrize(
    "items", [[images()], [Image(PHOTOS[0]), images()], [{"image": Image(PHOTOS[0])}]]
)
def test_pictures_that_lie_deeper_are_refused(items):
    with pytest.raises(framefeed.Error, match="flat"):
        made({"pictures": items})


def test_a_batch_has_a_list_for_each_sample():
    rows = [{"text": "a"}, {"text": "b", "images": []}, {"text": "c", "images": images()}]
    batch = batch_of(*rows, pad=True)
    assert batch.keys() == {"text", "images", "index", "meta"}
    assert batch["images"][:2] == [[], []]
    assert_lists_equal(batch["images"][2], PHOTOS)
    halves = batch_of(rows[2], transforms=["ImageToTensor"], float_type="float16")["images"][0]
    assert_lists_equal(halves, [np.float16(p.transpose(2, 0, 1) / 255) for p in PHOTOS])


def test_clips_in_a_list_have_their_own_frames_and_times_and_share_a_decode(clip):
    chosen = [[0, 5], [2, 3, 9, 19]]
    row = {"videos": [Clip(clip, chosen[0]), Image(PHOTOS[0]), Clip(clip, chosen[1])]}
    loader = framefeed.Loader(dataset=Rows(row))
    (batch,) = loader
    assert loader.stats()["frames_decoded"] <= 20
    times = batch["videos_frame_times"][0]
    assert times[1] is None
    for place, frames in zip((0, 2), chosen, strict=True):
        assert mean_error(batch["videos"][0][place], oracle_rgb(clip)[frames]) < 1
        np.testing.assert_allclose(times[place], np.array(frames) / 30, atol=1e-6)
    step = {"name": "UniformTemporalSubsample", "num_samples": 2}
    sample = made({"videos": row["videos"][::2]}, step)
    assert [frames.tolist() for frames in sample["videos_frame_indices"]] == [[0, 5], [2, 19]]


def test_an_annotation_follows_the_item_that_it_names():
    row = {"images": images(), "boxes": Boxes([[0, 0, 6, 8]], "images[1]"), "labels": [7]}
    rename = {"name": "Rename", "input_key": "images", "output_key": "photos"}
    sample = Transform([rename, {"name": "RandomHorizontalFlip", "p": 1}])(row)
    assert (sample["boxes"].tolist(), sample["labels"]) == ([[30, 0, 36, 8]], [7])
    assert_lists_equal(sample["photos"], [pixels[:, ::-1] for pixels in PHOTOS])


def test_a_bad_item_makes_its_sample_bad(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"Rows\[0\].*images\[3\]"):
        batch_of({"images": [*images(), Image(tmp_path / "absent.jpg")]})


def test_a_python_step_that_reads_no_list_decodes_nothing_twice(clip):
    def count(sample):
        sample["had_videos"] = "videos" in sample
        return sample

    loader = framefeed.Loader(dataset=Rows({"videos": [Clip(clip, [0])]}), transforms=[count])
    (batch,) = loader
    assert (batch["had_videos"].tolist(), loader.stats()["frames_decoded"]) == ([True], 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda items: items,
        lambda items: [255 - item for item in items],
        lambda items: items[::-1],
        lambda items: items[1:],
        lambda items: [*items, 255 - items[0]],
        lambda items: [Pillow.fromarray(item) for item in items],
        lambda items: [],
    ],
)
def test_a_python_step_may_change_a_list_and_later_steps_go_on(change):
    def step(sample):
        assert_lists_equal(sample["images"], PHOTOS)
        return sample | {"images": change(sample["images"])}

    sample = made({"images": images()}, step, {"name": "RandomHorizontalFlip", "p": 1})
    assert_lists_equal(sample["images"], [np.asarray(item)[:, ::-1] for item in change(PHOTOS)])


def test_a_python_step_may_fill_an_empty_list():
    def step(sample):
        sample["images"].append(Image(PHOTOS[0]))
        return sample

    sample = made({"images": []}, step, {"name": "RandomHorizontalFlip", "p": 1})
    assert_lists_equal(sample["images"], [PHOTOS[0][:, ::-1]])


def test_times_follow_clips_that_a_python_step_reorders_or_replaces(clip):
    def step(sample):
        first, _, third = sample["videos"]
        sample["videos"] = [third, Clip(clip, [30]), first, Clip(clip, [45, 48])]
        return sample

    sample = made({"videos": [Clip(clip, [3, 6]), Clip(clip, [9]), Clip(clip, [12, 15])]}, step)
    chosen = [[12, 15], [30], [3, 6], [45, 48]]
    for video, times, frames in zip(
        sample["videos"], sample["videos_frame_times"], chosen, strict=True
    ):
        assert mean_error(video, oracle_rgb(clip)[frames]) < 1
        np.testing.assert_allclose(times, np.array(frames) / 30, atol=1e-6)


def test_a_python_step_may_not_leave_an_items_boxes_behind():
    def reverse(sample):
        sample["images"] = sample["images"][::-1]
        return sample

    with pytest.raises(framefeed.TransformError, match="left their 'boxes' behind"):
        made({"images": images(), "boxes": Boxes([[0, 0, 6, 8]], "images[0]")}, reverse)


def test_a_step_of_torchvision_that_runs_in_python_takes_each_item():
    step = v2.Lambda(lambda picture: picture.flip(-1))
    flipped = made({"images": images()}, step)["images"]
    assert_lists_equal(flipped, [pixels[:, ::-1] for pixels in PHOTOS])
    assert made({"text": "a"}, step)["text"] == "a"


def test_a_mix_has_parts_with_and_without_lists():
    parts = [
        {"dataset": Rows({"text": "a"}), "transforms": [CROP]},
        {"dataset": Rows({"text": "b", "images": images()}), "transforms": [CROP]},
    ]
    (batch,) = framefeed.Loader(dataset={"name": "Mix", "parts": parts}, batch_size=2)
    assert [[item.shape for item in row] for row in batch["images"]] == [[], [(16, 16, 3)] * 3]


def test_a_preview_shows_a_ragged_dataset():
    rows = Rows({"text": "a"}, {"images": images()}, {"image": Image(PHOTOS[0])})
    one = framefeed.preview({"dataset": Rows(rows.rows[2])})
    assert framefeed.preview({"dataset": rows}).pixels.size > one.pixels.size


def clips_of(clip, *lengths):
    return [{"video": Clip(clip, range(length))} for length in lengths]


@pytest.mark.parametrize("pad", [False, True])
def test_the_advice_of_a_batchs_error_works(clip, pad):
    subsample = [{"name": "UniformTemporalSubsample", "num_samples": 2}]
    tokens = [{"ids": np.arange(3)}, {"ids": np.arange(4)}]
    single, listed = {"image": Image(PHOTOS[0])}, {"image": images()}
    cases = [
        (clips_of(clip, 4, 10), "UniformTemporalSubsample", None, {"transforms": subsample}),
        (tokens, "a Python list", [{"ids": row["ids"].tolist()} for row in tokens], {}),
        ([single, listed], "with a list", [{"image": [single["image"]]}, listed], {}),
        ([single, {}], "with a list", [{"image": [single["image"]]}, {"image": []}], {}),
    ]
    for rows, advice, mended, keys in cases:
        with pytest.raises(framefeed.ConfigError, match=f"{advice}.*collate") as raised:
            batch_of(*rows, pad=pad)
        assert "set pad" not in str(raised.value)
        assert ("in place of pad" in str(raised.value)) == pad
        assert batch_of(*(mended or rows), pad=pad, **keys)["index"].tolist() == [0, 1]
        assert batch_of(*rows, collate=len) == 2


def test_pad_is_advised_where_only_sizes_differ():
    rows = [{"image": image} for image in images()]
    with pytest.raises(framefeed.ConfigError, match="or set pad"):
        batch_of(*rows)
    assert batch_of(*rows, pad=True)["image"].shape == (3, 50, 60, 3)


def test_errors_show_no_internal_names():
    with pytest.raises(framefeed.ConfigError, match=r"^list has no attribute tokens"):
        framefeed.Loader(dataset=[{}], order={"name": "Budget", "column": "tokens", "limit": 9})
    with pytest.raises(framefeed.TransformError, match="a Python step: KeyError"):
        made({}, lambda sample: sample["absent"])
