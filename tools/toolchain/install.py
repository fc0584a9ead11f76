"""Installs a conda environment with py-rattler: install.py ENVIRONMENT_FILE PREFIX CACHE."""

import asyncio
import sys
from pathlib import Path

import rattler
import yaml


async def install(environment: Path, prefix: Path, cache: Path) -> None:
    wanted = yaml.safe_load(environment.read_text())
    records = await rattler.solve(
        # "nodefaults" is no channel. It keeps conda from adding its own.
        [channel for channel in wanted["channels"] if channel != "nodefaults"],
        wanted["dependencies"],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
        add_pip_as_python_dependency=True,
    )
    megabytes = sum(record.size or 0 for record in records) // 10**6
    print(f"framefeed: fetching {len(records)} packages, {megabytes} MB", file=sys.stderr)
    await rattler.install(
        records,
        prefix,
        cache_dir=cache / "packages",
        execute_link_scripts=True,
        show_progress=sys.stderr.isatty(),
    )


if __name__ == "__main__":
    asyncio.run(install(*map(Path, sys.argv[1:])))
