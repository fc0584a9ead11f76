"""Checks the Python package on a GPU, with PyTorch and a folder of videos.

    python3 check_package.py [VIDEOS [DEVICE]]

Each check runs in a process of its own, so that a crash or a hang costs only that one. It exits
with 0 if all pass, 3 if there is no GPU, and otherwise 1. The device `cpu` tries the checks
themselves.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

import framefeed
import framefeed.torch

SKIPPED = 3
BUSY_CYCLES = 200_000_000  # About a tenth of a second.
Videos = list[Path]


def config_of(videos: Videos, device: str, rows: int = 32, **keys: Any) -> dict[str, Any]:
    return {
        "dataset": {
            "name": "VideoClips",
            "list": [{"path": str(videos[row % len(videos)])} for row in range(rows)],
            "sampler": {"name": "Strided", "num_frames": 4, "stride": 2},
        },
        "transforms": [{"name": "RandomResizedCrop", "size": 112}, "VideoToTensor"],
        "batch_size": 8,
        "device": device,
    } | keys


def clips_of(config: dict[str, Any]) -> torch.Tensor:
    return torch.cat([batch["video"].cpu() for batch in framefeed.torch.Loader(config)])


def require_gpus(device: str, count: int = 1) -> None:
    if device == "cpu" or torch.cuda.device_count() < count:
        sys.exit(SKIPPED)


def frames_are_the_cpus(videos: Videos, device: str) -> None:
    for video in videos:
        reader = framefeed.VideoReader(video, 160, 120, device=device)
        frames = [len(reader) - 1, 0, len(reader) // 2]
        expected = torch.from_dlpack(framefeed.VideoReader(video, 160, 120).get_batch(frames))
        gap = (torch.from_dlpack(reader.get_batch(frames)).cpu().int() - expected).abs().max()
        print(f"{video.name}: off by {gap}; on the CPU because: {reader.cpu_fallback_reason}")
        assert gap <= 1


def batches_are_the_cpus(videos: Videos, device: str) -> None:
    expected = clips_of(config_of(videos, "cpu"))
    for float_type, tolerance in (("float32", 1 / 255), ("bfloat16", 2 / 255)):
        clips = clips_of(config_of(videos, device, float_type=float_type))
        torch.testing.assert_close(clips.float(), expected, atol=tolerance, rtol=0)


def the_cache_changes_no_batch(videos: Videos, device: str) -> None:
    expected = clips_of(config_of(videos, device, rows=8))
    with tempfile.TemporaryDirectory() as folder:
        config = config_of(videos, device, rows=8, cache={"folder": folder})
        assert torch.equal(clips_of(config), expected) and torch.equal(clips_of(config), expected)


def a_model_trains(videos: Videos, device: str) -> None:
    model = torch.nn.Conv3d(3, 4, 3).to(device)
    start = time.perf_counter()
    for batch in framefeed.torch.Loader(config_of(videos, device, rows=64)):
        model(batch["video"]).mean().backward()
    assert model.weight.grad is not None and model.weight.grad.isfinite().all()
    print(f"{64 / (time.perf_counter() - start):.0f} clips a second, starting up included")


def a_prefetched_tensor_lasts_until_it_is_read(videos: Videos, device: str) -> None:
    """The reading stream is kept busy, so the loader would overwrite what it has yet to read."""
    require_gpus(device)
    config = config_of(videos, device, rows=96, prefetch=1)
    for reader in (torch.cuda.default_stream(), torch.cuda.Stream()):
        fetcher, batches, copies = torch.cuda.Stream(), iter(framefeed.torch.Loader(config)), []
        for _ in range(12):
            with torch.cuda.stream(fetcher):
                clips = next(batches)["video"]
            reader.wait_stream(fetcher)
            clips.record_stream(reader)
            with torch.cuda.stream(reader):
                torch.cuda._sleep(BUSY_CYCLES)
                copies.append(clips.clone())
        torch.cuda.synchronize()
        assert torch.equal(torch.cat(copies).cpu(), clips_of(config))


def a_prefetched_array_lasts_until_the_default_stream_reads_it(videos: Videos, device: str) -> None:
    require_gpus(device)
    config = config_of(videos, device, rows=96, prefetch=1)
    fetcher, copies = torch.cuda.Stream(), []
    for batch in framefeed.Loader(config):
        with torch.cuda.stream(fetcher):
            clips = torch.from_dlpack(batch["video"])
        torch.cuda._sleep(BUSY_CYCLES)
        copies.append(clips.clone())
    assert torch.equal(torch.cat(copies).cpu(), clips_of(config))


def cuda_is_the_current_device(videos: Videos, device: str) -> None:
    require_gpus(device, 2)
    loader = framefeed.torch.Loader(config_of(videos, "cuda"))
    torch.cuda.set_device(1)
    assert next(iter(loader))["video"].device == torch.device("cuda:1")


def batches_of_the_cpu_are_pinned(videos: Videos, device: str) -> None:
    require_gpus(device)
    loader = framefeed.torch.Loader(config_of(videos, "cpu"), pin_memory=True)
    assert all(batch["video"].is_pinned() for batch in loader)


def memory_stops_growing(videos: Videos, device: str) -> None:
    require_gpus(device)
    loader = framefeed.Loader(config_of(videos, device, rows=256, batch_size=64, threads=64))
    free_before, taken = torch.cuda.mem_get_info()[0], []
    for _ in range(8):
        assert sum(len(batch["video"]) for batch in loader) == 256
        taken.append((free_before - torch.cuda.mem_get_info()[0]) >> 20)
    print(f"MiB taken after each epoch: {taken}")
    assert taken[-1] <= 1.25 * taken[3]


def a_full_gpu_is_a_memory_error(videos: Videos, device: str) -> None:
    require_gpus(device)
    large = [{"name": "Resize", "size": [1024, 1024]}, "VideoToTensor"]
    config = config_of(videos, device, rows=16, batch_size=16, transforms=large)
    clips_of(config_of(videos, device))
    ballast = torch.empty(
        torch.cuda.mem_get_info()[0] - (64 << 20), dtype=torch.uint8, device=device
    )
    try:
        next(iter(framefeed.Loader(config)))
    except MemoryError:
        del ballast
        torch.cuda.empty_cache()
        assert len(clips_of(config)) == 16
    else:
        raise AssertionError("a batch of 768 MiB fitted into 64")


CHECKS: list[Callable[[Videos, str], None]] = [
    frames_are_the_cpus,
    batches_are_the_cpus,
    the_cache_changes_no_batch,
    a_model_trains,
    a_prefetched_tensor_lasts_until_it_is_read,
    a_prefetched_array_lasts_until_the_default_stream_reads_it,
    cuda_is_the_current_device,
    batches_of_the_cpu_are_pinned,
    memory_stops_growing,
    a_full_gpu_is_a_memory_error,
]


def main(folder: str = str(Path(__file__).with_name("videos")), device: str = "cuda") -> int:
    if device != "cpu" and torch.cuda.device_count() == 0:
        print("PyTorch finds no CUDA device, so nothing was checked.")
        return SKIPPED
    # Counting devices may have started CUDA, which does not survive a fork of this process.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["torch", "framefeed.torch"])
    videos = sorted(Path(folder).iterdir())
    outcomes = []
    for check in CHECKS:
        print(f"== {check.__name__}", flush=True)
        process = context.Process(target=check, args=(videos, device))
        process.start()
        process.join(float(os.environ.get("FRAMEFEED_GPU_SECONDS", "90")))
        process.kill()
        process.join()
        outcomes.append({0: "ok", SKIPPED: "skipped"}.get(process.exitcode or 0, "FAILED"))
    print("== Summary")
    for outcome, check in zip(outcomes, CHECKS, strict=True):
        print(f"{outcome:8}{check.__name__}")
    return int("FAILED" in outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
