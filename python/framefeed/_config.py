"""Configs as native code takes them, with the Python objects that they hold."""

import contextlib
import contextvars
import json
import os
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from framefeed import _native
from framefeed._arguments import config_text
from framefeed._errors import ConfigError
from framefeed._rows import as_config, rows_of
from framefeed._sources import Path, absolute
from framefeed._user_code import BatchStep, Step, UserDataset

Config: TypeAlias = Path | Mapping[str, Any]

_LIST_PREFIX = "python://"
_lent: contextvars.ContextVar[list[Any]] = contextvars.ContextVar("lent")


class Prepared(NamedTuple):
    """A config that has been read and checked, with its paths made absolute."""

    message: bytes
    objects: list[Any]  # The message refers to them by their numbers.


def prepare(config: Config | Prepared) -> Prepared:
    if isinstance(config, Prepared):
        return config
    if isinstance(config, str | os.PathLike):
        return Prepared(_native.read_config(absolute(config)), [])
    objects: list[Any] = []
    text = config_text(without_objects(config, "", objects))
    return Prepared(_native.parse_config(text, os.getcwd()), objects)


def without_objects(value: Any, key: str, objects: list[Any]) -> Any:
    """Moves the datasets, functions and lists in what a config has under `key` to `objects`."""

    def lend(name: str, adapter: object) -> dict[str, Any]:
        objects.append(adapter)
        return {"name": name, "number": len(objects) - 1}

    is_steps = key in ("transforms", "batch_transforms")
    if is_steps and callable(value):
        if hasattr(value, "_config_for_framefeed"):
            return without_objects(value._config_for_framefeed, key, objects)
        return lend("_Function", (Step if key == "transforms" else BatchStep)(value))
    if key == "dataset":
        value = as_config(value)
    if key == "dataset" and not (isinstance(value, str | None) or hasattr(value, "items")):
        return lend("_Python", UserDataset(value))
    if isinstance(value, list | tuple):
        return [without_objects(item, key, objects) for item in value]
    if not isinstance(value, Mapping):
        return value

    keys = {str(name).lower(): name for name in value}
    result = dict(value)
    rows = value[keys["list"]] if key == "dataset" and "list" in keys else None
    if not isinstance(rows, str | os.PathLike | None):
        result[keys["list"]] = _LIST_PREFIX + str(lend("", rows_of(rows))["number"])
        root = keys.get("root", "root")
        result[root] = result.get(root) or os.getcwd()
    return {
        name: without_objects(item, str(name).lower(), objects) for name, item in result.items()
    }


@contextlib.contextmanager
def lending(objects: list[Any]) -> Iterator[None]:
    """Lets what is made within borrow the objects. The caller keeps them alive while it is used."""
    token = _lent.set(objects)
    try:
        yield
    finally:
        _lent.reset(token)


def borrow(key: str) -> Any:
    """Native code holds only a proxy, so that an object that holds its loader can be collected."""
    number = key.removeprefix(_LIST_PREFIX) if "://" in key else json.loads(key).get("number")
    try:
        return weakref.proxy(_lent.get()[int(number)])
    except (LookupError, TypeError, ValueError) as error:
        raise ConfigError("it refers to a Python object that the config does not hold") from error
