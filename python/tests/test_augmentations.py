"""Each augmentation at fixed parameters, against Pillow and torchvision."""

import cv2
import numpy as np
import pytest
from conftest import photo
from peers import peer
from PIL import Image, ImageEnhance, ImageOps

import framefeed
from framefeed import registry

torch = peer("torch")
v2 = peer("torchvision.transforms.v2")
functional = peer("torchvision.transforms.v2.functional")
auto_augment = peer("timm.data.auto_augment")

# Its channels have different ranges, and its width fits no vector.
PIXELS = (photo(67, 93) * [0.9, 0.5, 0.7] + [5, 60, 0]).astype(np.uint8)
PILLOW_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
}


def ours(name, pixels=PIXELS, **keys):
    return registry.Transform({"name": name, **keys})({"image": pixels}, 0)["image"]


def gaps(found, expected):
    assert found.shape == np.shape(expected)
    return np.abs(found.astype(int) - np.asarray(expected))


def by_torchvision(function, *arguments):
    planes = torch.from_numpy(PIXELS).permute(2, 0, 1)
    return function(planes, *arguments).permute(1, 2, 0).numpy()


@pytest.mark.parametrize(
    ("name", "keys", "reference"),
    [
        ("RandomInvert", {}, ImageOps.invert),
        ("RandomAutocontrast", {}, ImageOps.autocontrast),
        ("RandomEqualize", {}, ImageOps.equalize),
        ("RandomPosterize", {"bits": 3}, lambda image: ImageOps.posterize(image, 3)),
        ("RandomSolarize", {"threshold": 77}, lambda image: ImageOps.solarize(image, 77)),
        ("RandomSolarizeAdd", {"addition": 99}, lambda image: auto_augment.solarize_add(image, 99)),
        ("RandomVerticalFlip", {}, ImageOps.flip),
    ],
)
def test_tables_equal_pillows(name, keys, reference):
    for pixels in (PIXELS, PIXELS[:9, :11], PIXELS // 64, np.full_like(PIXELS, 9)):
        assert not gaps(ours(name, pixels, p=1, **keys), reference(Image.fromarray(pixels))).any()
    grey = reference(Image.fromarray(PIXELS[..., 0]))
    assert not gaps(ours(name, PIXELS[..., :1], p=1, **keys)[..., 0], grey).any()


@pytest.mark.parametrize("factor", [0, 0.1, 0.63, 1, 1.37, 1.99])
def test_blends_are_within_a_level_of_pillows(factor):
    image = Image.fromarray(PIXELS)
    for key, enhancer in [
        ("brightness", ImageEnhance.Brightness),
        ("contrast", ImageEnhance.Contrast),
        ("saturation", ImageEnhance.Color),
    ]:
        found = ours("ColorJitter", **{key: [factor, factor]})
        assert gaps(found, enhancer(image).enhance(factor)).max() <= 1, key
    sharpened = ours("RandomAdjustSharpness", sharpness_factor=factor, p=1)
    assert gaps(sharpened, ImageEnhance.Sharpness(image).enhance(factor)).max() <= 1


def test_grey_is_within_a_level_of_pillows():
    expected = Image.fromarray(PIXELS).convert("L").convert("RGB")
    assert gaps(ours("RandomGrayscale", p=1), expected).max() <= 1


COLOURS = np.random.default_rng(0).integers(256, size=(300, 256, 3), dtype=np.uint8)


def test_grayscale_and_rgb_equal_pillows():
    grey = Image.fromarray(COLOURS).convert("L")
    one = ours("Grayscale", COLOURS)
    assert not gaps(one, np.asarray(grey)[..., None]).any()
    assert not gaps(ours("Grayscale", COLOURS, num_output_channels=3), grey.convert("RGB")).any()
    assert not gaps(ours("RGB", one), grey.convert("RGB")).any()


@pytest.mark.parametrize("gains", [(0.013, 0.6, -0.3), (-0.41, -0.55, 0.37), (-1e-17, 0, 1)])
def test_gains_in_hsv_equal_opencvs(gains):
    hue, saturation, value = cv2.split(cv2.cvtColor(COLOURS, cv2.COLOR_RGB2HSV))
    changed = [
        (hue + 180.0 * gains[0]) % 180,
        saturation * (1.0 + gains[1]),
        value * (1.0 + gains[2]),
    ]
    expected = cv2.cvtColor(np.dstack(changed).clip(0, 255).astype(np.uint8), cv2.COLOR_HSV2RGB)
    keys = {
        key: [gain] * 2 for key, gain in zip(("hue", "saturation", "value"), gains, strict=True)
    }
    # OpenCV's last bit depends on whether the CPU fuses a multiplication with an addition.
    differences = gaps(ours("RandomHSV", COLOURS, **keys), expected)
    assert differences.max() <= 1
    # A tiny negative gain leaves a hue of 180, which OpenCV takes for slightly more than that.
    assert differences[changed[0] < 180].mean() < 0.001


TO_FLOATS = ("ToDtype", {"dtype": "float32", "scale": True})


@pytest.mark.parametrize(
    ("steps", "tolerance"),
    [
        ([], 0),
        ([TO_FLOATS], 1e-7),
        ([("ToDtype", {"dtype": "float32"})], 0),
        ([("ToDtype", {"dtype": "uint8", "scale": True})], 0),
        (
            [
                TO_FLOATS,
                ("Normalize", {"mean": [-0.1], "std": [1.3]}),
                ("ToDtype", {"dtype": "uint8", "scale": True}),
            ],
            0,
        ),
        ([("Grayscale", {})], 1),
        ([TO_FLOATS, ("Grayscale", {"num_output_channels": 3})], 1e-6),
        ([TO_FLOATS, ("Grayscale", {}), ("Resize", {"size": 30}), ("RGB", {})], 1e-5),
        ([("GaussianNoise", {"mean": -0.3, "sigma": 0})], 0),
        ([("GaussianNoise", {"mean": 0.7, "sigma": 0, "clip": False})], 0),
        ([TO_FLOATS, ("GaussianNoise", {"mean": 0.4, "sigma": 0})], 1e-6),
        ([("FiveCrop", {"size": (32, 40)})], 0),
        ([("TenCrop", {"size": (32, 40)})], 0),
        ([("TenCrop", {"size": 30, "vertical_flip": True})], 0),
    ],
)
def test_steps_on_tensors_agree_with_torchvisions(steps, tolerance):
    steps = [("ToImage", {}), *steps]
    found = registry.Transform([{"name": name, **keys} for name, keys in steps])({"image": PIXELS})
    expected = PIXELS
    for name, keys in steps:
        dtype = {"dtype": getattr(torch, keys["dtype"])} if "dtype" in keys else {}
        expected = getattr(v2, name)(**keys | dtype)(expected)
    expected = (torch.stack(expected) if isinstance(expected, tuple) else expected).numpy()
    assert (found["image"].dtype, found["image"].shape) == (expected.dtype, expected.shape)
    assert np.abs(found["image"].astype(float) - expected).max() <= tolerance


@pytest.mark.parametrize("dtype", [np.uint16, np.int16])
def test_deeper_pictures_keep_their_depth(dtype):
    deep = (COLOURS.astype(int) * 101 + 7).astype(dtype)
    grey = ours("Grayscale", deep)
    assert grey.dtype == dtype
    assert np.abs(grey[..., 0] - deep @ [0.299, 0.587, 0.114]).max() < 0.51
    assert np.array_equal(ours("RGB", grey), grey.repeat(3, axis=2))
    for name, tolerance in (("float32", 1e-6), ("uint8", 1)):
        expected = functional.to_dtype(torch.from_numpy(deep), getattr(torch, name), scale=True)
        found = ours("ToDtype", deep, dtype=name, scale=True)
        assert np.abs(found.astype(float) - expected.numpy()).max() <= tolerance
    with pytest.raises(ValueError, match="after ImageToTensor"):
        ours("GaussianNoise", deep)


def test_a_grey_file_of_16_bits_reaches_three_channels_whole(tmp_path):
    levels = np.arange(0, 65536, 41, dtype=np.uint16).reshape(39, 41)
    Image.fromarray(levels).save(tmp_path / "scan.png")
    steps = ["Grayscale", "RGB", "ImageToTensor"]
    dataset = framefeed.Dataset(
        {"dataset": {"name": "Images", "root": tmp_path}, "transforms": steps}
    )
    assert np.abs(dataset[0]["image"] * 65535 - np.stack([levels] * 3)).max() < 0.1


def test_subsampling_keeps_torchvisions_frames():
    """The lengths include those where torch's floats fall just short of a whole number."""
    for count in (1, 2, 7, 8, 12, 16, 23, 32, 50):
        transform = registry.Transform({"name": "UniformTemporalSubsample", "num_samples": count})
        for length in range(1, 130):
            clip = np.arange(length, dtype=np.uint8).reshape(-1, 1, 1, 1)
            expected = functional.uniform_temporal_subsample(torch.from_numpy(clip), count)
            assert transform({"video": clip})["video"].tolist() == expected.tolist()


@pytest.mark.parametrize("turn", [-0.5, -0.07, 0.21])
def test_the_hue_is_within_a_level_of_torchvisions(turn):
    expected = by_torchvision(functional.adjust_hue, turn)
    assert gaps(ours("ColorJitter", hue=[turn, turn]), expected).max() <= 1


@pytest.mark.parametrize(("size", "sigma"), [(1, 1), (3, 0.1), (9, 0.8), ([5, 23], 2), (61, 9)])
def test_the_blur_is_within_a_level_of_torchvisions(size, sigma):
    expected = by_torchvision(functional.gaussian_blur, size, sigma)
    assert gaps(ours("GaussianBlur", kernel_size=size, sigma=sigma), expected).max() <= 1


def assert_same_warp(found, expected, interpolation, outline=0.0):
    """A pixel whose centre comes from the edge between two others may go either way."""
    differences = gaps(found, expected).max(axis=2)
    assert (differences > (interpolation != "nearest")).mean() < 0.003 + outline


@pytest.mark.parametrize("interpolation", PILLOW_FILTERS)
@pytest.mark.parametrize("degrees", [-133.3, 0, 17, 90, 180])
def test_rotations_match_pillows(interpolation, degrees):
    keys = {"degrees": [degrees] * 2, "interpolation": interpolation, "fill": [1, 128, 255]}
    image = Image.fromarray(PIXELS)
    resample = PILLOW_FILTERS[interpolation]
    for more in ({}, {"center": (10, 20)}, {"expand": True}):
        expected = image.rotate(degrees, resample, fillcolor=(1, 128, 255), **more)
        # On a larger canvas the outline is blended with the fill.
        outline = 0.08 if "expand" in more and interpolation != "nearest" else 0
        assert_same_warp(ours("RandomRotation", **keys, **more), expected, interpolation, outline)


@pytest.mark.parametrize("interpolation", PILLOW_FILTERS)
@pytest.mark.parametrize(("degrees", "scale", "shear"), [(21, 1, (0, 0)), (-8, 1.3, (13, -7))])
def test_affine_maps_match_torchvisions(interpolation, degrees, scale, shear):
    found = ours(
        "RandomAffine",
        degrees=[degrees] * 2,
        scale=[scale] * 2,
        shear=np.repeat(shear, 2),
        interpolation=interpolation,
        fill=77,
    )
    image = Image.fromarray(PIXELS)
    expected = functional.affine(
        image, degrees, [0, 0], scale, shear, PILLOW_FILTERS[interpolation], fill=77
    )
    assert_same_warp(found, expected, interpolation)


@pytest.mark.parametrize("interpolation", PILLOW_FILTERS)
@pytest.mark.parametrize("seed", range(3))
def test_perspectives_match_torchvisions_with_their_boxes_and_masks(interpolation, seed):
    height, width = PIXELS.shape[:2]
    corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
    boxes = np.array([[10, 5, 60, 40], [50, 30, 90, 66]], np.float32)
    sample = {
        "image": PIXELS,
        "boxes": framefeed.Boxes(boxes),
        "masks": framefeed.Masks(PIXELS[..., 0]),
        "keypoints": framefeed.Keypoints(np.array(corners, np.float32)),
    }
    step = {"name": "RandomPerspective", "p": 1, "interpolation": interpolation, "fill": 77}
    found = registry.Transform(step)(sample, seed)
    # The keypoints tell where the corners were drawn.
    drawn = found["keypoints"].round().tolist()
    assert np.allclose(found["keypoints"], drawn, atol=1e-3)

    expected = functional.perspective(
        Image.fromarray(PIXELS), corners, drawn, PILLOW_FILTERS[interpolation], fill=77
    )
    assert_same_warp(found["image"], expected, interpolation)
    mask = functional.perspective_mask(torch.from_numpy(PIXELS[..., 0]), corners, drawn)
    assert (found["masks"] != mask.numpy()).mean() < 0.003
    xyxy = peer("torchvision.tv_tensors").BoundingBoxFormat.XYXY
    moved = functional.perspective_bounding_boxes(
        torch.from_numpy(boxes), xyxy, (height, width), corners, drawn
    )
    assert np.allclose(found["boxes"], moved.numpy(), atol=0.01)


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric"])
def test_padding_equals_torchvisions(mode):
    expected = by_torchvision(functional.pad, [1, 20, 3, 0], 0, mode)
    assert not gaps(ours("Pad", padding=[1, 20, 3, 0], padding_mode=mode), expected).any()


STEPS = [
    {"name": "RandAugment", "policy": "rand-m9-n3-p1-mstd0.5-inc1"},
    {"name": "ColorJitter", "brightness": 0.4, "contrast": 0.4, "saturation": 0.4, "hue": 0.1},
    {"name": "RandomPhotometricDistort"},
    {"name": "GaussianBlur"},
    {"name": "RandomHSV"},
    {"name": "Grayscale", "num_output_channels": 3},
    {"name": "AugMix"},
    {"name": "RandomAffine", "degrees": 30, "translate": [0.2, 0.2], "interpolation": "bicubic"},
    {"name": "RandomHorizontalFlip"},
    {"name": "RandomZoomOut", "side_range": [1, 2]},
    {"name": "RandomSizeCrop", "min_size": 5, "max_size": 60},
    {"name": "RandomErasing", "value": "random"},
]


@pytest.mark.parametrize("seed", range(150))
def test_a_chain_equals_its_steps_made_one_by_one(seed):
    """Joined tables, and pixels that are left out for a later crop, must change nothing."""

    def with_pixels_made(sample, rng):
        return {"image": sample["image"][::-1].copy()}

    rng = np.random.default_rng(seed)
    steps = [STEPS[number] for number in rng.integers(len(STEPS), size=4)]
    interpolation = ("nearest", "bicubic")[seed % 2]
    steps.append({"name": "RandomResizedCrop", "size": 40, "interpolation": interpolation})
    forced = [part for step in steps for part in (step, [with_pixels_made] * 2)]
    joined = [part for step in steps for part in (step, "Identity")]
    found, expected = (
        registry.Transform(chain)({"image": PIXELS}, seed)["image"] for chain in (joined, forced)
    )
    # A resize rounds a little differently when a flip folds into it.
    assert gaps(found, expected).max() <= (interpolation != "nearest")
