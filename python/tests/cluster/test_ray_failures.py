"""Nodes and workers that come and go."""

import os
import signal
import sys
import time

import pytest
import ray
from clusters import add_node, running_cluster
from ray_checks import Numbers, assert_same, makers_of, record, wait_for_workers
from servers import isolated

import framefeed
import framefeed.ray
import framefeed.torch

pytestmark = isolated
ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


def test_a_node_dies_in_mid_epoch_and_another_joins(config):
    keys = {"repeats": {"count": 8, "spread": True}, "shuffle": True, "batch_size": 1, "threads": 1}
    with running_cluster(left=1, right=2) as cluster:
        telling = framefeed.ray.Loader(dataset=Numbers(24, 0.01, tells=True), workers=3, threads=1)
        wait_for_workers(telling, 3)
        remote = framefeed.ray.Loader(config, workers=3, **keys)
        local = framefeed.torch.Loader(config, **keys)

        def kill(number):
            if number == 1:
                cluster.remove_node(cluster.named["right"], allow_graceful=False)

        for after_batch in (kill, lambda number: None):
            assert_same(record(remote, after_batch), record(local))
        assert set(makers_of(telling, "node")) == {cluster.named["left"].node_id}

        late = add_node(cluster, "late", 2)
        assert_same(record(remote), record(local))
        wait_for_workers(telling, 3)
        assert late.node_id in makers_of(telling, "node")
        assert_same(record(remote), record(local))


@pytest.fixture(scope="module")
def one_node():
    with running_cluster(only=2):
        yield


def test_the_only_worker_is_restarted_or_made_anew(one_node):
    loader = framefeed.ray.Loader(dataset=Numbers(12, tells=True), workers=1, threads=1, pool="one")
    batches = []
    for batch in loader:
        batches.append(batch)
        if len(batches) == 1:
            os.kill(makers_of(batches)[0], signal.SIGKILL)
        if len(batches) == 6:  # As when the rank that made it ends.
            ray.kill(ray.get_actor("framefeed one, 1 threads, worker 0", "framefeed"))
            time.sleep(1)
    assert [int(batch["number"]) for batch in batches] == list(range(12))
    assert len(set(makers_of(loader)) - set(makers_of(batches[:6]))) == 1


def test_a_sample_that_crashes_every_worker_is_an_error(one_node):
    def crash(sample):
        return os._exit(1) if sample["number"] == 1 else sample

    keys = {"transforms": crash, "prefetch": 0, "threads": 1}
    loader = framefeed.ray.Loader(dataset=Numbers(4), workers=2, **keys)
    with pytest.raises(framefeed.StateError, match="8 workers died while making the same batch"):
        list(loader)
    assert loader.state_dict()["place"] == 1
