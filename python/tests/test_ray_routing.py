"""The choice of workers, on a simulated clock."""

import collections
import heapq
import itertools

from framefeed._ray.routing import Router, Step, Worker, home_of

NAMES = [b"%d.mp4" % number for number in range(400)]


def simulate(seconds_by_worker, steps, names=lambda number: [], window=24):
    """The time for all steps, and the worker that made each first. A worker makes one at a time."""
    workers = [Worker(number, node=f"node {number}") for number in range(len(seconds_by_worker))]
    router = Router(workers, threads=1)
    free_at = [0.0] * len(workers)
    pending, answers, makers, order, added = [], [], {}, itertools.count(), 0
    for tick in itertools.count():
        now = tick * 0.05
        while answers and answers[0][0] <= now:
            *_, step, worker = heapq.heappop(answers)
            router.note_answer(step, worker, now, step in pending)
            if step in pending:
                pending.remove(step)
                makers[step.request] = worker.number
        if len(makers) == steps:
            return now, makers
        while added < min(steps, (pending[0].request if pending else added) + window):
            pending.append(Step(added, 1, names(added), now))
            added += 1
        for step, worker in router.assign(pending, now):
            assert len(worker.steps) <= 2
            number = worker.number
            free_at[number] = max(free_at[number], now) + seconds_by_worker[number]
            heapq.heappush(answers, (free_at[number], next(order), step, worker))


def test_equal_workers_are_all_kept_busy():
    seconds, makers = simulate([1, 1, 1, 1], 400)
    assert seconds < 102
    assert collections.Counter(makers.values()) == dict.fromkeys(range(4), 100)


def test_a_slow_or_stuck_worker_costs_the_others_little():
    for slow in (2, 5, 20, 1e9):
        assert simulate([1, 1, 1, slow], 600)[0] < 1.05 * 600 / 3


def test_most_visits_of_a_file_go_to_its_home():
    seconds, makers = simulate([1, 1, 1, 1], 800, names=lambda number: [NAMES[number % 400]])
    nodes = [f"node {number}" for number in range(4)]
    at_home = [
        nodes[maker] == home_of([NAMES[step % 400]], nodes) for step, maker in makers.items()
    ]
    assert sum(at_home) > 0.75 * 800
    assert seconds < 1.15 * 800 / 4


def test_a_node_that_goes_moves_only_its_own_files():
    before = [home_of([name], "abcd") for name in NAMES]
    after = [home_of([name], "cab") for name in NAMES]
    assert all(70 < count < 130 for count in collections.Counter(before).values())
    assert all(old in (new, "d") for old, new in zip(before, after, strict=True))


def test_a_step_of_many_nodes_files_has_no_home():
    assert home_of(NAMES[:32], "abcd") is None
    assert home_of(NAMES[:3] + NAMES[3:4] * 4, "abcd") == home_of(NAMES[3:4], "abcd")


def test_ranks_begin_with_different_workers():
    chosen = []
    for rank in range(3):
        router = Router([Worker(number, node="node") for number in range(6)], threads=1)
        router.set_rank(rank, 3)
        steps = [Step(number, 1, [], 0.0) for number in range(2)]
        chosen += [worker.number for _, worker in router.assign(steps, 0.0)]
    assert sorted(chosen) == list(range(6))
