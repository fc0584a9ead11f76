"""LeRobot's datasets of versions 2 and 3. It needs pyarrow, and nothing of LeRobot."""

import collections
import contextlib
import functools
import json
import os
import pathlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.parquet
from numpy.typing import NDArray

from framefeed import (
    Clip,
    ConfigError,
    Image,
    MissingFileError,
    _lerobot_stats,
    _native,
    read_image,
)
from framefeed._turns import thread_safe

__all__ = ["Dataset"]

# LeRobot's default augmentation draws three of these for each camera.
_AUGMENTATIONS: list[dict[str, Any]] = [
    {"name": "ColorJitter", "brightness": 0.2},
    {"name": "ColorJitter", "contrast": 0.2},
    {"name": "ColorJitter", "saturation": 0.5},
    {"name": "ColorJitter", "hue": 0.05},
    {"name": "RandomAdjustSharpness", "sharpness_factor": 0.5, "max_sharpness_factor": 1.5, "p": 1},
    {"name": "RandomAffine", "degrees": 5, "translate": [0.05, 0.05]},
]


class _Window(Clip):
    """It brings no fields, since LeRobot takes any key under `observation.images` for a camera."""

    def _describe_for_framefeed(self, as_image: bool = False) -> _native.Described:
        return _native.without_fields(super()._describe_for_framefeed(as_image))


class Dataset:
    """A Python dataset with one sample for each row, for the `dataset` of a config.

    With `transforms()`, its samples are those of a LeRobotDataset.

    Args:
        root: The folder that holds `meta`, `data` and `videos`.
        episodes: The numbers of those to use. By default all. `index` then counts only their rows,
            and `row` in `meta` is LeRobot's index.
        delta_timestamps: For any key, a window of seconds around the row. It is clamped to the
            episode, and KEY_is_pad tells where.
        tolerance_s: It is an error if no frame starts this near to a row's time.
        cameras: The keys of those to load. By default all.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        episodes: Iterable[int] | None = None,
        delta_timestamps: Mapping[str, Sequence[float]] | None = None,
        tolerance_s: float = 1e-4,
        cameras: Iterable[str] | None = None,
    ) -> None:
        self._root = pathlib.Path(root).absolute()
        self._tolerance = tolerance_s
        with _naming_faults_of(self._root):
            self._info = json.loads((self._root / "meta/info.json").read_bytes())
            self.fps: float = self._info["fps"]
            self.cameras: list[str] = self._choose_cameras(cameras)
            self._read_meta(episodes)
            self._read_rows()
        self._windows = {
            key: self._offsets_of(key, seconds) for key, seconds in (delta_timestamps or {}).items()
        }

    @functools.cached_property
    def stats(self) -> dict[str, dict[str, NDArray[Any]]]:
        """Each feature's `min`, `max`, `mean`, `std` and so on, for a policy's `dataset_stats`.

        As LeRobot's `meta.stats`, they are of the whole dataset, whatever `episodes` says.
        """
        with _naming_faults_of(self._root):
            return _lerobot_stats.of_dataset(self._root / "meta", self._info["codebase_version"])

    def stats_of(self, episodes: Iterable[int]) -> dict[str, dict[str, NDArray[Any]]]:
        """The same for only these episodes. Version 2.0 has none."""
        with _naming_faults_of(self._root):
            return _lerobot_stats.of_episodes(
                self._root / "meta", self._info["codebase_version"], sorted(set(episodes))
            )

    @property
    def episodes(self) -> list[int]:
        """The numbers of the episodes in use, in the order of their rows."""
        return list(self._episodes)

    @property
    def episode_data_index(self) -> dict[str, NDArray[np.int64]]:
        """For each of `episodes`, `from` has its first row here and `to` the row after its last."""
        episodes = self._episodes.values()
        return {
            "from": np.array([episode["first_row"] for episode in episodes], np.int64),
            "to": np.array([episode["last_row"] + 1 for episode in episodes], np.int64),
        }

    def transforms(self, augment: bool = False) -> list[dict[str, Any]]:
        """Makes each camera float32 from 0 to 1: (3, H, W), or (T, 3, H, W) with a window.

        Args:
            augment: First applies LeRobot's default image transforms.
        """
        steps: list[dict[str, Any]] = []
        for key in self.cameras:
            if augment:
                choices = [step | {"input_key": key} for step in _AUGMENTATIONS]
                steps.append({"name": "RandomChoice", "count": 3, "transforms": choices})
            if self._is_clip(key):
                steps.append({"name": "VideoToTensor", "layout": "tchw", "input_key": key})
            else:
                steps.append({"name": "ImageToTensor", "input_key": key})
        return steps

    def __len__(self) -> int:
        return len(self._columns["index"])

    @thread_safe
    def __getitem__(self, row: int) -> dict[str, Any]:
        row = range(len(self))[row]
        sample = {key: column[row] for key, column in self._columns.items()}
        episode = self._episodes[sample["episode_index"]]
        sample["task"] = self._tasks[sample["task_index"]]
        sample["meta"] = {"row": int(sample.pop("index"))}
        rows = {}
        for key, offsets in self._windows.items():
            wanted = row + offsets
            rows[key] = wanted.clip(episode["first_row"], episode["last_row"])
            sample[f"{key}_is_pad"] = rows[key] != wanted
            if key in self._columns:
                sample[key] = self._columns[key][rows[key]]
        for key in self.cameras:
            sample[key] = self._picture(key, episode, rows.get(key, np.array([row])))
        return sample

    def _picture(self, key: str, episode: dict[str, Any], rows: NDArray[Any]) -> Clip | Image:
        if key in self._images:
            files = [self._images[key][row]["bytes"].as_py() for row in rows]
            if not self._is_clip(key):
                return Image(files[0])
            return _Window(np.stack([read_image(file) for file in files]))
        path, start = episode[key]
        times = start + self._columns["timestamp"][rows].astype(np.float64)
        if self._is_clip(key):
            return _Window(path, times=times, tolerance=self._tolerance)
        return Image(path, time=times[0], tolerance=self._tolerance)

    def _is_clip(self, key: str) -> bool:
        # LeRobot drops the axis of a video's window that has only one frame.
        return len(self._windows.get(key, ())) > (0 if key in self._images else 1)

    def _offsets_of(self, key: str, seconds: Sequence[float]) -> NDArray[np.int64]:
        if key not in self._columns and key not in self.cameras:
            raise ConfigError(f"{self._root}: delta_timestamps names '{key}', which is not loaded")
        frames = np.asarray(seconds, np.float64) * self.fps
        if not frames.size or not np.all(
            abs(frames - frames.round()) / self.fps <= self._tolerance
        ):
            raise ConfigError(f"the window of '{key}' must be multiples of 1/{self.fps} s")
        return frames.round().astype(np.int64)

    def _choose_cameras(self, wanted: Iterable[str] | None) -> list[str]:
        features = self._info["features"]
        known = [key for key in features if features[key]["dtype"] in ("video", "image")]
        chosen = known if wanted is None else list(wanted)
        for key in chosen:
            if key not in known:
                raise ValueError(f"it has no camera '{key}', only {', '.join(known)}")
            facts = features[key].get("info") or features[key].get("video_info") or {}
            if facts.get("is_depth_map") or facts.get("video.is_depth_map"):
                raise ValueError(f"'{key}' is a depth map, which is not read; choose `cameras`")
        return chosen

    def _read_meta(self, wanted: Iterable[int] | None) -> None:
        meta, version = self._root / "meta", self._info["codebase_version"]
        if version.startswith("v2."):
            tasks, episodes = (
                _json_lines(meta / f"{name}.jsonl") for name in ("tasks", "episodes")
            )
            self._tasks = {task["task_index"]: task["task"] for task in tasks}
        elif version.startswith("v3."):
            table = pyarrow.parquet.read_table(meta / "tasks.parquet")
            # The text is pandas' index, whose column has had several names.
            texts = table.drop_columns("task_index").column(0).to_pylist()
            self._tasks = dict(zip(table["task_index"].to_pylist(), texts, strict=True))
            files = sorted(meta.glob("episodes/*/*.parquet"))
            episodes = [episode for file in files for episode in _without_statistics(file)]
        else:
            raise ValueError(f"it has LeRobot's version {version}, but 2 and 3 are read")
        by_number = {episode["episode_index"]: episode for episode in episodes}
        numbers = sorted(by_number if wanted is None else set(wanted))
        if not numbers or not by_number.keys() >= set(numbers):
            raise ValueError(f"it has {len(by_number)} episodes, and not those asked for")
        self._episodes = {number: self._files_of(by_number[number]) for number in numbers}

    def _files_of(self, episode: dict[str, Any]) -> dict[str, Any]:
        """The episode's `data` table and `length`, and each camera's video with its start there."""
        number = episode["episode_index"]

        def path(template: str, column: str, **names: str) -> str:
            name = self._info[template].format(
                episode_index=number,
                episode_chunk=number // self._info.get("chunks_size", 1000),
                chunk_index=episode.get(f"{column}/chunk_index"),
                file_index=episode.get(f"{column}/file_index"),
                **names,
            )
            return str(self._root / name)

        files: dict[str, Any] = {"data": path("data_path", "data"), "length": episode.get("length")}
        for key in self.cameras:
            if self._info["features"][key]["dtype"] == "video":
                start = episode.get(f"videos/{key}/from_timestamp", 0.0)
                files[key] = path("video_path", f"videos/{key}", video_key=key), start
        return files

    def _read_tables(self) -> Any:
        """The episodes' rows, in order."""
        is_wanted = pyarrow.compute.field("episode_index").isin(list(self._episodes))

        def read(paths: Iterable[str]) -> list[Any]:
            return [pyarrow.parquet.read_table(path, filters=is_wanted) for path in paths]

        named = sorted({episode["data"] for episode in self._episodes.values()})
        tables = read(filter(os.path.exists, named))
        if self._lacks_rows(tables):
            # LeRobot's converter has named wrong tables, and LeRobot itself reads them all.
            tables += read(sorted(set(map(str, self._root.glob("data/*/*.parquet"))) - set(named)))
        if self._lacks_rows(tables):
            for path in named:
                os.stat(path)  # A missing table is then the likely cause.
        table = pyarrow.concat_tables(tables, promote_options="permissive")
        order = np.lexsort([table[key].to_numpy() for key in ("index", "episode_index")])
        # Slices copy nothing, which matters where the rows hold images.
        runs = np.split(order, np.flatnonzero(np.diff(order) != 1) + 1)
        if len(runs) == 1:
            return table
        return pyarrow.concat_tables(table.slice(run[0], len(run)) for run in runs)

    def _lacks_rows(self, tables: list[Any]) -> bool:
        counts: collections.Counter[int] = collections.Counter()
        for table in tables:
            numbers, rows = np.unique(table["episode_index"].to_numpy(), return_counts=True)
            counts.update(dict(zip(numbers.tolist(), rows.tolist(), strict=True)))
        return any(
            counts[number] < (episode["length"] or 1) for number, episode in self._episodes.items()
        )

    def _read_rows(self) -> None:
        table = self._read_tables()
        features = self._info["features"]
        images = [key for key in features if features[key]["dtype"] == "image"]
        self._images = {key: table[key] for key in images if key in self.cameras}
        self._columns = {
            key: _array_of(table[key]) for key in table.column_names if key not in images
        }
        numbers = self._columns["episode_index"]
        twice = (np.diff(numbers) == 0) & (np.diff(self._columns["index"]) == 0)
        if twice.any():
            raise ValueError(f"its tables hold rows of episode {numbers[twice.argmax()]} twice")
        for number, episode in self._episodes.items():
            first, end = np.searchsorted(numbers, [number, number + 1])
            if first == end:
                raise ValueError(
                    f"no table has a row of episode {number}, not even {episode['data']}"
                )
            episode.update(first_row=first, last_row=end - 1)


@contextlib.contextmanager
def _naming_faults_of(root: pathlib.Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise MissingFileError(f"{root}: a file of the dataset is missing: {error}") from error
    except (KeyError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ConfigError(f"{root}: {cause}") from error


def _json_lines(path: pathlib.Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def _without_statistics(path: pathlib.Path) -> Any:
    names = [
        name for name in pyarrow.parquet.read_schema(path).names if not name.startswith("stats/")
    ]
    return pyarrow.parquet.read_table(path, columns=names).to_pylist()


def _array_of(column: Any) -> NDArray[Any]:
    """Numbers become float32 and int64, as LeRobot makes them, and the rest Python objects."""
    values, shape = column.combine_chunks(), [len(column)]
    values = getattr(values, "storage", values)
    while hasattr(values, "value_lengths") and not values.null_count:
        lengths = pyarrow.compute.unique(values.value_lengths()).to_pylist()
        if len(lengths) != 1:
            break
        values, shape = values.flatten(), shape + lengths
    numbers = values.to_numpy(zero_copy_only=False)
    types = {"f": np.float32, "i": np.int64, "u": np.int64, "b": np.bool_}
    if numbers.dtype.kind not in types or values.null_count:
        return np.fromiter(column.to_pylist(), object, len(column))
    return np.asarray(numbers, types[numbers.dtype.kind]).reshape(shape)
