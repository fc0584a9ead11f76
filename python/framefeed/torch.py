"""Batches as torch tensors, for Lightning, Accelerate, Trainer and loops of your own."""

import contextlib
import copy
import functools
import math
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, NamedTuple, Unpack

import numpy as np
import torch

import framefeed
from framefeed import _accelerate, _frameworks, _native
from framefeed._ahead import one_ahead
from framefeed._config import Config, ConfigLike, config_of, prepare
from framefeed._config_keys import KeysButDevice
from framefeed._current_gpu import current_gpu
from framefeed._keywords import shows_config_keys

__all__ = ["Loader"]


class _Step(NamedTuple):
    batch: Any
    rows: int
    progress: int  # What the epoch counts once the loop has the batch.
    real_rows: int
    is_last: bool


class Loader(framefeed.Loader):
    """A `framefeed.Loader` whose batches are torch tensors.

    On the host they share the loader's memory. On a GPU they are copied into torch's own, so that
    streams work as they do for any tensor.

    Unless the config sets `world_size`, each epoch is shared among the ranks that
    torch.distributed has when it starts, or the data-parallel ones of Lightning's or Accelerate's
    mesh. `device: cuda` means torch's current GPU at that time.

    With `evaluation: true` all ranks get as many batches, and each sample counts once. A rank that
    has no sample for a step gets a batch without rows. Under Accelerate and Trainer that batch has
    a row, which `gather_for_metrics` drops.

    With `collate`, the function gets NumPy arrays and its result is the batch. `pin_memory` and
    `device` reach the tensors in its dicts, lists and tuples, and any object that has the method
    `pin_memory` or `to`.

    Args:
        config: A config file, a dict or a Config.
        fields: The keys that a batch has, or a dict from each new key to the config's. By default
            all, with `index` and `meta`.
        pin_memory: Copies the tensors to pinned memory on another thread, if there is a GPU.
        device: Moves the tensors there, as Accelerate does for a DataLoader. The config's key of
            this name, which chooses where to decode, is given as `Config(..., device="cuda")`.
        group: The data-parallel process group, such as `mesh["dp"].get_group()`. Its ranks share
            each epoch, and those with the same number in other groups get the same batches.
        **keys: Any other of `framefeed.ConfigKeys`, as for `framefeed.Loader`.
    """

    prefetch_factor = None  # Accelerate copies it into a DataLoader, which refuses its default.
    _learns_ranks_late = True
    # framefeed.ray.Loader sets these two, which decide how far to prefetch.
    _workers = 0
    _worker_threads = 1

    @shows_config_keys
    def __init__(
        self,
        config: ConfigLike | None = None,
        *,
        fields: Iterable[str] | Mapping[str, str] | None = None,
        pin_memory: bool = False,
        device: Any = None,
        group: Any = None,
        **keys: Unpack[KeysButDevice],
    ) -> None:
        if isinstance(fields, str):
            fields = [fields]
        if fields is not None and not isinstance(fields, Mapping):
            fields = {key: key for key in fields}
        if pin_memory and not torch.cuda.is_available():
            warnings.warn("pin_memory has no effect, as there is no GPU", stacklevel=2)
            pin_memory = False
        self._fields, self._pins, self._device = fields, pin_memory, device
        self._config = prepare(config, keys)
        # No GPU is touched before an epoch starts, since the rank may not have chosen its own yet.
        on_cpu = _native.without_unnumbered_gpu(self._config.message)
        self._follows_gpu = on_cpu is not None
        self._gpu: int | None = None
        message = on_cpu or self._config.message
        super().__init__(config_of(self._config._replace(message=message)))
        self._collates = self._loader.has_collate()
        if self._collates and fields is not None:
            raise framefeed.ConfigError("collate replaces fields; choose them in the function")
        self._follows_ranks = not self._loader.has_world_size()
        self._group = group
        if group is not None and not self._follows_ranks:
            raise framefeed.ConfigError("group replaces the config's ranks, so leave those out")
        _accelerate.wrap_gather_for_metrics()
        # Lightning tells the epoch only to a sampler.
        self.sampler = self.batch_sampler = _Steps(self)

    @functools.cached_property
    def config(self) -> Config:
        """What it was made of, without `fields`, `pin_memory`, `device` and `group`."""
        return config_of(self._config)

    def __getstate__(self) -> tuple[Any, ...]:
        if self._group is not None:
            raise TypeError("a Loader with a group cannot be pickled; make it in each rank")
        return self._config, self._options(), self.state_dict()

    def _options(self) -> dict[str, Any]:
        return {"fields": self._fields, "pin_memory": self._pins, "device": self._device}

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        config, options, place = state
        Loader.__init__(self, config, **options)
        self.load_state_dict(place)

    def __len__(self) -> int:
        self._follow_process()
        return super().__len__()

    def __iter__(self) -> Iterator[Any]:
        # The epoch starts with its first batch, since Lightning calls set_epoch after iter.
        if self._follows_gpu:
            self._gpu = current_gpu()
        self._follow_process()
        rank, world_size, evaluation, fills_batches, _ = self._loader.settings()
        epoch = self._start_epoch()
        active = _accelerate.ActiveEpoch(share=rank if evaluation else None)
        with contextlib.ExitStack() as stack:
            if gradient_state := _frameworks.accelerate_state():
                stack.enter_context(active.active_in(gradient_state))
            # Under Accelerate, a row that is not real is dropped only when results are gathered.
            gives_only_real_rows = evaluation and not fills_batches and not gradient_state
            if gives_only_real_rows and self._collates and world_size > 1 and _frameworks.layout():
                raise framefeed.ConfigError(
                    "a rank may have no sample for a step of the evaluation, and collate cannot "
                    "make a batch of none; set fill_batches, and mask by each sample's is_real_row"
                )
            steps = self._fetch(epoch, current_gpu() if self._pins else None)
            if self._pins:
                steps = stack.enter_context(contextlib.closing(one_ahead(steps)))
            for step in steps:
                batch = self._moved(step.batch)
                if gives_only_real_rows and step.real_rows == 0:
                    batch = _without_rows(batch, step.rows)
                active.move_to(step.rows, step.real_rows, step.is_last)
                epoch.count(step.progress)
                yield batch
            epoch.count_rest()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass resume there. Refuses the state of another dataset, seed or order."""
        self._follow_process()
        super().load_state_dict(state)

    def collate_fn(self, step: list[int]) -> Any:
        """With `batch_sampler`, it lets Accelerate and Trainer skip batches without decoding."""
        return self.batch_sampler.fetch()

    def _follow_process(self) -> None:
        layout = _frameworks.layout()
        if self._group is not None:
            self._loader.set_rank(self._group.rank(), self._group.size())
        elif self._follows_ranks and (layout or self._loader.has_world_size()):
            self._loader.set_rank(*(layout.place if layout else (0, 1)))
        _, world_size, *_ = self._loader.settings()
        keeps_step = bool((layout and world_size > 1) or _frameworks.accelerate_state())
        local_ranks = layout.local_ranks if layout else 1
        workers = math.ceil(self._workers / world_size)
        self._loader.set_process(local_ranks, keeps_step, self._gpu, workers, self._worker_threads)

    def _fetch(self, epoch: _native.Epoch, pin_for: int | None) -> Iterator[_Step]:
        """Does what may be done ahead of the loop, on another thread. No batch counts yet."""
        if pin_for is not None:
            torch.cuda.set_device(pin_for)  # A new thread would make a context on GPU 0.
        convert = _from_numpy if pin_for is None else _pinned
        while fetched := epoch.next_uncounted():
            batch, rows, progress, real_rows, is_last = fetched
            if not self._collates:
                batch = {key: _each(convert, value) for key, value in self._chosen(batch).items()}
            elif pin_for is not None:
                batch = _within(batch, "pin_memory", _pinned_by_itself)
            yield _Step(batch, rows, progress, real_rows, is_last)

    def _moved(self, batch: Any) -> Any:
        if not self._collates:
            return {key: _each(self._on_device, value) for key, value in batch.items()}
        if self._device is None:
            return batch
        return _within(
            batch,
            "to",
            lambda v: self._on_device(v) if isinstance(v, torch.Tensor) else v.to(self._device),
        )

    def _chosen(self, batch: dict[str, Any]) -> dict[str, Any]:
        if self._fields is None:
            return batch
        for key in self._fields.values():
            if key not in batch:
                raise framefeed.ConfigError(
                    f"fields names '{key}', but a batch has only {', '.join(batch)}"
                )
        return {name: batch[key] for name, key in self._fields.items()}

    def _on_device(self, value: Any) -> Any:
        """Runs on the loop's thread, since that one's CUDA stream orders the work."""
        if isinstance(value, framefeed.DeviceArray):
            value = torch.from_dlpack(value)
            # `record_stream` protects only memory that torch owns, and prefetchers rely on it.
            value = value.clone() if value.is_cuda else value
        if self._device is None or not isinstance(value, torch.Tensor):
            return value
        return value.to(self._device, non_blocking=self._pins)


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    return [_each(convert, item) for item in value] if isinstance(value, list) else convert(value)


def _within(value: Any, method: str, convert: Callable[[Any], Any]) -> Any:
    """Converts whatever has that method in a result of `collate`. Containers keep their type."""
    if hasattr(value, method):
        return convert(value)
    if isinstance(value, MutableMapping):
        converted = copy.copy(value)
        converted.update({key: _within(item, method, convert) for key, item in value.items()})
        return converted
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(_within(item, method, convert) for item in value)
    if type(value) in (list, tuple):
        return type(value)(_within(item, method, convert) for item in value)
    return value


def _pinned_by_itself(value: Any) -> Any:
    return value.pin_memory() if getattr(value, "is_cpu", True) else value


def _from_numpy(value: Any) -> Any:
    is_numbers = isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    return torch.from_numpy(value) if is_numbers else value


def _pinned(value: Any) -> Any:
    is_on_host = isinstance(value, framefeed.DeviceArray) and value.device == "cpu"
    value = torch.from_dlpack(value) if is_on_host else _from_numpy(value)
    return value.pin_memory() if isinstance(value, torch.Tensor) and value.is_cpu else value


def _without_rows(batch: dict[str, Any], rows: int) -> dict[str, Any]:
    warnings.warn(
        "this rank has no sample for a step of the evaluation, so its batch has no rows. Leave it "
        "out of means, which would be NaN, and of torchmetrics, which may raise. If the model "
        "needs rows, set `fill_batches` and mask by `is_real_row`",
        stacklevel=3,
    )

    def has_rows(value: Any) -> bool:
        return len(value) == rows if isinstance(value, list) else value.shape[:1] == (rows,)

    return {key: value[:0] if has_rows(value) else value for key, value in batch.items()}


class _Steps:
    """A loader's steps, as a batch sampler.

    To resume within an epoch, Accelerate makes a DataLoader of `batch_sampler` and `collate_fn`,
    and drops the sampler's first steps. So a step here has no indices, and the first one that is
    fetched starts the native epoch at its number.
    """

    def __init__(self, loader: Loader) -> None:
        self._loader: Loader = weakref.proxy(loader)  # Dropping a loader stops it at once.
        self._step = 0
        self._batches: Iterator[Any] | None = None

    def __len__(self) -> int:
        return len(self._loader)

    def __iter__(self) -> Iterator[list[int]]:
        self._batches = None
        for step in range(len(self)):
            self._step = step
            yield []

    def set_epoch(self, epoch: int) -> None:
        self._loader.set_epoch(epoch)

    def fetch(self) -> Any:
        if self._batches is None:
            self._loader._loader.set_first_batch(self._step)
            self._batches = iter(self._loader)
        return next(self._batches)
