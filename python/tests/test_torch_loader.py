import functools
import gc
import json
import pickle
import queue
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
import timm.data
import torch
from conftest import photo
from ranks import AWKWARD, Numbers, run_script
from servers import isolated
from torchdata.stateful_dataloader import StatefulDataLoader
from torchvision import transforms
from torchvision.transforms import v2

import framefeed
import framefeed.torch
from framefeed.compat import torchcodec


def test_batches_are_tensors_over_the_loaders_memory(config):
    config["batch_transforms"] = [lambda batch: batch | {"rows": [np.arange(3), "text"]}]
    for batch, plain in zip(framefeed.torch.Loader(config), framefeed.Loader(config), strict=True):
        assert batch.keys() == plain.keys() and batch["meta"] == plain["meta"]
        assert torch.equal(batch["video"], torch.from_numpy(plain["video"]))
        assert torch.equal(batch["rows"][0], torch.arange(3)) and batch["rows"][1] == "text"
        # Only memory that torch has allocated itself can be resized.
        assert not batch["video"].untyped_storage().resizable()


def test_bfloat16(config):
    batch = next(iter(framefeed.torch.Loader(config | {"float_type": "bfloat16"})))
    expected = torch.from_numpy(next(iter(framefeed.Loader(config)))["video"]).bfloat16()
    assert torch.equal(batch["video"], expected)


def test_fields_choose_and_rename(config):
    def first(**options):
        return next(iter(framefeed.torch.Loader(config, **options)))

    assert list(first(fields=["video", "label"])) == ["video", "label"]
    assert list(first(fields="video")) == ["video"]
    assert first(fields={"labels": "label"})["labels"].tolist() == [0, 0]
    assert first(device="meta")["video"].is_meta
    with pytest.raises(framefeed.ConfigError, match=r"names 'clip', but a batch has only .*video"):
        first(fields=["clip"])


def test_pinning(config, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.warns(UserWarning, match="no GPU"):
        framefeed.torch.Loader(config, pin_memory=True)


@pytest.fixture
def pins(monkeypatch):
    """Plays a machine whose current GPU is 3. Gets the thread and its GPU for each pinning."""
    pins, own = queue.Queue(), threading.local()

    def pin(tensor):
        pins.put((threading.current_thread(), own.gpu))
        return "pinned", tensor.tolist()

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 3)
    monkeypatch.setattr(torch.cuda, "set_device", lambda gpu: setattr(own, "gpu", gpu))
    monkeypatch.setattr(torch.Tensor, "pin_memory", pin)
    return pins


def test_pinning_runs_ahead_of_the_loop_and_of_the_state(config, pins):
    loader = framefeed.torch.Loader(config, fields="index", pin_memory=True)
    plain = framefeed.Loader(config)
    pins_seen = 0
    for step, (batch, expected) in enumerate(zip(loader, plain, strict=True)):
        assert batch == {"index": ("pinned", expected["index"].tolist())}
        while pins_seen < min(step + 2, len(plain)):
            thread, gpu = pins.get(timeout=60)
            assert thread is not threading.current_thread() and gpu == 3
            pins_seen += 1
        assert loader.state_dict() == plain.state_dict()

    next(iter(loader))
    thread, _ = pins.get(timeout=60)
    thread.join(60)
    assert not thread.is_alive()
    assert (loader.state_dict()["epoch"], loader.state_dict()["place"]) == (1, 2)


@pytest.mark.usefixtures("pins")
def test_pinning_keeps_an_error_and_a_skipped_end_in_their_places():
    config = {"dataset": Numbers(3, bad=[2]), "max_error_fraction": 1, "on_error": "skip"}
    loader = framefeed.torch.Loader(config, pin_memory=True)
    assert [loader.state_dict()["place"] for _ in loader] == [1, 2]
    assert loader.state_dict()["epoch"] == 1
    batches = iter(framefeed.torch.Loader({"dataset": config["dataset"]}, pin_memory=True))
    assert [next(batches)["index"] for _ in range(2)] == [("pinned", [0]), ("pinned", [1])]
    with pytest.raises(Exception, match="sample 2 is bad"):
        next(batches)


def test_cuda_is_the_current_gpu_when_the_epoch_starts(config, clip, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "1")
    loader = framefeed.torch.Loader(config | {"device": "cuda"})
    assert len(loader) == 3
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 99)
    with pytest.raises(framefeed.ConfigError, match="cuda:99"):
        next(iter(loader))
    with pytest.raises(Exception, match="cuda:99"):
        torchcodec.decoders.VideoDecoder(clip, device="cuda")[0]


def test_it_pickles_with_its_place_and_is_freed_at_once(config):
    loader = framefeed.torch.Loader(config | {"shuffle": True}, fields="index")
    loader.set_epoch(4)
    batches = iter(loader)
    next(batches)
    copy = pickle.loads(pickle.dumps(loader))
    assert [batch["index"].tolist() for batch in copy] == [b["index"].tolist() for b in batches]
    gc.disable()
    try:
        alive = weakref.ref(copy)
        del copy
        assert alive() is None
    finally:
        gc.enable()


def test_it_needs_its_process_group_only_when_an_epoch_starts(config, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "4")
    loader = framefeed.torch.Loader(config)
    assert len(loader) == 3
    with pytest.raises(framefeed.ConfigError, match=r"one of 4 ranks.*world_size"):
        next(iter(loader))


FOREIGN_STEPS = [
    v2.RandomHorizontalFlip(),
    v2.Compose([v2.RandomInvert()]),
    v2.ToImage,
    v2.CenterCrop(8).forward,
    type("OwnCrop", (v2.CenterCrop,), {})(8),
    torch.nn.Sequential(v2.RandomInvert()),
    functools.partial(v2.functional.rotate, angle=9),
    transforms.RandomApply([transforms.ToTensor()], p=0),
    timm.data.create_transform(32, is_training=True),
    timm.data.Mixup(),
]


@pytest.mark.parametrize("step", FOREIGN_STEPS, ids=lambda step: type(step).__name__)
def test_another_librarys_transform_is_refused_where_it_would_get_a_dict(config, step):
    with pytest.raises(framefeed.ConfigError, match=r"^(torchvision|timm)'s \w+ cannot be a"):
        framefeed.Loader(config | {"batch_transforms": [step]})
    with pytest.raises(framefeed.ConfigError, match="cannot be a step"):
        framefeed.register_transform("Foreign", step)


def test_a_function_may_call_torchvision_on_a_picture_but_not_on_the_sample():
    flip, pixels = v2.RandomVerticalFlip(1), photo(4, 6)

    def result_of(step):
        return framefeed.Dataset({"dataset": [{"image": pixels}], "transforms": [step]})[0]

    def on_picture(sample):
        planes = torch.from_numpy(sample["image"]).permute(2, 0, 1)
        return sample | {"image": flip(planes).permute(1, 2, 0).numpy()}

    np.testing.assert_array_equal(result_of(on_picture)["image"], pixels[::-1])
    with pytest.raises(framefeed.TransformError, match="would leave a whole sample as it is"):
        result_of(lambda sample: flip(sample))


RANKS = """
import os, warnings, torch, framefeed, framefeed.torch

if __name__ == "__main__":
    loader, dataset = framefeed.torch.Loader("config.json"), framefeed.Dataset("config.json")
    alone = len(loader)
    torch.distributed.init_process_group("gloo")
    del os.environ["RANK"], os.environ["WORLD_SIZE"]  # Not every launcher sets them.
    with warnings.catch_warnings(action="error"):
        note([alone, len(loader), [batch["index"].tolist() for batch in loader]])
    try:
        framefeed.Loader("config.json")
    except framefeed.ConfigError as error:
        note(str(error)[:30])
    for options in [{}, {"num_workers": 1}, {"num_workers": 1, "multiprocessing_context": "spawn"}]:
        torch.manual_seed(0)
        samples = torch.utils.data.DataLoader(dataset, batch_size=None, **options)
        note([sample["video"].sum().item() for sample in samples])
    torch.distributed.destroy_process_group()
"""


@isolated
def test_two_ranks(config, tmp_path):
    config |= {"shuffle": True, "batch_size": 1}
    (tmp_path / "config.json").write_text(json.dumps(config))
    notes = run_script(tmp_path, RANKS, torchrun=True)
    for rank, (batches, refusal, *_) in enumerate(notes):
        expected = framefeed.Loader(config | {"rank": rank, "world_size": 2})
        assert batches == [6, 3, [batch["index"].tolist() for batch in expected]]
        assert refusal == "this process is one of 2 ranks"
    for first, second in zip(notes[0][2:], notes[1][2:], strict=True):
        assert len(first) == 6 and not set(first) & set(second)


EVALUATION = """
import torch, framefeed.torch
from ranks import AWKWARD, evaluation_of

torch.distributed.init_process_group("gloo")
for case in AWKWARD:
    for fills in (False, True):
        loader = framefeed.torch.Loader(evaluation_of(*case) | {"fill_batches": fills})
        counts, steps = torch.zeros(case[0], dtype=int), 0
        for batch in loader:
            assert batch["x"].shape == (len(batch["meta"]), 3)
            real = batch["index"][batch["is_real_row"]] if fills else batch["index"]
            seen = torch.bincount(real, minlength=case[0])
            torch.distributed.all_reduce(seen)
            counts, steps = counts + seen, steps + 1
        assert steps == len(loader)
        note(counts.tolist())

alone, _ = torch.distributed.new_subgroups(1)
loader = framefeed.torch.Loader(evaluation_of(3, 2, []), group=alone)
note([batch["index"].tolist() for batch in loader])
torch.distributed.destroy_process_group()
"""


@isolated
def test_a_plain_loop_counts_each_sample_once_with_a_collective_at_each_step(tmp_path):
    once = [[int(index not in bad) for index in range(size)] for size, _, bad in AWKWARD]
    expected = [counts for counts in once for _ in range(2)] + [[[0, 1], [2]]]
    assert run_script(tmp_path, EVALUATION, torchrun=True) == [expected, expected]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("steps", [2, 6])
def test_a_stateful_data_loader_resumes_with_the_same_draws(config, workers, steps):
    def start():
        dataset = framefeed.Dataset(config)
        return dataset, StatefulDataLoader(dataset, batch_size=None, num_workers=workers)

    def sums(samples):
        return [sample["video"].sum().item() for sample in samples]

    dataset, loader = start()
    dataset.set_epoch(3)
    samples = iter(loader)
    for _ in range(steps):
        next(samples)
    state = pickle.loads(pickle.dumps(loader.state_dict()))
    expected = sums(samples)

    torch.manual_seed(steps)  # New workers get other seeds than those before the break.
    dataset, resumed = start()
    resumed.load_state_dict(state)
    assert sums(resumed) == expected and len(expected) == 6 - steps


def test_a_datasets_state(config):
    dataset, resumed = framefeed.Dataset(config), framefeed.Dataset(config)
    dataset.set_epoch(2)
    samples = [dataset[0]["video"] for _ in range(4)]
    stored = json.loads(
        (Path(__file__).parents[2] / "tests/formats/dataset_state_v1.json").read_text()
    )
    resumed.load_state_dict(stored)
    assert resumed.state_dict() == stored
    np.testing.assert_array_equal(resumed[0]["video"], samples[3])

    # StatefulDataLoader loads a state late, which may be after the next epoch was chosen.
    resumed.set_epoch(3)
    resumed.load_state_dict(stored)
    assert resumed.state_dict() == stored | {"epoch": 3, "accesses": 0}
    for wrong, cause in [({}, "not the state"), (stored | {"version": 2}, "version 2")]:
        with pytest.raises(framefeed.ConfigError, match=cause):
            resumed.load_state_dict(wrong)
