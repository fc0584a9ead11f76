import json
import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[2] / "bench/compare_results.py"


@pytest.mark.parametrize(
    ("counts", "status"),
    [
        ({"a": 103}, 0),
        ({"a": 110}, 1),
        ({"a": 0}, 1),
        ({}, 1),
        ({"a": 100, "b": 1}, 1),
        ({"a": 100, "none": 1}, 1),
    ],
)
def test_the_gate(tmp_path, counts, status):
    (tmp_path / "old").write_text('{"a": 100, "none": 0}')
    (tmp_path / "new").write_text(json.dumps({"none": 0} | counts))
    files = [tmp_path / "old", tmp_path / "new"]
    assert subprocess.run([sys.executable, TOOL, "--gate", *files]).returncode == status
    assert subprocess.run([sys.executable, TOOL, *files]).returncode == 0
