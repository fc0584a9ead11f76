"""Random augmentations against timm's and torchvision's, by the distributions of their results."""

import random

import numpy as np
import pytest
from conftest import photo
from peers import peer
from PIL import Image

import framefeed
from framefeed import registry

torch = peer("torch")
v2 = peer("torchvision.transforms.v2")
tv_tensors = peer("torchvision.tv_tensors")
timm_data = peer("timm.data")

DRAWS = 3000
PIXELS = (photo(40, 48, 3) * [0.9, 0.5, 0.7] + [5, 60, 0]).astype(np.uint8)
BOXES = np.array([[4, 6, 30, 28], [25, 20, 45, 38], [2, 2, 8, 9]], np.float32)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)


def distance(ours, theirs, slack):
    """The largest gap between two samples' distribution functions, for each feature.

    As in Kolmogorov and Smirnov's test, but a value may be off by `slack`, as rounding makes it.
    """

    def excess(first, second):
        places = np.sort(first)
        below = np.searchsorted(np.sort(second), places + slack, "right") / len(second)
        return (np.arange(1, len(first) + 1) / len(first) - below).max()

    pairs = zip(np.transpose(ours), np.transpose(theirs), strict=True)
    return max(max(excess(a, b), excess(b, a)) for a, b in pairs)


# Two samples of DRAWS from one distribution exceed this once in about 100,000 times.
LIMIT = 0.064


def features(pixels):
    """Numbers that tell the kinds and strengths of steps apart."""
    pixels = np.asarray(pixels, float)
    quarters = [part.mean() for half in np.split(pixels, 2) for part in np.split(half, 2, axis=1)]
    return [
        *pixels.mean(axis=(0, 1)),
        *quarters,
        pixels.std(),
        np.abs(pixels - PIXELS).mean(),
        np.abs(np.diff(pixels, axis=1)).mean(),
        np.ptp(pixels, axis=2).mean(),
    ]


def our_features(config):
    transform = registry.Transform(config)
    return [features(transform({"image": PIXELS}, seed)["image"]) for seed in range(DRAWS)]


def their_features(transform):
    return [features(transform(Image.fromarray(PIXELS))) for _ in range(DRAWS)]


@pytest.mark.parametrize(
    "policy",
    ["rand-m7-n4-mstd0.5-inc1", "rand-m6-n1-p1-mstd3", "rand-m15-n1-p1-mstd101-mmax12-inc1"],
)
def test_timms_policies(policy):
    theirs = their_features(timm_data.rand_augment_transform(policy, {}))
    assert distance(our_features({"name": "RandAugment", "policy": policy}), theirs, 0.6) < LIMIT


def test_the_distance_notices_another_magnitude():
    theirs = their_features(timm_data.rand_augment_transform("rand-m7-n1-p1-inc1", {}))
    ours = our_features({"name": "RandAugment", "policy": "rand-m5-n1-p1-inc1"})
    assert distance(ours, theirs, 0.6) > LIMIT


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("RandAugment", {}),
        ("RandAugment", {"num_ops": 1, "magnitude": 25}),
        ("TrivialAugmentWide", {}),
        ("AugMix", {}),
        ("AugMix", {"severity": 9, "mixture_width": 2, "alpha": 0.4, "all_ops": False}),
        ("RandomChannelPermutation", {}),
        ("ColorJitter", {"brightness": 0.4, "contrast": 0.4, "saturation": 0.4}),
        (
            "RandomAffine",
            {"degrees": 25, "translate": (0.1, 0.3), "scale": (0.7, 1.4), "shear": 20},
        ),
        ("RandomRotation", {"degrees": (-10, 60)}),
        ("RandomPerspective", {"distortion_scale": 0.6, "p": 0.8, "fill": 40}),
        ("GaussianBlur", {"kernel_size": 9}),
    ],
)
def test_torchvisions_transforms(name, keys):
    theirs = their_features(getattr(v2, name)(**keys))
    assert distance(our_features({"name": name, **keys}), theirs, 0.6) < LIMIT


@pytest.mark.parametrize("policy", ["imagenet", "cifar10", "svhn"])
def test_auto_augment(policy):
    theirs = their_features(v2.AutoAugment(v2.AutoAugmentPolicy(policy)))
    assert distance(our_features({"name": "AutoAugment", "policy": policy}), theirs, 0.6) < LIMIT


def test_random_order():
    steps = [("RandomInvert", {}), ("RandomSolarize", {"threshold": 99}), ("RandomEqualize", {})]
    theirs = their_features(v2.RandomOrder([getattr(v2, name)(**keys) for name, keys in steps]))
    config = {"name": "RandomOrder", "transforms": [{"name": name, **keys} for name, keys in steps]}
    assert distance(our_features(config), theirs, 0) < LIMIT


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("RandomPhotometricDistort", {}),
        ("ColorJitter", {"brightness": 0.4, "hue": 0.2}),
        ("RandomErasing", {"p": 0.8}),
        ("GaussianNoise", {"mean": 0.05, "sigma": 0.3}),
    ],
)
def test_torchvisions_transforms_of_tensors(name, keys):
    transform = getattr(v2, name)(**keys)
    planes = torch.from_numpy(PIXELS).permute(2, 0, 1)
    theirs = [features(transform(planes).permute(1, 2, 0).numpy()) for _ in range(DRAWS)]
    assert distance(our_features({"name": name, **keys}), theirs, 0.6) < LIMIT


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("RandomIoUCrop", {}),
        ("RandomZoomOut", {}),
        ("ScaleJitter", {"target_size": (60, 100)}),
        ("RandomShortestSize", {"min_size": [20, 33, 90], "max_size": 80}),
    ],
)
def test_sizes_and_boxes(name, keys):
    transform = registry.Transform([{"name": name, **keys}, "SanitizeBoundingBoxes"])
    samples = (transform({"image": PIXELS, "boxes": BOXES}, seed) for seed in range(DRAWS))
    ours = [[*s["image"].shape[:2], len(s["boxes"]), *s["boxes"].sum(axis=0)] for s in samples]

    reference = v2.Compose(
        [getattr(v2, name)(**keys), v2.SanitizeBoundingBoxes(labels_getter=None)]
    )
    boxes = tv_tensors.BoundingBoxes(BOXES, format="XYXY", canvas_size=PIXELS.shape[:2])
    results = (reference(Image.fromarray(PIXELS), boxes) for _ in range(DRAWS))
    theirs = [[*image.size[::-1], len(kept), *kept.numpy().sum(axis=0)] for image, kept in results]
    assert distance(ours, theirs, 0.01) < LIMIT


def test_mixup_and_cutmix():
    class BlackAndWhite:
        def __len__(self):
            return 2 * DRAWS

        def __getitem__(self, index):
            return {"image": np.full((20, 30, 3), 255 * (index % 2), np.uint8), "label": index % 2}

    def mixed(image, soft_label):
        return [soft_label[0], soft_label[2], image.mean(), image.std(), image[:, :5].mean()]

    keys = {"cutmix_alpha": 1, "label_smoothing": 0.1, "num_classes": 3}
    config = {
        "dataset": BlackAndWhite(),
        "transforms": ["ImageToTensor"],
        "batch_transforms": [{"name": "MixUp", "alpha": 0.8, "p": 0.9, **keys}],
        "batch_size": 2,
    }
    ours = [mixed(b["image"][0], b["soft_label"][0]) for b in framefeed.Loader(config)]

    reference = timm_data.Mixup(mixup_alpha=0.8, prob=0.9, **keys)
    pair = torch.arange(2.0).reshape(2, 1, 1, 1).expand(2, 3, 20, 30)
    results = (reference(pair.clone(), torch.arange(2)) for _ in range(DRAWS))
    theirs = [mixed(images[0].numpy(), labels[0].numpy()) for images, labels in results]
    assert distance(ours, theirs, 1e-5) < LIMIT
