import shutil

import numpy as np
import pytest
import torch
from conftest import mean_error, photo
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from lerobot.datasets.sampler import EpisodeAwareSampler
from lerobot.scripts.convert_dataset_v21_to_v30 import convert_dataset
from lerobot.transforms import ImageTransforms, ImageTransformsConfig
from lerobot_files import CAMERAS, write_version_2
from servers import isolated

import framefeed
import framefeed.lerobot

pytestmark = isolated


def ours(root, augment=False, **options):
    dataset = framefeed.lerobot.Dataset(root, **options)
    return framefeed.Dataset({"dataset": dataset, "transforms": dataset.transforms(augment)})


def theirs(root, **options):
    return LeRobotDataset("local/test", root, video_backend="pyav", **options)


def assert_same_samples(dataset, expected):
    assert len(dataset) == len(expected)
    for number, sample in enumerate(dataset):
        wanted = expected[number]
        sample["index"] = sample.pop("meta")["row"]
        assert sample.keys() == wanted.keys()
        for key, value in wanted.items():
            if isinstance(value, str):
                assert sample[key] == value
            elif key in expected.meta.camera_keys:
                assert sample[key].dtype == np.float32
                assert mean_error(sample[key], value) < 2 / 255, key
            else:
                torch.testing.assert_close(torch.as_tensor(sample[key]), value, rtol=0, atol=0)


def assert_same_stats(found, expected):
    assert found.keys() == expected.keys()
    for feature, own in expected.items():
        assert found[feature].keys() == own.keys()
        for name, value in own.items():
            assert found[feature][name].shape == value.shape
            np.testing.assert_allclose(found[feature][name], value, rtol=1e-5, atol=1e-6)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """LeRobot writes this one, with several episodes in each video."""
    root = tmp_path_factory.mktemp("recorded") / "set"
    camera = {"shape": (64, 96, 3), "names": ["height", "width", "channels"]}
    features = {key: camera | {"dtype": "video"} for key in CAMERAS} | {
        "observation.images.still": camera | {"dtype": "image"},
        "action": {"dtype": "float32", "shape": (3,), "names": None},
        "pose": {"dtype": "float64", "shape": (2, 2), "names": None},
        "next.done": {"dtype": "bool", "shape": (1,), "names": None},
    }
    dataset = LeRobotDataset.create("local/test", 30, features, root)
    rng = np.random.default_rng(0)
    for episode, length in enumerate([11, 6, 8]):
        for frame in range(length):
            pictures = {
                key: photo(16, 24, rng.integers(1000)).repeat(4, 0).repeat(4, 1) // 4 + 90
                for key in dataset.meta.camera_keys
            }
            numbers = {
                "action": rng.random(3, np.float32),
                "pose": rng.random((2, 2)),
                "next.done": np.array([frame == length - 1]),
            }
            dataset.add_frame(pictures | numbers | {"task": f"task {episode % 2}"})
        dataset.save_episode()
    dataset.finalize()
    return root


@pytest.mark.parametrize("episodes", [None, [2, 1]])
@pytest.mark.parametrize("window", [None, [0], [-0.1, 0, 2 / 30]])
def test_version_3(recorded, episodes, window):
    keys = [CAMERAS[0], "observation.images.still", "action", "next.done"]
    options = {"episodes": episodes, "delta_timestamps": window and dict.fromkeys(keys, window)}
    assert_same_samples(ours(recorded, **options), theirs(recorded, **options))


def test_version_2_equals_what_lerobot_converts_it_to(tmp_path):
    old = write_version_2(tmp_path / "old")
    new = shutil.copytree(old, tmp_path / "new")
    convert_dataset("local/test", root=new, push_to_hub=False)
    options = {"delta_timestamps": {CAMERAS[1]: [-0.1, 0], "action": [0, 0.1, 0.2]}}
    for root in (old, new):
        assert_same_samples(ours(root, **options), theirs(new, **options))
        assert_same_stats(framefeed.lerobot.Dataset(root).stats, theirs(new).meta.stats)


def test_statistics_and_bounds(recorded):
    dataset = framefeed.lerobot.Dataset(recorded, episodes=[2, 1])
    expected = theirs(recorded, episodes=[2, 1])
    assert_same_stats(dataset.stats, expected.meta.stats)
    assert_same_stats(dataset.stats_of(range(3)), expected.meta.stats)
    bounds = dataset.episode_data_index
    sampler = EpisodeAwareSampler(
        expected.meta.episodes["dataset_from_index"],
        expected.meta.episodes["dataset_to_index"],
        episode_indices_to_use=expected.episodes,
        drop_n_last_frames=2,
        absolute_to_relative_idx=expected.absolute_to_relative_idx,
    )
    rows = EpisodeAwareSampler(bounds["from"], bounds["to"], drop_n_last_frames=2).indices
    assert rows == sampler.indices


def test_the_augmentation_is_as_strong_as_lerobots(recorded):
    torch.manual_seed(0)
    transforms = ImageTransforms(ImageTransformsConfig(enable=True))
    pairs = [
        (ours(recorded), ours(recorded, augment=True)),
        (theirs(recorded), theirs(recorded, image_transforms=transforms)),
    ]
    quartiles = []
    for plain, augmented in pairs:
        original = plain[0][CAMERAS[0]]
        changes = [mean_error(augmented[0][CAMERAS[0]], original) for _ in range(600)]
        quartiles.append(np.quantile(changes, [0.25, 0.5, 0.75]))
    np.testing.assert_allclose(*quartiles, rtol=0.2)
