"""The statistics that a LeRobot dataset stores, by feature and then by name, such as `mean`."""

import json
import pathlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow.parquet
from numpy.typing import NDArray

FeatureStats = dict[str, NDArray[Any]]
Stats = dict[str, FeatureStats]


def of_dataset(meta: pathlib.Path, version: str) -> Stats:
    # Version 2.1 keeps no totals. A stats.json beside its episodes' file is an outdated one.
    if version == "v2.1" and (meta / "episodes_stats.jsonl").exists():
        return _joined(list(_by_episode(meta, version).values()))
    return _as_arrays(json.loads((meta / "stats.json").read_bytes()))


def of_episodes(meta: pathlib.Path, version: str, numbers: Sequence[int]) -> Stats:
    if version == "v2.0":
        raise ValueError("version 2.0 has statistics only of the whole dataset; use `stats`")
    if not numbers:
        raise ValueError("statistics need at least one episode")
    by_episode = _by_episode(meta, version)
    for number in numbers:
        if not by_episode.get(number):
            raise ValueError(f"it has no statistics of episode {number}")
    return _joined([by_episode[number] for number in numbers])


def _by_episode(meta: pathlib.Path, version: str) -> dict[int, Stats]:
    if version.startswith("v2."):
        lines = (meta / "episodes_stats.jsonl").read_bytes().splitlines()
        rows = [json.loads(line) for line in lines if line.strip()]
        return {row["episode_index"]: _as_arrays(row["stats"]) for row in rows}
    files = sorted(meta.glob("episodes/*/*.parquet"))
    rows = [row for file in files for row in pyarrow.parquet.read_table(file).to_pylist()]
    return {row["episode_index"]: _as_arrays(_nested(row)) for row in rows}


def _nested(row: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Version 3 has a column stats/FEATURE/NAME for each."""
    features: dict[str, dict[str, Any]] = {}
    for column, value in row.items():
        if column.startswith("stats/") and value is not None:
            feature, _, name = column.removeprefix("stats/").rpartition("/")
            features.setdefault(feature, {})[name] = value
    return features


def _as_arrays(stored: Any) -> Stats:
    if not isinstance(stored, dict) or not all(isinstance(own, dict) for own in stored.values()):
        raise ValueError("its statistics are not a mapping for each feature")
    return {
        feature: {name: np.atleast_1d(value) for name, value in own.items()}
        for feature, own in stored.items()
    }


def _joined(episodes: Sequence[Stats]) -> Stats:
    features = dict.fromkeys(feature for episode in episodes for feature in episode)
    return {
        feature: _joined_feature([episode[feature] for episode in episodes if feature in episode])
        for feature in features
    }


def _joined_feature(parts: Sequence[FeatureStats]) -> FeatureStats:
    def stacked(name: str) -> NDArray[Any]:
        return np.stack([part[name] for part in parts])

    counts, means = stacked("count").reshape(len(parts)), stacked("mean")
    mean = np.average(means, axis=0, weights=counts)
    variance = np.average(stacked("std") ** 2 + (means - mean) ** 2, axis=0, weights=counts)
    joined = {
        "min": stacked("min").min(axis=0),
        "max": stacked("max").max(axis=0),
        "mean": mean,
        "std": np.sqrt(variance),
        "count": counts.sum(keepdims=True),
    }
    for name in parts[0]:
        # The parts' quantiles only bound the whole's. LeRobot takes the outer bound too.
        if re.fullmatch(r"q\d+", name) and all(name in part for part in parts):
            joined[name] = (np.min if int(name[1:]) <= 50 else np.max)(stacked(name), axis=0)
    return joined
