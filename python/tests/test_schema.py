"""The JSON Schema, as jsonschema reads it. test_manual.py also holds the manual's configs to it."""

import json

import jsonschema
import pytest
import yaml
from conftest import run_python
from typed_recipes import MODULES, RECIPES, ROOT

import framefeed
from framefeed import registry

IMAGES = {"dataset": {"name": "Images", "root": "photos"}}


@pytest.fixture(scope="module")
def schema():
    printed = run_python("from framefeed.__main__ import main; exit(main())", "schema")
    return json.loads(printed)


@pytest.fixture(scope="module")
def validator(schema):
    return jsonschema.Draft7Validator(schema)


def test_it_is_a_schema_with_help_and_defaults(schema):
    jsonschema.Draft7Validator.check_schema(schema)
    p = schema["definitions"]["transform.RandomHorizontalFlip"]["properties"]["p"]
    assert (p["description"], p["default"]) == ("The probability.", 0.5)


def test_it_accepts_every_recipe_as_written_and_as_saved(validator, tmp_path):
    assert len(RECIPES) > 10
    for path in [*RECIPES, ROOT / "examples/clips.yaml", ROOT / "tests/formats/config_v1.yaml"]:
        validator.validate(yaml.safe_load(path.read_text()))
        framefeed.Config(path).save(tmp_path / "saved.yaml")
        validator.validate(yaml.safe_load((tmp_path / "saved.yaml").read_text()))


def test_it_accepts_every_template(schema):
    for kind, module in MODULES.items():
        reference = {"$ref": f"#/definitions/{kind.replace(' ', '_')}"}
        validator = jsonschema.Draft7Validator(schema | {"allOf": [reference]})
        for name in module.__all__:
            validator.validate(yaml.safe_load(registry.template(name)))


@pytest.mark.parametrize(
    "text",
    [
        "TRANSFORMS: {NAME: CenterCrop, Size: 8, BACKEND: Pillow}",
        "transforms: [[Identity, [RandomHorizontalFlip]], {name: RandomErasing, value: 0}]",
        "transforms: [{name: ResizeWithin, scales: [[8, 4], [8, 6]]}, {name: Resize, size: []}]",
        "{seed: null, cache: null, batch_size: 8.0, on_error: SKIP}",
        "dataset: {name: Images, root: 2017, list: a.csv, columns: {path: file}, classes: [1, 2]}",
        "dataset: {name: Segmentation, images: a, masks: b, label_map: {'255': 1}}",
    ],
)
def test_it_accepts_the_spellings_that_the_parser_does(validator, text):
    config = IMAGES | yaml.safe_load(text)
    framefeed.Config(config)
    validator.validate(config)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dataset: {name: Imagse}", "'Imagse' is not one of"),
        ("dataset: {NAME: Imagse}", "'Imagse' is not one of"),
        ("dataset: {root: a}", "'name' is a required"),
        ("dataset: {name: Images, rot: a}", "'rot'"),
        ("dataset: {name: Resize}", "'Resize' is not one of"),
        ("dataset: {name: VideoClips, root: a}", "'sampler' is a required"),
        ("dataset: {name: Mix, parts: [{dataset: Images, wieght: 1}]}", "'wieght'"),
        ("dataset: null", "None is not"),
        ("batchsize: 2", "'batchsize'"),
        ("batch_size: 0", "less than the minimum"),
        ("batch_size: 2.5", "not of type 'integer'"),
        ("seed: -1", "less than the minimum"),
        ("shuffle: maybe", "not of type 'boolean'"),
        ("on_error: ignore", "'ignore'"),
        ("repeats: {spread: true}", "'count' is a required"),
        ("transforms: [Resise]", "'Resise' is not one of"),
        ("transforms: [CenterCrop]", "'CenterCrop' is not one of"),
        ("transforms: [[{NAME: Resize, SISE: 8}]]", "'SISE'"),
        ("transforms: [{name: Resize, SIZE: big}]", "not of type 'integer'"),
        ("transforms: [{name: Resize, size: [1, 2, 3]}]", "[1, 2, 3]"),
        ("transforms: [{name: RandomResizedCrop, size: 8, scale: 0.5}]", "not of type 'array'"),
        ("transforms: [{name: RandomApply, transforms: [{name: Pad, paddin: 1}]}]", "'paddin'"),
        ("batch_transforms: [Identity]", "'Identity' is not one of"),
    ],
)
def test_it_rejects_what_the_parser_does(validator, text, cause):
    config = IMAGES | yaml.safe_load(text)
    with pytest.raises(framefeed.ConfigError):
        framefeed.Config(config)
    assert cause in " ".join(error.message for error in validator.iter_errors(config))


def test_pythons_schema_knows_its_registered_transforms():
    printed = run_python("""
        from framefeed import registry
        registry.register_transform("Darken", lambda sample, options, rng: sample)
        print(registry.schema())
    """)
    config = IMAGES | {"transforms": ["Darken", {"name": "Darken", "by": 2}]}
    jsonschema.Draft7Validator(json.loads(printed)).validate(config)
