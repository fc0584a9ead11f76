import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from conftest import DATA, ffmpeg, make_clip, mean_error, needs_data, photo

import framefeed

PACK = [sys.executable, "-m", "framefeed", "pack"]
EVERY_CODEC = pytest.mark.parametrize("flags", [[], ["--codec", "mpeg4"]], ids=["default", "mpeg4"])


def pack(*arguments):
    return subprocess.run(
        [*PACK, *map(str, arguments)], capture_output=True, text=True, timeout=300
    )


def snapshot(root):
    return {
        str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def test_a_tree_is_packed_and_its_failures_are_listed(videos, damaged, tmp_path):
    source = shutil.copytree(videos, tmp_path / "source")
    shutil.copy(damaged, source / "dog")
    shutil.copy(source / "cat/1.mkv", source / "cat/0.mkv")
    before = snapshot(source)
    result = pack(source, tmp_path / "packed", "--short-side", 32)
    assert result.returncode == 1
    assert re.search(
        r"Packed 7 videos.*Size: .*PSNR.*Failed:\n  \S+damaged.mp4: frame \d+ of 60 is lost",
        result.stdout,
        re.DOTALL,
    )
    assert snapshot(source) == before
    assert sorted(snapshot(tmp_path / "packed")) == [
        "cat/0.mkv.mp4",
        "cat/0.mp4",
        "cat/1.mp4",
        "cat/2.mp4",
        "dog/3.mp4",
        "dog/4.mp4",
        "dog/5.mp4",
    ]
    dataset = framefeed.Dataset(
        {
            "dataset": {
                "name": "VideoClips",
                "root": tmp_path / "packed",
                "sampler": {"name": "Uniform", "num_frames": 2},
            }
        }
    )
    assert (dataset.classes, dataset[6]["video"].shape, dataset[6]["frame_indices"][-1]) == (
        ["cat", "dog"],
        (2, 32, 48, 3),
        44,
    )
    for name in (source, f"file://{source}"):
        assert "neither folder may hold the other" in pack(name, source / "cat/inside").stderr


def visible(root):
    return sorted(str(path.relative_to(root)) for path in root.rglob("[!.]*"))


@pytest.fixture
def source(clip, tmp_path):
    """Videos with sound, a photo, captions, a list and an empty class."""
    root = tmp_path / "source"
    for name in ("ant", "bee", "cat", "dog"):
        (root / name).mkdir(parents=True)
    PIL.Image.fromarray(photo(20, 30)).save(root / "bee/a.png")
    shutil.copy(clip, root / "cat/b.mp4")
    make_clip(root / "dog/c.mp4", 3)
    for name in ("bee/a", "cat/b", "dog/c"):
        (root / f"{name}.txt").write_text(f"This is {name}")
    (root / "list.csv").write_text("cat/b.mp4,0")
    return root


def samples_of(root, **keys):
    sampler = {"name": "Uniform", "num_frames": 1}
    dataset = {"name": "VideoClips", "root": root, "sampler": sampler, "photos": True, **keys}
    return list(framefeed.Dataset({"dataset": dataset}))


def test_sound_photos_captions_and_classes_are_kept(source, tmp_path):
    target = tmp_path / "packed"
    make_clip(source / "dog/c.mkv", 3)
    (source / "raw").mkdir()
    (source / "raw/download.tar.gz").touch()
    assert pack(source, target).returncode == 0
    shutil.rmtree(source / "raw")
    renamed = {"dog/c.mkv", "dog/c.mkv.mp4", "dog/c.mkv.txt"}
    assert set(visible(target)) ^ set(visible(source)) == renamed
    keys = {"captions": True, "audio": {"duration": 0.5, "allow_missing": True}}
    before, after = samples_of(source, **keys), samples_of(target, **keys)
    # FFmpeg's sine has an amplitude of an eighth.
    assert after[1]["audio"].std() == pytest.approx(0.125 / 2**0.5, rel=0.05)
    np.testing.assert_array_equal(after[0]["video"], [photo(20, 30)])
    for old, new in zip(before, after, strict=True):
        assert (new["label"], new["meta"]["caption"]) == (old["label"], old["meta"]["caption"])

    assert pack(source, target, "--no-audio").returncode == 0
    assert not samples_of(target, **keys)[1]["audio"].any()


def test_packing_again_follows_what_has_moved_or_changed(source, tmp_path):
    target = tmp_path / "packed"
    assert pack(source, target).returncode == 0
    (source / "bee").rename(source / "wasp")
    (source / "ant").rmdir()
    (source / "cat/b.mp4").rename(source / "dog/b.mp4")
    (source / "dog/c.txt").write_text("This is new!!")
    untouched = (target / "list.csv").stat().st_mtime_ns
    assert pack(source, target).returncode == 0
    assert visible(target) == visible(source)
    assert (target / "dog/c.txt").read_text() == "This is new!!"
    assert (target / "list.csv").stat().st_mtime_ns == untouched


def test_the_last_copy_of_a_file_goes_only_on_request(source, tmp_path):
    target = tmp_path / "packed"
    assert pack(source, target).returncode == 0
    before = snapshot(target)
    shutil.rmtree(source / "dog")
    (source / "bee/a.png").unlink()
    result = pack(source, target)
    assert result.returncode == 1 and snapshot(target) == before
    for name in ("bee/a.png", "dog/c.mp4"):
        assert f"{name}: the source no longer has it; --prune" in result.stdout
    assert pack(source, target, "--prune").returncode == 0
    assert visible(target) == visible(source)


def test_what_pack_did_not_write_is_named_and_never_touched(source, tmp_path):
    target, other = tmp_path / "packed", tmp_path / "other"
    assert pack(source, target).returncode == pack(source, other).returncode == 0
    shutil.copy(source / "dog/c.mp4", target / "cat/own.mp4")
    (target / "linked").symlink_to(other / "dog")
    for name in ("bee/a.png", "dog/c.txt", "list.csv", "notes.md"):
        (target / name).write_text("edited")
    (source / "bee/a.png").unlink()
    before = snapshot(target), snapshot(other)
    result = pack(source, target, "--prune")
    assert result.returncode == 1 and (snapshot(target), snapshot(other)) == before
    named = re.findall(r"packed/([\w/.]+)", result.stdout.partition("Failed:")[2])
    assert sorted(named) == ["bee/a.png", "cat/own.mp4", "dog/c.txt", "linked", "linked/c.mp4"]


@EVERY_CODEC
def test_the_reported_psnr_is_the_true_one(tmp_path, flags):
    source = make_clip(tmp_path / "source/a.mp4")
    report = pack(source.parent, tmp_path / "packed", "--crf", 30, *flags).stdout
    before, after = (
        np.frombuffer(ffmpeg("-i", path, "-f", "rawvideo", "-"), np.uint8).astype(float)
        for path in (source, tmp_path / "packed/a.mp4")
    )
    assert float(re.search(r"(\S+) dB on average", report)[1]) == pytest.approx(
        10 * np.log10(255**2 / np.mean((before - after) ** 2)), abs=0.02
    )


def test_it_resumes_after_a_kill(tmp_path):
    source, target = tmp_path / "source", tmp_path / "packed"
    first = make_clip(source / "00.mp4", 90, "320x240")
    for number in range(1, 12):
        os.link(first, source / f"{number:02}.mp4")
    with subprocess.Popen([*PACK, source, target, "--threads=1"]) as process:
        while process.poll() is None and not (
            list(target.glob("0[1-9].mp4")) and list(target.glob(".*.part"))
        ):
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    finished = {path: path.stat().st_mtime_ns for path in target.glob("*.mp4")}
    assert f"{len(finished)} were done before" in pack(source, target).stdout
    assert all(path.stat().st_mtime_ns == moment for path, moment in finished.items())
    assert sorted(os.listdir(target)) == sorted(os.listdir(source))
    assert {len(framefeed.VideoReader(path)) for path in target.iterdir()} == {90}


def test_repaired_times_are_kept(tmp_path):
    path = make_clip(tmp_path / "source/a.mkv", options=r"-bf 0 -bsf:v setts=ts=max(N-1\,0)")
    assert pack(path.parent, tmp_path / "packed").returncode == 0
    packed = framefeed.VideoReader(tmp_path / "packed/a.mp4")
    np.testing.assert_allclose(packed.timestamps()[2:, 0], np.arange(1, 59) / 30, atol=1e-3)


@needs_data
@EVERY_CODEC
def test_real_videos_keep_their_frames_and_times(tmp_path, flags):
    source = tmp_path / "source"
    source.mkdir()
    for path in [*(DATA / "video/edge").iterdir(), *(DATA / "video/real").iterdir()]:
        if path.stat().st_size < 300_000:
            (source / f"{path.name}{path.suffix}").symlink_to(path)
    result = pack(source, tmp_path / "packed", "--short-side", 96, "--audio", *flags)
    assert result.returncode == 0, result.stdout
    for path in source.iterdir():
        after = framefeed.VideoReader(Path(tmp_path, "packed", path.name).with_suffix(".mp4"))
        before = framefeed.VideoReader(path, after.width, after.height)
        np.testing.assert_allclose(
            after.timestamps()[:, 0], before.timestamps()[:, 0], atol=1e-6, err_msg=path.name
        )
        assert after.duration == pytest.approx(before.duration, abs=1e-6), path.name
        assert mean_error(after[::7], before[::7]) < 8, path.name
