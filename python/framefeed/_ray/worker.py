"""The actor that makes steps."""

import pickle
import threading
from typing import Any, NamedTuple

import ray

from framefeed import _native, registry
from framefeed._config import lending
from framefeed._errors import ConfigError, Error
from framefeed._ray.messages import Job, Packed, pack


class _OpenJob(NamedTuple):
    key: bytes
    server: _native.StepServer
    objects: list[Any]  # The server only borrows them.


class Worker:
    """It serves any loaders on one set of threads.

    Every call brings its job, so a worker that Ray has restarted needs nothing to go on.
    """

    def __init__(self, threads: int) -> None:
        self._thread_count = threads
        self._threads = _native.StepThreads(threads)
        self._jobs: dict[str, _OpenJob] = {}  # By loader.
        self._opening = threading.Lock()
        own = ray.get_runtime_context().get_node_id()
        self._node: str = next(node["NodeName"] for node in ray.nodes() if node["NodeID"] == own)

    def node(self) -> str:
        """Its node's name, which unlike the id stays the same from one cluster to the next."""
        return self._node

    def make(self, loader: str, key: bytes, job: list[Any], address: object) -> tuple[Packed, None]:
        """`job` holds a reference, which Ray would fetch for each call if it stood alone.

        The second result tells the loader that the first is ready to be fetched.
        """
        opened = self._jobs.get(loader)
        if opened is None or opened.key != key:
            with self._opening:
                known = (other for other in list(self._jobs.values()) if other.key == key)
                opened = self._jobs[loader] = next(known, None) or self._open(key, ray.get(job[0]))
        try:
            step = opened.server.make(address, self._threads)
        except Error:
            # Threads start no other step once memory has run out on one of them.
            self._threads = _native.StepThreads(self._thread_count)
            raise
        return pack(step), None

    def release(self, loader: str) -> None:
        self._jobs.pop(loader, None)

    def _open(self, key: bytes, job: Job) -> _OpenJob:
        here = f"the worker on {self._node}"
        if job.version != _native.VERSION:
            raise ConfigError(f"{here} has framefeed {_native.VERSION} instead of {job.version}")
        try:
            objects, named = pickle.loads(job.code)
        except Exception as error:
            raise ConfigError(
                f"{here} cannot load the config's Python objects: {error!r}; install their modules "
                "on every node, or send them with ray.init's `runtime_env`"
            ) from error
        for name, function in named.items():
            registry.register_transform(name, function)
        try:
            with lending(objects):
                server = _native.StepServer(job.config, self._thread_count, job.fingerprint)
        except Error as error:
            raise type(error)(f"{here}: {error}") from error
        return _OpenJob(key, server, objects)
