"""HEIC and AVIF files in the layouts that HEIF allows, compared with libheif and libavif."""

import io
import itertools
import struct

import numpy as np
import pillow_heif
import pytest
from conftest import mean_error, photo
from PIL import Image

import framefeed

HEIGHT, WIDTH = 64, 96
FULL = bytes(4)  # The version and flags of a full box.


def smooth(height=HEIGHT, width=WIDTH, seed=0):
    small = Image.fromarray(photo(height // 8, width // 8, seed))
    return np.array(small.resize((width, height), Image.BICUBIC))


def encoded(pixels, kind, **options):
    file = io.BytesIO()
    if kind == "avif":
        Image.fromarray(pixels).save(file, "avif", quality=90, subsampling="4:4:4", **options)
    else:
        pillow_heif.from_pillow(Image.fromarray(pixels)).save(
            file, quality=90, chroma=444, **options
        )
    return file.getvalue()


def by_libheif(data):
    return np.asarray(pillow_heif.open_heif(io.BytesIO(data)))


def box(kind, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


def box_in(data, kind):
    start = data.index(kind) - 4
    return data[start : start + struct.unpack_from(">I", data, start)[0]]


def rewritten(data, properties, place="mdat", extents=1):
    """The one picture of `data`, with these properties in this order. None is the property 0."""
    kind = b"av01" if b"av1C" in data else b"hvc1"
    coded = box_in(data, b"mdat")[8:]
    stored = [one for one in properties if one]
    links = bytes(
        (stored.index(one) + 1) | 0x80 * (one[4:8] not in (b"ispe", b"pixi", b"colr")) if one else 0
        for one in properties
    )
    cuts = np.linspace(0, len(coded), extents + 1).astype(int).tolist()

    def meta(start):
        parts = [struct.pack(">II", start + a, b - a) for a, b in itertools.pairwise(cuts)]
        entry = struct.pack(">BBHHHHH", 0x44, 0, 1, 1, place == "idat", 0, extents)
        return box(
            b"meta",
            FULL,
            box(b"hdlr", FULL, FULL, b"pict", bytes(13)),
            box(
                b"iprp",
                box(b"ipco", *stored),
                box(b"ipma", FULL, struct.pack(">IHB", 1, 1, len(links)), links),
            ),
            box(b"iloc", b"\1\0\0\0", entry, *parts),
            box(b"iinf", FULL, b"\0\1", box(b"infe", b"\2\0\0\0\0\1\0\0", kind, b"\0")),
            box(b"pitm", FULL, b"\0\1"),
            box(b"idat", coded) if place == "idat" else b"",
        )

    brand = box_in(data, b"ftyp")
    if place == "idat":
        return brand + meta(0)
    last = bytes(4) + b"mdat" + coded if place == "open mdat" else box(b"mdat", coded)
    return brand + meta(len(brand) + len(meta(0)) + 8) + last


def usual_properties(data):
    kinds = (b"av1C", b"hvcC", b"ispe", b"pixi", b"colr")
    return [box_in(data, kind) for kind in kinds if kind in box_in(data, b"ipco")]


def reference(data, kind):
    return by_libheif(data) if kind == "heic" else np.array(Image.open(io.BytesIO(data)))


@pytest.mark.parametrize("kind", ["heic", "avif"])
@pytest.mark.parametrize(
    ("order", "options"),
    [
        (lambda usual: [None, *usual], {}),
        (lambda usual: [usual[0], None, *usual[1:], None], {}),
        (lambda usual: usual[::-1], {}),
        (list, {"place": "open mdat"}),
        (list, {"place": "idat"}),
        (list, {"extents": 3}),
    ],
)
def test_the_layout_does_not_change_the_picture(kind, order, options):
    data = encoded(smooth(), kind)
    changed = rewritten(data, order(usual_properties(data)), **options)
    assert mean_error(framefeed.read_image(changed), reference(data, kind)) < 1


# Each step as a property, and as HEIF defines it. The aperture is 40 by 30, and its centre lies 4
# to the right of the picture's and 6 above it.
def cropped(pixels):
    top, left = (pixels.shape[0] - 30) // 2 - 6, (pixels.shape[1] - 40) // 2 + 4
    return pixels[top : top + 30, left : left + 40]


STEPS = {
    "crop": (box(b"clap", struct.pack(">8i", 40, 1, 30, 1, 4, 1, -6, 1)), cropped),
    "turn": (box(b"irot", b"\1"), np.rot90),
    "mirror": (box(b"imir", b"\1"), np.fliplr),
}


@pytest.mark.parametrize("kind", ["heic", "avif"])
@pytest.mark.parametrize("steps", list(itertools.permutations(STEPS)), ids=", ".join)
def test_crops_turns_and_mirrorings_apply_in_their_order(kind, steps):
    data = encoded(smooth(), kind)
    expected = reference(data, kind)
    for step in steps:
        expected = STEPS[step][1](expected)
    changed = rewritten(data, usual_properties(data) + [STEPS[step][0] for step in steps])
    if kind == "heic":
        assert mean_error(by_libheif(changed), expected) < 1
    assert framefeed.image_size(changed) == expected.shape[:2]
    assert mean_error(framefeed.read_image(changed), expected) < 1


@pytest.mark.parametrize("size", [(64, 96), (101, 151), (20, 30)])
@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("orientation", [1, 6])
def test_the_alpha_of_a_heic(tmp_path, size, tiled, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    pixels = np.dstack([smooth(*size), smooth(*size, seed=1)[..., 0]])
    data = encoded(pixels, "heic", exif=exif.tobytes(), **({"tile_size": 64} if tiled else {}))
    colour, alpha = np.split(by_libheif(data).astype(float), [3], axis=2)
    whole = framefeed.read_image(data)
    assert mean_error(whole, colour * alpha / 255 + 255 - alpha) < 1
    assert mean_error(framefeed.read_image(data, alpha="drop"), colour) < 1
    (tmp_path / "a.heic").write_bytes(data)
    config = {
        "dataset": {"name": "Images", "list": [tmp_path / "a.heic"]},
        "transforms": [{"name": "CenterCrop", "size": [whole.shape[0] - 8, whole.shape[1] - 6]}],
    }
    assert (framefeed.Dataset(config)[0]["image"] == whole[4:-4, 3:-3]).all()


def test_premultiplied_alpha():
    alpha = np.clip(smooth(seed=1)[..., :1], 64, 255)
    darkened = (smooth() * (alpha / 255)).round().astype(np.uint8)
    file = io.BytesIO()
    image = pillow_heif.from_bytes("RGBa", (WIDTH, HEIGHT), np.dstack([darkened, alpha]).tobytes())
    image.save(file, quality=95, chroma=444)
    assert b"prem" in file.getvalue()
    colour, alpha = np.split(by_libheif(file.getvalue()).astype(float), [3], axis=2)
    assert mean_error(framefeed.read_image(file.getvalue()), colour + 255 - alpha) < 1


@pytest.mark.parametrize("matrix", [200, 0xFF01])
def test_a_matrix_without_a_name_counts_as_unspecified(matrix):
    data = encoded(smooth(), "heic", save_nclx_profile=True)
    place = data.index(b"nclx") + 8

    def tagged(matrix):
        return data[:place] + struct.pack(">H", matrix) + data[place + 2 :]

    assert mean_error(framefeed.read_image(tagged(matrix)), by_libheif(tagged(2))) < 1


def test_a_changed_byte_in_the_tables_gives_a_picture_or_an_error():
    data = encoded(np.dstack([smooth(), smooth()[..., 0]]), "heic", tile_size=64)
    refused = 0
    for place, value in itertools.product(range(data.index(b"mdat")), (0, 255)):
        try:
            framefeed.read_image(data[:place] + bytes([value]) + data[place + 1 :])
        except framefeed.Error:
            refused += 1
    assert refused > 100
