"""Orders that keep wide and tall images in separate batches, and the loader over them."""

import functools
import importlib
from collections.abc import Iterator
from typing import Any

from framefeed import _native
from framefeed._arguments import index_list, seed_or_fresh
from framefeed.compat.mmdet._collate import collate


class GroupSampler:
    """A new random order for each pass, in which no chunk mixes values of `dataset.flag`."""

    def __init__(self, dataset: Any, samples_per_gpu: int = 1) -> None:
        self.dataset = dataset
        self.samples_per_gpu = samples_per_gpu
        self.num_samples = len(self._order(0))

    def __len__(self) -> int:
        return self.num_samples

    def __iter__(self) -> Iterator[int]:
        return iter(self._order(seed_or_fresh(None)))

    def _order(self, seed: int, replicas: int = 1, rank: int = 0) -> list[int]:
        return _native.group_order(
            index_list(self.dataset.flag), self.samples_per_gpu, replicas, rank, seed
        )


class DistributedGroupSampler(GroupSampler):
    """One rank's part of such an order, which depends only on the epoch.

    The number of replicas and the rank default to those of torch's process group.
    """

    def __init__(
        self,
        dataset: Any,
        samples_per_gpu: int = 1,
        num_replicas: int | None = None,
        rank: int | None = None,
    ) -> None:
        super().__init__(dataset, samples_per_gpu)
        self.num_replicas = _process_group()[0] if num_replicas is None else num_replicas
        self.rank = _process_group()[1] if rank is None else rank
        self.epoch = 0
        self.num_samples = len(list(iter(self)))
        self.total_size = self.num_samples * self.num_replicas

    def __iter__(self) -> Iterator[int]:
        return iter(self._order(self.epoch, self.num_replicas, self.rank))

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order of the next pass."""
        self.epoch = epoch


def build_dataloader(
    dataset: Any,
    imgs_per_gpu: int,
    workers_per_gpu: int,
    num_gpus: int = 1,
    dist: bool = True,
    **kwargs: Any,
) -> Any:
    """A torch DataLoader. With `shuffle=False` it goes in order; other keywords are torch's."""
    sampler = None
    if kwargs.pop("shuffle", True):
        sampler = (DistributedGroupSampler if dist else GroupSampler)(dataset, imgs_per_gpu)
    gpus = 1 if dist else num_gpus
    return importlib.import_module("torch.utils.data").DataLoader(
        dataset,
        batch_size=gpus * imgs_per_gpu,
        sampler=sampler,
        num_workers=gpus * workers_per_gpu,
        collate_fn=functools.partial(collate, samples_per_gpu=imgs_per_gpu),
        **kwargs,
    )


def _process_group() -> tuple[int, int]:
    group = importlib.import_module("torch.distributed")
    return (
        (group.get_world_size(), group.get_rank())
        if group.is_available() and group.is_initialized()
        else (1, 0)
    )
