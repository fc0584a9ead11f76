"""Races framefeed against its peers, and writes results.json, results.md and results.png."""

import argparse
import os
from pathlib import Path

from comparison import report
from comparison.inputs import Inputs
from comparison.races import Races
from comparison.tasks import CocoTask
from comparison.titles import TITLES
from comparison.whole_runs import WholeRuns


def main() -> None:
    parser = argparse.ArgumentParser("bench/compare", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="W1", help="by default all")
    parser.add_argument("--footage", type=Path, help="a video of natural footage")
    parser.add_argument(
        "--coco",
        type=Path,
        nargs=2,
        metavar=("FILE", "IMAGES"),
        help="a small COCO file and its images, which W5, W7, W12 to W14 and W26 need",
    )
    parser.add_argument(
        "--kinetics",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="a few videos of Kinetics, which W20, W22 and a part of W25 need",
    )
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--output", type=Path, default=Path("comparison-results"))
    arguments = parser.parse_args()
    footage, coco, kinetics = arguments.footage, arguments.coco, arguments.kinetics or []
    if data := os.environ.get("FRAMEFEED_TEST_DATA"):
        footage = footage or Path(data, "video/real/bench_720p_dog.mp4")
        coco = coco or (Path(data, "coco/val50/instances.json"), Path(data, "coco/val50/images"))
        kinetics = kinetics or sorted(Path(data, "video/real").glob("kinetics_*.mp4"))
    if not all(path.is_file() for path in kinetics):
        parser.error("--kinetics must name videos; name workloads before it")
    if footage is None or not footage.is_file():
        parser.error("--footage must name a video")
    if arguments.rounds < 1 or not set(arguments.workloads) <= TITLES.keys():
        parser.error(f"there must be a round, and workloads are {', '.join(TITLES)}")
    coco = (coco[0].resolve(), coco[1].resolve()) if coco else None
    if coco is None:
        print("W5, W7, W12 to W14 and W26 are not run without --coco.")
    if not kinetics:
        print("W20, W22 and a part of W25 are not run without --kinetics.")

    inputs = Inputs(footage.resolve(), coco)
    races = Races(inputs, CocoTask(str(coco[0]), str(coco[1])) if coco else None, arguments.rounds)
    runs = WholeRuns(inputs, [path.resolve() for path in kinetics], arguments.rounds)
    rows = []
    for workload in arguments.workloads or TITLES:
        name = workload.lower()
        for row in getattr(runs if hasattr(runs, name) else races, name)():
            print(f"{row.workload}, {row.input}: done", flush=True)
            rows.append(row)
        # A failure in a later workload must not cost the hour that came before it.
        report.write_json(rows, arguments.output)
    races.close()
    runs.close()
    print(report.write(rows, arguments.output))


main()
