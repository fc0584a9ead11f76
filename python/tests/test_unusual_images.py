import io
import struct

import numpy as np
import pillow_heif
import pytest
from conftest import mean_error, photo
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps, PngImagePlugin

import framefeed
from framefeed import registry

HEIGHT, WIDTH = 21, 35


def by_pillow(data):
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    pixels = np.array(upright).astype(int)
    colour, alpha = pixels[..., :3], pixels[..., 3:]
    return (colour * alpha + 255 * (255 - alpha) + 127) // 255


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def random_samples(bits, channels):
    return np.random.default_rng(bits).integers(0, 2**bits, (HEIGHT, WIDTH, channels))


def packed_rows(samples, bits, order="<"):
    rows = samples.reshape(len(samples), -1)
    if bits == 16:
        return rows.astype(f"{order}u2").tobytes()
    digits = rows[..., None] >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(rows), -1).astype(np.uint8), axis=1).tobytes()


def make_tiff(samples, bits, photometric, planar=False, tiled=False, order="<", more=()):
    """Uncompressed, in strips of 8 rows or in tiles of 16 by 16."""
    channels = samples.shape[2]
    rows, columns = (16, 16) if tiled else (8, WIDTH)
    if tiled:
        samples = np.pad(samples, [(0, -HEIGHT % 16), (0, -WIDTH % 16), (0, 0)])
    blocks = [
        packed_rows(plane[y : y + rows, x : x + columns], bits, order)
        for plane in (np.split(samples, channels, axis=2) if planar else [samples])
        for y in range(0, HEIGHT, rows)
        for x in range(0, WIDTH, columns)
    ]
    sizes = [len(block) for block in blocks]
    starts = list(8 + np.cumsum([0, *sizes[:-1]]))
    tags = {256: [WIDTH], 257: [HEIGHT], 258: [bits] * channels, 259: [1], 262: [photometric]}
    tags |= {277: [channels], 284: [1 + planar], **dict(more)}
    tags |= (
        {322: [16], 323: [16], 324: starts, 325: sizes}
        if tiled
        else {273: starts, 278: [8], 279: sizes}
    )
    body, directory = b"".join(blocks), struct.pack(f"{order}H", len(tags))
    for tag, values in sorted(tags.items()):
        value = struct.pack(f"{order}{len(values)}H", *values)
        if len(value) > 4:
            value, body = struct.pack(f"{order}I", 8 + len(body)), body + value
        directory += struct.pack(f"{order}HHI4s", tag, 3, len(values), value)
    mark = b"II" if order == "<" else b"MM"
    return struct.pack(f"{order}2sHI", mark, 42, 8 + len(body)) + body + directory + bytes(4)


@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize(("bits", "order"), [(8, "<"), (12, "<"), (16, "<"), (16, ">")])
def test_rgb_tiffs_give_their_high_bytes(bits, order, planar, tiled):
    samples = random_samples(bits, 3)
    data = make_tiff(samples, bits, 2, planar, tiled, order)
    assert_array_equal(framefeed.read_image(data), samples >> bits - 8)


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
@pytest.mark.parametrize("photometric", [0, 1, 3])
def test_grey_and_palette_tiffs(bits, photometric):
    palette = (
        {320: np.random.default_rng(0).integers(256, 65536, 3 << bits)} if photometric == 3 else {}
    )
    data = make_tiff(random_samples(bits, 1), bits, photometric, more=palette)
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


@pytest.mark.parametrize(
    ("photometric", "channels", "more"),
    [
        (1, 2, {338: [2]}),
        (2, 4, {}),
        (2, 4, {338: [1]}),
        (2, 4, {338: [2]}),
        (5, 4, {}),
    ],
)
def test_tiffs_with_alpha_or_inks(photometric, channels, more):
    data = make_tiff(random_samples(8, channels), 8, photometric, more=more)
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("declared", [False, True])
def test_a_tiff_gives_all_its_bands_or_an_error(planar, declared):
    def of_bands(count, bits):
        extras = {338: [0] * (count - 1)} if declared else {}
        return make_tiff(random_samples(bits, count), bits, 1, planar, more=extras)

    assert_array_equal(framefeed.read_image(of_bands(3, 8)), random_samples(8, 3))
    assert_array_equal(framefeed.read_image(of_bands(3, 16)), random_samples(16, 3) >> 8)
    for count in (2, 4, 13):
        for alpha in ("over_white", "drop"):
            data = of_bands(count, 16)
            assert_array_equal(framefeed.read_image(data, alpha=alpha), random_samples(16, count))
            with pytest.raises(framefeed.DecodeError, match=f"{count} bands is not supported"):
                framefeed.read_image(data, mode="rgb", alpha=alpha)


def test_a_band_beside_the_colours_is_dropped_only_on_request():
    data = make_tiff(random_samples(8, 4), 8, 2, more={338: [0]})
    with pytest.raises(framefeed.DecodeError, match=r"4 bands .* set alpha to drop"):
        framefeed.read_image(data, mode="rgb")
    assert_array_equal(framefeed.read_image(data), random_samples(8, 4))
    assert_array_equal(framefeed.read_image(data, alpha="drop"), by_pillow(data))


@pytest.mark.parametrize("description", ["ImageJ=1.53\nchannels=2\n", '{"shape": [2, 21, 35]}'])
def test_bands_that_are_stored_as_pages(description):
    first, second = (Image.fromarray(photo(HEIGHT, WIDTH, seed)[..., 0]) for seed in range(2))
    pages = {"save_all": True, "append_images": [second]}
    with pytest.raises(framefeed.DecodeError, match="pages are the bands"):
        framefeed.read_image(saved(first, "tiff", description=description, **pages))
    for data in (saved(first, "tiff", **pages), saved(first, "tiff", description=description)):
        assert_array_equal(framefeed.read_image(data), by_pillow(data))


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        ("1", "group3"),
        ("1", "group4"),
        ("L", "packbits"),
        ("RGB", "jpeg"),
        ("YCbCr", "jpeg"),
        ("YCbCr", "tiff_lzw"),
        ("RGB", "tiff_adobe_deflate"),
    ],
)
def test_compressed_tiffs(mode, compression):
    data = saved(Image.fromarray(photo(40, 60)).convert(mode), "tiff", compression=compression)
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


def make_bmp(bits, header_size=40, masks=(), top_down=False, compression=None):
    rng = np.random.default_rng(bits)
    pixels = rng.bytes((WIDTH * bits + 31) // 32 * 4 * HEIGHT)
    if header_size == 12:
        header = struct.pack("<IHHHH", 12, WIDTH, HEIGHT, 1, bits)
    else:
        height = -HEIGHT if top_down else HEIGHT
        header = struct.pack(
            "<IiiHHI20x", header_size, WIDTH, height, 1, bits, compression or 3 * bool(masks)
        )
        header = (header + struct.pack(f"<{len(masks)}I", *masks)).ljust(header_size, b"\0")
    if bits <= 8:
        header += rng.bytes((3 if header_size == 12 else 4) << bits)
    start = 14 + len(header)
    return struct.pack("<2sI4xI", b"BM", start + len(pixels), start) + header + pixels


BMPS = {
    **{
        f"{bits} bits, header of {size}": (bits, size)
        for bits in (1, 4, 8, 24)
        for size in (12, 40, 64, 108, 124)
    },
    "555": (16,),
    "555 by masks": (16, 40, (0x7C00, 0x3E0, 0x1F)),
    "565": (16, 40, (0xF800, 0x7E0, 0x1F)),
    "565, header of 56": (16, 56, (0xF800, 0x7E0, 0x1F)),
    "565, header of 124": (16, 124, (0xF800, 0x7E0, 0x1F)),
    "top down": (24, 40, (), True),
    "32 bits": (32,),
    "32 bits by masks": (32, 40, (0xFF0000, 0xFF00, 0xFF)),
    "XBGR": (32, 56, (0xFF000000, 0xFF0000, 0xFF00, 0)),
    "BGRA": (32, 124, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)),
    "RGBA": (32, 108, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
}


@pytest.mark.parametrize("kind", BMPS)
def test_bmps(kind):
    data = make_bmp(*BMPS[kind])
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


@pytest.mark.parametrize("bits", [4, 8])
def test_bmps_with_run_lengths(bits):
    literal = bytes([0, 6]) + bytes(range(0x31, 0x37))[: 6 * bits // 8] + bytes(bits == 4)
    rows = [
        bytes([9 + y, 0x12 + y]) + literal + bytes([WIDTH - 15 - y, y, 0, 0])
        for y in range(HEIGHT - 1)
    ]
    plain = make_bmp(bits, compression=1 if bits == 8 else 2)
    data = plain[: 54 + (4 << bits)] + b"".join(rows) + bytes([WIDTH, 5, 0, 1])
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


def gif_frames():
    return [Image.fromarray(photo(HEIGHT, WIDTH, seed)).quantize(16) for seed in range(2)]


def edited_gif(changes, **options):
    data = bytearray(saved(gif_frames()[0], "gif", **options))
    for place, value in changes.items():
        data[place] = value
    return bytes(data)


def gif_with_transparency_in_one_frame(number):
    first, second = (
        saved(frame, "gif", **({"transparency": 3} if i == number else {"duration": 50}))
        for i, frame in enumerate(gif_frames())
    )
    return first[:-1] + second[second.index(b"!\xf9") :]


GIFS = {
    "background past the palette": lambda: edited_gif({11: 200}),
    "screen larger than the frame": lambda: edited_gif({6: WIDTH + 5, 11: 2}),
    "the same with transparency": lambda: edited_gif({6: WIDTH + 5, 11: 2}, transparency=3),
    "no trailer": lambda: edited_gif({})[:-1],
    "interlaced": lambda: edited_gif({}, interlace=True),
    "first frame transparent": lambda: gif_with_transparency_in_one_frame(0),
    "second frame transparent": lambda: gif_with_transparency_in_one_frame(1),
}


@pytest.mark.parametrize("kind", GIFS)
def test_gifs(kind):
    data = GIFS[kind]()
    assert_array_equal(framefeed.read_image(data), by_pillow(data))


def test_other_kinds_are_called_unsupported_and_nothing_is_printed(capfd):
    grey = random_samples(8, 1)
    for data in (
        make_tiff(grey, 8, 1, more={259: [34712]}),
        make_tiff(grey, 8, 1, more={339: [5]}),
        make_tiff(grey, 8, 32803),
        make_bmp(24, compression=4),
    ):
        with pytest.raises(framefeed.DecodeError, match="not supported") as error:
            framefeed.read_image(data)
        assert "damaged" not in str(error.value)
    signed = make_tiff(grey, 8, 1, more={339: [2]})
    assert_array_equal(framefeed.read_image(signed), grey.astype(np.int8))
    with pytest.raises(framefeed.DecodeError, match="not supported as 8-bit RGB"):
        framefeed.read_image(signed, mode="rgb")
    whole = bytearray(saved(Image.fromarray(photo(40, 60)), "tiff", compression="tiff_lzw"))
    whole[200:400] = b"\xff" * 200
    for data in (bytes(whole), make_bmp(24)[:-99], edited_gif({})[:-99]):
        with pytest.raises(framefeed.DecodeError):
            framefeed.read_image(data)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff"])
@pytest.mark.parametrize(
    "form", ['<a tiff:Orientation="6"/>', "<tiff:Orientation>8</tiff:Orientation>"]
)
def test_an_orientation_in_xmp(tmp_path, kind, form):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", form)
    options = {"png": {"pnginfo": text}, "tiff": {"tiffinfo": {700: form.encode()}}}.get(
        kind, {"xmp": form.encode()}
    )
    path = tmp_path / "a"
    Image.fromarray(photo(40, 60)).save(path, kind, **options)
    assert framefeed.image_size(path) == (60, 40)
    assert_array_equal(framefeed.read_image(path), by_pillow(path.read_bytes()))
    if kind != "tiff":
        as_opencv = registry.Transform("LoadCvImageFromFile")({"meta": {"img_path": path}})
        assert as_opencv["img"].shape == (40, 60, 3)


def save_heic(path, pixels, **options):
    pillow_heif.from_pillow(Image.fromarray(pixels)).save(path, quality=90, **options)
    return np.asarray(pillow_heif.open_heif(path))


@pytest.mark.parametrize(
    "options",
    [{}, {"tile_size": 64}, {"chroma": 444}, {"matrix_coefficients": 1, "full_range_flag": 0}],
    ids=str,
)
@pytest.mark.parametrize("size", [(128, 192), (101, 151), (20, 30)])
def test_heic_equals_libheif(tmp_path, size, options):
    path = tmp_path / "IMG_1.HEIC"
    smooth = np.array(
        Image.fromarray(photo(size[0] // 10, size[1] // 10)).resize(size[::-1], Image.BICUBIC)
    )
    expected = save_heic(path, smooth, **options)
    whole = framefeed.read_image(path)
    assert mean_error(whole, expected) < 1
    crop = {"name": "RandomCrop", "size": 17}
    for seed in range(8):
        part = registry.Transform(["LoadImageFromFile", crop])({"meta": {"img_path": path}}, seed)
        assert_array_equal(
            part["img"], registry.Transform(["Identity", crop])({"image": whole}, seed)["image"]
        )


@pytest.mark.parametrize("orientation", range(1, 9))
def test_heic_is_upright(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    expected = save_heic(
        tmp_path / "a.heic", photo(70, 131), exif=exif.tobytes(), tile_size=64, chroma=444
    )
    assert expected.shape[:2] == ((131, 70) if orientation > 4 else (70, 131))
    assert mean_error(framefeed.read_image(tmp_path / "a.heic"), expected) < 1


def test_what_heic_cannot_give_is_an_error(tmp_path):
    path = tmp_path / "a.heic"
    save_heic(path, photo(128, 128), tile_size=64)
    with pytest.raises(framefeed.DecodeError, match="read it as an image"):
        framefeed.VideoReader(path)
    with pytest.raises(framefeed.DecodeError, match="cut short"):
        framefeed.read_image(path.read_bytes()[:-300])
