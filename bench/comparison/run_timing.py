"""Times whole runs, and beside them the contenders whose epochs all cost the same."""

import dataclasses
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from comparison import cold_disk
from comparison.checks import Check
from comparison.run_results import Epochs
from comparison.worker import NotRunError, Workers

_FINALISTS = 3


@dataclasses.dataclass
class Entry:
    """A contender whose epochs all cost the same. An epoch takes `items` files."""

    name: str
    kind: str
    task: Any
    items: int


@dataclasses.dataclass
class Run(Entry):
    """A contender that fills `folder`, and reads it in later epochs."""

    folder: Path
    epochs: int
    check: Check
    checked_epoch: int  # It counts from 0.
    packs: Path | None = None  # What is packed into the folder before the first epoch.


class Timer:
    def __init__(self, rounds: int) -> None:
        self._rounds = rounds
        self._workers = Workers()

    def close(self) -> None:
        self._workers.close()

    def fault_of(self, entry: Entry, check: Check) -> str | None:
        """Why a contender cannot take part, if it cannot."""
        try:
            self._workers[entry.name].prepare(entry.kind, entry.name, entry.task)
            return check(self._workers[entry.name].run(0, keep=True)[2])
        except NotRunError as error:
            return str(error)

    def finalists(self, names: list[str], entry_of: Callable[[str], Entry]) -> list[str]:
        """The best settings of the fastest libraries in one heat, as all would take too long."""
        seconds = {name: self._epoch(entry_of(name), 0)[0] for name in names}
        best: dict[str, str] = {}
        for name in sorted(names, key=lambda name: seconds[name]):
            best.setdefault(name.split()[0], name)
        return list(best.values())[:_FINALISTS]

    def race(self, entries: list[Entry]) -> tuple[Epochs, Epochs]:
        """CPU times and wall times. The first entry is framefeed's."""
        cpu, wall = Epochs(), Epochs()
        for entry in entries:
            if not isinstance(entry, Run):
                self._workers[entry.name].prepare(entry.kind, entry.name, entry.task)
        for round_ in range(self._rounds):
            for entry in entries[:: -1 if round_ % 2 else 1]:
                times = self._run(entry) if isinstance(entry, Run) else [self._timed(entry, round_)]
                cpu.add(entry.name, [epoch[0] for epoch in times], entry.items)
                wall.add(entry.name, [epoch[1] for epoch in times], entry.items)
        return cpu, wall

    def _epoch(self, entry: Entry, number: int) -> tuple[float, float, Any]:
        self._workers[entry.name].prepare(entry.kind, entry.name, entry.task)
        return self._timed(entry, number)

    def _timed(self, entry: Entry, number: int, keep: bool = False) -> tuple[float, float, Any]:
        worker = self._workers[entry.name]
        with worker.on_one_core():
            return worker.run(number, keep)

    def _run(self, run: Run) -> list[tuple[float, float, Any]]:
        shutil.rmtree(run.folder, ignore_errors=True)
        run.folder.mkdir()
        cpu = wall = 0.0
        if run.packs:
            cpu, wall, _ = self._epoch(Entry(run.name, "pack", (run.packs, run.folder), 0), 0)
            wall += cold_disk.drop_pages(run.folder)
        self._workers[run.name].prepare(run.kind, run.name, run.task)
        times = []
        for epoch in range(run.epochs):
            own_cpu, own_wall, batch = self._timed(run, epoch, keep=epoch == run.checked_epoch)
            times.append((cpu + own_cpu, wall + own_wall + cold_disk.drop_pages(run.folder), None))
            cpu = wall = 0.0
            if epoch == run.checked_epoch and (reason := run.check(batch)):
                raise RuntimeError(f"{run.name}, epoch {epoch + 1}: {reason}")
        return times
