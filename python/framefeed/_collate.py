"""The user's function that makes a batch of a list of samples."""

from collections.abc import Mapping
from typing import Any

from framefeed._errors import ConfigError, RaisedForUserError
from framefeed._user_code import UserFunction, arguments_of


class Collate(UserFunction):
    """A function of (samples) or (samples, rng), in the form that native threads call."""

    def __init__(self, function: Any) -> None:
        if not callable(function) or arguments_of(function) > 2:
            raise ConfigError(
                f"collate must be a function of (samples) or (samples, rng), not {function!r}"
            )
        super().__init__(function)

    def __call__(self, samples: list[dict[str, Any]], seed: int) -> tuple[Any, int]:
        indices = [sample["index"] for sample in samples]
        try:
            batch = self._call(samples, "{}", seed)
        except StopIteration:
            raise  # As itself it would silently end the loop, so it becomes a TransformError.
        except Exception as error:
            error.add_note(f"collate raised this for the samples with the indices {indices}")
            raise RaisedForUserError from error
        return batch, _bytes_in(batch)


def _bytes_in(batch: object) -> int:
    """The size of the arrays and tensors in containers, and in the attributes of its own object."""
    total = 0
    seen = {id(batch)}
    pending = [batch, getattr(batch, "__dict__", None)]
    while pending:
        value = pending.pop()
        if isinstance(value, Mapping | list | tuple):
            for item in value.values() if isinstance(value, Mapping) else value:
                if not isinstance(item, int | float | str) and id(item) not in seen:
                    seen.add(id(item))
                    pending.append(item)
        elif isinstance(value, bytes):
            total += len(value)
        else:
            total += _bytes_of_array(value)
    return total


def _bytes_of_array(value: object) -> int:
    try:
        size = getattr(value, "nbytes", 0)
    except RuntimeError:  # A sparse tensor has no such number.
        return 0
    return size if isinstance(size, int) else 0
