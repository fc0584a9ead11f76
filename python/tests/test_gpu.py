"""FRAMEFEED_GPU_BUILD is the folder where Bazel put the programs of //tests/gpu."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import framefeed

HERE = Path(__file__).parent
BUILD = Path(os.environ.get("FRAMEFEED_GPU_BUILD", "none"))
needs_build = pytest.mark.skipif(not BUILD.is_dir(), reason="FRAMEFEED_GPU_BUILD is not set")


def test_the_default_wheel_says_that_it_has_no_cuda(clip, config, tmp_path):
    for attempt in (
        lambda: framefeed.VideoReader(clip, device="cuda:0"),
        lambda: framefeed.VideoLoader([clip], 1, device=["cpu", "cuda:0"]),
        lambda: framefeed.FrameFolderReader(tmp_path, device="cuda"),
        lambda: framefeed.Loader(config | {"device": "cuda"}),
    ):
        with pytest.raises(
            framefeed.ConfigError, match="cuda:0 is not available: this build has no CUDA"
        ):
            attempt()
    with pytest.raises(framefeed.ConfigError, match="no device 'gpu'; choose cpu, cuda"):
        framefeed.VideoReader(clip, device="gpu")


@needs_build
def test_the_package_on_the_emulated_gpu(tmp_path):
    package = shutil.copytree(
        Path(framefeed.__file__).parent,
        tmp_path / "framefeed",
        ignore=shutil.ignore_patterns("*.so"),
    )
    shutil.copy(BUILD / "_native.so", package)
    subprocess.run(
        [sys.executable, HERE / "gpu_program.py", BUILD / "inputs"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        check=True,
        timeout=120,
    )


@needs_build
def test_the_bundles_timing_and_report_run():
    """On the emulated GPU and PyTorch's CPU, so the figures mean nothing."""
    figures = subprocess.check_output([BUILD / "emulated_timing", BUILD / "inputs", "1"])
    command = [sys.executable, HERE.parents[1] / "tests/gpu/report.py", BUILD / "inputs", "cpu"]
    report = subprocess.check_output(command, input=figures).decode()
    assert report.count("(target ") == 3 and "W4 over torchvision" in report
    assert "W1 in batches of 64" in report and "from the cache" in report
    assert "mixed sizes" in report and "Random frames" in report and "no result" not in report


@needs_build
def test_the_bundles_check_of_the_package_runs(tmp_path):
    """On the CPU, so it shows only that the checks which need no GPU can pass."""
    for name in ("h264.mp4", "hevc10.mp4"):
        shutil.copy(BUILD / "inputs" / name, tmp_path)
    command = [sys.executable, HERE.parents[1] / "tests/gpu/check_package.py", tmp_path]
    result = subprocess.run([*command, "cpu"], stdout=subprocess.PIPE, text=True)
    assert result.returncode == 0, result.stdout
    outcomes = [line.split()[0] for line in result.stdout.partition("== Summary\n")[2].splitlines()]
    assert outcomes == ["ok"] * 4 + ["skipped"] * 6


# Stands in for the checks: one crashes, one hangs and one passes.
CHECKS = """#!/bin/sh
case "$*" in
  *list_tests*) printf 'Suite.\\n  Crashes\\n  Hangs\\n  Passes\\n' ;;
  *Crashes) kill -SEGV $$ ;;
  *Hangs) exec sleep 60 ;;
esac
"""


@needs_build
def test_the_bundle_runs_everything_after_a_failure_and_writes_one_report(tmp_path):
    shutil.copy(HERE.parents[1] / "tests/gpu/run", tmp_path)
    shutil.copy(HERE.parents[1] / "tests/gpu/report.py", tmp_path)
    (tmp_path / "timing").symlink_to(BUILD / "emulated_timing")
    (tmp_path / "device_test").write_text(CHECKS)
    (tmp_path / "device_test").chmod(0o755)
    shutil.copytree(
        BUILD / "inputs", tmp_path / "workloads", ignore=shutil.ignore_patterns("clips.txt")
    )
    settings = {"FRAMEFEED_GPU_SECONDS": "8", "FRAMEFEED_GPU_FRAMES": "1"}
    result = subprocess.run(
        ["./run"], cwd=tmp_path, env=os.environ | settings, stdout=subprocess.PIPE, text=True
    )
    assert result.returncode == 1
    assert (tmp_path / "report.txt").read_text() == result.stdout
    summary = result.stdout.partition("== Summary\n")[2].splitlines()
    assert summary[:10] == [
        "FAILED  Suite.Crashes (status 139)",
        "FAILED  Suite.Hangs (status 124)",
        "ok      Suite.Passes",
        "ok      timing kernel",
        "FAILED  timing w1 (status 1)",
        "FAILED  timing large (status 1)",
        "FAILED  timing cached (status 1)",
        "ok      timing mixed",
        "ok      timing w4",
        "ok      timing single_frames",
    ]
    assert "W1: no result" in result.stdout and "W1 on mixed sizes" in result.stdout
