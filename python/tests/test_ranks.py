"""A process that a launcher has made one of several ranks."""

import json

import numpy as np
import pytest
import yaml
from conftest import command
from PIL import Image
from ranks import AWKWARD, Numbers, evaluation_of

import framefeed
from framefeed.compat import decord


def indices(loader):
    return [int(index) for batch in loader for index in batch["index"]]


def test_a_loader_must_say_which_batches_it_wants(config, monkeypatch, tmp_path):
    made_before = framefeed.Loader(config)
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "1")
    for start in (
        lambda: framefeed.Loader(config),
        lambda: framefeed.Loader(config | {"world_size": 2}),
        lambda: iter(made_before),
    ):
        with pytest.raises(framefeed.ConfigError, match=r"one of 2 ranks.*`world_size`"):
            start()
    assert indices(framefeed.Loader(config | {"world_size": 1})) == [0, 1, 2, 3, 4, 5]
    assert indices(framefeed.Loader(config | {"rank": 0, "world_size": 2})) == [0, 2, 4]
    assert indices(framefeed.Loader(config | {"ranks_from_torchrun": True})) == [1, 3, 5]

    (tmp_path / "config.json").write_text(json.dumps(config))
    assert "`world_size`" in command("run", tmp_path / "config.json").stderr


def test_the_template_makes_no_choice_for_its_user():
    keys = yaml.safe_load(command("template").stdout)
    assert "batch_size" in keys and not keys.keys() & {"rank", "world_size", "prefetch_next_epoch"}


def test_decords_loader_gives_each_rank_everything(clip, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert len(decord.VideoLoader([clip], decord.cpu(), (12, 8, 8, 3), 0, 0, 0)) == 5


def test_what_has_no_epochs_needs_no_ranks(config, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert framefeed.Dataset(config)[5]["index"] == 5
    assert framefeed.check(config).errors == 0
    assert framefeed.preview(config, samples=1).pixels.size


def test_a_video_loader_shares_its_batches(clip, monkeypatch):
    def starts(**options):
        loader = framefeed.VideoLoader([clip], 12, shuffle="all", **options)
        return [int(rows[0, 1]) for _, rows in loader]

    whole = starts()
    assert sorted(whole) == [0, 12, 24, 36, 48]
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(framefeed.ConfigError, match="`world_size`"):
        starts()
    assert starts(world_size=1) == whole
    assert starts(rank=0, world_size=2) == whole[::2]
    assert starts(rank=1, world_size=2) == [*whole[1::2], whole[0]]
    with pytest.raises(framefeed.ConfigError, match="below world_size"):
        starts(rank=2, world_size=2)


@pytest.mark.parametrize("world_size", [1, 2, 5])
@pytest.mark.parametrize(("size", "batch_size", "bad"), AWKWARD)
def test_filled_batches_have_one_shape_and_mark_each_sample_once(size, batch_size, bad, world_size):
    config = evaluation_of(size, batch_size, bad) | {"fill_batches": True, "world_size": world_size}
    real, reported = [], []
    for rank in range(world_size):
        loader = framefeed.Loader(config | {"rank": rank})
        batches = list(loader)
        assert len(batches) == len(loader) == -(-size // (batch_size * world_size))
        for batch in batches:
            assert batch["x"].shape == (batch_size, 3) and len(batch["meta"]) == batch_size
            assert batch["x"].tolist() == [[index, index % 3, -1] for index in batch["index"]]
            real += batch["index"][batch["is_real_row"]].tolist()
        reported += [sample.dataset_index for sample in loader.bad_samples]
    assert sorted(real) == [index for index in range(size) if index not in bad]
    assert sorted(reported) == bad


def test_training_marks_the_samples_that_repeat():
    config = {"dataset": Numbers(5), "batch_size": 2, "fill_batches": True, "world_size": 2}
    batches = list(framefeed.Loader(config | {"rank": 1}))
    assert [batch["index"].tolist() for batch in batches] == [[1, 3], [0, 0]]
    assert [batch["is_real_row"].tolist() for batch in batches] == [[True, True], [False, False]]


@pytest.mark.parametrize("evaluation", [False, True])
def test_each_bucket_is_filled_to_its_own_size(config, evaluation):
    config |= {
        "order": {"name": "Buckets", "buckets": [{"size": 32, "batch_size": 5}]},
        "fill_batches": True,
        "evaluation": evaluation,
        "world_size": 4,
    }
    batches = [batch for rank in range(4) for batch in framefeed.Loader(config | {"rank": rank})]
    assert [len(batch["video"]) for batch in batches] == [5] * 4
    real = np.concatenate([batch["index"][batch["is_real_row"]] for batch in batches])
    assert sorted(real) == list(range(6))


def test_a_bucket_without_a_sound_sample_still_gives_its_batch(tmp_path):
    for name, size in [("a", (16, 16)), ("b", (16, 16)), ("c", (32, 16))]:
        Image.new("RGB", size).save(tmp_path / f"{name}.png")

    def refuse_the_wide_one(sample):
        assert not any(str(value).endswith("c.png") for value in sample["meta"].values())
        return sample

    config = {
        "dataset": {"name": "Images", "root": str(tmp_path)},
        "order": {"name": "Buckets", "buckets": [{"size": 16}, {"size": [16, 32]}]},
        "transforms": [refuse_the_wide_one],
    }
    batches = list(framefeed.Loader(evaluation_of(3, 2, [2]) | config | {"fill_batches": True}))
    assert sorted(batch["is_real_row"].tolist() for batch in batches) == [[0, 0], [1, 1]]


def test_filling_shares_no_memory_between_rows_and_hides_no_field():
    sample = {
        "image": np.zeros((8, 8, 3), np.uint8),
        "boxes": framefeed.Boxes(np.float32([[1, 2, 3, 4]])),
    }
    config = {"dataset": [sample], "batch_size": 2, "fill_batches": True}
    ((real, filler),) = [batch["boxes"] for batch in framefeed.Loader(config)]
    filler *= 2
    assert (real.tolist(), filler.tolist()) == ([[1, 2, 3, 4]], [[2, 4, 6, 8]])
    with pytest.raises(framefeed.ConfigError, match="adds 'is_real_row'"):
        list(framefeed.Loader(config | {"dataset": [{"is_real_row": 1}]}))
