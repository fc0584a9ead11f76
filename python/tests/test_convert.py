"""Pipelines of torchvision and timm in a config, against the same objects called directly."""

import functools
import pickle
import random

import numpy as np
import pytest
import timm
import torch
from conftest import assert_same_batches, photo
from PIL import Image, ImageFilter
from test_augmentation_draws import PIXELS, distance, features
from torchvision import models, tv_tensors
from torchvision import transforms as old
from torchvision.transforms import InterpolationMode, v2

import framefeed
from framefeed import registry

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
LEVEL = 1 / 255 / min(STD)  # One level of a normalised picture.
SIZES = [(61, 90), (83, 58), (35, 35)]
DRAWS = 1000
# Two samples of DRAWS from one distribution exceed this once in about 100,000 times.
LIMIT = 0.111
BOXES = np.array([[4, 6, 30, 28], [25, 20, 45, 38], [2, 2, 8, 9]], np.float32)
V2_FLOATS = [v2.ToImage(), v2.ToDtype(torch.float32, scale=True)]


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)


def planes(pixels):
    return torch.tensor(pixels).movedim(-1, -3)


def ours(steps, pixels, key="image"):
    return registry.Transform(steps)({key: pixels}, 0)[key]


def in_python(steps):
    return [step.name for step in framefeed.convert(steps).python_steps]


def assert_close(actual, expected, tolerance):
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert np.abs(actual.astype(float) - expected).max() <= tolerance + 1e-5


def steps_of(module):
    """Steps that draw nothing, each with the most levels by which its twin may differ."""
    return [
        (module.Resize(32), 1),
        (module.Resize((20, 70), InterpolationMode.BICUBIC), 1.5),
        (module.Resize(40, max_size=50), 1),
        (module.Resize(27, InterpolationMode.NEAREST), 0),
        (module.Resize(27, InterpolationMode.NEAREST_EXACT), 0),
        (module.CenterCrop((32, 40)), 0),
        (module.Pad((1, 2, 3, 4), fill=(9, 8, 7)), 0),
        (module.Pad(3, padding_mode="reflect"), 0),
        (module.RandomHorizontalFlip(1), 0),
        (module.RandomVerticalFlip(1), 0),
        (module.Grayscale(3), 1),
        (module.RandomGrayscale(1), 1),
        (module.RandomInvert(1), 0),
        (module.RandomPosterize(3, 1), 0),
        (module.RandomSolarize(100, 1), 0),
        (module.RandomAutocontrast(1), 0),
        (module.RandomEqualize(1), 0),
        (module.RandomAdjustSharpness(2, 1), 1),
        (module.GaussianBlur((5, 9), 1.5), 1),
        (module.ColorJitter(contrast=(1.3, 1.3)), 1),
        (module.RandomRotation((90, 90), expand=True), 0),
        (module.RandomAffine(0, scale=(2, 2), center=(0, 0)), 0),
        (module.RandomApply([module.CenterCrop(9), module.RandomInvert(1)], 1), 0),
        (module.RandomChoice([module.CenterCrop(9), module.RandomInvert(1)], [0, 1]), 0),
    ]


@pytest.mark.parametrize("module", [old, v2], ids=["old", "v2"])
@pytest.mark.parametrize("number", range(len(steps_of(old))))
def test_a_step_that_draws_nothing_gives_its_pixels_on_pil_images(module, number):
    step, levels = steps_of(module)[number]
    pipeline = module.Compose([step, module.PILToTensor()])
    assert not in_python(pipeline)
    for size in SIZES:
        assert_close(ours(pipeline, photo(*size)), pipeline(Image.fromarray(photo(*size))), levels)


@pytest.mark.parametrize(
    ("pipeline", "tolerance"),
    [
        (old.Compose([old.Resize(40), old.CenterCrop(32), old.ToTensor()]), 1 / 255),
        (old.Compose([old.ToTensor(), old.Resize(32, antialias=False)]), 0),
        (old.Compose([old.ToTensor(), old.Normalize(MEAN, STD), old.Pad(2, 1)]), 0),
        (old.Compose([old.Grayscale(), old.ToTensor(), old.Normalize([0.5], [0.5])]), 2 / 255),
        (v2.Compose([v2.ToImage(), v2.Resize(27, InterpolationMode.NEAREST)]), 0),
        (v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32), v2.ToPureTensor()]), 0),
        (v2.Compose([*V2_FLOATS, v2.Resize(32), v2.Normalize(MEAN, STD)]), 1e-4),
        (models.ResNet50_Weights.DEFAULT.transforms(crop_size=32, resize_size=36), LEVEL),
        (models.segmentation.FCN_ResNet50_Weights.DEFAULT.transforms(resize_size=30), LEVEL),
        (models.detection.FasterRCNN_ResNet50_FPN_Weights.DEFAULT.transforms(), 0),
        (timm.data.create_transform(32, interpolation="bicubic", crop_pct=0.95), 1.5 * LEVEL),
        (timm.data.create_transform((3, 24, 32), crop_mode="squash"), LEVEL),
        (timm.data.create_transform(32, is_training=True, no_aug=True), LEVEL),
        (timm.data.create_transform(32, use_prefetcher=True), 1),
    ],
)
def test_a_whole_pipeline_gives_its_pixels(pipeline, tolerance):
    assert not in_python(pipeline)
    for size in SIZES:
        expected = pipeline(Image.fromarray(photo(*size)))
        assert_close(ours(pipeline, photo(*size)), expected, tolerance)


def test_pipelines_for_tensors_and_clips():
    clip = np.stack([photo(40, 52, seed) for seed in range(6)])
    steps = [v2.UniformTemporalSubsample(4), v2.CenterCrop(31), V2_FLOATS[1]]
    preset = models.video.R3D_18_Weights.DEFAULT.transforms(
        crop_size=(20, 20), resize_size=(24, 30)
    )
    script = torch.nn.Sequential(old.CenterCrop(9), old.ConvertImageDtype(torch.float32))
    for pipeline in (v2.Compose(steps), preset, script):
        assert not in_python(pipeline)
        assert_close(ours(pipeline, clip, "video"), pipeline(planes(clip).contiguous()), LEVEL)


def blur(image):
    return image.filter(ImageFilter.GaussianBlur(2))


class Negative(v2.CenterCrop):
    def transform(self, picture, parameters):
        return v2.functional.invert(super().transform(picture, parameters))


class Renamed(v2.CenterCrop):
    def __init__(self):
        super().__init__(9)


STACKED = old.Lambda(lambda crops: torch.stack([old.ToTensor()(crop) for crop in crops]))


@pytest.mark.parametrize(
    ("steps", "names"),
    [
        ([old.Resize(30, InterpolationMode.LANCZOS), old.ToTensor()], ["Resize"]),
        ([old.CenterCrop(20), blur, old.RandomInvert(1), old.ToTensor()], ["blur"]),
        ([old.ToTensor(), old.Lambda(lambda x: 2 * x - 1), old.Pad(1)], ["Lambda"]),
        ([old.ToTensor(), old.ColorJitter((1.2, 1.2)), old.Pad(1)], ["ColorJitter"]),
        ([old.ToTensor(), old.Lambda(lambda x: x.flatten())], ["Lambda"]),
        ([old.Lambda(np.array), old.ToTensor()], ["Lambda"]),
        ([old.Lambda(lambda image: image.convert("L")), old.ToTensor()], ["Lambda"]),
        ([old.ToTensor(), old.ToPILImage(), blur], ["ToPILImage", "blur"]),
        ([old.FiveCrop(16), STACKED, old.Normalize(MEAN, STD)], ["FiveCrop", "Lambda"]),
        ([old.Pad(-2), old.ToTensor()], ["Pad"]),
        ([functools.partial(old.functional.rotate, angle=9), old.ToTensor()], ["rotate"]),
        ([v2.ToImage(), v2.Resize(None, max_size=20), v2.RandomInvert(1)], ["Resize"]),
        ([v2.ToImage(), Negative(9)], ["Negative"]),
        ([v2.ToImage(), Renamed()], []),
        (
            [v2.ToImage(), v2.ToDtype(torch.float16, scale=True), v2.Normalize(MEAN, STD)],
            ["ToDtype", "Normalize"],
        ),
        (
            timm.data.create_transform(32, crop_mode="border").transforms,
            ["ResizeKeepRatio", "CenterCropOrPad"],
        ),
    ],
)
def test_what_has_no_twin_runs_in_python_and_says_so(steps, names):
    pipeline, pixels = old.Compose(steps), photo(41, 50)
    assert in_python(pipeline) == names
    assert all(f"{name} runs in Python: " in repr(framefeed.convert(pipeline)) for name in names)
    loader = framefeed.Loader({"dataset": [{"image": pixels}], "transforms": [pipeline]})
    assert loader.stats()["python_steps"] == len(names)
    assert_close(next(iter(loader))["image"][0], pipeline(Image.fromarray(pixels)), 0)


def test_convert_gives_steps_that_a_config_takes():
    steps = framefeed.convert(["RandomVerticalFlip", old.Compose([old.Resize(8), blur])])
    assert steps[:2] == [
        "RandomVerticalFlip",
        {"name": "Resize", "size": 8, "interpolation": "bilinear"},
    ]
    dataset = framefeed.Dataset({"dataset": [{"image": PIXELS}], "transforms": steps})
    assert dataset[0]["image"].shape == (8, 9, 3)
    assert pickle.loads(pickle.dumps(dataset))[0]["image"].shape == (8, 9, 3)
    assert repr(framefeed.convert(v2.RandomInvert())).endswith("Every step is native.")


def test_steps_convert_wherever_they_stand():
    crop = old.Compose([old.CenterCrop(8), blur, old.ToTensor()])
    expected, dataset = crop(Image.fromarray(PIXELS)), [{"image": PIXELS}]
    for keys in [
        {"transforms": crop},
        {"transforms": [{"name": "Views", "views": [{"key": "image", "transforms": [crop]}]}]},
        {"transforms": [{"name": "RandomChoice", "transforms": [crop, crop]}]},
        {"transforms": [{"name": "RandomApply", "p": 1, "transforms": crop}]},
        {"transforms": [registry.Transform(crop)]},
        {"dataset": {"name": "Mix", "parts": [{"dataset": dataset, "transforms": [crop]}]}},
    ]:
        assert_close(framefeed.Dataset({"dataset": dataset} | keys)[0]["image"], expected, 0)
    after_floats = {"name": "RandomApply", "transforms": [v2.RandomInvert()]}
    assert in_python(["ImageToTensor", after_floats]) == ["RandomInvert"]


def test_a_python_step_keeps_the_layout_of_a_clip_and_one_draw_for_its_frames():
    clip = np.stack([PIXELS] * 4)
    turn = old.Lambda(lambda image: image.rotate(random.uniform(10, 80)))
    frames = ours(old.Compose([turn, old.PILToTensor()]), clip, "video")
    assert frames.shape == (4, 3, 40, 48)
    assert np.all(frames == frames[0]) and np.any(frames[0] != planes(PIXELS).numpy())
    by_channel = ours(["VideoToTensor", v2.RandomInvert(1)], clip, "video")
    assert_close(by_channel, 1 - planes(clip).movedim(0, 1) / 255, 0)
    assert ours(Negative(9), clip, "video").shape == (4, 9, 9, 3)


def test_a_step_may_put_a_clips_channels_first(config):
    steps = [v2.CenterCrop(8), V2_FLOATS[1], v2.Lambda(lambda clip: clip.transpose(0, 1))]
    twin = [{"name": "CenterCrop", "size": 8}, "VideoToTensor"]
    assert_same_batches(config | {"transforms": steps}, config | {"transforms": twin})


def test_pictures_of_16_bits_and_many_channels():
    pixels = np.random.default_rng(0).integers(0, 2**16, (20, 24, 5), np.uint16)
    sample = {"image": framefeed.Image(pixels, channels_first=False)}
    pipeline = v2.Compose([v2.Lambda(torch.clone), V2_FLOATS[1], Mirror(1), v2.CenterCrop(8)])
    expected = pipeline(planes(pixels))
    assert_close(registry.Transform(pipeline)(sample)["image"], expected, 0)


class Mirror(v2.RandomHorizontalFlip):
    def transform(self, item, parameters):
        return super().transform(item, parameters)


class Sanitize(v2.SanitizeBoundingBoxes):
    def transform(self, item, parameters):
        return super().transform(item, parameters)


def objects():
    masks = np.zeros((3, *PIXELS.shape[:2]), np.uint8)
    for mask, (left, top, right, bottom) in zip(masks, BOXES.astype(int), strict=True):
        mask[top:bottom, left:right] = 1
    return {"image": PIXELS, "boxes": BOXES, "masks": masks, "labels": np.array([5, 6, 7])}


@pytest.mark.parametrize(
    ("steps", "names"),
    [
        ([v2.RandomHorizontalFlip(1), v2.CenterCrop(20), v2.SanitizeBoundingBoxes()], []),
        ([v2.Pad(3), v2.ConvertBoundingBoxFormat("CXCYWH")], []),
        ([Mirror(1), v2.Pad(2)], ["Mirror"]),
        ([v2.Pad(-10), Sanitize()], ["Pad", "Sanitize"]),
        ([v2.Pad(2, fill={tv_tensors.Mask: 255, "others": 0})], ["Pad"]),
    ],
)
def test_boxes_masks_and_labels_follow(steps, names):
    pipeline, sample = v2.Compose([v2.ToImage(), *steps]), objects()
    assert in_python(pipeline) == names
    target = {
        "boxes": tv_tensors.BoundingBoxes(BOXES, format="XYXY", canvas_size=PIXELS.shape[:2]),
        "masks": tv_tensors.Mask(sample["masks"]),
        "labels": torch.tensor(sample["labels"]),
    }
    image, target = pipeline(Image.fromarray(PIXELS), target)
    result = registry.Transform(pipeline)(sample)
    for key, expected in (target | {"image": image}).items():
        assert_close(result[key], expected, 0)


def test_an_old_step_in_python_moves_annotations_too():
    sample = objects() | {
        "labels": ["a", "b", "c"],
        "keypoints": [[[12, 13, 2]], [[1, 1, 2]], [[0, 0, 0]]],
    }
    result = registry.Transform([old.Pad(-5), v2.Lambda(lambda x: x)])(sample)
    assert_close(result["image"], PIXELS[5:-5, 5:-5], 0)
    assert_close(result["masks"], sample["masks"][:, 5:-5, 5:-5], 0)
    assert result["boxes"].tolist() == [[0, 1, 25, 23], [20, 15, 38, 30], [0, 0, 3, 4]]
    assert result["keypoints"].tolist() == [[[7, 8, 2]], [[0, 0, 0]], [[0, 0, 0]]]
    del sample["keypoints"]
    assert registry.Transform([v2.Pad(-10), Sanitize()])(sample)["labels"] == ["a", "b"]


def test_a_step_that_could_leave_annotations_behind_is_an_error():
    with pytest.raises(framefeed.TransformError, match="blur takes only a picture, so boxes"):
        registry.Transform(old.Compose([blur]))(objects())
    on_picture = v2.Compose([v2.Lambda(blur, Image.Image), v2.ToImage()])
    assert registry.Transform(on_picture)(objects())["boxes"].tolist() == BOXES.tolist()


def test_python_steps_draw_from_the_configs_seed_alone():
    shift = old.Lambda(lambda x: x + random.random() + np.random.rand() + torch.randn_like(x))
    pipeline = old.Compose([old.ToTensor(), old.RandomRotation(40), old.Pad(1), shift])

    def images(**keys):
        config = {"dataset": [{"image": PIXELS}] * 8, "transforms": pipeline, "batch_size": 8}
        return next(iter(framefeed.Loader(config | keys)))["image"]

    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    before, first = states(), images(threads=1)
    assert states() == before
    assert len({image.tobytes() for image in first}) == 8
    np.testing.assert_array_equal(images(threads=4), first)
    assert not np.array_equal(images(seed=1), first)


def training(**keys):
    """timm's pipeline, with a normalisation that keeps the values on the scale of levels."""
    keys = {"mean": (0.1, 0.2, 0.3), "std": (1 / 255,) * 3} | keys
    return timm.data.create_transform((3, 40, 48), is_training=True, **keys)


def drawn_steps(module):
    return [
        module.RandomResizedCrop((40, 48), scale=(0.3, 1), ratio=(0.5, 1)),
        module.RandomCrop((40, 48), padding=(9, 1, 0, 4), fill=200),
        module.ColorJitter(0.4, (0.5, 0.9), 0.4),
        module.RandomAffine(20, (0.1, 0.3), (0.8, 1.2), (0, 9, -20, 0), fill=(255, 0, 0)),
        module.RandomPerspective(0.4, 0.8),
        module.RandAugment(1, 20),
        module.TrivialAugmentWide(),
        module.AutoAugment(module.AutoAugmentPolicy.SVHN),
        module.RandomOrder([module.RandomInvert(0.8), module.RandomSolarize(90, 0.7)]),
    ]


@pytest.mark.parametrize(
    "pipeline",
    [
        *(old.Compose([step, old.PILToTensor()]) for step in drawn_steps(old)),
        *(v2.Compose([step, v2.ToImage()]) for step in drawn_steps(v2)),
        v2.Compose(
            [v2.ToImage(), v2.RandomPhotometricDistort(), v2.RandomErasing(value=(1, 2, 250))]
        ),
        v2.Compose([v2.ToImage(), v2.RandomChannelPermutation(), v2.GaussianNoise(0.1, 0.05)]),
        v2.Compose([v2.AugMix(mixture_width=1), v2.ToImage()]),
        v2.Compose(
            [v2.RandomZoomOut(99), v2.RandomResize(30, 50), v2.CenterCrop((40, 48)), v2.ToImage()]
        ),
        v2.Compose([v2.ScaleJitter((60, 30)), v2.CenterCrop((40, 48)), v2.ToImage()]),
        v2.Compose([v2.RandomShortestSize([20, 50], 55), v2.CenterCrop((40, 48)), v2.ToImage()]),
        training(interpolation="random", vflip=0.2, grayscale_prob=0.2, color_jitter_prob=0.5),
        training(auto_augment="rand-m9-mstd0.5-inc1", interpolation="bicubic"),
        training(auto_augment="rand-m12-n1-p0.9-mstd200-mmax12", scale=(0.9, 1)),
        training(color_jitter=None, re_prob=0.7, re_mode="pixel"),
    ],
)
def test_a_pipeline_that_draws_has_its_distribution(pipeline):
    assert not in_python(pipeline)
    converted, image = registry.Transform(pipeline), Image.fromarray(PIXELS)
    results = (converted({"image": PIXELS}, seed)["image"] for seed in range(DRAWS))
    actual = [features(result.transpose(1, 2, 0)) for result in results]
    expected = [features(pipeline(image).movedim(0, -1).numpy()) for _ in range(DRAWS)]
    assert distance(actual, expected, 0.8) < LIMIT


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"transforms": [v2.ToImage]}, r"write ToImage\(...\)"),
        ({"transforms": [v2.MixUp(num_classes=2)]}, "works on a batch"),
        ({"transforms": [timm.data.Mixup()]}, "works on a batch"),
        ({"batch_transforms": [v2.RandomInvert()]}, "cannot be a step here"),
        (
            {"transforms": [type("Flip", (), {"__module__": "kornia", "__call__": id})()]},
            "kornia's",
        ),
    ],
)
def test_what_cannot_be_a_step_is_refused(keys, message):
    with pytest.raises(framefeed.ConfigError, match=message):
        framefeed.Loader({"dataset": [{"image": PIXELS}]} | keys)
