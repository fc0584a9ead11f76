"""Batches from Ray's actors, and any config as a Ray Data dataset. It needs `framefeed[ray]`."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import ray.data
from ray.data.block import BlockAccessor, BlockMetadata

from framefeed import _loader, _native, registry
from framefeed._config import ConfigLike, Prepared, prepare
from framefeed._dataset import Dataset, transforms_named_in

if TYPE_CHECKING:
    from framefeed._ray.loader import Loader

__all__ = ["Datasource", "Loader", "read"]


def __getattr__(name: str) -> Any:
    """Loader needs torch, which Ray Data's tasks should neither need nor wait for."""
    if name != "Loader":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from framefeed._ray.loader import Loader

    return Loader


class Datasource(ray.data.Datasource):  # type: ignore[misc]
    """A config's samples, each exactly once, as rows with the fields of a batch.

    Random draws are those of the first epoch, whatever the number of tasks. Keys about ranks,
    grouping, weights, repeats, devices, float types and `collate` are ignored, and
    `on_error: replace` skips. Every node must reach the files by the same paths.

    Args:
        config: A config file, a dict or a Config, as for Loader.
        threads: Each task's worker threads.
    """

    def __init__(self, config: ConfigLike, threads: int = 1) -> None:
        super().__init__()
        self._config = prepare(config)
        self._threads = threads
        self._transforms = transforms_named_in(self._config.message)
        self._samples = len(Dataset(self._shard(0, 1)))  # type: ignore[arg-type]

    def _shard(self, number: int, count: int) -> Prepared:
        message = _native.shard_config(self._config.message, number, count, self._threads)
        return self._config._replace(message=message)

    def get_name(self) -> str:
        return "Framefeed"

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, parallelism: int, *_: Any, **__: Any) -> list[Any]:
        tasks = max(min(parallelism, self._samples), 1)
        # Skipped samples make the number of rows unknown.
        unknown = BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None)
        shards = (self._shard(number, tasks) for number in range(tasks))
        return [
            ray.data.ReadTask(functools.partial(_read, shard, self._transforms), unknown)
            for shard in shards
        ]


def read(config: ConfigLike, *, threads: int = 1, **options: Any) -> Any:
    """A `ray.data.Dataset` of a Datasource. `options` go to `ray.data.read_datasource`."""
    return ray.data.read_datasource(Datasource(config, threads), **{"num_cpus": threads} | options)


def _read(config: Prepared, transforms: dict[str, Callable[..., Any]]) -> Iterator[Any]:
    for name, function in transforms.items():
        registry.register_transform(name, function)
    for batch in _loader.Loader(config):  # type: ignore[arg-type]
        yield BlockAccessor.batch_to_block({key: _column(value) for key, value in batch.items()})


def _column(values: Any) -> Any:
    """Lists of arrays stay ragged, also in a batch where they happen to agree."""
    if not isinstance(values, list) or not isinstance(values[0], np.ndarray):
        return values
    column = np.empty(len(values), object)
    for row, value in enumerate(values):
        column[row] = value
    return column
