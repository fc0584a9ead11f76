"""Whatever is skipped, guessed or unused is said."""

import io
import json
import os
import shutil

import pytest
from conftest import command, ffmpeg, make_clip, photo
from PIL import Image

import framefeed

ONE_FRAME = {"name": "Strided", "num_frames": 1}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def findings(dataset, **config):
    """The warnings of `check`, each as one line. There must be no error."""
    with open("config.json", "w") as file:
        json.dump({"dataset": dataset, **config}, file)
    result = command("check", "config.json", "--json")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return [
        f"{f['kind']} {os.path.relpath(f['path'])}: {f['message']}"
        for f in json.loads(result.stdout)["findings"]
    ]


def assert_one(lines, *parts):
    assert len(lines) == 1 and all(part in lines[0] for part in parts), lines


def write(path, content=None):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    if content is None:
        Image.fromarray(photo(48, 64)).save(path, "jpeg")
    else:
        with open(path, "wb") as file:
            file.write(content)


def open_dataset(dataset):
    return framefeed.Dataset({"dataset": dataset})


IMAGES = {"name": "Images", "root": "set"}
CLIPS = {"name": "VideoClips", "root": "set", "sampler": ONE_FRAME}


def test_litter_is_never_a_class():
    for path in (
        "a/1.jpg",
        "b/1.jpg",
        "@eaDir/x.jpg",
        "a/@eaDir/1.jpg/thumb.jpg",
        "__MACOSX/a/1.jpg",
    ):
        write(f"set/{path}")
    write("set/a/notes.txt", b"text")
    write("set/a/Thumbs.db", b"junk")
    shutil.make_archive("set", "tar", "set")
    for root in ("set", "set.tar"):
        dataset = open_dataset(IMAGES | {"root": root})
        assert (len(dataset), dataset.classes) == (2, ["a", "b"])
    assert findings(IMAGES) == []


def test_media_that_is_left_out_is_named_once(capfd):
    write("set/a/0.jpg")
    write("set/b/1.jpg")
    write("set/a/1.CR2", b"raw")
    write("set/a/2.cr2", b"raw")
    write("set/b/download")
    left_out = findings(IMAGES)
    assert_one(left_out[:1], "left_out set/b/download", "left out: 1")
    assert_one(left_out[1:], "left_out set/a/1.CR2", "left out: 2")
    open_dataset(IMAGES)
    open_dataset(IMAGES)
    assert capfd.readouterr().err.count("1.CR2") == 1


def test_camera_extensions_are_read():
    os.makedirs("set/a")
    for extension in ("MOD", "tod", "m2t", "dav"):
        ffmpeg("-f", "lavfi", "-i", "testsrc2=d=0.2", "-f", "mpeg", f"set/a/1.{extension}")
    assert [sample["video"].shape for sample in open_dataset(CLIPS)] == [(1, 240, 320, 3)] * 4


def test_a_preview_clip_does_not_replace_frame_folders(tmp_path):
    for path in ("a/v/0.jpg", "a/v/1.jpg", "b/v/0.jpg", "b/v/1.jpg"):
        write(f"set/{path}")
    assert_one(findings(CLIPS | {"stream": 0}), "unused", "'stream' has no effect on folders")
    make_clip(tmp_path / "set/previews/a.mp4", 3)
    with pytest.raises(framefeed.ConfigError, match="clips_from"):
        open_dataset(CLIPS)
    assert open_dataset(CLIPS | {"clips_from": "frame_folders"}).classes == ["a", "b"]


def test_a_file_beside_the_class_folders_is_left_out():
    for path in ("a/1.jpg", "b/1.jpg", "cover.jpg"):
        write(f"set/{path}")
    assert open_dataset(IMAGES).labels.tolist() == [0, 1]
    assert_one(findings(IMAGES), "left_out set/cover.jpg: it lies in no class folder")


def test_options_without_effect():
    write("set/a/1.jpg")
    assert_one(
        findings(IMAGES | {"columns": ["path"]}),
        "unused config.json: Images: 'columns' has no effect without list",
    )
    assert_one(findings(IMAGES, max_error_fraction=0.5), "'max_error_fraction' has no effect")
    crop = {"name": "RandomCrop", "size": 8}
    assert_one(findings(IMAGES, transforms=[crop | {"fill": 9}]), "'fill' has no effect")
    assert findings(IMAGES, transforms=[crop | {"fill": 0}, crop | {"fill": 9, "padding": 1}]) == []


def test_a_misspelt_sample_mode(tmp_path):
    make_clip(tmp_path / "set/a.mp4")
    step = {"name": "DecodeVideoToTensor", "num_frames": 2}
    with pytest.raises(framefeed.ConfigError, match=r"no sample_mode 'intervall'.*or segment"):
        framefeed.Dataset({"dataset": CLIPS, "transforms": [step | {"sample_mode": "intervall"}]})
    assert findings(CLIPS, transforms=[step | {"sample_mode": "segment"}]) == []


def test_a_row_that_outlasts_its_video(tmp_path):
    make_clip(tmp_path / "a.mp4")
    write("list.csv", b"path,label,start,end\na.mp4,0,0,2.1\na.mp4,0,1,11\n")
    assert_one(
        findings({"name": "VideoClips", "list": "list.csv", "sampler": ONE_FRAME}),
        "1 to 11 s, but it ends after 2.00 s",
    )


def test_a_photo_among_videos_is_upright():
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (64, 48)).save("a.jpg", exif=exif)
    assert framefeed.VideoReader("a.jpg")[0].shape == (64, 48, 3)


def test_legacy_code_pages_are_refused_but_such_file_names_are_not():
    listed = {"name": "Images", "list": "list.csv"}
    write("list.csv", b"caf\xe9.jpg,1\n")
    with pytest.raises(framefeed.ConfigError, match=r"list\.csv: .*save it as UTF-8"):
        open_dataset(listed)
    write(os.fsdecode(b"caf\xe9.jpg"), b"")
    with open("config.json", "w") as file:
        json.dump({"dataset": listed}, file)
    (finding,) = json.loads(command("check", "config.json", "--json").stdout)["findings"]
    assert finding["path"].endswith("caf\ufffd.jpg")
    write("a.json", b'{"images": [], "categories": [{"id": 1, "name": "caf\xe9"}]}')
    with pytest.raises(framefeed.ConfigError, match=r"a\.json: .*save it as UTF-8"):
        open_dataset({"name": "Coco", "annotations": "a.json"})
    write("config.yaml", b"dataset: {name: Images, root: ., classes: [caf\xe9]}")
    assert "save it as UTF-8" in command("check", "config.yaml").stderr


def test_damage_that_only_the_codec_notices():
    file = io.BytesIO()
    Image.fromarray(photo(48, 64)).save(file, "jpeg")
    write("set/a.jpg", file.getvalue()[:-2] + bytes(range(40)) + b"\xff\xd9")
    assert framefeed.read_image("set/a.jpg").shape == (48, 64, 3)
    assert_one(findings(IMAGES), "doubtful set/a.jpg", "extraneous bytes")


SQUARE = [[10, 10, 30, 10, 30, 30, 10, 30]]


def coco(annotations=({},), image=None, categories=({"id": 1, "name": "cat"},), **options):
    if not os.path.exists("a.jpg"):
        write("a.jpg")
    box = {"image_id": 1, "category_id": 1, "bbox": [10, 10, 20, 20], "segmentation": SQUARE}
    content = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 64, "height": 48} | (image or {})],
        "annotations": [box | annotation for annotation in annotations],
        "categories": list(categories),
    }
    write("a.json", json.dumps(content).encode())
    return {"name": "Coco", "annotations": "a.json"} | options


@pytest.mark.parametrize("root", ["coco", "coco/val2017", "coco/val2017/"])
def test_lvis_names_images_by_url(root):
    write("coco/val2017/7.jpg")
    dataset = coco(
        image={"file_name": None, "coco_url": "http://127.0.0.1:9/val2017/7.jpg"}, root=root
    )
    assert open_dataset(dataset)[0]["meta"]["img_path"].endswith("coco/val2017/7.jpg")


@pytest.mark.parametrize("test_mode", [False, True])
def test_a_parent_category_may_share_a_name(test_mode):
    categories = [{"id": 0, "name": "cat"}, {"id": 1, "name": "cat"}]
    dataset = open_dataset(coco(categories=categories, classes=["cat"], test_mode=test_mode))
    assert str(dataset.category_ids[1]) == "1"


def test_junk_in_fields_that_are_not_used():
    junk = {"keypoints": [[1, 2, "x"]], "segmentation": ["a", {"b": []}], "iscrowd": 0}
    categories = [{"skeleton": "none", "id": 1, "name": "cat"}]
    sample = open_dataset(coco([junk], categories=categories, with_mask=False))[0]
    assert sample["boxes"].tolist() == [[10, 10, 30, 30]]
    assert len(open_dataset(coco([{"bbox": "?", "image_id": 5}], test_mode=True))) == 1
    with pytest.raises(framefeed.ConfigError, match="segmentation"):
        open_dataset(coco([junk]))


def test_annotations_that_are_dropped_or_draw_nothing(capfd):
    assert findings(coco()) == []
    line = {"segmentation": [[10, 10, 30, 30]]}
    dataset = coco([{}, {"ignore": 1}, line])
    lines = findings(dataset)
    assert_one(lines[:1], "annotations[1]", "left out")
    assert_one(lines[1:], "annotations[2]", "covers no pixel")
    open_dataset(dataset)
    assert capfd.readouterr().err.count("`framefeed check` lists them") == 2
    assert findings(coco([line], with_mask=False)) == []


def test_images_that_the_filters_drop():
    dataset = coco()
    with open("a.json") as file:
        content = json.load(file)
    content["images"].append(content["images"][0] | {"id": 2})
    write("a.json", json.dumps(content).encode())
    assert_one(findings(dataset), "left_out a.json: 1 of its 2 images", "1 have no annotation")
    assert findings(dataset | {"keep_empty": True}) == []


@pytest.mark.parametrize(
    ("orientation", "drawn_on", "bbox"),
    [
        (6, "upright", [36, 0, 12, 16]),
        (6, "stored", [0, 0, 16, 12]),
        (3, "upright", [48, 36, 16, 12]),
        (3, "stored", [0, 0, 16, 12]),
    ],
)
def test_an_option_says_which_way_boxes_were_drawn(orientation, drawn_on, bbox):
    image, exif = Image.new("RGB", (64, 48)), Image.Exif()
    image.paste("white", (0, 0, 16, 12))
    exif[274] = orientation
    image.save("a.jpg", exif=exif, quality=98)
    dataset = coco([{"bbox": bbox}])
    dataset["boxes_drawn_on"] = drawn_on
    assert findings(dataset) == []
    sample = open_dataset(dataset)[0]
    left, top, right, bottom = sample["boxes"][0].astype(int)
    assert sample["image"][top:bottom, left:right].min() > 230
    assert sample["masks"].shape[1:] == sample["image"].shape[:2] == tuple(sample["original_size"])
