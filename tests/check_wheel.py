"""Fails unless a wheel may be handed out. Usage: check_wheel.py WHEEL [--lgpl]."""

import importlib.resources
import io
import json
import platform
import re
import sys
import zipfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

PYPI_LIMIT = 100_000_000


def policy_of(wheel):
    """The system's libraries and symbol versions that auditwheel allows the wheel's tag."""
    policies = importlib.resources.files("auditwheel") / "policy/manylinux-policy.json"
    tag = re.search(r"manylinux_\d+_\d+", wheel.name)[0]
    policy = next(one for one in json.loads(policies.read_text()) if one["name"] == tag)
    families = policy["symbol_versions"][platform.machine()]
    versions = {f"{family}_{number}" for family in families for number in families[family]}
    return set(policy["lib_whitelist"]), versions


def linking_faults(wheel, libraries):
    allowed, versions = policy_of(wheel)
    for name, content in libraries.items():
        file = ELFFile(io.BytesIO(content))
        for tag in file.get_section_by_name(".dynamic").iter_tags("DT_NEEDED"):
            if tag.needed not in allowed | libraries.keys() and not tag.needed.startswith(
                "ld-linux"
            ):
                yield f"{name} needs the system's {tag.needed}"
        needs = file.get_section_by_name(".gnu.version_r")
        for library, wanted in needs.iter_versions() if needs else []:
            for version in wanted:
                if library.name not in libraries and version.name not in versions:
                    yield f"{name} needs {version.name} of the system's {library.name}"


def notice_faults(archive, libraries):
    (listing,) = (name for name in archive.namelist() if name.endswith("THIRD-PARTY.txt"))
    text = archive.read(listing).decode()
    for package in re.findall(r"^(\S+) .*\n  ", text, re.MULTILINE):
        if not any(f"/licenses/{package}/" in name for name in archive.namelist()):
            yield f"{package} has no licence text"
    for name, content in libraries.items():
        is_own = name.startswith("_native") or b"framefeed's wheel does not carry" in content
        if not is_own and not re.search(
            rf" {re.escape(re.split('-framefeed|[.]so', name)[0])}[.-]", text
        ):
            yield f"{name} has no notice"


def gpl_faults(libraries):
    """It asks the files themselves, where the build asks their packages."""
    for name, content in libraries.items():
        if name.startswith(("libx264", "libx265")):
            yield f"{name} is under the GPL"
        if name.startswith(("libav", "libsw")) and b"license: GPL" in content:
            yield f"{name} was configured for the GPL"


def faults_of(wheel, lgpl):
    archive = zipfile.ZipFile(wheel)
    libraries = {
        Path(name).name: archive.read(name)
        for name in archive.namelist()
        if re.search(r"\.so($|\.)", name)
    }
    if wheel.stat().st_size >= PYPI_LIMIT:
        yield f"it has {wheel.stat().st_size} bytes, which PyPI refuses"
    yield from linking_faults(wheel, libraries)
    yield from notice_faults(archive, libraries)
    if lgpl:
        yield from gpl_faults(libraries)


if __name__ == "__main__":
    wheel = Path(sys.argv[1])
    print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
    sys.exit("\n".join(faults_of(wheel, sys.argv[2:] == ["--lgpl"])) or None)
