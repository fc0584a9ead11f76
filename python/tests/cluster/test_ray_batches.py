"""Ray's batches against the local loader's."""

import gc
import os
import pickle
import random
import shutil
import signal
import sys
import threading
import time

import numpy as np
import pytest
import ray
import torch
from clusters import running_cluster
from coco_reference import write_small_dataset
from conftest import make_clip
from ray_checks import Numbers, assert_same, described, makers_of, record, wait_for_workers, where
from servers import isolated

import framefeed
import framefeed.ray
import framefeed.torch

pytestmark = isolated
ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture(scope="module", autouse=True)
def workers():
    """A loader that keeps the pool of three alive for all tests."""
    with running_cluster(left=2, right=2):
        loader = framefeed.ray.Loader(dataset=Numbers(24, 0.01, tells=True), workers=3)
        wait_for_workers(loader, 3)
        yield loader


@pytest.fixture(scope="module")
def rows(videos, damaged, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    paths = [*sorted(videos.rglob("*.m*")), make_clip(folder / "tall.mp4", 30, "48x80")] * 3
    paths += [damaged, folder / "missing.mp4"]
    lines = [f"{path},{n % 3},{n % 4},{1 + n % 5}" for n, path in enumerate(paths)]
    (folder / "rows.csv").write_text("\n".join(["path,label,weight,tokens", *lines]))
    return str(folder / "rows.csv")


def both(config=None, **keys):
    return framefeed.ray.Loader(config, workers=3, **keys), framefeed.torch.Loader(config, **keys)


def add_noise(sample, rng):
    return sample | {"noise": rng.random(3)}


def draw_config(draws, rows):
    clips = {"name": "VideoClips", "list": rows, "sampler": {"name": "Strided", "num_frames": 3}}
    windows = {"name": "VideoWindows", "list": rows, "num_frames": 3, "step": 20}
    mix = {"name": "Mix", "parts": [{"dataset": clips, "weight": w} for w in (1, 3)]}
    buckets = [
        {"size": [16, 24], "num_frames": 3, "batch_size": 6},
        {"size": [24, 16], "num_frames": 3},
    ]
    config = draws.choice(
        [
            {"dataset": clips},
            {"dataset": clips, "shuffle": True, "drop_last": True},
            {"dataset": clips, "evaluation": True, "fill_batches": draws.random() < 0.5},
            {"dataset": clips, "order": {"name": "Weighted", "column": "weight"}},
            {"dataset": clips, "order": {"name": "Budget", "column": "tokens", "limit": 24}},
            {"dataset": clips, "order": {"name": "Buckets", "buckets": buckets}},
            {"dataset": mix},
            {"dataset": windows},
        ]
    )
    has_buckets = config.get("order", {}).get("name") == "Buckets"
    fit = "FitBucket" if has_buckets else {"name": "RandomResizedCrop", "size": 20}
    views = {"name": "Views", "views": [{"key": "video"}, {"key": "more", "count": 2}]}
    config["transforms"] = [fit, draws.choice(["VideoToTensor", views, add_noise])]
    config["on_error"] = "skip" if "evaluation" in config else draws.choice(["skip", "replace"])
    if "evaluation" not in config:
        config["repeats"] = {"count": draws.randint(1, 3), "spread": draws.random() < 0.5}
    return config | {"batch_size": 6, "max_error_fraction": 1, "seed": draws.randrange(1000)}


@pytest.mark.parametrize("seed", range(int(os.environ.get("FRAMEFEED_SEEDS", 32))))
def test_any_order_rank_and_resume_equals_the_local_one(seed, rows, workers):
    draws = random.Random(seed)
    config = draw_config(draws, rows)
    world_size = draws.randint(1, 3)
    config |= {"world_size": world_size, "rank": draws.randrange(world_size)}
    remote, local = both(config)
    assert len(remote) == len(local)
    victim = draws.choice(makers_of(workers)) if seed % 8 == 0 else None
    first = record(
        remote, lambda number: number == 0 and victim and os.kill(victim, signal.SIGKILL)
    )
    assert_same(first, record(local))
    second = record(local)
    assert_same(record(remote), second)

    # A run moves between the two in mid-epoch, and changes its ranks.
    state = draws.choice(second)[1]
    world_size = draws.randint(1, 3)
    remote, local = both(config | {"world_size": world_size, "rank": draws.randrange(world_size)})
    remote.load_state_dict(state)
    local.load_state_dict(state)
    for _ in range(2):
        assert_same(record(remote), record(local))
    for key in ("batches", "samples", "bad_samples"):
        assert remote.stats()[key] == local.stats()[key]


def test_padded_mosaics_with_boxes_and_masks(tmp_path):
    coco = {"name": "Coco", "annotations": str(write_small_dataset(tmp_path))}
    remote, local = both(dataset={"name": "Mosaic", "dataset": coco, "size": 96}, batch_size=2)
    assert_same(record(remote), record(local))


@pytest.mark.parametrize("float_type", ["float32", "bfloat16"])
def test_large_batches_are_the_callers_own(config, float_type):
    config["transforms"] = [{"name": "Resize", "size": [96, 96]}, "VideoToTensor"]
    config |= {"batch_transforms": ["MixUp"], "float_type": float_type}
    del config["threads"]
    remote, local = both(config, fields={"x": "video"})
    kept, expected = list(remote), list(local)
    for batch in remote:
        batch["x"].zero_()
    assert_same(kept, expected)
    assert remote.stats()["frames_decoded"] > 0
    assert remote.stats()["decoding_seconds"] > 0


def test_collate_and_registered_steps_run_on_the_workers():
    framefeed.register_transform("Double", lambda s, options, rng: s | {"number": 2 * s["number"]})

    def collate(samples):
        return os.getpid(), torch.tensor([sample["number"] for sample in samples])

    keys = {"transforms": "Double", "collate": collate, "batch_size": 3}
    makers, numbers = zip(*framefeed.ray.Loader(dataset=Numbers(6), workers=3, **keys), strict=True)
    assert os.getpid() not in makers
    assert torch.cat(numbers).tolist() == [0, 2, 4, 6, 8, 10]


def test_a_dataset_that_changes_between_epochs_travels_again():
    dataset = Numbers(4)
    loader = framefeed.ray.Loader(dataset=dataset, batch_size=4, workers=3)
    other = framefeed.ray.Loader(dataset=Numbers(4), batch_size=4, workers=3)
    for dataset.offset in (0, 10, 20):
        assert next(iter(loader))["number"].tolist() == [dataset.offset + n for n in range(4)]
        assert next(iter(other))["number"].tolist() == [0, 1, 2, 3]


def test_a_break_a_chosen_epoch_and_a_pickled_loader():
    remote, local = both(dataset=Numbers(40), batch_size=2, shuffle=True)
    for loader in (remote, local):
        next(iter(loader))
        loader.set_epoch(7)
        next(iter(loader))
    remote = ray.cloudpickle.loads(ray.cloudpickle.dumps(remote))
    local = pickle.loads(pickle.dumps(local))
    assert isinstance(remote, framefeed.ray.Loader)
    assert_same(record(remote), record(local))


class NeedsTwoError(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def failing_at_3(error):
    def step(sample):
        if sample["number"] == 3:
            raise error()
        return sample

    return step


@pytest.mark.parametrize(
    "keys",
    [
        {"transforms": failing_at_3(lambda: KeyError("k"))},
        {"transforms": failing_at_3(lambda: KeyError("k")), "on_error": "skip"},
        {"collate": lambda samples: 1 / (samples[0]["number"] - 2)},
        {"transforms": lambda s: s | {"draw": np.ones(1 + (s["number"] == 3))}},
    ],
)
def test_an_error_comes_at_the_same_batch_and_is_the_same(keys):
    ends = []
    for loader in both(dataset=Numbers(8), batch_size=2, **keys):
        with pytest.raises(Exception) as caught:
            list(loader)
        ends.append((described(caught.value), loader.state_dict()))
    assert ends[0] == ends[1]
    assert ends[0][1]["place"] == 2


def test_an_exception_that_cannot_be_unpickled_keeps_its_text_and_its_traceback():
    step = failing_at_3(lambda: NeedsTwoError(1, 2))
    with pytest.raises(framefeed.TransformError, match=r"NeedsTwoError..1 and 2") as caught:
        list(framefeed.ray.Loader(dataset=Numbers(8), transforms=step, workers=3))
    assert "raise error()" in caught.value.__cause__.__notes__[0]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"workers": 0}, "workers must be from 1"),
        ({"config": {"device": "cuda"}}, "leave the key `device` out"),
        ({"transforms": lambda s, lock=threading.Lock(): s}, "objects must reach the workers"),  # noqa: B008
        ({"collate": lambda samples: threading.Lock()}, "a batch must travel"),
    ],
)
def test_what_cannot_travel_is_an_error(keys, cause):
    with pytest.raises(framefeed.ConfigError, match=cause):
        list(framefeed.ray.Loader(**{"dataset": Numbers(4), "workers": 3} | keys))


def test_a_module_that_workers_lack_is_named(tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def step(sample): return sample")
    monkeypatch.syspath_prepend(tmp_path)
    step = __import__("only_here").step
    with pytest.raises(
        framefeed.ConfigError, match=r"worker on (left|right).*only_here.*runtime_env"
    ):
        list(framefeed.ray.Loader(dataset=Numbers(4), transforms=step, workers=3))


def test_a_worker_that_finds_other_files_is_an_error(config, videos, tmp_path):
    config["dataset"]["root"] = shutil.copytree(videos, tmp_path / "videos")
    loader = framefeed.ray.Loader(config, workers=3, threads=None)
    (tmp_path / "videos/cat/0.mp4").rename(tmp_path / "videos/cat/9.mp4")
    with pytest.raises(framefeed.ConfigError, match=r"worker on \w+: the dataset has other rows"):
        list(loader)


def test_workers_that_find_no_room_are_an_error_after_the_timeout():
    loader = framefeed.ray.Loader(dataset=Numbers(4), workers=1, threads=64, timeout=0.5)
    with pytest.raises(framefeed.LimitError, match="its `threads`, which are 64"):
        list(loader)


def test_what_is_in_flight_is_bounded(tmp_path):
    def note(sample):
        (tmp_path / str(sample["number"])).touch()
        return sample

    batches = iter(
        framefeed.ray.Loader(dataset=Numbers(99), transforms=note, workers=3, prefetch=5)
    )
    next(batches)
    deadline = time.monotonic() + 60
    while len(list(tmp_path.iterdir())) < 6:
        assert time.monotonic() < deadline
    time.sleep(1)
    assert sorted(int(path.name) for path in tmp_path.iterdir()) == list(range(6))


def test_a_stopped_worker_holds_up_no_other(workers):
    stopped = min(wait_for_workers(workers, 3))
    remote, local = both(dataset=Numbers(60, 0.005), batch_size=2, shuffle=True)
    list(remote), list(local)
    os.kill(stopped, signal.SIGSTOP)
    try:
        assert_same(record(remote), record(local))
    finally:
        os.kill(stopped, signal.SIGCONT)


def test_with_a_cache_a_file_goes_back_to_its_node(config, workers, tmp_path):
    wait_for_workers(workers, 3)

    def note_node(sample):
        return sample | {"meta": where()}

    config["transforms"].append(note_node)
    # With one step at a time, the node that is wanted always has room.
    config |= {"batch_size": 1, "shuffle": True, "prefetch": 0, "cache": {"folder": tmp_path}}
    loader = framefeed.ray.Loader(config, workers=3, threads=None)
    list(loader)
    visits = {(int(b["index"]), b["meta"][0]["node"]) for _ in range(5) for b in loader}
    assert len(visits) == 6
    assert loader.stats()["cache_hits"] > 0


def test_a_dropped_loader_ends_its_thread_and_its_workers():
    def counts():
        gc.collect()
        threads = [thread for thread in threading.enumerate() if thread.name == "framefeed-ray"]
        named = ray.util.list_named_actors(all_namespaces=True)
        return len(threads), sum("apart" in actor["name"] for actor in named)

    loader = framefeed.ray.Loader(dataset=Numbers(9), workers=1, threads=1, pool="apart")
    next(iter(loader))
    assert counts()[1] == 1
    del loader
    deadline = time.monotonic() + 30
    while counts() != (1, 0):
        assert time.monotonic() < deadline, counts()
        time.sleep(0.1)
