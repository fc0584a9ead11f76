import copy
import inspect
import os
import pickle

import numpy as np
import pytest
import yaml
from conftest import assert_same_batches
from numpy.testing import assert_array_equal
from peers import peer
from typed_recipes import MODULES, RECIPES, source_of

import framefeed
from framefeed import Config, ConfigError, datasets, registry, samplers
from framefeed import transforms as T

with_torch = peer("framefeed.torch")
# Other tests register transforms of their own while they run.
NATIVE = {kind: registry.names(kind) for kind in MODULES}


@pytest.fixture
def keys(videos):
    """The same as the fixture `config`."""
    return {
        "dataset": datasets.VideoClips(videos, sampler=samplers.Strided(4, stride=2)),
        "transforms": [T.RandomCrop(48), T.VideoToTensor()],
        "batch_size": 2,
        "threads": 2,
    }


@pytest.mark.parametrize("kind", MODULES)
def test_every_component_has_a_class_with_the_defaults_of_its_template(kind):
    assert MODULES[kind].__all__ == NATIVE[kind]
    for name in NATIVE[kind]:
        cls, template = getattr(MODULES[kind], name), yaml.safe_load(registry.template(name))
        parameters = inspect.signature(cls).parameters
        assert template.keys() - {"name"} <= parameters.keys()
        for key, parameter in parameters.items():
            assert f" {key}: " in cls.__doc__
            if key in template and parameter.default not in (None, parameter.empty):
                assert_array_equal(np.ravel(parameter.default), np.ravel(template[key]))


def test_a_class_has_its_help_and_its_own_defaults():
    assert "p: The probability." in T.RandomHorizontalFlip.__doc__
    assert T.RandomResizedCrop(8).scale == (0.08, 1)
    assert (T.Resize(8).input_key, T.ResizeVideo(8).input_key) == (None, "video")


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_a_recipe_in_classes_equals_its_file_and_reads_back(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(recipe.parent)
    typed = eval(source_of(recipe))
    assert typed == Config(recipe.name)
    assert typed != Config(recipe.name, seed=77)
    typed.save(tmp_path / "saved.yaml")
    assert Config(tmp_path / "saved.yaml") == typed


def test_an_object_is_the_mapping_of_what_was_given():
    resize = T.Resize(8, antialias=True)
    assert resize == {"name": "Resize", "size": 8, "antialias": True}
    assert repr(T.Views([T.Views.View("a", transforms=resize)])) == (
        "Views(views=[Views.View(key='a', transforms=Resize(size=8, antialias=True))])"
    )
    assert dict(T.Select(["a"])) == {"name": "Select", "keys": ["a"]}
    for other in (pickle.loads(pickle.dumps(resize)), copy.copy(resize), copy.deepcopy(resize)):
        assert type(other) is T.Resize and other == resize
        other.size = 4
        assert (other["size"], resize.size) == (4, 8)
    image = np.zeros((16, 32, 3), np.uint8)
    assert registry.Transform(resize)({"image": image})["image"].shape == (8, 16, 3)
    assert registry.Sampler(samplers.Uniform(2))(10, 30).tolist() == [0, 9]


def test_a_subclass_is_its_component():
    class Thumbnail(T.Resize):
        def __init__(self):
            super().__init__(size=8)

    assert Thumbnail() == {"name": "Resize", "size": 8}


def test_evaluation_changes_only_a_default_that_was_not_given(videos):
    def starts(**given):
        dataset = datasets.VideoClips(videos, sampler=samplers.Strided(2, **given))
        loader = framefeed.Loader(dataset=dataset, evaluation=True, batch_size=6)
        return next(iter(loader))["frame_indices"][:, 0].tolist()

    assert starts() == starts(mode="even") != starts(mode="random")


def test_keywords_give_the_batches_of_the_dict(config, keys):
    for batch, wanted in zip(framefeed.Loader(**keys), framefeed.Loader(config), strict=True):
        assert_array_equal(batch["video"], wanted["video"])
    assert_array_equal(framefeed.Dataset(**keys)[1]["video"], framefeed.Dataset(config)[1]["video"])
    assert_same_batches(keys, config)
    assert framefeed.check(Config(**keys)).samples == 6
    for made in (framefeed.Loader(**keys), framefeed.Dataset(**keys)):
        assert made.config == Config(config)
    assert pickle.loads(pickle.dumps(framefeed.Dataset(**keys))).config == Config(config)
    assert inspect.signature(framefeed.Loader).parameters["on_error"].default == "fail"


def test_the_torch_loader_takes_keywords_beside_its_own(config, keys):
    loader = with_torch.Loader(**keys, fields=["video"], device="meta")
    batch = next(iter(loader))
    assert list(batch) == ["video"] and batch["video"].is_meta
    assert batch["video"].shape == (2, 3, 4, 48, 48)
    assert loader.config == pickle.loads(pickle.dumps(loader)).config == Config(config)
    on_gpu = Config(config, device="cuda")
    assert with_torch.Loader(on_gpu).config == on_gpu


def test_a_keyword_replaces_a_key_and_none_removes_it(tmp_path):
    base = {"dataset": datasets.Images("/a"), "TRANSFORMS": [T.Resize(8)], "prefetch": 3, "seed": 5}
    Config(base).save(tmp_path / "base.yaml")
    wanted = Config(dataset=datasets.Images("/a"), transforms=[T.CenterCrop(4)], seed=5)
    for config in (base, Config(base), tmp_path / "base.yaml"):
        assert Config(config, transforms=[T.CenterCrop(4)], prefetch=None) == wanted
        with pytest.raises(ConfigError, match="'batchsize'; did you mean 'batch_size'"):
            Config(config, batchsize=2)
        with pytest.raises(ConfigError, match="'dataset' is required"):
            Config(config, dataset=None)


def test_python_objects_go_wherever_a_component_does():
    def double(sample):
        return {"x": sample["x"] * 2}

    first = datasets.Mix.Part([{"x": 1}], transforms=[T.RandomApply([double], p=1)])
    config = Config(dataset=datasets.Mix([first, datasets.Mix.Part([{"x": 5}])]), batch_size=2)
    loader = framefeed.Loader(
        config, transforms=double, batch_transforms=[lambda batch: batch | {"x": batch["x"] + 1}]
    )
    assert next(iter(loader))["x"].tolist() == [5, 11]


def test_mistakes_name_their_cause():
    with pytest.raises(TypeError, match=r"Resize.*'sise'"):
        T.Resize(sise=8)
    with pytest.raises(TypeError, match=r"CenterCrop.*'size'"):
        T.CenterCrop()
    with pytest.raises(AttributeError, match="Resize has no option 'sise'"):
        T.Resize(8).sise = 4
    images = datasets.Images("a")
    for arguments, keys, message in [
        ([], {}, "'dataset' is required"),
        ([images], {}, "not Images; give its parts as keywords"),
        ([[{"x": 1}]], {"batch_size": 2}, "not list; give its parts as keywords"),
        ([], {"dataset": T.Resize(8)}, "unknown dataset 'Resize'"),
        ([], {"dataset": images, "transforms": [T.Identity]}, r"write Identity\(\.\.\.\)"),
        ([], {"dataset": images, "transforms": [T.Resize(0)]}, r"\[0\] \(Resize\): 'size' must"),
    ]:
        with pytest.raises(ConfigError, match=message):
            framefeed.Loader(*arguments, **keys)


def test_saved_paths_lead_to_the_same_files(tmp_path, monkeypatch):
    (tmp_path / "train").mkdir()
    monkeypatch.chdir(tmp_path)
    config = Config(dataset=datasets.Images("val"), cache=framefeed.Cache("/scratch"))
    for name, root in [("a.yaml", "val"), ("runs/a.yaml", str(tmp_path / "val"))]:
        config.save(name)
        saved = yaml.safe_load((tmp_path / name).read_text())
        assert saved == {
            "dataset": {"name": "Images", "root": root},
            "cache": {"folder": "/scratch"},
        }
    # As relative paths, these would be a class's name, the home folder and a URL.
    for dataset in [
        datasets.Images("val", classes=tmp_path / "train"),
        datasets.Images(tmp_path / "~/a"),
        datasets.Images(f"{tmp_path}/s3://a"),
    ]:
        Config(dataset=dataset).save("b.yaml")
        assert Config("b.yaml") == Config(dataset=dataset)


def test_odd_values_read_back(tmp_path):
    config = Config(
        dataset=datasets.Images(
            list="https://me:secret@host.invalid/a: #b.csv", columns={"path": "null"}, classes=["é"]
        ),
        transforms=[T.RandomErasing(value=0.5), T.Normalize(np.float32([0.1, 0.2, 0.3]), 1e-9)],
        seed=2**64 - 1,
    )
    config.save(tmp_path / "odd.yml")
    assert Config(tmp_path / "odd.yml") == config == pickle.loads(pickle.dumps(config))
    assert "secret" not in repr(config) and "RandomErasing" in repr(config)


def test_what_a_file_cannot_hold_is_refused(tmp_path):
    images = datasets.Images("a")
    for keys, message in [
        ({"dataset": [{"x": 1}]}, "the dataset that is a Python object"),
        ({"dataset": datasets.Images(list=[("a.jpg", 0)])}, "the table that is a Python object"),
        ({"dataset": images, "transforms": T.Compose([dict])}, "register_transform"),
        ({"dataset": images, "batch_transforms": [dict]}, "the batch transform that is"),
        ({"dataset": datasets.Images(os.fsdecode(b"caf\xe9"))}, "which is not UTF-8"),
    ]:
        with pytest.raises(ConfigError, match=message):
            Config(**keys).save(tmp_path / "a.yaml")
    with pytest.raises(ConfigError, match=r"must end in \.yaml"):
        Config(dataset=images).save(tmp_path / "a.textproto")
    assert not list(tmp_path.iterdir())
    Config(Config(dataset=[{"x": 1}]), dataset=images).save(tmp_path / "a.yaml")
    assert Config(tmp_path / "a.yaml") == Config(dataset=images)
    with pytest.raises(framefeed.FileError, match="cannot write"):
        Config(dataset=images).save(tmp_path / "a.yaml/b.yaml")
