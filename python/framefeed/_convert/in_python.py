"""What stands in a config for steps that have no native twin."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from framefeed._convert.forms import Form
from framefeed._convert.origin import name_of, origin_of
from framefeed._lazy_sample import LazySample


class PythonStep(NamedTuple):
    """A step that runs in Python, by the name of its class or function, and why it does."""

    name: str
    reason: str


class InPython:
    """A function of a sample that runs neighbouring steps of other libraries, or one processor."""

    def __init__(self, step: Any, form: Form, reason: str) -> None:
        self._steps = [step]
        self._form = form
        self.listed = [PythonStep(name_of(step), reason)]

    def __repr__(self) -> str:
        return f"<{', '.join(step.name for step in self.listed)} in Python>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_call"}

    def joined_with(self, later: "InPython") -> "InPython | None":
        if self._is_processor or later._is_processor:
            return None
        joined = InPython(self._steps[0], self._form, "")
        joined._steps, joined.listed = self._steps + later._steps, self.listed + later.listed
        return joined

    def __call__(self, sample: LazySample, rng: np.random.Generator) -> LazySample:
        self._call(sample, int(rng.integers(2**63)))
        return sample

    @property
    def _is_processor(self) -> bool:
        return origin_of(self._steps[0]).library == "transformers"

    @functools.cached_property
    def _call(self) -> Callable[[LazySample, int], None]:
        # These modules import torch, which framefeed does not need otherwise.
        if self._is_processor:
            from framefeed._convert.run_processor import ProcessorCall

            return ProcessorCall(self._steps[0])
        from framefeed._convert.run_transforms import TransformsCall

        return TransformsCall(self._steps, self._form)
