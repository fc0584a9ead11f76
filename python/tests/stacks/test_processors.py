"""Hugging Face's processors in a config, against the same objects called directly."""

import numpy as np
import pytest
import transformers
from conftest import photo
from PIL import Image

import framefeed
from framefeed import registry

SIZES = [(61, 90), (83, 58), (35, 35), (47, 201)]
SQUARE = {"size": {"height": 40, "width": 37}}
CROPPED = {"size": {"shortest_edge": 36}, "crop_size": {"height": 32, "width": 29}}
WITHIN = {"size": {"shortest_edge": 40, "longest_edge": 67}}
PADDED = {"size": {"max_height": 50, "max_width": 50}, "pad_size": {"height": 50, "width": 56}}


def made(name, keys):
    return getattr(transformers, name)(**keys)


def assert_same_pixels(actual, expected, processor):
    """Their resizes round and clamp after each axis, and ours does so only at the end."""
    level = processor.rescale_factor if processor.do_rescale else 1
    level /= min(processor.image_std) if processor.do_normalize else 1
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert np.abs(actual.astype(float) - expected).max() <= 2 * level
    assert np.abs(actual.astype(float) - expected).mean() <= 0.5 * level


@pytest.mark.parametrize("backend", ["", "Pil"])
@pytest.mark.parametrize(
    ("model", "keys"),
    [
        ("ViT", SQUARE),
        ("ViT", SQUARE | {"do_normalize": False, "resample": 0}),
        ("ViT", SQUARE | {"do_rescale": False}),
        ("ViT", SQUARE | {"do_rescale": False, "do_normalize": False}),
        ("Siglip", SQUARE),
        ("Blip", SQUARE),
        ("Beit", SQUARE),
        ("Segformer", SQUARE),
        ("DeiT", CROPPED | SQUARE),
        ("CLIP", CROPPED),
        ("Bit", CROPPED),
        ("MobileNetV2", CROPPED),
        ("ConvNext", {"size": {"shortest_edge": 32}}),
        ("ConvNext", {}),
        ("Detr", WITHIN),
        ("Detr", PADDED),
        ("ConditionalDetr", WITHIN),
        ("DeformableDetr", WITHIN),
        ("GroundingDino", WITHIN),
        ("RTDetr", SQUARE),
    ],
)
def test_an_image_processor_gives_its_pixels(model, keys, backend):
    processor = made(f"{model}ImageProcessor{backend}", keys)
    assert not framefeed.convert(processor).python_steps
    for size in SIZES:
        expected = processor(Image.fromarray(photo(*size)), return_tensors="pt")
        result = registry.Transform(processor)({"image": photo(*size)})
        assert_same_pixels(result["image"], expected["pixel_values"][0].numpy(), processor)
        if "pixel_mask" in expected:
            np.testing.assert_array_equal(result["pixel_mask"], expected["pixel_mask"][0])


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("VideoMAEVideoProcessor", CROPPED),
        ("TimesformerVideoProcessor", CROPPED),
        ("VivitVideoProcessor", CROPPED),
        ("VJEPA2VideoProcessor", {"crop_size": 32}),
        ("LlavaNextVideoVideoProcessor", CROPPED),
        ("VideoMAEImageProcessor", CROPPED),
        ("DINOv3ViTImageProcessor", SQUARE),
    ],
)
def test_a_processor_gives_its_pixels_for_a_clip(name, keys):
    processor, clip = made(name, keys), np.stack([photo(61, 90, seed) for seed in range(5)])
    assert not framefeed.convert(processor).python_steps
    (expected,) = processor(list(clip), return_tensors="pt").values()
    result = registry.Transform(processor)({"video": clip})["video"]
    assert_same_pixels(result, expected.squeeze(0).numpy(), processor)


def test_detrs_sizes_and_boxes():
    processor = transformers.DetrImageProcessor(**WITHIN)
    transform, rng = registry.Transform(processor), np.random.default_rng(0)
    target = {"image_id": 0, "annotations": [{"bbox": [2, 3, 10, 5], "category_id": 1, "area": 50}]}
    for height, width in rng.integers(16, 200, (300, 2)):
        image = Image.new("RGB", (width, height))
        expected = processor(image, target, return_tensors="pt")
        result = transform({"image": np.asarray(image), "boxes": [[2, 3, 12, 8]]})
        assert result["image"].shape == expected["pixel_values"].shape[1:]
        np.testing.assert_allclose(result["boxes"], expected["labels"][0]["boxes"], atol=1e-6)


class Darker(transformers.ViTImageProcessor):
    def resize(self, *arguments, **keywords):
        return super().resize(*arguments, **keywords) // 2


@pytest.mark.parametrize(
    "processor",
    [
        Darker(**SQUARE),
        transformers.ViTImageProcessor(**SQUARE, resample=1),
        transformers.LevitImageProcessor(**CROPPED),
        transformers.CLIPImageProcessorPil(**CROPPED | {"crop_size": 41}),
        transformers.Qwen2VLImageProcessor(),
    ],
    ids=lambda processor: type(processor).__name__,
)
def test_a_processor_without_a_twin_runs_in_python(processor):
    assert [step.name for step in framefeed.convert(processor).python_steps] == [
        type(processor).__name__
    ]
    expected = dict(processor(Image.fromarray(photo(61, 90)), return_tensors="pt"))
    expected["image"] = expected.pop("pixel_values")
    result = registry.Transform(processor)({"image": photo(61, 90)})
    for key, value in expected.items():
        np.testing.assert_array_equal(result[key], value.squeeze(0))


def test_a_video_processor_in_python():
    clip = np.stack([photo(61, 90, seed) for seed in range(4)])
    processor = transformers.Qwen2VLVideoProcessor(do_sample_frames=False)
    expected = processor(clip, return_tensors="pt")
    result = registry.Transform(processor)({"video": clip})
    np.testing.assert_array_equal(result["video"], expected["pixel_values_videos"])
    np.testing.assert_array_equal(result["video_grid_thw"], expected["video_grid_thw"][0])
    with pytest.raises(framefeed.ConfigError, match="set its do_sample_frames to False"):
        framefeed.convert(transformers.VideoMAEVideoProcessor(do_sample_frames=True))


def test_a_processor_in_python_takes_a_label_map_along_but_no_boxes():
    processor = transformers.SegformerImageProcessor(**SQUARE, do_reduce_labels=True)
    pixels, labels = photo(61, 90), photo(61, 90, 1)[..., 0] // 32
    transform = registry.Transform(processor)
    expected = processor(pixels, labels, return_tensors="pt")["labels"][0]
    np.testing.assert_array_equal(transform({"image": pixels, "masks": labels})["masks"], expected)
    with pytest.raises(framefeed.TransformError, match="cannot move boxes"):
        transform({"image": pixels, "boxes": [[2, 3, 12, 8]]})
