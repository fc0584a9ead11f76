"""Labels, stretches and evaluation are right on defaults, or an error names the key to set."""

import json
import os
import shutil
from pathlib import Path

import pytest
from conftest import make_clip
from PIL import Image

import framefeed

ANIMALS = ["cat", "dog", "fox"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_split(path, classes):
    """Writes class folders, or a list if the path ends in .csv or .txt."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix in (".csv", ".txt"):
        path.write_text("".join(f"{name}/0.png,{name}\n" for name in classes))
        return {"name": "Images", "list": str(path)}
    for name in classes:
        (path / name).mkdir(parents=True)
        Image.new("RGB", (8, 8)).save(path / name / "0.png")
    return {"name": "Images", "root": str(path)}


def labels(dataset):
    opened = framefeed.Dataset({"dataset": dataset})
    return {
        Path(path).parent.name: label
        for path, label in zip(opened.paths, opened.labels, strict=True)
    }


@pytest.mark.parametrize(
    ("training", "validation"),
    [
        ("train", "val"),
        ("data/Training", "data/Testing"),
        ("data/seg_train", "data/seg_test/"),
        ("data/train", "data/in_the_wild"),
        ("data/train/images", "data/valid/images"),
        ("data/k400_train.csv", "data/k400_val.csv"),
        ("data/trainlist01.txt", "data/testlist01.txt"),
        ("data/train", "data/val.csv"),
        ("data/train.csv", "data/val"),
    ],
)
def test_a_split_that_lacks_a_class_is_numbered_as_its_training_split(training, validation):
    assert labels(write_split(training, ANIMALS)) == {"cat": 0, "dog": 1, "fox": 2}
    dataset = write_split(validation, ["cat", "fox"])
    with pytest.raises(framefeed.ConfigError, match=r"would be 'fox'.* is 'dog'; set `classes`"):
        labels(dataset)
    assert labels(dataset | {"classes": training}) == {"cat": 0, "fox": 2}
    assert labels(dataset | {"classes": validation}) == {"cat": 0, "fox": 1}


@pytest.mark.parametrize("classes", [ANIMALS, ["cat", "dog"], ["ant", "bee"]])
def test_splits_that_agree_or_share_no_class_need_no_key(classes):
    write_split("train", ANIMALS)
    assert labels(write_split("val", classes)) == {name: i for i, name in enumerate(classes)}


def test_a_remote_training_split_is_sought_only_on_the_same_host():
    memory = pytest.importorskip("fsspec").filesystem("memory")
    for path in ("test/val.csv", "train/val.csv", "test/train.csv"):
        memory.pipe(path, b"a.png,fox\n" if path == "test/val.csv" else b"a.png,cat\nb.png,fox\n")
    dataset = {"name": "Images", "list": "memory://test/val.csv"}
    with pytest.raises(framefeed.ConfigError, match=r"memory://test/train\.csv"):
        labels(dataset)
    memory.rm("test/train.csv")
    assert labels(dataset) == {"test": 0}


def test_classes_start_at_the_configs_folder_and_may_be_one_name():
    write_split("job/data/train", ANIMALS)
    write_split("job/data/val", ["fox"])
    for classes, label in (("data/train", 2), ("fox", 0)):
        Path("job/a.yaml").write_text(
            f"dataset: {{name: Images, root: data/val, classes: {classes}}}"
        )
        assert framefeed.Dataset("job/a.yaml").labels.tolist() == [label]


def test_an_empty_class_folder_keeps_its_number_also_in_a_tar_file():
    dataset = write_split("set", ["cat", "fox"])
    os.mkdir("set/dog")
    shutil.make_archive("set", "tar", "set")
    for root in ("set", "set.tar"):
        assert labels(dataset | {"root": root}) == {"cat": 0, "fox": 2}


def test_numbered_splits_take_an_order_and_a_training_split():
    training = write_split("train", ["1", "2", "10"])
    validation = write_split("val", ["1", "10"])
    with pytest.raises(framefeed.ConfigError, match="`classes: by_number`"):
        labels(training)
    assert labels(training | {"classes": "by_number"}) == {"1": 0, "2": 1, "10": 2}
    assert labels(training | {"classes": "by_name"}) == {"1": 0, "10": 1, "2": 2}
    for classes in ("by_number", "./train"):
        with pytest.raises(framefeed.ConfigError, match="`classes"):
            labels(validation | {"classes": classes})
    assert labels(validation | {"classes": ["by_number", "./train"]}) == {"1": 0, "10": 2}


def test_folders_that_look_alike_are_one_class_also_in_a_mix():
    first = write_split("a", ["red fox", "red\u00a0fox", "\u200bcat"])
    assert sorted(labels(first).values()) == [0, 1, 1]
    second = write_split("b", ["red\u202ffox\u200e"])
    mix = {"name": "Mix", "parts": [{"dataset": first}, {"dataset": second}]}
    assert framefeed.Dataset({"dataset": mix}).classes == ["cat", "red fox"]


def test_a_missing_label_is_never_balanced_or_mixed():
    write_split("set", ANIMALS)
    rows = [("cat/0.png", "cat"), ("dog/0.png", "dog"), ("fox/0.png", None)]
    config = {"dataset": {"name": "Images", "root": "set", "list": rows}, "batch_size": 3}
    with pytest.raises(framefeed.ConfigError, match=r"fox/0\.png: it has no label"):
        framefeed.Loader(config | {"order": {"name": "Weighted", "balance_classes": True}})
    mixed = config | {"transforms": ["ImageToTensor"], "batch_transforms": ["MixUp"]}
    with pytest.raises(framefeed.Error, match="the label -1"):
        next(iter(framefeed.Loader(mixed)))


def test_a_mix_refuses_what_it_would_have_to_guess_or_ignore():
    named = write_split("set", ANIMALS)
    numbered = {"name": "Images", "list": [("set/fox/0.png", 0)]}

    def mix(*datasets, **keys):
        return {"name": "Mix", "parts": [{"dataset": dataset} | keys for dataset in datasets]}

    with pytest.raises(framefeed.ConfigError, match="give that part `classes`"):
        labels(mix(named, numbered))
    assert labels(mix(named, numbered | {"classes": ["fox"]}))["fox"] == 2
    with pytest.raises(framefeed.ConfigError, match="`order` or the weights"):
        framefeed.Loader({"dataset": mix(named, named, weight=1), "order": "Shuffle"})
    with pytest.raises(framefeed.ConfigError, match="does not shuffle"):
        framefeed.Loader({"dataset": named, "order": "Sequential", "shuffle": True})


@pytest.mark.parametrize(
    "sampler",
    [
        {"name": "Strided"},
        {"name": "Segment"},
        {"name": "Interval", "clip_duration": 0.5},
        {"name": "ApproximateKeyFrames"},
    ],
)
def test_evaluation_draws_no_frames_unless_asked(clip, sampler):
    def frames(seed, evaluation, **keys):
        clips = {"name": "VideoClips", "list": [clip] * 8}
        clips["sampler"] = sampler | {"num_frames": 2} | keys
        config = {"dataset": {"name": "Mix", "parts": [{"dataset": clips}]}, "seed": seed}
        loader = framefeed.Loader(config | {"evaluation": evaluation})
        return [batch["frame_indices"].tolist() for batch in loader]

    assert frames(1, evaluation=True) == frames(2, evaluation=False, mode="even")
    assert frames(1, evaluation=True, mode="random") != frames(1, evaluation=True)


def test_uniforms_clips_share_the_video_in_any_mode(clip):
    sampler = {"name": "Uniform", "num_frames": 2, "num_clips": 3}
    clips = framefeed.Dataset(
        {"dataset": {"name": "VideoClips", "list": [clip], "sampler": sampler}}
    )
    assert clips[0]["frame_indices"].tolist() == [[0, 19], [20, 39], [40, 59]]


def test_check_counts_each_bucket(tmp_path):
    make_clip(tmp_path / "media/square.mp4", 20, "64x64")
    Image.new("RGB", (64, 64)).save("media/photo.png")
    buckets = [
        {"size": size, "num_frames": count} for size, count in (([32, 48], 9), (32, 1), (32, 99))
    ]
    sampler = {"name": "Strided", "num_frames": 1}
    report = framefeed.check(
        {
            "dataset": {"name": "VideoClips", "root": "media", "photos": True, "sampler": sampler},
            "order": {"name": "Buckets", "buckets": buckets},
            "transforms": ["FitBucket"],
        }
    )
    assert report.buckets == [(32, 48, 9, 1), (32, 32, 1, 1), (32, 32, 99, 0)]
    assert "height 32 and width 32, num_frames 99: samples: 0" in report.text


def test_check_goes_on_after_the_errors_of_opening():
    write_split("train", ANIMALS)
    Path("val.csv").write_text(
        "path,label\ntrain/cat/0.png,cat\n,cat\ntrain/fox/0.png,fox,9\ngone.png,fox\n"
    )
    report = framefeed.check({"dataset": {"name": "Images", "list": "val.csv"}})
    assert [(f.severity, f.kind, os.path.basename(f.path)) for f in report.findings] == [
        ("error", "bad_annotation", "val.csv"),
        ("error", "bad_annotation", "val.csv"),
        ("error", "ambiguous", "val.csv"),
        ("error", "unreadable", "gone.png"),
    ]


def clips(**keys):
    return {"name": "VideoClips", "sampler": {"name": "Strided", "num_frames": 2}} | keys


def test_imagenet_opens_as_it_ships():
    nouns = ["n01440764", "n01443537", "n09472597", "n15075141"]
    assert list(labels(write_split("ILSVRC/train", nouns)).values()) == [0, 1, 2, 3]
    os.mkdir("ILSVRC/val")
    Image.new("RGB", (8, 8)).save("ILSVRC/val/ILSVRC2012_val_00000001.JPEG")
    assert labels({"name": "Images", "root": "ILSVRC/val"}) == {"val": -1}


def test_ucf101_opens_as_it_ships(clip):
    names = ["ApplyEyeMakeup", "HandStandPushups", "HandstandWalking", "YoYo"]
    paths = [f"{name}/v_{name}_g01_c01.avi" for name in names]
    for path in map(Path("UCF-101").joinpath, paths):
        path.parent.mkdir(parents=True)
        path.symlink_to(clip)
    os.mkdir("lists")
    Path("lists/trainlist01.txt").write_text(
        "".join(f"{p} {i}\r\n" for i, p in enumerate(paths, 1))
    )
    Path("lists/testlist01.txt").write_text("".join(f"{p}\r\n" for p in paths))
    assert list(labels(clips(root="UCF-101")).values()) == [0, 1, 2, 3]
    assert list(labels(clips(root="UCF-101", list="lists/trainlist01.txt")).values()) == [
        1,
        2,
        3,
        4,
    ]
    test = clips(root="UCF-101", list="lists/testlist01.txt")
    assert set(labels(test).values()) == {-1}
    assert list(labels(test | {"classes": "./UCF-101"}).values()) == [0, 1, 2, 3]


def test_kinetics_opens_as_it_ships(clip):
    os.mkdir("videos")
    Path("videos/a-b_000017_000027.mp4").symlink_to(clip)
    for split in ("train", "validate"):
        Path(f"{split}.csv").write_text(
            f"label,youtube_id,time_start,time_end,split,is_cc\nabseiling,a-b,17,27,{split},0\n"
        )
    annotations = {"label": "abseiling", "segment": [17.0, 27.0]}
    record = {"annotations": annotations, "duration": 10.0, "subset": "train", "url": ""}
    Path("train.json").write_text(json.dumps({"a-b": record}))
    for rows, name in (
        ("validate.csv", "{youtube_id}_{time_start:06d}_{time_end:06d}"),
        ("train.json", "{key}_{start:06d}_{end:06d}"),
    ):
        dataset = framefeed.Dataset(
            {"dataset": clips(list=rows, path_template=f"videos/{name}.mp4")}
        )
        assert (dataset[0]["label"], dataset.classes) == (0, ["abseiling"])
