import pickle
import random

import cv2
import numpy as np
import pytest
import yaml
from conftest import mean_error, oracle_rgb, photo
from numpy.testing import assert_allclose, assert_array_equal
from peers import needs_peers, peer
from PIL import Image

import framefeed
from framefeed.compat import scepter
from framefeed.compat.scepter import TRANSFORMS, Config

torch = peer("torch")
InterpolationMode = peer("torchvision.transforms").InterpolationMode
F = peer("torchvision.transforms.functional")

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def apply(name, item, **options):
    return TRANSFORMS.build({"NAME": name, **options})(item)


def as_backend(pixels, backend):
    return {
        "pillow": Image.fromarray,
        "cv2": np.copy,
        "torchvision": lambda a: torch.tensor(a).permute(2, 0, 1),
    }[backend](pixels)


def largest_error(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).max()


@pytest.mark.parametrize("backend", ["pillow", "cv2", "torchvision"])
@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_resize_follows_each_backend(backend, mode):
    rng = np.random.default_rng(0)
    for _ in range(40):
        pixels = rng.integers(0, 256, (*rng.integers(2, 120, 2), 3), np.uint8)
        height, width = rng.integers(2, 150, 2).tolist()
        image = as_backend(pixels, backend)
        result = apply(
            "Resize", {"img": image}, SIZE=[height, width], INTERPOLATION=mode, BACKEND=backend
        )["img"]
        assert type(result) is type(image)
        if backend == "cv2":
            flag = {
                "nearest": cv2.INTER_NEAREST,
                "bilinear": cv2.INTER_LINEAR,
                "bicubic": cv2.INTER_CUBIC,
            }[mode]
            reference = cv2.resize(image, (width, height), interpolation=flag)
        elif backend == "pillow" and mode == "bicubic":
            # Pillow clamps between its passes, except in floats.
            planes = [
                Image.fromarray(plane.astype(np.float32)).resize((width, height), Image.BICUBIC)
                for plane in pixels.transpose(2, 0, 1)
            ]
            reference = np.dstack(planes).clip(0, 255)
        else:
            reference = F.resize(image, [height, width], InterpolationMode(mode))
        assert largest_error(result, reference) <= (mode != "nearest")


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric"])
def test_padding_modes_match_torchvision(mode):
    image = Image.fromarray(photo(9, 7))
    for padding in ([3], [2, 5], [1, 0, 20, 11]):
        reference = F.pad(image, padding, 0, mode)
        result = apply(
            "RandomCrop",
            {"img": image},
            SIZE=reference.size[::-1],
            PADDING=padding,
            PADDING_MODE=mode,
        )
        assert_array_equal(result["img"], reference)


def test_flexible_transforms():
    image = Image.fromarray(photo(50, 75))
    item = apply("FlexibleResize", {"img": image}, SIZE=[30, 20])
    assert item["meta"] == {"image_size": [30, 20]}
    assert largest_error(item["img"], image.resize((45, 30), Image.BILINEAR)) <= 1
    resized = item["img"]
    assert_array_equal(
        apply("FlexibleCenterCrop", dict(item), SIZE=5)["img"], F.center_crop(resized, [30, 20])
    )
    item = apply("FlexibleCropXL", item, OUTPUT_KEY="x")
    top, left = item["x_crop_coords_top_left"].tolist()
    assert_array_equal(item["x"], F.crop(resized, top, left, 30, 20))
    assert item["img"] is resized
    assert torch.equal(item["x_original_size_as_tuple"], torch.tensor([30, 45]))
    with pytest.raises(KeyError, match="image_size"):
        apply("FlexibleResize", {"img": image})


def test_pairs_share_a_draw_whatever_their_channels():
    pixels = photo(40, 50)
    item = {
        "a": pixels,
        "grey": pixels[..., 0],
        "four": np.dstack([pixels, pixels[..., 0]]),
        "note": (other := object()),
    }
    keys = ["a", "grey", "four"]
    item = apply("RandomResizedCrop", item, SIZE=16, INPUT_KEY=keys, OUTPUT_KEY=keys, BACKEND="cv2")
    assert_array_equal(item["a"][..., 0], item["grey"])
    assert_array_equal(item["a"], item["four"][..., :3])
    assert item["note"] is other
    with pytest.raises(TypeError, match="BACKEND pillow"):
        apply("CenterCrop", {"img": pixels}, SIZE=4)


def test_video_transforms_match_torchvision():
    clip = torch.tensor(np.stack([photo(36, 48, seed) for seed in range(5)]))
    floats = clip.permute(3, 0, 1, 2) / 255
    assert_allclose(apply("VideoToTensor", {"video": clip})["video"], floats, atol=1e-6)
    for name, options, reference in [
        ("ResizeVideo", {"SIZE": 20}, F.resize(floats, 20)),
        ("CenterCropVideo", {"SIZE": [40, 21]}, F.center_crop(floats, [40, 21])),
        ("RandomHorizontalFlipVideo", {"P": 1}, floats.flip(-1)),
        (
            "RandomResizedCropVideo",
            {"SIZE": 9, "SCALE": [2, 2], "RATIO": [1, 1]},
            F.resized_crop(floats, 0, 6, 36, 36, [9, 9]),
        ),
        (
            "AutoResizedCropVideo",
            {"SIZE": 9, "SCALE": [0.5, 0.5]},
            F.resized_crop(floats, 18, 30, 18, 18, [9, 9]),
        ),
        (
            "NormalizeVideo",
            {"MEAN": MEAN, "STD": STD},
            F.normalize(floats.transpose(0, 1), MEAN, STD).transpose(0, 1),
        ),
    ]:
        result = apply(name, {"video": floats, "meta": {"crop_mode": "br"}}, **options)["video"]
        assert_allclose(result, reference, atol=1e-5, err_msg=name)
    with pytest.raises(ValueError, match="not a uint8"):
        apply("VideoToTensor", {"video": floats})


@pytest.mark.parametrize("floats", [False, True])
@pytest.mark.parametrize(
    ("key", "value", "adjust"),
    [
        ("BRIGHTNESS", 1.4, F.adjust_brightness),
        ("CONTRAST", 0.6, F.adjust_contrast),
        ("SATURATION", 1.7, F.adjust_saturation),
        ("HUE", -0.3, F.adjust_hue),
        ("HUE", 0.5, F.adjust_hue),
    ],
)
def test_color_jitter_matches_torchvision(key, value, adjust, floats):
    frames = torch.tensor(np.stack([photo(21, 33, seed) for seed in range(3)])).permute(0, 3, 1, 2)
    frames = frames / 255 if floats else frames
    result = apply(
        "ColorJitterGeneral", {"video": frames.transpose(0, 1)}, **{key: [value, value]}
    )["video"]
    assert result.dtype == frames.dtype
    assert largest_error(result.transpose(0, 1), adjust(frames, value)) <= (1e-3 if floats else 1)


@needs_peers
def test_video_loaders(clip, tmp_path):
    frames = oracle_rgb(clip)
    meta = {"prefix": clip.parent, "video_path": clip.name, "start_sec": 1}
    video = apply(
        "LoadVideoFromFile", {"meta": meta}, NUM_FRAMES=3, SAMPLE_TYPE="uniform", CLIP_DURATION=0.5
    )["video"]
    assert isinstance(video, torch.Tensor)
    assert mean_error(video, frames[[30, 37, 44]]) < 0.6
    item = apply("DecodeVideoToTensor", {"meta": meta}, NUM_FRAMES=4, REPEAT=2)
    assert list(item) == ["meta", "video-0", "video-1"]
    assert mean_error(item["video-1"], frames[[22, 27, 32, 37]]) < 0.6
    for number in (2, 8):
        Image.fromarray(frames[number]).save(tmp_path / f"{number}.png")
    meta = {
        "prefix": str(tmp_path),
        "frames": [f"{number}.png" for number in range(10)],
        "fps": np.float32(5),
    }
    item = apply(
        "LoadVideoFromFrameList",
        {"meta": meta},
        NUM_FRAMES=2,
        SAMPLE_TYPE="segment",
        RGB_ORDER="BGR",
    )
    assert_array_equal(item["video"], frames[[2, 8], ..., ::-1])
    assert list(item["meta"]) == ["prefix", "fps"]


@needs_peers
def test_transforms_of_keys_and_types():
    meta = {"caption": "a cat", "size": (1, 2)}
    item = {"label": 3, "weight": 0.5, "ids": [1, 2], "prompt": "dog", "meta": meta}
    item = TRANSFORMS.build(
        [
            {"NAME": "ToTensor", "KEYS": ["label", "weight", "ids"]},
            {"NAME": "ToNumpy", "INPUT_KEY": "ids", "OUTPUT_KEY": "array"},
            {"NAME": "TensorToGPU", "KEYS": ["ids"]},
            {
                "NAME": "TemplateStr",
                "TEMPLATE_STR": "a {prompt}, {style}",
                "META_TEMPLATE_STR": "{caption}!",
            },
            {"NAME": "RenameMeta", "INPUT_KEY": ["caption"], "OUTPUT_KEY": ["text"], "MOVE": True},
            {"NAME": "Rename", "INPUT_KEY": "label", "OUTPUT_KEY": "target"},
            {
                "NAME": "Select",
                "KEYS": ["target", "weight", "array", "prompt", "text"],
                "META_KEYS": ["size"],
            },
        ]
    )(item)
    assert torch.equal(item.pop("target"), torch.tensor([3]))
    assert item.pop("weight").dtype == torch.float32
    assert item.pop("array").tolist() == [1, 2]
    assert item == {"prompt": "a dog, {style}", "text": "a cat!", "meta": {"size": (1, 2)}}
    assert apply("Select", {"a": 1, "meta": meta}, KEYS="a") == {"a": 1}
    with pytest.raises(KeyError, match="no 'b'"):
        apply("Select", {"a": 1}, KEYS=["b"])
    with pytest.raises(TypeError):
        apply("ToTensor", {"a": "text"}, KEYS=["a"])


PIPELINE = """
TRANSFORMS:
  - {NAME: LoadImageFromFile, RGB_ORDER: RGB, BACKEND: pillow}
  - NAME: FlexibleResize
    INTERPOLATION: bilinear
    SIZE: [48, 48]
    INPUT_KEY: ['img']
    OUTPUT_KEY: ['img']
    BACKEND: pillow
  - {NAME: FlexibleCenterCrop, SIZE: [48, 48], INPUT_KEY: [img], OUTPUT_KEY: [img], BACKEND: pillow}
  - {NAME: ImageToTensor, INPUT_KEY: [img], OUTPUT_KEY: [img], BACKEND: pillow}
  - {NAME: Normalize, MEAN: 0.5, STD: 0.5, INPUT_KEY: img, OUTPUT_KEY: image, BACKEND: torchvision}
  - {NAME: ToTensor, KEYS: [label]}
  - {NAME: Select, KEYS: [image, label], META_KEYS: [img_path]}
"""


def test_one_list_runs_in_the_compatible_classes_and_in_the_loader(tmp_path):
    path = tmp_path / "cat" / "a.jpg"
    path.parent.mkdir()
    Image.fromarray(photo(60, 90)).save(path)
    (tmp_path / "c.yaml").write_text(PIPELINE + "DATASET: {NAME: Images, ROOT: ., LOAD: false}\n")
    reference = F.to_tensor(F.center_crop(F.resize(Image.open(path), 48), 48)) * 2 - 1
    transform = pickle.loads(
        pickle.dumps(TRANSFORMS.build(Config(cfg_file=tmp_path / "c.yaml").TRANSFORMS))
    )
    item = transform({"label": 0, "meta": {"img_path": path}})
    assert largest_error(item["image"], reference) <= 2 / 255
    (batch,) = framefeed.Loader(tmp_path / "c.yaml")
    assert_array_equal(batch["image"][0], item["image"])
    assert batch["label"].tolist() == [[0]]


@needs_peers
def test_random_chains_fold_to_what_their_steps_give(tmp_path):
    for seed in range(200):
        rng = random.Random(seed)
        path = tmp_path / f"a.{rng.choice(['jpg', 'png'])}"
        exif = Image.Exif()
        exif[274] = rng.randint(1, 8)
        Image.fromarray(photo(rng.randint(8, 140), rng.randint(8, 140), seed)).save(path, exif=exif)
        backend = rng.choice(["pillow", "cv2", "torchvision"])
        chain = [{"NAME": "LoadImageFromFile", "RGB_ORDER": rng.choice(["RGB", "BGR"])}]
        for _ in range(rng.randint(1, 5)):
            size = {"SIZE": [rng.randint(4, 110), rng.randint(4, 110)]}
            scaling = size | {"INTERPOLATION": rng.choice(["bilinear", "nearest", "bicubic"])}
            padding = {
                "PAD_IF_NEEDED": True,
                "PADDING": 3,
                "FILL": 9,
                "PADDING_MODE": rng.choice(["constant", "reflect"]),
            }
            name, options = rng.choice(
                [
                    ("Resize", scaling),
                    ("RandomResizedCrop", scaling),
                    ("FlexibleResize", scaling),
                    ("CenterCrop", size),
                    ("RandomCrop", size | padding),
                    ("RandomHorizontalFlip", {}),
                    (
                        "ColorJitterGeneral",
                        {"CONTRAST": 0.5, "INPUT_KEY": "img", "OUTPUT_KEY": "img"},
                    ),
                ]
            )
            chain.append({"NAME": name, **options})
        chain += [{"NAME": "ImageToTensor"}, {"NAME": "Normalize", "MEAN": MEAN, "STD": STD}]
        compose = TRANSFORMS.build([step | {"BACKEND": backend} for step in chain])
        random.seed(seed)
        folded = compose({"meta": {"img_path": path}})["img"]
        random.seed(seed)
        item = {"meta": {"img_path": path}}
        for step in compose.transforms:
            item = step(item)
        levels = (folded - item["img"]) * torch.tensor(STD).view(3, 1, 1) * 255
        assert levels.abs().max().round(decimals=3) <= 1, (seed, chain)


def test_the_registry():
    @TRANSFORMS.register_class()
    class Measure:
        def __init__(self, cfg, logger=None):
            self.key = cfg.KEY

        def __call__(self, item):
            return item | {self.key: item["img"].size}

    nested = [
        {"NAME": "Resize", "SIZE": 4},
        [Config({"NAME": "Measure", "KEY": "size"}), {"NAME": "ImageToTensor"}],
    ]
    item = TRANSFORMS.build(nested)({"img": Image.new("RGB", (16, 8))})
    assert (item["size"], item["img"].shape) == ((8, 4), (3, 4, 8))
    assert TRANSFORMS.get("Measure") is Measure
    assert TRANSFORMS.get("resize") is None
    assert isinstance(TRANSFORMS.build([]), scepter.Identity)
    assert isinstance(TRANSFORMS.build(nested[:1]), scepter.Resize)
    with pytest.warns(UserWarning, match="unknown key SPEED"):
        TRANSFORMS.build({"NAME": "Resize", "SIZE": 4, "SPEED": 1})
    for config, error, text in [
        ({"SIZE": 4}, KeyError, "NAME"),
        ({"NAME": "Absent"}, KeyError, "Absent"),
        ("Resize", TypeError, "str"),
        ({"NAME": "Measure"}, ValueError, "Measure.*KEY"),
        ({"NAME": "LoadImageFromFile", "BACKEND": "skimage"}, ValueError, "skimage"),
    ]:
        with pytest.raises(error, match=text):
            TRANSFORMS.build(config)


def test_every_native_transform_has_a_class_with_a_true_template():
    classes = [name for name in scepter.__all__ if TRANSFORMS.get(name)]
    assert len(classes) == 34
    assert set(classes) <= set(framefeed.registry.names("transform"))
    templates = {
        name: yaml.safe_load(TRANSFORMS.get_config_template(name))["TRANSFORM"][0]
        for name in classes
    }
    assert templates["RandomHorizontalFlip"] == {
        "NAME": "RandomHorizontalFlip",
        "P": 0.5,
        "BACKEND": "pillow",
        "INPUT_KEY": "img",
        "OUTPUT_KEY": "img",
    }
    assert templates["LoadImageFromFileList"]["FILE_KEYS"] == ["img_path"]
    assert (templates["ResizeVideo"]["INPUT_KEY"], templates["ResizeVideo"]["BACKEND"]) == (
        "video",
        "torchvision",
    )
    resize = TRANSFORMS.build(templates["Resize"] | {"SIZE": 3, "BACKEND": "cv2"})
    assert resize({"img": photo(6, 6)})["img"].shape == (3, 3, 3)


def test_configs_inherit_and_expand(tmp_path, monkeypatch):
    monkeypatch.setenv("PLACE", "/data: {x}")
    (tmp_path / "base").mkdir()
    (tmp_path / "base/a.json").write_text(
        '{"SOLVER": {"LR": "1e-4", "STEPS": [1, 2], "KEEP": true}}'
    )
    (tmp_path / "b.yaml").write_text(
        "_BASE: base/a.json\nSOLVER:\n  STEPS: [3]\n  AMP: no\n  ROOT: ${PLACE}/${UNSET_HERE}\n"
    )
    config = Config(cfg_file=tmp_path / "b.yaml")
    assert dict(config.SOLVER) == {
        "LR": 1e-4,
        "STEPS": [3],
        "KEEP": True,
        "AMP": False,
        "ROOT": "/data: {x}/${UNSET_HERE}",
    }
    assert (config.have("SOLVER"), config.have("_BASE"), config.get("MODEL", 7)) == (True, False, 7)
    (tmp_path / "c.yaml").write_text("_BASE: c.yaml\n")
    with pytest.raises(framefeed.ConfigError, match="its own _BASE"):
        Config(cfg_file=tmp_path / "c.yaml")
