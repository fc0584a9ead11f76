"""Finds COCO's RLEs in lists. The native code checks and decodes their runs."""

import operator
from collections.abc import Mapping
from typing import Any

from framefeed._errors import ConfigError

Rle = tuple[int, int, bytes | list[int]]  # The height, the width and the counts.

_LARGEST = 2**31 - 1


def _is_list(value: Any) -> bool:
    holds_objects = getattr(value, "dtype", None) == "O" and value.ndim > 0
    return isinstance(value, list | tuple) or holds_objects


def are_rles(value: Any) -> bool:
    """Whether it is an RLE, or lists of those. An empty list for each frame counts too."""
    if not _is_list(value):
        return isinstance(value, Mapping) and "counts" in value
    if len(value) == 0:
        return False
    entries = value[0] if _is_list(value[0]) else value
    return len(entries) == 0 or entries[0] is None or isinstance(entries[0], Mapping)


def _rle(entry: Any, place: str) -> Rle | None:
    if entry is None:
        return None
    try:
        height, width = map(operator.index, entry["size"])
        counts = entry["counts"]
        if isinstance(counts, str):
            counts = counts.encode()
        if not isinstance(counts, bytes):
            counts = list(map(operator.index, counts))
    except (TypeError, LookupError, ValueError):
        raise ConfigError(
            f"masks{place} is no RLE, which is a dict with a `size` of a height and a width, and "
            "`counts` of text or whole numbers; polygons become RLEs with pycocotools' frPyObjects"
        ) from None
    if max(map(abs, [height, width, *(() if isinstance(counts, bytes) else counts)])) > _LARGEST:
        raise ConfigError(f"the RLE masks{place} has a number beyond {_LARGEST}")
    return height, width, counts


def flattened(value: Any) -> tuple[list[Rle | None], list[int]]:
    """The RLEs in a row, and the lengths of the lists that they came in."""
    if not _is_list(value):
        return [_rle(value, "")], []
    if not _is_list(value[0]):
        return [_rle(entry, f"[{number}]") for number, entry in enumerate(value)], [len(value)]
    objects = len(value[0])
    rles = []
    for time, entries in enumerate(value):
        if not _is_list(entries) or len(entries) != objects:
            raise ConfigError(
                f"masks[{time}] must list {objects} objects as masks[0] does, with None for each "
                "that is absent"
            )
        rles += [_rle(entry, f"[{time}][{number}]") for number, entry in enumerate(entries)]
    return rles, [len(value), objects]
