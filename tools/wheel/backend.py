"""pip's build backend: builds the module with Bazel and packs it with its libraries."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
from pathlib import Path

import notices
from bundling import bundle
from pyproject_metadata import StandardMetadata
from toolchain import Toolchain

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "python"
PROJECT = StandardMetadata.from_pyproject(
    tomllib.loads((ROOT / "pyproject.toml").read_text()), project_dir=ROOT
)
STEM = f"{PROJECT.name}-{PROJECT.version}"
_PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
# tools/build/development.bzl builds for the stable ABI wherever nanobind can.
_IS_STABLE = sys.version_info >= (3, 12) and "t" not in sys.abiflags
_ABI = "cp312-abi3" if _IS_STABLE else f"{_PYTHON}-{_PYTHON}{sys.abiflags}"
_MODULE = "_native" + (".abi3.so" if _IS_STABLE else sysconfig.get_config_var("EXT_SUFFIX"))
# The toolchain's sysroot has glibc 2.28. tests/check_wheel.py checks the libraries.
TAG = f"{_ABI}-manylinux_2_28_{platform.machine()}"
_ENVIRONMENT = os.environ | {"FRAMEFEED_PYTHON": sys.executable}


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: object = None,
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        # An editable install leaves its module among the sources.
        built = shutil.ignore_patterns("__pycache__", "*.so")
        shutil.copytree(SOURCES / "framefeed", tree / "framefeed", ignore=built)
        packages = _add_module(tree, config_settings or {})
        notices.write(packages, tree / f"{STEM}.dist-info/licenses")
        return _pack(tree, Path(wheel_directory))


def build_editable(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: object = None,
) -> str:
    """Puts the module among the sources, and those on Python's path."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        _add_module(SOURCES, config_settings or {})
        (tree / "framefeed.pth").write_bytes(os.fsencode(SOURCES) + b"\n")
        return _pack(tree, Path(wheel_directory))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir(exist_ok=True)
    (folder / "METADATA").write_bytes(bytes(PROJECT.as_rfc822()))
    (folder / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: framefeed\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    scripts = "".join(f"{name} = {target}\n" for name, target in PROJECT.scripts.items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")
    return folder.name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{STEM}.tar.gz"
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    with (
        tarfile.open(Path(sdist_directory, name), "w:gz") as archive,
        tempfile.NamedTemporaryFile() as info,
    ):
        for file in files:
            archive.add(ROOT / file, f"{STEM}/{file}")
        Path(info.name).write_bytes(bytes(PROJECT.as_rfc822()))
        archive.add(info.name, f"{STEM}/PKG-INFO")
    return name


def _add_module(tree: Path, settings: dict[str, str]) -> list[notices.Package]:
    """Builds the native module into `tree`'s package, with its libraries beside that."""
    cuda = _choice(settings, "cuda", "false", "true")
    license = _choice(settings, "license", "gpl", "lgpl")
    _tell(
        "building the native module. The first time, that installs a toolchain into your cache "
        "folder and takes about five minutes on two cores; pip --verbose shows each step."
    )
    prefix = _prefix(license)
    module = tree / "framefeed" / _MODULE
    libraries = tree / "framefeed.libs"
    with tempfile.TemporaryDirectory() as output_base:
        built = _compile(prefix, Path(output_base), ["--config=cuda"] if cuda == "true" else [])
        # A running program may have the old files mapped, so they are not written over.
        for old in module.parent.glob("_native*.so"):
            old.unlink()
        shutil.rmtree(libraries, ignore_errors=True)
        carried = bundle(built, module, libraries, Toolchain(prefix))
    packages = notices.packages_of(carried, prefix)
    under_gpl = [package.name for package in packages if package.is_gpl]
    if license == "lgpl" and under_gpl:
        raise ValueError(f"the setting is license=lgpl, but {prefix} has {under_gpl} under the GPL")
    return packages


def _choice(settings: dict[str, str], name: str, default: str, other: str) -> str:
    value = settings.get(name, default)
    if value not in (default, other):
        raise ValueError(f"the setting {name} is {default} or {other}, not {value!r}")
    return value


def _prefix(license: str) -> Path:
    if chosen := os.environ.get("FRAMEFEED_PREFIX"):
        return Path(chosen)
    lock = ROOT / ("third_party/lgpl.lock" if license == "lgpl" else "environment.lock")
    install = [ROOT / "tools/conda_prefix", lock]
    return Path(subprocess.check_output(install, text=True, env=_ENVIRONMENT).strip())


def _tell(message: str) -> None:
    """pip hides a backend's output unless it is verbose, so this prefers the terminal."""
    try:
        Path("/dev/tty").write_text(f"\nframefeed: {message}\n")
    except OSError:
        print(f"framefeed: {message}", file=sys.stderr)


def _compile(prefix: Path, output_base: Path, flags: list[str]) -> Path:
    # A Bazel of its own leaves nothing behind, and the disk cache spares it work done before.
    bazel = [str(ROOT / "tools/bazel"), "--batch", f"--output_base={output_base}"]
    subprocess.run(
        [
            *bazel,
            "build",
            *flags,
            "--experimental_convenience_symlinks=ignore",
            "//python/native:_native.so",
        ],
        cwd=ROOT,
        env=_ENVIRONMENT | {"FRAMEFEED_PREFIX": str(prefix)},
        check=True,
    )
    (built,) = output_base.glob("execroot/framefeed/bazel-out/*-opt/bin/python/native/_native.so")
    return built


def _pack(tree: Path, folder: Path) -> str:
    prepare_metadata_for_build_wheel(str(tree))
    subprocess.run([sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", folder], check=True)
    return f"{STEM}-{TAG}.whl"
