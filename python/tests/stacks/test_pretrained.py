"""Pretrained models predict the same through their own preprocessing and through a loader.

`.ci/long stacks` first downloads the models of pretrained.txt, since the tests have no network.
"""

import numpy as np
import pytest
import timm
import torch
import transformers
from conftest import DATA, needs_data
from huggingface_hub import constants
from PIL import Image

import framefeed.torch

pytestmark = needs_data


@pytest.fixture(autouse=True)
def offline_and_without_gradients(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with torch.no_grad():
        yield


def photos(count):
    return sorted((DATA / "coco/val50/images").iterdir())[:count]


def opened(paths):
    return [Image.open(path).convert("RGB") for path in paths]


def loaded(paths, preprocessing, **keys):
    dataset = [{"image": framefeed.Image(path)} for path in paths]
    config = {"dataset": dataset, "transforms": [preprocessing], "batch_size": len(paths)}
    loader = framefeed.torch.Loader(config | keys)
    assert loader.stats()["python_steps"] == 0
    return next(iter(loader))


def assert_same_classes(logits, expected):
    """Pixels differ by rounding, which may swap two classes that are all but tied."""
    actual, expected = logits.softmax(1), expected.softmax(1)
    chosen = expected.gather(1, actual.argmax(1, keepdim=True))
    assert (expected.amax(1, keepdim=True) - chosen).max() < 0.01
    changes = (actual - expected).abs().amax(1)
    assert changes.mean() < 0.02 and changes.max() < 0.1


def test_timms_classifier():
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    expected = model(torch.stack([transform(image) for image in opened(photos(16))]))
    assert_same_classes(model(loaded(photos(16), transform)["image"]), expected)


def test_transformers_classifier():
    processor = transformers.AutoImageProcessor.from_pretrained("microsoft/resnet-50")
    model = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    expected = model(**processor(opened(photos(16)), return_tensors="pt")).logits
    assert_same_classes(model(loaded(photos(16), processor)["image"]).logits, expected)


def test_transformers_detector():
    processor = transformers.AutoImageProcessor.from_pretrained("facebook/detr-resnet-50")
    model = transformers.AutoModelForObjectDetection.from_pretrained("facebook/detr-resnet-50")
    images, batch = opened(photos(2)), loaded(photos(2), processor, pad=True)
    inputs = processor(images, return_tensors="pt")
    assert not inputs["pixel_mask"].all()
    np.testing.assert_array_equal(batch["pixel_mask"], inputs["pixel_mask"])

    def detections(outputs):
        sizes = [image.size[::-1] for image in images]
        return processor.post_process_object_detection(outputs, 0.9, sizes)

    actual = detections(model(batch["image"], batch["pixel_mask"]))
    for found, expected in zip(actual, detections(model(**inputs)), strict=True):
        assert found["labels"].tolist() == expected["labels"].tolist() != []
        np.testing.assert_allclose(found["scores"], expected["scores"], atol=0.03)
        np.testing.assert_allclose(found["boxes"], expected["boxes"], atol=1.5)
