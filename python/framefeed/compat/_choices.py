"""Arguments that name one of a few choices."""

from framefeed._errors import ConfigError


def number_of_choice(key: str, value: str | None, *names: str) -> int:
    """The native number of a value: from 1 for `names`, and 0 where the data is to tell."""
    if value is not None and value not in names:
        raise ConfigError(f"{key} must be {' or '.join(names)}, not {value!r}")
    return (None, *names).index(value)
