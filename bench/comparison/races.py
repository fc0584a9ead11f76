"""W1 to W19, W26 and W27, each as a race between contenders."""

import contextlib
import dataclasses
import os
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import framefeed
from comparison import (
    checks,
    coco_contenders,
    image_contenders,
    long_video_contenders,
    recipe_contenders,
    stack_contenders,
    video_contenders,
    window_contenders,
    yolo_contenders,
)
from comparison.inputs import Inputs
from comparison.loader_contenders import LoaderTask
from comparison.tasks import CocoTask, ImageTask, VideoTask
from comparison.whole_recipes import RecipeTask
from comparison.worker import NotRunError, Workers

# These use all cores. The other kinds are timed by the CPU.
_TIMED_BY_THE_WALL = ("loader", "long video", "fetch_video")
# One round of these takes seconds, which evens out short disturbances.
_SLOW_WORKLOADS = ("W7", "W16", "W18")
MOST_SLOW_ROUNDS = 3


@dataclasses.dataclass
class Row:
    """Times are milliseconds per item, in each round."""

    workload: str
    input: str
    target: float | None
    times: dict[str, list[float]] = dataclasses.field(default_factory=dict)
    not_run: dict[str, str] = dataclasses.field(default_factory=dict)
    megabytes: dict[str, float] = dataclasses.field(default_factory=dict)
    # How often each frame is decoded, and the target for that.
    passes: dict[str, tuple[float, float]] = dataclasses.field(default_factory=dict)
    # Whether framefeed reads a pack or a cache, whose making the times leave out.
    is_prepared: bool = dataclasses.field(default=False, kw_only=True)

    def median(self, name: str) -> float:
        return statistics.median(self.times[name])

    def speedup(self, over: str) -> float:
        """The median of the rounds' ratios or the ratio of the medians, whichever is lower."""
        paired = statistics.median(
            theirs / ours
            for theirs, ours in zip(
                self.times[over], self.times[next(iter(self.times))], strict=True
            )
        )

        return min(paired, self.median(over) / self.median(next(iter(self.times))))

    @property
    def peers(self) -> list[str]:
        return [name for name in self.times if not name.startswith(("framefeed", "floor", "raw"))]

    @property
    def fastest_peer(self) -> str | None:
        return min(self.peers, key=self.speedup, default=None)


class Races:
    def __init__(self, inputs: Inputs, coco: CocoTask | None, rounds: int) -> None:
        self._inputs = inputs
        self._coco = coco
        self._rounds = rounds
        self._workers = Workers()
        self._fastest: dict[str, str | None] = {}

    def close(self) -> None:
        self._workers.close()

    def w1(self) -> Iterator[Row]:
        for name in ("720p", "340x256", "1080p", "720p, no B-frames", "720p, VP9", "720p, AV1"):
            row = self._video(
                Row("W1", name, 1.6 if name == "720p" else None), self._video_task("W1", name, 16)
            )
            self._fastest.setdefault("W1", row.fastest_peer)
            yield row

    def w2(self) -> Iterator[Row]:
        for count in (8, 32):
            yield self._video(
                Row("W2", f"720p, {count} frames", 1.6), self._video_task("W2", "720p", count)
            )

    def w3(self) -> Iterator[Row]:
        yield self._video(Row("W3", "720p", 1.0), self._video_task("W3", "720p", 300), items=300)

    def w4(self) -> Iterator[Row]:
        row = self._images(Row("W4", "JPEG 500x375", 1.6), self._photos())
        self._fastest["W4"] = row.fastest_peer
        yield row

    def w5(self) -> Iterator[Row]:
        if self._coco:
            count = len(self._coco_paths())
            entries = [(name, self._coco) for name in coco_contenders.CONTENDERS]
            yield self._race(Row("W5", "COCO", 2.8), "coco", entries, checks.same_sample, count)

    def w6(self) -> Iterator[Row]:
        yield self._images(Row("W6", "JPEG 854x480", 1.5), ImageTask(self._inputs.frames(), []))

    def w7(self) -> Iterator[Row]:
        for megabytes, target in [(416, 7), (41.6, None)] if self._coco else []:
            row = Row("W7", f"{megabytes} MB", target)
            task = CocoTask(str(self._inputs.large_coco(megabytes)), "")
            counts = set()
            for name in ["framefeed", "pycocotools"] * self._rounds_of(row):
                self.close()  # A used heap would hide what the next round keeps.
                self._workers[name].prepare("opening", name, task)
                cpu, _, (count, kept) = self._workers[name].run(0, keep=True)
                row.times.setdefault(name, []).append(1000 * cpu)
                row.megabytes[name] = kept / 1e6
                counts.add(count)
            if len(counts) > 1:
                raise RuntimeError(f"the contenders found {counts} images")
            self.close()
            yield row

    def w8(self) -> Iterator[Row]:
        original, packed = (self._video_task("W1", name, 16) for name in ("720p", "720p, packed"))
        peers = list(video_contenders.CONTENDERS)[2:]
        entries = [("framefeed", packed), ("floor", packed), *((name, original) for name in peers)]
        same = {task.path: checks.same_frames(task) for task in (original, packed)}
        row = Row("W8", "packed; peers on the original", 20, is_prepared=True)
        yield self._race(
            row,
            "video",
            entries,
            lambda _: lambda result: same[packed.path](result) and same[original.path](result),
        )
        yield self._video(Row("W8", "packed; peers too", None, is_prepared=True), packed)

    def w9(self) -> Iterator[Row]:
        cores = len(os.sched_getaffinity(0))
        cases: list[tuple[str, VideoTask | ImageTask, int, int]] = [
            ("W1", self._video_task("W1", "720p", 16), 8 * cores, 2),
            ("W4", self._photos(), 512 * cores, 32),
        ]
        for workload, item, samples, batch_size in cases:
            if workload not in self._fastest:
                next(getattr(self, workload.lower())())
            peer = self._fastest[workload] or "OpenCV"
            self.close()
            names = dict.fromkeys(
                [
                    f"framefeed {cores}",
                    "framefeed 1",
                    "framefeed 2",
                    f"DataLoader with {peer} {cores}",
                ]
            )
            task = LoaderTask(item, samples, batch_size, peer)
            yield self._race(
                Row("W9", f"{'clips' if workload == 'W1' else 'JPEG crops'} on {cores} cores", 1.6),
                "loader",
                [(name, task) for name in names],
                None,
                samples,
            )

    def w10(self) -> Iterator[Row]:
        task = self._clips_task(recipe_contenders.repeats)
        entries = [(name, task) for name in video_contenders.CONTENDERS if name != "floor"]
        same = checks.same_frames(task)
        for kind, target in [("clips alone", 4), ("clips in one pass", 1.4)]:
            row = Row("W10", f"720p, peers take the {kind}", target)
            yield self._race(row, kind, entries, lambda _: same, recipe_contenders.REPEATS)

    def w11(self) -> Iterator[Row]:
        task = RecipeTask("videomae", self._inputs.copies("340x256", 24), batch=4)
        return self._recipe("W11", "VideoMAE", task, 5, 1.5)

    def w12(self) -> Iterator[Row]:
        return self._recipe("W12", "DeiT", RecipeTask("deit", self._coco_paths(48) * 4, 16), 3, 1.5)

    def w13(self) -> Iterator[Row]:
        return self._recipe("W13", "DINO", RecipeTask("dino", self._coco_paths(48), 16), 6, 1.5)

    def w14(self) -> Iterator[Row]:
        for recipe, title, target in [("detr", "DETR", 5), ("large_scale_jitter", "jitter", 12)]:
            task = RecipeTask(recipe, self._coco_paths(), 2, self._coco)
            yield from self._recipe("W14", title, task, target, None)

    def w15(self) -> Iterator[Row]:
        task = self._clips_task(recipe_contenders.generation)
        for peer, target in [("reference", 2.3), ("tuned", None)]:
            entries = [("framefeed", task), (peer, task)]
            yield self._race(
                Row("W15", f"720p, {peer}", target), "generation", entries, checks.same_image
            )

    def w16(self) -> Iterator[Row]:
        wanted = [17_999 * k // 63 for k in range(64)]
        task = self._long_task("W16", "720p", 60, wanted, threads=0)
        row = Row("W16", "10 minutes of 720p", 1.8)
        yield self._long_video(row, task, long_video_contenders.CONTENDERS)

    def w17(self) -> Iterator[Row]:
        task = self._long_task("W17", "340x256", 120, [18_005], threads=1)
        peers = [name for name in long_video_contenders.CONTENDERS if "framefeed" not in name]
        # The target is set against torchcodec's approximate mode, which builds no index.
        row = Row("W17", "36,000 frames, approximate torchcodec", 1 / 1.5)
        yield self._long_video(row, task, ["framefeed", "torchcodec approximate"])
        row = Row("W17", "36,000 frames, all peers", None)
        yield self._long_video(row, task, ["framefeed", *peers])

    def w18(self) -> Iterator[Row]:
        task = stack_contenders.FetchTask(str(self._inputs.repeated("1080p", 12)))
        entries = [(name, task) for name in ("framefeed", "torchcodec", "decord")]
        row = Row("W18", "2 minutes of 1080p", 1.7)
        yield self._race(row, "fetch_video", entries, lambda ours: checks.same_levels(ours, 1))
        self.close()

    def w19(self) -> Iterator[Row]:
        root = self._inputs.folder / "lerobot"
        if not root.exists():
            frames = framefeed.VideoReader(self._inputs.video("720p"), 640, 480)[:]
            part = self._inputs.folder / "lerobot part"
            shutil.rmtree(part, ignore_errors=True)
            self._workers["LeRobot pyav"].prepare("recording", "", (part, frames))
            self._workers["LeRobot pyav"].run(0)
            part.rename(root)
        for title, augment, target in [("plain", False, 1.3), ("augmented", True, 2.5)]:
            task = stack_contenders.RobotTask(str(root), augment)
            entries = [(name, task) for name in ("framefeed", "LeRobot torchcodec", "LeRobot pyav")]
            same = checks.same_form if augment else lambda ours: checks.same_levels(ours, 255)
            yield self._race(
                Row("W19", f"640x480, {title}", target), "robot", entries, same, task.samples
            )

    def w26(self) -> Iterator[Row]:
        for title, caches in [("defaults", False), ("cached", True)] if self._coco else []:
            data = self._inputs.yolo(yolo_contenders.PHOTOS)
            with tempfile.TemporaryDirectory(dir=self._inputs.folder) as folder:
                task = yolo_contenders.YoloTask(data, Path(folder) if caches else None)
                entries = [("framefeed", task), ("Ultralytics", task)]
                row = Row("W26", f"COCO at 640, {title}", 2, is_prepared=caches)
                yield self._race(row, "yolo", entries, checks.same_form, yolo_contenders.PHOTOS)
        self.close()

    def w27(self) -> Iterator[Row]:
        task = window_contenders.WindowsTask(**vars(self._video_task("W27", "720p", 16)))
        row = Row("W27", "720p", None)
        long_path = str(self._inputs.repeated("340x256", 30))
        for ranks, threads, target in [(1, 1, 1.1), (1, 16, 1.1), (8, 2, 1.2)]:
            passes = window_contenders.passes(long_path, ranks, threads)
            row.passes[f"world_size {ranks} and threads {threads}"] = passes, target
        entries = [(name, task) for name in window_contenders.CONTENDERS]
        windows = (300 - window_contenders.FRAMES) // window_contenders.STEP + 1
        yield self._race(row, "windows", entries, lambda _: checks.same_frames(task), windows)

    def _long_task(
        self, workload: str, name: str, times: int, wanted: list[int], threads: int
    ) -> long_video_contenders.LongTask:
        return long_video_contenders.LongTask(
            **vars(self._video_task(workload, name, len(wanted))),
            long_path=str(self._inputs.repeated(name, times)),
            wanted=wanted,
            threads=threads,
        )

    def _long_video(self, row: Row, task: VideoTask, names: Iterable[str]) -> Row:
        return self._race(
            row, "long video", [(name, task) for name in names], lambda _: checks.same_frames(task)
        )

    def _recipe(
        self, workload: str, title: str, task: RecipeTask, target: float, tuned_target: float | None
    ) -> Iterator[Row]:
        for peer, wanted in [("reference", target), ("tuned", tuned_target)] if task.paths else []:
            entries = [("framefeed", task), (peer, task)]
            row = Row(workload, f"{title}, {peer}", wanted)
            yield self._race(row, "recipe", entries, checks.same_kind_of_batch, len(task.paths))

    def _coco_paths(self, most: int | None = None) -> list[str]:
        if self._coco is None:
            return []
        dataset = {"name": "Coco", "annotations": self._coco.annotations, "root": self._coco.images}
        return framefeed.Dataset({"dataset": dataset}).paths[:most]

    def _clips_task(self, batch_of: Callable[[VideoTask, int], Any]) -> recipe_contenders.ClipsTask:
        task = self._video_task("W1", "720p", 16)
        batches = (batch_of(task, round_) for round_ in range(self._rounds + 1))
        clips = [batch["frame_indices"].tolist() for batch in batches]
        return recipe_contenders.ClipsTask(**vars(task), clips=clips)

    def _photos(self) -> ImageTask:
        paths = self._inputs.photos() * 4
        return ImageTask(paths, image_contenders.crops_of([(375, 500)] * len(paths)))

    def _video_task(self, workload: str, name: str, count: int) -> VideoTask:
        path = self._inputs.video(name)
        reader = framefeed.VideoReader(path)
        return VideoTask(workload, str(path), reader.height, reader.width, reader.key_frames, count)

    def _video(self, row: Row, task: VideoTask, items: int = 1) -> Row:
        return self._race(
            row,
            "video",
            [(name, task) for name in video_contenders.CONTENDERS],
            lambda _: checks.same_frames(task),
            items,
        )

    def _images(self, row: Row, task: ImageTask) -> Row:
        return self._race(
            row,
            "image",
            [(name, task) for name in image_contenders.READERS],
            checks.same_image,
            len(task.paths),
        )

    def _rounds_of(self, row: Row) -> int:
        is_slow = row.workload in _SLOW_WORKLOADS
        return min(self._rounds, MOST_SLOW_ROUNDS) if is_slow else self._rounds

    def _race(
        self,
        row: Row,
        kind: str,
        entries: Iterable[tuple[str, Any]],
        check_for: Callable[[Any], checks.Check] | None,
        items: int = 1,
    ) -> Row:
        """The first entry is framefeed's, and `check_for` gets its result. Loaders have none."""
        check = None
        for name, task in entries:
            try:
                self._workers[name].prepare(kind, name, task)
                result = self._workers[name].run(0, keep=True)[2]
                if kind == "fetch_video":
                    result, extra_bytes = result
                    row.megabytes[name] = extra_bytes / 1e6
                if check_for is None:
                    row.megabytes[name] = result / 1e6
                elif name != "floor":
                    check = check or check_for(result)
                    if reason := check(result):
                        raise NotRunError(reason)
                row.times[name] = []
            except NotRunError as error:
                if name.startswith("framefeed"):
                    raise
                row.not_run[name] = str(error)
        names = list(row.times)
        by_the_wall = kind in _TIMED_BY_THE_WALL
        for round_ in range(1, self._rounds_of(row) + 1):
            for name in names[:: 1 if round_ % 2 else -1]:
                worker = self._workers[name]
                with contextlib.nullcontext() if by_the_wall else worker.on_one_core():
                    cpu, wall, _ = worker.run(round_)
                row.times[name].append(1000 * (wall if by_the_wall else cpu) / items)
        return row
