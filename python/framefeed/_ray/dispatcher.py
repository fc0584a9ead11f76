"""The thread that sends a loader's steps to workers, and hands their batches back."""

import atexit
import copy
import functools
import logging
import queue
import threading
import time
import uuid
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
import ray
from numpy.typing import NDArray
from ray.exceptions import ActorDiedError, RayActorError, RayError, RayTaskError

from framefeed import _native
from framefeed._errors import ConfigError, LimitError, StateError
from framefeed._ray import pool
from framefeed._ray.connection import connection_id, delaying_shutdown
from framefeed._ray.messages import Job, unpack
from framefeed._ray.routing import Router, Step, Worker

_TICK_SECONDS = 0.05
_SECONDS_BEFORE_WARNING = 15
_SECONDS_BEFORE_RETRY = 0.5
_MOST_LOST_WORKERS = 8  # For one step, which is then taken to be what kills them.

_running: weakref.WeakSet["Dispatcher"] = weakref.WeakSet()


# Handlers run in reverse, so this one comes before Ray's own shuts it down.
@atexit.register
def _stop_all() -> None:
    for dispatcher in list(_running):
        dispatcher.stop(wait=True)


class Dispatcher:
    """Only its thread uses its state. Other threads put steps and calls in its queue."""

    def __init__(
        self, workers: pool.Pool, timeout: float, allocate: Callable[[int], NDArray[np.uint8]]
    ) -> None:
        self._pool, self._timeout, self._allocate = workers, timeout, allocate
        self._events: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # A built-in method runs no signal handler, whose exception would end the epoch.
        self.send: Callable[[_native.RemoteStep], None] = self._events.put
        self._id = uuid.uuid4().hex
        self._connection = connection_id()
        self._workers = [Worker(number) for number in range(workers.size)]
        self._router = Router(self._workers, workers.threads)
        self._job: tuple[bytes, Any] = b"", None  # Its key, and its place in Ray's store.
        self._steps: list[Step] = []  # In the order in which the loader wants them.
        self._calls_due = dict.fromkeys(self._workers, 0.0)  # When to ask whether each runs.
        self._stalled_since: float | None = None
        self._has_warned = False
        self._last_loss = ""
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._run, name="framefeed-ray", daemon=True)
        self._thread.start()
        _running.add(self)

    def is_usable(self) -> bool:
        """False after a fork, after ray.shutdown, and once it has failed."""
        return self._failure is None and self._has_its_cluster()

    def use(self, job: Job) -> None:
        """Makes it the job of all steps that are sent from now on."""
        self._events.put(functools.partial(self._use, job))

    def stop(self, wait: bool = False) -> None:
        self._events.put(None)
        if wait:
            self._thread.join(timeout=5)

    def _has_its_cluster(self) -> bool:
        return connection_id() == self._connection

    def _run(self) -> None:
        while True:
            is_waiting = self._steps or (self._calls_due and self._failure is None)
            try:
                event = self._events.get(timeout=_TICK_SECONDS if is_waiting else None)
            except queue.Empty:
                event = "tick"  # Handling any event ends with a dispatch.
            with delaying_shutdown():
                if event is None:
                    return self._release()
                self._handle(event)
                del event  # It may hold a batch in Ray's store.

    def _handle(self, event: Any) -> None:
        now = time.monotonic()
        if isinstance(event, _native.RemoteStep):
            self._steps.append(Step((event, self._job), event.visits, event.cached_names(), now))
            self._router.set_rank(*event.address[:2])
        try:
            # Any call would start Ray anew.
            if not self._has_its_cluster():
                raise StateError("Ray was shut down while the loader was running")
            if self._failure is None and callable(event):
                event()
            if self._failure is None and self._events.empty():
                self._dispatch()
        except Exception as error:
            self._failure = self._failure or error
        if self._failure is not None:
            self._fail_steps(self._failure)

    def _use(self, job: Job) -> None:
        if (key := job.key()) != self._job[0]:
            self._job = key, ray.put(job)

    def _dispatch(self) -> None:
        now = time.monotonic()
        for worker in [worker for worker, due in self._calls_due.items() if due <= now]:
            del self._calls_due[worker]
            worker.handle = worker.handle or self._pool.worker(worker.number)
            # Ray answers once it has placed or restarted the actor.
            answer = worker.handle.node.options(max_task_retries=-1).remote()
            self._when_done(answer, functools.partial(self._on_node, worker))
        self._steps = [step for step in self._steps if step.request[0].is_wanted()]
        for step, worker in self._router.assign(self._steps, now):
            native, (key, job) = step.request
            # Ray would retry on the same actor, whose node may be gone for good.
            make = worker.handle.make.options(max_task_retries=0, num_returns=2)
            answer, receipt = make.remote(self._id, key, [job], native.address)
            handler = functools.partial(self._on_step, step, worker)
            self._when_done(receipt, functools.partial(self._fetch, answer, handler))
        self._watch_for_stall(now)

    def _when_done(self, answer: Any, handler: Callable[[Future[Any]], None]) -> None:
        """Asking for a future also has Ray fetch the result while the loop trains."""
        answer.future().add_done_callback(
            lambda future: self._events.put(functools.partial(handler, future))
        )

    def _fetch(self, answer: Any, handler: Callable[[Future[Any]], None], _: Future[None]) -> None:
        """A batch is asked for only once its receipt has come, and so never during a shutdown.

        Ray ends the process if a large result that it already awaits is made while it shuts down.
        """
        self._when_done(answer, handler)

    def _on_node(self, worker: Worker, future: Future[str]) -> None:
        error = future.exception()
        if error is None:
            worker.node = future.result()
        elif isinstance(error, RayActorError) and not error.actor_init_failed:
            if isinstance(error, ActorDiedError):
                pool.forget(worker.handle)
                worker.handle = None
            self._last_loss = str(error)
            self._calls_due[worker] = time.monotonic() + _SECONDS_BEFORE_RETRY
        else:
            pool.forget(worker.handle)
            raise ConfigError(f"a worker cannot start: {error}") from error

    def _on_step(self, step: Step, worker: Worker, future: Future[Any]) -> None:
        error = future.exception()
        is_lost = isinstance(error, RayError) and not isinstance(error, RayTaskError)
        is_wanted = step in self._steps
        self._router.note_answer(step, worker, time.monotonic(), is_wanted and not is_lost)
        if is_lost:
            self._doubt_node(worker.node)
            self._last_loss = str(error)
            step.lost_workers += 1
            if step.lost_workers < _MOST_LOST_WORKERS:
                return
            error = StateError(
                f"{step.lost_workers} workers died while making the same batch, so one of its "
                f"samples may crash them or take all their memory. Ray says: {error}"
            )
        if not is_wanted:
            return
        native = step.request[0]
        if error is None:
            native.finish(*unpack(future.result(), self._allocate))
        else:
            native.fail(error.cause if isinstance(error, RayTaskError) else error)
        self._steps.remove(step)

    def _doubt_node(self, node: str | None) -> None:
        """A worker seldom dies alone, so its neighbours get no step until they have answered."""
        for worker in self._workers:
            if node is not None and worker.node == node:
                worker.node = None
                self._calls_due[worker] = 0.0

    def _watch_for_stall(self, now: float) -> None:
        if not self._steps or any(worker.node is not None for worker in self._workers):
            self._stalled_since = None
            return
        self._stalled_since = self._stalled_since or now
        seconds = now - self._stalled_since
        if seconds < (
            self._timeout if self._has_warned else min(self._timeout, _SECONDS_BEFORE_WARNING)
        ):
            return
        message = (
            f"no worker has been running for {seconds:.0f} s. Each needs as many free CPUs on one "
            f"node as its `threads`, which are {self._pool.threads}, and whatever `actor_options` "
            f"ask for; the cluster has {ray.available_resources().get('CPU', 0):g} free"
        )
        if self._last_loss:
            message += f". Of the last that was lost, Ray says: {self._last_loss}"
        if seconds < self._timeout:
            logging.getLogger("framefeed").warning("%s", message)
            self._has_warned = True
        else:
            self._fail_steps(LimitError(f"{message}. `timeout` sets how long to wait"))

    def _fail_steps(self, error: BaseException) -> None:
        for step in self._steps:
            # Once raised, an error refers to the loader, which this thread must not keep alive.
            step.request[0].fail(copy.copy(error))
        self._steps = []

    def _release(self) -> None:
        for worker in self._workers:
            if worker.node is not None and self._has_its_cluster():
                worker.handle.release.remote(self._id)
            worker.handle = None
        self._job = b"", None
