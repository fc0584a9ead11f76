import itertools

import numpy as np
import pytest
import qwen_vl_utils
import torch
from conftest import make_clip, mean_error, oracle_rgb, run_python
from qwen_vl_utils import vision_process as qwen

import framefeed
from framefeed.compat.qwen_vl_utils import fetch_video


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return str(make_clip(tmp_path_factory.mktemp("qwen") / "a.mp4", frames=155, size="320x180"))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fps": 5, "max_frames": 13, "min_pixels": 3000, "max_pixels": 20000},
        {
            "nframes": 7,
            "video_start": 0.51,
            "video_end": 4,
            "resized_height": 90,
            "resized_width": 70,
        },
        {"min_frames": 20, "total_pixels": 300000, "min_pixels": 4000},
    ],
)
@pytest.mark.parametrize("patch", [14, 16])
def test_fetch_video_gives_the_originals_frames_and_size(video, options, patch, monkeypatch):
    monkeypatch.setattr(qwen, "get_video_reader_backend", lambda: "decord")
    element = {"video": video} | options
    (expected, their_metadata), their_rate = qwen.fetch_video(element, patch, True, True)
    (frames, metadata), rate = fetch_video(element, patch, True, True)
    assert metadata == their_metadata | {"video_backend": "framefeed", "fps": pytest.approx(30)}
    assert rate == pytest.approx(their_rate) and frames.dtype == expected.dtype
    assert torch.equal(frames, frames.round().clamp(0, 255))
    exact = torch.from_numpy(oracle_rgb(video, 180, 320)[metadata["frames_indices"]])
    resized = torch.nn.functional.interpolate(
        exact.permute(0, 3, 1, 2), expected.shape[2:], mode="bicubic", antialias=True
    )
    assert mean_error(frames, resized) < 0.7 and mean_error(frames, expected) < 2


def test_a_list_of_images_goes_to_the_original():
    from PIL import Image

    element = {"video": [Image.new("RGB", (60, 40), "red")] * 3}
    assert torch.equal(fetch_video(element), qwen_vl_utils.fetch_video(element))


def test_install_reaches_process_vision_info(video):
    code = """
        import sys
        from qwen_vl_utils import process_vision_info
        import framefeed.compat.qwen_vl_utils

        framefeed.compat.qwen_vl_utils.install()
        chat = [{"role": "user", "content": [{"type": "video", "video": "file://" + sys.argv[1]}]}]
        _, [(frames, metadata)] = process_vision_info(chat, return_video_metadata=True)
        print(len(frames), metadata["video_backend"])
    """
    assert run_python(code, video) == "10 framefeed\n"


def test_by_rate_picks_the_frames_that_the_package_does():
    options = [{}, {"fps": 0.7, "min_frames": 5}, {"fps": 40, "max_frames": 301}]
    for length, fps, chosen in itertools.product([2, 7, 155, 3600, 54321], [23.976, 30], options):
        count = qwen.smart_nframes(chosen, length, fps)
        picked = framefeed.registry.Sampler({"name": "ByRate"} | chosen)(length, fps)
        assert picked.tolist() == torch.linspace(0, length - 1, count).round().tolist()


def test_resize_to_budget_picks_the_size_that_the_package_does():
    rng = np.random.default_rng(0)
    sizes = [(42, 70), (70, 98), *rng.integers(30, 400, (60, 2)).tolist()]
    for (height, width), (fewest, most) in itertools.product(sizes, [(0, 30000), (20000, 90000)]):
        step = {"name": "ResizeToBudget", "multiple": 28, "min_pixels": fewest, "max_pixels": most}
        image = framefeed.registry.Transform(step)(
            {"image": np.zeros((height, width, 3), np.uint8)}
        )
        assert image["image"].shape[:2] == qwen.smart_resize(height, width, 28, fewest, most)
