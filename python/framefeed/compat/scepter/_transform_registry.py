"""TRANSFORMS, and the transforms that hold others."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from framefeed._errors import ConfigError
from framefeed.compat.scepter._config import Config
from framefeed.compat.scepter._pending import rendered
from framefeed.compat.scepter._registry import Registry
from framefeed.compat.scepter._step import ConfigLike, Item, Step


class TransformRegistry(Registry):
    """Builds transforms from configs."""

    def build(self, cfg: Any, logger: Any = None) -> Callable[[Item], Any]:
        """From a config or dict with a NAME, or from a list of them. None gives Identity."""
        if cfg is None or isinstance(cfg, list | tuple):
            if not cfg:
                return Identity()
            return (
                self.build(cfg[0], logger)
                if len(cfg) == 1
                else Compose({"TRANSFORMS": cfg}, logger)
            )
        if not isinstance(cfg, Mapping | Config):
            raise TypeError(f"a transform is a config or a list of them, not {type(cfg).__name__}")
        if "NAME" not in cfg:
            raise KeyError(f"a transform needs a NAME: {cfg}")
        entry = self._find(cfg["NAME"])
        try:
            made: Callable[[Item], Any] = entry(copy.deepcopy(Config(cfg)), logger=logger)
        except Exception as error:
            if entry is Compose:
                raise
            raise ConfigError(f"cannot make {cfg['NAME']}: {error}") from error
        return made

    def get_config_template(self, name: str) -> str:
        """The template of the class of that name."""
        return str(self._find(name).get_config_template())

    def _find(self, name: str) -> Any:
        entry = self.get(name)
        if entry is None:
            raise KeyError(f"{name!r} is not in {self}")
        return entry


TRANSFORMS = TransformRegistry("TRANSFORMS")


@TRANSFORMS.register_class()
class Identity(Step):
    """Changes nothing."""

    def _defer(self, item: Item) -> Item:
        return item


@TRANSFORMS.register_class()
class Compose(Step):
    """Applies TRANSFORMS in order. Built-in neighbours fold, so that pixels are touched once."""

    _in_place = False

    def __init__(self, cfg: ConfigLike, logger: Any = None) -> None:
        super().__init__(cfg, logger)
        if "TRANSFORMS" not in self._options:
            raise ConfigError("Compose needs TRANSFORMS")
        steps = self._options.pop("TRANSFORMS")
        self.transforms = [
            TRANSFORMS.build(step, logger)
            for step in (steps if isinstance(steps, list | tuple) else [steps])
        ]

    def _open(self) -> None:
        """Each step opens its own transform."""

    def __call__(self, item: Item) -> Any:
        # The last step may be a user's, which returns anything.
        result = self._defer(dict(item))
        return rendered(result) if type(result) is dict else result

    def _defer(self, item: Item) -> Item:
        for step in self.transforms:
            if isinstance(step, Step) and type(step).__call__ in (Step.__call__, Compose.__call__):
                item = step._defer(dict(item))
            else:
                item = step(rendered(item) if type(item) is dict else item)
        return item
