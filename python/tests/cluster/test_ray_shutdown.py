"""Programs that call ray.shutdown while they have a loader."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import ray
from clusters import running_cluster
from ray_checks import Numbers, assert_same, record
from servers import isolated

import framefeed
import framefeed.ray
import framefeed.torch

pytestmark = isolated


def test_a_shutdown_ends_the_epoch_and_the_next_runs_on_a_new_cluster():
    keys = {"dataset": Numbers(12, 0.01), "shuffle": True, "threads": 1, "prefetch": 1}
    remote, local = framefeed.ray.Loader(workers=1, **keys), framefeed.torch.Loader(**keys)
    idle = framefeed.ray.Loader(workers=1, **keys)
    with running_cluster(only=1):
        assert_same(record(idle), record(local))
        batches = iter(remote)
        next(batches)
        ray.shutdown()
        with pytest.raises(framefeed.StateError, match="Ray was shut down"):
            list(batches)
        assert not ray.is_initialized()
    with running_cluster(only=1):
        second = record(local)
        assert_same(record(idle), second)
        remote.set_epoch(1)
        assert_same(record(remote), second)


def test_a_shutdown_waits_for_the_loaders_call_to_ray(monkeypatch):
    is_calling, put = threading.Event(), ray.put

    def slow_put(value):
        is_calling.set()
        time.sleep(1)
        return put(value)

    monkeypatch.setattr(ray, "put", slow_put)
    loader = framefeed.ray.Loader(dataset=Numbers(999, 0.01), workers=1, threads=1)
    with ThreadPoolExecutor() as executor, running_cluster(only=1):
        epoch = executor.submit(list, loader)
        assert is_calling.wait(60)
        ray.shutdown()
        with pytest.raises(framefeed.StateError, match="Ray was shut down"):
            epoch.result(60)
        assert not ray.is_initialized()
