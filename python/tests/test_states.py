"""A state fits every config with the same order, however that is spelt, and no other."""

import json

import pytest
from conftest import make_clip, photo
from PIL import Image

import framefeed

COUNT = 16


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_photos(wide=range(8))


def write_photos(wide):
    for number in range(COUNT):
        Image.fromarray(photo(*((8, 16) if number in wide else (16, 8)))).save(f"{number}.png")


def listed(rows):
    return {"name": "Images", "list": [{"path": f"{n}.png"} | row for n, row in enumerate(rows)]}


def mix(*weights):
    return {"name": "Mix", "parts": [{"dataset": PLAIN, "weight": weight} for weight in weights]}


def loader_of(keys):
    steps = [{"name": "Resize", "size": [4, 4]}]
    return framefeed.Loader({"dataset": PLAIN, "batch_size": 2, "transforms": steps} | keys)


def indices(batches):
    return [int(index) for batch in batches for index in batch["index"]]


def begun(keys):
    """A state after one batch, and the indices that were still to come."""
    loader = loader_of(keys)
    batches = iter(loader)
    next(batches)
    return json.loads(json.dumps(loader.state_dict())), indices(batches)


PLAIN = listed([{}] * COUNT)
BUCKETS = {"name": "Buckets", "buckets": [{"size": [8, 16]}, {"size": [16, 8]}]}
BALANCED = {"name": "Weighted", "balance_classes": True}
BY_COLUMN = {"name": "Weighted", "column": "weight"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"shuffle": True}, {"order": "Shuffle"}),
        ({}, {"order": "Sequential"}),
        ({"dataset": mix(1, 3)}, {"dataset": mix(1, 3), "order": "Weighted", "shuffle": True}),
        ({"dataset": mix(1, 3)}, {"dataset": mix(2, 6)}),
        ({"order": "Weighted"}, {"order": {"name": "Weighted", "samples_per_epoch": COUNT}}),
        ({"order": BUCKETS}, {"order": BUCKETS, "shuffle": True}),
        ({"shuffle": True}, {"shuffle": True, "repeats": {"count": 1, "spread": True}}),
    ],
)
def test_another_spelling_of_an_order_resumes_it(one, other):
    for saver, resumer in ((one, other), (other, one)):
        state, rest = begun(saver)
        loader = loader_of(resumer)
        loader.load_state_dict(state)
        assert indices(loader) == rest


def weights(changed):
    return listed([{"weight": 3 if n == changed else 1} for n in range(COUNT)])


def labels(changed):
    return listed([{"label": int(n < 3 or n == changed)} for n in range(COUNT)])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"shuffle": True}, {}),
        ({"shuffle": True}, {"shuffle": True, "seed": 1}),
        ({"dataset": mix(1, 3)}, {"dataset": mix(3, 1)}),
        ({"dataset": weights(4), "order": BY_COLUMN}, {"dataset": weights(5), "order": BY_COLUMN}),
        ({"dataset": labels(4), "order": BALANCED}, {"dataset": labels(5), "order": BALANCED}),
        ({"order": BUCKETS}, {"order": BUCKETS, "shuffle": False}),
        ({"order": BUCKETS}, {"order": BUCKETS, "batch_size": 1}),
        ({"repeats": {"count": 2}}, {"repeats": {"count": 2, "spread": True}}),
    ],
)
def test_another_order_is_refused(one, other):
    assert indices(loader_of(one)) != indices(loader_of(other))
    with pytest.raises(framefeed.ConfigError, match="another dataset, seed or order"):
        loader_of(other).load_state_dict(begun(one)[0])


def test_labels_count_only_where_they_decide_the_order():
    state, rest = begun({"dataset": labels(4), "shuffle": True})
    loader = loader_of({"dataset": labels(5), "shuffle": True})
    loader.load_state_dict(state)
    assert indices(loader) == rest


def test_a_file_that_has_moved_to_another_bucket_is_noticed():
    state, _ = begun({"order": BUCKETS})
    write_photos(wide=range(1, 9))
    with pytest.raises(framefeed.ConfigError, match="another dataset, seed or order"):
        loader_of({"order": BUCKETS}).load_state_dict(state)


@pytest.mark.parametrize(
    "wrap",
    [lambda clips: clips, lambda clips: {"name": "Mix", "parts": [{"dataset": clips}]}],
    ids=["alone", "mix"],
)
def test_rows_of_one_video_are_known_by_their_times(tmp_path, wrap):
    make_clip(tmp_path / "a.mp4")

    def keys(*starts):
        rows = [{"path": "a.mp4", "start": start, "end": start + 0.5} for start in starts]
        sampler = {"name": "Strided", "num_frames": 2}
        return {"dataset": wrap({"name": "VideoClips", "list": rows, "sampler": sampler})}

    state, _ = begun(keys(0, 0.5, 1, 1.5))
    loader_of(keys(0, 0.5, 1, 1.5)).load_state_dict(state)
    with pytest.raises(framefeed.ConfigError, match="their times"):
        loader_of(keys(0, 1, 0.5, 1.5)).load_state_dict(state)
