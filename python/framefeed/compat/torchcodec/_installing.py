"""Taking torchcodec's place in a process."""

import importlib.metadata
import sys
from typing import Any

VERSION = "1.0.0"
_NAME = "torchcodec"


class _Distribution(importlib.metadata.Distribution):
    def read_text(self, filename: str) -> str | None:
        return f"Name: {_NAME}\nVersion: {VERSION}\n" if filename == "METADATA" else None

    def locate_file(self, path: Any) -> Any:
        return path


class _Finder(importlib.metadata.DistributionFinder):
    """Answers `importlib.metadata.version("torchcodec")`."""

    def find_spec(self, *arguments: Any) -> None:
        return None

    def find_distributions(self, context: Any = None) -> list[importlib.metadata.Distribution]:
        return [_Distribution()] if context and context.name == _NAME else []


def install() -> None:
    """Makes imports of torchcodec, `find_spec` and `importlib.metadata` give this package.

    A module that has already imported the real one keeps it.
    """
    for name in list(sys.modules):
        if name.partition(".")[0] == _NAME:
            del sys.modules[name]
    sys.modules[_NAME] = package = sys.modules[__name__.rpartition(".")[0]]
    for part in ("decoders", "encoders", "samplers", "transforms"):
        sys.modules[f"{_NAME}.{part}"] = getattr(package, part)
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
    # Hugging Face's datasets looks only once, when it is imported.
    if settings := sys.modules.get("datasets.config"):
        vars(settings)["TORCHCODEC_AVAILABLE"] = True
