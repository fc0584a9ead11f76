"""The labels that Segmentation and Vos make of masks."""

import io
import json
import os

import numpy as np
import pytest
from conftest import command, photo
from numpy.testing import assert_array_equal
from PIL import Image, ImageDraw, ImageFilter

import framefeed

SIZE = (96, 64)
TWO = ["background", "object"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(image, path, **options):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(path, **options)


def blob(value=255, mode="L", scale=1):
    image = Image.new(mode, (SIZE[0] * scale, SIZE[1] * scale))
    ImageDraw.Draw(image).ellipse([20 * scale, 10 * scale, 70 * scale, 50 * scale], value)
    return image


def stripes(*values):
    return np.uint8(values)[np.arange(SIZE[0]) * len(values) // SIZE[0]][None].repeat(SIZE[1], 0)


def segmentation(*masks, extension="png", folder="masks", **options):
    for number, mask in enumerate(masks):
        save(photo(*SIZE[::-1]), f"images/{number:02}.jpg")
        save(mask, f"{folder}/{number:02}.{extension}")
    return {"name": "Segmentation", "images": "images", "masks": folder} | options


def vos(mask, **options):
    save(photo(*SIZE[::-1]), "set/JPEGImages/v/0.jpg")
    save(mask, "set/Annotations/v/0.png")
    return {"name": "Vos", "root": "set"} | options


def labels(dataset, index=0, **config):
    return framefeed.Dataset({"dataset": dataset} | config)[index]["masks"].squeeze()


def errors_of_check(dataset):
    with open("config.json", "w") as file:
        json.dump({"dataset": dataset}, file)
    findings = json.loads(command("check", "config.json", "--json").stdout)["findings"]
    return [
        (os.path.relpath(f["path"]), f["message"]) for f in findings if f["severity"] == "error"
    ]


@pytest.mark.parametrize("extension", ["png", "tif", "TIFF", "bmp"])
@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_each_format_gives_pillows_values(extension, mode):
    ids = stripes(0, 1, 2, 15, 255)
    mask = {"1": blob(1, "1"), "L": Image.fromarray(ids), "P": Image.fromarray(ids)}.get(mode)
    if mode == "P":
        mask.putpalette(np.random.default_rng(0).bytes(768))
    if mode == "RGB":
        voc = [[0, 0, 0], [128, 0, 0], [0, 128, 0], [192, 128, 128], [224, 224, 192]]
        mask = np.uint8(voc)[stripes(0, 1, 2, 3, 4)]
    expected = np.array(mask).astype(bool) if mode == "1" else ids
    assert_array_equal(labels(segmentation(mask, extension=extension)), expected)


@pytest.mark.parametrize("extension", ["png", "tif"])
@pytest.mark.parametrize("cached", [False, True])
def test_16_bits_keep_their_values(extension, cached):
    ids = stripes(0, 3, 200, 255).astype(np.uint16)
    assert labels(segmentation(ids, extension=extension)).dtype == np.uint8
    dataset = segmentation(ids, ids * 201, extension=extension)
    config = {"transforms": [{"name": "Pad", "padding": 1}]}
    if cached:
        config["cache"] = {"folder": "cache", "size_gb": 0.1}
    for index, expected in [(0, ids), (1, ids * 201)] * 2:
        padded = labels(dataset, index, **config)
        assert padded.dtype == np.int32
        assert_array_equal(padded, np.pad(expected, 1, constant_values=65535))


def test_a_rare_label_above_255_needs_ignore_and_widens_its_batch():
    small, large = stripes(0, 7), stripes(0, 7).astype(np.uint16) * 100
    dataset = segmentation(*[small] * 39, large)
    with pytest.raises(framefeed.ConfigError, match=r"39\.png: it has the label 700.* set ignore"):
        labels(dataset, 39)
    (batch,) = framefeed.Loader({"dataset": dataset | {"ignore": 0}, "batch_size": 40})
    assert_array_equal(batch["masks"][-2:], [small, large])


def test_keys_map_labels_of_16_bits():
    dataset = segmentation(stripes(0, 1, 2).astype(np.uint16) * 1000)
    narrow = labels(dataset | {"label_map": {1000: 1, 2000: 2}})
    assert narrow.dtype == np.uint8
    assert_array_equal(narrow, stripes(0, 1, 2))
    reduced = labels(dataset | {"reduce_zero_label": True, "ignore": -100})
    assert np.unique(reduced).tolist() == [-100, 999, 1999]
    with pytest.raises(framefeed.ConfigError, match="label 1000, but there are only 2 classes"):
        labels(dataset | {"classes": TWO})


def test_black_and_white_of_16_bits_must_say_what_white_is():
    white = np.array(blob()) == 255
    dataset = segmentation(white * np.uint16(65535))
    with pytest.raises(framefeed.ConfigError, match=r"label_map to \{65535: 1\}"):
        labels(dataset)
    assert_array_equal(labels(dataset | {"label_map": {65535: 1}}), white)
    assert_array_equal(labels(dataset | {"soft_edges": "threshold"}), white)
    smooth = np.array(blob().filter(ImageFilter.GaussianBlur(1))) * np.uint16(257)
    with pytest.raises(framefeed.ConfigError, match="soft edges"):
        labels(segmentation(smooth))


def test_vos_refuses_a_label_above_255():
    with pytest.raises(framefeed.DecodeError, match=r"0\.png: the label 400 .* is above 255"):
        labels(vos(stripes(0, 200).astype(np.uint16) * 2))


def test_masks_in_a_lossy_format_get_advice_that_works():
    with pytest.raises(framefeed.ConfigError, match="no PNG, TIFF or BMP file; save the masks"):
        labels(segmentation(blob(), extension="jpg"))


def test_black_and_white_is_an_object_with_two_classes_and_else_an_error():
    white = np.array(blob()) == 255
    dataset = segmentation(Image.new("L", SIZE), blob())
    padded = labels(dataset | {"classes": TWO}, 1, transforms=[{"name": "Pad", "padding": 2}])
    assert_array_equal(padded, np.pad(white.astype(int), 2, constant_values=255))
    for classes in ({}, {"classes": ["a", "b", "c"]}):
        with pytest.raises(framefeed.ConfigError, match=r"01\.png: .* label_map to \{255: 1\}"):
            framefeed.Dataset({"dataset": dataset | classes})
    assert_array_equal(labels(dataset | {"label_map": {255: 1}}, 1), white)
    assert_array_equal(labels(dataset | {"label_map": {255: 255}}, 1), 255 * white)


def test_a_rare_black_and_white_mask_is_noticed_when_it_is_read():
    dataset = segmentation(*[Image.new("L", SIZE)] * 39, blob())
    assert not labels(dataset).any()
    with pytest.raises(framefeed.Error, match=r"39\.png: .* label_map"):
        labels(dataset, 39)
    assert labels(dataset | {"classes": TWO}, 39).max() == 1


@pytest.mark.parametrize("classes", [{}, {"classes": TWO}])
def test_255_stays_ignored_where_other_masks_show_that(classes):
    assert_array_equal(labels(segmentation(blob(), stripes(0, 1, 255)) | classes), blob())


def test_two_classes_do_not_settle_masks_that_mark_the_object_in_two_ways():
    with pytest.raises(framefeed.ConfigError, match="label_map"):
        labels(segmentation(blob(), blob(1), classes=TWO))


def test_keys_map_labels():
    dataset = segmentation(stripes(0, 1, 7, 150, 255))
    swapped = labels(dataset | {"label_map": {1: 7, 7: 1, 150: 255}})
    assert_array_equal(swapped, stripes(0, 7, 1, 255, 255))
    assert_array_equal(labels(dataset | {"reduce_zero_label": True}), stripes(255, 0, 6, 149, 255))
    with pytest.raises(framefeed.ConfigError, match="from 0 to 65535, not '65536'"):
        labels(dataset | {"label_map": {1: 65536}})


@pytest.mark.parametrize(
    "options",
    [{"classes": ["wall", *map(str, range(149))]}, {"folder": "ADEChallengeData2016/annotations"}],
)
def test_ade20k_must_say_what_its_0_is(options):
    dataset = segmentation(stripes(0, 1, 4), **options)
    with pytest.raises(framefeed.ConfigError, match="reduce_zero_label"):
        framefeed.Dataset({"dataset": dataset})
    assert_array_equal(labels(dataset | {"reduce_zero_label": True}), stripes(255, 0, 3))
    assert_array_equal(labels(dataset | {"reduce_zero_label": False}), stripes(0, 1, 4))


def test_a_label_without_a_class_is_an_error_and_check_lists_each():
    dataset = segmentation(stripes(0, 1, 255), stripes(0, 2), stripes(9), classes=TWO)
    with pytest.raises(framefeed.Error, match=r"label 2, .* only 2 classes; .*reduce_zero_label"):
        labels(dataset, 1)
    assert [path for path, _ in errors_of_check(dataset)] == ["masks/01.png", "masks/02.png"]


def through_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "jpeg", quality=quality)
    return Image.open(file)


SOFT = {
    "antialiased": lambda: blob(scale=4).resize(SIZE, Image.BOX),
    "resized": lambda: blob(scale=3).resize(SIZE, Image.LANCZOS),
    "box blur": lambda: blob().filter(ImageFilter.BoxBlur(1)),
    "feathered": lambda: blob().filter(ImageFilter.GaussianBlur(3)),
    "straight edge": lambda: Image.fromarray(stripes(0, 255)).filter(ImageFilter.BoxBlur(1)),
    "once a JPEG": lambda: through_jpeg(blob(), 75),
    "once a good JPEG": lambda: through_jpeg(blob(), 98),
    "with a palette": lambda: blob().filter(ImageFilter.BoxBlur(1)).convert("P"),
}


@pytest.mark.parametrize("kind", SOFT)
@pytest.mark.parametrize(("make", "label"), [(segmentation, 1), (vos, 255)])
def test_soft_edges_invent_no_objects(kind, make, label):
    soft = SOFT[kind]()
    dataset = make(soft)
    with pytest.raises(framefeed.Error, match=r"soft edges.*set soft_edges"):
        labels(dataset)
    thresholded = labels(dataset | {"soft_edges": "threshold"})
    assert_array_equal(thresholded, label * (np.array(soft) >= 128))
    assert_array_equal(labels(dataset | {"soft_edges": "keep"}), soft)


def test_labels_that_were_resized_with_a_smoothing_filter():
    with pytest.raises(framefeed.Error, match="soft edges"):
        labels(segmentation(blob(12, scale=2).resize(SIZE, Image.BILINEAR)))


def outlined(inside, outline):
    image = Image.new("L", SIZE)
    ImageDraw.Draw(image).ellipse([20, 10, 70, 50], inside, outline)
    return np.array(image)


def street():
    ids = stripes(0, 2, 8, 10, 13)
    ids[5:60, 30], ids[5:60, 77], ids[40, 10:50] = 5, 11, 4
    ids[[3, 9, 20], [50, 60, 8]] = 6, 7, 18
    return ids


def points():
    ids = np.zeros(SIZE[::-1], np.uint8)
    ids[4::8, 4::8] = np.arange(1, 97).reshape(8, 12)
    return ids


@pytest.mark.parametrize("ids", [outlined(2, 1), outlined(15, 255), street(), points()])
def test_thin_and_small_objects_are_no_soft_edges(ids):
    assert_array_equal(labels(segmentation(ids)), ids)
    assert_array_equal(labels(vos(ids)), ids)


@pytest.mark.parametrize(
    ("mode", "colour", "extension"),
    [("RGBA", "black", "png"), ("LA", "white", "png"), ("RGBA", "black", "tif")],
)
def test_a_mask_that_is_only_in_alpha_is_an_error(mode, colour, extension):
    mask = Image.new(mode, SIZE, colour)
    mask.putalpha(blob())
    for dataset in (segmentation(mask, extension=extension), vos(mask)):
        with pytest.raises(framefeed.DecodeError, match="only in alpha"):
            labels(dataset)


@pytest.mark.parametrize("make", [segmentation, vos])
@pytest.mark.parametrize("orientation", [2, 3, 6])
@pytest.mark.parametrize("upright", [False, True])
def test_a_turned_photo_lies_under_its_mask_or_is_an_error(make, orientation, upright):
    stored = np.zeros(SIZE[::-1], np.uint8)
    stored[:16, :32] = 1
    turned = {2: np.fliplr(stored), 3: np.rot90(stored, 2), 6: np.rot90(stored, -1)}[orientation]
    dataset = make(turned if upright else stored)
    exif = Image.Exif()
    exif[274] = orientation
    save(stored * 255, "set/JPEGImages/v/0.jpg" if make is vos else "images/00.jpg", exif=exif)
    if orientation != 6:
        with pytest.raises(framefeed.Error, match="set exif_orientation"):
            labels(dataset)
        dataset["exif_orientation"] = upright
    sample = framefeed.Dataset({"dataset": dataset})[0]
    assert_array_equal(sample["image"][..., 0] > 128, sample["masks"].squeeze())
    if make is vos:
        dataset["sampler"] = {"name": "Strided", "num_frames": 2}
        clip = framefeed.Dataset({"dataset": dataset})[0]
        assert_array_equal(clip["video"][..., 0] > 128, clip["masks"])


@pytest.mark.parametrize("backend", ["torchvision", "pillow", "cv2"])
@pytest.mark.parametrize("make", [segmentation, vos])
def test_a_nearest_resize_takes_the_same_pixels_of_picture_and_mask(make, backend):
    ids = np.random.default_rng(0).integers(0, 200, SIZE[::-1], np.uint8)
    dataset = make(ids)
    save(ids, "set/JPEGImages/v/0.jpg" if make is vos else "images/00.jpg", format="png")
    resize = {"name": "Resize", "size": [11, 17], "interpolation": "nearest", "backend": backend}
    sample = framefeed.Dataset({"dataset": dataset, "transforms": [resize]})[0]
    assert_array_equal(sample["image"][..., 0], sample["masks"].squeeze())


def test_vos_refuses_masks_that_fit_no_frame():
    assert labels(vos(blob(scale=2), size=32)).shape == (32, 48)
    with pytest.raises(framefeed.DecodeError, match="it is 64x96, but its frame is 96x64"):
        labels(vos(blob().transpose(Image.TRANSPOSE), size=32))
    dataset = vos(blob())
    for name in "ab":
        save(photo(8, 8), f"set/JPEGImages/{name}/00000.jpg")
        save(blob(), f"set/Annotations/{name}/0000.png")
    with pytest.raises(framefeed.ConfigError, match=r"a/0000\.png: no frame has this mask's name"):
        framefeed.Dataset({"dataset": dataset})
    assert [path for path, _ in errors_of_check(dataset)] == [
        "set/Annotations/a",
        "set/Annotations/b",
    ]


def test_evaluation_leaves_out_no_image_of_a_segmentation():
    dataset = segmentation(stripes(0), stripes(1, 2))
    config = {"dataset": dataset, "evaluation": True}
    assert [batch["index"].item() for batch in framefeed.Loader(config)] == [0, 1]
    save(photo(8, 8), "images/unlabelled.jpg")
    with pytest.raises(framefeed.ConfigError, match=r"unlabelled\.jpg: .*set skip_unpaired"):
        framefeed.Loader(config)
    assert len(framefeed.Loader({"dataset": dataset})) == 2
    dataset["skip_unpaired"] = True
    assert len(framefeed.Loader(config)) == 2


def test_evaluation_gives_every_frame_of_a_vos_once():
    dataset = vos(blob())
    for number in (1, 2):
        save(photo(*SIZE[::-1], number), f"set/JPEGImages/v/{number}.jpg")
    for seed in range(2):
        loader = framefeed.Loader({"dataset": dataset, "evaluation": True, "seed": seed})
        for number, batch in zip(range(3), loader, strict=True):
            assert_array_equal(batch["image"][0], Image.open(f"set/JPEGImages/v/{number}.jpg"))


def test_voc_opens_as_it_ships():
    for name, ids in (("2007_000032", outlined(15, 255)), ("2007_000039", outlined(0, 255))):
        mask = Image.fromarray(ids)
        mask.putpalette([0, 0, 0, 128, 0, 0] * 128)
        save(mask, f"VOC2012/SegmentationClass/{name}.png")
    for name in ("2007_000027", "2007_000032", "2007_000039"):
        save(photo(*SIZE[::-1]), f"VOC2012/JPEGImages/{name}.jpg")
    os.makedirs("VOC2012/ImageSets/Segmentation")
    with open("VOC2012/ImageSets/Segmentation/val.txt", "w") as file:
        file.write("2007_000039\n2007_000032\n")
    dataset = {
        "name": "Segmentation",
        "images": "VOC2012/JPEGImages",
        "masks": "VOC2012/SegmentationClass",
    }
    assert_array_equal(labels(dataset), outlined(15, 255))
    dataset["list"] = "VOC2012/ImageSets/Segmentation/val.txt"
    assert_array_equal(labels(dataset, evaluation=True), outlined(0, 255))


@pytest.mark.parametrize("year", [2016, 2017])
def test_davis_opens_as_it_ships(year):
    mask = blob() if year == 2016 else Image.fromarray(stripes(0, 1, 2, 255))
    if year == 2017:
        mask.putpalette([0, 0, 0, 128, 0, 0] * 128)
    for number in range(2):
        save(photo(*SIZE[::-1]), f"DAVIS/JPEGImages/480p/bear/{number:05}.jpg")
        save(mask, f"DAVIS/Annotations/480p/bear/{number:05}.png")
    dataset = {"name": "Vos", "root": "DAVIS", "layout": "davis", "resolution": "480p"}
    assert_array_equal(labels(dataset, evaluation=True), mask)
