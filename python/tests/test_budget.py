"""The order Budget, through whole loaders."""

import numpy as np
import pytest
from conftest import photo
from PIL import Image

import framefeed

LIMIT = 1000
ORDER = {"name": "Budget", "column": "tokens", "limit": LIMIT}
TOKENS = np.random.default_rng(0).lognormal(5, 0.8, 200).clip(1, LIMIT // 2).astype(int)


class Texts:
    def __init__(self, tokens=TOKENS, bad=()):
        self.tokens, self.bad = tokens, set(bad)

    def __len__(self):
        return len(self.tokens)

    def get(self, index, rng):
        if index in self.bad:
            raise ValueError("unreadable")
        return {"cost": self.tokens[index], "draw": rng.random()}


def loader_of(dataset=None, **keys):
    return framefeed.Loader({"dataset": dataset or Texts(), "order": ORDER, "threads": 3} | keys)


def rows_of(batches):
    return [batch["index"].tolist() for batch in batches]


def test_epochs_differ_and_are_equally_long():
    loader = loader_of()
    epochs = [rows_of(loader) for _ in range(4)]
    assert TOKENS.sum() / len(loader) > 0.9 * LIMIT
    assert len({frozenset(map(frozenset, epoch)) for epoch in epochs}) == 4
    for epoch in epochs:
        assert len(epoch) == len(loader)
        assert sorted(np.concatenate(epoch)) == list(range(200))
        assert max(TOKENS[rows].sum() for rows in epoch) <= LIMIT


def test_a_list_gives_the_column_also_in_a_mix(tmp_path):
    Image.fromarray(photo(8, 8)).save(tmp_path / "a.png")
    (tmp_path / "list.csv").write_text("path,tokens\n" + "a.png,400\n" * 6)

    class Photos(Texts):
        def get(self, index, rng):
            return {"image": photo(8, 8), "label": 0}

    parts = [{"name": "Images", "list": tmp_path / "list.csv"}, Photos([200] * 3)]
    mix = {"name": "Mix", "parts": [{"dataset": part} for part in parts]}
    batches = list(loader_of(mix, shuffle=False))
    assert [batch["part"].tolist() for batch in batches] == [[0, 0, 1]] * 3


def test_batch_size_bounds_the_rows_and_repeats_count():
    assert max(map(len, rows_of(loader_of(batch_size=3)))) == 3
    batches = list(loader_of(repeats={"count": 2}))
    assert sum(map(len, rows_of(batches))) == 400
    assert max(batch["cost"].sum() for batch in batches) <= LIMIT


@pytest.mark.parametrize("fill", [False, True])
def test_evaluation_gives_each_row_once(fill):
    keys = {"evaluation": True, "fill_batches": fill, "world_size": 7}
    loaders = [loader_of(rank=rank, **keys) for rank in range(7)]
    rows = []
    for loader in loaders:
        batches = list(loader)
        assert len(batches) == len(loader)
        for batch in batches:
            assert batch["cost"].sum() <= LIMIT
            rows += batch["index"][batch["is_real_row"] if fill else ...].tolist()
    assert sorted(rows) == list(range(200))
    assert len(set(map(len, loaders))) == (1 if fill else 2)


def test_a_state_resumes_on_another_number_of_ranks():
    whole = rows_of(loader_of())
    loader = loader_of(rank=0, world_size=2)
    batches = iter(loader)
    for _ in range(3):
        next(batches)
    state = loader.state_dict()
    for rank in range(3):
        resumed = loader_of(rank=rank, world_size=3, drop_last=True)
        resumed.load_state_dict(state)
        assert rows_of(resumed) == whole[6 + rank : len(whole) // 3 * 3 : 3]
    with pytest.raises(framefeed.ConfigError, match="another dataset, seed or order"):
        loader_of(order=ORDER | {"limit": 2 * LIMIT}).load_state_dict(state)


@pytest.mark.parametrize("count_padding", [False, True])
@pytest.mark.parametrize("on_error", ["replace", "skip"])
def test_bad_rows_keep_ranks_in_step_and_batches_within_the_limit(count_padding, on_error):
    bad = range(0, 200, 2)
    keys = {"order": ORDER | {"count_padding": count_padding}, "on_error": on_error}
    rows = 0
    for rank in range(2):
        loader = loader_of(Texts(bad=bad), rank=rank, world_size=2, max_error_fraction=1, **keys)
        batches = rows_of(loader)
        assert len(batches) == len(loader)
        for batch in batches:
            costs = TOKENS[batch]
            assert set(batch).isdisjoint(bad)
            assert (costs.max() * len(costs) if count_padding else costs.sum()) <= LIMIT
            rows += len(batch)
    assert rows > 190 if on_error == "replace" else rows < 130


def test_a_bad_row_that_nothing_can_replace_is_left_out():
    keys = {"on_error": "replace", "max_error_fraction": 1, "shuffle": False, "fill_batches": True}
    batches = list(loader_of(Texts([999, 1, 999, 1], bad=[1, 3]), **keys))
    assert rows_of(batches) == [[0], [2]]
    assert [batch["is_real_row"].tolist() for batch in batches] == [[True], [True]]
    # A batch that would be empty has the whole limit for one row.
    assert rows_of(loader_of(Texts([500, 500, 900], bad=[0, 1]), **keys)) == [[2], [2]]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (1001, r"Texts\[1\].*its tokens is 1001, which is over the `limit` of 1000"),
        (-1, r"Texts\[1\].*its tokens is -1"),
        (float("nan"), r"Texts\[1\].*its tokens is nan"),
        (None, r"Texts.tokens\[1\] is None, which is not a number"),
        ("long", r"Texts.tokens\[1\] is 'long'"),
    ],
)
def test_a_row_without_a_usable_cost_is_named(value, cause):
    with pytest.raises(framefeed.ConfigError, match=cause):
        loader_of(Texts([5, value, 5]))


def test_a_missing_column_is_named():
    with pytest.raises(framefeed.ConfigError, match="Texts has no attribute frames"):
        loader_of(order=ORDER | {"column": "frames"})
