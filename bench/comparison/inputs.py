"""The files that the workloads read. They are kept between runs."""

import hashlib
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

LARGE_PHOTO = 3000, 4000
X264 = "-c:v libx264"
VIDEOS = {
    "720p": ("1280x720", X264),
    "340x256": ("340x256", X264),
    "1080p": ("1920x1080", X264),
    "720p, no B-frames": ("1280x720", f"{X264} -bf 0"),
    "720p, VP9": ("1280x720", "-c:v libvpx-vp9 -crf 32 -b:v 0 -cpu-used 5 -row-mt 1"),
    "720p, AV1": ("1280x720", "-c:v libsvtav1 -preset 10"),
}


def ffmpeg(*arguments: object) -> bytes:
    command = [f"{os.environ['FRAMEFEED_PREFIX']}/bin/ffmpeg", "-nostdin", "-v", "error", "-y"]
    return subprocess.check_output(
        [*command, *map(str, arguments)], env=os.environ | {"SVT_LOG": "1"}
    )


def raw_frames(path: str, filters: str) -> Any:
    """The bytes of all frames, as FFmpeg decodes and filters them."""
    raw = ffmpeg("-i", path, "-vf", filters, "-fps_mode", "passthrough", "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8)


class Inputs:
    def __init__(self, footage: Path, coco: tuple[Path, Path] | None) -> None:
        self._footage = footage
        self._coco = coco
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        key = hashlib.sha256(repr((footage, footage.stat().st_size, coco)).encode()).hexdigest()
        self.folder = cache / "framefeed/comparison" / key[:12]
        self.folder.mkdir(parents=True, exist_ok=True)

    def video(self, name: str) -> Path:
        """Ten seconds at 30 fps, alone in its folder."""
        if name == "720p, packed":
            target = self.folder / "packed"
            subprocess.check_output(
                [sys.executable, "-m", "framefeed", "pack", self.video("720p").parent, target]
            )
            return target / "video.mp4"
        size, options = VIDEOS[name]
        path = self.folder / name / "video.mp4"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            common = f"-an -vf setpts=N/30/TB -r 30 -frames:v 300 -s {size} -pix_fmt yuv420p -f mp4"
            ffmpeg(
                "-stream_loop",
                -1,
                "-i",
                self._footage,
                *f"{common} {options}".split(),
                self.folder / "part",
            )
            (self.folder / "part").rename(path)
        return path

    def repeated(self, name: str, times: int) -> Path:
        """A video's packets, several times over."""
        path = self.folder / f"{name} x{times}.mp4"
        if not path.exists():
            part = self.folder / "part"
            ffmpeg(
                "-stream_loop", times - 1, "-i", self.video(name), "-c", "copy", "-f", "mp4", part
            )
            part.rename(path)
        return path

    def copies(self, name: str, count: int) -> list[str]:
        """A video under several names, so that no two visits can share anything."""
        return [
            shutil.copyfile(self.video(name), str(self.folder / f"{name} {number}.mp4"))
            for number in range(count)
        ]

    def frames(self) -> list[str]:
        """Forty JPEG frames of 854x480."""
        return self._jpegs("frames", self._stills(), (854, 480))

    def photos(self) -> list[str]:
        """Up to a hundred JPEG files of 500x375: of the COCO images, or else of the footage."""
        sources = sorted(self._coco[1].glob("*.jpg"))[:100] if self._coco else self._stills()
        return self._jpegs("photos", sources, (500, 375))

    def large_photos(self, count: int) -> list[str]:
        """JPEG files of 12 megapixels, each enlarged from four of the photos.

        They keep a photo's detail when shrunk to a quarter, and noise gives them a camera's bits.
        """
        paths = [self.folder / f"large{number}.jpg" for number in range(count)]
        missing = [path for path in paths if not path.exists()]
        tiles = itertools.cycle(map(Image.open, self.photos() if missing else []))
        for path in missing:
            photo = Image.new("RGB", (1000, 750))
            for corner in itertools.product((0, 500), (0, 375)):
                photo.paste(next(tiles), corner)
            noise = np.random.default_rng(0).normal(0, 4, (*LARGE_PHOTO, 1)).astype(np.int16)
            pixels = (np.asarray(photo.resize(LARGE_PHOTO[::-1])) + noise).clip(0, 255)
            Image.fromarray(pixels.astype(np.uint8)).save(self.folder / "part", "JPEG", quality=90)
            (self.folder / "part").rename(path)
        return list(map(str, paths))

    def large_coco(self, megabytes: float) -> Path:
        """The COCO file's images and annotations, repeated under new ids."""
        assert self._coco
        path = self.folder / f"coco-{megabytes}.json"
        if path.exists():
            return path
        content = json.loads(self._coco[0].read_bytes())
        images, annotations = content["images"], content["annotations"]
        numbers = {image["id"]: number for number, image in enumerate(images)}
        copies = range(max(round(megabytes * 1e6 / len(json.dumps([images, annotations]))), 1))
        # Only the ids differ between copies, so the rest is written out once.
        rests = [
            json.dumps({key: value for key, value in a.items() if key not in ("id", "image_id")})[
                1:
            ]
            for a in annotations
        ]
        with (self.folder / "part").open("w") as file:
            repeated = [
                image | {"id": copy * len(images) + numbers[image["id"]]}
                for copy in copies
                for image in images
            ]
            file.write(
                json.dumps({"categories": content["categories"], "images": repeated})[:-1]
                + ', "annotations": ['
            )
            for copy in copies:
                for number, (annotation, rest) in enumerate(
                    zip(annotations, rests, strict=True), copy * len(rests)
                ):
                    image = copy * len(images) + numbers[annotation["image_id"]]
                    file.write(
                        f'{", " if number else ""}{{"id": {number}, "image_id": {image}, {rest}'
                    )
            file.write("]}")
        return (self.folder / "part").rename(path)

    def yolo(self, count: int) -> Path:
        """The data.yaml of the COCO file's photos and boxes, repeated under `count` names."""
        assert self._coco
        data = self.folder / f"yolo-{count}/data.yaml"
        if data.exists():
            return data
        content = json.loads(self._coco[0].read_bytes())
        classes = {category["id"]: number for number, category in enumerate(content["categories"])}
        for kind in ("images", "labels"):
            (data.parent / kind).mkdir(parents=True, exist_ok=True)
        for number, image in zip(range(count), itertools.cycle(content["images"])):
            source = self._coco[1] / image["file_name"]
            shutil.copyfile(source, data.parent / f"images/{number}{source.suffix}")
            lines = []
            for annotation in content["annotations"]:
                if annotation["image_id"] == image["id"] and not annotation.get("iscrowd"):
                    corner, size = np.reshape(annotation["bbox"], (2, 2))
                    box = np.array([corner + size / 2, size]) / (image["width"], image["height"])
                    numbers = " ".join(f"{value:.6f}" for value in box.flat)
                    lines.append(f"{classes[annotation['category_id']]} {numbers}\n")
            (data.parent / f"labels/{number}.txt").write_text("".join(lines))
        names = [category["name"] for category in content["categories"]]
        data.write_text(f"train: images\nval: images\nnames: {json.dumps(names)}\n")
        return data

    def _stills(self) -> list[Path]:
        paths = [self.folder / f"still{number:02}.bmp" for number in range(1, 41)]
        if not paths[-1].exists():
            ffmpeg(
                "-i",
                self.video("720p"),
                "-vf",
                "fps=4",
                "-frames:v",
                40,
                str(self.folder).replace("%", "%%") + "/still%02d.bmp",
            )
        return paths

    def _jpegs(self, name: str, sources: list[Path], size: tuple[int, int]) -> list[str]:
        paths = [self.folder / f"{name}{number}.jpg" for number in range(len(sources))]
        for source, path in zip(sources, paths, strict=True):
            Image.open(source).convert("RGB").resize(size).save(path, quality=90)
        return list(map(str, paths))
