# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""A config's own keys, with their types."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

from framefeed.options import BatchTransformLike, CollatorLike, DatasetLike, Options, OrderLike, TransformLike, _keeps_arguments

DEFAULTS = {
    "dataset": None,
    "transforms": None,
    "batch_transforms": None,
    "collate": None,
    "batch_size": 1,
    "shuffle": False,
    "order": None,
    "repeats": None,
    "cache": None,
    "seed": 0,
    "threads": 0,
    "drop_last": False,
    "prefetch": None,
    "prefetch_memory": None,
    "prefetch_next_epoch": True,
    "rank": 0,
    "world_size": 1,
    "ranks_from_torchrun": False,
    "evaluation": False,
    "fill_batches": False,
    "on_error": "fail",
    "max_error_fraction": 0.05,
    "device": "cpu",
    "float_type": "float32",
    "pad": None,
    "group_by_aspect_ratio": False,
    "matrices": False,
    "version": 1,
}


@_keeps_arguments
class Repeats(Options):
    """Makes count samples from each visit of a file, in one pass over it. Each has its own
    draws, and its own clip unless same_frames is set. They lie in one batch or, with
    spread, in consecutive ones.

    Args:
        count: Samples from each visit of a file.
        same_frames: They show the same clip, and differ only in the transforms' draws.
        spread: They go to consecutive batches, one to each.
    """

    count: int
    same_frames: bool
    spread: bool

    def __init__(
        self,
        count: int,
        *,
        same_frames: bool = False,
        spread: bool = False,
    ) -> None: ...


@_keeps_arguments
class Cache(Options):
    """Keeps decoded frames on disk without loss, so that later epochs and runs decode
    nothing. It changes no batch unless short_side is set.

    Args:
        folder: On a fast local disk. Ranks, runs and configs may share it.
        size_gb: The most that it takes, in units of 10^9 bytes. By default, half of the
            disk's free room.
        short_side: Lossy: shrinks larger frames to this before they are kept, and makes
            every sample from such frames. Sizes, boxes and matrices stay those of the
            source.
    """

    folder: str | PathLike[str]
    size_gb: float | None
    short_side: int | None

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        size_gb: float | None = None,
        short_side: int | None = None,
    ) -> None: ...


class KeysButDevice(TypedDict, total=False):
    dataset: DatasetLike
    """Where samples come from. `framefeed list` names the choices."""
    transforms: TransformLike | Sequence[TransformLike] | None
    """Applied to each sample, in order."""
    batch_transforms: BatchTransformLike | Sequence[BatchTransformLike] | None
    """Applied to each whole batch, in order. From Python they may be functions."""
    collate: CollatorLike | None
    """From Python: a function that gets a list of samples in place of their stacking, on
    the loader's threads. Whatever it returns is the batch.
    """
    batch_size: int
    """Samples per batch. Default: 1."""
    shuffle: bool
    """Draws a new order for each epoch. Default: False."""
    order: OrderLike | None
    """Which samples an epoch visits, and which share a batch. It replaces shuffle and
    group_by_aspect_ratio.
    """
    repeats: Repeats | None
    """Makes count samples from each visit of a file, in one pass over it. Each has its own
    draws, and its own clip unless same_frames is set. They lie in one batch or, with
    spread, in consecutive ones.
    """
    cache: Cache | None
    """Keeps decoded frames on disk without loss, so that later epochs and runs decode
    nothing. It changes no batch unless short_side is set.
    """
    seed: int
    """With the epoch, decides the order and every random draw. Default: 0."""
    threads: int
    """Worker threads. 0 means this rank's share of the machine's cores. Default: 0."""
    drop_last: bool
    """Leaves out a last batch that would be smaller. Default: False."""
    prefetch: int | None
    """Batches made ahead of the consumer. By default two, or enough to keep the threads
    busy.
    """
    prefetch_memory: int | None
    """The MiB that batches may take while they are made or wait, though two are always
    allowed. Within that, idle threads also go on past a slow sample. By default 128 for
    each core in use and at least 1024, and on a GPU 1024. If prefetch is set, the
    default is no bound and no going on.
    """
    prefetch_next_epoch: bool
    """Lets prefetching run on into the next epoch. If the config holds Python code, which
    may change between epochs, the default is false. Default: True.
    """
    rank: int
    """This process's number among those that share each epoch. Default: 0."""
    world_size: int
    """How many processes share each epoch. The order wraps around so that all get as many
    samples. A process that is one of several ranks must give it, and 1 gives that
    process every batch. Default: 1.
    """
    ranks_from_torchrun: bool
    """Takes rank and world_size from the variables RANK and WORLD_SIZE, where those are
    set, and makes the device cuda mean the GPU that LOCAL_RANK names. Default: False.
    """
    evaluation: bool
    """Visits each sample exactly once over all ranks. Their batch counts may then differ,
    except with fill_batches or in framefeed.torch.Loader. Default: False.
    """
    fill_batches: bool
    """Gives every rank as many batches, and fills each to its full size with copies of a
    sample. Adds is_real_row, which is false for the rows that only fill a batch or a
    step. Default: False.
    """
    on_error: Literal["fail", "replace", "skip"]
    """What a bad sample does: ends the run, gives way to another, or leaves its batch
    smaller. One of: fail, replace, skip. Default: "fail".
    """
    max_error_fraction: float
    """The run fails all the same when more than this fraction of an epoch is bad. Default:
    0.05.
    """
    float_type: Literal["float32", "float16", "bfloat16"]
    """The type of the float pictures in a batch. One of: float32, float16, bfloat16.
    Default: "float32".
    """
    pad: bool | None
    """Pads the pictures of a batch with zeros, below and to the right, to the largest
    among them, and adds KEY_size with each one's height and width before. By default
    only Coco is padded.
    """
    group_by_aspect_ratio: bool
    """Keeps wide and tall images in separate batches, so that less padding is needed. It
    implies shuffling, and repeats a few samples to fill each kind's last batch.
    Default: False.
    """
    matrices: bool
    """Adds KEY_matrix for each picture: float32 (2, 3), which maps x and y from the
    picture as it was loaded to the picture in the batch. Several views have one each.
    Default: False.
    """
    version: int
    """The version of this format. Default: 1."""


class ConfigKeys(KeysButDevice, total=False):
    """A config's keys, which Loader, Dataset and Config take."""

    device: str
    """Where pictures are decoded and transformed: cpu or, experimentally, cuda or such as
    cuda:1. Default: "cpu".
    """
