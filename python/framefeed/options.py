"""The bases of the typed classes, and the types of what may stand in a component's place."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias, TypeVar

import numpy as np

from framefeed._fields import Clip, Image

__all__ = [
    "BatchTransformLike",
    "BatchTransformOptions",
    "CollatorLike",
    "DatasetLike",
    "DatasetOptions",
    "Options",
    "OrderLike",
    "OrderOptions",
    "SamplerLike",
    "SamplerOptions",
    "TableLike",
    "TransformLike",
    "TransformOptions",
]


class Options(Mapping[str, Any]):
    """A part of a config. It is the mapping that a config writes, and goes wherever that does.

    The mapping has only the arguments that were given, since some defaults depend on other keys.
    Each argument is also an attribute, which has its default if it was not given.
    """

    _defaults: ClassVar[dict[str, Any]] = {}
    _given: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self._given[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __repr__(self) -> str:
        given = (f"{key}={value!r}" for key, value in self.items() if key in self._defaults)
        return f"{type(self).__qualname__}({', '.join(given)})"

    # A type checker that saw these methods would accept any misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, key):
            self._check_key(key)
            return self._given.get(key, self._defaults[key])

        def __setattr__(self, key, value):
            if key.startswith("_"):
                super().__setattr__(key, value)
            else:
                self._check_key(key)
                # A shallow copy shares the old dict.
                self._given = self._given | {key: value}

    def _check_key(self, key: str) -> None:
        if key not in self._defaults:
            raise AttributeError(f"{type(self).__qualname__} has no option '{key}'")


class DatasetOptions(Options):
    """The base of the classes in `framefeed.datasets`."""


class SamplerOptions(Options):
    """The base of the classes in `framefeed.samplers`."""


class OrderOptions(Options):
    """The base of the classes in `framefeed.orders`."""


class TransformOptions(Options):
    """The base of the classes in `framefeed.transforms`."""


class BatchTransformOptions(Options):
    """The base of the classes in `framefeed.batch_transforms`."""


class _Pixels(Protocol):
    """An array, a tensor or a PIL image."""

    @property
    def size(self) -> object: ...


# A text is no sample, so neither a path nor a dict of texts passes for a dataset.
_Sample: TypeAlias = Mapping[str, Any] | tuple[Any, ...] | list[Any] | _Pixels | Image | Clip


# The protocols ask for no `__len__`, as torch's Dataset declares none.
class _Indexed(Protocol):
    def __getitem__(self, index: int, /) -> _Sample: ...


class _Drawing(Protocol):
    def get(self, index: int, rng: np.random.Generator, /) -> _Sample: ...


_Step: TypeAlias = TransformOptions | Callable[..., object]

DatasetLike: TypeAlias = DatasetOptions | _Indexed | _Drawing
"""A class of `framefeed.datasets`, or an object with `__getitem__(index)` or `get(index, rng)`."""

SamplerLike: TypeAlias = SamplerOptions
"""A class of `framefeed.samplers`."""

OrderLike: TypeAlias = OrderOptions
"""A class of `framefeed.orders`."""

TransformLike: TypeAlias = _Step | Sequence[_Step]
"""A class of `framefeed.transforms`, a function, another library's transform, or a list of them."""

BatchTransformLike: TypeAlias = BatchTransformOptions | Callable[..., object]
"""A class of `framefeed.batch_transforms`, or a function."""

CollatorLike: TypeAlias = Callable[..., object]
"""A function of a list of samples, and of a generator if it has a second parameter."""

TableLike: TypeAlias = Iterable[Any] | Sized
"""Rows, a dict of columns, or a table of pandas, Polars or Arrow."""

_Class = TypeVar("_Class", bound=type[Options])


def _keeps_arguments(cls: _Class) -> _Class:
    """Makes a generated class's constructor, which is only a signature, keep what it is given."""
    declared = cls.__init__
    _, *parameters = inspect.signature(declared).parameters.values()
    cls._defaults = {parameter.name: parameter.default for parameter in parameters}
    # A class that derives from Options itself is a nested message, which has no name.
    name = {} if cls.__base__ is Options else {"name": cls.__name__}

    @functools.wraps(declared)
    def keep(self: Options, /, *arguments: Any, **keywords: Any) -> None:
        declared(self, *arguments, **keywords)  # It raises for arguments that do not fit.
        self._given = name | dict(zip(cls._defaults, arguments, strict=False)) | keywords

    cls.__init__ = keep  # type: ignore[assignment, method-assign]
    return cls
