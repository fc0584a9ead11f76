"""What holds when a loader has far more threads than this machine has cores."""

import gc
import os
import threading
import weakref

import numpy as np
import pytest
from conftest import run_python

import framefeed


class Numbers:
    """Calls `load` with each index."""

    def __init__(self, load, size=64):
        self.load, self.size = load, size

    def __len__(self):
        return self.size

    def get(self, index, rng):
        return self.load(index)


@pytest.mark.parametrize("order", ["plain", "buckets"])
def test_every_order_gives_every_thread_a_sample(order):
    met = threading.Event()
    together = threading.Barrier(24, met.set, timeout=30)

    def meet(sample):
        # The first two batches come alone, to show their size.
        if 4 <= next(calls) < 4 + together.parties:
            together.wait()
        return sample

    calls = iter(range(999))
    buckets = {"name": "Buckets", "buckets": [{"size": [4, 4], "batch_size": 2}]}
    config = {"dataset": [{"image": np.zeros((4, 4, 3), np.uint8)}] * 64, "threads": 32}
    config |= {"order": buckets} if order == "buckets" else {"batch_size": 2}
    batches = iter(framefeed.Loader(config | {"transforms": [meet]}))
    next(batches)
    # The consumer is busy now, so only prefetching can start the others.
    assert met.wait(30)
    assert len(list(batches)) == 31


@pytest.mark.parametrize("prefetch", [None, 50])
def test_batches_in_the_making_stay_within_prefetch_memory(prefetch):
    taken, ahead = [0], []

    def load(index):
        ahead.append(index + 1 - taken[0])
        return {"load": np.zeros(1 << 20, np.uint8)}

    config = {"dataset": Numbers(load), "threads": 64, "prefetch": prefetch, "prefetch_memory": 6}
    for _ in framefeed.Loader(config):
        taken[0] += 1
    # A batch has a few bytes beside its mebibyte, so five fit.
    assert 3 <= max(ahead) <= 5


def test_planned_samples_share_a_budget_of_descriptors(clip):
    code = """
        import framefeed, os, resource, sys
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
        os.chdir(os.path.dirname(sys.argv[1]))
        name = os.path.basename(sys.argv[1])
        rows = [{f"camera{n}": framefeed.Clip(name, [n]) for n in range(6)}] * 64
        (batch,) = framefeed.Loader({"dataset": rows, "batch_size": 64, "threads": 16})
        readers = [framefeed.VideoReader(name) for _ in range(200)]
        os.chdir("/")
        assert all((reader[5] == batch["camera5"][9, 0]).all() for reader in readers)
    """
    run_python(code, clip)


def test_a_rejected_sample_keeps_no_file_open(clip):
    def reject(sample):
        try:
            raise KeyError("caption")
        except KeyError as error:
            raise ValueError("it has no caption") from error

    dataset = Numbers(lambda _: {"video": framefeed.Clip(clip, [0])})
    config = {"dataset": dataset, "transforms": [reject], "on_error": "skip"}
    loader = framefeed.Loader(config | {"max_error_fraction": 1})
    before = len(os.listdir("/proc/self/fd"))
    assert not list(loader) and len(loader.bad_samples) == 64
    assert len(os.listdir("/proc/self/fd")) < before + 20
    assert loader.bad_samples[0].error.__cause__.__traceback__ is not None


def test_a_threading_local_lives_as_long_as_its_thread():
    local, made = threading.local(), []

    def load(index):
        if not hasattr(local, "connection"):
            local.connection = threading.Event()
            made.append((threading.get_ident(), weakref.ref(local.connection)))
        return {"number": index}

    list(framefeed.Loader({"dataset": Numbers(load), "threads": 3}))
    gc.collect()
    assert len(made) == len(dict(made)) <= 3
    assert all(connection() is None for _, connection in made)


@pytest.mark.parametrize("stop", [SystemExit, KeyboardInterrupt])
@pytest.mark.parametrize("place", ["dataset", "transforms"])
def test_a_request_to_stop_is_no_bad_sample(stop, place):
    def ask_to_stop(_):
        raise stop

    code = {"dataset": Numbers(ask_to_stop), "transforms": [ask_to_stop]}[place]
    config = {"dataset": [{"x": 1}], "on_error": "skip", "max_error_fraction": 1, place: code}
    loader = framefeed.Loader(config)
    with pytest.raises(stop):
        list(loader)
    assert not loader.bad_samples


def test_getitem_may_use_its_array_again():
    class OneBuffer:
        def __init__(self):
            self.buffer = np.zeros(1 << 21, np.uint8)

        def __len__(self):
            return 100

        def __getitem__(self, index):
            self.buffer[:] = index
            return {"load": self.buffer}

    for batch in framefeed.Loader({"dataset": OneBuffer(), "threads": 8}):
        assert (batch["load"] == batch["index"][0]).all()
