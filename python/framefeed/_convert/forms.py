"""The type that a picture has at each place of another library's pipeline."""

import enum
from collections.abc import Iterable
from typing import Any

from framefeed._convert.origin import origin_of


class Form(enum.Enum):
    """It decides how a step rounds, and whether the step's native twin can take the picture."""

    LOADED = enum.auto()  # It is uint8, and nothing says whether as a PIL image or as a tensor.
    PIL = enum.auto()
    TENSOR = enum.auto()  # It is as it was loaded, and the pipeline takes it for a tensor.
    LEVELS = enum.auto()  # A step has made it a uint8 tensor.
    FLOATS = enum.auto()  # It is a float32 tensor.
    UNKNOWN = enum.auto()  # A user's code has had it.
    OTHER = enum.auto()  # No native step takes it, as with half floats or patches.

    @property
    def is_uint8(self) -> bool:
        return self in (Form.LOADED, Form.PIL, Form.TENSOR, Form.LEVELS)


_FROM_PIL = {
    "ToTensor": Form.FLOATS,
    "MaybeToTensor": Form.FLOATS,
    "PILToTensor": Form.LEVELS,
    "MaybePILToTensor": Form.LEVELS,
    "ToImage": Form.LEVELS,
    "ToNumpy": Form.LEVELS,
    "ImageClassification": Form.FLOATS,
    "SemanticSegmentation": Form.FLOATS,
    "ObjectDetection": Form.FLOATS,
}
_CASTS = ("ToDtype", "ConvertImageDtype")
_HOLD_USER_CODE = ("", "Lambda")
_NATIVE_TO_FLOATS = ("ImageToTensor", "VideoToTensor", "NormalizeLevels", "Normalize")


def picture_entries(option: Any) -> list[Any]:
    """The values for pictures of one of v2's options, which may be a dict by type."""
    if not isinstance(option, dict):
        return [option]
    names = ("Image", "Video", "Tensor")
    own = [value for kind, value in option.items() if getattr(kind, "__name__", "") in names]
    return own or [option.get("others")]


def form_expected_by(steps: Iterable[Any], form: Form) -> Form:
    """Settles a form that is in doubt by the first of the steps that converts pictures."""
    if form not in (Form.LOADED, Form.UNKNOWN):
        return form
    for step in steps:
        origin = origin_of(step)
        # ToImage also takes float tensors, so it says nothing of what a user's code has made.
        if origin.name == "ToImage" and form is Form.UNKNOWN:
            continue
        if origin.name in _FROM_PIL or origin.library == "transformers":
            return Form.PIL
        if origin.name in _CASTS or (origin.name == "ToPILImage" and form is Form.LOADED):
            return Form.TENSOR
        if origin.name in ("Normalize", "ToPILImage"):
            break
    return form


def form_after(step: Any, form: Form) -> Form:
    """For a step of another library, or a user's within one of their containers."""
    origin = origin_of(step)
    name = origin.exact_name
    if name in _CASTS:
        forms = {"torch.float32": Form.FLOATS, "torch.uint8": Form.LEVELS, "None": form}
        return forms.get(str(picture_entries(step.dtype)[0]), Form.OTHER)
    if form is Form.OTHER or name == "Patchify":
        return Form.OTHER
    if name in _HOLD_USER_CODE:
        return Form.UNKNOWN
    if origin.library == "transformers" or name in ("Normalize", "VideoClassification"):
        return Form.FLOATS
    if name == "ToPILImage":
        return Form.PIL
    if name in _FROM_PIL and form.is_uint8:
        return _FROM_PIL[name]
    return form


def form_after_native(name: str, dtype: object, form: Form) -> Form:
    """For a step of framefeed's own, with its `dtype` option if it has one."""
    if str(dtype).lower() == "uint8":
        return Form.LEVELS
    if name in _NATIVE_TO_FLOATS or name in _CASTS:
        return Form.FLOATS
    return _FROM_PIL.get(name, form) if form.is_uint8 else form


def common_form(forms: set[Form]) -> Form:
    """After a choice among branches."""
    if len(forms) == 1:
        return next(iter(forms))
    return Form.LOADED if all(form.is_uint8 for form in forms) else Form.UNKNOWN
