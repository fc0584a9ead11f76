"""W20 to W25: whole runs with `cache` or after `pack`, against peers on the original files."""

import contextlib
import dataclasses
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import framefeed
from comparison import (
    checks,
    cold_disk,
    image_contenders,
    run_checks,
    video_contenders,
    whole_recipes,
)
from comparison.inputs import LARGE_PHOTO, Inputs
from comparison.races import MOST_SLOW_ROUNDS
from comparison.recipe_contenders import ClipsTask
from comparison.run_checks import one_clip
from comparison.run_contenders import RawTask
from comparison.run_results import RAW_FILES, WHOLE_DECODE, WITHOUT, RunRow
from comparison.run_timing import Entry, Run, Timer
from comparison.tasks import ImageTask, VideoTask

_LENGTHS = 10, 30, 100
# A clip costs more the further it lies from a key frame, so peers take clips from all over a video.
_CLIPS_IN_HEAT, _CLIPS_IN_ROUND = 3, 6
_LOADER = {"threads": 1, "prefetch_next_epoch": False}
# These few videos would all stay open with their decoders, which those of a real dataset cannot.
_NOTHING_OPEN = {"open_readers": 0}


@dataclasses.dataclass
class _Span:
    """The epochs that one row averages over, counted from 1."""

    title: str
    first: int
    last: int
    target: float | None


@dataclasses.dataclass
class _Videos:
    """Copies of some sources, alone in a folder, which begin with one of each."""

    folder: Path
    all: list[VideoTask]
    distinct: list[VideoTask]

    def config(self, sampler: dict[str, Any], **dataset: Any) -> dict[str, Any]:
        dataset = {"name": "VideoClips", "root": str(self.folder), "sampler": sampler} | dataset
        dataset |= _NOTHING_OPEN
        return {"dataset": dataset, "transforms": video_contenders.W1_TRANSFORMS} | _LOADER

    def spread_clips(self, count: int) -> list[ClipsTask]:
        """W1's clips at even steps over the starts that its sampler draws from."""
        clips = []
        for video in self.distinct:
            starts = len(framefeed.VideoReader(video.path)) - 60
            for number in range(count):
                start = starts * (2 * number + 1) // (2 * count)
                clips.append(one_clip(video, list(range(start, start + 64, 4))))
        return clips


class WholeRuns:
    def __init__(self, inputs: Inputs, kinetics: list[Path], rounds: int) -> None:
        for path in kinetics:
            if len(framefeed.VideoReader(path)) < 64:
                raise SystemExit(f"{path} is too short for a clip of 16 frames at stride 4")
        self._inputs = inputs
        self._kinetics = kinetics
        self._timer = Timer(min(rounds, MOST_SLOW_ROUNDS))
        self._heats: dict[str, tuple[list[str], dict[str, str]]] = {}

    def close(self) -> None:
        self._timer.close()

    def w20(self) -> Iterator[RunRow]:
        if self._kinetics:
            yield from self._cached_clips("W20", "Kinetics", {}, (4, 8, 15))

    def w21(self) -> Iterator[RunRow]:
        return self._cached_clips("W21", "720p", {"short_side": 256}, (4, 10, 25))

    def w22(self) -> Iterator[RunRow]:
        if not self._kinetics:
            return
        with self._videos("Kinetics") as videos:
            paths = [video.path for video in videos.all]
            task = whole_recipes.RecipeTask("videomae", paths, batch=4)
            config = whole_recipes.config_of(task)
            config["dataset"] |= _NOTHING_OPEN
            ours, _, findings = self._cached(config, {}, videos.folder, videos.all, len(paths), 30)
            # Their draws differ much in cost, so these take every file twice.
            twice = dataclasses.replace(task, paths=paths * 2)
            peers = [
                Entry(name, "recipe", twice, 2 * len(paths)) for name in ("reference", "tuned")
            ]
            same = checks.same_kind_of_batch(next(iter(framefeed.Loader(config)))["video"])
            peers, not_run = self._passing(peers, same)
            entries = [ours, Entry(WITHOUT, "epochs", config, len(paths)), *peers]
            (row,) = self._rows(
                "W22", "Kinetics", [_Span("epochs 2 to 30", 2, 30, 20)], entries, findings, not_run
            )
            # The curve is against the faster of the two.
            yield dataclasses.replace(row.against("reference", row.target), curve=[])
            yield dataclasses.replace(row.against("tuned", None), findings={}, not_run={})

    def w23(self) -> Iterator[RunRow]:
        with self._videos("720p") as videos:
            config = videos.config({"name": "Uniform", "num_frames": 16}) | {"evaluation": True}
            count = len(videos.all)
            ours, trial, findings = self._cached(
                config, {"short_side": 256}, videos.folder, videos.all, count, epochs=2
            )
            clips = [one_clip(videos.all[0], sorted(trial.frames[0][0]))]
            peers, not_run = self._clip_peers("720p, spread", clips, clips, clips * 2)
            entries = [ours, Entry(WITHOUT, "epochs", config, count), *peers]
            spans = [_Span("second pass", 2, 2, None), _Span("first pass", 1, 1, None)]
            second, first = self._rows("W23", "720p", spans, entries, findings, not_run)
            # The target is set against framefeed's own first pass.
            both = dataclasses.replace(
                second,
                times=second.times | {"first": first.times["framefeed"]},
                walls=second.walls | {"first": first.walls["framefeed"]},
            )
            yield dataclasses.replace(both.against("first", 50), input="720p, against the first")
            yield dataclasses.replace(second, input="720p, against peers", findings={}, not_run={})

    def w24(self) -> Iterator[RunRow]:
        paths = self._inputs.large_photos(8)
        task = ImageTask(paths, image_contenders.crops_of([LARGE_PHOTO] * len(paths)))
        same = checks.same_image(image_contenders.framefeed(task)(len(paths) - 1))
        config = _LOADER | {
            "dataset": {"name": "Images", "root": "/", "list": [{"path": path} for path in paths]},
            "transforms": [image_contenders.CROP, *image_contenders.TO_FLOATS],
        }
        with self._scratch() as scratch:
            ours, _, findings = self._cached(
                config, {"short_side": 768}, scratch / "photos", [], len(paths), 30
            )
            names = [*image_contenders.REDUCING_READERS, "DALI"]
            peers, not_run = self._passing(
                [Entry(n, "image", task, len(paths)) for n in names], same
            )
            raw_task = RawTask(task, 768, scratch / "raw")
            raw = Run(
                RAW_FILES,
                "raw photos",
                raw_task,
                len(paths),
                raw_task.folder,
                ours.epochs,
                lambda batch: same(batch["image"][-1]),
                1,
            )
            entries = [ours, Entry(WITHOUT, "epochs", config, len(paths)), raw, *peers]
            spans = [_Span("epochs 2 to 30", 2, 30, 10)]
            yield from self._rows("W24", "JPEG 4000x3000", spans, entries, findings, not_run)

    def w25(self) -> Iterator[RunRow]:
        yield from self._packed_clips("720p", (2.5, 7, 17))
        if self._kinetics:
            yield from self._packed_clips("Kinetics", (None, None, None))

    def _cached_clips(
        self, workload: str, title: str, cache: dict[str, Any], targets: tuple[float, ...]
    ) -> Iterator[RunRow]:
        with self._videos(title) as videos:
            config, count = videos.config(video_contenders.W1_SAMPLER), len(videos.all)
            ours, trial, findings = self._cached(
                config, cache, videos.folder, videos.all, count, max(_LENGTHS)
            )
            same = run_checks.same_last_clip(videos.all[-1])
            ours.check = lambda batch: trial.same_last_batch(batch) or same(batch)
            groups = [
                (video, group)
                for number, video in enumerate(videos.all)
                for group in run_checks.groups_of(video.path, trial.frames[0][number])
            ]
            raw_task = RawTask(videos.all, 256, videos.folder.with_name("raw"))
            raw = Run(
                RAW_FILES, "raw clips", raw_task, count, raw_task.folder, ours.epochs, same, 1
            )
            others, not_run = self._w1_entries(title, videos)
            entries = [ours, Entry(WHOLE_DECODE, "groups", groups, count), raw, *others]
            yield from self._rows(workload, title, _whole(targets), entries, findings, not_run)

    def _packed_clips(self, title: str, targets: tuple[float | None, ...]) -> Iterator[RunRow]:
        with self._videos(title) as videos:
            folder = videos.folder.with_name("packed")
            ours = Run(
                "framefeed",
                "epochs",
                videos.config(video_contenders.W1_SAMPLER, root=str(folder)),
                len(videos.all),
                folder,
                max(_LENGTHS),
                lambda batch: run_checks.same_last_clip(_task_of(max(folder.glob("*.mp4"))))(batch),
                checked_epoch=1,
                packs=videos.folder,
            )
            others, not_run = self._w1_entries(title, videos)
            rows = self._rows("W25", title, _whole(targets), [ours, *others], {}, not_run)
            sources = [video.path for video in videos.distinct]
            pairs = list(zip(sources, sorted(folder.glob("*.mp4")), strict=False))
            rows[0].findings |= run_checks.pack_findings(pairs)
            yield from rows

    def _cached(
        self,
        config: dict[str, Any],
        cache: dict[str, Any],
        beside: Path,
        videos: list[VideoTask],
        files: int,
        epochs: int,
    ) -> tuple[Run, run_checks.CacheTrial, dict[str, float | None]]:
        """framefeed's entry, with the trial that checks it and what that found."""
        folder = beside.with_name("cache")
        config = config | {"cache": cache | {"folder": str(folder)}}
        # The inputs that are shrunk take much longer to decode without the cache.
        tried = 2 if "short_side" in cache else min(_LENGTHS)
        trial = run_checks.try_cache(config, tried)
        run = Run(
            "framefeed", "epochs", config, files, folder, epochs, trial.same_last_batch, tried - 1
        )
        return run, trial, run_checks.cache_findings(trial, config, videos, files)

    def _w1_entries(self, title: str, videos: _Videos) -> tuple[list[Entry], dict[str, str]]:
        """framefeed without a cache, and the fastest peers, all on the same clips."""
        clips = videos.spread_clips(_CLIPS_IN_ROUND)
        rows = [
            {"path": clip.path, "start": frames[0] / clip.fps, "end": (frames[-1] + 1) / clip.fps}
            for clip in clips
            for frames in [clip.frames(0)]
        ]
        config = videos.config(video_contenders.W1_SAMPLER, list=rows)
        heat = videos.spread_clips(_CLIPS_IN_HEAT)
        peers, not_run = self._clip_peers(title, videos.spread_clips(1), heat, clips)
        return [Entry(WITHOUT, "epochs", config, len(clips)), *peers], not_run

    def _clip_peers(
        self, title: str, checked: list[ClipsTask], heat: list[ClipsTask], clips: list[ClipsTask]
    ) -> tuple[list[Entry], dict[str, str]]:
        if title not in self._heats:
            names = list(video_contenders.CONTENDERS)[2:]
            not_run: dict[str, str] = {}
            for clip in checked:
                entries = [Entry(name, "clips", [clip], 1) for name in names]
                entries, faults = self._passing(entries, checks.same_frames(clip))
                names = [entry.name for entry in entries]
                not_run |= faults
            fastest = self._timer.finalists(names, lambda n: Entry(n, "clips", heat, len(heat)))
            self._heats[title] = fastest, not_run
        names, not_run = self._heats[title]
        return [Entry(name, "clips", clips, len(clips)) for name in names], not_run

    def _passing(
        self, entries: list[Entry], check: checks.Check
    ) -> tuple[list[Entry], dict[str, str]]:
        faults = {e.name: fault for e in entries if (fault := self._timer.fault_of(e, check))}
        return [entry for entry in entries if entry.name not in faults], faults

    def _rows(
        self,
        workload: str,
        title: str,
        spans: list[_Span],
        entries: list[Entry],
        findings: dict[str, float | None],
        not_run: dict[str, str],
    ) -> list[RunRow]:
        """Races the entries. The first row gets what holds for all."""
        cpu, wall = self._timer.race(entries)
        rows = [
            RunRow(
                workload,
                f"{title}, {span.title}",
                span.target,
                cpu.means(span.first, span.last),
                walls=wall.means(span.first, span.last),
            )
            for span in spans
        ]
        ours = entries[0]
        assert isinstance(ours, Run)
        size = {"MB for a file": cold_disk.bytes_in(ours.folder) / ours.items / 1e6}
        rows[0].findings, rows[0].not_run = cpu.findings() | size | findings, not_run
        rows[0].curve = cpu.curve()
        return rows

    def _scratch(self) -> contextlib.AbstractContextManager[Path]:
        return cold_disk.scratch_folder(self._inputs.folder)

    @contextlib.contextmanager
    def _videos(self, title: str) -> Iterator[_Videos]:
        """Each source equally often, in a scratch folder that has room for what is made of them."""
        is_720p = title == "720p"
        sources = [self._inputs.video(title)] if is_720p else self._kinetics
        copies = -(-(4 if is_720p else 8) // len(sources))
        with self._scratch() as scratch:
            (folder := scratch / "videos").mkdir()
            tasks = [
                _task_of(shutil.copyfile(source, folder / f"{number:04}{source.suffix}"))
                for number, source in enumerate(sources * copies)
            ]
            yield _Videos(folder, tasks, tasks[: len(sources)])


def _task_of(path: Path) -> VideoTask:
    reader = framefeed.VideoReader(path)
    return VideoTask(
        "W1", str(path), reader.height, reader.width, reader.key_frames, 16, fps=reader.fps
    )


def _whole(targets: tuple[float | None, ...]) -> list[_Span]:
    return [
        _Span(f"{length} epochs", 1, length, target)
        for length, target in zip(_LENGTHS, targets, strict=True)
    ]
