"""The manual's code blocks run as they stand, page by page and in order.

A block with a title is saved under that name. Each config gives a whole epoch from generated data,
unless it names a URL, which needs a server. Commands that build or install are left to other stages
of CI, and `stacks/test_coming_from.py` runs its own page.
"""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import manual_files
import pytest
import yaml
from servers import isolated

import framefeed

pytestmark = isolated

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/coming-from.md"})]
BLOCK = re.compile(r'^(<!-- not run.*?-->\n)?```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)
API_PAGE = ROOT / "docs/api.md"
URL = re.compile(r'"\w+://')
# A block that shows only some keys runs on a dataset of the kind that its page is about.
CLIPS = {"name": "VideoClips", "root": "videos", "sampler": {"name": "Strided", "num_frames": 16}}
DATASETS = {
    "batches.md": {"name": "Images", "root": "photos"},
    "detection.md": {
        "name": "Coco",
        "annotations": "annotations/instances_train2017.json",
        "root": "train2017",
    },
    "windows.md": {"name": "VideoWindows", "root": "videos", "num_frames": 16},
}
SCHEMA = jsonschema.Draft7Validator(json.loads(framefeed.registry.schema()))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    manual_files.write_all(folder)
    return folder


def run_config(text, folder, dataset=CLIPS):
    """The text may be a whole config, some of its keys, or a list of transforms."""
    part = yaml.safe_load(text)
    if isinstance(part, list):
        part = {"transforms": part}
    config = {"dataset": dataset} | {key.lower(): value for key, value in part.items()}
    framefeed.Config(config)
    SCHEMA.validate(config)
    if URL.search(json.dumps(config["dataset"])):
        return
    # Paths start at a config file's folder.
    (folder / "block.json").write_text(json.dumps(config))
    loader = framefeed.Loader(folder / "block.json")
    assert sum(len(batch["index"]) for batch in loader) > 0
    assert not loader.bad_samples


@pytest.mark.parametrize(
    "text",
    [
        "dataset: {name: Images, root: absent}  # not s3://bucket",
        "- {name: RandomCrop, size: 4000}",
        "- {name: Normalize, mean: 0.5, std: 0.5}",
    ],
)
def test_a_config_that_only_parses_fails(text, inputs, tmp_path):
    with pytest.raises(framefeed.Error):
        run_config(text, shutil.copytree(inputs, tmp_path / "page"))


def test_the_api_page_is_current():
    page = runpy.run_path(ROOT / "tools/api_page.py")["page"]()
    assert page == API_PAGE.read_text(), "run `python tools/api_page.py`"


def test_the_api_page_has_every_promised_name():
    """The page is made from the sources' text, and the promised names from the imported package."""
    entries = dict(re.findall(r"^### (\S+)\n(.*?)(?=^##)", API_PAGE.read_text(), re.M | re.S))
    for line in (ROOT / "tests/public_python.txt").read_text().splitlines():
        name = line.partition("(")[0]
        owner, _, member = name.rpartition(".")
        if name.startswith("framefeed.compat.") or f"## {name}\n" in API_PAGE.read_text():
            continue
        is_shown = member == "__init__" or re.search(rf"\b{member}\b", entries.get(owner, ""))
        assert name in entries or (owner in entries and is_shown), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, inputs, tmp_path):
    folder = shutil.copytree(inputs, tmp_path / "page")
    (folder / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    options = {"cwd": folder, "env": environment, "timeout": 300}
    program = ""
    for is_exempt, language, title, code in BLOCK.findall(page.read_text()):
        if title:
            (folder / title).write_text(code)
        if is_exempt:
            continue
        if language == "yaml":
            run_config(code, folder, DATASETS.get(page.name, CLIPS))
        elif language == "python":
            program += code
        elif language == "sh" and code.startswith(("framefeed ", "examples/make_videos ")):
            subprocess.check_call(["bash", "-ec", code], **options)
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, **options)
    if page.name == "tutorial.md":
        guesses = [line.split()[-2:] for line in printed.splitlines()]
        assert len(guesses) == 8 and all(Path(path).parent.name == name for path, name in guesses)
