"""Installs exactly the packages of a lock file: install.py LOCK_FILE PREFIX CACHE."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(lock: Path, prefix: Path, cache: Path) -> None:
    platform, *lines = (line for line in lock.read_text().splitlines() if not line.startswith("#"))
    wanted_platform = os.environ.get("CONDA_SUBDIR") or str(rattler.Subdir.current())
    if platform != wanted_platform:
        sys.exit(
            f"framefeed: {lock} is for {platform}, but this is {wanted_platform}. "
            "Run tools/lock_environments on this machine."
        )
    channel = os.environ["FRAMEFEED_CONDA_CHANNEL"]
    specs = ["{} =={} {}".format(*line.split()) for line in lines]
    # A lock may leave out dependencies on purpose, so nothing is solved.
    sources = await rattler.Gateway(cache_dir=cache / "repodata").query(
        [channel], [platform, "noarch"], specs, recursive=False
    )
    records = {record.name.normalized: record for source in sources for record in source}
    if missing := [line for line in lines if line.split()[0] not in records]:
        sys.exit(f"framefeed: {channel} does not have {', '.join(missing)}")
    megabytes = sum(record.size or 0 for record in records.values()) // 10**6
    print(f"framefeed: fetching {len(records)} packages, {megabytes} MB", file=sys.stderr)
    await rattler.install(
        list(records.values()),
        prefix,
        cache_dir=cache / "packages",
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )


if __name__ == "__main__":
    asyncio.run(install(*map(Path, sys.argv[1:])))
