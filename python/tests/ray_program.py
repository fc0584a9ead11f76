"""What test_many_machines.py runs on a local Ray cluster, given a video config and a COCO one."""

import json
import sys
import tempfile

import ray
from numpy.testing import assert_array_equal

import framefeed
import framefeed.ray

clips, coco = map(json.loads, sys.argv[1:])
framefeed.register_transform("Tag", lambda sample, options, random: sample | {"tag": 7})


def check(config, fields, tasks):
    alone = config | {"on_error": "skip", "drop_last": False, "device": "cpu", "batch_size": 1}
    expected = list(framefeed.Loader(alone))
    rows = framefeed.ray.read(config, override_num_blocks=tasks).take_all()
    rows.sort(key=lambda row: row["index"])
    for row, batch in zip(rows, expected, strict=True):
        assert row["meta"] == batch["meta"][0]
        for field in fields:
            assert_array_equal(row[field], batch[field][0])


with tempfile.TemporaryDirectory() as folder:
    ray.init(
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=200 << 20,
        _node_ip_address="127.0.0.1",
        _temp_dir=folder,
    )
    try:
        check(clips, ("index", "video", "label", "tag"), tasks=3)
        check(coco, ("image_id", "boxes", "labels", "masks"), tasks=2)
        means = framefeed.ray.read(clips).map_batches(
            lambda batch: {"mean": batch["video"].mean((1, 2, 3, 4))}
        )
        assert [0 < row["mean"] < 1 for row in means.take_all()] == [True] * 6
    finally:
        ray.shutdown()
