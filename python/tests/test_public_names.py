import importlib
import inspect
from pathlib import Path

MODULES = [
    "framefeed",
    "framefeed.lerobot",
    "framefeed.options",
    "framefeed.ray",
    "framefeed.registry",
    "framefeed.torch",
    "framefeed.compat.decord",
    "framefeed.compat.mmdet",
    "framefeed.compat.qwen_vl_utils",
    "framefeed.compat.scepter",
    "framefeed.compat.torchcodec",
    "framefeed.compat.torchcodec.decoders",
    "framefeed.compat.torchcodec.samplers",
    "framefeed.compat.torchcodec.transforms",
    "framefeed.compat.xmem",
]


def describe(name, value):
    if not inspect.isfunction(value):
        return name
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
    ]
    return f"{name}{inspect.Signature(bare)}"


def members(value):
    """With those that it inherits from private classes."""
    bases = (
        [base for base in inspect.getmro(value) if base is value or "._" in base.__module__]
        if inspect.isclass(value)
        else []
    )
    return {name: member for base in reversed(bases) for name, member in vars(base).items()}


def public_names():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            yield describe(f"{module.__name__}.{name}", value)
            # A stand-in's members are the other library's, and its own tests compare them.
            if module.__name__.startswith("framefeed.compat."):
                continue
            for member, attribute in sorted(members(value).items()):
                if not member.startswith("_") or member in (
                    "__init__",
                    "__call__",
                    "__getitem__",
                    "__iter__",
                    "__len__",
                ):
                    yield describe(f"{module.__name__}.{name}.{member}", attribute)


def test_the_public_names_are_the_promised_ones():
    promised = Path(__file__).parents[2] / "tests/public_python.txt"
    assert list(public_names()) == promised.read_text().splitlines()
