"""Configs as native code takes them, with the Python objects that they hold."""

import contextlib
import contextvars
import json
import os
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias, Unpack

from framefeed import _native
from framefeed._arguments import config_text
from framefeed._collate import Collate
from framefeed._config_keys import ConfigKeys
from framefeed._convert.conversion import with_twins
from framefeed._errors import ConfigError
from framefeed._keywords import shows_config_keys
from framefeed._rows import as_config, rows_of
from framefeed._sources import Path, absolute
from framefeed._user_code import BatchStep, Step, UserDataset
from framefeed.options import Options

_LIST_PREFIX = "python://"
_lent: contextvars.ContextVar[list[Any]] = contextvars.ContextVar("lent")


class Prepared(NamedTuple):
    """A config that has been read and checked, with its paths made absolute."""

    message: bytes
    objects: list[Any]  # The message refers to them by their numbers.


class Config:
    """A config that has been read and checked, to save or to give to a loader. It opens no dataset.

    Two are equal if they give the same keys the same values, however those were written. Relative
    paths are made absolute at once.

    Args:
        config: A YAML, JSON or text proto file, a dict, or another Config.
        **keys: Any of `ConfigKeys`. Each replaces that key of `config`, and None removes it.
    """

    @shows_config_keys
    def __init__(self, config: "ConfigLike | None" = None, **keys: Unpack[ConfigKeys]) -> None:
        self._prepared = prepare(config, keys)

    def __eq__(self, other: object) -> bool:
        return self._prepared == other._prepared if isinstance(other, Config) else NotImplemented

    def __repr__(self) -> str:
        return _native.without_secrets(_native.config_yaml(self._prepared.message)).rstrip()

    def save(self, path: Path) -> None:
        """Writes it as a YAML file, which `Config(path)` reads back as an equal config.

        Paths within the file's folder become relative, so that the folder can move. URLs keep their
        passwords and signatures. A config that holds a Python object raises ConfigError.
        """
        if not os.fsdecode(path).lower().endswith((".yaml", ".yml")):
            raise ConfigError(f"a config is saved as YAML, so '{path}' must end in .yaml or .yml")
        _native.save_config(self._prepared.message, absolute(path))


ConfigLike: TypeAlias = Path | Mapping[str, Any] | Config


def config_of(prepared: Prepared) -> Config:
    config = Config.__new__(Config)
    config._prepared = prepared
    return config


def prepare(
    config: ConfigLike | Prepared | None, keys: Mapping[str, Any] | None = None
) -> Prepared:
    """`keys` replace the config's own."""
    keys = keys or {}
    if isinstance(config, Config):
        config = config._prepared
    elif isinstance(config, str | os.PathLike):
        config = Prepared(_native.read_config(absolute(config)), [])
    if isinstance(config, Prepared):
        return _with_keys(config, keys) if keys else config
    if config is None:
        return _parsed(keys, [])
    if isinstance(config, Options) or not hasattr(config, "items"):
        raise ConfigError(
            f"a config is a file, a dict or a Config, not {type(config).__name__}; give its parts "
            "as keywords, as in Loader(dataset=..., transforms=[...])"
        )
    replaced = {key.lower() for key in keys}
    kept = {key: value for key, value in config.items() if str(key).lower() not in replaced}
    return _parsed({**kept, **keys}, [])


def _parsed(config: Mapping[str, Any], objects: list[Any]) -> Prepared:
    plain = without_objects(config, "", objects)
    for key, function in config.items():
        if str(key).lower() == "collate" and function is not None:
            objects.append(Collate(function))
            plain[key] = {"name": "_Function", "number": len(objects) - 1}
    text = config_text(plain)
    return Prepared(_native.parse_config(text, os.getcwd()), objects)


def _with_keys(config: Prepared, keys: Mapping[str, Any]) -> Prepared:
    keys = {key.lower(): value for key, value in keys.items()}
    # Only a whole config can be parsed, so any dataset stands in for the one that `config` has.
    changes = _parsed({"dataset": "_Python", **keys}, list(config.objects))
    message = _native.with_keys_of(config.message, changes.message, list(keys))
    return changes._replace(message=message)


def without_objects(value: Any, key: str, objects: list[Any]) -> Any:
    """Moves the datasets, functions and lists in what a config has under `key` to `objects`."""

    def lend(name: str, adapter: object) -> dict[str, Any]:
        objects.append(adapter)
        return {"name": name, "number": len(objects) - 1}

    if isinstance(value, type) and issubclass(value, Options):
        raise ConfigError(f"{key} has the class {value.__name__}; write {value.__name__}(...)")
    is_steps = key in ("transforms", "batch_transforms")
    value = with_twins(value) if key == "transforms" else value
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
