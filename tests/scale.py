"""Runs at the sizes of real training, for .ci/long. Name one: soak, or a form of long list."""

import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import framefeed

SAMPLER = {"name": "Strided", "num_frames": 4, "stride": 2}
TRANSFORMS = [{"name": "RandomResizedCrop", "size": 48}, "RandomHorizontalFlip", "VideoToTensor"]


def make_clip(path):
    ffmpeg = Path(os.environ["FRAMEFEED_PREFIX"], "bin/ffmpeg")
    source = "testsrc2=size=96x64:rate=30:duration=0.5"
    options = f"-nostdin -v error -f lavfi -i {source} -crf 35 -movflags faststart"
    subprocess.run([ffmpeg, *options.split(), path], check=True)
    return path.read_bytes()


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def soak(folder):
    """100,000 files, of which every hundredth is bad in one of four ways."""
    clip = make_clip(folder / "clip.mp4")
    kinds = [None, b"", b"<html>not found</html>", clip[: clip.index(b"mdat") + 900]]
    bad = set()
    for number in range(100_000):
        path = folder / f"{number}.mp4"
        content = kinds[number // 100 % 4] if number % 100 == 0 else clip
        if content is not clip:
            bad.add(str(path))
        if content is not None:
            path.write_bytes(content)
    (folder / "list.txt").write_text("".join(f"{n}.mp4 {n % 400}\n" for n in range(100_000)))

    logging.getLogger("framefeed").setLevel(logging.ERROR)
    dataset = {"name": "VideoClips", "list": folder / "list.txt", "sampler": SAMPLER}
    loader = framefeed.Loader(
        {
            "dataset": dataset,
            "transforms": TRANSFORMS,
            "batch_size": 50,
            "shuffle": True,
            "on_error": "replace",
        }
    )
    start = time.monotonic()
    memory = []
    held = []
    for number, batch in enumerate(loader):
        # Holding the first batches, and then dropping them, fills the loader's pool of spare
        # buffers. Otherwise it grows by a batch whenever a thread stalls, which looks like a leak.
        held = [*held, batch] if number < 20 else []
        memory.append(resident_megabytes())
    early, late = max(memory[300:500]), max(memory[-200:])
    print(f"{loader.stats()['samples']} samples in {time.monotonic() - start:.0f} s")
    print(f"Resident: {early:.0f} MB after a quarter, and {late:.0f} MB at the end")
    print(f"Bad files listed: {len(loader.bad_samples)} of {len(bad)}")
    assert loader.stats()["samples"] == 100_000
    assert sorted(sample.path for sample in loader.bad_samples) == sorted(bad)
    assert late - early < 8


def write_csv(path, shards):
    with path.open("w") as file:
        for rows in shards:
            file.writelines(f"{row['path']},{row['label']}\n" for row in rows)


def write_jsonl(path, shards):
    with path.open("w") as file:
        for rows in shards:
            file.writelines(
                f'{{"path": "{row["path"]}", "label": "{row["label"]}"}}\n' for row in rows
            )


def write_parquet(path, shards):
    import pyarrow.parquet

    schema = pyarrow.schema({"path": pyarrow.string(), "label": pyarrow.string()})
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for rows in shards:
            file.write(pyarrow.Table.from_pylist(rows))


def long_list(folder, form):
    """Ten million different paths of a usual length, which links lead to a thousand files."""
    (folder / "files").mkdir()
    clip = make_clip(folder / "clip.mp4")
    for number in range(1000):
        (folder / f"files/video_{number:011}_000010_000020.mp4").write_bytes(clip)
    for shard in range(10_000):
        (folder / f"shard_{shard:05}").symlink_to("files")
    names = [(f"video_{n:011}_000010_000020.mp4", f"action {n % 700}") for n in range(1000)]
    shards = (
        [{"path": f"shard_{shard:05}/{name}", "label": label} for name, label in names]
        for shard in range(10_000)
    )
    {"csv": write_csv, "jsonl": write_jsonl, "parquet": write_parquet}[form](
        folder / "list", shards
    )

    start = time.monotonic()
    dataset = {"name": "VideoClips", "list": folder / "list", "sampler": SAMPLER}
    loader = framefeed.Loader(
        {"dataset": dataset, "transforms": TRANSFORMS, "batch_size": 8, "shuffle": True}
    )
    batch = next(iter(loader))
    seconds = time.monotonic() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{form}: first batch of {len(loader.dataset)} after {seconds:.1f} s; peak {peak:.2f} GB")
    assert (len(loader.dataset), batch["video"].shape) == (10_000_000, (8, 3, 4, 48, 48))
    assert peak < 2 and (seconds < 10 or form != "csv")


with tempfile.TemporaryDirectory() as scratch:
    soak(Path(scratch)) if sys.argv[1] == "soak" else long_list(Path(scratch), sys.argv[1])
