"""The workers of a run, as named actors that any of its ranks finds or makes."""

import os
import socket
import weakref
from collections.abc import Mapping
from typing import Any

import ray
import torch

from framefeed._ray.connection import connection_id
from framefeed._ray.worker import Worker

_MOST_THREADS_BY_DEFAULT = 8

# An actor lives by the handle that made it, so a process's loaders share that one.
_handles: weakref.WeakValueDictionary[tuple[str | None, str], Any] = weakref.WeakValueDictionary()


def name_of_run() -> str:
    """The same on all ranks of a run, and another in any run beside it."""
    host, port = os.environ.get("MASTER_ADDR"), os.environ.get("MASTER_PORT")
    if not (host and port and torch.distributed.is_initialized()):
        return f"job {ray.get_runtime_context().get_job_id()}"
    is_loopback = host in ("localhost", "::1") or host.startswith("127.")
    return f"{socket.gethostname() if is_loopback else host}:{port}"


class Pool:
    """Workers by number. Those that a rank made end with it, and other ranks then make them anew.

    Args:
        name: Pools of one name and one `threads` have the same workers.
        size: The number of workers.
        threads: Each worker's threads, or 0 for its share of the cluster's CPUs.
        options: Ray's options for each actor.
    """

    def __init__(self, name: str, size: int, threads: int, options: Mapping[str, Any]) -> None:
        self.size = size
        self.threads = threads or _default_threads(size)
        self._name = f"framefeed {name}, {threads or 'default'} threads"
        self._options = options

    def worker(self, number: int) -> Any:
        name = f"{self._name}, worker {number}"
        key = connection_id(), name
        handle = _handles.get(key)
        if handle is None:
            defaults = {"num_cpus": self.threads, "scheduling_strategy": "SPREAD"}
            needed = {
                "name": name,
                "namespace": "framefeed",
                "get_if_exists": True,
                "max_restarts": -1,
                # Each call waits on a thread of its own, and a step may have just one sample.
                "max_concurrency": 2 * self.threads + 2,
            }
            actor = ray.remote(Worker).options(**{**defaults, **self._options, **needed})
            handle = _handles[key] = actor.remote(self.threads)
        return handle


def forget(handle: Any) -> None:
    """Lets `Pool.worker` replace an actor that Ray will not restart."""
    for key in [key for key, known in _handles.items() if known is handle]:
        _handles.pop(key, None)


def _default_threads(workers: int) -> int:
    """The most with which all workers fit on the nodes that there are."""
    cpus = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
    fitting = (
        threads
        for threads in range(_MOST_THREADS_BY_DEFAULT, 1, -1)
        if sum(count // threads for count in cpus) >= workers
    )
    return next(fitting, 1)
