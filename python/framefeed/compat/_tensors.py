"""Results in the type that the replaced libraries return."""

import importlib
import importlib.util
from typing import Any

from numpy.typing import NDArray


def as_tensor(values: NDArray[Any]) -> Any:
    """A torch tensor over the same memory, or the array itself where torch is not installed."""
    if importlib.util.find_spec("torch") is None:
        return values
    return importlib.import_module("torch").from_numpy(values)
