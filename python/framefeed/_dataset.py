"""A config's samples, by index."""

import contextlib
import functools
import itertools
import operator
import pickle
import sys
from collections.abc import Iterator, Mapping
from typing import Any, SupportsIndex, Unpack

import numpy as np
from numpy.typing import NDArray

from framefeed import _native, _ranks, registry
from framefeed._arguments import as_index
from framefeed._config import Config, ConfigLike, Prepared, config_of, lending, prepare
from framefeed._config_keys import ConfigKeys
from framefeed._errors import ConfigError
from framefeed._keywords import shows_config_keys
from framefeed._rows import Rows
from framefeed._turns import thread_safe

_STATE_VERSION = 1
# Neighbouring workers have neighbouring seeds, so those of ranks must lie far apart.
_SEEDS_PER_RANK = 0x9E3779B97F4A7C15


def transforms_named_in(config: bytes) -> dict[str, Any]:
    known = registry._python_transforms
    return {name: known[name] for name in _native.transform_names(config) if name in known}


class Dataset:
    """A config's dataset with its transforms, for use with torch's DataLoader or by hand.

    Each item is a dict of arrays and numbers, with `meta`. Every access draws anew: from the
    config's seed, the epoch, the process's rank, torch's worker seed where there is one, and a
    count of the accesses.

    Args:
        config: A config file, a dict or a Config, as for Loader. Keys about batches, ranks and
            devices are ignored, but an order with buckets still gives each sample its bucket.
        **keys: Any of `ConfigKeys`, as for Loader.
    """

    @shows_config_keys
    def __init__(self, config: ConfigLike | None = None, **keys: Unpack[ConfigKeys]) -> None:
        self._open(*prepare(config, keys), epoch=0, rank=0)

    @classmethod
    def _of_loader(cls, config: Prepared) -> "Dataset":
        """A Loader's own dataset. The two share one native loader, which heeds every key."""
        dataset = cls.__new__(cls)
        dataset._open(*config, epoch=0, rank=0, with_batches=True)
        return dataset

    def _open(
        self, config: bytes, objects: list[Any], epoch: int, rank: int, with_batches: bool = False
    ) -> None:
        self._config = config
        if not with_batches:
            config = _native.without_batch_keys(config)
        self._parent_rank = rank  # A spawned worker has no process group to ask.
        self._restored_seed: int | None = None
        self._objects = objects
        has_code = not all(isinstance(lent, Rows) for lent in objects)
        with lending(objects):
            self._loader = _native.Loader(config, has_code or bool(transforms_named_in(config)))
        self.set_epoch(epoch)
        self._epoch_is_chosen = False

    def __getstate__(self) -> tuple[Any, ...]:
        # Python transforms travel along where they can. Others must register themselves on import.
        transforms = {}
        for name, function in transforms_named_in(self._config).items():
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                transforms[name] = pickle.dumps(function)
        return self._config, transforms, self._epoch, *self._objects, self._rank()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        config, transforms, epoch, *objects, rank = state
        for name, function in transforms.items():
            if name not in registry._python_transforms:
                registry.register_transform(name, pickle.loads(function))
        self._open(config, objects, epoch, rank)

    def __len__(self) -> int:
        return self._loader.samples()

    @thread_safe
    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]:
        self._epoch_is_chosen = False
        seed = (self._worker_seed() + self._rank() * _SEEDS_PER_RANK) % 2**64
        return self._loader.sample(as_index(index), self._epoch, seed, next(self._accesses))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    @functools.cached_property
    def config(self) -> Config:
        """What it was made of, as in `dataset.config.save("train.yaml")`."""
        return config_of(Prepared(self._config, self._objects))

    @functools.cached_property
    def paths(self) -> list[str]:
        """Each sample's file, without a URL's login and query, or else what errors call it."""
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
        self._epoch = as_index(epoch)
        self._epoch_is_chosen = True
        self._accesses = itertools.count()

    def state_dict(self) -> dict[str, int]:
        """How far this process has drawn. torchdata's StatefulDataLoader asks each worker."""
        accesses = next(self._accesses)
        self._accesses = itertools.count(accesses)
        return {
            "version": _STATE_VERSION,
            "epoch": self._epoch,
            "worker_seed": self._worker_seed(),
            "accesses": accesses,
        }

    def load_state_dict(self, state: Mapping[str, int]) -> None:
        """Draws on from there, unless `set_epoch` has just chosen another epoch."""
        try:
            version, epoch, seed, accesses = (
                operator.index(state[key])
                for key in ("version", "epoch", "worker_seed", "accesses")
            )
        except (KeyError, TypeError) as error:
            raise ConfigError(f"{state!r} is not the state of a Dataset") from error
        if version != _STATE_VERSION:
            raise ConfigError(f"the state has version {version}, which this release does not know")
        if self._epoch_is_chosen and epoch != self._epoch:
            return
        self._epoch, self._accesses = epoch, itertools.count(accesses)
        # In the main process it would also replace the seeds of all later workers.
        self._restored_seed = seed if _torch_worker() else None

    def _rank(self) -> int:
        return _ranks.as_far_as_known().rank or self._parent_rank

    def _worker_seed(self) -> int:
        if self._restored_seed is not None:
            return self._restored_seed
        worker = _torch_worker()
        return int(worker.seed) % 2**64 if worker else 0


def _torch_worker() -> Any:
    torch_data = sys.modules.get("torch.utils.data")
    return torch_data.get_worker_info() if torch_data else None
