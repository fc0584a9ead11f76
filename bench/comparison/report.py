"""The results as JSON and as tables."""

import dataclasses
import importlib.metadata
import json
import os
import platform
from pathlib import Path

from comparison import chart
from comparison.races import Row
from comparison.run_results import FINDINGS, RAW_FILES, WITHOUT, RunRow
from comparison.titles import TITLES, library_of


def write_json(rows: list[Row], folder: Path) -> None:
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


def write(rows: list[Row], folder: Path) -> str:
    """Writes the tables and the chart, and returns the tables."""
    passes = [row for row in rows if not isinstance(row, RunRow)]
    runs = [row for row in rows if isinstance(row, RunRow)]
    tables = [_table(passes)] if passes else []
    tables += [_table_of_runs(runs), _table_of_findings(runs)] if runs else []
    (folder / "results.md").write_text(text := "\n".join(tables))
    chart.draw(passes, runs, folder / "results.png")
    return text


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def _closest(row: Row) -> dict[str, str]:
    """The best setting of each peer's library, with the closest first."""
    best: dict[str, str] = {}
    for name in sorted(row.peers, key=row.speedup):
        best.setdefault(library_of(name), name)
    return best


def _outcome(row: Row) -> list[str]:
    """The cells for the speed-up, the target and the peers."""
    speedup = row.speedup(row.fastest_peer) if row.fastest_peer else 0
    return [
        f"**{speedup:.2f}**" if speedup else "",
        f"{row.target:.3g}, {'met' if speedup >= row.target else 'missed'}" if row.target else "",
        ", ".join(
            f"{library} {_number(row.median(name))}" for library, name in _closest(row).items()
        ),
    ]


def _place(row: Row) -> str:
    return f"- {TITLES[row.workload]}, {row.input}:"


def _table(rows: list[Row]) -> str:
    lines = [
        "| Workload | Input | framefeed | Floor | Speed-up | Target | Peers, closest first |",
        "|---|---|---|---|---|---|---|",
    ]
    notes = []
    for row in rows:
        ours = next(iter(row.times))
        cells = [
            TITLES[row.workload],
            row.input,
            _number(row.median(ours)),
            _number(row.median("floor")) if "floor" in row.times else "",
            *_outcome(row),
        ]
        lines.append(f"| {' | '.join(cells)} |")
        place = _place(row)
        if row.megabytes:
            notes.append(
                f"{place} MB of memory: "
                f"{', '.join(f'{name}: {size:.0f}' for name, size in row.megabytes.items())}"
            )
        notes += [
            f"{place} {passes:.3f} passes with {setting}; the target of {target} is "
            f"{'met' if passes <= target else 'missed'}"
            for setting, (passes, target) in row.passes.items()
        ]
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
            if library_of(name) not in _closest(row)
        ]
    return "\n".join([*lines, "", *notes]) + "\n"


def _table_of_runs(rows: list[RunRow]) -> str:
    lines = [
        "| Workload | Input | framefeed | Speed-up | Target | Peers, closest first "
        "| framefeed without | Wall time | Speed-up by the wall | Raw files, CPU and wall |",
        "|---|---|---|---|---|---|---|---|---|---|",
    ]
    for row in rows:
        wall = Row(row.workload, row.input, None, row.walls)
        cells = [
            TITLES[row.workload],
            row.input,
            _number(row.median("framefeed")),
            *_outcome(row),
            _number(row.median(WITHOUT)),
            _number(wall.median("framefeed")),
            f"{wall.speedup(wall.fastest_peer):.2f}" if wall.fastest_peer else "",
            f"{_number(row.median(RAW_FILES))} and {_number(wall.median(RAW_FILES))}"
            if RAW_FILES in row.times
            else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    notes = [
        f"{_place(row)} {name} was not run: {reason}"
        for row in rows
        for name, reason in row.not_run.items()
    ]
    return "\n".join([*lines, *([""] if notes else []), *notes]) + "\n"


def _table_of_findings(rows: list[RunRow]) -> str:
    """One line for each run, with a column for each kind of finding."""
    rows = [row for row in rows if row.findings]
    columns = [title for title in FINDINGS if any(title in row.findings for row in rows)]
    lines = [f"| Workload | Input | {' | '.join(columns)} |", "|---" * (2 + len(columns)) + "|"]
    for row in rows:
        cells = [TITLES[row.workload], row.input.split(", ")[0]]
        cells += [
            FINDINGS[title].text(row.findings[title]) if title in row.findings else ""
            for title in columns
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
