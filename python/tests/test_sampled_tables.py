"""MP4 files with new parameter sets or a splice between the packets that opening samples."""

import functools
import http.server
import threading

import pytest
from conftest import ffmpeg, mean_error, oracle_rgb

import framefeed

START_CODE = b"\0\0\1"
HEVC_END_OF_SEQUENCE = b"\x48\x01"
FRAMES = "testsrc2=rate=30:size=96x64:duration=3,gblur=sigma=1,hue=s=0.5"


def padded(path, *, large):
    """A large file has a box of padding at its end, so that opening only samples it."""
    padding = 1 << 20 if large else 0
    with path.open("ab") as file:
        file.write((8 + padding).to_bytes(4, "big") + b"free" + bytes(padding))
    return path


def h264_units(quantiser, size):
    """The NAL units of 90 frames with a key frame every 15."""
    options = f"-profile:v baseline -threads 1 -g 15 -sc_threshold 0 -qp {quantiser} -f h264 -"
    stream = ffmpeg("-f", "lavfi", "-i", FRAMES, "-s", size, "-c:v", "libx264", *options.split())
    return [unit.rstrip(b"\0") for unit in stream.split(START_CODE)[1:]]


def with_a_new_pps(path, frame, *, large, size="96x64"):
    """The quantiser, which only the PPS states, changes from that frame on."""

    def of_type(units, *types):
        return [unit for unit in units if unit[0] & 31 in types]

    before, after = h264_units(18, size), h264_units(32, size)
    headers = of_type(before, 7, 8)[:2]
    pictures = [*of_type(before, 1, 5)[:frame], of_type(after, 8)[0], *of_type(after, 1, 5)[frame:]]
    bare = path.with_suffix(".h264")
    bare.write_bytes(b"".join(b"\0" + START_CODE + unit for unit in headers + pictures))
    ffmpeg("-r", 30, "-i", bare, "-c", "copy", path)
    bare.unlink()
    # The first packet's own headers become filler data, so that all keys agree in bringing none.
    content = path.read_bytes()
    for unit in headers:
        content = content.replace(unit, b"\x0c" + b"\xff" * (len(unit) - 2) + b"\x80", 1)
    path.write_bytes(content)
    return padded(path, large=large)


def with_an_end_of_sequence(path, *, open_gop, large):
    """It lies before the fifth key frame. The table has true times, from the encoder."""
    settings = f"log-level=none:keyint=15:scenecut=0:b-adapt=0:bframes=3:open-gop={open_gop:d}"
    ffmpeg("-f", "lavfi", "-i", FRAMES, "-c:v", "libx265", "-x265-params", settings, path)
    content = bytearray(path.read_bytes())
    sizes_at, keys_at = content.rindex(b"stsz") + 16, content.rindex(b"stss") + 12

    def word(place):
        return int.from_bytes(content[place : place + 4], "big")

    def grow(place):
        content[place : place + 4] = (word(place) + 6).to_bytes(4, "big")

    key = word(keys_at + 4 * 4) - 1
    data_at = content.index(b"mdat") + 4
    key_at = data_at + sum(word(sizes_at + 4 * number) for number in range(key))
    grow(sizes_at + 4 * (key - 1))
    grow(data_at - 8)
    content[key_at:key_at] = b"\0\0\0\2" + HEVC_END_OF_SEQUENCE
    path.write_bytes(content)
    return padded(path, large=large)


@pytest.fixture
def url_of(tmp_path):
    """The address of a file in `tmp_path`, on a server that ignores ranges."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda path: f"http://127.0.0.1:{server.server_port}/{path.name}"
        server.shutdown()


def assert_ffmpegs(reader, path, frames):
    expected = oracle_rgb(path)
    assert len(reader) == len(expected)
    for frame in frames:
        assert mean_error(reader[frame], expected[frame]) < 1, frame


def errors_of_check(path, **keys):
    sampler = {"name": "Strided", "num_frames": 1}
    dataset = {"name": "VideoClips", "root": str(path.parent), "sampler": sampler, **keys}
    findings = framefeed.check({"dataset": dataset}).findings
    return [finding for finding in findings if finding.severity == "error"]


@pytest.mark.parametrize("frame", [37, 45])
def test_a_small_file_is_right_at_once(tmp_path, url_of, frame):
    path = with_a_new_pps(tmp_path / "a.mp4", frame, large=False)
    for source in (path, url_of(path)):
        assert_ffmpegs(framefeed.VideoReader(source), path, [80, 3, 50])


@pytest.mark.parametrize("threads", [1, 3])
def test_a_read_that_meets_new_headers_corrects_all_later_reads(tmp_path, url_of, threads):
    path = with_a_new_pps(tmp_path / "a.mp4", 37, large=True)
    for source in (path, url_of(path)):
        reader = framefeed.VideoReader(source, threads=threads)
        assert_ffmpegs(reader, path, [40, 3, 80, 20, 50])


def test_it_also_corrects_the_groups_that_other_threads_decode(tmp_path):
    path = with_a_new_pps(tmp_path / "a.mp4", 43, large=True, size="640x360")
    frames = framefeed.VideoReader(path, threads=6)[:]
    for frame, expected in zip(frames, oracle_rgb(path, 360, 640), strict=True):
        assert mean_error(frame, expected) < 1


def test_check_reports_headers_that_a_clip_may_miss(tmp_path):
    path = with_a_new_pps(tmp_path / "a.mp4", 37, large=True)
    (finding,) = errors_of_check(path)
    assert "index_by_decoding" in finding.remedy
    assert errors_of_check(path, index_by_decoding=True) == []
    assert_ffmpegs(framefeed.VideoReader(path, index_by_decoding=True), path, [80])
    ffmpeg("-i", path, "-c", "copy", tmp_path / "a.mkv")
    assert_ffmpegs(framefeed.VideoReader(tmp_path / "a.mkv"), path, [80])


@pytest.mark.parametrize("large", [False, True])
def test_a_local_splice_is_found_at_opening(tmp_path, large):
    path = with_an_end_of_sequence(tmp_path / "a.mp4", open_gop=True, large=large)
    assert len(oracle_rgb(path)) < 90
    assert_ffmpegs(framefeed.VideoReader(path), path, [80, 3, 58])


def test_a_remote_splice_is_refused_once_it_is_read(tmp_path, url_of):
    path = with_an_end_of_sequence(tmp_path / "a.mp4", open_gop=True, large=True)
    reader = framefeed.VideoReader(url_of(path))
    for frames in (range(50, 66), [80]):
        with pytest.raises(framefeed.DecodeError, match="set index_by_decoding"):
            reader.get_batch(frames)
    assert_ffmpegs(framefeed.VideoReader(url_of(path), index_by_decoding=True), path, [80, 58])


def test_an_end_of_sequence_before_a_closed_key_is_harmless(tmp_path, url_of):
    path = with_an_end_of_sequence(tmp_path / "a.mp4", open_gop=False, large=True)
    for source in (path, url_of(path)):
        assert_ffmpegs(framefeed.VideoReader(source), path, [*range(55, 65), 80, 3])
    assert errors_of_check(path) == []
