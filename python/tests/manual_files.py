"""Small stand-ins for the files and datasets that the manual's examples name."""

import json
import pickle
import shutil
import subprocess
import tarfile
from pathlib import Path

import numpy as np
from conftest import ffmpeg, make_clip
from PIL import Image
from yolo_files import write, write_image, write_ultralytics

ROOT = Path(__file__).parents[2]
HEIGHT, WIDTH = SIZE = 96, 128
BOX, POLYGON = [32, 24, 64, 48], [[32, 24, 96, 24, 64, 72]]
CATEGORIES = [{"id": 1, "name": "cat"}]


def write_all(folder):
    for writer in _videos, _photos, _lists, _detection, _segmentation, _video_segmentation:
        writer(folder)


def _copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def _write_mask(path):
    labels = np.zeros(SIZE, np.uint8)
    labels[24:72, 32:96] = 1
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(labels).save(path)


def _videos(folder):
    subprocess.run([ROOT / "examples/make_videos", folder / "videos"], check=True)
    shutil.copy(ROOT / "examples/clips.yaml", folder)
    shutil.copy(folder / "videos/cells/1.mp4", folder / "a.mp4")
    make_clip(folder / "talks/a.mp4", options="-f lavfi -i sine=d=2")

    # Each of the two buckets of batches.md gets a file.
    make_clip(folder / "media/wide.mp4", frames=100)
    write_image(folder / "media/tall.jpg", (WIDTH, HEIGHT))
    for name in "wide", "tall":
        write(folder / f"media/{name}.txt", "A caption")


def _photos(folder):
    photo = write_image(folder / "a.jpg", SIZE)
    for root in "photos", "a", "b":
        for name in "cat/1.jpg", "dog/2.jpg":
            _copy(photo, folder / root / name)
    for number in range(4):
        with tarfile.open(folder / f"train-{number:03}.tar", "w") as shard:
            shard.add(photo, "a.jpg")
    (folder / "scenes").mkdir()
    np.save(folder / "scenes/a.npy", np.full((*SIZE, 4), 1000, np.uint16))
    write(folder / "scepter.yaml", "TRANSFORMS: [{NAME: LoadImageFromFile}, {NAME: ImageToTensor}]")


def _lists(folder):
    clip = folder / "talks/a.mp4"
    write(folder / "val.csv", "path,label\na.mp4,frying\n")
    write(folder / "train.csv", "label,youtube_id,time_start,time_end\nfrying,abc,10,20\n")
    _copy(clip, folder / "train/abc_000010_000020.mp4")

    write(folder / "train.json", json.dumps([{"id": "7", "template": "Lifting [something]"}]))
    write(folder / "labels.json", json.dumps({"Lifting something": "0"}))
    (folder / "clips").mkdir()
    ffmpeg("-i", clip, "-an", "-frames:v", 20, folder / "clips/7.webm")


def _detection(folder):
    write_ultralytics(folder)
    write_image(folder / "train2017/1.jpg", SIZE)
    shape = {"bbox": BOX, "segmentation": POLYGON}
    coco = {
        "images": [{"id": 1, "file_name": "1.jpg", "height": HEIGHT, "width": WIDTH}],
        "annotations": [{"id": 1, "image_id": 1, "category_id": 1} | shape],
        "categories": CATEGORIES,
    }
    write(folder / "annotations/instances_train2017.json", json.dumps(coco))
    (folder / "proposals.pkl").write_bytes(pickle.dumps([np.ones((2, 4), np.float32)]))


def _segmentation(folder):
    write_image(folder / "JPEGImages/1.jpg", SIZE)
    _write_mask(folder / "SegmentationClass/1.png")
    write(folder / "ImageSets/Segmentation/train.txt", "1\n")


def _video_segmentation(folder):
    names = [f"bear/{number:05}" for number in range(8)]
    for name in names:
        for root, part in ("DAVIS", "480p"), ("train", ""):
            write_image(folder / root / "JPEGImages" / part / f"{name}.jpg", SIZE)
            _write_mask(folder / root / "Annotations" / part / f"{name}.png")
    write(folder / "DAVIS/ImageSets/2017/val.txt", "bear\n")

    files = [f"{name}.jpg" for name in names]
    shapes = {"bboxes": [BOX] * len(names), "segmentations": [POLYGON] * len(names)}
    tracks = {
        "videos": [{"id": 1, "file_names": files, "height": HEIGHT, "width": WIDTH}],
        "annotations": [{"id": 1, "video_id": 1, "category_id": 1} | shapes],
        "categories": CATEGORIES,
    }
    write(folder / "train/instances.json", json.dumps(tracks))
