"""Beside torchcodec itself, on every file that it reads correctly."""

import copy
import pickle

import pytest
import torch
import torchcodec_program as program
from conftest import DATA, ffmpeg, mean_error, needs_data, oracle_rgb, photo, run_python
from PIL import Image

import framefeed
from framefeed.compat import torchcodec
from framefeed.compat.torchcodec.decoders import AudioDecoder, VideoDecoder

MISREAD = {
    "gop13.ts": "it fails to seek",
    "reschange.mp4": "it fails where the size changes",
    "xvid.avi": "it gives later frames than those asked for",
    "h264.avi": "it gives frames two earlier than those asked for",
    "bench_1080p_ntu_h264.avi": "it gives frames two earlier than those asked for",
    "ucf101_v_ApplyEyeMakeup_g01_c01.avi": "it gives the frame before the one asked for",
    "hmdb51_RATRACE_wave_f_nm_np1_fr_goo_37.avi": "it counts 73 frames of 72",
    "vp9_10bit_roadtrip.webm": "it counts 80 frames of 72",
}
# Its frames are right by index, but their times are out of step or last 0 s.
MISTIMED = {"h264_hls_segment.ts"}
# Here a frame lasts until the next one starts, and there as long as its packet says.
WITH_GAPS = {"gap.avi", "vfr.mp4"}


def assert_same(ours, theirs, place=(), ignored=()):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), place
        for key in ours.keys() - ignored:
            assert_same(ours[key], theirs[key], (*place, key), ignored)
    elif isinstance(ours, list):
        assert_same(dict(enumerate(ours)), dict(enumerate(theirs)), place)
    elif place[-1] == "pixel_aspect_ratio":
        assert (ours or 1) == (theirs or 1), place  # 0 means that it is not stated.
    elif not isinstance(ours, torch.Tensor):
        assert ours == (pytest.approx(theirs, abs=1e-6) if isinstance(ours, float) else theirs), (
            place
        )
    elif ours.ndim < 3 or ours.numel() == 0:
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), place
        errors = (ours - theirs).abs()
        if ours.ndim == 2 and ours.dtype == torch.float32:
            # Resamplers differ in a stream's first sample. A shift by one gives a mean of 0.01.
            assert errors.sum() <= 1e-4 * errors.numel(), place
        else:
            assert (errors < 1e-6).all(), place
    else:
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), place
        # torchcodec repeats chroma samples where framefeed interpolates, which luma hardly shows.
        difference = ours.float() - theirs.float()
        if difference.shape[-1] != 3:
            difference = difference.movedim(-3, -1)
        luma = difference @ torch.tensor([0.299, 0.587, 0.114])
        assert luma.abs().mean() < 2 and difference.abs().mean() < 8, place


def test_options_samplers_sound_and_images(clip, tmp_path):
    requests = [(program.of_video, clip), (program.of_options, clip), (program.of_audio, clip)]
    chirp = "aevalsrc=0.5*sin(200*t*t+900*t)|0.3*sin(1500*t):s=48000:d=3"
    for kind in ("wav", "flac", "ogg", "opus"):
        ffmpeg("-f", "lavfi", "-i", chirp, tmp_path / f"a.{kind}")
        requests.append((program.of_audio, tmp_path / f"a.{kind}"))
    for name, mode in [("a.jpg", "RGB"), ("b.png", "RGBA"), ("c.png", "L"), ("d.webp", "RGB")]:
        Image.fromarray(photo(30, 40)).convert(mode).save(tmp_path / name)
        requests.append((program.of_image, tmp_path / name))
    *results, names = program.by_the_real_package([*requests, (program.of_names, "")])
    for (observe, path), theirs in zip(requests, results, strict=True):
        assert_same(observe(torchcodec, str(path)), theirs, (path.name,))
    assert names <= program.of_names(torchcodec, "")


@needs_data
def test_real_and_unusual_videos():
    paths = [*DATA.glob("video/edge/*"), *DATA.glob("video/real/*")]
    paths = [path for path in paths if path.name not in MISREAD]
    results = program.by_the_real_package([(program.of_video, path) for path in paths])
    assert len(paths) > 20
    for path, theirs in zip(paths, results, strict=True):
        ours = program.of_video(torchcodec, str(path))
        if path.name in MISTIMED:
            by_index = ("index", "slice", "frame", "frames", "range", "random indices")
            ours, theirs = ({key: result[key] for key in by_index} for result in (ours, theirs))
            assert_same(ours, theirs, (path.name,), {"pts_seconds", "duration_seconds"})
        else:
            assert_same(
                ours, theirs, (path.name,), {"duration_seconds"} if path.name in WITH_GAPS else ()
            )


@needs_data
@pytest.mark.parametrize("name", ["gop13.ts", "h264.avi", "xvid.avi"])
def test_frames_are_ffmpegs_where_torchcodec_misreads(name):
    path = DATA / "video/edge" / name
    decoder, expected = VideoDecoder(path, dimension_order="NHWC"), oracle_rgb(path)
    assert len(decoder) == len(expected)
    for index in range(0, len(expected), 7):
        frame = decoder[index]
        errors = [mean_error(frame, candidate) for candidate in expected]
        assert errors[index] == min(errors)


def test_frames_are_ffmpegs_and_a_time_on_an_edge_means_the_frame_that_starts(clip):
    decoder = VideoDecoder(clip, dimension_order="NHWC")
    frames = decoder.get_frames_played_at([index * (1 / 30) for index in range(60)])
    assert max(map(mean_error, frames.data, oracle_rgb(clip))) < 1
    data, start, duration = decoder.get_frame_at(3)
    assert (data.shape, start, duration) == ((64, 96, 3), 0.1, pytest.approx(1 / 30))
    assert [len(part.data) for part in frames[:2]] == [64, 64] and "64, 96" in repr(frames)


def test_a_decoder_and_its_metadata_can_be_copied(clip):
    decoder = VideoDecoder(clip)
    decoder.metadata.path = "noted by a caller"
    for twin in (pickle.loads(pickle.dumps(decoder)), copy.deepcopy(decoder)):
        assert (twin.metadata.codec, twin.metadata.path) == ("h264", "noted by a caller")
        assert torch.equal(twin[5], decoder[5]) and not twin.cpu_fallback


@pytest.mark.parametrize(
    "use",
    [
        lambda clip: torchcodec.encoders.VideoEncoder(torch.zeros(1, 3, 8, 8), frame_rate=1),
        lambda clip: torchcodec.decoders.set_cuda_backend("beta"),
        lambda clip: torchcodec.decoders.decode_image(clip, mode="gray"),
        lambda clip: VideoDecoder(clip, custom_frame_mappings="{}"),
    ],
)
def test_what_it_lacks_says_so(clip, use):
    with pytest.raises(NotImplementedError, match=r"framefeed\.compat\.torchcodec lacks"):
        use(clip)


def test_it_lacks_a_choice_of_audio_streams(clip, tmp_path):
    ffmpeg("-i", clip, "-map", "0:a", "-map", "0:a", "-c", "copy", tmp_path / "two.mp4")
    with pytest.raises(NotImplementedError, match="choice of an audio stream"):
        AudioDecoder(tmp_path / "two.mp4", stream_index=1)


def test_what_catches_torchcodecs_errors_catches_these(clip):
    (theirs,) = program.by_the_real_package([(program.of_errors, clip)])
    ours = program.of_errors(torchcodec, str(clip))
    assert ours.keys() == theirs.keys() and len(theirs) == 14
    assert {name for name in theirs if not theirs[name] <= ours[name]} == set()


def test_wrong_requests(clip):
    decoder, samplers = VideoDecoder(clip), torchcodec.samplers
    past_the_end = {"num_frames_per_clip": 2, "sampling_range_start": 59, "sampling_range_end": 60}
    for error, cause, use in [
        (IndexError, "no frame 60", lambda: decoder[60]),
        (IndexError, "2.0 s is outside", lambda: decoder.get_frame_played_at(2)),
        (ValueError, "no span", lambda: decoder.get_frames_played_in_range(1, 3)),
        (framefeed.LimitError, "at most", lambda: decoder.get_all_frames(fps=1e12)),
        (ValueError, "seek_mode", lambda: VideoDecoder(clip, seek_mode="fast")),
        (ValueError, "plain Resize", lambda: VideoDecoder(clip, transforms=[torch.nn.Identity()])),
        (
            ValueError,
            "does not fit",
            lambda: VideoDecoder(clip, transforms=[torchcodec.transforms.CenterCrop((65, 8))]),
        ),
        (
            ValueError,
            "past the end",
            lambda: samplers.clips_at_random_indices(decoder, policy="error", **past_the_end),
        ),
        (
            ValueError,
            "no clip can start",
            lambda: samplers.clips_at_random_timestamps(decoder, num_frames_per_clip=99),
        ),
        (
            framefeed.OutOfRangeError,
            "no sound from 5",
            lambda: AudioDecoder(clip).get_samples_played_in_range(5),
        ),
    ]:
        with pytest.raises(error, match=cause):
            use()


def test_install(clip):
    code = """
        import importlib.metadata, importlib.util, sys
        import framefeed
        assert "torch" not in sys.modules
        import framefeed.compat.torchcodec

        framefeed.compat.torchcodec.install()
        from torchcodec.decoders import VideoDecoder
        from torchcodec.samplers import clips_at_random_indices

        print(importlib.util.find_spec("torchcodec").name, importlib.metadata.version("torchcodec"))
        print(tuple(clips_at_random_indices(VideoDecoder(sys.argv[1])).data.shape))
    """
    assert run_python(code, clip) == "framefeed.compat.torchcodec 1.0.0\n(1, 1, 3, 64, 96)\n"
