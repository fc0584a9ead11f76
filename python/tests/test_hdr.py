"""A dataset maps HDR video to BT.709, and readers keep FFmpeg's picture."""

import numpy as np
import pytest
from conftest import ffmpeg, mean_error, oracle_rgb

import framefeed
from framefeed.compat import decord

# BT.2408 puts an 18% grey card at 26 nits, which is 38% of either signal, and white at 203 nits.
GREY_CODE = round(64 + 0.38 * 876)
GREY_LEVEL = 255 * (26 / 203) ** (1 / 2.4)


@pytest.fixture(params=["smpte2084", "arib-std-b67"])
def card(request, tmp_path):
    """Grey on the left, and black on the right."""
    path = tmp_path / "cards" / "card.mkv"
    path.parent.mkdir()
    luma = f"if(lt(X\\,48)\\,{GREY_CODE}\\,64)"
    tags = f"color_primaries=bt2020:color_trc={request.param}:colorspace=bt2020nc"
    picture = f"format=yuv420p10le,geq=lum={luma}:cb=512:cr=512,setparams={tags}"
    ffmpeg("-f", "lavfi", "-i", f"nullsrc=s=96x64:d=0.1,{picture}", "-c:v", "ffv1", path)
    return path


def first_frame(card, transforms=(), **keys):
    sampler = {"name": "Strided", "num_frames": 1}
    dataset = {"name": "VideoClips", "root": str(card.parent.parent), "sampler": sampler, **keys}
    return framefeed.Dataset({"dataset": dataset, "transforms": list(transforms)})[0]["video"]


def test_a_dataset_maps_tones_before_it_normalises(card):
    transforms = [
        {"name": "Resize", "size": 32},
        {"name": "RandomHorizontalFlip", "p": 1},
        {"name": "VideoToTensor"},
        {"name": "Normalize", "mean": 0.5, "std": 0.25},
    ]
    levels = (first_frame(card, transforms) * 0.25 + 0.5) * 255
    assert levels.shape[-2:] == (32, 48)
    np.testing.assert_allclose(levels[..., :22], 0, atol=0.5)
    np.testing.assert_allclose(levels[..., 26:], GREY_LEVEL, atol=1.5)


def test_readers_keep_ffmpegs_picture(card):
    expected = oracle_rgb(card)[0]
    assert abs(expected[0, 0, 0] - GREY_LEVEL) > 8
    assert mean_error(framefeed.VideoReader(card)[0], expected) < 0.6
    assert mean_error(decord.VideoReader(card)[0].asnumpy(), expected) < 0.6
    assert mean_error(first_frame(card, tone_map=False)[0], expected) < 0.6
