"""A config's samples, by index."""

import contextlib
import functools
import itertools
import operator
import pickle
import sys
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from framefeed import _native, registry
from framefeed._config import Config, lending, prepare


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
        self._open(*prepare(config), epoch=0)

    def _open(self, config: bytes, objects: list[Any], epoch: int) -> None:
        self._config = config
        self._objects = objects
        with lending(objects):
            self._loader = _native.Loader(config)
        self.set_epoch(epoch)

    def __getstate__(self) -> tuple[Any, ...]:
        # Python transforms travel along where they can. Others must register themselves on import.
        transforms = {}
        for name, function in transforms_named_in(self._config).items():
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                transforms[name] = pickle.dumps(function)
        return self._config, transforms, self._epoch, *self._objects

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        config, transforms, epoch, *objects = state
        for name, function in transforms.items():
            if name not in registry._python_transforms:
                registry.register_transform(name, pickle.loads(function))
        self._open(config, objects, epoch)

    def __len__(self) -> int:
        return self._loader.samples()

    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]:
        return self._loader.sample(
            operator.index(index), self._epoch, _worker_seed(), next(self._accesses)
        )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    @functools.cached_property
    def paths(self) -> list[str]:
        """Each sample's file, or what errors call a sample that has none."""
        return self._loader.paths()

    @functools.cached_property
    def labels(self) -> NDArray[np.int64]:
        """Each sample's label, or -1. Nothing is decoded for it."""
        return self._loader.labels()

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
