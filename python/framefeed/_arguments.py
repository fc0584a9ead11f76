"""Conversions of what callers pass."""

import json
import operator
import os
import random
from collections.abc import Iterable
from typing import Any, SupportsIndex

from framefeed._errors import ConfigError


def index_list(indices: Iterable[SupportsIndex]) -> list[int]:
    """From a list, range, array or tensor of integers."""
    items = indices.tolist() if hasattr(indices, "tolist") else indices
    return [operator.index(item) for item in items]


def seed_or_fresh(seed: int | None) -> int:
    """Without a seed, draws from `random`, which torch seeds in each of its workers."""
    return random.getrandbits(64) if seed is None else seed % 2**64


def config_text(config: object) -> str:
    """Dicts and lists as JSON, one key to a line so that errors can point at it."""
    return json.dumps(config, ensure_ascii=False, indent=1, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return dict(value.items())
    if isinstance(value, Iterable) and not isinstance(value, set | bytes):
        return list(value)
    raise ConfigError(f"a config cannot hold {value!r}")
