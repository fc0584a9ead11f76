"""Lists of pictures on their way to a Python step and back.

Native code has an empty list under `images`, and its items as the fields `images[0]`, `images[1]`
and so on. A step sees one list, whose pictures are decoded when it first reads that.
"""

import itertools
from typing import Any

from framefeed._errors import ConfigError
from framefeed._foreign_samples import as_picture, listed_pictures
from framefeed._lazy_sample import UnreadList
from framefeed._native import Unread


def gather_lists(fields: dict[str, Any]) -> dict[str, UnreadList]:
    """Moves the items into their lists, and returns those."""
    lists = {}
    for key in [key for key, value in fields.items() if type(value) is list and not value]:
        item_keys = (f"{key}[{number}]" for number in itertools.count())
        if items := [fields.pop(k) for k in itertools.takewhile(fields.__contains__, item_keys)]:
            lists[key] = fields[key] = UnreadList(items)
    return lists


def spread_lists(fields: dict[str, Any], lists: dict[str, UnreadList]) -> None:
    """The inverse, for what a step returns. `lists` are those that it was given."""
    returned = {}
    for key, given in lists.items():
        if fields.get(key) is given:
            returned[key] = given.items
        elif isinstance(fields.get(key), list | tuple):
            returned[key] = list(fields[key])
    for key in returned:
        if fields[key] is not lists[key] and any(map(_is_picture, lists[key].items)):
            returned[key] = _follow_changes(key, returned, lists, fields)
    for key, items in returned.items():
        fields[key] = []
        fields.update({f"{key}[{number}]": item for number, item in enumerate(items)})


def _is_picture(value: object) -> bool:
    return isinstance(value, Unread) and value.facts()["kind"] == "picture"


def _follow_changes(
    key: str, returned: dict[str, list[Any]], lists: dict[str, UnreadList], fields: dict[str, Any]
) -> list[Any]:
    """The items of a list that a step may have reordered, shortened or added to.

    Lists named after it, such as `videos_frame_times`, follow unless the step has changed them.
    """
    given = lists[key]
    items = listed_pictures(returned[key]) or returned[key]
    places = {id(array): place for place, array in enumerate(given.as_read)}
    # A new array is the edited item of its place, as long as the list has kept its length.
    keeps_length = len(items) == len(given.items)
    origins = [
        places.get(id(item), place if keeps_length and hasattr(item, "shape") else None)
        for place, item in enumerate(items)
    ]
    if origins == list(range(len(given.items))):
        return items
    left = {f"{key}[{n}]" for n in range(len(given.items)) if origins[n : n + 1] != [n]}
    _check_annotations_were_read(key, left, fields)
    for name, others in lists.items():
        is_named_after = name.startswith(f"{key}_") and not any(map(_is_picture, others.items))
        if is_named_after and name in returned and others.is_unchanged(returned[name]):
            old = returned[name]
            returned[name] = [old[n] if n is not None and n < len(old) else None for n in origins]
    return [
        as_picture(item) if origin != place and getattr(item, "ndim", 0) > 2 else item
        for place, (item, origin) in enumerate(zip(items, origins, strict=True))
    ]


def _check_annotations_were_read(key: str, left: set[str], fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        for item in value.items if isinstance(value, UnreadList) else [value]:
            if isinstance(item, Unread) and item.facts().get("picture") in left:
                raise ConfigError(
                    f"a Python step moved or dropped items of '{key}' and left their '{name}' "
                    "behind; remove that, or give it anew with its picture's new key"
                )
