"""After `install`, the packages that look for torchcodec must decode through framefeed."""

import os
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from conftest import ffmpeg, mean_error, oracle_rgb, photo
from PIL import Image
from servers import isolated

pytestmark = isolated

SCRIPT = """
import importlib.metadata, importlib.util, pickle, sys
video, image, order = sys.argv[1:]
results = {"was there": importlib.util.find_spec("torchcodec") is not None}
if order == "last":
    import datasets, qwen_vl_utils
    from transformers import VideoMAEVideoProcessor

import framefeed, framefeed.compat.torchcodec
framefeed.compat.torchcodec.install()

import datasets, qwen_vl_utils, transformers.audio_utils, transformers.image_utils
from transformers import VideoMAEVideoProcessor

opened = []
open_source = framefeed._sources.Source.__init__
framefeed._sources.Source.__init__ = lambda *arguments: opened.append(open_source(*arguments))

def column(feature):
    return datasets.Dataset.from_dict({"x": [video]}).cast_column("x", feature)[0]["x"]

steps = ["do_resize", "do_center_crop", "do_rescale", "do_normalize"]
processor = VideoMAEVideoProcessor(**dict.fromkeys(steps, False), do_sample_frames=True)
for name, call in {
    "processor": lambda: processor(video, num_frames=4, return_tensors="pt").pixel_values[0],
    "load_audio": lambda: transformers.audio_utils.load_audio(video, 16000),
    "load_image": lambda: transformers.image_utils.load_image_as_tensor(image),
    "Video": lambda: column(datasets.Video())[7],
    "Audio": lambda: column(datasets.Audio(16000))["array"],
    "qwen": lambda: qwen_vl_utils.fetch_video({"video": video}, return_video_metadata=True)[1],
}.items():
    opened.clear()
    results[name] = call()
    assert opened, f"{name} did not use framefeed"
results["version"] = importlib.metadata.version("torchcodec")
pickle.dump(results, open("results", "wb"))
"""


@pytest.mark.parametrize("order", ["first", "last"])
@pytest.mark.parametrize("is_installed", [True, False])
def test_transformers_datasets_and_qwen(clip, tmp_path, is_installed, order):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if is_installed or not entry.name.startswith("torchcodec"):
            (packages / entry.name).symlink_to(entry)
    Image.fromarray(photo(30, 40)).save(tmp_path / "image.png")
    subprocess.run(
        [sys.executable, "-S", "-c", SCRIPT, clip, "image.png", order],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(packages), "HF_HOME": str(tmp_path)},
        check=True,
        timeout=300,
    )
    results = pickle.loads((tmp_path / "results").read_bytes())

    frames = oracle_rgb(clip).transpose(0, 3, 1, 2)
    sound = np.frombuffer(ffmpeg("-i", clip, "-ar", 16000, "-f", "f32le", "-"), np.float32)
    assert (results["was there"], results["version"]) == (is_installed, "1.0.0")
    assert mean_error(results["processor"], frames[::15]) < 1
    assert mean_error(results["Video"], frames[7]) < 1
    assert mean_error(results["load_audio"], sound) < 1e-4
    assert mean_error(results["Audio"], sound) < 1e-4
    np.testing.assert_array_equal(results["load_image"].permute(1, 2, 0), photo(30, 40))
    assert results["qwen"]["frames_indices"] == [0, 20, 39, 59]
