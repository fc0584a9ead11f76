"""The times of whole runs, and the figures that follow from them."""

import dataclasses
import itertools
import statistics
from collections import defaultdict

from comparison.races import Row

WITHOUT = "framefeed without"
RAW_FILES = "raw files"
WHOLE_DECODE = "floor"


@dataclasses.dataclass
class Finding:
    """A figure beside the speed-ups. Its target, if it has one, is the most or the least."""

    form: str
    most: float | None = None
    least: float | None = None

    def text(self, value: float | None) -> str:
        if value is None:
            return "Never"
        if self.most is None and self.least is None:
            return self.form.format(value)
        met = (self.most is None or value <= self.most) and (
            self.least is None or value >= self.least
        )
        return f"{self.form.format(value)}, {'met' if met else 'missed'}"


FINDINGS = {
    "First epoch": Finding("{:.0f}"),
    "Late epoch": Finding("{:.2f}"),
    "Pays from epoch": Finding("{:.0f}"),
    "First epoch over a whole decode": Finding("{:.2f}x", most=1.2),
    "MB for a file": Finding("{:.3g}"),
    "Of the raw planes": Finding("{:.0%}", most=0.55),
    "Levels from no cache": Finding("{:.2f}", most=2),
    "Of the source's size": Finding("{:.0%}", most=1),
    "PSNR": Finding("{:.1f} dB", least=42),
}


@dataclasses.dataclass
class RunRow(Row):
    """`walls` is to wall time what `times` is to CPU time. `findings` has keys of FINDINGS.

    `curve` has the speed-up of a run that ends after one epoch, after two, and so on.
    """

    walls: dict[str, list[float]] = dataclasses.field(default_factory=dict)
    findings: dict[str, float | None] = dataclasses.field(default_factory=dict)
    curve: list[float] = dataclasses.field(default_factory=list)

    def against(self, peer: str, target: float | None) -> "RunRow":
        """The same row without the other peers."""
        times, walls = (
            {name: own[name] for name in own if name == peer or name not in self.peers}
            for own in (self.times, self.walls)
        )
        return dataclasses.replace(
            self, input=f"{self.input}, {peer}", target=target, times=times, walls=walls
        )


class Epochs:
    """Milliseconds per item, for each contender, round and epoch.

    A contender that keeps nothing has one epoch in each round, which stands for all of its epochs.
    """

    def __init__(self) -> None:
        self._rounds: dict[str, list[list[float]]] = defaultdict(list)

    def add(self, name: str, seconds: list[float], items: int) -> None:
        self._rounds[name].append([1000 * epoch / items for epoch in seconds])

    def means(self, first: int, last: int) -> dict[str, list[float]]:
        """Each round's mean from one epoch to another, which count from 1."""
        return {
            name: [statistics.mean(run[first - 1 : last] if run[1:] else run) for run in rounds]
            for name, rounds in self._rounds.items()
        }

    def curve(self) -> list[float]:
        """The speed-up over the fastest peer for each length of run, or nothing without a peer."""
        lengths = range(1, len(self._rounds["framefeed"][0]) + 1)
        runs = [Row("", "", None, self.means(1, length)) for length in lengths]
        return [run.speedup(run.fastest_peer) for run in runs if run.fastest_peer]

    def findings(self) -> dict[str, float | None]:
        ours = [statistics.median(epoch) for epoch in zip(*self._rounds["framefeed"], strict=True)]
        first = self.means(1, 1)
        found: dict[str, float | None] = {
            "First epoch": ours[0],
            "Late epoch": statistics.mean(ours[len(ours) // 2 :]),
            "Pays from epoch": paying_epoch(ours, statistics.median(first[WITHOUT])),
        }
        if WHOLE_DECODE in first:
            speedup = Row("", "", None, first).speedup(WHOLE_DECODE)
            found["First epoch over a whole decode"] = 1 / speedup
        return found


def paying_epoch(epochs: list[float], without: float) -> int | None:
    """The epoch, counted from 1, from whose end on the run stays ahead of one without."""
    leads = itertools.accumulate(without - epoch for epoch in epochs)
    last_behind = max((number for number, lead in enumerate(leads, 1) if lead < 0), default=0)
    return last_behind + 1 if last_behind < len(epochs) else None
