"""Batches as torch tensors, for Lightning, Accelerate, Trainer and loops of your own."""

import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import torch

import framefeed
from framefeed import _native, _ranks
from framefeed._config import Config, prepare

__all__ = ["Loader"]


class Loader(framefeed.Loader):
    """A `framefeed.Loader` whose batches are torch tensors over the same memory.

    Unless the config sets `world_size`, each epoch is shared among the ranks that
    torch.distributed has when it starts. `device: cuda` means the GPU that LOCAL_RANK names.

    Args:
        config: A config file or a dict.
        fields: The keys that a batch has, or a dict from each new key to the config's. By default
            all, with `index` and `meta`.
        pin_memory: Copies the tensors to pinned memory, if there is an accelerator.
        device: Moves the tensors there, as Accelerate does for a DataLoader.
    """

    prefetch_factor = None  # Accelerate copies it into a DataLoader, which refuses its default.
    _learns_ranks_late = True

    def __init__(
        self,
        config: Config,
        *,
        fields: Iterable[str] | Mapping[str, str] | None = None,
        pin_memory: bool = False,
        device: Any = None,
    ) -> None:
        if isinstance(fields, str):
            fields = [fields]
        if fields is not None and not isinstance(fields, Mapping):
            fields = {key: key for key in fields}
        if pin_memory and not torch.cuda.is_available():
            warnings.warn("pin_memory has no effect, as there is no GPU", stacklevel=2)
            pin_memory = False
        self._fields, self._pins, self._device = fields, pin_memory, device
        self._config = prepare(config)
        message = _native.choose_gpu(self._config.message, _ranks.local_rank())
        super().__init__(self._config._replace(message=message))  # type: ignore[arg-type]
        self._follows_ranks = not self._loader.has_world_size()
        # Lightning tells the epoch only to a sampler.
        self.sampler = self.batch_sampler = _Steps(self)

    def __getstate__(self) -> tuple[Any, ...]:
        options = {"fields": self._fields, "pin_memory": self._pins, "device": self._device}
        return self._config, options, self.state_dict()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        config, options, place = state
        Loader.__init__(self, config, **options)
        self.load_state_dict(place)

    def __len__(self) -> int:
        self._take_ranks()
        return super().__len__()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # The epoch starts with its first batch, since Lightning calls set_epoch after iter.
        self._take_ranks()
        for batch in super().__iter__():
            yield self._as_tensors(batch)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass resume there. Refuses the state of another dataset, seed or order."""
        self._take_ranks()
        super().load_state_dict(state)

    def collate_fn(self, step: list[int]) -> dict[str, Any]:
        """With `batch_sampler`, it lets Accelerate and Trainer skip batches without decoding."""
        return self.batch_sampler.fetch()

    def _take_ranks(self) -> None:
        if not self._follows_ranks:
            return
        place = _ranks.in_process_group()
        if place or self._loader.has_world_size():
            self._loader.set_rank(*(place or (0, 1)))

    def _as_tensors(self, batch: dict[str, Any]) -> dict[str, Any]:
        if self._fields is None:
            return {key: self._converted(value) for key, value in batch.items()}
        for key in self._fields.values():
            if key not in batch:
                raise framefeed.ConfigError(
                    f"fields names '{key}', but a batch has only {', '.join(batch)}"
                )
        return {name: self._converted(batch[key]) for name, key in self._fields.items()}

    def _converted(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._converted(item) for item in value]
        is_numbers = isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
        if not (is_numbers or isinstance(value, framefeed.DeviceArray)):
            return value
        tensor = torch.from_numpy(value) if is_numbers else torch.from_dlpack(value)
        if self._pins and tensor.is_cpu:
            tensor = tensor.pin_memory()
        return tensor if self._device is None else tensor.to(self._device, non_blocking=self._pins)


class _Steps:
    """A loader's steps, as a batch sampler.

    To resume within an epoch, Accelerate makes a DataLoader of `batch_sampler` and `collate_fn`,
    and drops the sampler's first steps. So a step here has no indices, and the first one that is
    fetched starts the native epoch at its number.
    """

    def __init__(self, loader: Loader) -> None:
        self._loader: Loader = weakref.proxy(loader)  # Dropping a loader stops it at once.
        self._step = 0
        self._batches: Iterator[dict[str, Any]] | None = None

    def __len__(self) -> int:
        return len(self._loader)

    def __iter__(self) -> Iterator[list[int]]:
        self._batches = None
        for step in range(len(self)):
            self._step = step
            yield []

    def set_epoch(self, epoch: int) -> None:
        self._loader.set_epoch(epoch)

    def fetch(self) -> dict[str, Any]:
        if self._batches is None:
            self._loader._loader.set_first_batch(self._step)
            self._batches = iter(self._loader)
        return next(self._batches)
