"""A config's samples, by index."""

import contextlib
import itertools
import operator
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from typing import Any, SupportsIndex, TypeAlias

from framefeed import _native, registry
from framefeed._arguments import config_text
from framefeed._sources import Path, absolute

Config: TypeAlias = Path | Mapping[str, Any]


class Serialized(bytes):
    """A config that has been read and checked, with its paths made absolute."""


def serialize_config(config: Config | Serialized) -> bytes:
    if isinstance(config, Serialized):
        return bytes(config)
    if isinstance(config, str | os.PathLike):
        return _native.read_config(absolute(config))
    return _native.parse_config(config_text(config), os.getcwd())


def transforms_named_in(config: bytes) -> dict[str, Any]:
    known = registry._python_transforms
    return {name: known[name] for name in _native.transform_names(config) if name in known}


class Dataset:
    """A config's dataset with its transforms, for use with torch's DataLoader or by hand.

    Each item is a dict of arrays and numbers, with `meta`. Every access draws anew: from the
    config's seed, the epoch, torch's worker seed where there is one, and a count of the accesses.

    Args:
        config: A config file or a dict, as for Loader. Keys about batches are ignored.
    """

    def __init__(self, config: Config) -> None:
        self.__setstate__((serialize_config(config), {}, 0))

    def __getstate__(self) -> tuple[bytes, dict[str, bytes], int]:
        # Python transforms travel along where they can. Others must register themselves on import.
        transforms = {}
        for name, function in transforms_named_in(self._config).items():
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                transforms[name] = pickle.dumps(function)
        return self._config, transforms, self._epoch

    def __setstate__(self, state: tuple[bytes, dict[str, bytes], int]) -> None:
        self._config, transforms, epoch = state
        for name, function in transforms.items():
            if name not in registry._python_transforms:
                registry.register_transform(name, pickle.loads(function))
        self._loader = _native.Loader(self._config)
        self.set_epoch(epoch)

    def __len__(self) -> int:
        return self._loader.samples()

    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]:
        return self._loader.sample(
            operator.index(index), self._epoch, _worker_seed(), next(self._accesses)
        )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    @property
    def classes(self) -> list[str]:
        """The name of each label. Empty if the labels are numbers."""
        return self._loader.classes()

    @property
    def category_ids(self) -> dict[int, int | str]:
        """From each label to its id in the annotation file. Empty if there is no such file."""
        return self._loader.category_ids()

    def set_epoch(self, epoch: int) -> None:
        """Starts the draws of an epoch from their beginning."""
        self._epoch = epoch
        self._accesses = itertools.count()


def _worker_seed() -> int:
    torch_data = sys.modules.get("torch.utils.data")
    worker = torch_data.get_worker_info() if torch_data else None
    return int(worker.seed) % 2**64 if worker else 0
