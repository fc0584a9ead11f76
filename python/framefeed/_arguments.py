"""Conversions of what callers pass."""

import json
import operator
import os
import random
from collections.abc import Iterable
from typing import Any, SupportsIndex

from framefeed._errors import ConfigError, OutOfRangeError


def as_index(value: SupportsIndex) -> int:
    """Any integer that native code can hold."""
    number = operator.index(value)
    if not -(2**63) <= number < 2**63:
        raise OutOfRangeError(f"{number} is out of range, as it does not fit in 64 bits")
    return number


def index_list(indices: Iterable[SupportsIndex]) -> list[int]:
    """From a list, range, array or tensor of integers."""
    items = indices.tolist() if hasattr(indices, "tolist") else indices
    return [as_index(item) for item in items]


def seed_or_fresh(seed: int | None) -> int:
    """Without a seed, draws from `random`, which torch seeds in each of its workers."""
    return random.getrandbits(64) if seed is None else seed % 2**64


def config_text(config: object) -> str:
    """Dicts and lists as one line of JSON, so that errors name a key's path and no line."""
    return json.dumps(config, ensure_ascii=False, default=_plain)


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
