"""The datasets, samplers, orders and transforms that configs can name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from framefeed import _native
from framefeed._arguments import config_text, seed_or_fresh
from framefeed._config import lending, without_objects
from framefeed._user_code import Step

__all__ = ["Sampler", "Transform", "names", "register_transform", "schema", "template"]

_Function: TypeAlias = Callable[
    [dict[str, Any], dict[str, Any], np.random.Generator], Mapping[str, Any]
]
_F = TypeVar("_F", bound=_Function)

_python_transforms: dict[str, _Function] = {}


def names(
    kind: Literal["dataset", "sampler", "order", "transform", "batch transform"],
) -> list[str]:
    """The registered names of one kind, sorted."""
    return _native.names(kind)


def template(name: str) -> str:
    """A component's options as commented YAML, at their defaults."""
    return _native.template(name)


def schema() -> str:
    """What `framefeed schema` prints, with the transforms that Python has registered so far."""
    return _native.schema()


@overload
def register_transform(name: str) -> Callable[[_F], _F]: ...
@overload
def register_transform(name: str, function: _F) -> _F: ...
def register_transform(name: str, function: _F | None = None) -> Any:
    """Lets configs name a Python callable as a transform. It also works as a decorator.

    The callable gets (sample, options, rng) and returns the sample. `sample` is a dict of arrays,
    numbers and `meta`; `options` has the config's other keys; and `rng` is a NumPy generator seeded
    for this sample. Worker threads call it, several at once. A name that is taken is replaced.
    """
    if function is None:
        return lambda decorated: register_transform(name, decorated)

    _native.register_transform(name, Step(function, arguments=3))
    _python_transforms[name] = function
    return function


class Transform:
    """A transform or a list of them, as a config writes it, to call on a dict of arrays.

    `video` and `image` count as pictures, as does any array that an `input_key` names: uint8 with
    the channels last, or float32 with the channels first. `boxes`, `masks` and `keypoints` move
    with them. Fields may also be a Clip, Image, Boxes, Masks, Keypoints or Rows.
    """

    def __init__(self, config: Mapping[str, Any] | Sequence[Any] | str) -> None:
        self._config_for_framefeed = config
        self._objects: list[Any] = []
        text = config_text(without_objects(config, "transforms", self._objects))
        with lending(self._objects):
            self._transform = _native.Transform(text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Transform, (self._config_for_framefeed,)

    def __call__(self, sample: Mapping[str, Any], seed: int | None = None) -> dict[str, Any]:
        """A new sample. Without a seed, each call draws anew."""
        return self._transform.apply(dict(sample), seed_or_fresh(seed))


class Sampler:
    """A frame sampler, as a config writes it."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self._config = config
        self._sampler = _native.Sampler(config_text(config))

    def __reduce__(self) -> tuple[Any, ...]:
        return Sampler, (self._config,)

    def __call__(
        self, length: int, fps: float, clip: int = 0, seed: int | None = None
    ) -> NDArray[np.int64]:
        """The frames of one clip from a video of `length` frames."""
        return np.array(self._sampler.sample(length, fps, clip, seed_or_fresh(seed)), np.int64)
