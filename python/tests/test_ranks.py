"""A process that a launcher has made one of several ranks."""

import json

import pytest
import yaml
from conftest import command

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
