"""Every example of the manual's page runs as it stands."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lerobot_files import write_version_2
from servers import isolated

pytestmark = isolated

ROOT = Path(__file__).parents[3]
SECTIONS = (ROOT / "docs/coming-from.md").read_text().split("\n## ")[1:]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    subprocess.run([ROOT / "examples/make_videos", folder / "videos"], check=True)
    shutil.copy(ROOT / "examples/clips.yaml", folder)
    write_version_2(folder / "towels")
    return folder


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_example(folder, section):
    (code,) = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    (folder / "example.py").write_text(code)
    subprocess.run([sys.executable, "example.py"], cwd=folder, check=True, timeout=300)
