"""Faults of the machine or of the user's code lose nothing, and blame no file."""

import contextlib
import logging
import os
import random
import shutil
import signal
import time

import numpy as np
import pytest
from conftest import command, make_clip, photo, run_python
from PIL import Image

import framefeed

needs_a_cap = pytest.mark.skipif(
    "libasan" in os.environ.get("LD_PRELOAD", ""), reason="ASan cannot run under a cap on memory"
)

CAP = """
import re, resource
def leave(megabytes):
    used = int(re.search(r"VmSize:\\s+(\\d+)", open("/proc/self/status").read())[1]) << 10
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
"""


@pytest.fixture
def images(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        for number in range(12):
            Image.fromarray(photo(8, 8, number)).save(tmp_path / folder / f"{number}.png")
    return {
        "dataset": {"name": "Images", "root": tmp_path},
        "batch_size": 2,
        "threads": 2,
        "shuffle": True,
    }


def indices(batches):
    return [batch["index"].tolist() for batch in batches]


class PreemptedError(Exception):
    pass


@contextlib.contextmanager
def alarm(seconds, handler):
    before = signal.signal(signal.SIGALRM, lambda *_: handler())
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def preempt():
    raise PreemptedError


def slowed(config, seconds):
    framefeed.register_transform("Nap", lambda sample, *_: time.sleep(seconds) or sample)
    return config | {"transforms": ["Nap"]}


@pytest.mark.parametrize("seed", range(24))
def test_delivered_and_resumed_batches_are_the_epoch(images, seed):
    config = slowed(images, 0.002)
    whole = indices(framefeed.Loader(config))
    loader = framefeed.Loader(config)
    batches, delivered = iter(loader), []
    with (
        contextlib.suppress(PreemptedError),
        alarm(random.Random(seed).uniform(1e-4, 0.02), preempt),
    ):
        delivered.extend(batches)  # No handler can run between its taking and keeping a batch.
    resumed = framefeed.Loader(config)
    resumed.load_state_dict(loader.state_dict())
    resumed.set_epoch(0)
    assert indices([*delivered, *resumed]) == whole
    assert indices([*delivered, *batches]) == whole


def test_a_handler_that_only_saves_sees_the_batch_as_not_yet_given(images):
    loader = framefeed.Loader(slowed(images, 0.03))
    states = []
    with alarm(0.01, lambda: states.append(loader.state_dict())):
        next(iter(loader))
    assert (states[0]["place"], loader.state_dict()["place"]) == (0, 2)


def test_a_handler_may_use_the_reader_that_it_interrupts(tmp_path):
    path = make_clip(tmp_path / "a.mp4", 100, size="640x480")
    reader = framefeed.VideoReader(path, 1920, 1440, threads=1)
    first, seen = reader[0], []
    with alarm(0.001, lambda: seen.append(reader[0])):
        frames = reader[::2]
    assert (seen[0] == first).all() and (frames[0] == first).all()


def test_a_handler_cannot_use_the_iterator_that_it_interrupts(images):
    batches = iter(framefeed.Loader(slowed(images, 0.2)))
    with (
        pytest.raises(framefeed.StateError, match="signal handler"),
        alarm(0.01, lambda: next(batches)),
    ):
        next(batches)


@pytest.mark.parametrize(
    "more", [{}, {"batch_size": 5, "drop_last": True}, {"world_size": 5}], ids=str
)
def test_a_checkpoint_after_the_last_batch_does_not_replay_its_epoch(images, more):
    loader = framefeed.Loader(images | more)
    batches = iter(loader)
    for _ in range(len(loader)):
        next(batches)
    state, following = loader.state_dict(), indices(loader)
    for epochs, expected in (([0, 1], [[], following]), ([1], [following]), ([None], [following])):
        resumed = framefeed.Loader(images | more)
        resumed.load_state_dict(state)
        for epoch, wanted in zip(epochs, expected, strict=True):
            if epoch is not None:
                resumed.set_epoch(epoch)
            assert indices(resumed) == wanted


def test_a_state_knows_files_that_share_a_name_apart(images, tmp_path):
    def listing(folder, *rows):
        (folder / "list.txt").write_text("\n".join(rows))
        return framefeed.Loader({"dataset": {"name": "Images", "list": folder / "list.txt"}})

    state = listing(tmp_path, "a/0.png", "b/0.png").state_dict()
    with pytest.raises(framefeed.ConfigError, match="another dataset"):
        listing(tmp_path, "b/0.png", "a/0.png").load_state_dict(state)
    (tmp_path / "moved").mkdir()
    listing(tmp_path / "moved", "a/0.png", "b/0.png").load_state_dict(state)


class UnprintableError(Exception):
    def __repr__(self):
        raise ValueError

    __str__ = __repr__


def failing_with(config, error):
    def fail(sample, *_):
        if sample["meta"]["img_path"].endswith("a/3.png"):
            raise error
        return sample

    framefeed.register_transform("Fail", fail)
    return framefeed.Loader(config | {"transforms": ["Fail"], "on_error": "skip"})


@pytest.mark.parametrize(
    "error", [KeyError("x"), UnprintableError(), ValueError("\ud800")], ids=type
)
def test_a_transforms_exception_costs_its_sample_and_is_logged_as_its_own(
    images, caplog, monkeypatch, error
):
    # The record stays out of pytest's report, since xdist cannot send a lone surrogate.
    monkeypatch.setattr(logging.getLogger(), "handlers", [caplog.handler])
    loader = failing_with(images, error)
    assert sum(map(len, indices(loader))) == 23
    (record,) = caplog.records
    assert "transform" in record.getMessage() and record.exc_info[1] is error and record.exc_info[2]


def test_a_memory_error_in_a_transform_ends_the_run(images):
    loader = failing_with(images, MemoryError())
    with pytest.raises(MemoryError) as raised:
        list(loader)
    assert isinstance(raised.value, framefeed.LimitError) and loader.bad_samples == []


@needs_a_cap
def test_threads_that_cannot_start(images):
    code = """
import framefeed, os, sys
loader = framefeed.Loader({"dataset": {"name": "Images", "root": sys.argv[1]}, "threads": 1000})
before = len(os.listdir("/proc/self/task"))
leave(200)
try:
    list(loader)
except framefeed.LimitError as error:
    print(len(os.listdir("/proc/self/task")) - before, "lower `threads`" in str(error))
"""
    assert run_python(CAP + code, images["dataset"]["root"]) == "0 True\n"


@needs_a_cap
def test_unequal_sizes_do_not_each_take_a_batchs_memory(tmp_path):
    for number in range(96):
        Image.new("RGB", (400, 400 + number)).save(tmp_path / f"{number}.jpg")
    code = """
import framefeed, sys
images = {"name": "Images", "root": sys.argv[1]}
loader = framefeed.Loader({"dataset": images, "batch_size": 96, "threads": 1})
leave(600)
try:
    list(loader)
except framefeed.ConfigError as error:
    print("cannot batch" in str(error))
"""
    assert run_python(CAP + code, tmp_path) == "True\n"


def test_a_file_that_is_overwritten_is_an_error_but_one_that_is_replaced_is_not(tmp_path):
    path, other = make_clip(tmp_path / "a.mp4"), make_clip(tmp_path / "b.mp4", options="-vf negate")
    expected = framefeed.VideoReader(path)[30]
    reader = framefeed.VideoReader(path)
    os.replace(shutil.copy(path, tmp_path / "copy.mp4"), path)
    np.testing.assert_array_equal(reader[30], expected)
    reader = framefeed.VideoReader(path)
    shutil.copyfile(other, path)
    with pytest.raises(framefeed.FileError, match=r"a\.mp4: it was written to while it was open"):
        reader[30]


def test_control_characters_in_names_are_not_shown(tmp_path):
    path = tmp_path / "set" / "a\n\x1b[0m\x9b.mp4"
    path.parent.mkdir()
    path.write_text("junk")
    for arguments in (
        ["probe", path],
        ["index", path.parent, "--cache", tmp_path / "i"],
        ["pack", path.parent, tmp_path / "p"],
    ):
        result = command(*arguments)
        assert "a??[0m?.mp4" in result.stdout + result.stderr
    with pytest.raises(framefeed.DecodeError, match=r"a\?\?\[0m\?\.mp4"):
        framefeed.VideoReader(path)
    make_clip(path)
    assert "\x1b" not in command("probe", path).stdout
