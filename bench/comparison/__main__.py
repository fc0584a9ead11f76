"""Races framefeed against its peers, and writes results.json, results.md and results.png."""

import argparse
import os
from pathlib import Path

from comparison import report
from comparison.inputs import Inputs
from comparison.races import Races
from comparison.tasks import CocoTask


def main() -> None:
    parser = argparse.ArgumentParser("bench/compare", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="W1", help="by default all")
    parser.add_argument("--footage", type=Path, help="a video of natural footage")
    parser.add_argument(
        "--coco",
        type=Path,
        nargs=2,
        metavar=("FILE", "IMAGES"),
        help="a small COCO file and its images, which W5, W7 and W12 to W14 need",
    )
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--output", type=Path, default=Path("comparison-results"))
    arguments = parser.parse_args()
    footage, coco = arguments.footage, arguments.coco
    if data := os.environ.get("FRAMEFEED_TEST_DATA"):
        footage = footage or Path(data, "video/real/bench_720p_dog.mp4")
        coco = coco or (Path(data, "coco/val50/instances.json"), Path(data, "coco/val50/images"))
    if footage is None or not footage.is_file():
        parser.error("--footage must name a video")
    if arguments.rounds < 1 or not set(arguments.workloads) <= report.TITLES.keys():
        parser.error(f"there must be a round, and workloads are {', '.join(report.TITLES)}")
    coco = (coco[0].resolve(), coco[1].resolve()) if coco else None
    if coco is None:
        print("W5, W7 and W12 to W14 are not run without --coco.")

    races = Races(
        Inputs(footage.resolve(), coco),
        CocoTask(str(coco[0]), str(coco[1])) if coco else None,
        arguments.rounds,
    )
    rows = []
    for workload in arguments.workloads or report.TITLES:
        for row in getattr(races, workload.lower())():
            print(f"{row.workload}, {row.input}: done", flush=True)
            rows.append(row)
    races.close()
    print(report.write(rows, arguments.output))


main()
