"""Which library's class a step is. No library is imported here, since its objects bring it."""

import functools
import sys
from typing import Any, NamedTuple

LIBRARIES = ("torchvision", "timm", "transformers")
# A subclass may define these and still do to a picture what its base does.
_HARMLESS = ("__", "_abc_", "extra_repr", "post_process", "to_dict", "valid_kwargs")


class Origin(NamedTuple):
    """The nearest class of one of the libraries among a step's bases."""

    library: str = ""  # It is empty for a user's own function or class.
    name: str = ""
    is_v2: bool = False
    overridden: str = ""  # The step has its own version of this member, if of any.

    @property
    def exact_name(self) -> str:
        """The class whose behaviour the step has, or nothing if that is the step's own."""
        return "" if self.overridden else self.name


def library_of(thing: object) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]


def origin_of(step: object) -> Origin:
    for base in type(step).__mro__:
        if library_of(base) in LIBRARIES:
            is_v2 = base.__module__.startswith("torchvision.transforms.v2")
            return Origin(library_of(base), base.__name__, is_v2, overridden_in(step, base))
    return Origin()


def overridden_in(step: object, base: type) -> str:
    """The name of a method or a private table of `base` that the step replaces, or nothing."""
    if getattr(step, "_forward_hooks", None) or getattr(step, "_forward_pre_hooks", None):
        return "forward"
    mro = type(step).__mro__
    for owner in (step, *mro[: mro.index(base)]):
        for name in getattr(owner, "__dict__", ()):
            if not hasattr(base, name) or (name.startswith(_HARMLESS) and name != "__call__"):
                continue
            own, inherited = getattr(owner, name), getattr(base, name)
            is_table = name.startswith("_") and owner is not step
            if own is not inherited and (callable(inherited) or is_table):
                return str(name)
    return ""


def is_module(step: object, name: str) -> bool:
    """Whether it behaves as the class of torch.nn with this name."""
    base = getattr(sys.modules.get("torch.nn"), name, None)
    return base is not None and isinstance(step, base) and not overridden_in(step, base)


def is_foreign(step: Any) -> bool:
    """Whether it is the libraries', and so takes a picture instead of a sample."""
    if isinstance(step, functools.partial):
        return is_foreign(step.func)
    if is_module(step, "Sequential"):
        return any(map(is_foreign, step))
    return callable(step) and (library_of(step) in LIBRARIES or origin_of(step) != Origin())


def name_of(step: Any) -> str:
    if isinstance(step, functools.partial):
        return name_of(step.func)
    return str(getattr(step, "__name__", type(step).__name__))
