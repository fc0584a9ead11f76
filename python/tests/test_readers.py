import gc
import io
import pickle
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import ffmpeg, make_clip, mean_error, oracle_rgb, photo
from numpy.testing import assert_allclose, assert_array_equal
from peers import peer
from PIL import Image

import framefeed

torch = peer("torch")


def test_frames_match_ffmpeg(clip):
    reader = framefeed.VideoReader(clip)
    assert (len(reader), reader.fps, reader.duration, reader.height, reader.width) == (
        60,
        30,
        2,
        64,
        96,
    )
    frames = reader[:]
    assert frames.dtype == np.uint8
    assert mean_error(frames, oracle_rgb(clip)) < 0.6
    assert_array_equal(np.stack(list(reader)), frames)
    assert_array_equal(reader[np.int64(-1)], frames[59])
    assert_array_equal(reader[50:10:-7], frames[50:10:-7])
    for indices in ([41, 3, 3, -1], range(5, 9), np.array([7, 2]), torch.tensor([7, 2]), []):
        assert_array_equal(reader.get_batch(indices), frames[[int(i) for i in indices]])
    assert_array_equal(reader.get_clips([[1, 2], [30]])[1], frames[[30]])


def test_resizing_matches_ffmpeg_followed_by_torch(clip):
    full = torch.tensor(oracle_rgb(clip)).permute(0, 3, 1, 2).float()
    expected = torch.nn.functional.interpolate(
        full, (25, 41), mode="bilinear", antialias=True
    ).permute(0, 2, 3, 1)
    assert mean_error(framefeed.VideoReader(clip, width=41, height=25)[:], expected) < 0.6
    assert mean_error(framefeed.VideoReader(clip, 41, 25, dtype="float32")[:] * 255, expected) < 0.6


def test_cursor_and_time(clip):
    reader = framefeed.VideoReader(clip)
    frames = reader[:]
    reader.seek(39, key_frame=True)
    reader.skip(2)
    assert_array_equal(reader.next(), frames[22])
    assert (reader.position, reader.key_frames) == (23, [0, 20, 40])
    assert_allclose(reader.timestamps([3]), [[0.1, 4 / 30]])
    assert_array_equal(reader.get_at([0.1, 1.99]), frames[[3, 59]])
    assert reader.indices_at_fps(2) == [0, 15, 30, 45]
    with pytest.raises(StopIteration):
        reader.next()


class Dribble:
    """A file object that gives a few bytes at a time."""

    def __init__(self, data):
        self.inner = io.BytesIO(data)
        self.seek, self.tell = self.inner.seek, self.inner.tell
        self.broken = False

    def read(self, count):
        if self.broken:
            raise ConnectionError("unplugged")
        return self.inner.read(min(count, 700))


def test_the_nearest_frame(clip):
    reader = framefeed.VideoReader(clip)
    assert (reader.index_at(0.99), reader.index_at(0.99, mode="nearest")) == (29, 30)
    np.testing.assert_array_equal(
        reader.get_at([0.99], mode="nearest", tolerance=0.02), reader[30:31]
    )
    with pytest.raises(framefeed.OutOfRangeError):
        reader.index_at(0.99, mode="nearest", tolerance=0.001)
    with pytest.raises(framefeed.ConfigError, match="needs mode"):
        reader.index_at(0.99, tolerance=0.1)


def test_every_kind_of_source_reads_and_pickles(clip, tmp_path):
    expected = framefeed.VideoReader(clip, width=32)[33]
    data = clip.read_bytes()
    odd_name = shutil.copy(clip, str(tmp_path / "latin\udce9.mp4"))
    with open(clip, "rb") as file:
        for source in (
            str(clip),
            clip,
            odd_name,
            data,
            bytearray(data),
            io.BytesIO(data),
            file,
            Dribble(data),
        ):
            reader = framefeed.VideoReader(source, width=32)
            assert_array_equal(reader[33], expected)
            copy = pickle.loads(pickle.dumps(reader))
            assert copy.position == 34
            assert_array_equal(copy[33], expected)


def test_errors_are_typed_and_name_the_file(clip, damaged, tmp_path):
    (tmp_path / "page.mp4").write_text("<html></html>")
    cases = [
        (lambda: framefeed.VideoReader(tmp_path / "absent.mp4"), FileNotFoundError, "absent.mp4"),
        (
            lambda: framefeed.VideoReader(tmp_path / "page.mp4"),
            framefeed.DecodeError,
            "page.mp4: not a video",
        ),
        (lambda: framefeed.VideoReader(clip)[60], IndexError, "no frame 60"),
        (
            lambda: framefeed.VideoReader(damaged)[25],
            framefeed.DecodeError,
            "damaged.mp4: frame 25",
        ),
        (lambda: framefeed.VideoReader(clip, 10**5), framefeed.LimitError, "limit"),
        (lambda: framefeed.VideoReader(clip, dtype="int8"), ValueError, "dtype"),
        (lambda: framefeed.VideoReader(io.StringIO()), ValueError, "binary file"),
    ]
    for action, kind, text in cases:
        with pytest.raises(kind, match=text) as caught:
            action()
        assert isinstance(caught.value, framefeed.Error)
        assert type(pickle.loads(pickle.dumps(caught.value))) is type(caught.value)


# ICU knows the last two but iconv does not, and the wheel leaves out ICU's tables.
@pytest.mark.parametrize("encoding", ["UTF-8", "unheard-of", "SCSU", "ibm-1047_P100-1995"])
def test_a_dash_manifest_is_refused_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.mpd").write_text(
        f'<?xml version="1.0" encoding="{encoding}"?>'
        '<MPD profiles="urn:mpeg:dash:profile:isoff-live:2011" type="static"/>'
    )
    with pytest.raises(framefeed.DecodeError, match="cannot be read as dash"):
        framefeed.VideoReader(tmp_path / "a.mpd")


def test_a_failing_file_object_is_the_cause(clip):
    file = Dribble(clip.read_bytes())
    reader = framefeed.VideoReader(file)
    file.broken = True
    with pytest.raises(framefeed.FileError, match="unplugged") as caught:
        reader[30]
    assert isinstance(caught.value.__cause__, ConnectionError)


def test_fault_tolerance(damaged):
    reader = framefeed.VideoReader(damaged, fault_tolerance=-1)
    assert_array_equal(reader[25], reader[19])
    assert reader.substituted_frames == [25]


def test_arrays_outlive_the_reader_and_reach_torch_without_a_copy(clip):
    frames = framefeed.VideoReader(clip)[:30]
    tensor = torch.from_dlpack(frames)
    assert not frames.flags.owndata
    assert tensor.data_ptr() == frames.ctypes.data
    expected = frames.copy()
    del frames
    gc.collect()
    framefeed.VideoReader(clip)[30:]
    assert_array_equal(tensor.numpy(), expected)


def test_index_cache(clip, tmp_path):
    assert len(framefeed.VideoReader(clip, index_cache=tmp_path / "cache")) == 60
    assert len(list(tmp_path.glob("cache/*/*.index"))) == 1


def test_audio_matches_ffmpeg(clip):
    expected = np.frombuffer(ffmpeg("-i", clip, "-ar", 16000, "-f", "f32le", "-"), np.float32)
    for reader in (framefeed.AudioReader(clip, 16000), framefeed.VideoReader(clip).audio(16000)):
        assert_allclose(reader.read_all(), expected[None], atol=1e-4)
        assert_allclose(
            pickle.loads(pickle.dumps(reader)).read(0.5, 0.75),
            expected[None, 8000:12000],
            atol=1e-4,
        )


def test_clips_have_exact_durations(clip):
    video = framefeed.VideoReader(clip)
    for duration in (0.1, "0.1", Fraction(1, 10), np.float32(0.1)):
        assert len(framefeed.ClipReader(video, 3, duration)) == 20
    last = list(framefeed.ClipReader(video, 2, 1, "1/2"))[-1]
    assert (last["start_sec"], last["end_sec"]) == (1, 2)
    assert_array_equal(last["video"], video.get_batch([30, 59]))
    with pytest.raises(framefeed.ConfigError, match="takes a VideoReader"):
        framefeed.ClipReader(str(clip), 2, 1)


def test_video_loader(clip):
    loader = framefeed.VideoLoader([clip, clip], 4, interval=1, skip=13, shuffle="all", width=24)
    frames = framefeed.VideoReader(clip, width=24)[:]
    batches = list(loader)
    assert sorted(tuple(indices[0]) for _, indices in batches) == [
        (v, f) for v in (0, 1) for f in (0, 20, 40)
    ]
    for pixels, indices in batches:
        assert_array_equal(pixels, frames[indices[:, 1]])


def test_a_batch_takes_its_own_size(clip, tmp_path):
    reader = framefeed.VideoReader(clip, width=20, height=10)
    for size, shape in [((30, 50), (30, 50)), (40, (40, 40))]:
        once = framefeed.VideoReader(clip, height=shape[0], width=shape[1]).get_batch([9, 3])
        np.testing.assert_array_equal(reader.get_batch([9, 3], size=size), once)
    assert (reader.position, reader[0].shape) == (10, (10, 20, 3))
    assert framefeed.VideoReader(clip).get_batch([0], short_side=32).shape == (1, 32, 48, 3)

    image = Image.fromarray(photo(60, 40))
    image.save(tmp_path / "0.png")
    (small,) = framefeed.FrameFolderReader(tmp_path).get_batch([0], short_side=20)
    np.testing.assert_allclose(
        small, np.asarray(image.resize((20, 30), Image.BILINEAR), int), atol=1
    )
    for wrong in [{"size": 0}, {"size": (1, 2, 3)}, {"size": 2.5}, {"size": 4, "short_side": 4}]:
        with pytest.raises(framefeed.ConfigError):
            reader.get_batch([0], **wrong)


def test_closing_releases_the_file(tmp_path):
    path = tmp_path / "sound.mp4"
    make_clip(path, options="-f lavfi -i sine=d=2")

    def is_open():
        return path in [link.resolve() for link in Path("/proc/self/fd").iterdir()]

    with (
        framefeed.VideoReader(path) as video,
        video.audio() as sound,
        framefeed.ClipReader(video, 2, 1) as clips,
    ):
        frame = video[3]
        assert is_open() and not video.closed and len(clips) == 2 and sound.channels == 1
    assert not is_open() and video.closed and "closed" in repr(video)
    np.testing.assert_array_equal(frame, framefeed.VideoReader(path)[3])
    video.close()
    for use in [
        video.next,
        sound.read_all,
        lambda: clips[0],
        lambda: framefeed.ClipReader(video, 2, 1),
    ]:
        with pytest.raises(framefeed.StateError):
            use()
    for reader in (video, sound, clips):
        with pytest.raises(framefeed.StateError):
            pickle.dumps(reader)


def test_numbers_beyond_64_bits_and_the_very_end(clip, config):
    video = framefeed.VideoReader(clip)
    clips, dataset = framefeed.ClipReader(video, 2, 1), framefeed.Dataset(config)
    for use in (video.__getitem__, video.seek, video.skip, clips.__getitem__, dataset.__getitem__):
        for number in (2**63, -(2**63) - 1):
            with pytest.raises(framefeed.OutOfRangeError, match=f"{number} is out of range"):
                use(number)
    with pytest.raises(framefeed.ConfigError, match="width cannot be 1099511627776"):
        framefeed.VideoReader(clip, width=2**40)
    with pytest.raises(framefeed.OutOfRangeError, match="the end, which is excluded"):
        video.index_at(video.duration)
