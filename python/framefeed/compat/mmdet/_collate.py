"""Batches of fields that cannot simply be stacked."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any

from framefeed._errors import ConfigError


class DataContainer:
    """Marks a field for `collate`: to be padded and stacked if `stack`, and otherwise listed."""

    def __init__(
        self, data: Any, stack: bool = False, padding_value: float = 0, cpu_only: bool = False
    ) -> None:
        self.data = data
        self.stack = stack
        self.padding_value = padding_value
        self.cpu_only = cpu_only

    def __repr__(self) -> str:
        return f"DataContainer({self.data!r})"

    @property
    def datatype(self) -> Any:
        """A tensor's type name, or else the data's class."""
        return self.data.type() if hasattr(self.data, "type") else type(self.data)

    def size(self, *args: Any) -> Any:
        """The tensor's size."""
        return self.data.size(*args)

    def dim(self) -> int:
        """The tensor's number of axes."""
        return int(self.data.dim())


def collate(batch: Sequence[Any], samples_per_gpu: int = 1) -> Any:
    """Collates through dicts and lists. A DataContainer gets an entry for each GPU's samples."""
    first = batch[0]
    if isinstance(first, DataContainer):
        if len(batch) % samples_per_gpu != 0:
            raise ConfigError(
                f"a batch of {len(batch)} does not divide into chunks of {samples_per_gpu}"
            )
        values = [field.data for field in batch]
        chunks: list[Any] = [
            values[start : start + samples_per_gpu]
            for start in range(0, len(batch), samples_per_gpu)
        ]
        if first.stack and not first.cpu_only:
            chunks = [_padded_stack(chunk, first.padding_value) for chunk in chunks]
        return DataContainer(chunks, first.stack, first.padding_value, first.cpu_only)
    if isinstance(first, Mapping):
        return {key: collate([item[key] for item in batch], samples_per_gpu) for key in first}
    if isinstance(first, list | tuple):
        return [collate(column, samples_per_gpu) for column in zip(*batch, strict=True)]
    return importlib.import_module("torch.utils.data").default_collate(list(batch))


def _padded_stack(tensors: list[Any], value: float) -> Any:
    height, width = (max(tensor.shape[axis] for tensor in tensors) for axis in (-2, -1))
    stack = tensors[0].new_empty((len(tensors), *tensors[0].shape[:-2], height, width))
    for row, tensor in zip(stack, tensors, strict=True):
        bottom, right = tensor.shape[-2:]
        row[..., :bottom, :right] = tensor
        row[..., bottom:, :] = value
        row[..., :bottom, right:] = value
    return stack
