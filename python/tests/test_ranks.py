"""A process that a launcher has made one of several ranks."""

import json

import pytest
from conftest import command

import framefeed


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
