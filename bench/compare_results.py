"""Prints two result files side by side: Google Benchmark's, bench/compare's or a baseline."""

import argparse
import json
import statistics
import sys
from pathlib import Path

# Encoders and the C library differ a little between processors, and allocations with timing.
TOLERANCE = 0.05


def read(path: Path) -> dict[str, float]:
    content = json.loads(path.read_text())
    if "benchmarks" in content:
        program = Path(content["context"]["executable"]).name.removesuffix("_bench")
        return {
            f"{program}/{entry['name']} (items/s)": float(f"{entry['items_per_second']:.4g}")
            for entry in content["benchmarks"]
        }
    if "rows" in content:
        return {
            f"{row['workload']}, {row['input']}, {name} (ms)": statistics.median(times)
            for row in content["rows"]
            for name, times in row["times"].items()
        }
    return dict(content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="the old and the new")
    parser.add_argument(
        "--gate",
        action="store_true",
        help=f"fail if a name is in only one, or a value moved by over {100 * TOLERANCE:g}%%",
    )
    parser.add_argument("--merge", action="store_true", help="print the files as one baseline")
    arguments = parser.parse_args()
    try:
        results = [read(path) for path in arguments.files]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the results: {error!r}")
    if arguments.merge:
        print(
            json.dumps(
                {name: value for result in results for name, value in result.items()}, indent=1
            )
        )
        return 0
    if len(results) != 2:
        parser.error("give two files")

    old, new = results
    width = max(map(len, old | new), default=0)
    print(f"{'':{width}} {'old':>12} {'new':>12}  new/old")
    moved = []
    for name in old | new:
        values = "".join(
            f" {result[name]:12.8g}" if name in result else f" {'-':>12}" for result in results
        )
        ratio = new[name] / old[name] if name in new and old.get(name) else float("nan")
        if old.get(name) == new.get(name) == 0:
            ratio = 1
        print(f"{name:{width}}{values}  {ratio:7.2f}")
        if not abs(ratio - 1) <= TOLERANCE:
            moved.append(name)
    if arguments.gate and moved:
        print(
            f"These moved: {', '.join(moved)}.\nIf that is intended, copy the new file over the "
            "old."
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
