"""Against FFmpeg and the format. `stacks/test_with_lerobot.py` compares with LeRobot itself."""

import json
import pickle
import shutil

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from conftest import ffmpeg, mean_error, oracle_rgb
from lerobot_files import CAMERAS, TASKS, stats_of, video_of, write_version_2

import framefeed
import framefeed.lerobot

TOP, WRIST = CAMERAS


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_version_2(tmp_path_factory.mktemp("lerobot") / "a {set}")


def config_of(root, augment=False, **options):
    dataset = pickle.loads(pickle.dumps(framefeed.lerobot.Dataset(root, **options)))
    return {"dataset": dataset, "transforms": dataset.transforms(augment)}


def test_windows_are_clamped_to_the_episode(root):
    windows = {TOP: [-2 / 30, 0], "action": [0, 0.1, 0.2]}
    sample = framefeed.Dataset(config_of(root, delta_timestamps=windows))[13]
    assert sample["task"] == TASKS[1] and sample["frame_index"] == 1
    assert sample["action"].tolist() == [[13, -13], [16, -16], [18, -18]]
    assert sample["action_is_pad"].tolist() == [False, False, True]
    assert sample[f"{TOP}_is_pad"].tolist() == [True, False]
    assert {key for key in sample if key.startswith(TOP)} == {TOP, f"{TOP}_is_pad"}
    for key, frames in [(TOP, [0, 1]), (WRIST, 1)]:
        expected = np.moveaxis(oracle_rgb(video_of(root, key, 1))[frames], -1, -3)
        assert mean_error(sample[key] * 255, expected) < 1


def test_batches_of_some_episodes_and_cameras(root):
    config = config_of(root, episodes=[2, 0], cameras=[WRIST]) | {"batch_size": 21}
    (batch,) = framefeed.Loader(config)
    assert TOP not in batch and batch[WRIST].shape == (21, 3, 64, 96)
    assert batch["episode_index"].tolist() == [0] * 12 + [2] * 9
    assert [meta["row"] for meta in batch["meta"]] == [*range(12), *range(19, 28)]
    assert batch["timestamp"].dtype == batch["action"].dtype == np.float32


def test_each_camera_gets_its_own_augmentation(root, tmp_path):
    twins = shutil.copytree(root, tmp_path / "twins")
    shutil.copy(video_of(twins, TOP, 0), video_of(twins, WRIST, 0))
    plain = framefeed.Dataset(config_of(twins))[3]
    changed = framefeed.Dataset(config_of(twins, True, delta_timestamps={TOP: [0, 0]}))[3]
    np.testing.assert_array_equal(plain[TOP], plain[WRIST])
    np.testing.assert_array_equal(*changed[TOP])
    assert mean_error(changed[TOP][0], plain[TOP]) > 0.005
    assert mean_error(changed[TOP][0], changed[WRIST]) > 0.005


def test_a_row_without_its_frame_is_an_error(root, tmp_path):
    short = shutil.copytree(root, tmp_path / "short")
    ffmpeg("-i", video_of(root, TOP, 0), "-c", "copy", "-frames:v", 11, video_of(short, TOP, 0))
    dataset = framefeed.Dataset(config_of(short))
    assert dataset[10]["frame_index"] == 10
    with pytest.raises(
        framefeed.OutOfRangeError, match=r"000000\.mp4: no frame starts within 0\.0001 s"
    ):
        dataset[11]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"episodes": [3]}, "it has 3 episodes"),
        ({"cameras": ["side"]}, "no camera 'side'"),
        ({"delta_timestamps": {"action": [0.05]}}, "multiples of 1/30 s"),
        ({"delta_timestamps": {"actions": [0]}}, "names 'actions'"),
    ],
)
def test_wrong_arguments(root, options, cause):
    with pytest.raises(framefeed.ConfigError, match=cause):
        framefeed.lerobot.Dataset(root, **options)


def test_wrong_folders(root, tmp_path):
    with pytest.raises(framefeed.MissingFileError, match=r"info\.json"):
        framefeed.lerobot.Dataset(tmp_path)
    copy = shutil.copytree(root, tmp_path / "copy")
    info = json.loads((root / "meta/info.json").read_text())
    depth = {TOP: {"dtype": "video", "info": {"video.is_depth_map": True}}}
    for change, cause in [
        ({"codebase_version": "v1.6"}, "v1.6"),
        ({"features": depth}, "depth map"),
    ]:
        (copy / "meta/info.json").write_text(json.dumps(info | change))
        with pytest.raises(framefeed.ConfigError, match=cause):
            framefeed.lerobot.Dataset(copy)
    (copy / "meta/info.json").write_text(json.dumps(info), "utf-8-sig")
    (copy / "data/chunk-001/episode_000002.parquet").write_text("version https://git-lfs")
    with pytest.raises(framefeed.ConfigError, match=r"episode_000002\.parquet"):
        framefeed.lerobot.Dataset(copy)


def assert_same_stats(found, expected):
    assert found.keys() == expected.keys()
    for feature, own in expected.items():
        assert found[feature].keys() == own.keys()
        for name, value in own.items():
            assert found[feature][name].shape == np.shape(value)
            np.testing.assert_allclose(found[feature][name], value)


def test_statistics_of_version_2_1_are_those_of_the_episodes_rows(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    (copy / "meta/stats.json").write_text(json.dumps(stats_of([0])))
    dataset = framefeed.lerobot.Dataset(copy, episodes=[2, 0])
    assert_same_stats(dataset.stats, stats_of([0, 1, 2]))
    assert_same_stats(dataset.stats_of(dataset.episodes), stats_of([0, 2]))
    with pytest.raises(framefeed.ConfigError, match="no statistics of episode 3"):
        dataset.stats_of([3])


def test_episodes_bounds_count_the_rows_in_use(root):
    dataset = framefeed.lerobot.Dataset(root, episodes=[2, 1])
    bounds = dataset.episode_data_index
    assert dataset.episodes == [1, 2]
    assert (bounds["from"].tolist(), bounds["to"].tolist()) == ([0, 7], [7, 16])


def test_version_2_0_has_statistics_only_of_the_whole(root, tmp_path):
    old = shutil.copytree(root, tmp_path / "old")
    (old / "meta/episodes_stats.jsonl").unlink()
    (old / "meta/info.json").write_text(
        (root / "meta/info.json").read_text().replace("v2.1", "v2.0")
    )
    sample = framefeed.Dataset(config_of(old))[20]
    assert sample["action"].tolist() == [20, -20]
    expected = oracle_rgb(video_of(root, TOP, 2))[1].transpose(2, 0, 1)
    assert mean_error(sample[TOP] * 255, expected) < 1
    dataset = framefeed.lerobot.Dataset(old)
    with pytest.raises(framefeed.MissingFileError, match=r"stats\.json"):
        _ = dataset.stats
    (old / "meta/stats.json").write_text("[1]")
    with pytest.raises(framefeed.ConfigError, match="not a mapping"):
        _ = dataset.stats
    (old / "meta/stats.json").write_text(json.dumps(stats_of([0, 1, 2])), "utf-8-sig")
    assert_same_stats(dataset.stats, stats_of([0, 1, 2]))
    with pytest.raises(framefeed.ConfigError, match="only of the whole dataset"):
        dataset.stats_of([0])
    (old / "data/chunk-000/episode_000001.parquet").unlink()
    with pytest.raises(framefeed.MissingFileError, match=r"episode_000001\.parquet"):
        framefeed.lerobot.Dataset(old)


def rows_of_version_3(root, files, pointers, **options):
    """Episodes of two rows. `files` has the rows of each table, and `pointers` each episode's."""

    def write(name, **columns):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.table(columns), root / name)

    for number, rows in enumerate(map(np.array, files)):
        name = f"data/chunk-000/file-{number:03}.parquet"
        write(name, index=rows, episode_index=rows // 2, task_index=rows * 0, action=rows * 10)
    count = len(pointers)
    where = {"data/chunk_index": [0] * count, "data/file_index": pointers}
    write("meta/episodes/a/b.parquet", episode_index=range(count), length=[2] * count, **where)
    write("meta/tasks.parquet", task_index=[0], task=["wait"])
    info = {"codebase_version": "v3.0", "fps": 5, "features": {}}
    info["data_path"] = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
    (root / "meta/info.json").write_text(json.dumps(info))
    dataset = framefeed.lerobot.Dataset(root, delta_timestamps={"action": [0, 0.2]}, **options)
    return [dataset[row]["action"].tolist() for row in range(len(dataset))]


@pytest.mark.parametrize(
    ("files", "pointers"),
    [
        ([[0, 1], [2, 3], [4, 5]], [0, 0, 1]),
        ([[0, 1, 2, 3, 4, 5]], [0, 1, 7]),
        ([[0, 1, 2], [3, 4, 5]], [0, 0, 0]),
        ([[4, 5], [0, 1, 2, 3]], [0, 0, 0]),
        ([[0, 1, 2, 3, 4, 5], [4, 5]], [0, 0, 0]),
    ],
    ids=["one behind", "merged", "split", "out of order", "a leftover"],
)
def test_rows_are_found_whatever_table_their_episode_names(tmp_path, files, pointers):
    windows = [[0, 10], [10, 10], [20, 30], [30, 30], [40, 50], [50, 50]]
    assert rows_of_version_3(tmp_path, files, pointers) == windows
    assert rows_of_version_3(tmp_path, files, pointers, episodes=[1]) == windows[2:4]


def test_rows_that_are_lost_or_doubled_are_an_error(tmp_path):
    with pytest.raises(framefeed.ConfigError, match="no table has a row of episode 1"):
        rows_of_version_3(tmp_path, [[0, 1]], [0, 0])
    with pytest.raises(framefeed.ConfigError, match="episode 1 twice"):
        rows_of_version_3(tmp_path, [[0, 1, 2, 3], [2, 3]], [0, 1])


def test_statistics_of_version_3(tmp_path):
    rows_of_version_3(tmp_path, [[0, 1, 2, 3, 4, 5]], [0, 0, 0])
    path = tmp_path / "meta/episodes/a/b.parquet"
    episodes = pyarrow.parquet.read_table(path).to_pylist()
    for number, episode in enumerate(episodes):
        for feature, own in stats_of([number]).items():
            episode |= {f"stats/{feature}/{name}": value for name, value in own.items()}
        episode |= {"stats/action/q01": [number, -number], "stats/action/q99": [number, -number]}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(episodes), path)
    (tmp_path / "meta/stats.json").write_text(json.dumps(stats_of([0, 1, 2])))
    dataset = framefeed.lerobot.Dataset(tmp_path, episodes=[1, 2])
    assert_same_stats(dataset.stats, stats_of([0, 1, 2]))
    expected = stats_of([1, 2])
    expected["action"] |= {"q01": [1, -2], "q99": [2, -1]}
    assert_same_stats(dataset.stats_of([1, 2]), expected)
    assert dataset.episode_data_index["to"].tolist() == [2, 4]
