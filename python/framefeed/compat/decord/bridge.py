"""Chooses the type of the arrays that readers return.

The choice is per thread. A thread that has made none follows the main thread.
"""

import importlib
import threading
from collections.abc import Callable
from typing import Any

from numpy import typing as npt

from framefeed import ConfigError, DeviceArray
from framefeed.compat.decord.ndarray import NDArray


def _to_torch(values: Any) -> Any:
    torch = importlib.import_module("torch")
    return (torch.from_dlpack if isinstance(values, DeviceArray) else torch.from_numpy)(values)


_CONVERTERS: dict[str, Callable[[npt.NDArray[Any]], Any]] = {
    "native": NDArray,
    "torch": _to_torch,
}

_thread = threading.local()
_main_choice = "native"


def _choose(name: str | None) -> str | None:
    global _main_choice
    earlier: str | None = getattr(_thread, "choice", None)
    _thread.choice = name
    if threading.current_thread() is threading.main_thread():
        _main_choice = name or "native"
    return earlier


def set_bridge(new_bridge: str) -> None:
    """Chooses "native" or "torch"."""
    if new_bridge not in _CONVERTERS:
        raise ConfigError(f"there is no bridge {new_bridge!r}; choose from {list(_CONVERTERS)}")
    _choose(new_bridge)


def reset_bridge() -> None:
    """Chooses "native"."""
    set_bridge("native")


class _Scope:
    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        self._earlier = _choose(self._name)

    def __exit__(self, *exception: object) -> None:
        _choose(self._earlier)


def use_torch() -> _Scope:
    """A context manager within which readers return torch tensors."""
    return _Scope("torch")


def bridge_out(values: npt.NDArray[Any]) -> Any:
    """An array as the chosen type, without a copy."""
    return _CONVERTERS[getattr(_thread, "choice", None) or _main_choice](values)
