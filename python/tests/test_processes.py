"""Threads, forks, signals and exits."""

import json
import os
import threading

import numpy as np
import pytest
from conftest import ffmpeg, run_python
from numpy.testing import assert_array_equal
from peers import needs_peers, peer

import framefeed

torch = peer("torch")
DataLoader = peer("torch.utils.data").DataLoader


def invert(sample, options, rng):
    return sample | {"video": 255 - sample["video"]}


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_used_readers_and_datasets_work_in_torch_workers(start, config, videos):
    with open(videos / "cat/1.mkv", "rb") as file:
        readers = [
            framefeed.VideoReader(source, threads=2) for source in (videos / "cat/1.mkv", file)
        ]
        expected = [reader[:] for reader in readers]
        frames = DataLoader(
            torch.utils.data.ConcatDataset(readers),
            7,
            num_workers=2,
            multiprocessing_context=start,
            timeout=60,
        )
        assert_array_equal(torch.cat(list(frames)), np.concatenate(expected))
        assert_array_equal(readers[1][9], expected[1][9])

    framefeed.register_transform("Invert", invert)
    dataset = framefeed.Dataset(config | {"transforms": ["Invert", *config["transforms"]]})
    dataset[0]
    loader = DataLoader(
        dataset,
        2,
        num_workers=2,
        multiprocessing_context=start,
        persistent_workers=True,
        timeout=60,
    )
    first, second = list(loader), list(loader)
    assert [batch["index"].tolist() for batch in second] == [[0, 1], [2, 3], [4, 5]]
    assert not any(torch.equal(a["video"], b["video"]) for a, b in zip(first, second, strict=True))
    assert not torch.equal(first[0]["frame_indices"], first[1]["frame_indices"])


def test_a_running_loader_is_an_error_in_a_child_but_a_new_epoch_works(config):
    loader = framefeed.Loader(config)
    running = iter(loader)
    next(running)
    if (child := os.fork()) == 0:
        status = 1
        try:
            next(running)
        except framefeed.StateError:
            del running
            status = 0 if len(list(loader)) == 3 else 2
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert len(list(running)) == 2


@pytest.fixture(scope="module")
def long_video(clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.mp4"
    ffmpeg("-stream_loop", 3000, "-i", clip, "-an", "-c", "copy", path)
    return path


def test_decoding_releases_the_gil(long_video):
    script = """
        import sys, threading, framefeed
        reader = framefeed.VideoReader(sys.argv[1], 8, 8, threads=1)
        sys.setswitchinterval(1000)  # Now the main thread runs again only if the GIL is released.
        done = []
        threading.Thread(target=lambda: done.append(reader[:5000])).start()
        print(len(done))
    """
    assert run_python(script, long_video) == "0\n"


def test_threads_may_share_a_reader_of_a_file_object(clip):
    with open(clip, "rb") as file:
        reader = framefeed.VideoReader(file)
        expected = reader[:]
        results = {}
        threads = [
            threading.Thread(target=lambda i=i: results.update({i: reader[i::4]})) for i in range(4)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    for i in range(4):
        assert_array_equal(results[i], expected[i::4])


INTERRUPT = """
    import json, os, signal, sys, threading, time, framefeed
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    def interrupt(work):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            work()
        except KeyboardInterrupt:
            print("interrupted")
"""


def test_ctrl_c_stops_a_long_read(long_video):
    script = """
    reader = framefeed.VideoReader(sys.argv[1], 8, 8)
    interrupt(lambda: reader[:])
    print(reader.position, (reader[60] == reader[0]).all())
    """
    # A read that ran to its end would have moved the cursor.
    assert run_python(INTERRUPT + script, long_video) == "interrupted\n0 True\n"


def test_ctrl_c_stops_a_loader_whose_worker_is_stuck(config):
    script = """
    framefeed.register_transform("Stuck", lambda *arguments: time.sleep(1000))
    interrupt(lambda: list(framefeed.Loader(json.loads(sys.argv[1]))))
    """
    assert (
        run_python(INTERRUPT + script, json.dumps(config | {"transforms": ["Stuck"]}))
        == "interrupted\n"
    )


@pytest.mark.parametrize("transforms", [[], ["Busy"]])
def test_the_interpreter_exits_cleanly_while_work_runs(config, clip, transforms):
    script = """
        import json, sys, threading, framefeed
        framefeed.register_transform("Busy", lambda sample, *rest: sum(range(10**6)) and sample)
        config = json.loads(sys.argv[1])
        def forever(work):
            while True:
                work()
        reader = framefeed.VideoReader(open(sys.argv[2], "rb"))
        for work in (lambda: reader[:], lambda: list(framefeed.Loader(config))):
            threading.Thread(target=forever, args=(work,), daemon=True).start()
        running = iter(framefeed.Loader(config))
        print(len(next(running)["index"]))
    """
    for _ in range(5):
        assert run_python(script, json.dumps(config | {"transforms": transforms}), clip) == "2\n"


@needs_peers
@pytest.mark.parametrize(
    "order", ["framefeed torch cv2 av", "torch cv2 av framefeed", "cv2 framefeed av"]
)
def test_any_import_order_works(order, clip, config):
    script = """
        import json, sys
        for name in sys.argv[1].split():
            __import__(name)
        import av, cv2, framefeed
        print(len(list(framefeed.Loader(json.loads(sys.argv[3])))), end=" ")
        print(len(list(av.open(sys.argv[2]).decode(video=0))), end=" ")
        print(cv2.VideoCapture(sys.argv[2]).read()[0], end=" ")
        try:
            framefeed.Loader(sys.argv[2])  # A C++ exception inside the YAML parser.
        except framefeed.ConfigError:
            print("refused")
    """
    assert run_python(script, order, clip, json.dumps(config)) == "3 60 True refused\n"
