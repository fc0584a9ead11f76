"""Users' datasets and functions, in the forms that native threads call."""

import functools
import inspect
import json
import os
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from framefeed._convert.in_python import InPython
from framefeed._errors import ConfigError
from framefeed._foreign_samples import as_fields, photo_file_of
from framefeed._foreign_steps import guard_samples, refuse_foreign
from framefeed._lazy_sample import LazySample
from framefeed._lists import gather_lists, spread_lists
from framefeed._rows import declared_classes
from framefeed._turns import Turns


def arguments_of(function: Callable[..., Any]) -> int:
    """How many positional arguments it needs, or takes up to one called `rng`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions have no signature.
        return 1
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    wanted = [n for n, p in enumerate(positional, 1) if p.default is p.empty or p.name == "rng"]
    return max(wanted, default=1)


def _as_dict(result: object, demand: str) -> dict[str, Any]:
    if not isinstance(result, Mapping):
        raise TypeError(f"{demand}, not {type(result).__name__}")
    return result.as_it_is() if isinstance(result, LazySample) else dict(result)


class UserFunction:
    """A function of (data), (data, rng) or (data, options, rng)."""

    def __init__(self, function: Callable[..., Any], arguments: int | None = None) -> None:
        refuse_foreign(function)
        self._function = function
        self._arguments = arguments or arguments_of(function)
        if self._arguments > 3:
            raise ConfigError(f"{function!r} must take (sample) or (sample, rng)")

    def _call(self, data: object, options: str, seed: int) -> Any:
        if self._arguments == 1:
            return self._function(data)
        rng = np.random.default_rng(seed)
        if self._arguments == 2:
            return self._function(data, rng)
        return self._function(data, json.loads(options), rng)


class Step(UserFunction):
    """A transform."""

    def __call__(self, sample: dict[str, Any], options: str, seed: int) -> dict[str, Any]:
        guard_samples()
        # Another library's step takes one picture at a time, so each item stays a field.
        lists = {} if isinstance(self._function, InPython) else gather_lists(sample)
        result = self._call(LazySample(sample), options, seed)
        fields = _as_dict(result, "a transform must return the sample")
        spread_lists(fields, lists)
        return fields


def python_steps_among(objects: list[Any]) -> int:
    """How many transforms a config's Python objects run."""
    functions = [lent._function for lent in objects if isinstance(lent, Step)]
    return sum(len(f.listed) if isinstance(f, InPython) else 1 for f in functions)


class BatchStep(UserFunction):
    """A batch transform."""

    def __call__(self, batch: dict[str, Any], seed: int) -> dict[str, Any]:
        result = _as_dict(self._call(batch, "{}", seed), "a batch transform must return the batch")
        return {
            key: np.asarray(value) if isinstance(value, int | float | np.generic) else value
            for key, value in result.items()
        }


class UserDataset:
    """An object with `__len__`, and `get(index, rng)` or `__getitem__`."""

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset
        get = getattr(dataset, "get", None)
        self._has_get = callable(get) and arguments_of(get) == 2
        if not isinstance(dataset, Sized) or not (self._has_get or hasattr(dataset, "__getitem__")):
            raise ConfigError(
                f"the dataset {self.name()} needs __len__, and get(index, rng) or __getitem__"
            )

    def __getstate__(self) -> dict[str, Any]:
        return {"_dataset": self._dataset, "_has_get": self._has_get}

    @functools.cached_property
    def _turns(self) -> Turns:
        return Turns(self._dataset)

    @functools.cached_property
    def _first_size(self) -> int:
        return len(self._dataset)

    def name(self) -> str:
        return type(self._dataset).__name__

    def size(self) -> int:
        return self._first_size

    def check_size(self) -> None:
        """An epoch's order is for the samples that there were at the start."""
        if len(self._dataset) != self.size():
            raise ConfigError(
                f"the dataset {self.name()} had {self.size()} samples when its loader was made, "
                f"and now has {len(self._dataset)}; make a new loader"
            )

    def load(self, index: int, seed: int, copy: Callable[[dict[str, Any]], None]) -> None:
        """The sample is copied within its turn, as `__getitem__` may use its arrays again."""
        if self._has_get:
            copy(self._fields_of(self._dataset.get(index, np.random.default_rng(seed))))
        elif photo := photo_file_of(self._dataset, index):
            copy(photo)
        else:
            with self._turns.held():
                copy(self._fields_of(self._dataset[index]))

    def _fields_of(self, sample: object) -> dict[str, Any]:
        demand = "a dataset must give a picture with its target, or a dict of fields"
        return _as_dict(as_fields(sample, self._dataset), demand)

    def classes(self) -> list[str]:
        classes = getattr(self._dataset, "classes", declared_classes(self._dataset))
        return [str(name) for name in classes] if isinstance(classes, list | tuple) else []

    def paths(self) -> Iterator[str]:
        paths = self._column("paths")
        return (os.fspath(path) for path in paths if isinstance(path, str | os.PathLike))

    def labels(self) -> list[int]:
        for name in ("labels", "targets"):
            labels = list(self._column(name))
            if labels and np.isscalar(np.asarray(labels[0])[()]):
                return list(map(int, self._numbered(np.asarray(labels))))
        return []

    def _numbered(self, labels: NDArray[Any]) -> NDArray[Any]:
        kind = labels.dtype.kind
        if kind in "iub" or (kind == "f" and np.all(labels == labels.round())):
            return labels
        names, numbers = np.unique(labels, return_inverse=True)
        places = {name: place for place, name in enumerate(self.classes())}
        if all(name in places for name in names):
            return np.array([places[name] for name in names])[numbers]
        return numbers

    def numbers(self, name: str) -> list[float]:
        numbers = []
        for index, value in enumerate(self._column(name)):
            try:
                numbers.append(float(value))
            except (TypeError, ValueError):
                raise ConfigError(
                    f"{self.name()}.{name}[{index}] is {reprlib.repr(value)}, which is not a number"
                ) from None
        if not numbers:
            raise ConfigError(
                f"{self.name()} has no attribute {name} with a number for each sample; give it a "
                f"list or array of {self.size()} numbers"
            )
        return numbers

    def _column(self, name: str) -> Any:
        """An attribute if it has a value for each sample, and otherwise nothing."""
        values = getattr(self._dataset, name, None)
        fits = isinstance(values, Sized) and not isinstance(values, str | Mapping)
        return values if fits and len(values) == self.size() else ()  # type: ignore[arg-type]
