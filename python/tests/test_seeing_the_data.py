import json
import shutil
from time import sleep

import numpy as np
import pytest
from coco_reference import write_small_dataset
from conftest import DATA, command, ffmpeg, make_clip, needs_data, photo
from PIL import Image

import framefeed


def verb(name, config, folder, *flags):
    (folder / "config.json").write_text(json.dumps(config, default=str))
    return command(name, "config.json", *flags, cwd=folder)


def check(config, folder):
    """Each finding as (file name, kind, severity), with its message."""
    result = verb("check", config, folder, "--json")
    report = json.loads(result.stdout)
    assert result.returncode == (report["errors"] > 0)
    assert all(finding["remedy"] for finding in report["findings"])
    return {
        (f["path"].rpartition("/")[2], f["kind"], f["severity"]): f["message"]
        for f in report["findings"]
    }


def test_check_finds_what_is_wrong_with_videos(config, clip, damaged, tmp_path):
    assert check(config, tmp_path) == {}
    root = config["dataset"]["root"] = tmp_path / "videos"
    make_clip(root / "good.mp4")
    make_clip(root / "small.mp4", size="32x32")
    shutil.copy(damaged, root)
    (root / 'an "empty"\x1b.mp4').touch()
    for name, options in (("cut.mp4", ["-movflags", "faststart"]), ("cut.mkv", [])):
        ffmpeg("-i", clip, "-c", "copy", *options, root / name)
        (root / name).write_bytes((root / name).read_bytes()[: clip.stat().st_size // 2])
    ffmpeg(
        "-f", "lavfi", "-i", "color=size=64x64:rate=30:duration=12", "-g", 1000, root / "slow.mp4"
    )
    ffmpeg("-i", clip, "-an", "-c:v", "mpeg2video", root / "old.mpg")
    findings = check(config, tmp_path)
    assert set(findings) == {
        ('an "empty"\x1b.mp4', "unreadable", "error"),
        ("cut.mkv", "truncated", "error"),
        ("cut.mp4", "truncated", "error"),
        ("damaged.mp4", "unreadable", "error"),
        ("old.mpg", "slow_to_seek", "warning"),
        ("slow.mp4", "slow_to_seek", "warning"),
        ("small.mp4", "rejected", "error"),
    }
    assert (
        "20 of its 60 frames are lost, from frame 20 to 39"
        in findings["damaged.mp4", "unreadable", "error"]
    )
    text = verb("check", config, tmp_path).stdout
    assert "Remedy: re-encode it with `framefeed pack`" in text and "\x1b" not in text
    assert text.endswith("Samples checked: 8. Errors: 5. Warnings: 2.\n")


def test_check_finds_what_is_wrong_with_images(tmp_path):
    for name, width in {"a": 60, "b": 60, "cut": 60, "wide": 90}.items():
        Image.fromarray(photo(40, width)).save(tmp_path / f"{name}.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:-300])
    (tmp_path / "list.txt").write_text("a.jpg\nb.jpg\ncut.jpg\nwide.jpg\ngone.jpg\ngone.jpg\n")
    assert set(
        check({"dataset": {"name": "Images", "list": "list.txt"}, "batch_size": 2}, tmp_path)
    ) == {
        ("cut.jpg", "truncated", "error"),
        ("gone.jpg", "unreadable", "error"),
        ("wide.jpg", "size_mismatch", "error"),
    }


def coco_of(folder, annotations):
    for name in "ab":
        Image.new("RGB", (170, 100), (0, 0, 0)).save(folder / f"{name}.png")
    images = [
        {"id": i, "file_name": f"{name}.png", "width": 170, "height": 100 + i}
        for i, name in enumerate("ab")
    ]
    annotations = [
        {"id": i, "image_id": 0, "category_id": 1} | a for i, a in enumerate(annotations)
    ]
    content = {
        "images": images,
        "annotations": annotations,
        "categories": [{"id": 1, "name": "cat"}],
    }
    (folder / "coco.json").write_text(json.dumps(content))
    return {"dataset": {"name": "Coco", "annotations": "coco.json"}}


def test_check_lists_every_bad_annotation(tmp_path):
    assert (
        check({"dataset": {"name": "Coco", "annotations": write_small_dataset(tmp_path)}}, tmp_path)
        == {}
    )
    short = {"bbox": [1, 1, 5, 5], "segmentation": {"size": [100, 170], "counts": [5, 5]}}
    config = coco_of(
        tmp_path,
        [
            short,
            short,
            {"bbox": [160, 5, 50, 9]},
            {"bbox": [5, 5, 0, 9]},
            {"bbox": [5, 5, 9, 9], "image_id": 1},
        ],
    )
    findings = json.loads(verb("check", config, tmp_path, "--json").stdout)["findings"]
    assert [(f["kind"], f["severity"], f["message"][:14]) for f in findings] == [
        *(
            ("bad_annotation", "error" if i < 2 else "warning", f"annotations[{i}]")
            for i in range(4)
        ),
        ("size_mismatch", "error", "it is 170x100,"),
    ]


def test_check_reports_an_annotation_without_an_image(tmp_path):
    annotations = [{"bbox": [1, 1, 5, 5], "image_id": image} for image in (9, 1)]
    findings = check(coco_of(tmp_path, annotations), tmp_path)
    assert "image_id 9 is not among the images" in findings["coco.json", "bad_annotation", "error"]


@pytest.mark.parametrize("name", ["instances.json", "Vis"])
def test_check_gives_the_cause_alone_whatever_the_annotations_are_named(tmp_path, name):
    content = {"videos": [], "annotations": [], "categories": [{"id": 1, "name": "cat"}]}
    (tmp_path / name).write_text(json.dumps(content))
    findings = check({"dataset": {"name": "YouTubeVis", "annotations": name}}, tmp_path)
    assert findings == {(name, "bad_annotation", "error"): "it lists no video"}


def write_vos(root, mask_widths):
    for kind in ("JPEGImages", "Annotations"):
        (root / kind / "v").mkdir(parents=True)
    for frame, width in enumerate(mask_widths):
        Image.new("RGB", (86, 40)).save(root / f"JPEGImages/v/{frame}.jpg")
        ids = np.zeros((40, width), np.uint8)
        ids[:, 20 * frame : 20 * frame + 20] = 1
        Image.fromarray(ids).save(root / f"Annotations/v/{frame}.png")
    return {"dataset": {"name": "Vos", "root": root}}


def test_check_compares_masks_with_their_frames(tmp_path):
    config = write_vos(tmp_path, [86, 87, 50, 86])
    Image.new("RGB", (86, 40), (1, 2, 3)).save(tmp_path / "Annotations/v/3.png")
    shutil.copy(tmp_path / "Annotations/v/0.png", tmp_path / "Annotations/v/9.png")
    assert set(check(config, tmp_path)) == {
        ("1.png", "size_mismatch", "warning"),
        ("2.png", "size_mismatch", "error"),
        ("3.png", "bad_annotation", "error"),
        ("9.png", "bad_annotation", "warning"),
    }


@needs_data
def test_check_blames_only_the_damaged_real_videos(config, tmp_path):
    config |= {"transforms": [], "batch_size": 1}
    config["dataset"]["root"] = DATA / "video"
    errors = {
        (name, kind) for name, kind, severity in check(config, tmp_path) if severity == "error"
    }
    assert errors == {
        ("trunc.mp4", "truncated"),
        ("corrupt.mp4", "unreadable"),
        ("nomoov.mp4", "unreadable"),
    }


def sheet_of(config, folder, *flags):
    result = verb("preview", config, folder, "-o", "sheet.png", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    return np.asarray(Image.open(folder / "sheet.png")).astype(int)


def test_preview_shows_the_loaders_first_clips_with_normalisation_undone(config, tmp_path):
    config |= {
        "shuffle": True,
        "transforms": [{"name": "RandomResizedCrop", "size": 172}, "RandomHorizontalFlip"],
    }
    clips = next(iter(framefeed.Loader(config)))["video"]
    config["transforms"] += [
        "VideoToTensor",
        {"name": "Normalize", "mean": [0.1, 0.5, 0.9], "std": 0.2},
    ]
    sheet = sheet_of(config, tmp_path, "--samples", 2)
    for number, frames in enumerate(clips):
        for time, frame in enumerate(frames):
            left = 6 + number * (4 * 173 + 5) + time * 173
            assert np.abs(sheet[6:178, left : left + 172] - frame).max() <= 1
    assert sheet[180:200].max() > 150, "there is no caption"


def test_preview_draws_boxes_labels_and_masks_where_they_are(tmp_path):
    config = coco_of(
        tmp_path, [{"bbox": [20, 40, 60, 50], "segmentation": [[30, 50, 50, 50, 50, 70, 30, 70]]}]
    )
    config["dataset"]["flip_ratio"] = 1
    drawn = sheet_of(config, tmp_path)[6:206, 6:346].any(axis=2)[:, ::-1]
    assert drawn[100:140, 60:100].all() and not drawn[145:175, 45:155].any()
    assert drawn[179, 40:160].all() and drawn[80:180, 40].all() and not drawn[:, 163:].any()
    assert drawn[70, 145:160].any(), "there is no label"

    config = write_vos(tmp_path / "vos", [86, 86])
    config["dataset"]["sampler"] = {"name": "Strided", "num_frames": 2, "stride": 1}
    tinted = sheet_of(config, tmp_path)[40, 6:].any(axis=1)
    assert np.flatnonzero(tinted[:172]).tolist() == list(range(40))
    assert np.flatnonzero(tinted[173:345]).tolist() == list(range(40, 80))


def test_stats_put_time_where_it_went(config, tmp_path):
    def slow(sample, options, random):
        sleep(0.05)
        return sample

    framefeed.register_transform("Slow", slow)
    loader = framefeed.Loader(config | {"transforms": ["Slow"], "threads": 1, "prefetch": 0})
    assert {key: value for key, value in loader.stats().items() if value} == {"python_steps": 1}
    list(loader)
    stats = loader.stats()
    assert (stats["batches"], stats["samples"], stats["bad_samples"]) == (3, 6, 0)
    work = [stats[f"{stage}_seconds"] for stage in ("reading", "decoding", "transforming")]
    # With one thread and no prefetching, the caller waits through all the work.
    assert min(work) > 0 and work[2] >= 0.3 and sum(work) <= stats["waiting_seconds"]
    assert stats["bytes_read"] > 6000
    summary = verb("run", config, tmp_path).stdout
    assert all(word in summary for word in ("reading", "decoding", "transforming", "Waiting"))
