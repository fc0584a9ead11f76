"""Ranks that torchrun starts, each a Ray driver of its own."""

import json
import os
import subprocess
import sys

from clusters import running_cluster
from servers import free_port, isolated

import framefeed

pytestmark = isolated

TRAINING = """
import json, time, torch.distributed as dist, ray, framefeed.ray

class Numbers:
    def __len__(self):
        return 21

    def get(self, index, rng):
        time.sleep(0.01)
        return {"draw": rng.random()}

dist.init_process_group("gloo")
keys = {"dataset": Numbers(), "batch_size": 2, "workers": 2}
train = framefeed.ray.Loader(shuffle=True, **keys)
validate = framefeed.ray.Loader(evaluation=True, **keys)
batches = [list(train), list(validate)]
dist.barrier()
actors = ray.util.list_named_actors(all_namespaces=True)
dist.barrier()
if dist.get_rank() == 1:
    time.sleep(2)  # The workers that rank 0 has made end with it.
    batches.append(list(train))
with open(f"{dist.get_rank()}.json", "w") as file:
    epochs = [[batch["index"].tolist() for batch in epoch] for epoch in batches]
    json.dump({"epochs": epochs, "actors": len(actors)}, file)
dist.destroy_process_group()
"""


def test_two_ranks_and_their_loaders_share_one_pool(tmp_path):
    (tmp_path / "train.py").write_text(TRAINING)
    launch = "-m torch.distributed.run --nproc-per-node=2 --master-addr=127.0.0.1"
    with running_cluster(left=1, right=1) as cluster:
        command = [sys.executable, *launch.split(), f"--master-port={free_port()}", "train.py"]
        environment = os.environ | {"RAY_ADDRESS": cluster.address}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)
    ranks = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in range(2)]
    assert [rank["actors"] for rank in ranks] == [2, 2]
    validated = [index for rank in ranks for batch in rank["epochs"][1] for index in batch]
    assert sorted(validated) == list(range(21))
    for number, rank in enumerate(ranks):
        keys = {"batch_size": 2, "shuffle": True, "rank": number, "world_size": 2}
        local = framefeed.Loader(dataset=[{}] * 21, **keys)
        for epoch in rank["epochs"][::2]:
            assert epoch == [batch["index"].tolist() for batch in local]


def test_without_a_cluster_there_is_an_error(tmp_path):
    script = "import framefeed.ray; list(framefeed.ray.Loader(dataset=[{}], workers=1))"
    environment = os.environ | {"RAY_TMPDIR": str(tmp_path), "RAY_ADDRESS": "auto"}
    result = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, timeout=120
    )
    assert b"ConfigError: there is no Ray cluster" in result.stderr
