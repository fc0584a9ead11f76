import json
import os
import pty

import numpy as np
from conftest import command
from numpy.testing import assert_array_equal

import framefeed


def test_run_writes_the_loaders_batches(config, tmp_path):
    (tmp_path / "clips.json").write_text(json.dumps(config))
    result = command("run", "clips.json", "--output", "out", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "6 samples in 3 batches" in result.stdout and "samples/s" in result.stdout
    for number, batch in enumerate(framefeed.Loader(config)):
        for key in ("video", "label", "frame_indices"):
            assert_array_equal(
                np.load(tmp_path / f"out/{number:06}_{key}.npy"), batch[key], strict=True
            )
        assert json.loads((tmp_path / f"out/{number:06}_meta.json").read_text()) == batch["meta"]
    assert "new or empty" in command("run", "clips.json", "--output", "out", cwd=tmp_path).stderr


def test_the_template_runs_and_a_terminal_gets_a_progress_bar(videos, tmp_path):
    (tmp_path / "videos").symlink_to(videos)
    (tmp_path / "clips.yaml").write_text(command("template").stdout)
    terminal, device = pty.openpty()
    assert (
        command("run", tmp_path / "clips.yaml", capture_output=False, stderr=device).returncode == 0
    )
    assert b"/6 batches" in os.read(terminal, 4096)


def test_probe_index_and_list(clip, videos, tmp_path):
    probed = json.loads(command("probe", "--json", clip).stdout)
    assert (probed["path"], probed["frames"], probed["width"], probed["index"]) == (
        str(clip),
        60,
        96,
        "table",
    )
    assert "Indexed 6 videos" in command("index", videos, "--cache", tmp_path).stdout
    saved = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")}
    framefeed.VideoReader(videos / "cat/1.mkv", index_cache=tmp_path)
    assert len(saved) == 6 and saved == {
        path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")
    }
    assert "Mirrors pictures" in command("list").stdout


def test_failures_exit_with_a_status_and_a_cause(clip):
    for arguments, status, text in [
        (["run", "absent.yaml"], 1, "absent.yaml: No such file"),
        (["probe", clip, __file__], 1, "test_command.py: not a video"),
        (["template", "Resise"], 1, "did you mean 'Resize'"),
        (["walk"], 2, "walk"),
        ([], 2, "template"),
    ]:
        result = command(*arguments)
        assert result.returncode == status
        assert text in result.stderr
