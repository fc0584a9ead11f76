"""Beside decord itself, on files that it reads correctly."""

import io
import json
import re
import threading

import numpy as np
import pytest
from conftest import ffmpeg, make_clip, mean_error, run_python
from numpy.testing import assert_allclose, assert_array_equal
from peers import needs_peers, peer

from framefeed.compat import decord

torch = peer("torch")
original = peer("decord")


def assert_same_frames(ours, theirs):
    """decord converts colours less exactly, so each frame need only be nearest to its own."""
    ours, theirs = ours.asnumpy().astype(float), theirs.asnumpy().astype(float)
    assert mean_error(ours, theirs) < 3
    ours, theirs = (frames.reshape(-1, *frames.shape[-3:]) for frames in (ours, theirs))
    errors = np.abs(ours[:, None] - theirs[None]).mean((2, 3, 4))
    assert_array_equal(errors.diagonal(), errors.min(1))


def test_video_reader_agrees_with_decord(clip):
    ours, theirs = (
        module.VideoReader(str(clip), module.cpu(0), num_threads=1) for module in (decord, original)
    )
    assert (len(ours), ours.get_avg_fps(), ours.get_key_indices()) == (
        len(theirs),
        theirs.get_avg_fps(),
        theirs.get_key_indices(),
    )
    for indices in (
        [41, 3, 3, -1],
        range(0, 60, 2),
        np.arange(5),
        torch.tensor([9, 4]),
        np.linspace(0, 59, 8),
    ):
        assert_same_frames(ours.get_batch(indices), theirs.get_batch(np.asarray(indices)))
    assert_same_frames(ours[10:20:3], theirs[10:20:3])
    for index in (7, [0, -1]):
        assert_allclose(
            ours.get_frame_timestamp(index), theirs.get_frame_timestamp(index), atol=1e-6
        )
    assert_allclose(ours.get_frame_timestamp(slice(0, 2)), theirs.get_frame_timestamp([0, 1]))
    for reader in (ours, theirs):
        reader.seek_accurate(33)
        reader.skip_frames(2)
    frame = ours.next()
    assert_same_frames(frame, theirs.next())
    assert_array_equal(frame.asnumpy(), ours[35].asnumpy())


def test_what_callers_pass_and_use(clip):
    reader = decord.VideoReader(
        io.BytesIO(clip.read_bytes()), ctx=decord.cpu(), width=32, num_threads=-1
    )
    frame = reader[0]
    assert (frame.shape, frame.dtype, frame.ctx) == ((64, 32, 3), "uint8", decord.cpu(0))
    assert (
        torch.utils.dlpack.from_dlpack(frame.to_dlpack()).data_ptr() == frame.asnumpy().ctypes.data
    )
    assert_array_equal(frame.copyto(decord.cpu(0)), frame)
    assert len(list(reader)) == 60
    decord.logging.set_level(decord.logging.QUIET)
    with pytest.raises(IndexError):
        reader[60]
    with pytest.raises(RuntimeError, match=r"absent\.mp4"):
        decord.VideoReader("absent.mp4")
    with pytest.raises(decord.DECORDError, match="CUDA"):
        decord.VideoReader(clip, decord.gpu(0))


@needs_peers
def test_bridges(clip):
    reader = decord.VideoReader(clip)
    seen = []
    with decord.bridge.use_torch():
        thread = threading.Thread(target=lambda: seen.append(reader[0]))
        thread.start()
        thread.join()
        seen.append(reader[0])
    assert [type(frame) for frame in (*seen, reader[0])] == [
        torch.Tensor,
        torch.Tensor,
        decord.ndarray.NDArray,
    ]


@needs_peers
@pytest.mark.parametrize("frames", [range(22, 38), [39]])
def test_damage_is_an_error_as_in_decord(damaged, frames):
    for module in (decord, original):
        with pytest.raises(module.DECORDError):
            module.VideoReader(str(damaged), num_threads=1).get_batch(list(frames))


def test_damage_that_lasts_to_the_end_is_no_cut(clip, tmp_path):
    path = tmp_path / "late.mkv"
    ffmpeg("-i", clip, "-an", "-c", "copy", "-bsf:v", r"noise=amount=eq(n\,45)", path)
    with pytest.raises(decord.DECORDError, match="frame 59 of 60 is lost"):
        decord.VideoReader(path)[59]


def test_the_last_frames_of_a_cut_file_are_replaced_as_in_decord(tmp_path):
    whole, path = tmp_path / "whole.avi", tmp_path / "cut.avi"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=96x64:duration=2", "-c:v", "mpeg4", whole)
    content = whole.read_bytes()
    picture_starts = [match.end() for match in re.finditer(b"\0\0\1\xb6", content)]
    path.write_bytes(content[: picture_starts[30] + 60])
    ours, theirs = decord.VideoReader(path), original.VideoReader(str(path), num_threads=1)
    assert ours[:].shape == theirs[:].shape == (31, 64, 96, 3)
    assert ours.fault_count == 1
    assert_array_equal(ours[30].asnumpy(), ours[29].asnumpy())
    with pytest.raises(decord.DECORDLimitReachedError):
        decord.VideoReader(path, fault_tol=0)[30]


def test_fault_tol(damaged, caplog):
    reader = decord.VideoReader(damaged, fault_tol=float("inf"))
    assert_array_equal(reader[:].asnumpy()[30], reader[19].asnumpy())
    assert (reader.fault_count, len(caplog.records)) == (20, 1)
    decord.VideoReader(damaged, fault_tol=20.0)[:]
    for limit in (0, 19, 0.3):
        with pytest.raises(decord.DECORDLimitReachedError):
            decord.VideoReader(damaged, fault_tol=limit)[:]


def test_a_files_name_does_not_choose_the_error(tmp_path):
    with pytest.raises(decord.DECORDError):
        decord.VideoReader(str(tmp_path / "fault_tolerance allows.mp4"))


def test_audio_agrees_with_decord(tmp_path):
    path = str(
        make_clip(
            tmp_path / "a.mov", options="-f lavfi -i anoisesrc=d=2:r=44100 -c:a aac -aac_pns 0"
        )
    )
    ours, theirs = decord.AudioReader(path), original.AudioReader(path)
    assert (ours.sample_rate, len(ours), ours.duration()) == (
        44100,
        ours.shape[1],
        pytest.approx(2, abs=0.03),
    )
    assert_allclose(ours[100:80000].asnumpy(), theirs[100:80000].asnumpy(), atol=1e-4)
    pieces, frames = decord.AVReader(path).get_batch([0, 31])
    assert frames.shape == (2, 64, 96, 3)
    assert_allclose(pieces[1].asnumpy(), theirs[31 * 1470 : 32 * 1470].asnumpy(), atol=1e-4)


def test_padding_covers_a_late_start(tmp_path):
    reader = decord.AudioReader(
        make_clip(
            tmp_path / "a.mkv", options="-itsoffset 0.5 -f lavfi -i sine=d=1:r=8000 -c:a flac"
        )
    )
    reader.add_padding()
    assert reader.duration() == 1.5
    assert not reader[:4000].asnumpy().any()


def test_video_loader_agrees_with_decord(clip):
    # This grid ends before the last two frames, which decord cannot reach.
    arguments = {"shape": (2, 64, 96, 3), "interval": 1, "skip": 6, "shuffle": 0}
    ours, theirs = (
        module.VideoLoader([str(clip)] * 2, [module.cpu(0)], **arguments)
        for module in (decord, original)
    )
    assert len(ours) == len(theirs) == 14
    for (frames, indices), (their_frames, their_indices) in zip(ours, theirs, strict=True):
        assert_array_equal(indices.asnumpy(), their_indices.asnumpy())
        assert_same_frames(frames, their_frames)
    assert list(ours) == []
    ours.reset()
    assert ours.next()[1].asnumpy().tolist() == [[0, 0], [0, 2]]
    with pytest.raises(ValueError, match="shuffle"):
        decord.VideoLoader([clip], decord.cpu(0), **arguments | {"shuffle": -1})


@needs_peers
def test_qwen_vl_utils_runs_on_it(clip):
    script = """
        import importlib.util, json, sys
        sys.modules["decord"] = None  # As if it were not installed.
        from framefeed.compat import decord as ours
        ours.install()
        import decord
        from decord._ffi.base import DECORDError
        assert decord is ours and importlib.util.find_spec("decord").origin == ours.__file__
        asked = []
        read = ours.VideoReader.get_batch
        ours.VideoReader.get_batch = lambda self, at: asked.append(at) or read(self, at)
        from qwen_vl_utils import vision_process
        sys.stderr = sys.stdout
        video = vision_process.fetch_video({"video": sys.argv[1], "nframes": 4})
        print(json.dumps([vision_process.get_video_reader_backend(), asked, video.shape[:2]]))
    """
    assert json.loads(run_python(script, clip).splitlines()[-1]) == [
        "decord",
        [[0, 20, 39, 59]],
        [4, 3],
    ]
