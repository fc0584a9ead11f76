"""An epoch as Accelerate and Hugging Face's Trainer must see it.

Accelerate can drop only a tail of the rows that it gathers at an epoch's last step. A skipped
sample or a bucket's last batch leaves a gap at any step and on any rank. So `gather_for_metrics` is
wrapped, and the wrapper does its own gathering while such an epoch is Accelerate's active loader.
"""

import contextlib
import functools
import sys
from collections.abc import Iterator
from typing import Any

import torch

from framefeed import _frameworks


class ActiveEpoch:
    """Stands in Accelerate's GradientState where a prepared DataLoader would.

    Args:
        share: The number of this rank's share of the samples. Of the ranks with one number, only
            the first is gathered. None gathers all.
    """

    remainder = 0  # Accelerate itself is to drop nothing.

    def __init__(self, share: int | None) -> None:
        self.end_of_dataloader = False
        self._share = share
        self._rows = self._real_rows = 0

    def move_to(self, rows: int, real_rows: int, is_last: bool) -> None:
        """Describes the batch that the loop gets next."""
        self._rows, self._real_rows, self.end_of_dataloader = rows, real_rows, is_last

    @contextlib.contextmanager
    def active_in(self, gradient_state: Any) -> Iterator[None]:
        wrap_gather_for_metrics()
        with contextlib.ExitStack() as stack:
            gradient_state._add_dataloader(self)
            stack.callback(gradient_state._remove_dataloader, self)
            if trainer := _frameworks.running(("transformers.trainer",), "evaluation_loop"):
                stack.callback(setattr, trainer, "gather_function", trainer.gather_function)
                trainer.gather_function = functools.partial(self._gather_for_trainer, trainer.args)
            yield

    def gather(self, data: Any, use_gather_object: bool = False) -> Any:
        """As `gather_for_metrics`: the real rows of all ranks, which may differ in their number."""
        utils = sys.modules["accelerate.utils"]
        try:
            utils.recursively_apply(lambda tensor: tensor, data, error_on_other_type=True)
        except TypeError:
            use_gather_object = True
        if not use_gather_object:
            return utils.recursively_apply(self._gather_tensor, data)
        is_rows = isinstance(data, list | tuple) or getattr(data, "ndim", 0) > 0
        parts = utils.gather_object([(self._share, self._real_part(data) if is_rows else data)])
        if len(parts) == 1:
            return parts[0][1]
        return [item for part in self._distinct(parts) for item in part]

    def _gather_for_trainer(self, arguments: Any, data: Any) -> Any:
        # Trainer repeats a batch's loss by its own batch size, which need not be this batch's.
        is_tensor = isinstance(data, torch.Tensor)
        if is_tensor and data.shape == (arguments.eval_batch_size,) != (self._rows,):
            data = data[:1].repeat(self._rows)
        return self.gather(data, arguments.eval_use_gather_object)

    def _gather_tensor(self, tensor: torch.Tensor) -> torch.Tensor:
        accelerate = sys.modules["accelerate"]
        own = self._real_part(torch.atleast_1d(tensor))
        if accelerate.PartialState().num_processes == 1:
            return own if tensor.ndim or not len(own) else tensor
        header = torch.tensor([[self._share or 0, len(own)]], device=own.device)
        headers = accelerate.utils.gather(header).tolist()
        longest = max(length for _, length in headers)
        if longest == 0:
            return own
        padded = torch.cat([own, own.new_zeros((longest - len(own), *own.shape[1:]))])
        blocks = zip(headers, accelerate.utils.gather(padded).split(longest), strict=True)
        return torch.cat(self._distinct([(share, rows[:n]) for (share, n), rows in blocks]))

    def _real_part(self, values: Any) -> Any:
        """Values that are not one for each row describe the whole batch, and are not cut."""
        is_cut = len(values) == self._rows or self._real_rows == 0
        return values[: self._real_rows] if is_cut else values

    def _distinct(self, parts: list[tuple[int, Any]]) -> list[Any]:
        if self._share is None:
            return [part for _, part in parts]
        firsts: dict[int, Any] = {}
        for share, part in parts:
            firsts.setdefault(share, part)
        return list(firsts.values())


def wrap_gather_for_metrics() -> None:
    """Does nothing unless Accelerate has been imported."""
    if module := sys.modules.get("accelerate.accelerator"):
        _wrap(module.Accelerator)


@functools.cache
def _wrap(accelerator_class: Any) -> None:
    original = accelerator_class.gather_for_metrics

    @functools.wraps(original)
    def gather_for_metrics(self: Any, input_data: Any, use_gather_object: bool = False) -> Any:
        active = self.gradient_state.active_dataloader
        if isinstance(active, ActiveEpoch):
            return active.gather(input_data, use_gather_object)
        return original(self, input_data, use_gather_object)

    accelerator_class.gather_for_metrics = gather_for_metrics
