"""A process for each library, because their bundled libraries and thread pools clash."""

import contextlib
import functools
import os
import pickle
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from comparison import (
    coco_contenders,
    image_contenders,
    loader_contenders,
    long_video_contenders,
    recipe_contenders,
    run_contenders,
    stack_contenders,
    video_contenders,
    whole_recipes,
    window_contenders,
    yolo_contenders,
)
from comparison.tasks import Work


class NotRunError(Exception):
    """A contender cannot take part."""


class Worker:
    def __init__(self, name: str) -> None:
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        if "torchcodec" in name or "spdl" in name:
            # They bring no FFmpeg, so they get the one that framefeed uses.
            environment["LD_LIBRARY_PATH"] = f"{os.environ['FRAMEFEED_PREFIX']}/lib"
        elif "video-reader-rs" in name:
            # Its bundled libraries do not find one another.
            bundled = [
                libs for place in sys.path for libs in Path(place).glob("video_reader*.libs")
            ]
            environment["LD_LIBRARY_PATH"] = ":".join(map(str, bundled))
        python = sys.executable
        if name.startswith("LeRobot"):
            # It needs a newer Python, and older releases of torch and torchcodec.
            installer = Path(__file__).parents[2] / "tools/stacks_python"
            python = subprocess.check_output(installer, text=True).strip()
            environment["HF_HUB_OFFLINE"] = "1"
        command = [python, "-m", __name__]
        if name == "Ultralytics":
            # It reports its use and looks for updates, so it gets no network.
            command.insert(0, str(Path(__file__).parents[2] / "tests/loopback_only"))
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def prepare(self, kind: str, name: str, task: Any) -> None:
        self._ask("prepare", kind, name, task)

    def run(self, round_: int, keep: bool = False) -> tuple[float, float, Any]:
        """CPU seconds, wall seconds and, with `keep`, the result."""
        cpu, wall, result = self._ask("run", round_, keep)
        return cpu, wall, result

    @contextlib.contextmanager
    def on_one_core(self) -> Iterator[None]:
        """Gives all contenders the same core, as a virtual machine's cores differ in speed."""
        cores = os.sched_getaffinity(0)
        self._confine({max(cores)})
        yield
        self._confine(cores)

    def close(self) -> None:
        self._process.communicate()

    def _confine(self, cores: set[int]) -> None:
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            with contextlib.suppress(ProcessLookupError):  # It has ended since.
                os.sched_setaffinity(int(thread.name), cores)

    def _ask(self, *request: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()
            succeeded, answer = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            raise NotRunError(f"its process ended with status {self._process.wait()}") from None
        if not succeeded:
            raise NotRunError(answer)
        return answer


class Workers:
    """Starts each worker when it is first wanted, and again if it has ended."""

    def __init__(self) -> None:
        self._workers: dict[str, Worker] = {}

    def __getitem__(self, name: str) -> Worker:
        if name not in self._workers or not self._workers[name].alive:
            self._workers[name] = Worker(name)
        return self._workers[name]

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()


def _recipe(name: str, task: whole_recipes.RecipeTask) -> Work:
    if name == "framefeed":
        return whole_recipes.framefeed(task)
    if name == "reference":
        return whole_recipes.REFERENCES[task.recipe](task)
    # Importing it loads OpenCV, which the other contenders must not get.
    from comparison import tuned_recipes

    return tuned_recipes.TUNED[task.recipe](task)


def _prepare(kind: str, name: str, task: Any) -> Work:
    if kind == "video":
        return video_contenders.CONTENDERS[name](task)
    if kind == "long video":
        return long_video_contenders.CONTENDERS[name](task)
    if kind == "windows":
        return window_contenders.CONTENDERS[name](task)
    if kind == "coco":
        return coco_contenders.CONTENDERS[name](task)
    if kind in run_contenders.KINDS:
        return run_contenders.KINDS[kind](name, task)
    makers: dict[str, Any] = {
        "image": image_contenders.contender,
        "opening": coco_contenders.opening,
        "loader": loader_contenders.contender,
        "clips alone": functools.partial(recipe_contenders.w10, one_pass=False),
        "clips in one pass": functools.partial(recipe_contenders.w10, one_pass=True),
        "generation": recipe_contenders.w15,
        "recipe": _recipe,
        "yolo": yolo_contenders.contender,
        "fetch_video": stack_contenders.fetch_video,
        "robot": stack_contenders.robot_samples,
        "recording": lambda _, arguments: stack_contenders.record(*arguments),
    }
    work: Work = makers[kind](name, task)
    return work


def _cpu_seconds() -> float:
    """It includes the commands that a contender has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _serve() -> None:
    # Libraries print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        verb, *arguments = pickle.load(requests)
        answer: Any = None
        try:
            if verb == "prepare":
                work = _prepare(*arguments)
            else:
                cpu, wall = _cpu_seconds(), time.perf_counter()
                result = work(arguments[0])
                answer = (
                    _cpu_seconds() - cpu,
                    time.perf_counter() - wall,
                    result if arguments[1] else None,
                )
            answers.write(pickle.dumps((True, answer)))
        except Exception as error:
            # DALI tells the cause after a traceback.
            cause = str(error).split("encountered:")[-1].strip().partition("\n")[0]
            answers.write(pickle.dumps((False, f"{type(error).__name__}: {cause}")))
        answers.flush()


if __name__ == "__main__":
    _serve()
