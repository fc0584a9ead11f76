"""Batches from a config, made by native threads."""

import functools
import logging
import traceback
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Unpack

from framefeed import _native, _ranks
from framefeed._arguments import as_index
from framefeed._config import Config, ConfigLike, prepare
from framefeed._config_keys import ConfigKeys
from framefeed._dataset import Dataset, transforms_named_in
from framefeed._errors import ConfigError, TransformError
from framefeed._keywords import shows_config_keys
from framefeed._user_code import UserDataset, python_steps_among


class BadSample(NamedTuple):
    """A sample that `on_error` replaced or skipped."""

    dataset_index: int
    path: str
    error: BaseException


class Loader:
    """Iterates over a config's batches. Each pass is the next epoch, even after a `break`.

    A batch is a dict of NumPy arrays over the loader's own memory, which `torch.from_dlpack` takes
    without a copy, and `meta`, a dict per sample. A batch that is kept is never overwritten. With
    `device: cuda`, each picture is a DeviceArray, and so is one of bfloat16. With `collate`, a
    batch is whatever that function returns.

    In one of several ranks the config must give `world_size`, or `ranks_from_torchrun`.

    Args:
        config: A YAML, JSON or text proto file, a dict or a Config. `framefeed template` prints
            every key. A dict may hold a dataset object, functions as transforms, and a table as a
            list, and so may the keywords.
        **keys: Any of `ConfigKeys`, such as `dataset`, `transforms` and `batch_size`. Each replaces
            that key of `config`, and None removes it.

    Attributes:
        dataset: The same samples by index, with `classes`, `paths` and `labels`.
        bad_samples: Those of the latest epoch so far. Each is also logged as a warning.
    """

    _learns_ranks_late = False

    @shows_config_keys
    def __init__(self, config: ConfigLike | None = None, **keys: Unpack[ConfigKeys]) -> None:
        self.dataset = Dataset._of_loader(prepare(config, keys))
        self.bad_samples: list[BadSample] = []
        self._loader = self.dataset._loader
        if not self._learns_ranks_late:
            self._check_rank()

    @functools.cached_property
    def config(self) -> Config:
        """What it was made of, as in `loader.config.save("train.yaml")`."""
        return self.dataset.config

    def _check_rank(self) -> None:
        self._loader.check_rank_is_chosen(_ranks.as_far_as_known().world_size)

    def __len__(self) -> int:
        return self._loader.batches()

    def __iter__(self) -> Iterator[Any]:
        return self._start_epoch()

    def _start_epoch(self) -> _native.Epoch:
        self._check_rank()
        for lent in self.dataset._objects:
            if isinstance(lent, UserDataset):
                lent.check_size()
        self.bad_samples = []
        report = functools.partial(_report, self.bad_samples)
        return _native.Epoch(self._loader, report, self.dataset._objects)

    def set_epoch(self, epoch: int) -> None:
        """Chooses the number of the next epoch."""
        self._loader.set_epoch(as_index(epoch))

    def stats(self) -> dict[str, float]:
        """Where time went since the loader was made, and how much it has done.

        `reading_seconds`, `decoding_seconds` and `transforming_seconds` are summed over its
        threads, and `waiting_seconds` is how long the caller waited for batches. The counts are
        `batches`, `samples`, `bad_samples`, `bytes_read`, `frames_decoded`, `cache_hits`,
        `cache_misses` and, with a GPU, `frames_decoded_on_gpu`, `frames_decoded_on_cpu` and
        `frames_not_folded`. `python_steps` is the number of transforms that run in Python, which
        `convert` names.
        """
        in_python = python_steps_among(self.dataset._objects)
        in_python += len(transforms_named_in(self.dataset._config))
        return self._loader.stats() | {"python_steps": in_python}

    def state_dict(self) -> dict[str, Any]:
        """The place just after the last batch returned, as a few JSON values that fit any rank."""
        version, epoch, place, fingerprint, ranks, buckets, *spread = self._loader.save_state()
        state = {
            "version": version,
            "epoch": epoch,
            "place": place,
            "fingerprint": f"{fingerprint:016x}",
            "grouped_ranks": ranks,
        }
        if buckets:
            state["bucket_batches"] = buckets
        if any(spread):
            state["spread"] = spread
        return state

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass resume there. Refuses the state of another dataset, seed or order."""
        try:
            self._loader.restore_state(
                state["version"],
                state["epoch"],
                state["place"],
                int(state["fingerprint"], 16),
                state.get("grouped_ranks", 0),
                state.get("bucket_batches", []),
                *state.get("spread", (0, 0)),
            )
        except ConfigError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise ConfigError(f"{state!r} is not the state of a Loader") from error


def _report(listed: list[BadSample], found: list[tuple[int, str, BaseException]]) -> None:
    listed.extend(map(BadSample._make, found))
    log = logging.getLogger("framefeed")
    for _, _, error in found:
        if isinstance(error, TransformError):
            log.warning("bad sample, as a transform raised: %s", error, exc_info=error.__cause__)
        else:
            log.warning("bad sample: %s", error)
        _drop_locals(error.__cause__)


def _drop_locals(error: BaseException | None) -> None:
    """A kept traceback would keep its sample, with the video that it has open."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        traceback.clear_frames(error.__traceback__)
        error = error.__cause__ or error.__context__
