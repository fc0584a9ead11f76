"""What the tests of framefeed.ray.Loader share."""

import os
import time

import numpy as np
import ray
import torch

ray.cloudpickle.register_pickle_by_value(__import__(__name__))


def assert_same(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        for key in expected:
            assert_same(actual[key], expected[key])
    elif isinstance(expected, list | tuple):
        for item, wanted in zip(actual, expected, strict=True):
            assert_same(item, wanted)
    elif isinstance(expected, torch.Tensor | np.ndarray | float):
        torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)
    else:
        assert actual == expected


def described(error):
    return type(error), str(error), repr(error.__cause__)


def record(loader, after_batch=lambda number: None):
    """An epoch's batches, each with the state and the bad samples after it."""
    steps = []
    for number, batch in enumerate(loader):
        bad = [(index, path, described(error)) for index, path, error in loader.bad_samples]
        steps.append((batch, loader.state_dict(), bad))
        after_batch(number)
    return steps


class Numbers:
    """Each sample notes the process and the node that made it in its meta, if `tells` is set."""

    def __init__(self, count, seconds=0.0, tells=False):
        self.count, self.seconds, self.tells = count, seconds, tells
        self.offset = 0

    def __len__(self):
        return self.count

    def get(self, index, rng):
        time.sleep(self.seconds)
        sample = {"number": index + self.offset, "draw": rng.random(4)}
        if self.tells:
            sample["meta"] = where()
        return sample


def where():
    return {"pid": os.getpid(), "node": ray.get_runtime_context().get_node_id()}


def makers_of(batches, key="pid"):
    return [batch["meta"][0][key] for batch in batches]


def wait_for_workers(loader, count):
    """Runs epochs until as many workers take part, and returns their processes."""
    deadline = time.monotonic() + 90
    while len(found := set(makers_of(loader))) < count:
        assert time.monotonic() < deadline
    return found
