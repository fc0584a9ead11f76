"""These tests run against the installed package. FRAMEFEED_PREFIX supplies the ffmpeg command."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import framefeed

# No test may look for this machine's own AWS keys.
AWS_WITHOUT_PROVIDERS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
for variable in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[variable]
os.environ |= AWS_WITHOUT_PROVIDERS

DATA = Path(os.environ["FRAMEFEED_TEST_DATA"]) if os.environ.get("FRAMEFEED_TEST_DATA") else None
needs_data = pytest.mark.skipif(DATA is None, reason="FRAMEFEED_TEST_DATA is not set")


COMMAND = Path(sys.executable).with_name("framefeed")


def command(*arguments, **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], text=True, **{"capture_output": True} | options
    )


def assert_same_batches(config, expected, field="video"):
    for batch, wanted in zip(framefeed.Loader(config), framefeed.Loader(expected), strict=True):
        np.testing.assert_array_equal(batch[field], wanted[field])
        np.testing.assert_array_equal(batch.get("label"), wanted.get("label"))


def photo(height, width, seed=0):
    """Coloured waves with some grain."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(y * rng.uniform(0.02, 0.2) + x * rng.uniform(0.02, 0.2) + c) for c in range(3)]
    return (128 + 115 * np.dstack(waves) + rng.uniform(-12, 12, (height, width, 3))).astype(
        np.uint8
    )


def ffmpeg(*arguments):
    command = [Path(os.environ["FRAMEFEED_PREFIX"], "bin/ffmpeg"), "-nostdin", "-v", "error", "-y"]
    return subprocess.check_output([*command, *map(str, arguments)])


def make_clip(path, frames=60, size="96x64", options=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    source = f"testsrc2=rate=30:size={size},gblur=sigma=2,hue=s=0.5,trim=end_frame={frames}"
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        source,
        *options.split(),
        "-c:v",
        "libx264",
        "-g",
        20,
        "-sc_threshold",
        0,
        path,
    )
    return path


def oracle_rgb(path, height=64, width=96):
    flags = "-fps_mode passthrough -sws_flags bilinear+accurate_rnd+full_chroma_int -pix_fmt rgb24"
    raw = ffmpeg("-i", path, *flags.split(), "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def mean_error(a, b):
    assert a.shape == b.shape
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


def run_python(code, *arguments):
    """Runs a script in a new interpreter, which must end in time, cleanly and silently."""
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return make_clip(
        tmp_path_factory.mktemp("clip") / "a clip é.mp4", options="-f lavfi -i sine=d=2:r=44100"
    )


@pytest.fixture(scope="session")
def damaged(clip, tmp_path_factory):
    """Frames 20 to 39 are lost."""
    path = tmp_path_factory.mktemp("damaged") / "damaged.mp4"
    ffmpeg("-i", clip, "-c", "copy", "-bsf:v", r"noise=amount=eq(n\,20)", path)
    return path


@pytest.fixture(scope="session")
def videos(tmp_path_factory):
    root = tmp_path_factory.mktemp("videos")
    for i in range(6):
        make_clip(root / ("cat", "dog")[i // 3] / f"{i}.{('mp4', 'mkv')[i % 2]}", 40 + i)
    return root


@pytest.fixture
def config(videos):
    return {
        "dataset": {
            "name": "VideoClips",
            "root": str(videos),
            "sampler": {"name": "Strided", "num_frames": 4, "stride": 2},
        },
        "transforms": [{"name": "RandomCrop", "size": 48}, {"name": "VideoToTensor"}],
        "batch_size": 2,
        "threads": 2,
    }
