"""Fails if a list of public names has lost one of an older list's. Usage: OLD NEW."""

import sys
from pathlib import Path


def only_gains_options(old, new):
    """Whether `new` is the signature `old` with more arguments, all of which have defaults."""
    start = old.removesuffix(")") + ", "
    if not old.endswith(")") or not new.startswith(start):
        return False
    added = new.removeprefix(start).removesuffix(")").split(", ")
    return all("=" in argument or argument.startswith("*") for argument in added)


old_names, new_names = (Path(path).read_text().splitlines() for path in sys.argv[1:])
lost = [
    old
    for old in old_names
    if not any(old == new or only_gains_options(old, new) for new in new_names)
]
if lost:
    sys.exit("\n".join([f"{sys.argv[2]} has lost:", *lost]))
