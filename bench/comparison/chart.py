"""The chart: whole runs by their number of epochs, beside the workloads that keep nothing."""

from pathlib import Path
from typing import Any

from comparison.races import Row
from comparison.run_results import RunRow
from comparison.titles import TITLES, library_of

_SHORTEST_CURVE = 10


def draw(passes: list[Row], runs: list[RunRow], path: Path) -> None:
    from matplotlib.figure import Figure

    bars = [row for row in passes if row.target and row.fastest_peer and not row.is_prepared]
    figure = Figure((14, max(4, 1.1 + 0.25 * len(bars))), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_curves([row for row in runs if len(row.curve) >= _SHORTEST_CURVE], left)
    _draw_bars(bars, right)
    for axes in left, right:
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def _draw_curves(rows: list[RunRow], axes: Any) -> None:
    for row in sorted(rows, key=lambda row: -row.curve[_SHORTEST_CURVE - 1]):
        length, speedup = len(row.curve), row.curve[-1]
        label = f"{TITLES[row.workload]} ({row.input.split(', ')[0]}): {speedup:.1f}x at {length}"
        axes.plot(range(1, length + 1), row.curve, label=label, linewidth=2)
    axes.set(xscale="log", yscale="log", xlabel="Epochs in the run")
    axes.set_xticks(lengths := [1, 3, 10, 30, 100], map(str, lengths))
    axes.set_yticks(speedups := [0.2, 0.5, 1, 2, 5, 10, 20], [f"{one}x" for one in speedups])
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_title("A whole run over the fastest peer's, filling or packing included", loc="left")
    if rows:
        axes.legend(frameon=False, loc="lower right")


def _draw_bars(rows: list[Row], axes: Any) -> None:
    speedups = [row.speedup(str(row.fastest_peer)) for row in rows]
    labels = [_label(row, rows) for row in rows]
    axes.barh(labels, [speedup - 1 for speedup in speedups], left=1, color="#2b6cb0")
    for place, (row, speedup) in enumerate(zip(rows, speedups, strict=True)):
        # A loss is labelled to the right of 1x too, where it cannot cover the workload's name.
        text = f" {speedup:.2f}x {library_of(str(row.fastest_peer))}"
        axes.text(max(speedup, 1), place, text, va="center")
    axes.set_xscale("log")
    axes.set_xticks(ticks := [1, 2, 5, 10, 20], [f"{tick}x" for tick in ticks])
    axes.set_xlim(0.8 * min([1, *speedups]), 6 * max([10, *speedups]))
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_title("One pass, without a cache", loc="left")


def _label(row: Row, rows: list[Row]) -> str:
    """The title and, if other rows have it too, the parts of the input that tell them apart."""
    alike = [other.input.split(", ") for other in rows if other.workload == row.workload]
    own = [part for part in row.input.split(", ") if not all(part in parts for parts in alike)]
    return TITLES[row.workload] + (f" ({', '.join(own)})" if own else "")
