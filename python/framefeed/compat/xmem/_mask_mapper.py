"""Between a video's labels and consecutive ids."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from framefeed._errors import ConfigError
from framefeed.compat._tensors import as_tensor, to_array


class MaskMapper:
    """Numbers a video's objects from 1 as they appear, and maps predictions back.

    Attributes:
        labels: The original labels, in order of arrival.
        remappings: From each to its id.
        coherent: Whether every label is its own id.
    """

    def __init__(self) -> None:
        self.labels: list[int] = []
        self.remappings: dict[int, int] = {}
        self.coherent = True

    def convert_mask(self, mask: Any, exhaustive: bool = False) -> tuple[Any, range]:
        """Float32 one-hot masks of all known labels, and the ids that this mask defines.

        Those are the new ones, or with `exhaustive` all. Without it, a known label is an error.
        """
        mask = to_array(mask)
        present = [int(label) for label in np.unique(mask) if label != 0]
        known = [label for label in present if label in self.remappings]
        if known and not exhaustive:
            raise ConfigError(
                f"the labels {known} appeared before; pass exhaustive=True if masks repeat them"
            )
        first = 1 if exhaustive else len(self.labels) + 1
        for label in present:
            if label not in known:
                self.labels.append(label)
                self.remappings[label] = len(self.labels)
                self.coherent = self.coherent and label == len(self.labels)
        one_hot = np.equal.outer(np.array(self.labels, np.int64), mask).astype(np.float32)
        return as_tensor(one_hot), range(first, len(self.labels) + 1)

    def remap_index_mask(self, mask: NDArray[Any]) -> NDArray[Any]:
        """From ids back to the original labels. Any other value becomes 0, unless `coherent`."""
        if self.coherent:
            return mask
        restored = np.zeros_like(mask)
        for label, number in self.remappings.items():
            restored[mask == number] = label
        return restored
