"""Which worker gets which step. It changes only the speed, and knows nothing of Ray."""

import collections
import dataclasses
import hashlib
import statistics
from collections.abc import Collection, Iterator, Sequence
from typing import Any

# A step is late once it has taken this many times as long as the recent ones' median.
_LATE_FACTOR = 3
_LEAST_LATE_SECONDS = 0.2
_FIRST_USUAL_SECONDS = 3.0


@dataclasses.dataclass(eq=False)
class Step:
    """One that a loader waits for."""

    request: Any
    visits: int
    names: Sequence[bytes]  # Of its samples, if workers have caches.
    wanted_at: float
    sent_at: dict["Worker", float] = dataclasses.field(default_factory=dict)
    lost_workers: int = 0
    # The nodes that its home was chosen among, and that home.
    home: tuple[frozenset[str], str | None] | None = None


@dataclasses.dataclass(eq=False)
class Worker:
    """What one loader knows of a worker, which other loaders may keep busy too."""

    number: int
    handle: Any = None
    node: str | None = None  # None unless it is known to be running.
    steps: set[Step] = dataclasses.field(default_factory=set)
    was_late: bool = False


def home_of(names: Sequence[bytes], nodes: Collection[str]) -> str | None:
    """The node that over half of the names belong to.

    Rendezvous hashing gives each name the same node in every rank and run, and moves few names
    when a node comes or goes.
    """
    votes = collections.Counter(
        max(nodes, key=lambda node: hashlib.blake2s(name + b"\0" + node.encode()).digest())
        for name in names
    )
    return next((node for node, count in votes.items() if 2 * count > len(names)), None)


class Router:
    """Gives each worker a few steps at a time, so that a slow one gets fewer."""

    def __init__(self, workers: list[Worker], threads: int) -> None:
        self._workers = workers
        self._threads = threads
        self._durations: collections.deque[float] = collections.deque(maxlen=32)
        self._own = set(workers)

    def set_rank(self, rank: int, world_size: int) -> None:
        """Ranks cannot see each other's steps, so each prefers workers of its own."""
        groups = min(world_size, len(self._workers))
        self._own = {worker for worker in self._workers if (worker.number - rank) % groups == 0}

    def note_answer(self, step: Step, worker: Worker, now: float, is_first: bool) -> None:
        seconds = now - step.sent_at.pop(worker)
        worker.steps.remove(step)
        worker.was_late = seconds > self._late_seconds()
        if is_first:
            self._durations.append(seconds)

    def assign(self, steps: Sequence[Step], now: float) -> Iterator[tuple[Step, Worker]]:
        """Chooses workers for as many as it can of the steps, of which the first is wanted next."""
        free = [worker for worker in self._workers if self._has_room(worker)]
        for step, fitting in self._offers(steps, free, now):
            if fitting:
                worker = min(fitting, key=lambda w: (w.was_late, w not in self._own, len(w.steps)))
                step.sent_at[worker] = now
                worker.steps.add(step)
                if not self._has_room(worker):
                    free.remove(worker)
                yield step, worker
            if not free:
                return

    def _offers(
        self, steps: Sequence[Step], free: list[Worker], now: float
    ) -> Iterator[tuple[Step, list[Worker]]]:
        """The most urgent steps first, each with those of the free workers that may take it."""
        if not free:
            return
        nodes = frozenset(worker.node for worker in self._workers if worker.node is not None)
        late_since, usual_since = now - self._late_seconds(), now - self._usual_seconds()
        # A step is the same wherever it is made, so a late one goes to a second worker too. Only
        # the one that holds up the loader may take the place of a new step.
        late = [s for s in steps if len(s.sent_at) == 1 and min(s.sent_at.values()) < late_since]
        urgent = 1 if late and late[0] is steps[0] else 0
        stuck = {worker for step in late for worker in step.sent_at}
        for step in late[:urgent]:
            yield step, [worker for worker in free if worker not in stuck]
        for step in steps:
            if not step.sent_at:
                home = self._home_of(step, nodes)
                yield step, [worker for worker in free if home in (None, worker.node)]
        # A short wait for the node that has the frames costs less than decoding them again.
        for step in steps:
            if not step.sent_at and step.wanted_at < usual_since:
                yield step, free
        for step in late[urgent:]:
            yield step, [worker for worker in free if worker not in stuck]

    def _has_room(self, worker: Worker) -> bool:
        if worker.node is None or (worker.was_late and worker.steps):
            return False
        visits = sum(max(step.visits, 1) for step in worker.steps)
        return len(worker.steps) < 2 or visits < 2 * self._threads

    def _home_of(self, step: Step, nodes: frozenset[str]) -> str | None:
        if step.home is None or step.home[0] != nodes:
            step.home = nodes, home_of(step.names, nodes)
        return step.home[1]

    def _usual_seconds(self) -> float:
        return statistics.median(self._durations or [_FIRST_USUAL_SECONDS])

    def _late_seconds(self) -> float:
        return max(_LATE_FACTOR * self._usual_seconds(), _LEAST_LATE_SECONDS)
