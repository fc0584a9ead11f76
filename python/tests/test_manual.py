"""The manual's code blocks run as they stand, page by page and in order.

A block with a title is saved under that name. Configs are parsed and checked. Commands that build
or install are left to other stages of CI, and `stacks/test_coming_from.py` runs its own page.
"""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml
from conftest import photo
from PIL import Image
from servers import isolated

import framefeed

pytestmark = isolated

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/coming-from.md"})]
BLOCK = re.compile(r'^(<!-- not run.*?-->\n)?```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)
ANY_DATASET = {"name": "Images", "root": "photos"}
SCHEMA = jsonschema.Draft7Validator(json.loads(framefeed.registry.schema()))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("manual")
    subprocess.run([ROOT / "examples/make_videos", folder / "videos"], check=True)
    shutil.copy(ROOT / "examples/clips.yaml", folder)
    shutil.copy(folder / "videos/cells/1.mp4", folder / "a.mp4")
    Image.fromarray(photo(96, 128)).save(folder / "a.jpg")
    (folder / "proposals.pkl").write_bytes(pickle.dumps([np.ones((2, 4), np.float32)]))
    steps = [{"NAME": "LoadImageFromFile"}, {"NAME": "ImageToTensor"}]
    (folder / "data.yaml").write_text(yaml.dump({"TRANSFORMS": steps}))
    for number in range(4):
        with tarfile.open(folder / f"train-{number:03}.tar", "w") as shard:
            shard.add(folder / "a.jpg", "a.jpg")
    return folder


def check_config(text):
    """It may be a whole config, some of its keys, some of a dataset's, or a list of transforms."""
    part = yaml.safe_load(text)
    if isinstance(part, list):
        part = {"transforms": part}
    elif "list" in part:
        part = {"dataset": ANY_DATASET | part}
    config = {"dataset": ANY_DATASET} | {key.lower(): value for key, value in part.items()}
    framefeed.Config(config)
    SCHEMA.validate(config)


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
            check_config(code)
        elif language == "python":
            program += code
        elif language == "sh" and code.startswith(("framefeed ", "examples/make_videos ")):
            subprocess.check_call(["bash", "-ec", code], **options)
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, **options)
    if page.name == "tutorial.md":
        guesses = [line.split()[-2:] for line in printed.splitlines()]
        assert len(guesses) == 8 and all(Path(path).parent.name == name for path, name in guesses)
