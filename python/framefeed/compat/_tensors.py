"""Results in the type that the replaced libraries return."""

import functools
import importlib
import importlib.util
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_tensor(values: NDArray[Any]) -> Any:
    """A torch tensor over the same memory, or the array itself where torch is not installed."""
    return _torch().from_numpy(values) if _torch() else values


def to_array(values: Any) -> NDArray[Any]:
    """From a tensor on any device, or from whatever NumPy takes."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


@functools.cache
def _torch() -> Any:
    return importlib.util.find_spec("torch") and importlib.import_module("torch")
