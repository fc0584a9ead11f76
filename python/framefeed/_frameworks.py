"""How Lightning or Accelerate has laid out the ranks. Neither is imported here.

Both tell this only to a DataLoader, by replacing its sampler. So any other loader has to find the
object that knows.
"""

import gc
import math
import sys
import weakref
from types import FrameType
from typing import Any, NamedTuple

import torch

from framefeed._ranks import Place, in_process_group

_LIGHTNING_TRAINERS = ("lightning.pytorch.trainer.trainer", "pytorch_lightning.trainer.trainer")
_FABRICS = ("lightning.fabric.fabric", "lightning_fabric.fabric")


class Layout(NamedTuple):
    place: Place  # Among the ranks that get different batches.
    local_ranks: int  # On this machine, whichever batches they get.


# By process group, since a search for a Fabric visits every object.
_fabric_layouts: weakref.WeakKeyDictionary[Any, Layout | None] = weakref.WeakKeyDictionary()


def layout() -> Layout | None:
    """None until torch.distributed has been initialised."""
    place = in_process_group()
    if place is None:
        return None
    trainer = running(_LIGHTNING_TRAINERS, "_run")
    if found := _of_strategy(trainer.strategy) if trainer else _of_fabric():
        return found
    alike = _ranks_alike_in_accelerate()
    # Where no launcher says otherwise, each of the machine's GPUs has a rank.
    local_ranks = min(place.world_size, max(torch.cuda.device_count(), 1))
    return Layout(Place(place.rank // alike, place.world_size // alike), local_ranks)


def accelerate_state() -> Any:
    """Accelerate's GradientState, or None if no Accelerator runs the loop."""
    state = sys.modules.get("accelerate.state")
    if not state or not state.GradientState._shared_state or running(_LIGHTNING_TRAINERS, "_run"):
        return None
    return state.GradientState()


def running(modules: tuple[str, ...], method: str) -> Any:
    """The object whose method of that name, from one of the modules, runs on any thread."""
    if not any(name in sys.modules for name in modules):
        return None
    frame: FrameType | None
    for frame in sys._current_frames().values():
        while frame is not None:
            if frame.f_code.co_name == method and frame.f_globals.get("__name__") in modules:
                return frame.f_locals["self"]
            frame = frame.f_back
    return None


def _of_strategy(strategy: Any) -> Layout | None:
    sampler = getattr(strategy, "distributed_sampler_kwargs", None)
    if not sampler:
        return None
    return Layout(Place(sampler["rank"], sampler["num_replicas"]), strategy.num_processes or 1)


def _of_fabric() -> Layout | None:
    classes = [sys.modules[name].Fabric for name in _FABRICS if name in sys.modules]
    if not classes:
        return None
    world = torch.distributed.group.WORLD
    if world not in _fabric_layouts:
        classes += [subclass for base in classes for subclass in base.__subclasses__()]
        fabrics = [found for found in gc.get_referrers(*classes) if type(found) in classes]
        layouts = [_of_strategy(fabric.strategy) for fabric in fabrics if fabric._launched]
        _fabric_layouts[world] = next(filter(None, layouts), None)
    return _fabric_layouts[world]


def _ranks_alike_in_accelerate() -> int:
    """How many neighbouring ranks hold parts of one model or one sequence."""
    state = sys.modules.get("accelerate.state")
    shared = state.AcceleratorState._shared_state if state else {}
    mesh = shared.get("ds_device_mesh") or shared.get("device_mesh")
    if mesh is None:
        return 1
    sizes = zip(mesh.mesh_dim_names, mesh.shape, strict=True)
    return math.prod(size for name, size in sizes if name in ("cp", "sp", "tp"))
