"""`pack` on configs. Each frame shows its number, so a wrong one cannot pass as a lossy one."""

import io
import json
import os
import shutil
import signal
import subprocess
import tarfile
import time

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from conftest import DATA, ffmpeg, make_clip, mean_error, needs_data, photo
from servers import MockServer
from test_pack import EVERY_CODEC, PACK, pack, snapshot, visible

import framefeed

UNIFORM = {"name": "Uniform", "num_frames": 5}


def numbered_frame(number):
    """Eight stripes, which are the number's bits."""
    stripes = np.where(number >> np.arange(8) & 1, 200, 50).astype(np.uint8)
    return np.broadcast_to(stripes.repeat(16)[None, :, None], (64, 128, 3))


def numbers_in(frames):
    width = frames.shape[-2]
    middles = frames[..., frames.shape[-3] // 2, (2 * np.arange(8) + 1) * width // 16, 1]
    return ((middles > 125) << np.arange(8)).sum(-1)


def numbered_video(path, count=200, rate="30", options=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    raw = path.with_suffix(".raw")
    raw.write_bytes(np.stack([numbered_frame(i) for i in range(count)]).tobytes())
    form = f"-f rawvideo -pix_fmt rgb24 -s 128x64 -r {rate}"
    ffmpeg(*form.split(), "-i", raw, *options.split(), "-pix_fmt", "yuv420p", "-g", 25, path)
    raw.unlink()
    return path


def frames_by_ffmpeg(path):
    form = "-fps_mode passthrough -s 128x64 -pix_fmt rgb24 -f rawvideo"
    raw = ffmpeg("-i", path, *form.split(), "-")
    return numbers_in(np.frombuffer(raw, np.uint8).reshape(-1, 64, 128, 3)).tolist()


def write_config(folder, dataset, **keys):
    folder.mkdir(exist_ok=True)
    (folder / "train.yaml").write_text(json.dumps({"dataset": dataset, **keys}))
    return folder / "train.yaml"


def clips(folder, rows, name="list.csv", **keys):
    """A config of VideoClips over a list with this text."""
    (folder / name).write_text(rows)
    return write_config(folder, {"name": "VideoClips", "list": name, "sampler": UNIFORM, **keys})


def packed(config, *flags, short_side=32):
    target = config.parent.parent / "packed"
    result = pack(config, target, "--short-side", short_side, *flags)
    assert result.returncode == 0, result.stdout + result.stderr
    return target / "config.yaml"


def assert_same_rows(config, result, own_columns=()):
    """Returns the pairs of samples."""
    before, after = framefeed.Dataset(config), framefeed.Dataset(result)
    assert (after.classes, after.labels.tolist()) == (before.classes, before.labels.tolist())
    pairs = list(zip(before, after, strict=True))
    for old, new in pairs:
        assert new.keys() == old.keys()
        for key in old.keys() & {"label", "labels", "part"}:
            np.testing.assert_array_equal(new[key], old[key])
        moved = {"video_path", "img_path", "start_sec", "end_sec", *own_columns}
        moved |= {"packed_from_frame", "packed_from_sec"}
        old_meta, new_meta = (
            {key: (type(value), value) for key, value in each["meta"].items() if key not in moved}
            for each in (old, new)
        )
        assert new_meta == old_meta
    return pairs


def assert_same_frames(pairs):
    for old, new in pairs:
        assert numbers_in(new["video"]).tolist() == numbers_in(old["video"]).tolist()
        first = new["meta"].get("packed_from_frame", 0)
        np.testing.assert_array_equal(new["frame_indices"] + first, old["frame_indices"])


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@EVERY_CODEC
def test_only_the_listed_stretches_are_packed(source, tmp_path, flags):
    numbered_video(source / "long/a.mp4")
    numbered_video(source / "b.mkv", 30)
    rows = """path,start,end,label,caption,weight
long/a.mp4,4,5,run,"Late, and ""quoted"" too",2
b.mkv,,,jump,All of it é,0.5
long/a.mp4,1,2,jump,,1
long/a.mp4,1.5,2.5,sit,It overlaps,1
long/a.mp4,6,,run,To the end,3
long/a.mp4,1,2,sit,The same again,1
"""
    config = clips(source, rows)
    before = snapshot(source)
    result = packed(config, *flags)
    assert snapshot(source) == before
    assert {path.name: frames_by_ffmpeg(path) for path in result.parent.rglob("*.mp4")} == {
        "a@30-74.mp4": list(range(30, 75)),
        "a@120-149.mp4": list(range(120, 150)),
        "a@180-199.mp4": list(range(180, 200)),
        "b.mp4": list(range(30)),
    }
    # The packed folder needs nothing outside it.
    result = result.parent.rename(tmp_path / "moved") / result.name
    pairs = assert_same_rows(config, result)
    assert_same_frames(pairs)
    for old, new in pairs:
        assert new["video"].shape == (5, 32, 64, 3)
        start = new["meta"]["packed_from_sec"] + new["meta"]["start_sec"]
        assert start == pytest.approx(old["meta"]["start_sec"])
    assert str(tmp_path) not in result.read_text() + (result.parent / "list.jsonl").read_text()


@EVERY_CODEC
@pytest.mark.parametrize(
    "name, rate, options",
    [
        ("ntsc.mp4", "30000/1001", ""),
        ("rounded.mkv", "30000/1001", ""),
        ("late.ts", "25", ""),
        ("uneven.mp4", "30", r"-vf select=mod(n\,3)*mod(n\,7) -fps_mode vfr"),
    ],
)
def test_samplers_choose_the_same_frames(source, name, rate, options, flags):
    numbered_video(source / name, 250, rate, options)
    rng = np.random.default_rng(0)
    starts = np.arange(0, 7, 1.2) + rng.uniform(0, 0.3, 6)
    # Whole milliseconds are forgiven a rounding that other times are not.
    times = [
        (round(start, digits), round(start + 0.7, digits)) for start in starts for digits in (3, 9)
    ]
    times += [
        (round(frame * 1.001 / 30, 3), round((frame + 9) * 1.001 / 30, 3)) for frame in (217, 233)
    ]
    rows = "path,start,end\n" + "".join(f"{name},{start},{end}\n" for start, end in times)
    for sampler in (
        {"name": "Strided", "num_frames": 3, "stride": 2, "num_clips": 2},
        {"name": "ByRate", "fps": 10},
        {"name": "Interval", "num_frames": 4, "clip_duration": 0.3},
        UNIFORM,
    ):
        config = clips(source, rows, sampler=sampler)
        assert_same_frames(assert_same_rows(config, packed(config, *flags)))


def test_a_packed_dataset_can_be_packed_again(source, tmp_path):
    numbered_video(source / "a.mp4")
    config = clips(source, "path,start_frame,end_frame\na.mp4,50,90\n")
    assert pack(packed(config), tmp_path / "again", "--short-side", 16).returncode == 0
    assert_same_frames(assert_same_rows(config, tmp_path / "again/config.yaml"))


def test_the_sound_stays_in_step_and_outlasts_its_stretch(source):
    chirp = "-f lavfi -i aevalsrc=0.5*sin(2*PI*(40+20*t)*t):d=6:s=44100 -c:a flac"
    numbered_video(source / "a.mkv", 150, options=chirp)
    numbered_video(source / "silent.mp4", 30)
    rows = "path,start,end\na.mkv,1,1.5\na.mkv,4.5,5\nsilent.mp4,0.2,0.8\n"
    config = clips(source, rows, audio={"duration": 1.2, "allow_missing": True})
    first, last, silent = (new["audio"][0] for _, new in assert_same_rows(config, packed(config)))
    for sound, start in ((first, 1), (last, 4.5)):
        t = start + np.arange(19200) / 16000
        expected = 0.5 * np.sin(2 * np.pi * (40 + 20 * t) * t)
        assert mean_error(sound, expected) < 0.03
    assert not silent.any()
    assert "reads the sound" in pack(config, source.parent / "other", "--no-audio").stderr


def test_frame_folders_photos_and_captions(source):
    for name, first in (("cat/frames", 0), ("dog/frames", 100)):
        (source / "set" / name).mkdir(parents=True)
        for i in range(12):
            PIL.Image.fromarray(numbered_frame(first + i)).save(source / "set" / name / f"{i}.png")
    PIL.Image.fromarray(numbered_frame(77)).save(source / "set/cat/photo.png")
    numbered_video(source / "set/cat/photo.mp4", 9)
    for name in ("cat/frames", "dog/frames", "cat/photo"):
        (source / f"set/{name}.txt").write_text(f"This is\n{name}")
    rows = [
        {"path": "cat/frames", "start": 0.2, "end": 0.9, "fps": 10, "class_id": 3},
        {"path": "cat/frames", "start": 0.2, "end": 0.9, "fps": 5, "class_id": 1},
        {"path": "dog/frames", "class_id": -1},
        {"path": "cat/photo.png", "class_id": 0},
        {"path": "cat/photo.mp4", "class_id": 0},
    ]
    keys = {"root": "set", "photos": True, "captions": True, "frame_folder_fps": 12.5}
    config = clips(source, json.dumps(rows), "list.json", **keys)
    result = packed(config)
    pairs = assert_same_rows(config, result)
    assert_same_frames(pairs)
    assert [numbers_in(new["video"])[0] for _, new in pairs] == [2, 1, 100, 77, 0]
    assert framefeed.VideoReader(result.parent / "dog/frames.mp4").fps == 12.5

    PIL.Image.fromarray(numbered_frame(200)).save(source / "set/dog/frames/0.png")
    assert "; 4 were done before" in pack(config, result.parent, "--short-side", 32).stdout
    assert frames_by_ffmpeg(result.parent / "dog/frames.mp4")[:2] == [200, 101]


@pytest.mark.parametrize(
    "rows, keys",
    [
        # One row alone must not be taken for a list that is keyed by its videos.
        ([{"path": "a.mp4"}], {}),
        (
            [{"path": "a.mp4", "label": "10"}, {"path": "a.mp4", "label": "2"}],
            {"classes": ["10", "x", "2"]},
        ),
        (
            [
                {"path": "a.mp4", "label": ["[1]"]},
                {"path": "a.mp4", "label": 'b|"c'},
                {"path": "a.mp4"},
            ],
            {},
        ),
        ([{"path": "a.mp4", "labels": ["b, c", "a"]}, {"path": "a.mp4", "labels": []}], {}),
        ([{"path": "a.mp4", "labels": [4, 0, 1]}, {"path": "a.mp4", "labels": [1]}], {}),
        (
            [
                {"path": "a.mp4", "n": 1, "x": 2, "id": "007", "box": [1, 2], "meta": "m"},
                {"path": "a.mp4", "x": 0.1, "id": "", "big": 1e300},
            ],
            {},
        ),
        (
            [{"clip": "a.mp4", "Path": "p", "label": "l", "verb": "v", "start": 9, "t0": 0.1}],
            {"columns": {"path": "clip", "label": "verb", "start": "t0"}},
        ),
        (
            [{"id": "a", "start": 5, "end": 9}],
            {"path_template": "{id}.mp4", "columns": {"start": "meta", "end": "meta"}},
        ),
    ],
)
def test_labels_and_columns_keep_their_meaning(source, rows, keys):
    numbered_video(source / "a.mp4", 9)
    config = clips(source, json.dumps(rows), "list.json", **keys)
    own = ("packed_label", "packed_start")
    assert_same_frames(assert_same_rows(config, packed(config), own))


@pytest.mark.parametrize(
    "keys", [{}, {"exif_orientation": False, "alpha": "drop", "rgb_order": "bgr"}]
)
def test_photos_are_shrunk_as_the_config_shows_them(source, keys):
    for name in ("ant", "cat", "dog"):
        (source / "set" / name).mkdir(parents=True)
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    alpha = np.linspace(0, 255, 150).astype(np.uint8)[None].repeat(100, 0)
    PIL.Image.fromarray(photo(100, 150)).save(source / "set/cat/a.jpg", exif=exif)
    PIL.Image.fromarray(np.dstack([photo(100, 150, 1), alpha])).save(source / "set/cat/a.png")
    PIL.Image.fromarray(photo(20, 30, 2)).save(source / "set/dog/small.png", exif=exif)
    config = write_config(source, {"name": "Images", "root": "set", **keys})
    result = packed(config, "--jpeg-quality", 98)
    pairs = assert_same_rows(config, result)
    assert framefeed.Dataset(result).classes == ["ant", "cat", "dog"]
    for old, new in pairs[:2]:
        image = PIL.Image.open(old["meta"]["img_path"])
        if not keys:
            image = PIL.ImageOps.exif_transpose(image).convert("RGBA")
            image = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "white"), image)
        size = (48, 32) if image.width > image.height else (32, 48)
        expected = np.asarray(image.convert("RGB").resize(size, PIL.Image.Resampling.BILINEAR))
        assert mean_error(np.asarray(PIL.Image.open(new["meta"]["img_path"])), expected) < 2
        assert mean_error(new["image"], expected[..., :: -1 if keys else 1]) < 2
    assert (result.parent / "dog/small.png").read_bytes() == (
        source / "set/dog/small.png"
    ).read_bytes()
    np.testing.assert_array_equal(pairs[2][1]["image"], pairs[2][0]["image"])
    again = ["--short-side", 32, "--jpeg-quality"]
    assert "; 3 were done before" in pack(config, result.parent, *again, 98).stdout
    assert "; 1 were done before" in pack(config, result.parent, *again, 50).stdout


def write_shard(path, members):
    with tarfile.open(path, "w") as shard:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            shard.addfile(member, io.BytesIO(data))


def test_remote_shards_keep_their_members_and_lose_their_secrets(source, tmp_path):
    served = tmp_path / "served"
    for number in range(2):
        video = numbered_video(served / "a.mp4", 9 + number).read_bytes()
        texts = {"cls": ("dog", "0")[number], "txt": f"Caption {number}", "json": '{"a": [1]}'}
        members = {f"x.{extension}": text.encode() for extension, text in texts.items()}
        write_shard(served / f"{number}.tar", {"x.mp4": video, **members})
    with MockServer(served) as server:
        url = server.url.replace("://", "://user:hidden@")
        shards = {"name": "VideoClips", "shards": f"{url}/{{0..1}}.tar?signature=hidden"}
        shards |= {"classes": ["cat", "dog"], "sampler": UNIFORM}
        video = f"{url}/a.mp4?signature=hidden"
        (source / "list.csv").write_text(f"path,label,origin\n{video},dog,{video}\n")
        listed = {"name": "VideoClips", "list": "list.csv", "sampler": UNIFORM}
        for dataset in (shards, listed):
            config = write_config(source, dataset)
            result = packed(config, "--prune")
            pairs = assert_same_rows(config, result)
            assert_same_frames(pairs)
            assert pairs[0][1]["label"] == (dataset is shards)
            assert "hidden" not in str(snapshot(result.parent))
            if dataset is shards:
                assert pairs[1][1]["meta"]["txt"] == "Caption 1"
                assert {"0/x.mp4", "1/x.mp4"} < set(visible(result.parent))


def test_no_listed_path_leads_out_of_the_target(source, tmp_path):
    names = ["../outside.mp4", f"{tmp_path}/absolute.mp4", ".hidden/a@0-3.mp4", "outside.mp4"]
    for count, name in enumerate(names, 5):
        numbered_video(source / name, count)
    config = clips(source, "path\n" + "\n".join(names))
    before = snapshot(tmp_path)
    result = packed(config)
    assert_same_frames(assert_same_rows(config, result))
    shutil.rmtree(result.parent)
    assert snapshot(tmp_path) == before


def test_a_mix_keeps_its_weights_transforms_and_other_keys(source):
    parts = []
    for number, weight in enumerate((0.1, 0.7)):
        rows = [f"{number}{i}.png,{'abc'[number + i % 2]},{i + 1}" for i in range(4)]
        (source / f"{number}.csv").write_text("\n".join(["path,label,weight", *rows]))
        for i in range(4):
            PIL.Image.fromarray(photo(24, 30, 4 * number + i)).save(source / f"{number}{i}.png")
        parts.append({"dataset": {"name": "Images", "list": f"{number}.csv"}, "weight": weight})
    parts[0]["transforms"] = [{"name": "RandomGrayscale", "p": 0.3}]
    parts[1]["dataset"] = {"name": "Mosaic", "dataset": parts[1]["dataset"], "size": 20}
    config = write_config(
        source,
        {"name": "Mix", "parts": parts},
        transforms=[{"name": "RandomResizedCrop", "size": 16}, ["RandAugment", "ImageToTensor"]],
        order={"name": "Weighted", "column": "weight", "samples_per_epoch": 40},
        cache={"folder": "cache", "size_gb": 0.1},
        batch_size=4,
        seed=2**63 + 1,
        float_type="float16",
    )
    result = packed(config)
    assert not (source / "cache").exists() and f'"{source}/cache"' in result.read_text()
    # These photos are small enough to be copied, so nothing may differ at all.
    for old, new in zip(framefeed.Loader(config), framefeed.Loader(result), strict=True):
        for key in ("image", "label", "part"):
            np.testing.assert_array_equal(new[key], old[key], strict=True)


def test_what_cannot_be_packed_rightly_names_the_cache(source, tmp_path):
    images = {"name": "Images", "root": "set"}
    coco = {"name": "Coco", "annotations": "a.json"}
    for dataset, keys, cause in (
        (coco, {}, "boxes or masks of Coco"),
        ({"name": "Mix", "parts": [{"dataset": images}, {"dataset": coco}]}, {}, "of Coco"),
        ({"name": "Segmentation", "images": "a", "masks": "b"}, {}, "of Segmentation"),
        (images | {"load": False}, {}, "load: false"),
        (images, {"transforms": ["LoadImageFromFile"]}, "LoadImageFromFile opens files itself"),
    ):
        result = pack(write_config(source, dataset, **keys), tmp_path / "packed")
        assert result.returncode == 1 and cause in result.stderr and "`cache`" in result.stderr
    assert not (tmp_path / "packed").exists()


def test_transforms_that_depend_on_the_lost_pixels_get_a_warning(source, tmp_path):
    numbered_video(source / "set/a.mp4", 9)
    dataset = {"name": "VideoClips", "root": "set", "sampler": UNIFORM}
    for name, size, warning in (
        ("Resize", 32, ""),
        ("Resize", 48, "raise --short-side"),
        ("CenterCrop", 32, "cropped without being resized"),
    ):
        config = write_config(source, dataset, transforms=[{"name": name, "size": size}])
        result = pack(config, tmp_path / "packed", "--short-side", 32)
        assert result.returncode == 0
        assert warning in result.stderr if warning else not result.stderr


def test_a_target_that_would_change_a_source_or_another_pack_is_refused(source, tmp_path):
    numbered_video(source / "set/cat/a.mp4", 9)
    config = write_config(source, {"name": "VideoClips", "root": "set", "sampler": UNIFORM})
    result = packed(config)
    other = shutil.copy(config, source / "val.yaml")
    before = snapshot(tmp_path)
    for arguments, cause in (
        ((config, source), "it holds the source"),
        ((config, source / "set/packed"), "neither folder may hold the other"),
        ((result, result.parent), "it holds the source"),
        ((other, result.parent), "is the pack of train.yaml"),
    ):
        assert cause in pack(*arguments).stderr
    assert snapshot(tmp_path) == before
    config = clips(source, "set/cat/a.mp4")
    assert "it holds the source" in pack(config, source / "set").stderr
    assert pack(config, source / "set/beside").returncode == 0


def test_bad_files_stay_bad_rows(source, damaged, tmp_path):
    numbered_video(source / "a.mp4", 60)
    shutil.copy(damaged, source)
    rows = """path,start,end,label
gone.mp4,0,1,0
a.mp4,7,8,1
a.mp4,1,2,2
damaged.mp4,0.8,1,3
damaged.mp4,1.5,2,4
"""
    result = pack(clips(source, rows), tmp_path / "packed")
    assert result.returncode == 1 and "3 of 5 files could not be packed" in result.stderr
    dataset = framefeed.Dataset(tmp_path / "packed/config.yaml")
    assert dataset.labels.tolist() == [0, 1, 2, 3, 4]
    for row in (0, 1, 3):
        with pytest.raises(FileNotFoundError, match="not-packed"):
            dataset[row]
    assert (numbers_in(dataset[2]["video"])[0], len(dataset[4]["video"])) == (30, 5)


def test_packing_again_does_only_what_is_new_and_loses_nothing(source, tmp_path):
    target = tmp_path / "packed"
    for name in ("a.mp4", "b.mp4"):
        numbered_video(source / name, 90)
    config = clips(source, "path,start,end\na.mp4,0,1\nb.mp4,,\n")
    # A pack of the folder has b.mp4 already.
    assert pack(source, target).returncode == 0
    assert "; 1 were done before" in pack(config, target).stdout
    (target / "notes.txt").write_text("mine")
    with (target / "config.yaml").open("a") as file:
        file.write("batch_size: 2\n")
    config = clips(source, "path,start,end\na.mp4,0,1\nb.mp4,,\na.mp4,2,3\n")
    assert "; 2 were done before" in pack(config, target, "--prune").stdout
    videos = ["a@0-29.mp4", "a@60-89.mp4", "b.mp4"]
    assert visible(target) == [*videos, "config.yaml", "list.jsonl", "notes.txt"]
    assert len(framefeed.Loader(target / "config.yaml")) == 2

    (source / "b.mp4").unlink()
    before = snapshot(target)
    result = pack(config, target)
    assert result.returncode == 1 and "No list or config was written" in result.stdout
    assert snapshot(target) == before

    config = clips(source, "path,start,end,note\na.mp4,0,1,new\n")
    assert "config.yaml is not as pack wrote it" in pack(config, target).stderr
    assert (target / "config.yaml").read_bytes() == before["config.yaml"]


def test_it_resumes_after_a_kill(source, tmp_path):
    target = tmp_path / "packed"
    make_clip(source / "0.mp4", 90, "320x240")
    for number in range(1, 12):
        os.link(source / "0.mp4", source / f"{number}.mp4")
    config = clips(source, "path,start\n" + "".join(f"{i}.mp4,0.1\n" for i in range(12)))
    with subprocess.Popen([*PACK, config, target, "--threads=1"]) as process:
        while process.poll() is None and not (
            list(target.glob("1@*.mp4")) and list(target.glob(".*.part"))
        ):
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not (target / "config.yaml").exists()
    assert f"; {len(list(target.glob('*.mp4')))} were done before" in pack(config, target).stdout
    assert not list(target.glob(".*.part"))
    assert len(assert_same_rows(config, target / "config.yaml")) == 12


@needs_data
@EVERY_CODEC
def test_stretches_of_real_videos_keep_their_frames_and_times(source, flags):
    rows = []
    for path in sorted([*(DATA / "video/edge").iterdir(), *(DATA / "video/real").iterdir()]):
        if path.stat().st_size < 700_000:
            duration = framefeed.VideoReader(path).duration
            for start, end in ((0.31, 0.42), (0.7, 0.701), (0.9, 1)):
                rows.append({"path": str(path), "start": start * duration, "end": end * duration})
    config = clips(source, json.dumps(rows), "list.json")
    for old, new in assert_same_rows(config, packed(config, *flags, short_side=96)):
        name, first = old["meta"]["video_path"], new["meta"]["packed_from_frame"]
        np.testing.assert_array_equal(new["frame_indices"] + first, old["frame_indices"], name)
        after = framefeed.VideoReader(new["meta"]["video_path"])
        before = framefeed.VideoReader(name, after.width, after.height)
        times = after.timestamps()[:, 0] + new["meta"]["packed_from_sec"]
        expected = before.timestamps()[first : first + len(after), 0]
        np.testing.assert_allclose(times, expected, atol=0.5 / before.fps, err_msg=name)
        # Chroma is halved, which the saturated patterns among these files do not survive.
        luma = [0.299, 0.587, 0.114]
        assert mean_error(after[:] @ luma, before[first : first + len(after)] @ luma) < 4, name


def test_the_stream_and_the_tones_are_those_of_the_config(source):
    numbered_video(source / "a.mp4", 20)
    tags = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"
    deep = "setparams=color_primaries=bt2020:color_trc=arib-std-b67,format=yuv420p10le"
    make_clip(source / "b.mp4", 9, "48x32", f"-vf {deep} {tags}")
    inputs = ["-i", source / "a.mp4", "-i", source / "b.mp4"]
    ffmpeg(*inputs, "-map", 0, "-map", 1, "-c", "copy", source / "both.mp4")
    config = clips(source, "both.mp4", stream=1)
    for flags in ([], ["--codec", "mpeg4"]):
        [(old, new)] = assert_same_rows(config, packed(config, "--crf", 10, *flags))
        assert mean_error(new["video"], old["video"]) < 3
