"""The loader whose batches are made by Ray's actors."""

import functools
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import framefeed.torch
from framefeed import _native
from framefeed._arguments import as_index
from framefeed._config import ConfigLike, config_of, prepare
from framefeed._config_keys import KeysButDevice
from framefeed._dataset import transforms_named_in
from framefeed._errors import ConfigError
from framefeed._keywords import shows_config_keys
from framefeed._ray.connection import cluster_address, connect
from framefeed._ray.dispatcher import Dispatcher
from framefeed._ray.messages import job_of
from framefeed._ray.pool import Pool, name_of_run

_MOST_WORKERS = 4096


class Loader(framefeed.torch.Loader):
    """A `framefeed.torch.Loader` whose batches are made by Ray's actors, on any machines.

    Its batches, bad samples and state are exactly the local loader's. Every node must reach the
    files by the same paths. The config's `threads` are each worker's; by default they are the most,
    up to 8, with which all workers fit in the cluster. Python datasets and steps are pickled at the
    start of each epoch.

    Args:
        config: A config file, a dict or a Config.
        workers: How many actors make batches, for all ranks together. Those that the cluster has
            no room for join when it has.
        pool: Loaders with the same pool and `threads` share their workers. By default all loaders
            of all ranks of a run do.
        actor_options: Ray's options for each actor, such as `label_selector` or `runtime_env`.
        timeout: For how many seconds no worker at all may be running, before that is an error.
        fields: As for `framefeed.torch.Loader`.
        pin_memory: As for `framefeed.torch.Loader`.
        device: As for `framefeed.torch.Loader`.
        group: As for `framefeed.torch.Loader`.
        **keys: Any other of `framefeed.ConfigKeys`, as for `framefeed.Loader`.
    """

    @shows_config_keys
    def __init__(
        self,
        config: ConfigLike | None = None,
        *,
        workers: int,
        pool: str | None = None,
        actor_options: Mapping[str, Any] | None = None,
        timeout: float = 600,
        fields: Iterable[str] | Mapping[str, str] | None = None,
        pin_memory: bool = False,
        device: Any = None,
        group: Any = None,
        **keys: Unpack[KeysButDevice],
    ) -> None:
        if not 1 <= as_index(workers) <= _MOST_WORKERS:
            raise ConfigError(f"workers must be from 1 to {_MOST_WORKERS}, not {workers}")
        if not timeout > 0:
            raise ConfigError(f"timeout must be above 0, not {timeout}")
        prepared = prepare(config, keys)
        self._workers_config, self._threads = _native.for_workers(prepared.message)
        super().__init__(
            config_of(prepared), fields=fields, pin_memory=pin_memory, device=device, group=group
        )
        self._workers = as_index(workers)
        self._pool, self._actor_options, self._timeout = pool, dict(actor_options or {}), timeout
        self._address: str | None = None
        self._dispatcher: Dispatcher | None = None

    def _options(self) -> dict[str, Any]:
        return super()._options() | {
            "workers": self._workers,
            "pool": self._pool,
            "actor_options": self._actor_options,
            "timeout": self._timeout,
        }

    def __getstate__(self) -> tuple[Any, ...]:
        # A rank that is spawned with its loader has not called ray.init.
        return *super().__getstate__(), cluster_address() or self._address

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        config, options, place, address = state
        Loader.__init__(self, config, **options)
        self._address = address
        self.load_state_dict(place)

    def __iter__(self) -> Iterator[Any]:
        """The first epoch connects to Ray, and finds or starts the workers."""
        if self._dispatcher is None or not self._dispatcher.is_usable():
            self._dispatcher = self._new_dispatcher()
        named = transforms_named_in(self._workers_config)
        fingerprint = int(self.state_dict()["fingerprint"], 16)
        self._dispatcher.use(job_of(self._workers_config, fingerprint, self._config.objects, named))
        yield from super().__iter__()

    def _new_dispatcher(self) -> Dispatcher:
        if self._dispatcher is not None:
            self._dispatcher.stop()
        connect(self._address)
        name = name_of_run() if self._pool is None else self._pool
        pool = Pool(name, self._workers, self._threads, self._actor_options)
        self._worker_threads = pool.threads
        allocate = functools.partial(_native.allocate, self._loader)
        dispatcher = Dispatcher(pool, self._timeout, allocate)
        weakref.finalize(self, dispatcher.stop)
        _native.send_steps(self._loader, dispatcher.send)
        return dispatcher
