"""What all of scepter's transform classes share."""

import json
import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, TypeAlias

from framefeed import _native
from framefeed._arguments import config_text, seed_or_fresh
from framefeed.compat._reopening import Reopening
from framefeed.compat.scepter._config import Config
from framefeed.compat.scepter._pending import Pending, rendered

Item: TypeAlias = dict[str, Any]
ConfigLike: TypeAlias = Config | Mapping[str, Any]


class Step(Reopening):
    """A transform over the native one of the same name."""

    _native_attribute = "_transform"
    # Where scepter's defaults differ from the native ones.
    _defaults: ClassVar[dict[str, Any]] = {}
    _in_place: ClassVar[bool] = True

    def __init__(self, cfg: ConfigLike | None = None, logger: Any = None) -> None:
        name = self._native_name()
        known = {key[0].upper() for key in _native.describe(name)[1]}
        given = {key.upper(): value for key, value in (cfg or {}).items() if value is not None}
        for key in sorted(given.keys() - known - {"NAME"}):
            warnings.warn(f"{name} ignores the unknown key {key}", stacklevel=2)
        self._options = self._defaults | {key: given[key] for key in given.keys() & known}
        self._open()

    def _open(self) -> None:
        self._transform = _native.Transform(
            config_text(self._options | {"NAME": self._native_name()})
        )

    def __call__(self, item: Item) -> Item:
        result = rendered(self._defer(dict(item)))
        if not self._in_place:
            return result
        item.update(result)
        return item

    def _defer(self, item: Item) -> Item:
        """Applies the step, but may leave pictures pending. It may change `item`."""
        result = self._transform.apply_deferred(item, seed_or_fresh(None))
        meta = _in_order_of(item.get("meta", {}), result.pop("meta"))
        if meta or item.get("meta") == {}:
            result["meta"] = meta
        return _in_order_of(item, result)

    def _keys(self, option: str) -> list[str]:
        keys = self._options[option]
        return [keys] if isinstance(keys, str) else list(keys)

    @classmethod
    def _native_name(cls) -> str:
        """A user's subclass has another name."""
        return next(
            base.__name__ for base in cls.__mro__ if base.__module__.startswith("framefeed.")
        )

    @classmethod
    def get_config_template(cls) -> str:
        """Valid YAML with every key at its default, under a comment."""
        summary, keys = _native.describe(cls._native_name())
        lines = [f"# {cls.__name__}: {summary}", "TRANSFORM:", f"  - NAME: {cls.__name__}"]
        for name, comment, kind, default, example in keys:
            key = name.upper()
            if key in cls._defaults:
                default = json.dumps(cls._defaults[key])
                comment = comment.split(" By default")[0]
            lines.append(f"    # {key}: {comment} Type: {kind}. Default: {default or 'none'}.")
            lines.append(f"    {key}: {default}" if default else f"    # {key}: {example}")
        return "\n".join(lines) + "\n"


class PictureStep(Step):
    """A step that reads the pictures of INPUT_KEY and writes those of OUTPUT_KEY."""

    _defaults: ClassVar[dict[str, Any]] = {
        "INPUT_KEY": "img",
        "OUTPUT_KEY": "img",
        "BACKEND": "pillow",
    }
    _checks_backend: ClassVar[bool] = True
    _channels_first: ClassVar[bool] = False

    def _defer(self, item: Item) -> Item:
        inputs = {
            key: Pending.of(item[key], key, self._channels_first)
            for key in self._keys("INPUT_KEY")
            if key in item
        }
        backend = self._options["BACKEND"].lower()
        for key, pending in inputs.items():
            if self._checks_backend and pending.backend != backend:
                raise TypeError(
                    f"{type(self).__name__} has BACKEND {backend}, but {key!r} is of "
                    f"{pending.backend}'s type"
                )
        result = super()._defer(item | {key: pending.picture for key, pending in inputs.items()})
        pictures = [result[key] for key in self._keys("OUTPUT_KEY")]
        result.update((key, item[key]) for key in inputs)
        for source, key, picture in zip(
            self._keys("INPUT_KEY"), self._keys("OUTPUT_KEY"), pictures, strict=True
        ):
            result[key] = self._result(picture, inputs[source])
        return result

    def _result(self, picture: _native.Picture, source: Pending) -> Pending:
        return Pending(picture, source.backend, source.leading, source.channels_last)


class VideoStep(PictureStep):
    """A step on a clip, which may be an array or a tensor."""

    _defaults: ClassVar[dict[str, Any]] = {
        "INPUT_KEY": "video",
        "OUTPUT_KEY": "video",
        "BACKEND": "torchvision",
    }
    _checks_backend = False


def _in_order_of(before: Item, after: Item) -> Item:
    return {key: after[key] for key in before if key in after} | after
