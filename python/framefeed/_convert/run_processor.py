"""Calls one of Hugging Face's processors on a sample."""

import inspect
from typing import Any

import torch

from framefeed._convert.origin import name_of
from framefeed._convert.pictures import LentPicture, plain
from framefeed._errors import ConfigError
from framefeed._lazy_sample import LazySample


class ProcessorCall:
    """The pixel values replace the picture, and the processor's other results become fields."""

    def __init__(self, processor: Any) -> None:
        self._processor = processor
        self._takes_videos = hasattr(processor, "sample_frames")
        parameters = inspect.signature(processor.preprocess).parameters
        self._takes_maps = "segmentation_maps" in parameters

    def __call__(self, sample: LazySample, seed: int) -> None:
        pictures = LentPicture.all_in(sample)
        for picture in pictures:
            results = self._results(sample, picture)
            key = next((key for key in results if key.startswith("pixel_values")), None)
            if key is None:
                raise ConfigError(f"{name_of(self._processor)} gave no pixel_values")
            pixels = results.pop(key)
            # An image processor takes the frames of a clip as its batch.
            are_frames = picture.is_clip and pixels.ndim == 4
            picture.replace(pixels if are_frames else _only_row(pixels), was_pil=True)
            for key in picture.annotations:
                del sample[key]
                if "labels" in results:
                    sample[key] = _only_row(results.pop("labels"))
            for key, value in results.items():
                is_alone = len(pictures) == 1 and not picture.key.endswith("]")
                name = key if is_alone else f"{picture.key}_{key}"
                if name in sample:
                    raise ConfigError(f"{name_of(self._processor)} would replace the field {name}")
                sample[name] = _only_row(value)

    def _results(self, sample: LazySample, picture: LentPicture) -> dict[str, Any]:
        options: dict[str, Any] = {"return_tensors": "pt"}
        maps = [sample[key] for key, kind in picture.annotations.items() if kind == "masks"]
        if self._takes_maps and len(picture.annotations) == len(maps) == 1 and maps[0].ndim == 2:
            options["segmentation_maps"] = maps[0]
        elif picture.annotations:
            raise ConfigError(
                f"{name_of(self._processor)} has no native twin, and cannot move "
                f"{', '.join(picture.annotations)}; leave those out with Select, or use other steps"
            )
        if picture.can_be_pil and not self._takes_videos:
            return dict(self._processor(picture.as_pil_images(), **options))
        tensor = picture.as_tensor().contiguous()
        given = list(tensor) if picture.is_clip and not self._takes_videos else [tensor]
        return dict(self._processor(given, input_data_format="channels_first", **options))


def _only_row(value: Any) -> Any:
    """Takes away the axis of a batch of one. Patches, as Qwen's, have none."""
    is_tensor = isinstance(value, torch.Tensor)
    if (isinstance(value, list) or (is_tensor and value.ndim > 0)) and len(value) == 1:
        value = value[0]
    return plain(value) if isinstance(value, torch.Tensor) else value
