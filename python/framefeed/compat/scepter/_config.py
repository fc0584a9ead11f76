"""scepter's configs."""

import json
import os
import re
from collections.abc import ItemsView, KeysView, Mapping
from typing import Any

from framefeed import _native
from framefeed._errors import ConfigError
from framefeed._sources import Path


class Config:
    """Keys as attributes, with nested maps as configs too.

    In a file, `${VAR}` expands from the environment if it is set, and `_BASE` names a parent file,
    relative to this one, whose keys it overrides.

    Args:
        cfg_dict: The keys and values, if there is no file.
        load: False ignores `cfg_file`.
        cfg_file: A YAML or JSON file.
        logger: Unused.
    """

    def __init__(
        self,
        cfg_dict: "Mapping[str, Any] | Config | None" = None,
        load: bool = True,
        cfg_file: Path | None = None,
        logger: object = None,
    ) -> None:
        values = (
            _read(os.fsdecode(cfg_file), ()) if load and cfg_file is not None else cfg_dict or {}
        )
        for key, value in values.items():
            self[key] = value

    def __getattr__(self, key: str) -> Any:
        raise AttributeError(f"the config has no {key}")

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __setitem__(self, key: str, value: Any) -> None:
        vars(self)[key] = _nested(value)

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __repr__(self) -> str:
        return f"Config({vars(self)!r})"

    def get(self, key: str, default: Any = None) -> Any:
        """A key's value, or `default`."""
        return vars(self).get(key, default)

    def have(self, key: str) -> bool:
        """Whether a key is set."""
        return key in self

    def keys(self) -> KeysView[str]:
        """The keys, so that `dict(config)` works."""
        return vars(self).keys()

    def items(self) -> ItemsView[str, Any]:
        """The keys with their values."""
        return vars(self).items()


def _nested(value: Any) -> Any:
    if isinstance(value, Mapping | Config):
        return Config(value)
    if isinstance(value, list):
        return [_nested(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d*)?[eE][-+]\d+", value):
        return float(value)
    return value


def _read(path: str, children: tuple[str, ...]) -> dict[str, Any]:
    if os.path.realpath(path) in children:
        raise ConfigError(f"{path}: it is its own _BASE")
    values = _expanded(json.loads(_native.read_yaml_as_json(path)))
    if not isinstance(values, dict):
        raise ConfigError(f"{path}: a config must have keys with values")
    base = values.pop("_BASE", None)
    if base is None:
        return values
    if not isinstance(base, str):
        raise ConfigError(f"{path}: _BASE must be one path")
    parent = _read(os.path.join(os.path.dirname(path), base), (*children, os.path.realpath(path)))
    return _merged(parent, values)


# After parsing, so that a variable's value is only ever text.
def _expanded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)\}", lambda found: os.environ.get(found[1], found[0]), value)
    return value


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    both = [
        key for key in child if isinstance(child[key], dict) and isinstance(parent.get(key), dict)
    ]
    return parent | child | {key: _merged(parent[key], child[key]) for key in both}
