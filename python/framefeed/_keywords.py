"""A config's keys in the signatures that `help` and notebooks show."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from framefeed._config_keys import DEFAULTS, ConfigKeys

_Function = TypeVar("_Function", bound=Callable[..., None])


def shows_config_keys(function: _Function) -> _Function:
    """Spells out a function's last parameter, `**keys`, which only type checkers would expand."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    types: dict[str, Any] = ConfigKeys.__annotations__
    keys = [
        inspect.Parameter(
            key,
            inspect.Parameter.KEYWORD_ONLY,
            default=default,
            annotation=types[key].__forward_arg__,
        )
        for key, default in DEFAULTS.items()
        if key not in signature.parameters
    ]
    function.__signature__ = signature.replace(parameters=own + keys)  # type: ignore[attr-defined]
    return function
