"""This process's place among several. Nothing here imports torch."""

import os
import sys
from typing import NamedTuple


class Place(NamedTuple):
    rank: int
    world_size: int


def in_process_group() -> Place | None:
    """None until torch.distributed has been initialised."""
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return Place(distributed.get_rank(), distributed.get_world_size())
    return None


def as_far_as_known() -> Place:
    """Without a process group, what a launcher's variables say."""
    return in_process_group() or Place(_variable("RANK", 0), _variable("WORLD_SIZE", 1))


def _variable(name: str, default: int) -> int:
    text = os.environ.get(name, "")
    return int(text) if text.isdecimal() else default
