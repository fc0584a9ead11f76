"""Replaces other libraries' steps, anywhere in a list of transforms."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from framefeed import _native
from framefeed._arguments import config_text
from framefeed._convert import timm_twins, torchvision_twins, transformers_twins
from framefeed._convert.forms import (
    Form,
    common_form,
    form_after,
    form_after_native,
    form_expected_by,
)
from framefeed._convert.in_python import InPython, PythonStep
from framefeed._convert.origin import LIBRARIES, is_foreign, is_module, name_of, origin_of
from framefeed._convert.twins import NoTwinError, Twin
from framefeed._errors import ConfigError

_TWINS = {
    "timm": timm_twins.twin_of,
    "torchvision": torchvision_twins.twin_of,
    "transformers": transformers_twins.twin_of,
}
_NEED_A_BATCH = ("MixUp", "CutMix", "Mixup", "FastCollateMixup")


class Conversion(list[Any]):
    """What `convert` gives: a list for `transforms`, which prints with a line for each step."""

    @property
    def python_steps(self) -> list[PythonStep]:
        """The `name` of each step that runs in Python, at any depth, and the `reason`."""
        found: list[PythonStep] = []
        for step in _leaves(self):
            if isinstance(step, InPython):
                found += step.listed
            elif callable(step):
                found.append(PythonStep(name_of(step), "it is a function of the sample"))
        return found

    def __repr__(self) -> str:
        notes = [f"{name} runs in Python: {reason}" for name, reason in self.python_steps]
        return "\n".join([*map(repr, self), *(notes or ["Every step is native."])])


def convert(steps: Any) -> Conversion:
    """Shows what steps of torchvision, timm and transformers become in `transforms`.

    A config converts them by itself. A step becomes its native twin, as a dict, where one does the
    same. Any other runs in Python, which is slower, and the result says why.

    Args:
        steps: A transform, a Compose, an image or video processor, or a list. That may also hold
            framefeed's own steps, and functions.
    """
    steps = steps if isinstance(steps, list | tuple) else [steps]
    return Conversion(_sequence(steps, Form.LOADED)[0])


def with_twins(steps: Any) -> Any:
    """A config's `transforms` after `convert`, or untouched if they hold nothing to convert."""
    are_loaded = any(library in sys.modules for library in LIBRARIES)
    if are_loaded and any(is_foreign(_unbound(step)) for step in _leaves(steps)):
        return list(convert(steps))
    return steps


def _leaves(steps: Any) -> Iterator[Any]:
    steps = getattr(steps, "_config_for_framefeed", steps)
    if isinstance(steps, Mapping):
        steps = [value for key, value in steps.items() if _holds_steps(key)]
    if isinstance(steps, list | tuple):
        for step in steps:
            yield from _leaves(step)
    else:
        yield steps


def _holds_steps(key: object) -> bool:
    return str(key).lower() in ("transforms", "views")


def _unbound(step: Any) -> Any:
    is_method = getattr(step, "__name__", "") in ("__call__", "forward", "preprocess")
    owner = getattr(step, "__self__", None)
    return owner if is_method and is_foreign(owner) else step


class _OfPicture:
    """Marks a step that takes a picture: another library's, or a user's in their container."""

    def __init__(self, step: Any) -> None:
        self.step = step


def _flattened(steps: Sequence[Any], in_container: bool) -> Iterator[Any]:
    for step in steps:
        is_own = hasattr(step, "_config_for_framefeed") or isinstance(step, InPython)
        step = _unbound(getattr(step, "_config_for_framefeed", step))
        origin = origin_of(step)
        if isinstance(step, list | tuple):
            yield from _flattened(step, in_container and not is_own)
        elif is_own or not (is_foreign(step) or (in_container and callable(step))):
            yield step
        elif is_module(step, "Sequential"):
            yield from _flattened(list(step), in_container=True)
        elif origin.exact_name == "Compose":
            yield from _flattened(list(step.transforms), in_container=True)
        elif origin.exact_name == "TimmWrapperImageProcessor":
            yield from _flattened([step.val_transforms], in_container=True)
        elif not is_module(step, "Identity"):
            yield _OfPicture(step)


def _sequence(
    steps: Sequence[Any], form: Form, in_container: bool = False
) -> tuple[list[Any], Form]:
    """The steps as a config takes them, and the form in which they leave a picture."""
    flat = list(_flattened(steps, in_container))
    result: list[Any] = []
    for place, step in enumerate(flat):
        ahead = [later.step for later in flat[place:] if isinstance(later, _OfPicture)]
        form = form_expected_by(ahead, form)
        if not isinstance(step, _OfPicture):
            made, form = _own(step, form)
        elif _gives_crops_to_code(ahead):
            made = [InPython(step.step, form, "the next step takes its crops as a tuple")]
        else:
            made, form = _foreign(step.step, form)
        for new in made:
            last = result[-1] if result else None
            both = isinstance(last, InPython) and isinstance(new, InPython)
            if last is not None and both and (joined := last.joined_with(new)):
                result[-1] = joined
            else:
                result.append(new)
    return result, form


def _gives_crops_to_code(steps: list[Any]) -> bool:
    first, second, *_ = [origin_of(step).exact_name for step in steps[:2]] + [None]
    return first in ("FiveCrop", "TenCrop") and second in ("", "Lambda")


def _choices(steps: Sequence[Any], form: Form, in_container: bool) -> tuple[list[Any], Form]:
    branches = [_sequence([step], form, in_container) for step in steps]
    choices = [made[0] if len(made) == 1 else made or "Identity" for made, _ in branches]
    return choices, common_form({after for _, after in branches})


def _own(step: Any, form: Form) -> tuple[list[Any], Form]:
    """For a step of framefeed's, which may hold others, or a function of the sample."""
    if isinstance(step, str):
        return [step], form_after_native(step, None, form)
    if not isinstance(step, Mapping):
        return [step], Form.UNKNOWN
    options = {str(key).lower(): value for key, value in step.items()}
    name = str(options.get("name"))
    after = form_after_native(name, options.get("dtype"), form)
    result = dict(step)
    for key in [key for key in step if _holds_steps(key) and step[key] is not None]:
        inner = step[key] if isinstance(step[key], list | tuple) else [step[key]]
        if name in ("RandomChoice", "RandomOrder", "Views"):
            result[key], after = _choices(inner, form, in_container=False)
        else:
            result[key], after = _sequence(inner, form)
            result[key] = result[key] or ["Identity"]
        if name in ("RandomApply", "DuringEpochs"):
            after = common_form({form, after})
    return [result], after


def _foreign(step: Any, form: Form) -> tuple[list[Any], Form]:
    _check_is_step(step)
    name = origin_of(step).exact_name
    if name == "RandomApply":
        inner, after = _sequence(list(step.transforms), form, in_container=True)
        made = [{"name": name, "transforms": inner, "p": float(step.p)}] if inner else []
        return made, common_form({form, after})
    if name in ("RandomChoice", "RandomOrder"):
        choices, after = _choices(list(step.transforms), form, in_container=True)
        weights = {} if getattr(step, "p", None) is None else {"weights": list(step.p)}
        return [{"name": name, "transforms": choices, **weights}], after
    try:
        return _twin(step, form), form_after(step, form)
    except NoTwinError as error:
        return [InPython(step, form, str(error))], form_after(step, form)


def _twin(step: Any, form: Form) -> Twin:
    origin = origin_of(step)
    if not origin.library:
        raise NoTwinError("it is no transform that framefeed knows")
    if origin.overridden:
        raise NoTwinError(f"it has its own {origin.overridden}")
    if form is Form.OTHER:
        raise NoTwinError("no native step takes what the step before it makes")
    twin = _TWINS[origin.library](step, origin.name, form)
    # The native steps know best which options they take.
    try:
        for part in twin:
            _native.Transform(config_text(part))
    except ConfigError as error:
        raise NoTwinError(f"its twin refuses its options ({error})") from error
    return twin


def _check_is_step(step: Any) -> None:
    name = name_of(step)
    if isinstance(step, type):
        raise ConfigError(f"transforms has the class {name}; write {name}(...)")
    origin = origin_of(step)
    if origin.name in _NEED_A_BATCH:
        raise ConfigError(f"{name} works on a batch; put framefeed's MixUp in batch_transforms")
    if origin.library != "transformers":
        return
    if not hasattr(step, "preprocess") or hasattr(step, "tokenizer"):
        raise ConfigError(f"{name} cannot be a step; give an image_processor or a video_processor")
    if getattr(step, "do_sample_frames", False):
        raise ConfigError(
            f"{name} would choose among the frames that the dataset's sampler has already chosen; "
            "set its do_sample_frames to False"
        )
