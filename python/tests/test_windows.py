"""VideoWindows, runs of neighbours, and rows that overlap."""

import itertools

import numpy as np
import pytest
from conftest import make_clip, mean_error, oracle_rgb

import framefeed

LENGTHS = {"cat/a.mp4": 101, "cat/b.mp4": 5, "dog/c.mp4": 230}
FRAMES = sum(LENGTHS.values())


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    for name, frames in LENGTHS.items():
        make_clip(folder / name, frames)
    return folder


def windows(root, **options):
    return {"name": "VideoWindows", "root": root, "num_frames": 8, "step": 2} | options


def loader_of(dataset, **keys):
    config = {"dataset": dataset, "batch_size": 4, "prefetch_next_epoch": False}
    return framefeed.Loader(config | keys)


def by_index(*loaders, field="video"):
    pairs = [
        pair
        for batch in itertools.chain(*loaders)
        for pair in zip(batch["index"].tolist(), batch[field], strict=True)
    ]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def assert_same(samples, expected):
    assert samples.keys() == expected.keys()
    for index, sample in samples.items():
        np.testing.assert_array_equal(sample, expected[index])


def test_windows_show_ffmpegs_frames_and_leave_none_out(root):
    frames = {str(root / name): oracle_rgb(root / name) for name in LENGTHS}
    shown = set()
    for batch in loader_of(windows(root), threads=3):
        for row, meta in enumerate(batch["meta"]):
            path, indices = meta["video_path"], batch["frame_indices"][row]
            assert mean_error(batch["video"][row], frames[path][indices]) < 1
            np.testing.assert_allclose(batch["frame_times"][row], indices / 30)
            assert batch["is_real_frame"][row].sum() == min(8, len(frames[path]))
            assert batch["label"][row] == ("dog" in path)
            shown |= {(path, index) for index in indices}
    assert len(shown) == FRAMES


@pytest.mark.parametrize("batch_size", [1, 7])
@pytest.mark.parametrize(
    "transforms", [[], [lambda sample: sample | {"mean": sample["video"].mean()}]]
)
def test_each_frame_is_decoded_once(root, batch_size, transforms):
    loader = loader_of(windows(root), threads=1, batch_size=batch_size, transforms=transforms)
    assert list(by_index(loader)) == list(range(len(loader.dataset)))
    assert loader.stats()["frames_decoded"] == FRAMES


def test_ranks_get_runs_and_the_same_samples_as_one_process(root):
    keys = {"evaluation": True, "transforms": {"name": "RandomCrop", "size": 20}, "threads": 1}
    ranks = [loader_of(windows(root), rank=rank, world_size=3, **keys) for rank in range(3)]
    shares = [by_index(rank) for rank in ranks]
    alone = by_index(loader_of(windows(root), **keys))
    assert [index for share in shares for index in share] == list(alone)
    assert_same(shares[0] | shares[1] | shares[2], alone)
    assert sum(rank.stats()["frames_decoded"] for rank in ranks) < 1.2 * FRAMES


@pytest.mark.parametrize(
    "order", [{}, {"shuffle": True}, {"order": {"name": "Sequential", "runs": 3}}]
)
@pytest.mark.parametrize("later_ranks", [1, 2, 3])
def test_a_resume_on_any_ranks_gives_each_window_once(root, order, later_ranks):
    keys = {"evaluation": True} | order
    first = [loader_of(windows(root), rank=rank, world_size=2, **keys) for rank in range(2)]
    taken = [list(itertools.islice(rank, 5)) for rank in first]
    later = [
        loader_of(windows(root), rank=rank, world_size=later_ranks, **keys)
        for rank in range(later_ranks)
    ]
    for rank in later:
        rank.load_state_dict(first[0].state_dict())
    assert_same(by_index(*taken, *later), by_index(loader_of(windows(root))))


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"step": 3}, {}),
        ({"num_frames": 7}, {}),
        ({}, {"order": {"name": "Sequential", "runs": 0}}),
    ],
)
def test_the_state_of_other_windows_or_runs_is_refused(root, options, keys):
    with pytest.raises(framefeed.ConfigError, match="another dataset"):
        loader_of(windows(root, **options), **keys).load_state_dict(
            loader_of(windows(root)).state_dict()
        )


def test_rows_that_overlap_share_their_decoding_also_over_ranks(root):
    path = root / "dog/c.mp4"
    rows = [{"path": path, "start": k / 10, "end": k / 10 + 0.4} for k in range(72)]
    dataset = {"name": "VideoClips", "list": rows, "sampler": {"name": "Uniform", "num_frames": 12}}
    alone = by_index(loader_of(dataset, shuffle=True))
    loader = loader_of(dataset, threads=1)
    assert_same(by_index(loader), alone)
    assert loader.stats()["frames_decoded"] <= 230
    order = {"name": "Sequential", "runs": 1}
    ranks = [loader_of(dataset, order=order, threads=1, rank=r, world_size=2) for r in range(2)]
    assert_same(by_index(*ranks), alone)
    assert sum(rank.stats()["frames_decoded"] for rank in ranks) < 1.2 * 230


def test_a_mix_with_views_and_a_cache_changes_no_window(root, tmp_path):
    alone = by_index(loader_of(windows(root)))
    mix = {"name": "Mix", "parts": [{"dataset": windows(root)}] * 2}
    views = {"name": "Views", "views": [{"key": "video"}, {"key": "again"}]}
    keys = {"transforms": views, "threads": 1, "evaluation": True}
    for cache in [{}, {"cache": {"folder": tmp_path}}]:
        loader = loader_of(mix, rank=1, world_size=2, **keys, **cache)
        samples = by_index(loader, field="again")
        assert_same({index - len(alone): sample for index, sample in samples.items()}, alone)
        assert loader.stats()["frames_decoded"] == FRAMES


def test_a_video_that_cannot_be_read_is_one_bad_sample(root, tmp_path):
    (tmp_path / "empty.mp4").touch()
    dataset = windows(None, list=[tmp_path / "empty.mp4", root / "cat/a.mp4"])
    del dataset["root"]
    with pytest.raises(framefeed.Error, match=r"empty\.mp4"):
        list(loader_of(dataset))
    loader = loader_of(dataset, on_error="skip")
    assert list(by_index(loader)) == list(range(1, 49))
    assert [bad.dataset_index for bad in loader.bad_samples] == [0]
