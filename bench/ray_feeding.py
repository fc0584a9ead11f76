"""W28, the trainer's CPU time for a clip from Ray's workers: bench/ray_feeding.py VIDEO.

It starts two nodes on loopback, so run it through tests/loopback_only. The trainer's node has no
worker, and each batch reaches it through Ray's transport.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ray
from ray.cluster_utils import Cluster

import framefeed.ray
import framefeed.torch

CLIPS, ROUNDS = 96, 5


def config_of(video: Path) -> dict[str, Any]:
    sampler = {"name": "Strided", "num_frames": 16, "stride": 4}
    return {
        "dataset": {"name": "VideoClips", "list": [video] * CLIPS, "sampler": sampler},
        "transforms": [
            {"name": "Resize", "size": 256},
            {"name": "CenterCrop", "size": 224},
            "VideoToTensor",
            {"name": "Normalize", "mean": [0.45] * 3, "std": [0.225] * 3},
        ],
        "batch_size": 8,
        "threads": 1,
        "prefetch_next_epoch": False,
    }


def cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def milliseconds_for_a_clip(loader: Iterable[Any], raylet: int) -> tuple[float, float]:
    """An epoch's CPU time in this process, and in the process that receives its node's objects."""
    start = time.process_time(), cpu_seconds(raylet)
    for _ in loader:
        pass
    seconds = time.process_time() - start[0], cpu_seconds(raylet) - start[1]
    return seconds[0] * 1e3 / CLIPS, seconds[1] * 1e3 / CLIPS


def main() -> None:
    config = config_of(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        node = {"node_ip_address": "127.0.0.1", "object_store_memory": 1 << 30}
        head = {"num_cpus": 0, "temp_dir": folder, "include_dashboard": False}
        cluster = Cluster(True, head_node_args=node | head)
        try:
            cluster.add_node(num_cpus=2, **node)
            ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
            raylet = cluster.head_node.all_processes["raylet"][0].process.pid
            local, _ = milliseconds_for_a_clip(framefeed.torch.Loader(config), raylet)
            print(f"local: {local:.1f} ms")
            for float_type in ("float32", "bfloat16"):
                loader = framefeed.ray.Loader(config | {"float_type": float_type}, workers=2)
                rounds = [milliseconds_for_a_clip(loader, raylet) for _ in range(1 + ROUNDS)][1:]
                trainer, store = map(statistics.median, zip(*rounds, strict=True))
                print(
                    f"{float_type}: {trainer:.2f} ms in the trainer, {store:.2f} ms in its raylet"
                )
        finally:
            ray.shutdown()
            cluster.shutdown()


if __name__ == "__main__":
    main()
