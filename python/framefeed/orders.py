# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""The orders of a config, as typed classes."""

from __future__ import annotations

from collections.abc import Sequence

from framefeed.options import Options, OrderOptions, _keeps_arguments

__all__ = [
    "Buckets",
    "Budget",
    "GroupByAspectRatio",
    "MultiScale",
    "Sequential",
    "Shuffle",
    "Weighted",
]


@_keeps_arguments
class Buckets(OrderOptions):
    """Sorts files into buckets by their shape and length, and makes each batch from one
    bucket. All ranks take the same bucket at each step. The transform FitBucket gives
    pictures their bucket's size.

    Args:
        buckets: Each has a size as [height, width], and optionally num_frames and
            batch_size, which replace the sampler's and the loader's. Of those that a file
            is long enough for, it goes to the one with the nearest aspect ratio; among
            equals to the longest, and then to the nearest in area. A bucket of one frame
            takes only the videos that are too short for every other.
    """

    @_keeps_arguments
    class Bucket(Options):
        """Each has a size as [height, width], and optionally num_frames and batch_size, which
        replace the sampler's and the loader's. Of those that a file is long enough for, it
        goes to the one with the nearest aspect ratio; among equals to the longest, and then
        to the nearest in area. A bucket of one frame takes only the videos that are too
        short for every other.

        Args:
            size: One side of a square, or [height, width].
            num_frames: It replaces the sampler's.
            batch_size: By default, the loader's.
        """

        size: int | Sequence[int]
        num_frames: int | None
        batch_size: int | None

        def __init__(
            self,
            size: int | Sequence[int],
            *,
            num_frames: int | None = None,
            batch_size: int | None = None,
        ) -> None: ...

    buckets: Bucket | Sequence[Bucket]

    def __init__(
        self,
        buckets: Bucket | Sequence[Bucket],
    ) -> None: ...


@_keeps_arguments
class Budget(OrderOptions):
    """Fills each batch up to a limit on the sum of a column, such as tokens or frames.
    Batches differ in their number of rows, which batch_size bounds if it is given.
    Every epoch has as many batches.

    Args:
        column: A column of the list, or an attribute of a Python dataset, that holds each
            sample's cost.
        limit: The most that one rank's batch may cost. A sample that costs more is an
            error.
        count_padding: Counts a batch as its rows times its costliest row, and batches rows
            of similar cost together.
    """

    column: str
    limit: float
    count_padding: bool

    def __init__(
        self,
        column: str,
        limit: float,
        *,
        count_padding: bool = False,
    ) -> None: ...


@_keeps_arguments
class GroupByAspectRatio(OrderOptions):
    """Shuffles, and keeps wide and tall images in separate batches. It repeats a few
    samples to fill each kind's last batch. `group_by_aspect_ratio: true` means this.
    """

    def __init__(self) -> None: ...


@_keeps_arguments
class MultiScale(OrderOptions):
    """Draws a size for each batch, which all ranks share. The transform FitBucket gives
    pictures that size. Samples come as with `shuffle: true`.

    Args:
        sizes: The sides of squares. One that is given twice is drawn twice as often.
            Outside a loader's batches, as in a preview, a sample gets the middle one.
    """

    sizes: int | Sequence[int]

    def __init__(
        self,
        sizes: int | Sequence[int],
    ) -> None: ...


@_keeps_arguments
class Sequential(OrderOptions):
    """Visits each sample once, in the dataset's own order. It is the default.

    Args:
        runs: Gives each rank this many runs of neighbouring rows, at which its batches take
            turns. Rows of one video then share its decoding. With 0, ranks take single rows
            in turn. By default 1 for VideoWindows, and otherwise 0.
    """

    runs: int | None

    def __init__(
        self,
        *,
        runs: int | None = None,
    ) -> None: ...


@_keeps_arguments
class Shuffle(OrderOptions):
    """Visits each sample once, in a new random order each epoch. `shuffle: true` means
    this.
    """

    def __init__(self) -> None: ...


@_keeps_arguments
class Weighted(OrderOptions):
    """Draws samples at random by their weights. Each comes as often as expected, rounded
    up or down. The weights of a Mix count too.

    Args:
        balance_classes: Makes every class come equally often. Other weights then apply
            within each class.
        column: A column of the list, or an attribute of a Python dataset, that holds each
            sample's weight.
        samples_per_epoch: The draws of an epoch, for all ranks together. By default, the
            dataset's size.
    """

    balance_classes: bool
    column: str | None
    samples_per_epoch: int | None

    def __init__(
        self,
        *,
        balance_classes: bool = False,
        column: str | None = None,
        samples_per_epoch: int | None = None,
    ) -> None: ...
