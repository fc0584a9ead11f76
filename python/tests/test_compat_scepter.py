import pytest
from peers import peer

import framefeed
from framefeed.compat import scepter

torch = peer("torch")


def test_do_frame_sample():
    def sample(kind, count=8, **options):
        return scepter.do_frame_sample(kind, 300, 30, count, **options).tolist()

    assert sample("uniform", start_sec=2, end_sec=4, clip_id=-1) == [
        60,
        68,
        76,
        85,
        93,
        102,
        110,
        119,
    ]
    assert sample("interval", clip_duration=2) == [120, 128, 136, 145, 153, 162, 170, 179]
    assert sample("segment", 4, clip_id=2, num_clips=3, clip_duration=None) == [75, 150, 225, 299]
    assert len({sample("interval", clip_duration=2, clip_id=-1)[0] for _ in range(20)}) > 5
    with pytest.raises(KeyError, match="first"):
        sample("first")
    scepter.FRAME_SAMPLERS.register_function("first")(
        lambda length, fps, count: torch.arange(count)
    )
    assert sample("first", 2) == [0, 1]


def test_easy_video_reader(clip):
    wrapper = scepter.VideoReaderWrapper(clip)
    assert (wrapper.len, wrapper.fps, wrapper.duration) == (60, 30, 2)
    reader = scepter.EasyVideoReader(
        clip, 2, 1, "1/2", transforms=lambda item: item | {"seen": True}
    )
    items = list(reader)
    assert [item["meta"]["start_sec"] for item in items] == [0, 0.5, 1]
    assert items[1]["seen"] and items[1]["meta"]["video_path"] is clip
    assert torch.equal(items[1]["video"], wrapper.sample_frames([15, 44]))
    assert list(reader) == []


def test_a_modelscope_token_stays_out_of_messages():
    with pytest.raises(framefeed.FileError, match=r"ms://org/repo@a\.mp4#\.\.\.") as raised:
        framefeed.VideoReader("ms://org/repo@a.mp4#hunter2")
    assert "hunter2" not in str(raised.value)
