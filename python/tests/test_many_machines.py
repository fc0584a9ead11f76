import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from coco_reference import write_small_dataset
from servers import free_port, isolated

import framefeed

pytestmark = isolated

# Every step is a collective, so ranks with unequal batch counts would fail. Rank 0 alone saves.
TRAINING = """
import hashlib, json, os, pathlib, signal, sys
import torch, torch.distributed as dist
import framefeed

dist.init_process_group("gloo")
loader, checkpoint = framefeed.Loader("config.json"), pathlib.Path("checkpoint.json")
if checkpoint.exists():
    loader.load_state_dict(json.loads(checkpoint.read_text()))
dist.barrier()
for step, batch in enumerate(loader, 1):
    dist.all_reduce(torch.ones(1))
    entry = [batch["index"].tolist(), hashlib.sha1(batch["video"]).hexdigest()]
    with open(f"rank{dist.get_rank()}.log", "a") as log:
        print(json.dumps(entry), file=log)
    if dist.get_rank() == 0:
        checkpoint.write_text(json.dumps(loader.state_dict()))
    dist.barrier()
    if step == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
dist.destroy_process_group()
"""


def torchrun(folder, ranks, kill_after=0):
    command = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        f"--nproc-per-node={ranks}",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
        "train.py",
        str(kill_after),
    ]
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert (result.returncode != 0, "SIGKILL" in result.stderr) == (kill_after > 0,) * 2, (
        result.stderr
    )
    return [
        [json.loads(line) for line in (folder / f"rank{rank}.log").read_text().splitlines()]
        for rank in range(2)
    ]


def test_torchrun_killed_and_resumed(config, videos, tmp_path):
    folder = tmp_path / "same"
    (folder / "videos").mkdir(parents=True)
    for number in range(20):
        shutil.copy(videos / "cat/0.mp4", folder / f"videos/{number:02}.mp4")
    bad = {3, 4, 11}
    for number in bad:
        (folder / f"videos/{number:02}.mp4").write_bytes(b"broken")
    config["dataset"]["root"] = str(folder / "videos")
    config |= {"shuffle": True, "on_error": "replace", "max_error_fraction": 0.5}
    (folder / "config.json").write_text(json.dumps(config | {"ranks_from_torchrun": True}))
    (folder / "train.py").write_text(TRAINING)
    expected = [
        [
            [batch["index"].tolist(), hashlib.sha1(batch["video"]).hexdigest()]
            for batch in framefeed.Loader(config | {"rank": rank, "world_size": 2})
        ]
        for rank in range(2)
    ]

    assert torchrun(folder, 2, kill_after=2) == [batches[:2] for batches in expected]
    shutil.copytree(folder, tmp_path / "alone")
    assert torchrun(folder, 2) == expected
    first, second = ({index for indices, _ in batches for index in indices} for batches in expected)
    assert not first & second and first | second == set(range(20)) - bad

    logs = torchrun(tmp_path / "alone", 1)
    assert [len(batches) for batches in logs] == [2 + 6, 2]
    assert {
        index for batches in logs for indices, _ in batches for index in indices
    } == first | second


def test_ray_gives_every_sample_once(config, videos, tmp_path):
    config["dataset"]["root"] = str(shutil.copytree(videos, tmp_path / "videos"))
    (tmp_path / "videos/dog/bad.mp4").touch()
    config["transforms"].append("Tag")
    config |= {
        "on_error": "replace",
        "max_error_fraction": 0.15,
        "drop_last": True,
        "device": "cuda",
    }
    coco = {
        "dataset": {"name": "Coco", "annotations": str(write_small_dataset(tmp_path))},
        "batch_size": 2,
    }
    script = Path(__file__).with_name("ray_program.py")
    environment = os.environ | {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }
    result = subprocess.run(
        [sys.executable, script, json.dumps(config), json.dumps(coco)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert result.returncode == 0, result.stderr
