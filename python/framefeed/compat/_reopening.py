"""Pickling for the compatible classes that hold a native object."""

from typing import Any, ClassVar


class Reopening:
    """Pickles every attribute but the native object, and opens that anew when it is loaded."""

    # The attribute that `_open` sets.
    _native_attribute: ClassVar[str]

    def _open(self) -> None:
        """Makes the native object from the other attributes."""

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != self._native_attribute}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()
