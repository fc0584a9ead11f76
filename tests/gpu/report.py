"""Reads what the timing program prints, adds PyTorch's, and holds them to the targets."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
Figures = dict[str, float]


def seconds_of(work: Callable[[], Any], device: str) -> float:
    """The median of five rounds, after one that warms up."""
    import torch

    times = []
    for _ in range(6):
        start = time.perf_counter()
        work()
        if device == "cuda":
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def torch_steps_seconds(frames: int, device: str) -> float:
    """W1's steps at PyTorch's best: it crops first, and converts colour at the small size."""
    import torch
    from torch.nn.functional import interpolate

    nv12 = torch.randint(0, 256, (frames, 1080, 1280), dtype=torch.uint8, device=device)
    rows = [[1.164, 0, 1.596], [1.164, -0.392, -0.813], [1.164, 2.017, 0]]
    matrix, zero = (torch.tensor(values, device=device) for values in (rows, [16.0, 128, 128]))
    mean, std = (torch.tensor(values, device=device)[:, None, None] * 255 for values in (MEAN, STD))

    def steps() -> Any:
        luma = nv12[:, None, 44:674, 324:954]
        chroma = nv12[:, 742:1057, 324:954].unflatten(2, (315, 2)).permute(0, 3, 1, 2)
        planes = [
            interpolate(p.float(), (224, 224), mode="bilinear", antialias=True)
            for p in (luma, chroma)
        ]
        rgb = torch.einsum("ck,nkhw->nchw", matrix, torch.cat(planes, 1).sub_(zero[:, None, None]))
        return rgb.clamp_(0, 255).sub_(mean).div_(std)

    return seconds_of(steps, device)


def torchvision_images_per_second(folder: Path, device: str) -> float:
    """W4 by its batched decoder, from one thread."""
    import torch
    from torchvision import io
    from torchvision.transforms import v2

    paths = [str(folder / name) for name in (folder / "images.txt").read_text().split()]
    crop, normalize = v2.RandomResizedCrop(224), v2.Normalize(MEAN, STD, inplace=True)

    def epoch() -> None:
        for first in range(0, len(paths), 128):
            files = [io.read_file(path) for path in paths[first : first + 128]]
            images = io.decode_jpeg(files, mode=io.ImageReadMode.RGB, device=device)
            normalize(torch.stack([crop(image) for image in images]).float().div_(255))

    return len(paths) / seconds_of(epoch, device)


def verdict(what: str, ratio: float, target: float) -> str:
    return f"{what}: {ratio:.2f} (target {target}): {'met' if ratio >= target else 'MISSED'}"


def kernel_lines(ours: Figures) -> Iterator[str]:
    seconds = ours["kernel_seconds"]
    yield f"Kernel: {seconds * 1e6:.0f} us, {ours['kernel_bytes'] / seconds / 1e9:.0f} GB/s"
    yield verdict("Kernel over copy bandwidth", ours["copy_seconds"] / seconds, 0.6)


def w1_lines(ours: Figures, name: str, prefix: str) -> Iterator[str]:
    rate = ours[f"{prefix}w1_per_second"]
    yield (
        f"{name}: {rate:.0f} clips/s; NVDEC set up for {ours[f'{prefix}w1_setups_per_clip']:.1%} "
        f"of them; frames decoded on the CPU: {ours[f'{prefix}w1_frames_on_cpu']:.0f}"
    )
    yield f"{name}: {ours[f'{prefix}w1_allocations']:.0f} allocations in the last epoch"
    share = rate / ours[f"{prefix}decoding_per_second"]
    what = f"{name} over decoding alone"
    yield f"{what}: {share:.2f}" if prefix else verdict(what, share, 0.85)


def rate_lines(ours: Figures, name: str, key: str) -> Iterator[str]:
    on_cpu = ours[f"{key}_frames_on_cpu"]
    yield (
        f"{name}: {ours[f'{key}_per_second']:.0f} a second; decoded on the CPU: {on_cpu:.0f}; "
        f"allocations in the last epoch: {ours[f'{key}_allocations']:.0f}"
    )


def torch_lines(ours: Figures, device: str) -> Iterator[str]:
    theirs = torch_steps_seconds(int(ours["kernel_frames"]), device)
    yield verdict("Kernel over W1's steps in PyTorch", theirs / ours["kernel_seconds"], 3)


def torchvision_lines(ours: Figures, folder: Path, device: str) -> Iterator[str]:
    ratio = ours["w4_per_second"] / torchvision_images_per_second(folder, device)
    yield f"W4 over torchvision: {ratio:.2f}"


def main(folder: str, device: str = "cuda") -> None:
    ours = {name: float(value) for name, value in map(str.split, sys.stdin)}
    sections = {
        "The kernel": kernel_lines(ours),
        "W1": w1_lines(ours, "W1", ""),
        "Large W1": w1_lines(ours, "W1 in batches of 64", "large_"),
        "Cached W1": rate_lines(ours, "W1's clips from the cache, in batches of 64", "cached"),
        "Mixed W1": w1_lines(ours, "W1 on mixed sizes and encoders", "mixed_"),
        "W4": rate_lines(ours, "W4's images", "w4"),
        "Single frames": rate_lines(ours, "Random frames of 1600x900 HEVC", "single_frames"),
        "PyTorch": torch_lines(ours, device),
        "torchvision": torchvision_lines(ours, Path(folder), device),
    }
    for name, lines in sections.items():
        # Time on a GPU is short, so nothing that goes wrong in one section may cost the others.
        try:
            for line in lines:
                print(line, flush=True)
        except Exception as error:
            print(f"{name}: no result, because of {error!r}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
