"""Solves conda environments, and writes a lock file beside each: lock.py ENVIRONMENT_FILE..."""

import asyncio
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import rattler
import yaml

_TOOLCHAIN = Path("environment.yml")
# The oldest system that framefeed runs on. The machine that writes a lock may be newer.
_SYSTEM = {"__glibc": "2.28", "__linux": "4.18", "__unix": "0"}


def solve(text: str) -> list[str]:
    """The platform, and then each package's name, version and build."""
    wanted = yaml.safe_load(text)
    (platform,) = wanted.get("platforms", [str(rattler.Subdir.current())])
    # conda-forge names the sysroot after the platform.
    specs = [
        spec.replace("sysroot_linux-64", f"sysroot_{platform}") for spec in wanted["dependencies"]
    ]
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _SYSTEM.items()
    ]
    records = asyncio.run(
        rattler.solve(
            [os.environ["FRAMEFEED_CONDA_CHANNEL"]],
            specs,
            platforms=[platform, "noarch"],
            virtual_packages=system,
            add_pip_as_python_dependency=True,
        )
    )
    return [platform, *sorted(f"{one.name.source} {one.version} {one.build}" for one in records)]


def write(lock: Path, environment: Path, lines: list[str]) -> None:
    # The first line is in the form that sha256sum checks.
    head = [
        f"# {hashlib.sha256(environment.read_bytes()).hexdigest()}  {environment}",
        "# tools/lock_environments wrote this from that file.",
    ]
    lock.write_text("\n".join([*head, *lines]) + "\n")


def packages_that_consumers_use() -> set[str]:
    """The toolchain's packages that hold a file of @framefeed_libraries.

    That is much less than their dependencies, which include Python, fonts and OpenVINO.
    """
    prefix = Path(_output_of("tools/conda_prefix", str(_TOOLCHAIN.with_suffix(".lock"))))
    os.environ["FRAMEFEED_PREFIX"] = str(prefix)
    query = (
        'filter("@framefeed_libraries//", kind("source file", deps(@framefeed_libraries//:all)))'
    )
    labels = _output_of("tools/bazel", "query", query).split()
    folder = Path(_output_of("tools/bazel", "info", "output_base"), "external/framefeed_libraries")
    used = {(folder / label.partition(":")[2]).resolve() for label in labels}
    records = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
    return {
        record["name"]
        for record in records
        if any(prefix.resolve() / file in used for file in record["files"])
    }


def _output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True).strip()


def lock(environment: Path) -> None:
    text = environment.read_text()
    platform, *packages = solve(text)
    write(environment.with_suffix(".lock"), environment, [platform, *packages])
    if environment == _TOOLCHAIN:
        write(Path("third_party/lgpl.lock"), environment, solve(text.replace(" gpl*", " lgpl*")))
        used = packages_that_consumers_use()
        libraries = [line for line in packages if line.split()[0] in used]
        write(Path("third_party/libraries.lock"), environment, [platform, *libraries])


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        lock(Path(argument))
