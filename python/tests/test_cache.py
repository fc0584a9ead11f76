"""The cache of decoded frames changes no batch, and spares the work that it promises to."""

import concurrent.futures
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tarfile

import numpy as np
import pytest
import yaml
from conftest import DATA, command, ffmpeg, make_clip, mean_error, needs_data, photo, run_python
from PIL import Image
from servers import MockServer
from test_pins import write_inputs

import framefeed

STRIDED = {"name": "Strided", "num_frames": 3, "stride": 4}
# Six segments touch every group of pictures of the test's videos.
SEGMENTS = {"name": "Segment", "num_frames": 6}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, damaged):
    root = tmp_path_factory.mktemp("cache_inputs")
    write_inputs(root)
    for name, options in {
        "plain.mp4": "",
        "open.mkv": "-x264-params open-gop=1",
        "deep.mp4": "-pix_fmt yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020",
        "full.ts": "-pix_fmt yuv444p",
        "grey.avi": "-pix_fmt gray",
    }.items():
        make_clip(root / "coded" / name, 50, options=options)
    ffmpeg(
        "-display_rotation",
        90,
        "-i",
        root / "coded/plain.mp4",
        "-c",
        "copy",
        root / "coded/turned.mp4",
    )
    shutil.copy(damaged, root / "coded")
    (root / "jpegs").mkdir()
    for number in range(8):
        exif = Image.Exif()
        exif[0x112] = 1 + number
        Image.fromarray(photo(70 + 9 * number, 133, number)).save(
            root / f"jpegs/{number}.jpg", exif=exif
        )
        (root / f"jpegs/{number}.txt").write_text(f"caption {number} " * 50)
    with tarfile.open(root / "jpegs.tar", "w") as shard:
        shard.add(root / "jpegs", "")
    return root


class OwnClips:
    def __init__(self, root):
        self.videos = [root / "coded/plain.mp4", (root / "coded/open.mkv").read_bytes()]
        self.photos = [root / "jpegs/2.jpg", (root / "jpegs/5.jpg").read_bytes()]

    def __len__(self):
        return 6

    def __getitem__(self, index):
        if index >= 4:
            return {"image": framefeed.Image(self.photos[index % 2])}
        return {"image": framefeed.Clip(self.videos[index % 2], frames=[11 * index, 45, 3])}


def datasets(root):
    """Each with the key of its pictures."""
    photos = {"name": "Images", "root": root / "photos"}
    jpegs = {"name": "Images", "root": root / "jpegs"}
    coded = {"name": "VideoClips", "root": root / "coded", "sampler": STRIDED}
    return [
        ("video", coded),
        ("video", coded | {"sampler": {"name": "Uniform", "num_frames": 4}, "tone_map": True}),
        ("video", {"name": "VideoClips", "list": root / "stretches.csv", "sampler": STRIDED}),
        ("video", coded | {"root": root / "vos/JPEGImages"}),
        ("video", {"name": "Vos", "root": root / "vos", "sampler": STRIDED}),
        ("image", jpegs | {"rgb_order": "BGR"}),
        ("image", jpegs | {"dct_scaling": True}),
        ("image", {"name": "Images", "shards": root / "jpegs.tar"}),
        ("image", photos | {"root": root / "faulty"}),
        ("image", {"name": "Coco", "annotations": root / "coco.json", "root": root / "photos"}),
        ("image", {"name": "Segmentation", "images": root / "photos", "masks": root / "masks"}),
        ("image", {"name": "Mosaic", "size": 24, "dataset": jpegs}),
        ("image", {"name": "Mix", "parts": [{"dataset": jpegs}, {"dataset": jpegs}]}),
        ("image", OwnClips(root)),
    ]


def halve(sample):
    return sample | {key: sample[key] // 2 for key in ("image", "video") if key in sample}


CROP = {"name": "RandomResizedCrop", "size": 16}
RECIPES = [
    [CROP, "RandomHorizontalFlip"],
    [{"name": "Resize", "size": 30}, {"name": "RandomCrop", "size": 20}],
    [{"name": "RandomCrop", "size": 19}],
    [{"name": "ColorJitter", "contrast": 0.4}, CROP | {"interpolation": "bicubic"}],
    [{"name": "RandomRotation", "degrees": 20}, halve, CROP],
]


def random_config(rng, root):
    key, dataset = rng.choice(datasets(root))
    config = {"dataset": dataset, "transforms": rng.choice(RECIPES), "seed": rng.randrange(99)}
    config |= {"on_error": "skip", "max_error_fraction": 1, "matrices": True}
    if isinstance(dataset, OwnClips):
        return config
    if dataset["name"] not in ("Coco", "Segmentation", "Vos") and rng.random() < 0.2:
        views = [{"key": "small", "count": 2, "transforms": config["transforms"][-1:]}]
        config["transforms"] = [{"name": "Views", "input_key": key, "views": views}, CROP]
    world_size = rng.choice([1, 2])
    config |= {"batch_size": 2, "world_size": world_size, "rank": rng.randrange(world_size)}
    return config | rng.choice([{"shuffle": True}, {"evaluation": True}, {"repeats": {"count": 2}}])


def cache_files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def damage(rng, folder):
    for path in cache_files(folder):
        size = path.stat().st_size
        if size == 0 or rng.random() < 0.5:
            continue
        fault = rng.choice(["flip", "flip", "zero", "cut", "remove"])
        with path.open("r+b") as file:
            for _ in range(20):
                at = rng.randrange(size)
                old = os.pread(file.fileno(), 1, at)[0]
                new = bytes(300) if fault == "zero" else bytes([old ^ 1 << rng.randrange(8)])
                os.pwrite(file.fileno(), new[: size - at], at)
            if fault == "cut":
                file.truncate(rng.randrange(size))
        if fault == "remove":
            path.unlink()


def two_epochs(loader):
    return [*loader, *loader]


@pytest.mark.filterwarnings("ignore:.*bad sample")
@pytest.mark.parametrize("seed", range(12))
def test_batches_are_the_same_whatever_the_cache_holds(inputs, tmp_path, seed):
    rng = random.Random(seed)
    hits = 0
    for _ in range(8):
        config = random_config(rng, inputs)
        cache = {"folder": tmp_path / "cache", "size_gb": rng.choice([1, 1, 3e-4, 3e-5])}
        plain = {}
        if rng.random() < 0.3:
            cache["short_side"] = rng.choice([25, 50])
            plain = {"cache": cache | {"folder": tmp_path / "empty", "size_gb": 1e-9}}
        expected = two_epochs(framefeed.Loader(config | plain))
        config |= {"cache": cache, "threads": rng.choice([1, 3])}
        loader = framefeed.Loader(config)
        batches = list(itertools.islice(loader, 1))
        if rng.random() < 0.5:
            damage(rng, tmp_path / "cache")
        state = loader.state_dict()
        if rng.random() < 0.5:
            loader = framefeed.Loader(config)
        loader.load_state_dict(state)
        batches += [batch for _ in range(2 - state["epoch"]) for batch in loader]
        np.testing.assert_equal(batches, expected, str(config))
        hits += loader.stats()["cache_hits"]
    assert hits > 0


def run_epoch(config):
    loader = framefeed.Loader(config | {"prefetch_next_epoch": False})
    return list(loader), loader.stats()


def clips(root, cache, sampler=SEGMENTS, **keys):
    dataset = {"name": "VideoClips", "root": root, "sampler": sampler}
    return {"dataset": dataset, "cache": {"folder": cache, **keys}}


def test_a_later_run_decodes_and_reads_nothing(inputs, tmp_path):
    for _, dataset in datasets(inputs)[2:]:
        # A bad file is read again, and so are a local shard's captions.
        if isinstance(dataset, dict) and ("shards" in dataset or "faulty" in str(dataset)):
            continue
        config = {"dataset": dataset, "cache": {"folder": tmp_path}}
        assert run_epoch(config)[1]["samples"] > 0
        stats = run_epoch(config)[1]
        work = [stats[count] for count in ("frames_decoded", "bytes_read", "cache_misses")]
        assert work == [0, 0, 0], dataset
        assert stats["cache_hits"] >= stats["samples"]
    assert len(cache_files(tmp_path)) == 3


def test_a_visit_fills_its_groups_or_only_its_frames(tmp_path):
    make_clip(tmp_path / "videos/a.mp4", 200)
    (tmp_path / "rows.csv").write_text("path,start,end\nvideos/a.mp4,2.1,2.5")

    def filled(name, sampler):
        dataset = {"name": "VideoClips", "list": tmp_path / "rows.csv", "sampler": sampler}
        stats = run_epoch({"dataset": dataset, "cache": {"folder": tmp_path / name}})[1]
        return stats["frames_decoded"], max(p.stat().st_size for p in cache_files(tmp_path / name))

    group, group_bytes = filled("drawn", {"name": "Strided", "num_frames": 2})
    _, frames_bytes = filled("fixed", {"name": "Uniform", "num_frames": 2})
    assert group == 20 and frames_bytes < group_bytes / 4


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_a_changed_file_gets_no_old_pixels(tmp_path, name):
    path = tmp_path / "files" / name
    path.parent.mkdir()
    key, dataset = "image", {"name": "Images", "root": path.parent}
    if name == "a.mp4":
        key, dataset = "video", {"name": "VideoClips", "root": path.parent, "sampler": STRIDED}
    cached = None
    seen = []
    for colour in ("red", "blue"):
        ffmpeg(
            "-f",
            "lavfi",
            "-i",
            f"color={colour}:32x32",
            "-frames:v",
            9 if key == "video" else 1,
            path,
        )
        os.utime(path, (0, 0))
        cached = cached or framefeed.Dataset(
            {"dataset": dataset, "cache": {"folder": tmp_path / "cache"}}
        )
        seen.append(cached[0][key])
        np.testing.assert_array_equal(seen[-1], framefeed.Dataset({"dataset": dataset})[0][key])
    assert mean_error(*seen) > 100


def test_a_remote_hit_makes_no_request(inputs, tmp_path):
    served = shutil.copytree(inputs, tmp_path / "served")
    script = """
        import framefeed, json, sys
        loader = framefeed.Loader(json.loads(sys.argv[1]) | {"prefetch_next_epoch": False})
        for _ in range(int(sys.argv[3])):
            sums = [int(batch[sys.argv[2]].sum()) for batch in loader]
        print(sums)
    """
    with MockServer(served) as server:
        videos = [{"path": f"{server.url}/coded/{name}"} for name in ("plain.mp4", "open.mkv")]
        photos = [{"path": f"{server.url}/jpegs/0.jpg"}]
        for key, files, dataset in [
            ("video", 2, {"name": "VideoClips", "list": videos, "sampler": SEGMENTS}),
            ("image", 2, {"name": "Images", "list": photos, "captions": True}),
            ("image", 1, {"name": "Images", "shards": f"{server.url}/jpegs.tar"}),
        ]:
            config = json.dumps({"dataset": dataset, "cache": {"folder": str(tmp_path / "cache")}})
            sums = run_python(script, config, key, 3)
            server.requests.clear()
            assert run_python(script, config, key, 3) == sums
            # A new run asks once whether each file has changed.
            assert [request.headers["Range"] for request in server.requests] == [
                "bytes=0-0"
            ] * files
        with tarfile.open(served / "jpegs.tar", "w") as shard:
            for number in range(8):
                shard.add(served / f"jpegs/{7 - number}.jpg", f"{number}.jpg")
        assert json.loads(run_python(script, config, key, 1)) == json.loads(sums)[::-1]


def test_a_full_cache_says_once_what_would_cover_all(videos, tmp_path, capfd):
    loader = framefeed.Loader(clips(videos, tmp_path / "small", size_gb=2e-4))
    two_epochs(loader)
    del loader
    ((share, size),) = re.findall(
        r"is full; it covers (\d+)%.* about ([\d.]+) GB", capfd.readouterr().err
    )
    assert sum(path.stat().st_size for path in cache_files(tmp_path)) <= 200_000
    config = clips(videos, tmp_path / "enough", size_gb=float(size))
    run_epoch(config)
    assert run_epoch(config)[1]["cache_misses"] == 0
    whole = sum(path.stat().st_size for path in cache_files(tmp_path / "enough"))
    assert float(size) * 1e9 < 1.5 * whole and abs(int(share) - 100 * 200_000 / whole) < 10


def test_ranks_and_processes_decode_each_frame_once_between_them(videos, tmp_path):
    script = """
        import framefeed, sys, yaml
        loader = framefeed.Loader(yaml.safe_load(sys.argv[1]) | {"prefetch_next_epoch": False})
        list(loader)
        print(loader.stats()["frames_decoded"])
    """
    config = json.dumps(clips(str(videos), str(tmp_path)) | {"threads": 2})
    with concurrent.futures.ThreadPoolExecutor() as pool:
        counts = pool.map(lambda _: int(run_python(script, config)), range(3))
    # The six videos have 40 to 45 frames, and a few last groups are never touched.
    assert 240 <= sum(counts) <= 255


def test_a_kill_or_a_full_disk_costs_only_entries(videos, tmp_path):
    config = clips(str(videos), str(tmp_path / "cache"))
    expected = run_epoch({"dataset": config["dataset"]})[0]
    # Another short side in each round keeps the process writing until it is killed.
    script = f"""
import framefeed, itertools
for side in itertools.count():
    config = {config!r}
    config["cache"] |= {{"short_side": 64 - side % 60}}
    for number, _ in enumerate(framefeed.Loader(config)):
        print(flush=True)
"""
    for batches in (1, 3, 8):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
            process.stdout.read(batches)
            process.kill()
        np.testing.assert_equal(run_epoch(config)[0], expected)
        assert run_epoch(config)[1]["cache_misses"] == 0
        shutil.rmtree(tmp_path / "cache")

    limited = f"""
import framefeed, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
print(sum(int(batch["video"].sum()) for batch in framefeed.Loader({config!r})))
"""
    result = subprocess.run([sys.executable, "-c", limited], capture_output=True, text=True)
    assert int(result.stdout) == sum(int(batch["video"].sum()) for batch in expected)
    assert result.stderr.count("cannot be written: File too large") == 1
    np.testing.assert_equal(run_epoch(config)[0], expected)


def test_lost_frames_are_lost_in_every_epoch(damaged, tmp_path):
    class Frames:
        def __len__(self):
            return 60

        def __getitem__(self, index):
            return {"video": framefeed.Clip(damaged, frames=[index])}

    dataset = framefeed.Dataset({"dataset": Frames(), "cache": {"folder": tmp_path}})
    reader = framefeed.VideoReader(damaged)
    for index in (19, 25, 41) * 2:
        if index == 25:
            with pytest.raises(framefeed.DecodeError, match="frame 25 of 60 is lost"):
                dataset[index]
        else:
            np.testing.assert_array_equal(dataset[index]["video"][0], reader[index])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_short_side_keeps_the_sources_geometry(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(photo(210, 333)).save(tmp_path / "a.png", exif=exif)
    steps = [{"name": "RandomResizedCrop", "size": 32, "scale": [0.5, 1]}, "RandomHorizontalFlip"]
    sample = {
        "image": framefeed.Image(tmp_path / "a.png"),
        "boxes": np.array([[9.0, 20, 150, 190]]),
    }
    config = {"dataset": [sample] * 4, "transforms": steps, "matrices": True}
    cache = {"cache": {"folder": tmp_path / "cache", "short_side": 64}}
    for shrunk, exact in zip(
        framefeed.Loader(config | cache), framefeed.Loader(config), strict=True
    ):
        assert 0 < mean_error(shrunk.pop("image"), exact.pop("image")) < 2
        np.testing.assert_equal(shrunk, exact)


@needs_data
@pytest.mark.parametrize("name", ["bench_720p_dog.mp4", "phone_hevc10_hlg_editlist_rot.mp4"])
@pytest.mark.parametrize("size", [256, 224, 128])
@pytest.mark.parametrize("interpolation", ["bilinear", "bicubic"])
def test_short_side_is_within_two_levels_on_real_video(tmp_path, name, size, interpolation):
    config = {
        "dataset": [{"video": framefeed.Clip(DATA / "video/real" / name, frames=[0, 5])}],
        "transforms": [{"name": "Resize", "size": size, "interpolation": interpolation}],
        "evaluation": True,
    }
    shrunk = framefeed.Dataset(config | {"cache": {"folder": tmp_path, "short_side": 256}})
    assert 0 < mean_error(shrunk[0]["video"], framefeed.Dataset(config)[0]["video"]) < 2


@pytest.mark.parametrize(
    ("cache", "message"),
    [
        ({"size_gb": 1}, "folder"),
        ({"folder": "s3://bucket/cache"}, "folder on a disk"),
        ({"folder": "cache", "size_gb": 0}, "size_gb"),
        ({"folder": "cache", "short_side": 0}, "short_side"),
    ],
)
def test_bad_keys(config, cache, message):
    with pytest.raises(framefeed.ConfigError, match=message):
        framefeed.Loader(config | {"cache": cache})


def test_a_folder_in_the_home_folder(videos, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    run_epoch(clips(videos, "~/frames"))
    assert len(cache_files(tmp_path / "frames")) == 3


def test_the_command_estimates_and_fills(videos, inputs, tmp_path):
    parts = [
        {"dataset": {"name": "VideoClips", "root": str(videos), "sampler": STRIDED}},
        {"dataset": {"name": "Vos", "root": str(inputs / "vos"), "sampler": STRIDED}},
    ]
    config = {"dataset": {"name": "Mix", "parts": parts}, "shuffle": True}
    path = tmp_path / "config.yaml"
    path.write_text(yaml.safe_dump(config))
    assert "it has no cache" in command("cache", path).stderr
    estimate = float(
        re.search(r"about ([\d.]+) GB", command("cache", "--estimate", path).stdout)[1]
    )

    path.write_text(yaml.safe_dump(config | {"cache": {"folder": "cache"}}))
    assert "Cached 9 samples" in command("cache", path, check=True).stdout
    size = sum(file.stat().st_size for file in cache_files(tmp_path / "cache"))
    assert 0.8 < estimate * 1e9 / size < 1.25
    assert " 0 missing" in command("run", path, "--epochs", 5).stdout

    path.write_text(yaml.safe_dump(config | {"cache": {"folder": "small", "size_gb": 1e-4}}))
    result = command("cache", path)
    assert result.returncode == 1 and result.stderr.count("the cache is full") == 1


def test_run_suggests_a_cache_when_decoding_dominates(tmp_path):
    make_clip(tmp_path / "videos/a.mp4", size="640x480")
    dataset = {"name": "VideoClips", "root": "videos", "sampler": SEGMENTS}
    config = {"dataset": dataset, "transforms": {"name": "RandomCrop", "size": 2}}
    for cache in ({}, {"cache": {"folder": "cache"}}):
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config | cache))
        assert ("--estimate" in command("run", tmp_path / "config.yaml").stdout) == (not cache)
