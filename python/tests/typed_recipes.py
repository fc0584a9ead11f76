"""The recipes, rewritten as a user would write them with the typed classes."""

import inspect
import re
from pathlib import Path

import yaml

import framefeed

ROOT = Path(__file__).parents[2]
RECIPES = sorted(ROOT.glob("examples/recipes/*.yaml"))
MODULES = {
    "dataset": framefeed.datasets,
    "sampler": framefeed.samplers,
    "order": framefeed.orders,
    "transform": framefeed.transforms,
    "batch transform": framefeed.batch_transforms,
}


def source_of(recipe):
    """An expression that needs only `import framefeed`."""
    return _call(framefeed.Config, yaml.safe_load(recipe.read_text()))


def _call(cls, keys):
    parameters = inspect.signature(cls).parameters
    owner = framefeed if cls is framefeed.Config else cls
    arguments = (
        f"{key}={_value(value, key, str(parameters[key].annotation), owner)}"
        for key, value in keys.items()
    )
    return f"{cls.__module__}.{cls.__qualname__}({', '.join(arguments)})"


def _value(value, key, annotation, owner):
    if isinstance(value, list):
        return f"[{', '.join(_value(item, key, annotation, owner) for item in value)}]"
    if module := MODULES.get(key.replace("_", " ").removesuffix("s")):
        keys = {"name": value} if isinstance(value, str) else dict(value)
        return _call(getattr(module, keys.pop("name")), keys)
    if isinstance(value, dict) and "Mapping" not in annotation:
        return _call(getattr(owner, re.match(r"\w+", annotation)[0]), value)
    return repr(value)
