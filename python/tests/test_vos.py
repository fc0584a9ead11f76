import json
import os
import shutil

import numpy as np
import pytest
from conftest import DATA, needs_data, photo
from numpy.testing import assert_array_equal
from peers import needs_peers, peer
from PIL import Image

import framefeed
from framefeed.compat import xmem

torch = peer("torch")
F = peer("torchvision.transforms.functional")

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SETS = [("cutie", ""), ("davis2016", "480p"), ("davis2017", "480p")]


def reference_rgb(path, size=-1, antialias=False):
    rgb = F.normalize(F.to_tensor(Image.open(path).convert("RGB")), MEAN, STD)
    return rgb if size < 0 else F.resize(rgb, size, antialias=antialias)


def level_error(rgb, reference):
    assert rgb.shape == reference.shape
    return ((torch.as_tensor(rgb) - reference).abs() * torch.tensor(STD).view(3, 1, 1) * 255).max()


def reference_mask(path):
    image = Image.open(path)
    return np.array(image if image.mode == "P" else image.convert("L"))


@needs_data
@pytest.mark.parametrize(("name", "resolution"), SETS)
@pytest.mark.parametrize(
    ("size", "antialias"), [(-1, False), (300, False), (300, True), (600, False)]
)
def test_readers_match_the_reference(name, resolution, size, antialias):
    for images in sorted((DATA / "vos" / name / "JPEGImages" / resolution).iterdir()):
        masks = DATA / "vos" / name / "Annotations" / resolution / images.name
        reader = xmem.VideoReader(
            images.name, images, masks, size, use_all_mask=True, antialias=antialias
        )
        assert reader.get_palette() == Image.open(min(masks.iterdir())).getpalette()
        for item, path in zip(reader, sorted(images.iterdir()), strict=True):
            assert level_error(item["rgb"], reference_rgb(path, size, antialias)) <= 1
            assert item["info"] == {
                "frame": path.name,
                "save": True,
                "shape": Image.open(path).size[::-1],
                "need_resize": size >= 0,
            }
            mask = masks / f"{path.stem}.png"
            assert_array_equal(
                item.get("mask"), reference_mask(mask) if mask.exists() else None, strict=True
            )


@needs_data
@pytest.mark.parametrize(("name", "resolution"), SETS)
def test_the_loader_streams_every_frame_in_order(name, resolution):
    layout = {"layout": "davis", "resolution": resolution} if resolution else {}
    root = DATA / "vos" / name
    config = {
        "dataset": {"name": "Vos", "root": root, "use_all_mask": True, **layout},
        "transforms": ["ImageToTensor", {"name": "Normalize", "mean": MEAN, "std": STD}],
    }
    for batch, path in zip(
        framefeed.Loader(config),
        sorted((root / "JPEGImages" / resolution).glob("*/*")),
        strict=True,
    ):
        assert level_error(batch["image"][0], reference_rgb(path)) < 0.01
        mask = root / "Annotations" / resolution / path.parent.name / f"{path.stem}.png"
        assert [labels.tolist() for labels in batch["masks"][0]] == (
            [reference_mask(mask).tolist()] if mask.exists() else []
        )
        assert batch["meta"][0]["video_name"] == path.parent.name


def write_video(images, masks, count=3, masked=(0,), size=(24, 32)):
    """Each frame's red channel is 60 times its labels."""
    images.mkdir(parents=True)
    masks.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        labels = photo(*size, number)[..., 0] // 64
        Image.fromarray(np.dstack([labels * 60] * 3)).save(images / f"{number:05}.jpeg", "png")
        if number in masked:
            xmem.save_prediction(masks / f"{number:05}.png", labels, [0, 0, 0, 128, 0, 0])
    for folder in (images, masks, images.parent):
        (folder / ".DS_Store").write_bytes(b"junk")
        (folder / "Thumbs.db").write_bytes(b"junk")


def test_training_clips_have_one_draw_for_frames_and_masks(tmp_path):
    for name in "ab":
        write_video(
            tmp_path / "JPEGImages" / name, tmp_path / "Annotations" / name, 8, masked=(0, 2, 3, 7)
        )
    crop = {"name": "RandomResizedCrop", "size": 20, "interpolation": "nearest"}
    dataset = {
        "name": "Vos",
        "root": tmp_path,
        "sampler": {"name": "Strided", "num_frames": 3, "stride": 1},
    }
    loader = framefeed.Loader(
        {"dataset": dataset, "transforms": [crop, "RandomHorizontalFlip"], "batch_size": 2}
    )
    batches = [batch for _ in range(10) for batch in loader]
    for batch in batches:
        assert batch["masks"].shape == (2, 3, 20, 20)
        assert_array_equal(batch["video"][..., 0], batch["masks"] * 60)
    assert {tuple(frames) for batch in batches for frames in batch["frame_indices"].tolist()} == {
        (0, 2, 3),
        (2, 3, 7),
    }


def test_the_davis_lister(tmp_path):
    for name in "abc":
        write_video(tmp_path / "JPEGImages/480p" / name, tmp_path / "Annotations/480p" / name)
    (tmp_path / "ImageSets/2017").mkdir(parents=True)
    (tmp_path / "ImageSets/2017/val.txt").write_bytes(b"\xef\xbb\xbfc \r\n\r\na\r\n")
    with pytest.raises(FileNotFoundError, match="neither Full-Resolution nor 1080p"):
        xmem.DAVISTestDataset(tmp_path)
    assert [
        reader.vid_name for reader in xmem.DAVISTestDataset(tmp_path, size=480).get_datasets()
    ] == ["a", "c"]
    write_video(
        tmp_path / "JPEGImages/1080p/a",
        tmp_path / "Annotations/1080p/a",
        masked=(1, 2),
        size=(54, 72),
    )
    reader = next(xmem.DAVISTestDataset(tmp_path).get_datasets())
    assert ["mask" in item for item in reader] == [False, True, False]
    assert (reader[-1]["rgb"].shape, reader[-1]["info"]["shape"]) == ((3, 54, 72), (24, 32))


def test_the_youtube_and_long_listers(tmp_path):
    write_video(
        tmp_path / "all_frames/valid_all_frames/JPEGImages/v",
        tmp_path / "valid/Annotations/v",
        4,
        masked=(0, 2),
    )
    objects = {"1": {"frames": ["00000"]}, "2": {"frames": ["00002", "00003"]}}
    (tmp_path / "valid/meta.json").write_text(json.dumps({"videos": {"v": {"objects": objects}}}))
    (reader,) = xmem.YouTubeVOSTestDataset(tmp_path, "valid", size=12).get_datasets()
    assert [(item["info"]["save"], "mask" in item) for item in reader] == [
        (True, True),
        (False, False),
        (True, True),
        (True, False),
    ]
    shutil.move(tmp_path / "all_frames/valid_all_frames/JPEGImages", tmp_path / "valid")
    (reader,) = xmem.LongTestDataset(tmp_path / "valid").get_datasets()
    assert [(item["info"]["save"], "mask" in item) for item in reader] == [
        (True, True),
        (False, False),
        (True, False),
        (False, False),
    ]


@needs_data
def test_the_real_meta_file(tmp_path):
    (tmp_path / "valid").mkdir()
    videos = json.loads(
        shutil.copy(
            DATA / "vos/youtube_vos_meta/meta.json", tmp_path / "valid/meta.json"
        ).read_text()
    )["videos"]
    for name in videos:
        write_video(
            tmp_path / "all_frames/valid_all_frames/JPEGImages" / name,
            tmp_path / "valid/Annotations" / name,
            1,
        )
    assert {
        reader.vid_name: set(reader.to_save)
        for reader in xmem.YouTubeVOSTestDataset(tmp_path, "valid").get_datasets()
    } == {
        name: {frame for entry in video["objects"].values() for frame in entry["frames"]}
        for name, video in videos.items()
    }


def test_masks_keep_their_ids_however_they_are_saved(tmp_path):
    write_video(tmp_path / "i", tmp_path / "m")
    path = tmp_path / "m/00000.png"
    reader = xmem.VideoReader("v", tmp_path / "i", tmp_path / "m")
    ids = np.uint8([[0, 1, 2, 15, 255]])
    voc = np.uint8([[[0, 0, 0], [128, 0, 0], [0, 128, 0], [192, 128, 128], [224, 224, 192]]])
    for image, expected in [
        (Image.fromarray(ids), ids),
        (Image.fromarray(voc), ids),
        (Image.fromarray(voc).convert("RGBA"), ids),
        (Image.fromarray(ids.astype(np.uint16)), ids),
        (Image.fromarray(ids > 1), 255 * (ids > 1)),
    ]:
        image.save(path)
        assert_array_equal(reader[0]["mask"], expected)
        assert reader.get_palette() is None
    xmem.save_prediction(path, torch.tensor(ids).long(), [9, 8, 7, 6, 5, 4])
    saved = Image.open(path)
    assert (saved.mode, saved.getpalette()[:6], np.array(saved).tolist()) == (
        "P",
        [9, 8, 7, 6, 5, 4],
        ids.tolist(),
    )
    Image.fromarray(voc + 1).save(path)
    with pytest.raises(
        framefeed.DecodeError, match=r"00000.png: the colour \(1, 1, 1\) at \(0, 0\)"
    ):
        reader[0]
    os.remove(path)
    with pytest.raises(ValueError, match="no PNG mask"):
        xmem.VideoReader("v", tmp_path / "i", tmp_path / "m")


def test_resize_mask_has_the_size_of_the_frames(tmp_path):
    write_video(tmp_path / "i", tmp_path / "m", 1, size=(480, 490))
    masks = torch.rand(1, 2, 480, 490)
    for size, shape in [(480, (480, 490)), (100, (100, 102)), (-1, (480, 490))]:
        reader = xmem.VideoReader("v", tmp_path / "i", tmp_path / "m", size)
        assert reader[0]["rgb"].shape[1:] == shape
        assert torch.equal(
            reader.resize_mask(masks), torch.nn.functional.interpolate(masks, shape, mode="nearest")
        )


@needs_peers
def test_mask_mapper():
    mapper = xmem.MaskMapper()
    one_hot, ids = mapper.convert_mask(np.uint8([[8, 0, 1]]))
    assert (one_hot.tolist(), list(ids), mapper.labels, mapper.coherent) == (
        [[[0, 0, 1]], [[1, 0, 0]]],
        [1, 2],
        [1, 8],
        False,
    )
    one_hot, ids = mapper.convert_mask(np.uint8([[0, 3, 0]]))
    assert (one_hot.dtype, one_hot.sum((1, 2)).tolist(), list(ids)) == (
        torch.float32,
        [0, 0, 1],
        [3],
    )
    with pytest.raises(ValueError, match="exhaustive"):
        mapper.convert_mask(np.uint8([[8]]))
    assert list(mapper.convert_mask(np.uint8([[8]]), exhaustive=True)[1]) == [1, 2, 3]
    assert mapper.remap_index_mask(np.uint8([0, 1, 2, 3, 4])).tolist() == [0, 1, 8, 3, 0]
