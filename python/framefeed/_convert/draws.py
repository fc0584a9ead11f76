"""Makes a step that draws from global generators draw from its sample's seed."""

import contextlib
import os
import random
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

_TAKE_A_GENERATOR = {
    *(torch.rand, torch.randn, torch.randint, torch.randperm, torch.normal, torch.poisson),
    *(torch.bernoulli, torch.multinomial, torch._sample_dirichlet),
    *(torch.Tensor.uniform_, torch.Tensor.normal_, torch.Tensor.random_, torch.Tensor.bernoulli_),
}
# These take a generator only in recent releases of torch.
_FILLED_BY = {torch.rand_like: torch.Tensor.uniform_, torch.randn_like: torch.Tensor.normal_}

_turn = threading.RLock()


def _free_turn() -> None:
    """A thread that held the lock at a fork does not exist in the child."""
    global _turn
    _turn = threading.RLock()


os.register_at_fork(after_in_child=_free_turn)


class TorchDraws(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Gives torch's random functions a generator of their own, on this thread alone."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._generator = torch.Generator().manual_seed(seed)

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if function in _FILLED_BY and "generator" not in kwargs:
            function, args, kwargs = _FILLED_BY[function], [torch.empty_like(*args, **kwargs)], {}
        if function in _TAKE_A_GENERATOR and kwargs.get("generator") is None:
            kwargs = kwargs | {"generator": self._generator}
        return function(*args, **kwargs)


@contextlib.contextmanager
def global_draws(seed: int) -> Iterator[None]:
    """Seeds `random` and `numpy.random`, and restores them. Threads must take turns for that."""
    with _turn:
        states = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(divmod(seed, 2**32))
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])
