"""Python code whose state changes between epochs, or that threads cannot share."""

import os
import pickle
import threading
import time

import numpy as np
import pytest

import framefeed

SQUARE = np.zeros((8, 8, 3), np.uint8)


class Curriculum:
    """Notes the epoch of every call."""

    def __init__(self):
        self.epoch, self.size, self.calls = 0, 6, []

    def __len__(self):
        return self.size

    def __getitem__(self, index):
        return self.step({"image": SQUARE})

    def step(self, sample, *_):
        self.calls.append(self.epoch)
        return sample


def registered(code):
    framefeed.register_transform("Curriculum", code.step)
    return "Curriculum"


def views_of(step):
    return [{"name": "Views", "views": [{"key": "view", "transforms": [step]}]}]


@pytest.mark.parametrize(
    "keys_of",
    [
        lambda code: {"dataset": code},
        lambda code: {"dataset": {"name": "Mix", "parts": [{"dataset": code}]}},
        lambda code: {"dataset": {"name": "Mosaic", "dataset": code, "size": 8, "p": 0}},
        lambda code: {"transforms": [code.step]},
        lambda code: {"transforms": views_of(code.step)},
        lambda code: {"transforms": views_of(registered(code))},
        lambda code: {"batch_transforms": [code.step]},
    ],
)
def test_nothing_is_made_for_an_epoch_before_it_starts(config, keys_of):
    code = Curriculum()
    loader = framefeed.Loader(config | {"batch_size": 1, "transforms": []} | keys_of(code))
    for code.epoch in range(2):
        list(loader)
        time.sleep(0.1)
    assert code.calls == [0] * 6 + [1] * 6


def test_running_on_can_be_asked_for():
    code = Curriculum()
    list(loader := framefeed.Loader({"dataset": code, "prefetch_next_epoch": True}))
    deadline = time.monotonic() + 30
    while len(code.calls) == len(loader) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert len(code.calls) > 6


def test_a_dataset_that_has_grown_is_an_error():
    code = Curriculum()
    loader = framefeed.Loader({"dataset": {"name": "Mix", "parts": [{"dataset": code}]}})
    code.size = 9
    with pytest.raises(framefeed.ConfigError, match=r"had 6 samples.*now has 9"):
        iter(loader)


class Cursor:
    """Like a file, it has one position."""

    def __len__(self):
        return 24

    def __getitem__(self, index):
        self.position = index
        time.sleep(0.001)
        return {"asked": index, "read": self.position, "image": SQUARE}


class Wrapper:
    def __init__(self, inner):
        self.parts = [inner]

    def __len__(self):
        return len(self.parts[0])

    def __getitem__(self, index):
        return self.parts[0][index]


def loader_of(dataset):
    return framefeed.Loader({"dataset": dataset, "threads": 4, "batch_size": 4, "shuffle": True})


def assert_right(batches):
    assert batches and all((batch["asked"] == batch["read"]).all() for batch in batches)


@pytest.mark.parametrize("wrap", [lambda dataset: dataset, Wrapper])
def test_getitem_has_one_caller_at_a_time(wrap):
    shared = Cursor()
    assert_right(list(loader_of(wrap(shared))))
    parts = [{"dataset": wrap(shared)}, {"dataset": wrap(shared)}]
    assert_right(list(loader_of({"name": "Mix", "parts": parts})))
    assert_right(list(loader_of({"name": "Mosaic", "dataset": wrap(shared), "size": 8})))
    pairs = zip(loader_of(wrap(shared)), loader_of(shared), strict=True)
    assert_right([batch for pair in pairs for batch in pair])


def test_get_and_unrelated_datasets_stay_parallel():
    meeting = threading.Barrier(2, timeout=30)

    class Indexed:
        def __len__(self):
            return 1

        def __getitem__(self, index):
            return {"place": meeting.wait()}

    class WithGet:
        def __len__(self):
            return 2

        def get(self, index, rng):
            return {"place": meeting.wait()}

    for dataset in WithGet(), {"name": "Mix", "parts": [{"dataset": Indexed()} for _ in "ab"]}:
        (batch,) = loader_of(dataset)
        assert sorted(batch["place"]) == [0, 1]


def test_a_used_dataset_pickles():
    dataset = framefeed.Dataset({"dataset": Cursor()})
    assert dataset[3]["read"] == pickle.loads(pickle.dumps(dataset))[3]["read"] == 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_does_not_wait_for_its_parents_turn():
    inside, done, parent = threading.Event(), threading.Event(), os.getpid()

    class Slow(Cursor):
        def __getitem__(self, index):
            if os.getpid() == parent:
                inside.set()
                done.wait(30)
            return {}

    dataset = framefeed.Dataset({"dataset": Slow()})
    reader = threading.Thread(target=lambda: dataset[0])
    reader.start()
    assert inside.wait(30)
    if (child := os.fork()) == 0:
        try:
            threading.Timer(20, os._exit, [1]).start()
            os._exit(dataset[0]["index"])
        finally:
            os._exit(1)
    done.set()
    reader.join()
    assert os.waitpid(child, 0)[1] == 0
