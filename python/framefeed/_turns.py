"""One thread at a time in a dataset's `__getitem__`, as torch's DataLoader has it."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])

# A longer list holds a dataset's records rather than its parts.
_MOST_PARTS = 256
_thread_safe: set[Callable[..., Any]] = set()


def thread_safe(getitem: _F) -> _F:
    """Marks a `__getitem__` of framefeed's own that needs no turns. One that overrides it does."""
    _thread_safe.add(getitem)
    return getitem


class _Turn:
    def __init__(self, owner: object) -> None:
        self.owner = owner  # While it lives, no other object gets its id.
        self.lock = threading.RLock()


_turns: weakref.WeakValueDictionary[int, _Turn] = weakref.WeakValueDictionary()
_making = threading.RLock()


def _free_all() -> None:
    """A thread that held a lock at a fork does not exist in the child."""
    global _making
    _making = threading.RLock()
    for turn in _turns.values():
        turn.lock = threading.RLock()


os.register_at_fork(after_in_child=_free_all)


class Turns:
    """The locks of a dataset and of those that it wraps, which all their users share."""

    def __init__(self, dataset: object) -> None:
        owners = _with_wrapped(dataset)
        with _making:
            # All threads take locks in the order of the ids, so that none deadlock.
            self._turns = [_turns.setdefault(key, _Turn(owners[key])) for key in sorted(owners)]

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            for turn in self._turns:
                held.enter_context(turn.lock)
            yield


def _needs_turns(value: object) -> bool:
    getitem = getattr(type(value), "__getitem__", None)
    return getitem is not None and getitem not in _thread_safe


def _with_wrapped(dataset: object) -> dict[int, object]:
    """By id, the dataset and those that its attributes hold, as in Subset and ConcatDataset."""
    found: dict[int, object] = {}
    waiting = [dataset]
    while waiting:
        owner = waiting.pop()
        if id(owner) in found or not _needs_turns(owner):
            continue
        found[id(owner)] = owner
        for value in list(getattr(owner, "__dict__", {}).values()):
            are_parts = isinstance(value, list | tuple) and len(value) <= _MOST_PARTS
            parts = value if are_parts else [value]
            waiting += [part for part in parts if hasattr(part, "__dict__")]
    return found
