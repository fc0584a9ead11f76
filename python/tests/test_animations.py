"""The first frames of WebP, GIF and AVIF animations, compared with Pillow."""

import io

import numpy as np
import pytest
from conftest import mean_error, photo
from PIL import Image

import framefeed

HEIGHT, WIDTH = 40, 60


def saved(frames, kind, **options):
    file = io.BytesIO()
    frames[0].save(file, kind, save_all=len(frames) > 1, append_images=frames[1:], **options)
    return file.getvalue()


def over_white(data):
    image = Image.open(io.BytesIO(data)).convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image))[..., :3]


def frames_of(count, mode):
    alpha = np.zeros((HEIGHT, WIDTH), np.uint8)
    alpha[8:30, 10:44] = 255
    pixels = (np.dstack([photo(HEIGHT, WIDTH, seed), alpha]) for seed in range(count))
    return [Image.fromarray(frame).convert(mode) for frame in pixels]


@pytest.mark.parametrize("kind", ["webp", "gif", "avif"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("count", [1, 3])
def test_the_first_frame_whole_and_cropped(tmp_path, kind, mode, count):
    data = saved(frames_of(count, mode), kind)
    expected = over_white(data)
    tolerance = 0.5 if kind == "avif" else 0
    assert mean_error(framefeed.read_image(data), expected) <= tolerance
    (tmp_path / f"a.{kind}").write_bytes(data)
    crop = {"name": "CenterCrop", "size": [30, 20]}
    config = {"dataset": {"name": "Images", "root": tmp_path}, "transforms": [crop]}
    assert mean_error(framefeed.Dataset(config)[0]["image"], expected[5:35, 20:40]) <= tolerance


@pytest.mark.parametrize("kind", ["webp", "gif", "avif"])
def test_a_file_that_is_cut_short_is_an_error(kind, capfd):
    data = saved(frames_of(1, "RGBA"), kind)
    for length in range(8, len(data) - 8, 37):
        with pytest.raises(framefeed.DecodeError):
            framefeed.read_image(data[:length])
    assert capfd.readouterr().err == ""


def test_a_gifs_frame_may_pass_the_edge_of_its_screen():
    data = bytearray(saved(frames_of(1, "RGB"), "gif"))
    data[6] = WIDTH - 9
    pixels = framefeed.read_image(bytes(data))
    assert pixels.shape == (HEIGHT, WIDTH, 3)
    np.testing.assert_array_equal(pixels, over_white(data))
