# `tools/bazel run //tools:generate` writes this file from the options messages. Do not edit.
"""The batch transforms of a config, as typed classes."""

from __future__ import annotations

from collections.abc import Sequence

from framefeed.options import BatchTransformOptions, _keeps_arguments

__all__ = [
    "MixUp",
]


@_keeps_arguments
class MixUp(BatchTransformOptions):
    """Mixes each picture with the one as far from the batch's other end, by blending or,
    as CutMix, by swapping a rectangle. A batch has one draw. It adds soft_label:
    float32 (B, classes).

    Args:
        alpha: A blend's share is drawn from Beta(alpha, alpha). With 0 there are no blends.
        cutmix_alpha: The same for the rectangle's share of the area.
        switch_prob: The probability of a rectangle, where both are possible.
        p: The probability that a batch is mixed at all.
        label_smoothing: The share of each label that is spread over all classes.
        num_classes: By default, as many as the dataset names.
        epochs: Mixes only in these, given as for DuringEpochs. Labels are smoothed in all.
        input_key: The pictures to mix. By default, all of them.
    """

    alpha: float
    cutmix_alpha: float
    switch_prob: float
    p: float
    label_smoothing: float
    num_classes: int | None
    epochs: int | Sequence[int] | None
    input_key: str | Sequence[str] | None

    def __init__(
        self,
        *,
        alpha: float = 1,
        cutmix_alpha: float = 0,
        switch_prob: float = 0.5,
        p: float = 1,
        label_smoothing: float = 0,
        num_classes: int | None = None,
        epochs: int | Sequence[int] | None = None,
        input_key: str | Sequence[str] | None = None,
    ) -> None: ...
