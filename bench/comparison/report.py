"""The results as JSON, as a table and as a chart."""

import dataclasses
import importlib.metadata
import json
import os
import platform
from pathlib import Path

from comparison.races import Row

TITLES = {
    "W1": "One clip",
    "W2": "Spread frames",
    "W3": "Every frame",
    "W4": "JPEG crop",
    "W5": "COCO sample",
    "W6": "Whole JPEG",
    "W7": "Opening COCO",
    "W8": "Packed clip",
    "W9": "Whole loader",
    "W10": "Four clips",
    "W11": "VideoMAE",
    "W12": "DeiT",
    "W13": "DINO",
    "W14": "Detection",
    "W15": "Video generation",
    "W16": "Long video",
    "W17": "Opening a long video",
    "W18": "Video for Qwen",
    "W19": "LeRobot sample",
}


def write(rows: list[Row], folder: Path) -> str:
    """Returns the table."""
    folder.mkdir(parents=True, exist_ok=True)
    wanted = {*(Path(__file__).parent / "peers.txt").read_text().split(), "framefeed"}
    names = {
        package.name.lower().replace("_", "-"): package.version
        for package in importlib.metadata.distributions()
    }
    results = {
        "machine": {"architecture": platform.machine(), "cores": len(os.sched_getaffinity(0))},
        "versions": {name: names.get(name) for name in sorted(wanted)},
        "rows": [dataclasses.asdict(row) for row in rows],
    }
    (folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    (folder / "results.md").write_text(table := _table(rows))
    _chart([row for row in rows if row.target and row.fastest_peer], folder / "results.png")
    return table


def _library(name: str) -> str:
    return name.split()[0]


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def _table(rows: list[Row]) -> str:
    lines = [
        "| Workload | Input | framefeed | Floor | Speed-up | Target | Peers, closest first |",
        "|---|---|---|---|---|---|---|",
    ]
    notes = []
    for row in rows:
        ours, *others = row.times
        peers = sorted(
            (name for name in others if not name.startswith(("framefeed", "floor"))),
            key=row.speedup,
        )
        speedup = row.speedup(peers[0]) if peers else 0
        # Of a library's several settings, the best.
        best: dict[str, str] = {}
        for name in peers:
            best.setdefault(_library(name), name)
        cells = [
            TITLES[row.workload],
            row.input,
            _number(row.median(ours)),
            _number(row.median("floor")) if "floor" in row.times else "",
            f"**{speedup:.2f}**" if peers else "",
            f"{row.target:.3g}, {'met' if speedup >= row.target else 'missed'}"
            if row.target
            else "",
            ", ".join(f"{library} {_number(row.median(name))}" for library, name in best.items()),
        ]
        lines.append(f"| {' | '.join(cells)} |")
        place = f"- {TITLES[row.workload]}, {row.input}:"
        if row.megabytes:
            notes.append(
                f"{place} MB of memory: "
                f"{', '.join(f'{name}: {size:.0f}' for name, size in row.megabytes.items())}"
            )
        if "framefeed 2" in row.times:
            notes.append(
                f"{place} {row.median('framefeed 1') / row.median('framefeed 2'):.2f}x from one "
                "thread to two"
            )
        if (alone := "framefeed on one thread") in row.times:
            notes.append(f"{place} {row.speedup(alone):.2f}x as fast as on one thread")
        notes += [
            f"{place} {name} was not run: {reason}"
            for name, reason in row.not_run.items()
            if _library(name) not in best
        ]
    return "\n".join([*lines, "", *notes]) + "\n"


def _label(row: Row, rows: list[Row]) -> str:
    """The title and, if other rows have it too, the parts of the input that tell them apart."""
    alike = [other.input.split(", ") for other in rows if other.workload == row.workload]
    own = [part for part in row.input.split(", ") if not all(part in parts for parts in alike)]
    return TITLES[row.workload] + (f" ({', '.join(own)})" if own else "")


def _chart(rows: list[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 1.1 + 0.32 * len(rows)), layout="constrained")
    axes = figure.subplots()
    speedups = [row.speedup(str(row.fastest_peer)) for row in rows]
    labels = [_label(row, rows) for row in rows]
    axes.barh(labels, [speedup - 1 for speedup in speedups], left=1, color="#2b6cb0")
    for place, (row, speedup) in enumerate(zip(rows, speedups, strict=True)):
        # A loss is labelled to the right of 1x too, where it cannot cover the workload's name.
        text = f" {speedup:.2f}x {_library(str(row.fastest_peer))}"
        axes.text(max(speedup, 1), place, text, verticalalignment="center")
    axes.set_xscale("log")
    axes.set_xticks([1, 2, 5, 10, 20], ["1x", "2x", "5x", "10x", "20x"])
    axes.minorticks_off()
    axes.set_xlim(0.8 * min([1, *speedups]), 4 * max([10, *speedups]))
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title("framefeed's speed over the fastest peer, or a recipe's pipeline", loc="left")
    figure.savefig(path, dpi=110)
