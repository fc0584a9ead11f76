"""The config's key `collate`."""

import collections
import contextlib
import functools
import gc
import pickle
import threading
import time
import weakref

import numpy as np
import pytest
from coco_reference import write_dataset
from conftest import command, mean_error, oracle_rgb, photo
from peers import needs_peers, peer
from ranks import Numbers, run_script

import framefeed

torch = peer("torch")
for_torch = peer("framefeed.torch")


class Mixed:
    """Text alone, one image, several images and clips of differing lengths, in turn."""

    def __init__(self, clip):
        self.clip = clip
        self.tokens = [1 + index % 4 for index in range(len(self))]

    def __len__(self):
        return 16

    def get(self, index, rng):
        image = framefeed.Image(photo(20 + index, 30, index))
        media = [
            {},
            {"image": image},
            {"images": [image, image]},
            {"video": framefeed.Clip(self.clip, range(index))},
        ]
        return {"text": f"row {index}", **media[index % 4]}


def indices(samples, offset=0):
    return [sample["index"] + offset for sample in samples]


def test_it_gets_rendered_samples_on_the_loaders_threads(clip):
    def collate(samples):
        assert threading.current_thread() is not threading.main_thread()
        return samples

    flip = {"name": "RandomHorizontalFlip", "p": 1}
    loader = framefeed.Loader(
        dataset=Mixed(clip), transforms=[flip], batch_size=16, collate=collate
    )
    (samples,) = loader
    assert samples[0] == {"text": "row 0", "index": 0, "meta": {}}
    np.testing.assert_array_equal(samples[5]["image"], photo(25, 30, 5)[:, ::-1])
    np.testing.assert_array_equal(samples[6]["images"], [photo(26, 30, 6)[:, ::-1]] * 2)
    for index in (3, 15):
        assert mean_error(samples[index]["video"], oracle_rgb(clip)[:index, :, ::-1]) < 1
    # The four clips share one pass, which may hold a few frames more than the longest.
    assert 15 <= loader.stats()["frames_decoded"] <= 20
    assert loader.stats()["samples"] == 16


def test_its_samples_are_those_of_a_dataset(clip):
    config = {"dataset": Mixed(clip), "collate": lambda samples: samples[0]}
    for collated, sample in zip(framefeed.Loader(config), framefeed.Dataset(config), strict=True):
        np.testing.assert_equal(collated, sample)
        assert {k: type(v) for k, v in collated.items()} == {k: type(v) for k, v in sample.items()}


@pytest.mark.parametrize("result", [None, 0, [], {"a": 1}, object()], ids=type)
def test_its_result_is_the_batch(result):
    batches = list(framefeed.Loader(dataset=Numbers(3), collate=lambda samples: result))
    assert len(batches) == 3 and all(batch is result for batch in batches)


def test_its_draws_and_a_budgets_batches_resume_with_any_threads(clip):
    def loader_with(threads):
        return framefeed.Loader(
            dataset=Mixed(clip),
            order={"name": "Budget", "column": "tokens", "limit": 8},
            collate=lambda samples, rng: (indices(samples), rng.random()),
            threads=threads,
        )

    whole = list(loader_with(3))
    assert len({draw for _, draw in whole}) == len(whole) > 3
    interrupted, resumed = loader_with(2), loader_with(1)
    next(iter(interrupted))
    resumed.load_state_dict(interrupted.state_dict())
    assert list(resumed) == whole[1:]


def test_a_state_does_not_depend_on_it():
    config = {"dataset": Numbers(6), "batch_size": 2, "shuffle": True}
    stacking, collating = framefeed.Loader(config), framefeed.Loader(config, collate=indices)
    batches = iter(stacking)
    next(batches)
    collating.load_state_dict(stacking.state_dict())
    assert list(collating) == [batch["index"].tolist() for batch in batches]


def test_bad_samples_never_reach_it():
    config = {"dataset": Numbers(6, [1, 2, 3]), "batch_size": 2, "max_error_fraction": 1}
    assert list(framefeed.Loader(config, collate=indices, on_error="skip")) == [[0], [4, 5]]
    replaced = list(framefeed.Loader(config, collate=indices, on_error="replace"))
    assert np.shape(replaced) == (3, 2) and set(np.ravel(replaced)) == {0, 4, 5}


def test_filled_batches_mark_each_sample():
    def collate(samples):
        samples[0]["x"][:] = 9
        return [(sample["x"][0], bool(sample["is_real_row"])) for sample in samples]

    config = {"dataset": Numbers(4), "batch_size": 3, "evaluation": True, "fill_batches": True}
    assert list(framefeed.Loader(config, collate=collate)) == [
        [(9, True), (1, True), (2, True)],
        [(9, True), (3, False), (3, False)],
    ]


class OwnError(Exception):
    pass


@pytest.mark.parametrize("on_error", ["fail", "skip"])
@pytest.mark.parametrize("error", [OwnError("own"), KeyError("text"), MemoryError()], ids=type)
def test_its_exception_reaches_the_loop_as_itself(error, on_error):
    def collate(samples):
        if samples[0]["index"] == 2:
            raise error
        return indices(samples)

    loader = framefeed.Loader(dataset=Numbers(6), batch_size=2, collate=collate, on_error=on_error)
    batches = iter(loader)
    assert next(batches) == [0, 1]
    with pytest.raises(type(error)) as raised:
        next(batches)
    assert raised.value is error and "[2, 3]" in error.__notes__[-1]
    assert raised.traceback[-1].name == "collate"


def test_stop_iteration_does_not_end_the_epoch_silently():
    with pytest.raises(framefeed.TransformError, match="collate: StopIteration"):
        list(framefeed.Loader(dataset=Numbers(2), collate=lambda samples: next(iter([]))))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pad": True}, "collate replaces pad"),
        ({"batch_transforms": [lambda batch: batch]}, "batch_transforms need a stacked batch"),
        ({"device": "cuda"}, "leave out device"),
        ({"collate": "my_module.collate"}, "collate must be a function"),
        ({"collate": lambda samples, rng, more: 0}, "collate must be a function"),
    ],
)
def test_what_has_no_meaning_is_refused(keys, message):
    with pytest.raises(framefeed.ConfigError, match=message):
        framefeed.Loader({"dataset": Numbers(2), "collate": indices} | keys)


def test_coco_is_not_padded(tmp_path):
    annotations = write_dataset(tmp_path, [(40, 50), (44, 60)], [{"image_id": i} for i in range(2)])
    dataset = {"name": "Coco", "annotations": annotations, "root": tmp_path}
    (samples,) = framefeed.Loader(dataset=dataset, batch_size=2, collate=list)
    assert [sample["image"].shape for sample in samples] == [(40, 50, 3), (44, 60, 3)]
    assert [sample["boxes"].shape for sample in samples] == [(1, 4), (1, 4)]


def test_a_file_cannot_hold_it(videos, tmp_path):
    path = tmp_path / "config.yaml"
    config = framefeed.Config(dataset={"name": "VideoClips", "root": videos, "sampler": "ByRate"})
    with pytest.raises(framefeed.ConfigError, match="beside the file"):
        framefeed.Config(config, collate=indices).save(path)
    config.save(path)
    assert list(framefeed.Loader(path, collate=indices, batch_size=4)) == [[0, 1, 2, 3], [4, 5]]
    path.write_text(path.read_text() + "collate: my_function\n")
    result = command("run", path)
    assert result.returncode != 0 and "only be given from Python" in result.stderr


def test_check_tries_it_and_lets_shapes_differ(clip):
    config = {"dataset": Mixed(clip), "batch_size": 4}
    assert framefeed.check(config | {"collate": indices}).errors == 0
    assert framefeed.check(config).errors > 0
    assert "KeyError" in str(framefeed.check(config | {"collate": lambda rows: rows[0]["absent"]}))


class Holder:
    def __init__(self, array):
        self.array = array


@pytest.mark.parametrize("wrap", [lambda array: {"a": [(array,)]}, Holder])
def test_prefetch_memory_counts_its_result(wrap):
    calls = []

    def collate(samples):
        calls.append(samples)
        return wrap(np.zeros(1 << 20, np.uint8))

    loader = framefeed.Loader(dataset=Numbers(64), collate=collate, prefetch=32, prefetch_memory=4)
    batches = iter(loader)
    next(batches), next(batches)
    time.sleep(0.2)  # Waiting can only let more batches be made.
    assert len(calls) <= 2 + 4


def test_a_torch_loader_pickles_with_it():
    collate = functools.partial(indices, offset=10)
    loader = for_torch.Loader(dataset=Numbers(4), batch_size=2, collate=collate)
    assert next(iter(loader)) == [10, 11]
    assert list(pickle.loads(pickle.dumps(loader))) == [[12, 13]]
    with pytest.raises(framefeed.ConfigError, match="collate replaces fields"):
        for_torch.Loader(dataset=Numbers(4), collate=indices, fields=["x"])


def test_a_torch_loader_moves_the_tensors_in_its_result():
    Pair = collections.namedtuple("Pair", "x rest")

    class Movable:
        def to(self, device):
            return f"on {device}"

    def collate(samples):
        stacked = torch.utils.data.default_collate(samples)
        return Pair(stacked["x"], {"labels": [stacked["label"]], "own": Movable(), "text": "a"})

    (batch,) = for_torch.Loader(dataset=Numbers(2), batch_size=2, collate=collate, device="meta")
    assert batch.x.is_meta and batch.x.shape == (2, 3) and batch.rest["labels"][0].is_meta
    assert (batch.rest["own"], batch.rest["text"]) == ("on meta", "a")


@needs_peers
def test_an_evaluation_over_two_ranks_needs_filled_batches(tmp_path):
    script = """
import torch
import framefeed.torch
from ranks import evaluation_of

torch.distributed.init_process_group("gloo")
config = evaluation_of(3, 1, [])
config["collate"] = lambda rows: [r["index"] for r in rows if r["is_real_row"]]
try:
    list(framefeed.torch.Loader(config))
except framefeed.ConfigError as error:
    note("set fill_batches" in str(error))
note(list(framefeed.torch.Loader(config, fill_batches=True)))
torch.distributed.destroy_process_group()
"""
    assert run_script(tmp_path, script, torchrun=True) == [[True, [[0], [2]]], [True, [[1], []]]]


def test_its_exception_does_not_keep_the_loader_alive():
    def train():
        loader = framefeed.Loader(dataset=[{}], collate=lambda rows: rows[1])
        batches = iter(loader)
        with contextlib.suppress(IndexError):
            next(batches)
        return weakref.ref(loader)

    reference = train()
    gc.collect()
    assert reference() is None
