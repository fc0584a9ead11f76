import io
import pickle
import struct

import cv2
import numpy as np
import pytest
from conftest import DATA, mean_error, needs_data, photo
from numpy.testing import assert_array_equal
from peers import needs_peers
from PIL import Image, ImageFile, ImageOps

import framefeed
from framefeed import registry
from framefeed.compat import scepter

FILES = sorted(path for path in (DATA / "image").glob("*/*") if path.suffix) if DATA else []


def rgba(image):
    """Pillow's pixels, with 16-bit samples cut to their high byte instead of clipped."""
    if not image.mode.startswith("I"):
        return np.array(image.convert("RGBA"))
    grey = np.array(image).astype(np.uint16)
    alpha = np.where(grey == image.info.get("transparency", -1), 0, 255)
    return np.dstack([grey >> 8] * 3 + [alpha]).astype(np.uint8)


def with_colour_key(path):
    """Pillow compares the key of these PNGs with samples of another depth."""
    image = Image.open(path)
    depth, key = path.read_bytes()[24], image.info.get("transparency")
    if image.format == "PNG" and key is not None and image.mode in ("L", "RGB") and depth != 8:
        image.info["transparency"] = (
            tuple(part >> 8 for part in key) if depth == 16 else key * 255 // (2**depth - 1)
        )
    return image


def expected(path, upright, white):
    image = with_colour_key(path)
    pixels = rgba(ImageOps.exif_transpose(image) if upright else image).astype(int)
    colour, alpha = pixels[..., :3], pixels[..., 3:]
    return (colour * alpha + 255 * (255 - alpha) + 127) // 255 if white else colour


def assert_same(pixels, reference, path):
    """Exactly, except for AVIF: Pillow converts its YUV with libyuv's six-bit coefficients."""
    if Image.open(path).format != "AVIF":
        assert_array_equal(pixels, reference, str(path))
    else:
        assert mean_error(pixels, reference) < 0.5, path
        assert np.abs(pixels - reference).max() <= 6, path


def load(name, path, **options):
    item = scepter.TRANSFORMS.build({"NAME": name, **options})({"meta": {"img_path": path}})
    return np.asarray(item["img"])


@needs_data
def test_every_sample_image_in_every_flavour():
    assert len(FILES) > 200
    for path in FILES:
        upright = expected(path, upright=True, white=True)
        assert_same(framefeed.read_image(path), upright, path)
        assert framefeed.image_size(path) == upright.shape[:2]
        plain = expected(path, upright=False, white=False)
        assert_same(
            load("LoadImageFromFile", path), expected(path, upright=False, white=True), path
        )
        assert_same(load("LoadPILImageFromFile", path), plain, path)
        assert_same(
            load("LoadImageFromFile", path, BACKEND="torchvision"),
            plain.transpose(2, 0, 1),
            path,
        )
        by_opencv = Image.open(path).mode in ("CMYK", "I;16", "I;16B")
        bgr = (
            cv2.imread(str(path))
            if by_opencv
            else expected(path, upright=True, white=False)[..., ::-1]
        )
        assert_same(load("LoadCvImageFromFile", path, RGB_ORDER="BGR"), bgr, path)


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientations(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    path = tmp_path / "misnamed.jpg"
    Image.fromarray(photo(40, 60)).save(path, kind, exif=exif)
    upright = expected(path, upright=True, white=True)
    assert (
        upright.shape[:2]
        == framefeed.image_size(path)
        == ((60, 40) if orientation > 4 else (40, 60))
    )
    assert_same(framefeed.read_image(path), upright, path)
    assert_same(
        framefeed.read_image(path, exif_orientation=False),
        expected(path, upright=False, white=True),
        path,
    )


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("png", "RGBA", {}),
        ("png", "LA", {}),
        ("tiff", "RGBA", {}),
        ("tiff", "LA", {}),
        ("tiff", "P", {}),
        ("tiff", "RGBA", {"compression": "tiff_lzw"}),
        ("tiff", "RGB", {"big_tiff": True}),
        ("tiff", "CMYK", {}),
        ("webp", "RGBA", {"lossless": True}),
        ("webp", "RGBA", {}),
        ("avif", "RGBA", {}),
        ("avif", "L", {}),
        ("gif", "RGBA", {}),
        ("bmp", "1", {}),
        ("bmp", "RGBA", {}),
        ("jpeg", "CMYK", {}),
        ("jpeg", "RGB", {"progressive": True}),
        ("jpeg", "RGB", {"keep_rgb": True}),
    ],
)
def test_modes_and_alpha(tmp_path, kind, mode, options):
    path = tmp_path / "a, b: 100% é"
    alpha = np.tile(np.linspace(-40, 300, 60).clip(0, 255).astype(np.uint8), (40, 1))
    Image.fromarray(np.dstack([photo(40, 60), alpha])).convert(mode).save(path, kind, **options)
    assert_same(framefeed.read_image(path), expected(path, upright=True, white=True), path)
    assert_same(
        framefeed.read_image(path.read_bytes(), alpha="drop", rgb_order="BGR"),
        expected(path, upright=True, white=False)[..., ::-1],
        path,
    )


@pytest.mark.parametrize("sampling", ["444", "422", "420", "411", "440"])
@pytest.mark.parametrize("progressive", [0, 1])
def test_a_cropped_jpeg_equals_the_crop_of_a_whole_one(tmp_path, sampling, progressive):
    rng = np.random.default_rng(int(sampling))
    path = tmp_path / "a.jpg"
    factor = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{sampling}")
    for seed in range(60):
        noise = rng.integers(0, 256, (*rng.integers(1, 130, 2), 3), np.uint8)
        cv2.imwrite(
            str(path),
            noise,
            [
                cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
                factor,
                cv2.IMWRITE_JPEG_PROGRESSIVE,
                progressive,
                cv2.IMWRITE_JPEG_RST_INTERVAL,
                seed % 3,
            ],
        )
        whole = np.array(Image.open(path))
        crop = {"name": "RandomCrop", "size": rng.integers(1, np.add(whole.shape[:2], 1))}
        folded = registry.Transform(["LoadImageFromFile", crop])({"meta": {"img_path": path}}, seed)
        assert_array_equal(
            folded["img"], registry.Transform(["Identity", crop])({"image": whole}, seed)["image"]
        )


def test_dct_scaling_is_opt_in_and_equals_a_pillow_draft(tmp_path):
    path = tmp_path / "a.jpg"
    Image.fromarray(photo(600, 810)).save(path, quality=95)

    def resized(*steps, **options):
        steps = [{"name": "LoadImageFromFile", **options}, *steps]
        transform = registry.Transform([*steps, {"name": "Resize", "size": [100, 135]}])
        return transform({"meta": {"img_path": path}})["img"].astype(int)

    def pillows(image, box=None):
        return np.array(image.resize((135, 100), Image.BILINEAR, box))

    draft = Image.open(path)
    _, whole = draft.draft("RGB", (135, 100))
    assert (draft.size, whole) == ((203, 150), (0, 0, 202.5, 150))
    assert np.abs(resized() - pillows(Image.open(path))).max() <= 1
    assert np.abs(resized(dct_scaling=True) - pillows(draft, whole)).max() <= 1
    # The crop's edges fall between the reduced pixels. Pillow's filter reaches past them.
    cropped = resized({"name": "CenterCrop", "size": [490, 656]}, dct_scaling=True)
    expected = pillows(draft, np.array([77, 55, 733, 545]) / 4)
    assert np.abs(cropped - expected)[1:-1, 1:-1].max() <= 1


@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_files_cut_short(tmp_path, kind, monkeypatch):
    file = io.BytesIO()
    Image.fromarray(photo(200, 160)).save(file, kind)
    path = tmp_path / "cut"
    path.write_bytes(file.getvalue()[: file.tell() // 2])
    with pytest.raises(framefeed.DecodeError, match=r"cut: the \w+ is cut short"):
        framefeed.read_image(path)
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    partial = np.array(Image.open(path))
    assert (partial[-1] == (128 if kind == "jpeg" else 0)).all()
    assert_array_equal(framefeed.read_image(path, allow_truncated=True), partial)
    item = {"meta": {"img_path": path}}
    assert_array_equal(scepter.LoadImageFromFile()(item)["img"], partial)
    dataset = {"name": "Images", "list": [path], "load": False}
    for name in ("LoadImageFromFile", "LoadPILImageFromFile", "LoadCvImageFromFile"):
        with pytest.raises(framefeed.DecodeError, match="cut short"):
            next(iter(framefeed.Loader({"dataset": dataset, "transforms": [name]})))
    lenient = [{"name": "LoadImageFromFile", "allow_truncated": True}]
    (batch,) = framefeed.Loader({"dataset": dataset, "transforms": lenient})
    assert_array_equal(batch["img"][0], partial)


def test_bad_files_are_named(tmp_path):
    huge = b"BM" + struct.pack("<12xIii", 40, 60000, 60000) + bytes(40)
    for content, error, cause in [
        (b"", framefeed.DecodeError, "is empty"),
        (b"<html>Not found</html>", framefeed.DecodeError, "not a JPEG, PNG"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF", framefeed.DecodeError, "cut short"),
        (huge, framefeed.LimitError, "60000x60000 picture is beyond the limit"),
    ]:
        (tmp_path / "bad.jpg").write_bytes(content)
        with pytest.raises(error, match=f"bad.jpg: .*{cause}"):
            load("LoadImageFromFile", tmp_path / "bad.jpg")
    with pytest.raises(FileNotFoundError, match=r"absent\.png"):
        framefeed.read_image(tmp_path / "absent.png")


@pytest.fixture
def frames(tmp_path):
    folder = tmp_path / "walk" / "take 1"
    (folder / "sub.jpg").mkdir(parents=True)
    paths = [folder / name for name in ("1.jpg", "2.JPG", "10.jpeg", "011.jpg")]
    for seed, path in enumerate(paths):
        Image.fromarray(photo(30, 40, seed)).save(path, "jpeg")
    for name in (".DS_Store", "._0.jpg", "Thumbs.db"):
        (folder / name).write_bytes(b"junk")
    return folder, np.stack([np.array(Image.open(path)) for path in paths])


@needs_peers
def test_a_folder_reads_like_a_video(frames):
    folder, pixels = frames
    reader = pickle.loads(pickle.dumps(framefeed.FrameFolderReader(folder, fps=2)))
    assert (len(reader), reader.fps, reader.duration, reader.height, reader.index_at(1.2)) == (
        4,
        2,
        2,
        30,
        2,
    )
    assert_array_equal(reader.get_batch([3, 0, 0, -2]), pixels[[3, 0, 0, 2]])
    assert_array_equal(framefeed.ClipReader(reader, 2, 1)[1]["video"], pixels[2:])
    wrapper = scepter.FramesReaderWrapper(folder, 8)
    assert (wrapper.len, wrapper.fps, wrapper.duration) == (4, 8, 0.5)
    wrapper.sample_frames([1]).zero_()
    assert_array_equal(wrapper.sample_frames([1, -1]), pixels[[1, 3]])
    assert scepter.FramesReaderWrapper(folder, 8, suffix=".png").len == 0


def test_datasets_of_images_and_of_frame_folders(frames, tmp_path):
    _, pixels = frames
    sampler = {"name": "Uniform", "num_frames": 4}
    (batch,) = framefeed.Loader(
        {
            "dataset": {
                "name": "VideoClips",
                "root": tmp_path,
                "sampler": sampler,
            }
        }
    )
    assert_array_equal(batch["video"][0], pixels)
    loader = framefeed.Loader({"dataset": {"name": "Images", "root": tmp_path}, "batch_size": 4})
    assert loader.dataset.classes == ["walk"]
    assert_array_equal(next(iter(loader))["image"], pixels[[3, 0, 2, 1]])
