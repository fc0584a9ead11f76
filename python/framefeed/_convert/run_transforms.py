"""Calls transforms of torchvision and timm on a sample, in the types that they expect."""

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

import torch
from torchvision import tv_tensors
from torchvision.transforms import v2

from framefeed._convert.draws import TorchDraws, global_draws
from framefeed._convert.forms import Form
from framefeed._convert.origin import name_of, origin_of
from framefeed._convert.pictures import LentPicture
from framefeed._convert.targets import LentTarget
from framefeed._errors import ConfigError
from framefeed._lazy_sample import LazySample

_MOVE_NOTHING = {
    *("ColorJitter", "GaussianBlur", "GaussianNoise", "Grayscale", "JPEG", "RGB"),
    *("RandomAdjustSharpness", "RandomAutocontrast", "RandomChannelPermutation"),
    *("RandomEqualize", "RandomErasing", "RandomGrayscale", "RandomInvert"),
    *("RandomPhotometricDistort", "RandomPosterize", "RandomSolarize"),
    *("ConvertImageDtype", "Normalize", "PILToTensor", "ToImage", "ToPILImage", "ToTensor"),
}
# These call other code, which may draw from `random` and may take nothing but a picture.
_CALL_OTHERS = ("", "Lambda")


class _Call:
    """How one step is called."""

    def __init__(self, step: Any) -> None:
        self._step = step
        origin = origin_of(step)
        self.may_move = origin.exact_name not in _MOVE_NOTHING
        self.is_v2 = origin.is_v2
        self.needs_pil = origin.library == "timm"
        is_torchvisions = origin.library == "torchvision" and origin.exact_name not in _CALL_OTHERS
        self.draws_globally = not is_torchvisions
        self._has_namesake = is_torchvisions and hasattr(v2, origin.name)
        self._needs_target = not origin.is_v2 and _needs_target(step)

    def __call__(self, picture: Any, target: Any) -> Any:
        if self._needs_target or (target and self.is_v2 and self.may_move):
            return self._step(picture, target)
        if not target or not self.may_move:
            return self._step(picture), target
        if self._has_namesake:
            return self._namesake()(picture, target)
        raise ConfigError(
            f"{name_of(self._step)} takes only a picture, so {', '.join(target)} could not follow "
            "if it moved that. Use a v2 transform or, if it moves nothing, say so with "
            "v2.Lambda(step, PIL.Image.Image, tv_tensors.Image)"
        )

    def _namesake(self) -> Any:
        """The v2 transform that does to annotations too what an old one does to a picture."""
        kind = getattr(v2, origin_of(self._step).name)
        keys = inspect.signature(kind).parameters
        return kind(**{key: getattr(self._step, key) for key in keys if hasattr(self._step, key)})


def _needs_target(step: Any) -> bool:
    try:
        _, second, *_ = inspect.signature(getattr(step, "forward", step)).parameters.values()
    except (TypeError, ValueError):  # It has one parameter, or no signature.
        return False
    return second.name in ("target", "targets")


class TransformsCall:
    """Neighbouring steps, which hand each other their own objects. All pictures share the draws."""

    def __init__(self, steps: list[Any], form: Form) -> None:
        self._calls = [_Call(step) for step in steps]
        self._form = form

    def __call__(self, sample: LazySample, seed: int) -> None:
        for picture in LentPicture.all_in(sample):
            moves = picture.annotations and any(call.may_move for call in self._calls)
            lent = LentTarget(sample, picture) if moves else None
            if not self._wants_pil(picture) or (lent and picture.frames_shape):
                result, target = self._run(self._tensor(picture), lent, seed)
                picture.replace(result, was_pil=False)
            elif picture.frames_shape:
                frames = [self._run(frame, None, seed)[0] for frame in picture.as_pil_images()]
                picture.replace(frames, was_pil=True, frames_shape=picture.frames_shape)
            else:
                result, target = self._run(picture.as_pil_images()[0], lent, seed)
                picture.replace(result, was_pil=True)
            if lent:
                lent.replace(target)

    def _wants_pil(self, picture: LentPicture) -> bool:
        first = self._calls[0]
        if not picture.can_be_pil or self._form in (Form.TENSOR, Form.LEVELS):
            return False
        if self._form is Form.PIL:
            return not (first.is_v2 and picture.is_clip and not first.draws_globally)
        is_for_pil = first.needs_pil or not (first.is_v2 or picture.is_clip)
        return is_for_pil and picture.has_channels_last

    def _tensor(self, picture: LentPicture) -> Any:
        tensor = picture.as_tensor().contiguous()
        if not picture.annotations and not any(call.is_v2 for call in self._calls):
            return tensor
        return tv_tensors.Video(tensor) if picture.is_clip else tv_tensors.Image(tensor)

    def _run(self, picture: Any, lent: LentTarget | None, seed: int) -> tuple[Any, Any]:
        target = lent.as_dict() if lent else {}
        with self._drawing_from(seed):
            for call in self._calls:
                picture, target = call(picture, target)
        return picture, target

    @contextlib.contextmanager
    def _drawing_from(self, seed: int) -> Iterator[None]:
        takes_turns = any(call.draws_globally for call in self._calls)
        turn = global_draws(seed) if takes_turns else contextlib.nullcontext()
        with turn, torch.no_grad(), TorchDraws(seed):
            yield
