"""Pictures of more than 8 bits, and of other channels than RGB."""

import io

import cv2
import numpy as np
import pytest
from conftest import photo
from numpy.testing import assert_allclose, assert_array_equal
from peers import peer
from PIL import Image, ImageOps
from test_unusual_images import make_tiff, random_samples, saved

import framefeed

torch = peer("torch")

HEIGHT, WIDTH = 21, 35
TYPES = ["uint8", "uint16", "int16", "int32", "float32"]


def noise(dtype, channels, seed=0):
    rng, shape = np.random.default_rng(seed), (HEIGHT, WIDTH, channels)
    if np.dtype(dtype).kind == "f":
        return rng.normal(0, 1000, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(max(limits.min, -(2**17)), min(limits.max, 2**17), shape).astype(dtype)


def encoded(extension, pixels, *options):
    """OpenCV writes blue first."""
    if pixels.shape[2] > 2:
        pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    return cv2.imencode(extension, pixels, options)[1].tobytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def batch_of(dataset, *transforms, **keys):
    config = {"dataset": dataset, "transforms": list(transforms), "batch_size": 8, **keys}
    return next(iter(framefeed.Loader(config)))


def made(source, *transforms, **options):
    return batch_of([{"image": framefeed.Image(source, **options)}], *transforms)["image"][0]


def folder(root, files, **options):
    (root / "a").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (root / "a" / name).write_bytes(data)
    return {"name": "Images", "root": str(root), **options}


def by_pillow(pixels, move):
    planes = [
        move(Image.fromarray(plane.astype(np.float32))) for plane in pixels.transpose(2, 0, 1)
    ]
    return np.dstack(planes)


def assert_same(made_pixels, expected):
    assert_array_equal(made_pixels, expected, strict=True)


def assert_rounded(made_pixels, floats, dtype):
    assert made_pixels.dtype == dtype
    if dtype != "float32":
        floats = floats.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    assert_allclose(made_pixels, floats, rtol=0, atol=0.01 if dtype == "float32" else 0.55)


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize(
    ("extension", "dtype"), [(".png", "uint8"), (".png", "uint16"), *((".tif", t) for t in TYPES)]
)
def test_unchanged_gives_what_opencv_wrote(extension, dtype, channels):
    pixels = noise(dtype, channels)
    data = encoded(extension, pixels, *([cv2.IMWRITE_TIFF_COMPRESSION, 5] * (extension == ".tif")))
    assert_same(framefeed.read_image(data, mode="unchanged"), pixels)
    assert_same(
        framefeed.read_image(data, mode="unchanged", rgb_order="BGR"),
        pixels[..., [2, 1, 0, 3][:channels]] if channels > 1 else pixels,
    )


@pytest.mark.parametrize(
    ("kind", "mode", "as_mode"),
    [
        ("jpeg", "L", "L"),
        ("jpeg", "RGB", "RGB"),
        ("png", "LA", "LA"),
        ("png", "1", "L"),
        ("png", "P", "RGB"),
        ("tiff", "1", "L"),
        ("tiff", "P", "RGB"),
    ],
)
def test_unchanged_gives_what_pillow_reads(kind, mode, as_mode):
    data = saved(Image.fromarray(photo(HEIGHT, WIDTH)).convert(mode), kind)
    image = Image.open(io.BytesIO(data))
    expected = np.atleast_3d(image.convert(as_mode))
    assert_same(framefeed.read_image(data, mode="unchanged"), expected)
    assert_same(made(image, mode="unchanged"), expected)


def test_a_palette_keeps_its_transparency_and_a_colour_key_changes_nothing():
    indexed = saved(Image.fromarray(photo(HEIGHT, WIDTH)).quantize(8), "png", transparency=2)
    expected = np.asarray(Image.open(io.BytesIO(indexed)).convert("RGBA"))
    assert_same(framefeed.read_image(indexed, mode="unchanged"), expected)
    for pixels in (noise("uint8", 3), noise("uint16", 1)):
        key = tuple(pixels[0, 0].tolist()) if pixels.shape[2] == 3 else int(pixels[0, 0, 0])
        keyed = saved(Image.fromarray(pixels.squeeze()), "png", transparency=key)
        assert_same(framefeed.read_image(keyed, mode="unchanged"), pixels)


@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize(("bits", "order"), [(8, "<"), (12, "<"), (16, "<"), (16, ">")])
def test_a_tiff_of_many_bands(bits, order, planar, tiled):
    samples = random_samples(bits, 13).astype(np.uint8 if bits == 8 else np.uint16)
    data = make_tiff(samples, bits, 1, planar, tiled, order, more={338: [0] * 12})
    assert_same(framefeed.read_image(data), samples)
    assert_same(made(data, {"name": "CenterCrop", "size": 3}), samples[9:12, 16:19])


@pytest.mark.parametrize(
    ("stored", "given"),
    [
        ("|b1", "u1"),
        ("i1", "i2"),
        (">u2", "u2"),
        ("u4", "i4"),
        ("i8", "i4"),
        ("f2", "f4"),
        (">f8", "f4"),
    ],
)
def test_arrays_and_their_files_get_the_nearest_type(stored, given):
    pixels = (noise("uint8", 5) // 2 - noise("uint8", 5, 1) // 2 * (stored == "i1")).astype(stored)
    for array in (pixels, np.asfortranarray(pixels), pixels.transpose(2, 0, 1).copy()):
        assert_same(framefeed.read_image(npy(array)), pixels.astype(given))
        assert_same(made(array), pixels.astype(given))
    assert_same(framefeed.read_image(npy(pixels[..., 0])), pixels[..., :1].astype(given))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.zeros((9, 9, 200), np.uint8)), "channels_first"),
        (npy(np.zeros(9)), "two or three axes"),
        (npy(np.zeros((0, 9))), "empty"),
        (npy(np.zeros((9, 9), complex)), "type '<c16'"),
        (npy(np.zeros((9, 9), object)), "type '|O'"),
        (npy(np.full((9, 9), 2**40)), "int32 cannot hold"),
        (npy(np.zeros((9, 9)))[:-1], "cut short"),
        (npy(np.zeros((9, 9)))[:40], "no end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arrays_that_are_no_images(data, message):
    with pytest.raises(framefeed.DecodeError, match=message):
        framefeed.read_image(data)


def test_a_huge_array_is_refused_from_its_header():
    header = npy(np.zeros((1, 1, 1))).replace(b"(1, 1, 1), }        ", b"(9000, 9000, 99), } ")
    with pytest.raises(framefeed.Error, match="beyond the limit"):
        framefeed.read_image(header)


def test_a_shape_in_doubt_needs_channels_first():
    cube = np.random.default_rng(0).random((9, 9, 20), np.float32)
    with pytest.raises(framefeed.Error, match="channels_first"):
        made(cube)
    assert_same(made(cube, channels_first=False), cube)
    assert_same(made(cube, channels_first=True), cube.transpose(1, 2, 0))
    with pytest.raises(framefeed.Error, match=r"not a clip of \(T, H, W, C\)"):
        batch_of([{"video": framefeed.Clip(np.zeros((3, 8, 16, 16), np.uint8))}])


@pytest.mark.parametrize("shape", [(HEIGHT, WIDTH), (HEIGHT, WIDTH, 3), (7, HEIGHT, WIDTH)])
def test_a_plain_array_keeps_its_axes(shape):
    array = np.random.default_rng(0).random(shape, np.float32)
    flipped = batch_of([{"image": array}], {"name": "RandomHorizontalFlip", "p": 1})["image"][0]
    assert_same(flipped, np.flip(array, shape.index(WIDTH)))


@pytest.mark.parametrize("channels", [1, 2, 3, 13])
@pytest.mark.parametrize("dtype", TYPES)
def test_moves_are_exact(dtype, channels):
    pixels = noise(dtype, channels)
    if dtype == "int32":
        pixels += 2**30
    if dtype == "float32":
        pixels[5, 7], pixels[9, 20] = np.nan, np.inf
    margins = [(2, 2), (2, 2), (0, 0)]
    for step, expected in [
        ({"name": "RandomHorizontalFlip", "p": 1}, pixels[:, ::-1]),
        ({"name": "RandomVerticalFlip", "p": 1}, pixels[::-1]),
        ({"name": "CenterCrop", "size": [11, 25]}, pixels[5:16, 5:30]),
        ({"name": "Pad", "padding": 2, "fill": 9}, np.pad(pixels, margins, constant_values=9)),
        (
            {"name": "Pad", "padding": 2, "padding_mode": "reflect"},
            np.pad(pixels, margins, "reflect"),
        ),
        (
            {"name": "Resize", "size": [42, 70], "interpolation": "nearest"},
            pixels.repeat(2, 0).repeat(2, 1),
        ),
    ]:
        assert_same(made(pixels, step), expected)


@pytest.mark.parametrize("interpolation", ["bilinear", "bicubic"])
@pytest.mark.parametrize("channels", [2, 13])
@pytest.mark.parametrize("dtype", TYPES)
def test_resizes_and_rotations_equal_pillows_of_floats(dtype, channels, interpolation):
    pixels, taps = noise(dtype, channels), Image.Resampling[interpolation.upper()]
    for size in [(9, 16), (30, 50)]:
        resized = made(pixels, {"name": "Resize", "size": size, "interpolation": interpolation})
        expected = by_pillow(pixels, lambda image, size=size: image.resize(size[::-1], taps))
        assert_rounded(resized, expected, dtype)
    step = {"name": "RandomRotation", "degrees": [20, 20], "fill": 5}
    turned = made(pixels, step | {"interpolation": interpolation})
    assert_rounded(
        turned, by_pillow(pixels, lambda image: image.rotate(20, taps, fillcolor=5)), dtype
    )


def test_a_nan_spreads_only_as_far_as_the_filter_reaches():
    pixels = noise("float32", 3)
    pixels[10, 17, 1] = np.nan
    resized = made(pixels, {"name": "Resize", "size": [42, 70]})
    expected = cv2.resize(pixels, (70, 42), interpolation=cv2.INTER_LINEAR)
    assert np.isnan(resized).sum() == 16
    assert_allclose(resized, expected, atol=0.01)


def test_a_clip_of_bands_is_resized_and_normalised_as_by_torch():
    clip = np.stack([noise("uint16", 6, seed) for seed in range(3)])
    mean, std = np.linspace(0.1, 0.6, 6), np.linspace(0.2, 0.3, 6)
    video = batch_of(
        [{"video": framefeed.Clip(clip)}],
        {"name": "Resize", "size": [12, 20]},
        "VideoToTensor",
        {"name": "Normalize", "mean": mean.tolist(), "std": std.tolist()},
    )["video"][0]
    floats = torch.from_numpy(clip.transpose(3, 0, 1, 2) / 65535)
    resized = torch.nn.functional.interpolate(floats, (12, 20), mode="bilinear", antialias=True)
    each = (slice(None), None, None, None)
    assert_allclose(video, (resized.numpy() - mean[each]) / std[each], atol=1e-5)


def test_each_channel_is_normalised_and_padded_on_its_own():
    pixels, mean = noise("int16", 5), np.arange(5) * 300.0
    pad = {"name": "Pad", "padding": 1}
    step = {"name": "NormalizeLevels", "mean": mean.tolist(), "std": 1000}
    margins = [(1, 1), (1, 1), (0, 0)]
    expected = np.pad((np.pad(pixels, margins) - mean) / 1000, margins).transpose(2, 0, 1)
    assert_allclose(made(pixels, pad, step, pad), expected, atol=1e-5)
    halves = batch_of([{"image": framefeed.Image(pixels)}], pad, step, pad, float_type="float16")
    assert halves["image"].dtype == np.float16
    assert_allclose(halves["image"][0], expected, rtol=1e-3, atol=1e-4)
    assert_same(made(pixels, "ImageToTensor"), pixels.transpose(2, 0, 1).astype(np.float32))


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("extension", [".png", ".tif"])
def test_floats_get_all_16_bits_by_default(extension, channels):
    pixels = noise("uint16", channels)
    data = encoded(extension, pixels)
    unit = pixels / 65535
    rgb = unit[..., :3] * unit[..., 3:] + 1 - unit[..., 3:] if channels == 4 else unit
    rgb = np.broadcast_to(rgb, (HEIGHT, WIDTH, 3))
    half_a_step = 0.52 / 65535
    assert_allclose(made(data, "ImageToTensor").transpose(1, 2, 0), rgb, atol=half_a_step)
    steps = [
        {"name": "RandomVerticalFlip", "p": 1},
        {"name": "Pad", "padding": 1, "padding_mode": "edge"},
        {"name": "RandomRotation", "degrees": [180, 180]},
        "ImageToTensor",
    ]
    expected = np.pad(rgb[:, ::-1], [(1, 1), (1, 1), (0, 0)], "edge")
    assert_allclose(made(data, *steps).transpose(1, 2, 0), expected, atol=half_a_step)
    assert_same(made(data), framefeed.read_image(data, mode="rgb"))


@pytest.mark.parametrize("orientation", range(2, 9))
def test_deep_pictures_are_turned_upright(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    data = saved(Image.fromarray(noise("uint16", 1)[..., 0]), "png", exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert_same(framefeed.read_image(data, mode="unchanged")[..., 0], upright)
    assert_allclose(made(data, "ImageToTensor")[2], upright / 65535, atol=1e-6)


def test_a_photo_set_stays_rgb(tmp_path):
    kinds = [("uint8", 1), ("uint8", 3), ("uint8", 4), ("uint16", 1), ("uint16", 3)]
    files = {f"{i}.png": encoded(".png", noise(*kind)) for i, kind in enumerate(kinds)}
    dataset = folder(tmp_path, files | {"features.npy": npy(np.zeros((5, 9)))})
    images = batch_of(dataset)["image"]
    assert (images.dtype, images.shape) == (np.uint8, (5, HEIGHT, WIDTH, 3))
    with pytest.raises(framefeed.Error, match="mode: rgb"):
        batch_of(dataset | {"mode": "unchanged"})


def test_a_folder_of_arrays_names_the_mode_that_lists_them(tmp_path):
    pixels = noise("float32", 2)
    dataset = folder(tmp_path, {"1.npy": npy(pixels)})
    with pytest.raises(framefeed.ConfigError, match="set mode to unchanged"):
        batch_of(dataset)
    assert_same(batch_of(dataset | {"mode": "unchanged"})["image"][0], pixels)


def test_bands_are_mixed_blended_and_erased(tmp_path):
    pixels = noise("uint16", 5)
    dataset = folder(tmp_path, {"1.npy": npy(pixels), "2.npy": npy(pixels)}, mode="unchanged")
    images = batch_of(
        {"name": "Mix", "parts": [{"dataset": dataset}] * 2},
        "ImageToTensor",
        batch_transforms=[{"name": "MixUp", "num_classes": 2}],
    )["image"]
    assert_allclose(images, np.stack([pixels.transpose(2, 0, 1) / 65535] * 4), atol=1e-6)
    erased = made(pixels, "ImageToTensor", {"name": "RandomErasing", "p": 1, "value": 7}) == 7
    assert erased.any()
    assert (erased == erased[0]).all()


def invert(sample):
    sample["image"] = ~sample["image"]
    return sample


@pytest.mark.parametrize("step", [{"name": "RandomInvert", "p": 1}, invert])
@pytest.mark.parametrize(("extension", "channels"), [(".png", 1), (".tif", 1), (".tif", 3)])
def test_no_step_cuts_the_bits_of_a_scan_unasked(step, extension, channels):
    pixels = noise("uint16", channels)
    data = encoded(extension, pixels)
    for before in ([], [{"name": "RandomRotation", "degrees": 10}]):
        with pytest.raises(Exception, match=r"set mode .*to rgb"):
            made(data, *before, step)
    expected = np.broadcast_to(255 - (pixels >> 8), (HEIGHT, WIDTH, 3))
    assert_array_equal(made(data, step, mode="rgb"), expected)


@pytest.mark.parametrize("step", [{"name": "RandomInvert", "p": 1}, invert])
def test_a_photo_of_16_bits_takes_the_steps_of_other_photos(step):
    pixels = noise("uint16", 3)
    assert_array_equal(made(encoded(".png", pixels), step), 255 - (pixels >> 8))


def test_a_python_step_gets_the_pictures_own_type():
    pixels = noise("uint16", 5)
    assert_same(made(pixels, invert, {"name": "RandomVerticalFlip", "p": 1}), ~pixels[::-1])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["ColorJitter"], "needs a uint8 picture with 1 or 3 channels"),
        (["RandAugment"], "needs a uint8 picture with 1 or 3 channels"),
        (["RandomErasing"], "needs ImageToTensor first"),
        ([{"name": "Pad", "padding": 1, "fill": [1, 2, 3]}], "one fill for all"),
        ([{"name": "NormalizeLevels", "mean": [9, 9, 9]}], "has 4 channels, not 3"),
        (["ImageToTensor", {"name": "Normalize", "mean": 1200, "std": 800}], "0 to 65535"),
    ],
)
def test_steps_that_do_not_suit_bands(steps, message):
    with pytest.raises(framefeed.Error, match=message):
        made(noise("uint16", 4), *steps)


def test_statistics_of_a_files_own_values_need_unchanged():
    with pytest.raises(framefeed.Error, match="set mode to unchanged"):
        made(encoded(".tif", noise("uint16", 3)), {"name": "NormalizeLevels", "mean": 1200})


@pytest.mark.parametrize(
    ("extension", "dtype", "channels", "mode"),
    [
        (".png", "uint16", 1, "auto"),
        (".png", "uint8", 4, "unchanged"),
        (".tif", "float32", 3, "auto"),
        (".npy", "int16", 13, "unchanged"),
    ],
)
def test_the_cache_keeps_bands(tmp_path, extension, dtype, channels, mode):
    pixels = np.tile(noise(dtype, channels), (4, 1, 1))
    data = npy(pixels) if extension == ".npy" else encoded(extension, pixels)
    dataset = folder(tmp_path / "set", {f"1{extension}": data}, mode=mode)
    steps = [{"name": "CenterCrop", "size": 15}, "ImageToTensor"]
    expected = batch_of(dataset, *steps)["image"]
    for hits in (0, 1):
        cache = {"folder": str(tmp_path / "cache")}
        loader = framefeed.Loader({"dataset": dataset, "transforms": steps, "cache": cache})
        [batch] = loader
        assert_same(batch["image"], expected)
        assert (loader.stats()["cache_hits"] > 0) == hits


def test_a_padded_batch_of_bands():
    large, small = noise("uint16", 5), noise("uint16", 5, 1)[:9, :11]
    dataset = [{"image": framefeed.Image(pixels)} for pixels in (large, small)]
    padded = np.pad(small, [(0, HEIGHT - 9), (0, WIDTH - 11), (0, 0)])
    assert_same(batch_of(dataset, pad=True)["image"], np.stack([large, padded]))


def test_segmentation_of_bands(tmp_path):
    pixels, labels = noise("uint16", 4), noise("uint8", 1) % 3
    for name, data in [("images", encoded(".tif", pixels)), ("masks", encoded(".png", labels))]:
        (tmp_path / name).mkdir()
        (tmp_path / name / ("1.tif" if name == "images" else "1.png")).write_bytes(data)
    dataset = {"name": "Segmentation", "mode": "unchanged"}
    dataset |= {name: str(tmp_path / name) for name in ("images", "masks")}
    batch = batch_of(dataset, {"name": "RandomRotation", "degrees": [180, 180]})
    assert_same(batch["image"][0], pixels[::-1, ::-1])
    assert_array_equal(batch["masks"][0], labels[::-1, ::-1, 0])


@pytest.mark.parametrize(("channels", "mode"), [(4, "unchanged"), (3, "auto")])
def test_a_mosaic_keeps_every_bit(tmp_path, channels, mode):
    """Bytes that are moved one at a time must make the same mosaic."""
    pixels = noise("uint16", channels)

    def mosaic(name, tile, *steps):
        dataset = folder(tmp_path / name, {"1.png": encoded(".png", tile)}, mode=mode)
        dataset = {"name": "Mosaic", "dataset": dataset, "size": WIDTH, "fill": 0}
        return batch_of(dataset, *steps)["image"][0]

    deep = np.rint(mosaic("deep", pixels, "ImageToTensor") * 65535).transpose(1, 2, 0)
    high, low = (
        mosaic(name, part[..., :3].astype(np.uint8)).astype(int)
        for name, part in [("high", pixels >> 8), ("low", pixels & 255)]
    )
    assert deep.shape[2] == channels
    assert_array_equal(deep[..., :3], high * 256 + low)
    assert len(np.unique(deep)) > 256
