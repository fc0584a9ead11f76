"""The fields that say which frames a clip shows and when. True times come from ffprobe."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ffmpeg, make_clip, mean_error, oracle_rgb, photo, run_python
from PIL import Image

import framefeed
from framefeed import Clip
from framefeed.samplers import Strided, Uniform

NAMES = ["frame_indices", "frame_times", "is_real_frame", "fps"]
FOUR = Strided(num_frames=4, stride=2)


def probed_times(path):
    ffprobe = Path(os.environ["FRAMEFEED_PREFIX"], "bin/ffprobe")
    options = "-v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1"
    times = np.array(subprocess.check_output([ffprobe, *options.split(), path]).split(), float)
    return times - times[0]


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """Its clock starts at 5 s, and its frames come ever more slowly."""
    path = tmp_path_factory.mktemp("uneven") / "uneven.mkv"
    source = "testsrc2=size=96x64,trim=end_frame=40,settb=1/1000,setpts=5000+20*N+3*N*N"
    options = "-copyts -fps_mode passthrough -enc_time_base 1/1000 -c:v libx264"
    ffmpeg("-f", "lavfi", "-i", source, *options.split(), path)
    assert np.ptp(np.diff(probed_times(path))) > 0.2
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("folders") / "frames"
    path.mkdir()
    for number in range(12):
        Image.fromarray(photo(64, 96, number)).save(path / f"{number}.png")
    return path


def pixels(frames=12):
    """Each frame's pixels are its number."""
    return np.arange(frames, dtype=np.uint8)[:, None, None, None] + np.zeros((64, 96, 3), np.uint8)


def batch_of(dataset, *transforms, **keys):
    keys = {"batch_size": 8, "threads": 2} | keys
    return next(iter(framefeed.Loader(dataset=dataset, transforms=list(transforms), **keys)))


def sample_of(dataset, *transforms, **keys):
    rows = [dataset] if isinstance(dataset, dict) and "name" not in dataset else dataset
    return {key: value[0] for key, value in batch_of(rows, *transforms, **keys).items()}


def video_clips(path, sampler=FOUR, row=None, **keys):
    rows = [{"path": str(path), **(row or {})}]
    return {"name": "VideoClips", "list": rows, "sampler": sampler, **keys}


def subsample(count, **keys):
    return {"name": "UniformTemporalSubsample", "num_samples": count, **keys}


def assert_shows(sample, frames, times, prefix=""):
    assert sample[f"{prefix}frame_indices"].tolist() == frames
    np.testing.assert_allclose(sample[f"{prefix}frame_times"], np.take(times, frames), atol=1e-6)
    is_first = [frame not in frames[:place] for place, frame in enumerate(frames)]
    assert sample[f"{prefix}is_real_frame"].tolist() == is_first


def test_times_are_ffprobes_at_any_rate(clip, uneven):
    for path in (clip, uneven):
        times = probed_times(path)
        everything = Strided(num_frames=len(times))
        for dataset in (video_clips(path, everything), {"video": Clip(path)}):
            assert_shows(sample_of(dataset), list(range(len(times))), times)
        stretch = sample_of(video_clips(path, row={"start": 1, "end": 1.9}))
        assert stretch["frame_indices"][0] > 0
        assert_shows(stretch, stretch["frame_indices"].tolist(), times)
        for part in framefeed.ClipReader(framefeed.VideoReader(path), 20, 0.5):
            assert not part["is_real_frame"].all()
            assert_shows(part, part["frame_indices"].tolist(), times)


def test_the_fields_have_their_types_also_outside_a_batch(clip):
    batch = batch_of(video_clips(clip, Strided(num_frames=4, num_clips=3)))
    found = [(batch[name].dtype.name, batch[name].shape) for name in NAMES]
    shape = (1, 3, 4)
    assert found == [("int64", shape), ("float64", shape), ("bool", shape), ("float64", (1,))]
    alone = framefeed.Dataset(dataset=video_clips(clip))[0]["fps"]
    read = framefeed.ClipReader(framefeed.VideoReader(clip), 4, 1)[0]["fps"]
    assert (type(alone), type(read), alone, read, batch["fps"][0]) == (float, float, 30, 30, 30)


@pytest.mark.parametrize(
    ("short_video", "frames"),
    [("repeat_last", [0, 1, 2, 2, 2]), ("loop", [0, 1, 2, 0, 1])],
)
def test_the_padding_of_a_short_video_is_not_real(tmp_path, short_video, frames):
    path = make_clip(tmp_path / "short.mp4", 3)
    sample = sample_of(video_clips(path, Strided(num_frames=5, short_video=short_video)))
    assert_shows(sample, frames, probed_times(path))


def test_images_have_times_only_at_a_stated_rate(folder):
    unknown = [
        video_clips(folder),
        video_clips(folder / "0.png", photos=True, frame_folder_fps=10),
        {"video": Clip(folder)},
        {"video": Clip(pixels(), [3, 5])},
        {"video": Clip(pixels())},
        {"video": pixels()},
    ]
    for dataset in unknown:
        sample = sample_of(dataset)
        assert sample["frame_times"].shape == sample["video"].shape[:1]
        assert np.isnan([*sample["frame_times"], sample["fps"]]).all()
    known = [
        video_clips(folder, frame_folder_fps=12.5),
        video_clips(folder, row={"fps": 12.5}),
        {"video": Clip(folder, sampler=FOUR, source_fps=12.5)},
        {"video": Clip(pixels(), [3, 5, 3], source_fps=12.5)},
    ]
    for dataset in known:
        sample = sample_of(dataset)
        assert_shows(sample, sample["frame_indices"].tolist(), np.arange(12) / 12.5)
        assert sample["fps"] == 12.5


@pytest.mark.parametrize("layout", ["training", "evaluation", "repeats", "same_frames", "buckets"])
@pytest.mark.parametrize(
    "sampler",
    [FOUR, {"name": "Segment", "num_frames": 3, "num_clips": 2}, Strided(num_frames=4, fps=10)],
    ids=["typed", "dict", "seconds"],
)
def test_a_clip_gives_what_video_clips_gives(clip, uneven, sampler, layout):
    buckets = [{"size": [32, 48], "num_frames": length} for length in (2, 12)]
    keys = {
        "training": {"shuffle": True, "rank": 1, "world_size": 2},
        "evaluation": {"evaluation": True},
        "repeats": {"repeats": {"count": 2}},
        "same_frames": {"repeats": {"count": 2, "same_frames": True}},
        "buckets": {"order": {"name": "Buckets", "buckets": buckets}, "transforms": ["FitBucket"]},
    }[layout] | {"batch_size": 2, "seed": 5, "threads": 2}
    audio = {"sample_rate": 8000, "duration": 0.25, "allow_missing": True}
    rows = [
        {"path": str(path), "start": start, "end": end}
        for path in (clip, uneven)
        for start, end in [(0, 2), (0.4, 1.9), (1, 1.2)]
    ]
    native = {"name": "VideoClips", "list": rows, "sampler": sampler, "audio": audio}
    own = [
        {
            "video": Clip(
                row["path"], sampler=sampler, start=row["start"], end=row["end"], audio=audio
            )
        }
        for row in rows
    ]
    loaders = [framefeed.Loader(dataset=dataset, **keys) for dataset in (native, own)]
    expected, found = ([*loader, *loader] for loader in loaders)
    assert any(batch["audio"].any() for batch in found)
    for batch, wanted in zip(found, expected, strict=True):
        for key in ["index", "video", "audio", *NAMES]:
            np.testing.assert_array_equal(batch[key], wanted[key], key)


def test_a_stretch_has_the_frames_and_the_sound_that_ffmpeg_finds_there(clip):
    sample = sample_of(
        {"top": Clip(clip.read_bytes(), start=0.5, end=1, audio={"sample_rate": 44100})}
    )
    assert_shows(sample, list(range(15, 30)), probed_times(clip), "top_")
    assert mean_error(sample["top"], oracle_rgb(clip)[15:30]) < 1
    sound = np.frombuffer(ffmpeg("-i", clip, "-f", "f32le", "-"), np.float32)
    np.testing.assert_allclose(sample["top_audio"], sound[None, 22050:44100], atol=2e-3)
    assert sample_of({"video": Clip(clip, range(30), audio=True)})["audio"].shape == (1, 16000)


def test_a_sampler_chooses_among_an_arrays_frames():
    sampler = Uniform(num_frames=2, num_clips=2)
    sample = sample_of({"video": Clip(pixels(), sampler=sampler, start=1, source_fps=4)})
    assert sample["video"][..., 0, 0, 0].tolist() == sample["frame_indices"].tolist()
    assert sample["frame_times"].tolist() == [[1, 1.75], [2, 2.75]]


def test_a_negative_frame_is_an_error(clip, folder):
    for source in (clip, clip.read_bytes(), folder, pixels()):
        with pytest.raises(framefeed.OutOfRangeError, match=r"frame -1, .* cannot be negative"):
            sample_of({"video": Clip(source, [-1, 0, 1])})
    with pytest.raises(framefeed.OutOfRangeError, match="12"):
        sample_of({"video": Clip(pixels(), [12])})


def test_a_clip_that_cannot_be_met_says_why(clip, uneven, folder):
    for described, cause in [
        (Clip(clip, [0], sampler=FOUR), "takes no sampler, start or end"),
        (Clip(clip, times=[0], end=1), "takes no sampler, start or end"),
        (Clip(clip, start=1, end=1), "must end after it starts"),
        (Clip(clip, end=float("nan")), "must end after it starts"),
        (Clip(clip, start=3), "3"),
        (Clip(clip, start=-1), "-1"),
        (Clip(clip, source_fps=2), "has its own rate"),
        (Clip(clip, sampler={"name": "Strided", "num_frame": 4}), "sampler.*num_frame"),
        (Clip(clip, audio={"channels": 0}), "audio.*channels"),
        (Clip(uneven, audio=True), "audio"),
        (Clip(folder, start=0.1), "set source_fps"),
        (Clip(pixels(), sampler=Strided(num_frames=2, fps=5)), "set source_fps"),
        (Clip(pixels(), source_fps=0), "source_fps must be"),
    ]:
        with pytest.raises(framefeed.Error, match=cause):
            sample_of({"video": described})
    with pytest.raises(framefeed.Error, match="already has 'audio'"):
        sample_of({"video": Clip(clip, audio=True), "audio": "a.wav"})


def test_real_frames_are_found_anew_after_each_choice(uneven):
    times = probed_times(uneven)
    rng = np.random.default_rng(0)
    for _ in range(25):
        frames = rng.integers(0, 6, rng.integers(1, 9))
        counts = rng.choice([1, 2, 3, 5, 9], 2).tolist()
        sample = sample_of({"top": Clip(uneven, frames)}, *map(subsample, counts))
        for count in counts:
            frames = frames[np.linspace(0, len(frames) - 1, count).astype(int)]
        assert_shows(sample, frames.tolist(), times, "top_")


def test_real_frames_need_no_frame_indices(clip):
    keep = {"name": "Select", "keys": ["video", "is_real_frame"]}
    sample = sample_of({"video": Clip(clip, [0, 1, 1, 2, 2])}, keep, subsample(3))
    assert sample["is_real_frame"].tolist() == [True] * 3


def test_the_fields_follow_other_native_steps(clip):
    times, frames = probed_times(clip), [4, 4, 8, 9, 20]
    row = {"video": Clip(clip, frames)}
    jitter = {"name": "PerFrame", "transforms": [{"name": "RandomCrop", "size": 32}]}
    assert_shows(sample_of(row, jitter, subsample(3)), [4, 8, 20], times)

    order = {"name": "Buckets", "buckets": [{"size": [32, 48], "num_frames": 3}]}
    assert_shows(sample_of(row, "FitBucket", order=order), [4, 4, 8], times)

    copied = sample_of(row, subsample(2, input_key="video", output_key="slow"))
    assert_shows(copied, frames, times)
    assert_shows(copied, [4, 20], times, "slow_")

    mosaic = {"name": "Mosaic", "size": 64, "dataset": [row]}
    assert_shows(sample_of(mosaic), frames, times)


def backwards(sample):
    return sample | {key: sample[key][::-1] for key in ("video", "frame_indices")}


def test_a_view_that_chooses_frames_has_its_own_fields(clip):
    times, frames = probed_times(clip), [4, 4, 8, 9, 20]
    row = {"video": Clip(clip, frames)}
    slow = {"key": "slow", "transforms": [subsample(2)]}
    views = [slow, {"key": "back", "transforms": [backwards]}, {"key": "fast"}]
    sample = sample_of(row, {"name": "Views", "views": views}, subsample(3, input_key="fast"))
    assert_shows(sample, [4, 20], times, "slow_")
    assert_shows(sample, frames[::-1], times, "back_")
    assert_shows(sample, [4, 8, 20], times)
    assert sample_of(row, {"name": "Views", "views": [slow]})["fps"] == 30


def rename(**names):
    return {"name": "Rename", "input_key": list(names), "output_key": list(names.values())}


def test_the_fields_follow_a_renamed_clip(clip):
    times = probed_times(clip)
    row = {"video": Clip(clip, [1, 2, 3]), "top": Clip(clip, [7, 8, 9])}
    sample = sample_of(row, rename(video="pixels", top="front"), subsample(2))
    assert_shows(sample, [1, 3], times)
    assert_shows(sample, [7, 9], times, "front_")
    swapped = sample_of(row, rename(video="top", top="video"), subsample(2, input_key="top"))
    assert_shows(swapped, [7, 8, 9], times)
    assert_shows(swapped, [1, 3], times, "top_")


def test_the_fields_follow_a_python_steps_frame_indices(uneven):
    times = probed_times(uneven)

    def odd(sample):
        return sample | {key: sample[key][1::2] for key in ("video", "frame_indices")}

    def copy(sample):
        return {key: np.array(value) if key in NAMES else value for key, value in sample.items()}

    row = {"video": Clip(uneven, [0, 0, 5, 5, 9, 0])}
    assert_shows(sample_of(row, odd), [0, 5, 0], times)
    assert_shows(sample_of(row, copy, backwards, subsample(3)), [0, 5, 0], times)
    assert_shows(sample_of(video_clips(uneven), odd, evaluation=True), [18, 22], times)
    anew = sample_of(video_clips(uneven), lambda s: s | {"video": Clip(uneven, [30, 31])})
    assert_shows(anew, [30, 31], times)
    darker = sample_of(row, lambda s: s | {"video": Clip(s["video"] // 2)})
    assert_shows(darker, [0, 0, 5, 5, 9, 0], times)


def test_fields_that_a_python_step_has_made_wrong_are_left_out(clip):
    row = {"video": Clip(clip, range(6))}
    shorter = sample_of(row, lambda s: s | {"video": s["video"][:2]})
    assert shorter.keys() & set(NAMES) == {"fps"}
    unknown = sample_of(row, lambda s: s | {"frame_indices": s["frame_indices"] + 100})
    assert unknown.keys() & set(NAMES) == {"fps", "frame_indices"}


def test_a_users_field_of_the_same_key_stays(clip):
    row = {"video": Clip(clip, range(3)), "rate": 2}
    assert sample_of(row, rename(rate="fps"))["fps"] == 2
    own = sample_of(row, lambda s: s | {"fps": s["fps"] / 2, "frame_times": np.arange(7)})
    assert (own["fps"], own["frame_times"].tolist()) == (15, list(range(7)))
    given = {"video": pixels(3), "frame_times": framefeed.Rows(np.array([5, 6, 8]), axes="time")}
    assert sample_of(given, subsample(2))["frame_times"].tolist() == [5, 8]
    printed = run_python(
        """
        import os, sys, framefeed
        os.dup2(1, 2)
        rows = [{"video": framefeed.Clip(sys.argv[1], [0]), "fps": 2}] * 3
        print(*(batch["fps"][0] for batch in framefeed.Loader(dataset=rows, batch_size=1)))
        """,
        clip,
    )
    assert (printed.count("has its own 'fps'"), printed.splitlines()[-1]) == (1, "2 2 2")


def test_clips_of_any_origin_share_a_batch(clip, folder):
    parts = [
        {"dataset": video_clips(clip)},
        {"dataset": video_clips(folder / "0.png", photos=True)},
        {"dataset": [{"video": Clip(clip, sampler=FOUR), "label": 0}]},
        {"dataset": [{"video": Clip(pixels(4)), "label": 0}]},
        {"dataset": [{"video": pixels(4), "label": 0, "frame_indices": np.arange(4)}]},
        {
            "dataset": [{"top": Clip(clip, range(4)), "label": 0}],
            "transforms": [rename(top="video")],
        },
    ]
    batch = batch_of({"name": "Mix", "parts": parts})
    assert np.isnan(batch["frame_times"]).all(axis=1).tolist() == [0, 1, 0, 1, 1, 0]
    assert batch["is_real_frame"].sum(axis=1).tolist() == [4, 1, 4, 4, 4, 4]


def test_samples_that_differ_only_in_these_fields_share_a_batch(clip):
    rows = [{"video": Clip(clip, range(length))} for length in (2, 3)]
    cut = batch_of(rows, lambda s: s | {"video": s["video"][:2]})
    assert (cut["video"].shape[:2], cut.keys() & set(NAMES)) == ((2, 2), {"fps"})

    def pool(sample):
        sample["mean"] = sample.pop("video").mean()
        return sample

    assert batch_of(rows, pool).keys() & {"mean", *NAMES} == {"mean", "fps"}
    with pytest.raises(framefeed.Error, match="cannot batch 'video'"):
        batch_of(rows)


def test_each_clip_of_a_list_has_its_fields(clip, uneven):
    videos = [Clip(clip, [3, 4, 5], audio=True), Clip(uneven, [20, 20, 30, 31, 32])]
    rows = [{"videos": videos}, {"videos": []}]
    steps = [subsample(2), lambda sample: sample, rename(videos="seen")]
    batch = batch_of(rows, *steps)
    for place, (path, frames) in enumerate([(clip, [3, 5]), (uneven, [20, 32])]):
        item = {name: batch[f"seen_{name}"][0][place] for name in NAMES}
        assert_shows(item, frames, probed_times(path))
    assert (batch["seen_fps"][0][0], batch["seen_frame_times"][1]) == (30, [])
    assert [sound is None for sound in batch["videos_audio"][0]] == [False, True]


def test_the_fields_follow_a_reordered_list(uneven):
    rows = [{"videos": [Clip(uneven, [3, 4, 4]), Clip(uneven, [20, 21, 21])]}]
    batch = batch_of(rows, lambda s: s | {"videos": s["videos"][::-1]}, subsample(2))
    for place, frames in enumerate([[20, 21], [3, 4]]):
        item = {name: batch[f"videos_{name}"][0][place] for name in NAMES}
        assert_shows(item, frames, probed_times(uneven))


def test_times_in_a_folder_need_its_rate(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=32x32", "-frames:v", 8, tmp_path / "%d.png")
    with pytest.raises(framefeed.Error, match=r"it has no rate.*set source_fps"):
        framefeed.Dataset(dataset=[{"video": Clip(tmp_path, times=[0.21])}])[0]
    stated = framefeed.Dataset(dataset=[{"video": Clip(tmp_path, times=[0.21], source_fps=10)}])
    assert stated[0]["frame_indices"].tolist() == [2]
