"""Refuses other libraries' transforms where they would get a whole sample or a batch."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

from framefeed._errors import ConfigError
from framefeed._lazy_sample import LazySample

_LIBRARIES = ("torchvision", "timm", "albumentations", "kornia", "imgaug")
_REMEDY = (
    "a transform of torchvision or timm can stand in `transforms` itself; call any other in a "
    "function, on a picture that you have made into the tensor or image that it takes"
)


def refuse_foreign(step: Any) -> None:
    """Raises for such a transform, also in a subclass, a partial or a torch module."""
    for part in _parts_of(step):
        kinds = part.__mro__ if isinstance(part, type) else (part, *type(part).__mro__)
        for kind in kinds:
            library = str(getattr(kind, "__module__", "")).partition(".")[0]
            if library in _LIBRARIES:
                name = getattr(part, "__name__", type(part).__name__)
                raise ConfigError(
                    f"{library}'s {name} cannot be a step here, where it would get a dict of NumPy "
                    "arrays; " + _REMEDY
                )


def _parts_of(step: Any) -> Iterator[Any]:
    yield step
    torch = sys.modules.get("torch")
    if isinstance(step, functools.partial):
        yield from _parts_of(step.func)
    elif torch and isinstance(step, torch.nn.Sequential):
        for child in step:
            yield from _parts_of(child)
    elif getattr(step, "__name__", "") in ("__call__", "forward") and hasattr(step, "__self__"):
        yield from _parts_of(step.__self__)


def guard_samples() -> None:
    """Makes torchvision's v2 raise if a function gives it a whole sample, which it would ignore."""
    if "torchvision.transforms.v2" in sys.modules:
        _refuse_flattening()


@functools.cache
def _refuse_flattening() -> None:
    def refuse(*_: Any) -> NoReturn:
        raise ConfigError(f"torchvision would leave a whole sample as it is; {_REMEDY}")

    # v2 looks for pictures by flattening its argument.
    pytree = sys.modules["torch.utils._pytree"]
    with contextlib.suppress(ValueError):  # Another thread has just done it.
        pytree.register_pytree_node(LazySample, refuse, refuse)
