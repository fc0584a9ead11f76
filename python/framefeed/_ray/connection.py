"""This process's connection to Ray, which its user may end and make anew at any time."""

import os
from contextlib import AbstractContextManager

import ray

from framefeed._errors import ConfigError


def connect(address: str | None) -> None:
    """Left to itself, Ray would start a cluster of one machine in each rank."""
    if ray.is_initialized():
        return
    try:
        ray.init(address=address or "auto")
    except ConnectionError as error:
        raise ConfigError(
            "there is no Ray cluster for the workers; set RAY_ADDRESS, or call ray.init first"
        ) from error


def cluster_address() -> str | None:
    return ray.get_runtime_context().gcs_address if ray.is_initialized() else None


def connection_id() -> str | None:
    """It is None after ray.shutdown, and another after each ray.init and in a forked process."""
    if not ray.is_initialized():
        return None
    context = ray.get_runtime_context()
    # The first driver of every cluster has the same worker id, but a node's id is random.
    return f"{os.getpid()} {context.get_node_id()} {context.get_worker_id()}"


def delaying_shutdown() -> AbstractContextManager[object]:
    """A thread that the user does not control must call Ray only within this.

    A call that meets ray.shutdown on another thread ends the process, or starts Ray anew. Ray has
    no public way to prevent that, so this is the lock that ray.shutdown takes.
    """
    lock: AbstractContextManager[object] = ray._private.worker._connect_or_shutdown_lock
    return lock
